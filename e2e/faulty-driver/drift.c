/* With FAULT_DRIFT_PPM, the device's clock is an hour ahead and gains so many parts in a million. */
#define CL_TARGET_OPENCL_VERSION 120
#include "driver.h"

#include <CL/cl.h>
#include <stdlib.h>

static void drift(struct call *call) {
  static cl_ulong first;
  const char *ppm = getenv("FAULT_DRIFT_PPM");
  cl_ulong *stamp = (cl_ulong *)call->argument[3];
  if (!ppm || !is(call, "clGetEventProfilingInfo") || (cl_int)call->result || !stamp) return;
  if (!first) first = *stamp;
  *stamp += 3600000000000 + (cl_long)(*stamp - first) * atol(ppm) / 1000000;
}

HOOKS(NULL, drift)
