/* Prints all that could give the tracer away. */
#include "common.h"

#include <unistd.h>

#define COUNT(get, object, query) ({ cl_uint count; CHECK(get(object, query, sizeof count, &count, NULL)); count; })

static void CL_CALLBACK on_destroyed(cl_mem memory, void *text) { puts(text); }

static void examine(cl_command_queue queue) {
  cl_ulong flags, list[8] = {0}, stamp;
  size_t bytes;
  CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
  CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &bytes));
  printf("flags %lx, list of %zu: %lx %lx\n", flags, bytes, list[0], list[1]);

  cl_mem buffer = new_buffer(0, 64);
  cl_event event, gate = clCreateUserEvent(context, NULL);
  CHECK(clSetMemObjectDestructorCallback(buffer, on_destroyed, "destroyed"));
  CHECK(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 64, 1, &gate, &event));
  CHECK(clEnqueueFillBuffer(queue, buffer, "y", 1, 0, 64, 1, &event, NULL));
  printf("waiting event %u\n", COUNT(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT));
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clFinish(queue));
  /* PoCL's own threads let go of a command a moment after it has finished. */
  for (int i = 0; i < 500 && COUNT(clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT) > 1; i++) usleep(10000);
  usleep(50000);
  printf("stamp %d\n", clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof stamp, &stamp, NULL));
  printf("event %u, queue %u, context %u, buffer %u\n", COUNT(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT),
         COUNT(clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT),
         COUNT(clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT),
         COUNT(clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT));
  CHECK(clReleaseEvent(event));
  CHECK(clReleaseEvent(gate));
  CHECK(clReleaseMemObject(buffer));
  CHECK(clReleaseCommandQueue(queue));
  printf("context %u\n", COUNT(clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT));
}

static cl_command_queue with(const cl_queue_properties *list) {
  return clCreateCommandQueueWithProperties(context, device, list, NULL);
}

int main(void) {
  open_device(0);
  examine(queue);
  examine(with(NULL));
  examine(with((cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0}));
  examine(with((cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}));
  clCreateCommandQueue(context, device, 1 << 20, &status);
  printf("bad queue %d\n", status);
}
