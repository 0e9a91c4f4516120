/* Marks 12 frames, each of which repeats one pattern 5 times. It is C89, and C++ too. */
#define CL_TARGET_OPENCL_VERSION 120
#include "../../../markers/clgauge.h"

#include <CL/cl.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void *decode(void *unused) {
  clgauge_begin("decode");
  clgauge_end("upload");
  clgauge_end("decode");
  return unused;
}

int main(void) {
  static char data[4096], long_name[1000];
  int frame, step;
  cl_platform_id platform;
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  cl_mem buffer;
  pthread_t thread;

  errno = EDOM;
  clgauge_begin("set-up");
  if (errno != EDOM) return 1;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof data, NULL, NULL);
  clgauge_end("set-up");

  /* The limit falls in the middle of a letter. */
  strcpy(long_name, "a");
  for (step = 0; step < 400; step++) strcat(long_name, "\303\251");
  clgauge_begin(long_name);
  clgauge_end(long_name);
  clgauge_begin("\033[31m<b>\377\n");
  clgauge_end("\033[31m<b>\377\n");
  clgauge_begin(NULL);
  clgauge_end(NULL);
  clgauge_end("never begun");

  for (frame = 0; frame < 12; frame++) {
    clgauge_frame();
    {
#ifdef __cplusplus
      CLGAUGE_RANGE("upload");
#else
      clgauge_begin("upload");
#endif
      clgauge_begin("never ended");
      pthread_create(&thread, NULL, decode, NULL);
      pthread_join(thread, NULL);
      for (step = 0; step < 5; step++) clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL);
#ifndef __cplusplus
      clgauge_end("upload");
#endif
    }
  }
  clReleaseMemObject(buffer);
  puts("done");
  return 0;
}
