/* The entry points. Built with -DOPENCL_1_1, the library has none from later versions. */
#include "driver.h"

#include <dlfcn.h>
#include <stddef.h>

typedef uintptr_t word;
typedef word entry_point(word, word, word, word, word, word, word, word, word, word, word, word, word, word);

void *real_entry_point(const char *name) {
  static void *loader;
  if (!loader) loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  return dlsym(loader, name);
}

static struct hooks *all_hooks;

void add_hooks(struct hooks *hooks) {
  hooks->next = all_hooks;
  all_hooks = hooks;
}

static word forward(entry_point *real, struct call *call) {
  if (before_call(call)) return call->result;
  for (struct hooks *each = all_hooks; each; each = each->next)
    if (each->before && each->before(call)) return call->result;
  const word *a = call->argument;
  call->result = real(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
  after_call(call);
  for (struct hooks *each = all_hooks; each; each = each->next)
    if (each->after) each->after(call);
  return call->result;
}

#define FORWARD(NAME)                                                                                                 \
  __attribute__((visibility("default"))) word NAME(word a, word b, word c, word d, word e, word f, word g, word h,   \
                                                   word i, word j, word k, word l, word m, word n) {                  \
    static entry_point *real;                                                                                         \
    if (!real) real = (entry_point *)real_entry_point(#NAME);                                                         \
    return forward(real, &(struct call){#NAME, {a, b, c, d, e, f, g, h, i, j, k, l, m, n}, 0});                       \
  }

FORWARD(clGetPlatformIDs)
FORWARD(clGetPlatformInfo)
FORWARD(clGetDeviceIDs)
FORWARD(clGetDeviceInfo)
FORWARD(clCreateContext)
FORWARD(clReleaseContext)
FORWARD(clCreateCommandQueue)
FORWARD(clReleaseCommandQueue)
FORWARD(clCreateBuffer)
FORWARD(clCreateImage2D)
FORWARD(clRetainMemObject)
FORWARD(clReleaseMemObject)
FORWARD(clCreateProgramWithSource)
FORWARD(clBuildProgram)
FORWARD(clGetProgramBuildInfo)
FORWARD(clReleaseProgram)
FORWARD(clCreateKernel)
FORWARD(clSetKernelArg)
FORWARD(clReleaseKernel)
FORWARD(clEnqueueWriteBuffer)
FORWARD(clEnqueueReadBuffer)
FORWARD(clEnqueueWriteBufferRect)
FORWARD(clEnqueueReadBufferRect)
FORWARD(clEnqueueWriteImage)
FORWARD(clEnqueueReadImage)
FORWARD(clEnqueueMapBuffer)
FORWARD(clEnqueueUnmapMemObject)
FORWARD(clEnqueueNDRangeKernel)
FORWARD(clFlush)
FORWARD(clFinish)
FORWARD(clGetEventProfilingInfo)
FORWARD(clWaitForEvents)
FORWARD(clReleaseEvent)
FORWARD(clRetainEvent)
FORWARD(clGetEventInfo)
FORWARD(clSetEventCallback)
FORWARD(clCreateUserEvent)
FORWARD(clSetUserEventStatus)
FORWARD(clGetCommandQueueInfo)
FORWARD(clRetainCommandQueue)
FORWARD(clGetContextInfo)
FORWARD(clGetMemObjectInfo)
FORWARD(clGetImageInfo)
FORWARD(clGetProgramInfo)
FORWARD(clCreateProgramWithBinary)
FORWARD(clCreateKernelsInProgram)
FORWARD(clGetKernelInfo)
FORWARD(clGetKernelWorkGroupInfo)
FORWARD(clCreateSampler)
FORWARD(clReleaseSampler)
FORWARD(clGetSupportedImageFormats)
FORWARD(clEnqueueCopyBuffer)
FORWARD(clEnqueueCopyImage)
FORWARD(clGetExtensionFunctionAddress)

#ifndef OPENCL_1_1
FORWARD(clCreateImage)
FORWARD(clGetKernelArgInfo)
FORWARD(clGetExtensionFunctionAddressForPlatform)
FORWARD(clEnqueueFillBuffer)
FORWARD(clEnqueueFillImage)
FORWARD(clCreateCommandQueueWithProperties)
FORWARD(clCreateBufferWithProperties)
FORWARD(clSVMAlloc)
FORWARD(clSVMFree)
FORWARD(clEnqueueSVMMap)
FORWARD(clEnqueueSVMUnmap)
FORWARD(clEnqueueSVMMemFill)
FORWARD(clSetKernelArgSVMPointer)
#endif
