/* Faults for `fill` and `image`. PLANE_FAULT names one:
   lesser   no CL_R images, and at most 32 work-items in a group
   short    a launch lacks its last row or work-item, a fill its last int, and an image's copy its last row
   long     a fill runs one int over
   stale    every launch, fill and copy after a process's first twenty is dropped; use it with no-profiling */
#define CL_TARGET_OPENCL_VERSION 120
#include "driver.h"

#include <CL/cl.h>
#include <stdlib.h>

static int plays(const char *name) { return getenv("PLANE_FAULT") && !strcmp(getenv("PLANE_FAULT"), name); }

/* Swaps an argument's sizes for a copy in which the last is one less. */
static void shorten(struct call *call, int index, int count, int shortened) {
  static size_t sizes[3];
  memcpy(sizes, (const size_t *)call->argument[index], count * sizeof *sizes);
  sizes[shortened]--;
  call->argument[index] = (uintptr_t)sizes;
}

static int before(struct call *call) {
  static int commands;
  int launch = is(call, "clEnqueueNDRangeKernel"), fill = is(call, "clEnqueueFillBuffer");
  int copy = is(call, "clEnqueueCopyImage");
  if (plays("short") && launch) shorten(call, 4, (cl_uint)call->argument[2], (cl_uint)call->argument[2] - 1);
  if (plays("short") && copy) shorten(call, 5, 3, 1);
  if (fill) call->argument[5] += plays("long") ? sizeof(cl_int) : plays("short") ? -sizeof(cl_int) : 0;
  return plays("stale") && (launch || fill || copy) && ++commands > 20;
}

static void after(struct call *call) {
  if (!plays("lesser")) return;
  if (is(call, "clGetKernelWorkGroupInfo") && (cl_uint)call->argument[2] == CL_KERNEL_WORK_GROUP_SIZE &&
      call->argument[4])
    *(size_t *)call->argument[4] = 32;
  if (is(call, "clGetSupportedImageFormats") && call->argument[4] && call->argument[5]) {
    cl_image_format *formats = (cl_image_format *)call->argument[4];
    for (cl_uint at = 0; at < *(cl_uint *)call->argument[5]; at++)
      if (formats[at].image_channel_order == CL_R) formats[at].image_channel_order = CL_A;
  }
}

HOOKS(before, after)
