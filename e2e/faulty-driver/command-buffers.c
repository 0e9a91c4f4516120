/* PoCL's command buffers, as other drivers offer them. FAULT_COMMAND_BUFFER is a version such as 0.9.5, or
   "unversioned", and then any of: "out-of-order", which requires that of the queue; "lose-one",
   which drops a recorded launch. */
#define CL_TARGET_OPENCL_VERSION 300
#include "driver.h"

#include "answers.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>

static cl_platform_id platform;

#define POCL(NAME) ((__typeof__(NAME) *)REAL(clGetExtensionFunctionAddressForPlatform)(platform, #NAME))

static int plays(const char *what) { return strstr(getenv("FAULT_COMMAND_BUFFER"), what) != NULL; }

static cl_version version(void) {
  unsigned major = 0, minor = 0, patch = 0;
  sscanf(getenv("FAULT_COMMAND_BUFFER"), "%u.%u.%u", &major, &minor, &patch);
  return CL_MAKE_VERSION(major, minor, patch);
}

static cl_command_buffer_khr create(cl_uint count, const cl_command_queue *queues, const cl_properties *properties,
                                    cl_int *status) {
  cl_command_queue_properties present;
  REAL(clGetCommandQueueInfo)(queues[0], CL_QUEUE_PROPERTIES, sizeof present, &present, NULL);
  if (plays("out-of-order") && !(present & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
    return *status = CL_INCOMPATIBLE_COMMAND_QUEUE_KHR, NULL;
  /* From 0.9.8 the extension has no flags of its own, and a buffer may always be enqueued again. */
  if (version() >= CL_MAKE_VERSION(0, 9, 8) && properties && properties[0]) return *status = CL_INVALID_VALUE, NULL;
  const cl_properties again[] = {CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, 0};
  return POCL(clCreateCommandBufferKHR)(count, queues,
                                        version() >= CL_MAKE_VERSION(0, 9, 8) ? again : properties, status);
}

static cl_int record(cl_command_buffer_khr buffer, cl_command_queue queue, const cl_properties *properties,
                     cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
                     const size_t *local, cl_uint waits, const cl_sync_point_khr *list, cl_sync_point_khr *point,
                     cl_mutable_command_khr *mutable) {
  static int recorded;
  if (recorded++ && !waits && plays("out-of-order")) return CL_INVALID_SYNC_POINT_WAIT_LIST_KHR; /* They would race. */
  if (recorded == 10 && plays("lose-one")) return CL_SUCCESS;
  return POCL(clCommandNDRangeKernelKHR)(buffer, queue, properties, kernel, dimensions, offset, global, local, waits,
                                         list, point, mutable);
}

static int before(struct call *call) {
  if (!getenv("FAULT_COMMAND_BUFFER")) return 0;
  if (is(call, "clGetExtensionFunctionAddressForPlatform")) platform = ARGUMENT(cl_platform_id, 0);
  cl_name_version list[] = {{CL_MAKE_VERSION(0, 9, 3), "cl_khr_command_buffer_mutable_dispatch"},
                            {version(), "cl_khr_command_buffer"}};
  cl_command_queue_properties required = plays("out-of-order") ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
  return answer_info(call, "clGetDeviceInfo", CL_DEVICE_EXTENSIONS_WITH_VERSION, list, version() ? sizeof list : 0) ||
         answer_info(call, "clGetDeviceInfo", CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, &required, 8) ||
         answer_address(call, "clCreateCommandBufferKHR", create) ||
         answer_address(call, "clCommandNDRangeKernelKHR", record);
}

HOOKS(before, NULL)
