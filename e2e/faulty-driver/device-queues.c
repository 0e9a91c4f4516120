/* With FAULT_DEVICE_QUEUE set, a queue on the device is not made the default one, so that enqueue_kernel fails. */
#define CL_TARGET_OPENCL_VERSION 300
#include "driver.h"

#include "answers.h"

#include <CL/cl.h>
#include <stdlib.h>

static int before(struct call *call) {
  if (!getenv("FAULT_DEVICE_QUEUE") || !is(call, "clCreateCommandQueueWithProperties")) return 0;
  for (cl_queue_properties *each = ARGUMENT(cl_queue_properties *, 2); each && each[0]; each += 2)
    if (each[0] == CL_QUEUE_PROPERTIES) each[1] &= ~(cl_queue_properties)CL_QUEUE_ON_DEVICE_DEFAULT;
  return 0;
}

HOOKS(before, NULL)
