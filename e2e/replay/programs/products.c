/* Ten frames in which CLBlast multiplies a matrix by a new vector. It prints each result's first element. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdio.h>

enum { SIDE = 100 };

int main(void) {
  static float weights[SIDE * SIDE], values[SIDE];
  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  for (int i = 0; i < SIDE * SIDE; i++) weights[i] = i % 7;
  cl_mem matrix = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof weights, weights, NULL);
  cl_mem x = clCreateBuffer(context, 0, sizeof values, NULL, NULL);
  cl_mem y = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  for (int frame = 0; frame < 10; frame++) {
    for (int i = 0; i < SIDE; i++) values[i] = (i + frame) % 5;
    if (clEnqueueWriteBuffer(queue, x, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL) ||
        CLBlastSgemv(CLBlastLayoutRowMajor, CLBlastTransposeNo, SIDE, SIDE, 1, matrix, 0, SIDE, x, 0, 1, 1, y, 0, 1,
                     &queue, NULL) ||
        clEnqueueReadBuffer(queue, y, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL))
      return 1;
    printf("%g\n", values[0]);
  }
}
