/* FAULT names the faults to play, separated by commas. Each is a row of FAULTS, at the end of this file.
   FAULT_CALL is the call at which crash, hang, kill, refuse and delay strike (default: clEnqueueMapBuffer).
   FAULT_BYTES holds those back unless the newest buffer has this size. FAULT_EVERY spoils one event in so many.
   FAULT_HUNG_FILE is made when a hang begins. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include "driver.h"

#include "answers.h"

#include <CL/cl.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DELAY_US = 5000 };
static size_t newest_bytes;

static long setting(const char *name, long fallback) { return getenv(name) ? atol(getenv(name)) : fallback; }

#define DEVICE_SAYS(query, type, value) answer_info(call, "clGetDeviceInfo", query, &(type){value}, sizeof(type))
#define SAYS_TEXT(name, query, text) answer_info(call, name, query, text, sizeof text)

/* Calls that fail */

static int is_target(const struct call *call) {
  const char *name = getenv("FAULT_CALL");
  return is(call, name ? name : "clEnqueueMapBuffer") && (size_t)setting("FAULT_BYTES", newest_bytes) == newest_bytes;
}

static int crash(struct call *call) {
  if (!is_target(call)) return 0;
  signal(SIGSEGV, SIG_DFL);
  return raise(SIGSEGV);
}

static int hang(struct call *call) {
  if (!is_target(call)) return 0;
  const char *sign = getenv("FAULT_HUNG_FILE");
  if (sign) close(creat(sign, 0600));
  for (;;) pause();
}

/* What the out-of-memory killer does. */
static int kill_process(struct call *call) { return is_target(call) && raise(SIGKILL); }

static int refuse(struct call *call) {
  if (!is_target(call)) return 0;
  if (is(call, "clCreateBuffer")) return answer_null(call, 4, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  if (is(call, "clCreateContext")) return answer_null(call, 5, CL_DEVICE_NOT_AVAILABLE);
  if (is(call, "clEnqueueMapBuffer")) return answer_null(call, 9, CL_OUT_OF_HOST_MEMORY);
  return answer(call, CL_OUT_OF_RESOURCES);
}

/* Calls that are slow */

/* FAULT_DELAY_US sets another length. */
static int delay(struct call *call) {
  const char *length = getenv("FAULT_DELAY_US");
  return is_target(call) && usleep(length ? atoi(length) : DELAY_US);
}

/* Cache maintenance that is put off until the next kernel. */
static int slow_after_unmap(struct call *call) {
  static int unmapped;
  if (is(call, "clEnqueueUnmapMemObject")) unmapped = 1;
  if (is(call, "clEnqueueNDRangeKernel") && unmapped) unmapped = 0, usleep(DELAY_US);
  return 0;
}

/* Allocation that is put off until a new buffer is first written. */
static int slow_first_use(struct call *call) {
  static int created;
  if (is(call, "clCreateBuffer")) created = 1;
  if ((is(call, "clEnqueueFillBuffer") || is(call, "clEnqueueWriteBuffer")) && created) created = 0, usleep(DELAY_US);
  return 0;
}

/* Wrong output */

static void corrupt_read(struct call *call) {
  if (is(call, "clEnqueueReadBuffer") && ARGUMENT(cl_bool, 2)) ARGUMENT(char *, 5)[ARGUMENT(size_t, 4) / 2] += 1;
}

static int drop_write(struct call *call) { return is(call, "clEnqueueWriteBuffer") && answer(call, CL_SUCCESS); }

static int drop_fill(struct call *call) { return is(call, "clEnqueueFillBuffer") && answer(call, CL_SUCCESS); }

/* Drops one in ten of the launches that ask for no event. */
static int drop_launch(struct call *call) {
  static int launches;
  return is(call, "clEnqueueNDRangeKernel") && !call->argument[8] && ++launches % 10 == 0 && answer(call, CL_SUCCESS);
}

/* A guard and not a fault: refuses to send a large array that is still all zeros. */
static int demand_filled(struct call *call) {
  const char *source = ARGUMENT(const char *, 5);
  if (!is(call, "clEnqueueWriteBuffer") || ARGUMENT(size_t, 4) < 4096) return 0;
  return !memcmp(source + 1, source + 2, ARGUMENT(size_t, 4) - 3) && !source[1] && answer(call, CL_INVALID_HOST_PTR);
}

/* Timestamps */

enum { QUEUED, SUBMIT, START, END };

/* Answers a query for one stamp with what `spoil` makes of the event's four. */
static int spoil_stamps(struct call *call, void (*spoil)(cl_ulong stamps[4])) {
  static long events;
  if (!is(call, "clGetEventProfilingInfo")) return 0;
  int asked = ARGUMENT(cl_uint, 1) - CL_PROFILING_COMMAND_QUEUED;
  if (asked == QUEUED) events++;
  if (events % setting("FAULT_EVERY", 1)) return 0;
  if (!spoil) return answer(call, CL_SUCCESS);
  __typeof__(clGetEventProfilingInfo) *real = real_entry_point("clGetEventProfilingInfo");
  cl_ulong stamps[4];
  for (int i = 0; i < 4; i++) real(ARGUMENT(cl_event, 0), CL_PROFILING_COMMAND_QUEUED + i, 8, &stamps[i], NULL);
  spoil(stamps);
  *ARGUMENT(cl_ulong *, 3) = stamps[asked];
  return answer(call, CL_SUCCESS);
}

#define STAMP_FAULT(name, change)                                                                                     \
  static void name##_change(cl_ulong stamps[4]) { change; }                                                           \
  static int name(struct call *call) { return spoil_stamps(call, name##_change); }

STAMP_FAULT(end_before_start, stamps[END] = stamps[START] - 100)
STAMP_FAULT(submit_after_start, stamps[SUBMIT] = stamps[START] + 100)
STAMP_FAULT(zero_stamps, memset(stamps, 0, 4 * sizeof *stamps))
STAMP_FAULT(huge_end, stamps[END] += 1ull << 60)
STAMP_FAULT(huge_stamps, for (int i = 0; i < 4; i++) stamps[i] += 1ull << 60)
STAMP_FAULT(mali_stamps, stamps[QUEUED] = stamps[START] = 301255724)
STAMP_FAULT(tick_stamps, for (int i = 0; i < 4; i++) stamps[i] /= 42) /* Ticks of 24 MHz, not nanoseconds. */

static int unwritten_stamps(struct call *call) { return spoil_stamps(call, NULL); }

static int asks_profiling(const struct call *call) {
  return is(call, "clCreateCommandQueue") && call->argument[2] & CL_QUEUE_PROFILING_ENABLE;
}

static int no_profiling(struct call *call) {
  return asks_profiling(call) && answer_null(call, 3, CL_INVALID_QUEUE_PROPERTIES);
}

static void profiling_hang(struct call *call) {
  static uintptr_t profiling_queue;
  if (is(call, "clCreateCommandQueue") && (asks_profiling(call) || call->result == profiling_queue))
    profiling_queue = asks_profiling(call) ? call->result : 0;
  while (is(call, "clFinish") && call->argument[0] == profiling_queue) pause();
}

/* Devices that differ */

static int gpu(struct call *call) { return DEVICE_SAYS(CL_DEVICE_TYPE, cl_device_type, CL_DEVICE_TYPE_GPU); }

static int five_mhz(struct call *call) { return DEVICE_SAYS(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint, 5); }

static int no_images(struct call *call) { return DEVICE_SAYS(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_FALSE); }

static int small_buffers(struct call *call) { return DEVICE_SAYS(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, 1 << 20); }

static int coarse_svm(struct call *call) { return DEVICE_SAYS(0x1053 /* SVM_CAPABILITIES */, cl_ulong, 1); }

static int hostile_name(struct call *call) {
  return SAYS_TEXT("clGetDeviceInfo", CL_DEVICE_NAME, "\x1b[31m<img src=x onerror=alert(1)>\nGPU");
}

/* A Rusticl that hides its GPU until RUSTICL_ENABLE names the driver. */
static int rusticl(struct call *call) {
  const char *enabled = getenv("RUSTICL_ENABLE");
  if (is(call, "clGetDeviceIDs") && !(enabled && strstr(enabled, "panfrost"))) return answer(call, CL_DEVICE_NOT_FOUND);
  return SAYS_TEXT("clGetPlatformInfo", CL_PLATFORM_NAME, "rusticl") || gpu(call);
}

/* An old libmali: it prints a banner with no newline, and knows no later flag. */
static int opencl_1_1(struct call *call) {
  static int greeted;
  if (!greeted++) fputs("arm_release_ver of this libmali is 'r6p0'", stdout), fflush(stdout);
  if (is(call, "clEnqueueMapBuffer") && call->argument[3] & CL_MAP_WRITE_INVALIDATE_REGION)
    return answer_null(call, 9, CL_INVALID_VALUE);
  return SAYS_TEXT("clGetPlatformInfo", CL_PLATFORM_VERSION, "OpenCL 1.1 ") ||
         SAYS_TEXT("clGetDeviceInfo", CL_DEVICE_VERSION, "OpenCL 1.1 ");
}

static struct fault {
  const char *name;
  int (*before)(struct call *);
  void (*after)(struct call *);
  int on;
} FAULTS[] = {
    {"crash", crash},
    {"hang", hang},
    {"kill", kill_process},
    {"refuse", refuse},
    {"delay", delay},
    {"slow-after-unmap", slow_after_unmap},
    {"slow-first-use", slow_first_use},
    {"governor", note_launch, follow_governor},
    {"throttle", note_launch, throttle},
    {"cache-warm-up", warm_caches},
    {"corrupt-read", .after = corrupt_read},
    {"drop-write", drop_write},
    {"drop-fill", drop_fill},
    {"drop-launch", drop_launch},
    {"demand-filled", demand_filled},
    {"end-before-start", end_before_start},
    {"submit-after-start", submit_after_start},
    {"zero-stamps", zero_stamps},
    {"huge-end", huge_end},
    {"huge-stamps", huge_stamps},
    {"mali-stamps", mali_stamps},
    {"tick-stamps", tick_stamps},
    {"unwritten-stamps", unwritten_stamps},
    {"no-profiling", no_profiling},
    {"profiling-hang", .after = profiling_hang},
    {"gpu", gpu},
    {"five-mhz", five_mhz},
    {"no-images", no_images},
    {"small-buffers", small_buffers},
    {"coarse-svm", coarse_svm},
    {"hostile-name", hostile_name},
    {"rusticl", rusticl},
    {"opencl-1.1", opencl_1_1},
    {NULL},
};

__attribute__((constructor)) static void choose_faults(void) {
  char *names = strdup(getenv("FAULT") ? getenv("FAULT") : "");
  for (char *rest = names, *name; (name = strsep(&rest, ",")) && *name;) {
    struct fault *fault = FAULTS;
    while (fault->name && strcmp(fault->name, name)) fault++;
    if (!fault->name) fprintf(stderr, "no such fault: %s\n", name), abort();
    fault->on = 1;
  }
  free(names);
}

int before_call(struct call *call) {
  if (is(call, "clCreateBuffer")) newest_bytes = ARGUMENT(size_t, 2);
  for (struct fault *fault = FAULTS; fault->name; fault++)
    if (fault->on && fault->before && fault->before(call)) return 1;
  return 0;
}

void after_call(struct call *call) {
  for (struct fault *fault = FAULTS; fault->name; fault++)
    if (fault->on && fault->after) fault->after(call);
}
