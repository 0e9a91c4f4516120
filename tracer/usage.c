#include "call.h"

#include <sys/resource.h>

/* So many commands and waits are watched after an allocation of this size. */
enum { WATCHED_CALLS = 12, WATCHED_BYTES = 256 << 10 };

static _Atomic int calls_to_watch;

void note_allocation(uint64_t bytes) {
  if (bytes >= WATCHED_BYTES) calls_to_watch = WATCHED_CALLS;
}

void choose_usage(struct call *call) {
  call->counts_usage = atomic_load_explicit(&calls_to_watch, memory_order_relaxed) > 0 && calls_to_watch-- > 0;
}

static uint64_t nanoseconds(struct timeval time) { return (uint64_t)time.tv_sec * 1000000000 + time.tv_usec * 1000; }

void read_usage(uint64_t usage[3]) {
  struct rusage totals = {0};
  getrusage(RUSAGE_SELF, &totals);
  usage[0] = totals.ru_minflt + totals.ru_majflt;
  usage[1] = nanoseconds(totals.ru_utime);
  usage[2] = nanoseconds(totals.ru_stime);
}
