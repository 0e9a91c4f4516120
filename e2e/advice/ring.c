/* Each 1 MiB frame is set against its slot in a 64 MiB history, which stays on the device. It has no fixed mode. */
#include "../../examples/common.h"

enum { PIXELS = 1 << 20, SLOTS = 64 };
static const char *SOURCE =
    "kernel void change(global const uchar *in, global uchar *out, global uchar *history, uint slot) {"
    "  size_t i = get_global_id(0);"
    "  out[i] = in[i] - history[slot + i];"
    "  history[slot + i] = in[i];"
    "}";
static cl_kernel kernel;
static cl_mem in, out;
static unsigned char sent[PIXELS], fetched[PIXELS];

static void frame(int count) {
  size_t items = PIXELS;
  cl_uint slot = count % SLOTS * PIXELS;
  memset(sent, count, PIXELS);
  CHECK(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, PIXELS, sent, 0, NULL, NULL));
  CHECK(clSetKernelArg(kernel, 3, sizeof slot, &slot));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, PIXELS, fetched, 0, NULL, NULL));
}

int main(int argc, char **argv) {
  open_device(0);
  kernel = build_kernel(SOURCE, "change");
  set_memory(kernel, 0, in = new_buffer(CL_MEM_READ_ONLY, PIXELS));
  set_memory(kernel, 1, out = new_buffer(CL_MEM_WRITE_ONLY, PIXELS));
  set_memory(kernel, 2, new_buffer(CL_MEM_READ_WRITE, PIXELS * SLOTS));
  run_frames(argc, argv, frame, frame);
}
