// Usage: vectors single|batched FRAMES. Each frame adds 400 short vectors with CLBlast.
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 400, LENGTH = 64 };

int main(int argc, char **argv) {
  cl_platform_id platform;
  cl_device_id device;
  if (argc < 3 || clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  static float values[COUNT * LENGTH], alphas[COUNT];
  size_t offsets[COUNT];
  for (int i = 0; i < COUNT; i++) alphas[i] = 2, offsets[i] = i * LENGTH;
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  cl_mem y = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  int failed = 0;
  for (int frame = 0; frame < atoi(argv[2]); frame++) {
    if (strcmp(argv[1], "batched") == 0)
      failed |= CLBlastSaxpyBatched(LENGTH, alphas, x, offsets, 1, y, offsets, 1, COUNT, &queue, NULL);
    else
      for (int i = 0; i < COUNT; i++) failed |= CLBlastSaxpy(LENGTH, 2, x, offsets[i], 1, y, offsets[i], 1, &queue, NULL);
    failed |= clEnqueueReadBuffer(queue, y, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  }
  return failed != 0;
}
