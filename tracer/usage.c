#include "call.h"

#include <sched.h>
#include <sys/resource.h>

/* So many commands and waits are watched after an allocation of this size. */
enum { WATCHED_CALLS = 12, WATCHED_BYTES = 256 << 10 };

/* With a CPU device, a thread's waits are also read, at most this often, to show how many cores its kernels kept busy.
   That pauses for so many commands and waits after an allocation, by which analysis/readings.ts tells them apart. */
enum { SAMPLE_GAP_NS = 500000, QUIET_CALLS = 128 };

/* Watching takes one part in so many of the time. It goes on until it is so far ahead of that share, and then rests
   until it is level, so that it sees whole frames. analysis/readings.ts finds the rests. */
enum { TIME_PARTS = 100, MOST_AHEAD_NS = 200000000 };

static _Atomic uint64_t paid_until_ns;
static _Atomic bool is_resting;
static _Atomic int calls_to_watch;
static _Atomic unsigned allocations;
static _Atomic bool samples_waits;

void charge_watching(uint64_t cost_ns, uint64_t at_ns) {
  uint64_t until_ns = atomic_load_explicit(&paid_until_ns, memory_order_relaxed);
  atomic_store_explicit(&paid_until_ns, MAX(until_ns, at_ns) + TIME_PARTS * cost_ns, memory_order_relaxed);
}

bool note_allocation(uint64_t bytes, uint64_t at_ns) {
  bool rests = ring->device_times != TIMES_ALL && paid_until_ns > at_ns + (is_resting ? 0 : MOST_AHEAD_NS);
  if (rests != is_resting) is_resting = rests;
  if (bytes < WATCHED_BYTES) return !rests;
  atomic_store_explicit(&calls_to_watch, rests ? 0 : WATCHED_CALLS, memory_order_relaxed);
  allocations++;
  return !rests;
}

/* A program that is confined to fewer cores leaves some idle whatever it does, so its readings would mislead. */
void note_cpu_device(uint32_t compute_units) {
  cpu_set_t allowed;
  samples_waits = !is_confined() && !sched_getaffinity(0, sizeof allowed, &allowed) &&
                  (uint32_t)CPU_COUNT(&allowed) >= compute_units;
}

static bool is_sample_due(const struct call *call) {
  struct usage_pace *pace = &call->recorder->usage_pace;
  unsigned made = atomic_load_explicit(&allocations, memory_order_relaxed);
  if (made != pace->allocations) *pace = (struct usage_pace){.allocations = made, .quiet_calls = QUIET_CALLS};
  if (pace->quiet_calls) return pace->quiet_calls--, false;
  uint64_t clock_ns = call->recorder->stream.clock_ns;
  if (call->entry->action != WAIT || clock_ns < pace->due_ns) return false;
  pace->due_ns = clock_ns + SAMPLE_GAP_NS;
  return true;
}

void choose_usage(struct call *call) {
  bool is_sample = atomic_load_explicit(&samples_waits, memory_order_relaxed) && is_sample_due(call);
  bool is_watched = atomic_load_explicit(&calls_to_watch, memory_order_relaxed) > 0 && calls_to_watch-- > 0;
  call->counts_usage = (is_watched || is_sample) && !is_confined();
  call->is_watched = is_watched && call->counts_usage;
}

static uint64_t nanoseconds(struct timeval time) { return (uint64_t)time.tv_sec * 1000000000 + time.tv_usec * 1000; }

void read_usage(uint64_t usage[3]) {
  struct rusage totals = {0};
  getrusage(RUSAGE_SELF, &totals);
  usage[0] = totals.ru_minflt + totals.ru_majflt;
  usage[1] = nanoseconds(totals.ru_utime);
  usage[2] = nanoseconds(totals.ru_stime);
}
