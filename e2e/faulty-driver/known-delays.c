/* A device whose every cost is known, for one in-order queue on one thread. The real driver does the (trivial) work,
   while waits and timestamps follow a made-up schedule.
   KNOWN_DELAYS gives microseconds: "CREATE FIRST_USE RELEASE TRANSFER LAUNCH KERNEL". Half of LAUNCH passes in the
   enqueue and half before the kernel starts. FIRST_USE lengthens the first kernel after a new buffer. With
   KNOWN_FAULTS set it is spent as a real driver spends it, in page faults; else it leaves no such mark. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include "driver.h"

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

enum { CREATE, FIRST_USE, RELEASE, TRANSFER, LAUNCH, KERNEL, DELAYS };
enum { EVENTS = 64, PAGE = 4096, PAGES = 64 };

static uint64_t delay_ns[DELAYS], called_ns, idle_ns, faulting_until_ns;
static int on, makes_faults, has_new_buffer, events;
static struct {
  cl_event event;
  cl_ulong stamps[4];
} schedule[EVENTS];

__attribute__((constructor)) static void read_delays(void) {
  char *text = getenv("KNOWN_DELAYS");
  for (int i = 0; text && i < DELAYS; i++) delay_ns[i] = 1000 * strtoull(text, &text, 10);
  on = text != NULL;
  makes_faults = getenv("KNOWN_FAULTS") != NULL;
}

static uint64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ull + now.tv_nsec;
}

/* Spins, since a sleep overshoots. */
static void spin_until(uint64_t ns) {
  while (now_ns() < ns) continue;
}

static void wait_for_device(void) {
  while (makes_faults && now_ns() < faulting_until_ns) {
    volatile char *pages = mmap(NULL, PAGES * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int page = 0; page < PAGES; page++) pages[page * PAGE] = 1;
    munmap((void *)pages, PAGES * PAGE);
  }
  spin_until(idle_ns);
}

static void run(uintptr_t event, uint64_t ready_ns, uint64_t run_ns) {
  uint64_t start_ns = ready_ns > idle_ns ? ready_ns : idle_ns;
  idle_ns = start_ns + run_ns;
  if (!event) return;
  int slot = events++ % EVENTS;
  schedule[slot].event = *(cl_event *)event;
  memcpy(schedule[slot].stamps, (cl_ulong[]){called_ns, called_ns, start_ns, idle_ns}, sizeof schedule[slot].stamps);
}

/* The newest first, since a driver uses a released event's address again. */
static const cl_ulong *stamps_of(uintptr_t event) {
  for (int back = 1; back <= EVENTS && back <= events; back++)
    if (schedule[(events - back) % EVENTS].event == (cl_event)event) return schedule[(events - back) % EVENTS].stamps;
  return NULL;
}

static int before(struct call *call) {
  (void)call;
  if (on) called_ns = now_ns();
  return 0;
}

static void after(struct call *call) {
  const uintptr_t *argument = call->argument;
  if (!on) return;
  if (is(call, "clCreateBuffer")) has_new_buffer = 1, spin_until(called_ns + delay_ns[CREATE]);
  if (is(call, "clReleaseMemObject")) spin_until(called_ns + delay_ns[RELEASE]);
  if (is(call, "clFinish")) wait_for_device();
  if (is(call, "clEnqueueWriteBuffer") || is(call, "clEnqueueReadBuffer")) {
    run(argument[8], called_ns, delay_ns[TRANSFER]);
    if ((cl_bool)argument[2]) wait_for_device();
  }
  if (is(call, "clEnqueueNDRangeKernel")) {
    run(argument[8], called_ns + delay_ns[LAUNCH], delay_ns[KERNEL] + has_new_buffer * delay_ns[FIRST_USE]);
    if (has_new_buffer) faulting_until_ns = idle_ns - delay_ns[KERNEL];
    has_new_buffer = 0;
    spin_until(called_ns + delay_ns[LAUNCH] / 2);
    /* No fault may come before the kernel starts. */
    if (makes_faults) spin_until(called_ns + delay_ns[LAUNCH]);
  }
  const cl_ulong *stamps = stamps_of(argument[0]);
  if (!stamps || !argument[3] || (cl_int)call->result != CL_SUCCESS) return;
  if (is(call, "clGetEventProfilingInfo"))
    *(cl_ulong *)argument[3] = stamps[((cl_uint)argument[1] - CL_PROFILING_COMMAND_QUEUED) % 4];
  if (is(call, "clGetEventInfo") && (cl_uint)argument[1] == CL_EVENT_COMMAND_EXECUTION_STATUS && now_ns() < stamps[3])
    *(cl_int *)argument[3] = CL_RUNNING;
}

HOOKS(before, after)
