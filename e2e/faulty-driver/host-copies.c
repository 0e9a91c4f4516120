/* With HOST_COPIES set, a driver that keeps memory of its own for a USE_HOST_PTR buffer, however that is aligned, as
   section 8.3 of Arm's guide 101574 describes for Mali. It copies at creation, at a map and at an unmap after writing.
   The value is the microseconds that each copy takes on top. */
#define CL_TARGET_OPENCL_VERSION 120
#include "driver.h"

#include "answers.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_BUFFERS = 64 };

static struct wrapped {
  cl_mem buffer;
  char *host;
  /* The open map. */
  size_t offset, bytes;
  int is_written;
} all[MAX_BUFFERS];

static struct wrapped *find(uintptr_t buffer) {
  for (struct wrapped *each = all; each < all + MAX_BUFFERS; each++)
    if ((uintptr_t)each->buffer == buffer) return each;
  return NULL;
}

static void delay(void) {
  if (atoi(getenv("HOST_COPIES"))) usleep(atoi(getenv("HOST_COPIES")));
}

static int create(struct call *call) {
  struct wrapped *own = find(0);
  if (!own) return answer_null(call, 4, CL_OUT_OF_RESOURCES);
  cl_mem_flags flags = (call->argument[1] & ~CL_MEM_USE_HOST_PTR) | CL_MEM_COPY_HOST_PTR;
  own->host = ARGUMENT(char *, 3);
  own->buffer = REAL(clCreateBuffer)(ARGUMENT(cl_context, 0), flags, call->argument[2], own->host, ARGUMENT(cl_int *, 4));
  delay();
  call->result = (uintptr_t)own->buffer;
  return 1;
}

static int map(struct call *call, struct wrapped *own) {
  own->offset = call->argument[4];
  own->bytes = call->argument[5];
  own->is_written = call->argument[3] != CL_MAP_READ;
  cl_int status = REAL(clEnqueueReadBuffer)(ARGUMENT(cl_command_queue, 0), own->buffer, ARGUMENT(cl_bool, 2), own->offset,
                                            own->bytes, own->host + own->offset, ARGUMENT(cl_uint, 6),
                                            ARGUMENT(cl_event *, 7), ARGUMENT(cl_event *, 8));
  delay();
  answer_null(call, 9, status);
  if (!status) call->result = (uintptr_t)(own->host + own->offset);
  return 1;
}

static int unmap(struct call *call, struct wrapped *own) {
  cl_command_queue queue = ARGUMENT(cl_command_queue, 0);
  cl_uint waits = ARGUMENT(cl_uint, 3);
  cl_event *list = ARGUMENT(cl_event *, 4), *event = ARGUMENT(cl_event *, 5);
  if (!own->is_written) return answer(call, REAL(clEnqueueMarkerWithWaitList)(queue, waits, list, event));
  delay();
  return answer(call, REAL(clEnqueueWriteBuffer)(queue, own->buffer, CL_FALSE, own->offset, own->bytes,
                                                 own->host + own->offset, waits, list, event));
}

static int before(struct call *call) {
  if (!getenv("HOST_COPIES")) return 0;
  struct wrapped *own;
  if (is(call, "clCreateBuffer") && call->argument[1] & CL_MEM_USE_HOST_PTR) return create(call);
  if (is(call, "clEnqueueMapBuffer") && (own = find(call->argument[1]))) return map(call, own);
  if (is(call, "clEnqueueUnmapMemObject") && (own = find(call->argument[1]))) return unmap(call, own);
  if (is(call, "clReleaseMemObject") && (own = find(call->argument[0]))) own->buffer = NULL;
  return 0;
}

HOOKS(before, NULL)
