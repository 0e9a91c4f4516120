/* Frames on null-driver.c that each launch a tiny kernel on new memory: in haste for half a second, and then slowly. */
#include "common.h"

#include <unistd.h>

static void frame_of(cl_kernel kernel) {
  cl_mem memory = clCreateBuffer(NULL, CL_MEM_READ_WRITE, 1 << 20, NULL, NULL);
  set_memory(kernel, 0, memory);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){64}, NULL, 0, NULL, NULL));
  CHECK(clFinish(queue));
  CHECK(clReleaseMemObject(memory));
}

int main(void) {
  queue = clCreateCommandQueue(NULL, NULL, 0, NULL);
  cl_kernel kernel = clCreateKernel(NULL, "tiny", NULL);
  for (int frame = 0; frame < 10000; frame++) {
    frame_of(kernel);
    if (frame % 200 == 0) usleep(10000);
  }
  usleep(250000);
  for (int frame = 0; frame < 10; frame++) frame_of(kernel), usleep(10000);
}
