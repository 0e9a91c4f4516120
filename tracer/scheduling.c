/* A reading takes system calls, so one is due only when gaps and calls that could have slept add up to a hundred times
   its cost. A long gap thus has a reading at its end, and one at its start or at most that much before.
   Linux counts the wait for a core only in /proc, and a descriptor for that could be one that the program needs. */
#include "scheduling.h"

#include <sys/resource.h>

enum {
  COST_RATIO = 100,
  /* Linux's timer slack makes a timed sleep at least this long. */
  FINEST_RESOLUTION_NS = 50000,
  /* analysis/host/host-columns.ts takes a longer gap that has no reading to be unknown. */
  COARSEST_RESOLUTION_NS = 2000000,
  /* Linux gives a thread a slice of at least this. A shorter wait is the ordinary cost of waking. */
  SHORTEST_SLICE_NS = 700000,
  /* A CPU clock that ticks has steps of at least this. */
  SHORTEST_TICK_NS = 1000000,
  /* After a long gap, so many calls of the entry point before it end with a reading, in case the loop repeats. */
  MOST_GAPS_EXPECTED = 4,
};

static uint64_t cpu_time_ns(clockid_t clock) {
  struct timespec time = {0};
  clock_gettime(clock, &time);
  return (uint64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static uint64_t ns_of(struct timeval time) { return (uint64_t)time.tv_sec * 1000000000 + time.tv_usec * 1000; }

/* The thread's own clock comes first, since Linux may end its time slice in that call. */
static struct reading take_reading(const struct scheduling *scheduling, uint64_t at_ns) {
  struct reading reading = {.at_ns = at_ns, .own.cpu_ns = cpu_time_ns(CLOCK_THREAD_CPUTIME_ID)};
  if (scheduling->quality == SCHEDULING_COARSE) {
    reading.process.cpu_ns = cpu_time_ns(CLOCK_PROCESS_CPUTIME_ID);
    return reading;
  }
  struct rusage own = {0}, all = {0};
  getrusage(RUSAGE_THREAD, &own);
  getrusage(RUSAGE_SELF, &all);
  reading.own.sleeps = own.ru_nvcsw;
  reading.own.preemptions = own.ru_nivcsw;
  reading.process = (struct totals){ns_of(all.ru_utime) + ns_of(all.ru_stime), all.ru_nvcsw, all.ru_nivcsw};
  return reading;
}

static void note_cost(struct scheduling *scheduling, uint64_t cost_ns) {
  scheduling->cost_ns = MIN(scheduling->cost_ns, cost_ns);
  scheduling->resolution_ns = MAX(FINEST_RESOLUTION_NS, MIN(COST_RATIO * scheduling->cost_ns, COARSEST_RESOLUTION_NS));
}

void start_scheduling(struct scheduling *scheduling, struct stream *stream) {
  *scheduling = (struct scheduling){.cost_ns = UINT64_MAX};
  if (is_confined()) return;
  /* gVisor, and a kernel with no fine scheduler clock, count CPU time in ticks. */
  uint64_t first_ns = cpu_time_ns(CLOCK_THREAD_CPUTIME_ID), second_ns = cpu_time_ns(CLOCK_THREAD_CPUTIME_ID);
  if (second_ns == first_ns || second_ns - first_ns >= SHORTEST_TICK_NS) scheduling->quality = SCHEDULING_COARSE;
  scheduling->last = take_reading(scheduling, now_ns());
  note_cost(scheduling, now_ns() - scheduling->last.at_ns);
  write_record(stream, RECORD_SCHEDULING, scheduling->quality, 0, NULL, 0);
}

/* What happened between the last reading and one that is taken now. */
struct interval {
  uint64_t wall_ns;
  struct totals own, others;
};

static struct totals difference(struct totals a, struct totals b) {
  return (struct totals){less(a.cpu_ns, b.cpu_ns), less(a.sleeps, b.sleeps), less(a.preemptions, b.preemptions)};
}

static struct interval read_interval(struct scheduling *scheduling, uint64_t at_ns) {
  struct reading before = scheduling->last, after = scheduling->last = take_reading(scheduling, at_ns);
  note_cost(scheduling, now_ns() - at_ns);
  struct totals own = difference(after.own, before.own);
  scheduling->unread_gaps_ns = scheduling->unread_calls_ns = 0;
  return (struct interval){at_ns - before.at_ns, own, difference(difference(after.process, before.process), own)};
}

static bool is_due(const struct scheduling *scheduling) {
  return scheduling->unread_gaps_ns + scheduling->unread_calls_ns >= scheduling->resolution_ns;
}

/* Time off the CPU that may have been within calls is never put down to a gap. */
static void write_gap(struct scheduling *scheduling, struct stream *stream, uint64_t gap_ns, uint64_t at_ns) {
  uint64_t calls_ns = scheduling->unread_calls_ns, earlier_ns = scheduling->unread_gaps_ns - gap_ns;
  struct interval read = read_interval(scheduling, at_ns);
  uint64_t switches = MIN(read.others.preemptions, UINT32_MAX) | MIN(read.others.sleeps, UINT32_MAX) << 32;
  uint64_t words[GAP_WORDS] = {
      gap_ns, read.wall_ns - read.own.cpu_ns - calls_ns, switches, read.others.cpu_ns, earlier_ns, scheduling->tracer_ns};
  scheduling->tracer_ns = 0;
  write_record(stream, RECORD_GAP, MIN(read.own.sleeps, UINT8_MAX), MIN(read.own.preemptions, INT16_MAX), words,
               GAP_WORDS);
}

uint64_t end_gap(struct scheduling *scheduling, struct stream *stream, uint64_t at_ns) {
  uint64_t gap_ns = less(at_ns, MAX(stream->clock_ns, scheduling->last.at_ns));
  scheduling->unread_gaps_ns += gap_ns;
  if (!is_due(scheduling) || !scheduling->resolution_ns || is_confined()) return scheduling->tracer_ns = 0, at_ns;
  scheduling->gaps_expected[scheduling->last_api] = MIN(gap_ns / scheduling->resolution_ns / 2, MOST_GAPS_EXPECTED);
  write_gap(scheduling, stream, gap_ns, at_ns);
  uint64_t after_ns = now_ns();
  if (after_ns - at_ns < SHORTEST_TICK_NS) return stream->unreported_ns += after_ns - at_ns, after_ns;
  /* The thread lost its core within the reading, and so the gap went on. */
  write_gap(scheduling, stream, scheduling->unread_gaps_ns = after_ns - at_ns, after_ns);
  return now_ns();
}

void end_long_call(struct scheduling *scheduling, struct stream *stream, uint64_t start_ns, uint64_t end_ns) {
  uint8_t *expected = &scheduling->gaps_expected[scheduling->last_api];
  scheduling->unread_calls_ns += end_ns - start_ns;
  if (*expected) --*expected;
  else if (!is_due(scheduling)) return;
  if (!scheduling->resolution_ns || is_confined()) return;
  uint64_t gaps_ns = scheduling->unread_gaps_ns, calls_ns = scheduling->unread_calls_ns;
  struct interval read = read_interval(scheduling, end_ns);
  uint64_t off_ns = less(read.wall_ns, read.own.cpu_ns);
  bool has_slept = read.own.sleeps > 0;
  uint64_t words[DELAY_WORDS] = {MIN(off_ns, end_ns - start_ns), has_slept ? MIN(less(off_ns, calls_ns), gaps_ns) : 0};
  bool is_worth_a_row =
      words[0] >= (has_slept ? SHORTEST_SLICE_NS : FINEST_RESOLUTION_NS) || words[1] >= FINEST_RESOLUTION_NS;
  if (is_worth_a_row && scheduling->quality != SCHEDULING_COARSE)
    write_record(stream, RECORD_DELAY, has_slept, 0, words, DELAY_WORDS);
}
