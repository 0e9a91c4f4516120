/* A loop that copies 1 MiB in and out. Usage: flow FRAMES STATUS. It prints a line once the loop is well under way. */
#include "../../examples/common.h"

enum { BYTES = 1 << 20, UNDER_WAY = 20 };

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  open_device(0);
  cl_kernel kernel = build_kernel("kernel void mark(global int *data) { data[get_global_id(0)]++; }", "mark");
  cl_mem buffer = new_buffer(CL_MEM_READ_WRITE, BYTES);
  set_memory(kernel, 0, buffer);
  char *in = malloc(BYTES), *out = malloc(BYTES);
  size_t items = 64;
  for (int frame = 0; frame < atoi(argv[1]); frame++) {
    memset(in, frame, BYTES);
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, in, 0, NULL, NULL));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, out, 0, NULL, NULL));
    if (frame == UNDER_WAY) fputs("under way\n", stderr);
  }
  return atoi(argv[2]);
}
