/* With FAULT_SERIALISING set, a profiling queue waits for the device after every command, as Rusticl's does.
   The wait is long, so that a figure which includes it stands out on a loaded machine. */
#define CL_TARGET_OPENCL_VERSION 120
#include "driver.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <unistd.h>

/* Mesa 26's threads sleep about ten times more for each command on such a queue. */
enum { WAIT_US = 5000, SLEEPS = 10 };

static void wait_after_command(struct call *call) {
  if (!getenv("FAULT_SERIALISING") || strncmp(call->name, "clEnqueue", 9)) return;
  cl_command_queue queue = (cl_command_queue)call->argument[0];
  cl_command_queue_properties properties = 0;
  __typeof__(clGetCommandQueueInfo) *info = real_entry_point("clGetCommandQueueInfo");
  __typeof__(clFinish) *finish = real_entry_point("clFinish");
  info(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
  if (!(properties & CL_QUEUE_PROFILING_ENABLE)) return;
  finish(queue);
  for (int left = SLEEPS; left > 0; left--) usleep(WAIT_US / SLEEPS);
}

HOOKS(NULL, wait_after_command)
