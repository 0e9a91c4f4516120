/* Tests find each call's line by the word in its comment. It runs on any driver, since the calls may fail. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static volatile int results;

static inline __attribute__((always_inline)) void inlined(cl_command_queue queue) {
  results += clFinish(queue); /* inlined */
}

static __attribute__((noinline)) void hidden(cl_command_queue queue) {
  clFinish(queue); /* hidden */
  results++;
}

__attribute__((noinline)) void exported(cl_command_queue queue) {
  clFinish(queue); /* exported */
  results--;
}

int main(void) {
  cl_command_queue queue = clCreateCommandQueue(NULL, NULL, 0, NULL);
  inlined(queue); /* first */
  inlined(queue); /* second */
  hidden(queue);
  exported(queue);
  return 0;
}
