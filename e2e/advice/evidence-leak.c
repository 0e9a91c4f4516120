/* Makes a buffer in every frame and releases none, for long enough that the board is read several times. */
#include "../../examples/common.h"

#include <unistd.h>

int main(void) {
  open_device(0);
  cl_kernel kernel = build_kernel("kernel void mark(global int *data) { data[get_global_id(0)] = 1; }", "mark");
  size_t items = 64;
  for (int frame = 0; frame < 30; frame++) {
    set_memory(kernel, 0, new_buffer(CL_MEM_READ_WRITE, 64 * 1024));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    CHECK(clFinish(queue));
    usleep(20000);
  }
}
