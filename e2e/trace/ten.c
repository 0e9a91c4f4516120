/* Launches ten kernels, makes one call that fails, and ends as it is told: return, abort, _exit or kill. */
#include "../../examples/common.h"

#include <signal.h>
#include <unistd.h>

static cl_mem buffer;

static void release(void) { clReleaseMemObject(buffer); }

int main(int argc, char **argv) {
  size_t items = 64;
  open_device(0);
  cl_kernel kernel = build_kernel("/* TRADE SECRET */ kernel void one(global int *a) { a[get_global_id(0)] = 1; }",
                                  "one");
  set_memory(kernel, 0, buffer = new_buffer(CL_MEM_READ_WRITE, items * sizeof(int)));
  atexit(release);
  clCreateBuffer(context, 0, 0, NULL, NULL);
  for (int launch = 0; launch < 10; launch++) {
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    CHECK(clFinish(queue));
  }
  if (!strcmp(argv[1], "abort")) abort();
  if (!strcmp(argv[1], "_exit")) _exit(5);
  if (!strcmp(argv[1], "kill")) raise(SIGKILL);
  return 4;
}
