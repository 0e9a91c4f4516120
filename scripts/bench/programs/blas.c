/* CLBlast multiplies small matrices, 200 times in a frame. It prints the median frame in nanoseconds. Usage: blas FRAMES. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 32, PRODUCTS = 200, MOST_FRAMES = 1000 };

static double now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
  static float values[SIDE * SIDE], result[SIDE * SIDE];
  static double spans[MOST_FRAMES];
  int frames = argc > 1 ? atoi(argv[1]) : 0;
  cl_platform_id platform;
  cl_device_id device;
  if (frames < 1 || frames > MOST_FRAMES || clGetPlatformIDs(1, &platform, NULL)) return 1;
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  for (int at = 0; at < SIDE * SIDE; at++) values[at] = at % 7;
  cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof result, result, NULL);

  for (int frame = 0; frame < frames; frame++) {
    double start = now_ns();
    if (clEnqueueWriteBuffer(queue, in, CL_FALSE, 0, sizeof values, values, 0, NULL, NULL)) return 1;
    for (int product = 0; product < PRODUCTS; product++) {
      if (CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SIDE, SIDE, SIDE, 1, in, 0, SIDE,
                       in, 0, SIDE, 0, out, 0, SIDE, &queue, NULL))
        return 1;
    }
    if (clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, result, 0, NULL, NULL)) return 1;
    spans[frame] = now_ns() - start;
  }
  qsort(spans, frames, sizeof *spans, by_value);
  printf("%.0f\n", spans[frames / 2]);
}
