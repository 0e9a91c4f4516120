/* A device on which moving data the wrong way is dear. SLOW_MOVES names the ways, each of which then takes 10 ms more:
   "blocking" for a blocking write or read of over a page, and "misaligned" for a map that starts within a page.
   "fill" takes that for every 256 KiB of a fill, and a fill of over 1 MiB fails, as at a watchdog. */
#define CL_TARGET_OPENCL_VERSION 120
#include "driver.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <unistd.h>

enum { DELAY_US = 10000, PAGE = 4096, FILL_STEP = 256 << 10, LONGEST_FILL = 1 << 20 };

static int is_slow(const char *way) { return getenv("SLOW_MOVES") && strstr(getenv("SLOW_MOVES"), way); }

static void after(struct call *call) {
  int copies = is(call, "clEnqueueWriteBuffer") || is(call, "clEnqueueReadBuffer");
  if (copies && (cl_bool)call->argument[2] && call->argument[4] > PAGE && is_slow("blocking")) usleep(DELAY_US);
  if (is(call, "clEnqueueMapBuffer") && call->result % PAGE && is_slow("misaligned")) usleep(DELAY_US);
  if (is(call, "clEnqueueFillBuffer") && is_slow("fill")) {
    if (call->argument[5] > LONGEST_FILL) call->result = (uintptr_t)CL_OUT_OF_RESOURCES;
    else usleep(DELAY_US * call->argument[5] / FILL_STEP);
  }
}

HOOKS(NULL, after)
