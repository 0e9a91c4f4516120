/* Defines cl* functions that forward to the library that OPENCL_LIBRARY names, as inference runtimes do. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

typedef uintptr_t word;

static void *find(const char *name) {
  static void *library;
  if (!library) library = dlopen(getenv("OPENCL_LIBRARY"), RTLD_LAZY);
  return dlsym(library, name);
}

#define FORWARD(NAME)                                                                                                 \
  word NAME(word a, word b, word c, word d, word e, word f, word g, word h, word i) {                                 \
    return ((__typeof__(NAME) *)find(#NAME))(a, b, c, d, e, f, g, h, i);                                              \
  }

FORWARD(clGetPlatformIDs)
FORWARD(clGetPlatformInfo)
FORWARD(clGetDeviceIDs)
FORWARD(clGetDeviceInfo)
FORWARD(clCreateContext)
FORWARD(clCreateCommandQueue)
FORWARD(clCreateProgramWithSource)
FORWARD(clBuildProgram)
FORWARD(clCreateKernel)
FORWARD(clGetKernelInfo)
FORWARD(clSetKernelArg)
FORWARD(clCreateBuffer)
FORWARD(clGetMemObjectInfo)
FORWARD(clReleaseMemObject)
FORWARD(clEnqueueNDRangeKernel)
FORWARD(clEnqueueReadBuffer)
FORWARD(clFinish)
FORWARD(clGetEventInfo)
FORWARD(clGetEventProfilingInfo)
FORWARD(clRetainEvent)
FORWARD(clReleaseEvent)

/* As much static thread storage as jemalloc takes. */
__attribute__((tls_model("initial-exec"))) __thread char storage[4096];
char *thread_storage(void) { return storage; }

/* A symbol that the driver lacks must stay missing. */
__attribute__((destructor)) static void expect_missing(void) {
  if (getenv("LACKS") && find(getenv("LACKS"))) abort();
}
