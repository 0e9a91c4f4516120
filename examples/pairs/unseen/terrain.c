/* Finds the steepness of each cell in a tile of terrain, with one kernel, and counts the cells too steep to drive on.
   Slow: heights and slopes are copied from and to host arrays. Fixed: they are written and read in mappings. */
#include "../../common.h"

enum { SIDE = 1536, CELLS = SIDE * SIDE, BYTES = CELLS * sizeof(cl_int), TERRACE = 64, STEP = 500 };
static const char *SOURCE =
    "kernel void steepness(global const int *height, global int *slope) {"
    "  int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0), at = y * side + x;"
    "  int east = height[x + 1 < side ? at + 1 : at], south = height[y + 1 < side ? at + side : at];"
    "  slope[at] = abs(east - height[at]) + abs(south - height[at]);"
    "}";
static cl_kernel kernel;
static cl_mem heights, slopes;
static cl_int *host_heights, *host_slopes;

static void survey(cl_int *height, int frame) {
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) height[y * SIDE + x] = y / TERRACE * (STEP + frame) + 3 * x;
}

static void launch(void) {
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){SIDE, SIDE}, NULL, 0, NULL, NULL));
}

static void count_steep(const cl_int *slope, int frame) {
  int steep = 0;
  for (int i = 0; i < CELLS; i++) steep += slope[i] >= STEP + frame;
  expect(steep == (SIDE / TERRACE - 1) * SIDE && slope[0] == 3);
}

static void slow(int frame) {
  survey(host_heights, frame);
  CHECK(clEnqueueWriteBuffer(queue, heights, CL_TRUE, 0, BYTES, host_heights, 0, NULL, NULL));
  launch();
  CHECK(clEnqueueReadBuffer(queue, slopes, CL_TRUE, 0, BYTES, host_slopes, 0, NULL, NULL));
  count_steep(host_slopes, frame);
}

static cl_int *map(cl_mem buffer, cl_map_flags flags) {
  cl_int *cells = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, BYTES, 0, NULL, NULL, &status);
  CHECK(status);
  return cells;
}

static void fixed(int frame) {
  cl_int *height = map(heights, CL_MAP_WRITE_INVALIDATE_REGION);
  survey(height, frame);
  CHECK(clEnqueueUnmapMemObject(queue, heights, height, 0, NULL, NULL));
  launch();
  cl_int *slope = map(slopes, CL_MAP_READ);
  count_steep(slope, frame);
  CHECK(clEnqueueUnmapMemObject(queue, slopes, slope, 0, NULL, NULL));
}

int main(int argc, char **argv) {
  cl_mem_flags mapped = argc > 1 && !strcmp(argv[1], "fixed") ? CL_MEM_ALLOC_HOST_PTR : 0;
  if (!mapped) host_heights = malloc(BYTES), host_slopes = malloc(BYTES);
  open_device(0);
  kernel = build_kernel(SOURCE, "steepness");
  set_memory(kernel, 0, heights = new_buffer(CL_MEM_READ_ONLY | mapped, BYTES));
  set_memory(kernel, 1, slopes = new_buffer(CL_MEM_WRITE_ONLY | mapped, BYTES));
  run_frames(argc, argv, slow, fixed);
  CHECK(clFinish(queue));
}
