/* Finds the dust on a scan of a circuit board: shrinks everything bright until only the pads are left, grows the pads
   back, and marks what has gone. Slow: waits for the event of each of the 13 launches. Fixed: only the map waits. */
#include "../../common.h"

enum { WIDTH = 512, HEIGHT = 384, PIXELS = WIDTH * HEIGHT, CELL = 32, ROUNDS = 3, SPECKS = 20 };
enum { SHRINK, GROW, MARK };
static const char *NAMES[] = {"shrink", "grow", "mark"}, *SOURCE =
    "int at(int dx, int dy) {"
    "  int width = get_global_size(0), height = get_global_size(1);"
    "  return clamp((int)get_global_id(1) + dy, 0, height - 1) * width + clamp((int)get_global_id(0) + dx, 0, width - 1);"
    "}"
    "kernel void shrink(global const uchar *in, global uchar *out, int2 d) {"
    "  out[at(0, 0)] = min(in[at(0, 0)], min(in[at(-d.x, -d.y)], in[at(d.x, d.y)]));"
    "}"
    "kernel void grow(global const uchar *in, global uchar *out, int2 d) {"
    "  out[at(0, 0)] = max(in[at(0, 0)], max(in[at(-d.x, -d.y)], in[at(d.x, d.y)]));"
    "}"
    "kernel void mark(global const uchar *clean, global uchar *mask, global const uchar *scan) {"
    "  mask[at(0, 0)] = scan[at(0, 0)] - clean[at(0, 0)] > 60;"
    "}";
static cl_uchar board[PIXELS], picture[PIXELS];
static cl_kernel kernels[3];
static cl_mem scan, work[2], mask;

static void launch(cl_kernel kernel, cl_mem in, cl_mem out, int wait) {
  cl_event done;
  set_memory(kernel, 0, in);
  set_memory(kernel, 1, out);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){WIDTH, HEIGHT}, NULL, 0, NULL, &done));
  if (wait) CHECK(clWaitForEvents(1, &done));
  CHECK(clReleaseEvent(done));
}

static int speck(int frame, int n) { return (4 + n * 18) * WIDTH + (frame + n * 7) % (WIDTH / CELL) * CELL + 2; }

static void inspect(int frame, int wait) {
  memcpy(picture, board, PIXELS);
  for (int n = 0; n < SPECKS; n++) memset(picture + speck(frame, n), 230, 3);
  CHECK(clEnqueueWriteBuffer(queue, scan, CL_FALSE, 0, PIXELS, picture, 0, NULL, NULL));
  for (int pass = 0; pass < 4 * ROUNDS; pass++) {
    cl_kernel kernel = kernels[pass < 2 * ROUNDS ? SHRINK : GROW];
    cl_int2 direction = {{1 - pass % 2, pass % 2}};
    CHECK(clSetKernelArg(kernel, 2, sizeof direction, &direction));
    launch(kernel, pass ? work[1 - pass % 2] : scan, work[pass % 2], wait);
  }
  launch(kernels[MARK], work[1], mask, wait);
  cl_uchar *marks = clEnqueueMapBuffer(queue, mask, CL_TRUE, CL_MAP_READ, 0, PIXELS, 0, NULL, NULL, &status);
  CHECK(status);
  int marked = 0;
  for (int i = 0; i < PIXELS; i++) marked += marks[i];
  expect(marked == 3 * SPECKS);
  for (int n = 0; n < SPECKS; n++) expect(marks[speck(frame, n)]);
  CHECK(clEnqueueUnmapMemObject(queue, mask, marks, 0, NULL, NULL));
}

static void slow(int frame) { inspect(frame, 1); }
static void fixed(int frame) { inspect(frame, 0); }

int main(int argc, char **argv) {
  for (int i = 0; i < PIXELS; i++) board[i] = (i % CELL >= 12 && i % CELL < 26 && i / WIDTH % CELL >= 16 ? 190 : 40) + i % 11;
  open_device(0);
  for (int k = 0; k < 3; k++) kernels[k] = build_kernel(SOURCE, NAMES[k]);
  scan = new_buffer(CL_MEM_READ_ONLY, PIXELS);
  for (int i = 0; i < 2; i++) work[i] = new_buffer(CL_MEM_READ_WRITE, PIXELS);
  mask = new_buffer(CL_MEM_WRITE_ONLY | CL_MEM_ALLOC_HOST_PTR, PIXELS);
  set_memory(kernels[MARK], 2, scan);
  run_frames(argc, argv, slow, fixed);
  CHECK(clFinish(queue));
}
