/* "slow" reads 256 KiB back between two kernels, and sends them again untouched.
   "fixed" is another program altogether: a long kernel, and then a blocking map of 4 KiB. */
#include "../../examples/common.h"

enum { ITEMS = 65536, BYTES = ITEMS * sizeof(cl_uint) };
static const char *SOURCE =
    "kernel void stir(global uint *data, uint rounds) {"
    "  uint x = get_global_id(0);"
    "  for (uint i = 0; i < rounds; i++) x = (x ^ x >> 15) * 48271 + 1;"
    "  data[get_global_id(0)] = x;"
    "}";
static cl_kernel kernel;
static cl_mem buffer;
static cl_uint data[ITEMS];

static void launch(size_t items, cl_uint rounds) {
  CHECK(clSetKernelArg(kernel, 1, sizeof rounds, &rounds));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static void round_trip(int frame) {
  launch(ITEMS, 1);
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, NULL, NULL));
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, NULL, NULL));
  launch(ITEMS / 4, 1);
  CHECK(clFinish(queue));
}

static void long_kernel(int frame) {
  launch(ITEMS, 2000);
  void *view = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4096, 0, NULL, NULL, &status);
  CHECK(status);
  CHECK(clEnqueueUnmapMemObject(queue, buffer, view, 0, NULL, NULL));
}

int main(int argc, char **argv) {
  open_device(0);
  kernel = build_kernel(SOURCE, "stir");
  set_memory(kernel, 0, buffer = new_buffer(CL_MEM_READ_WRITE, BYTES));
  run_frames(argc, argv, round_trip, long_kernel);
  CHECK(clFinish(queue));
}
