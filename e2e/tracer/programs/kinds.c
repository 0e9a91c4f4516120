/* Kinds of command on null-driver.c: tiny, long, rare, one that turns long, and one that gets new memory. */
#include "common.h"

#include <unistd.h>

extern int events_held;

static void launch(cl_kernel kernel, cl_uint microseconds) {
  CHECK(clSetKernelArg(kernel, 1, sizeof microseconds, &microseconds));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){640, 480}, NULL, 0, NULL, NULL));
}

int main(void) {
  queue = clCreateCommandQueue(NULL, NULL, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  cl_kernel tiny = clCreateKernel(NULL, "tiny", NULL), slow = clCreateKernel(NULL, "long", NULL);
  cl_kernel turning = clCreateKernel(NULL, "turning", NULL), rare = clCreateKernel(NULL, "rare", NULL);
  for (int frame = 0; frame < 200; frame++) {
    if (frame == 100) set_memory(tiny, 0, clCreateBuffer(NULL, 1ull << 40 | CL_MEM_READ_ONLY, 128 << 10, NULL, NULL));
    for (int i = 0; i < 128; i++) launch(tiny, 0);
    for (int i = 0; i < 4; i++) launch(turning, frame == 150 ? 20000 : 0);
    if (frame % 10 == 0) launch(slow, 1000);
    CHECK(clFinish(queue));
  }
  for (int i = 0; i < 20; i++) launch(rare, 0), CHECK(clFinish(queue)), usleep(3000);

  size_t row_pitch, slice_pitch;
  status = -1;
  void *mapped = clEnqueueMapImage(queue, NULL, CL_TRUE, 5ull << 32 | CL_MAP_READ, (size_t[]){1, 2, 3},
                                   (size_t[]){4, 5, 6}, &row_pitch, &slice_pitch, 0, NULL, NULL, &status);
  printf("%p %zu %zu %d %d\n", mapped, row_pitch, slice_pitch, status, events_held);
}
