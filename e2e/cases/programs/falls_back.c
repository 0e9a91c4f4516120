/* Usage: falls_back HOW. The program meets one obstacle, says nothing of it, and goes on without OpenCL.
   With "also", it runs another kernel after the build that fails. With "builds", it builds COUNT programs and ends. */
#include "kit.h"

static const char *BROKEN = "kernel void sharpen(global int *v) { v[0] = no_such_name + SECRET_TOKEN; }";

static void build_broken(void) {
  cl_program program = clCreateProgramWithSource(context, 1, &BROKEN, NULL, &status);
  clBuildProgram(program, 1, &device, "-DSECRET_TOKEN=hunter2x", NULL, NULL);
}

static void run(const char *source, const char *name, size_t group) {
  cl_kernel kernel = build_kernel(source, name);
  size_t items = 64;
  set_memory(kernel, 0, new_buffer(CL_MEM_READ_WRITE, 256));
  set_int(kernel, 1, 1);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
  clFinish(queue);
}

int main(int argc, char **argv) {
  const char *how = argv[1];
  cl_platform_id platform;
  if (clGetPlatformIDs(1, &platform, NULL)) return 0;
  if (!strcmp(how, "gpu") && clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL)) return 0;
  open_device(0);
  if (!strcmp(how, "build") || !strcmp(how, "also")) build_broken();
  if (!strcmp(how, "also")) run(CHURN, "churn", 1);
  if (!strcmp(how, "launch")) run(CHURN, "churn", 1 << 20);
  for (int i = 0; !strcmp(how, "builds") && i < atoi(argv[2]); i++) {
    char name[16], source[128];
    sprintf(name, "stage_%c", 'a' + i);
    sprintf(source, "kernel void %s(global int *v, int n) { v[get_global_id(0)] = n; }", name);
    run(source, name, 1);
  }
}
