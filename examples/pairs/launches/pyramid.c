/* Builds a pyramid of LEVELS float planes over one of SIDE x SIDE, and reads its top.
   Slow: every frame creates the levels and releases them. Fixed: they are kept. */
#include "../setting.h"

enum { MAX_LEVELS = 8 };
static const char *SOURCE =
    "kernel void paint(global float *plane, float shade) {"
    "  plane[get_global_id(1) * get_global_size(0) + get_global_id(0)] = shade;"
    "}"
    "kernel void halve(global const float2 *from, global float *to) {"
    "  size_t x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);"
    "  float2 sum = from[2 * y * side + x] + from[(2 * y + 1) * side + x];"
    "  to[y * side + x] = (sum.x + sum.y) / 4;"
    "}";
static cl_kernel paint, halve;
static cl_mem planes[MAX_LEVELS];
static size_t side;
static int levels;

static void fixed(int frame) {
  float shade = frame % 64, top[4];
  CHECK(clSetKernelArg(paint, 1, sizeof shade, &shade));
  for (int level = 0; level < levels; level++) {
    size_t items[2] = {side >> level, side >> level};
    if (!planes[level]) planes[level] = new_buffer(CL_MEM_READ_WRITE, items[0] * items[1] * sizeof shade);
    if (level) set_memory(halve, 0, planes[level - 1]);
    set_memory(level ? halve : paint, level > 0, planes[level]);
    CHECK(clEnqueueNDRangeKernel(queue, level ? halve : paint, 2, NULL, items, NULL, 0, NULL, NULL));
  }
  CHECK(clEnqueueReadBuffer(queue, planes[levels - 1], CL_TRUE, 0, sizeof top, top, 0, NULL, NULL));
  expect(top[3] > shade - 0.01f && top[3] < shade + 0.01f);
}

static void slow(int frame) {
  fixed(frame);
  for (int level = 0; level < levels; level++) {
    CHECK(clReleaseMemObject(planes[level]));
    planes[level] = NULL;
  }
}

int main(int argc, char **argv) {
  side = setting("SIDE", 3072), levels = setting("LEVELS", 5);
  expect(levels > 0 && levels <= MAX_LEVELS && side >> levels > 0);
  open_device(0);
  paint = build_kernel(SOURCE, "paint"), halve = build_kernel(SOURCE, "halve");
  run_frames(argc, argv, slow, fixed);
}
