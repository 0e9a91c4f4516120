/* A frame with some of every cost, for the driver of e2e/faulty-driver/known-delays.c.
   Usage: known-frame FRAMES HOST_MICROSECONDS LAUNCHES. Each frame's first launch uses a new buffer. */
#include "common.h"

enum { BYTES = 1 << 20 };
static const char *SOURCE = "kernel void stamp(global int *data) { data[get_global_id(0)] = 1; }";

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  int value = 0, launches = atoi(argv[3]);
  size_t items = 1;
  open_device(0);
  cl_kernel kernel = build_kernel(SOURCE, "stamp");
  cl_mem input = new_buffer(CL_MEM_READ_ONLY, sizeof value);
  for (int frames = atoi(argv[1]); frames > 0; frames--) {
    for (double until = now_ns() + 1e3 * atoi(argv[2]); now_ns() < until;) continue;
    CHECK(clEnqueueWriteBuffer(queue, input, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    cl_mem output = new_buffer(CL_MEM_READ_WRITE, BYTES);
    set_memory(kernel, 0, output);
    for (int launch = 0; launch < launches; launch++) {
      if (launch > 0) CHECK(clFinish(queue));
      CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    }
    CHECK(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    expect(value == 1);
    CHECK(clReleaseMemObject(output));
  }
}
