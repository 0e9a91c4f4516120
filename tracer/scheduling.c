/* A reading takes system calls, so one is due only when gaps and calls that could have slept add up to a hundred times
   its cost. A long gap thus has a reading at its end, and one at its start or at most that much before. */
#include "scheduling.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  COST_RATIO = 100,
  /* Linux's timer slack makes a timed sleep at least this long. */
  FINEST_RESOLUTION_NS = 50000,
  /* analysis/host/host-columns.ts takes a longer gap that has no reading to be unknown. */
  COARSEST_RESOLUTION_NS = 2000000,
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

/* The thread's own clock comes first, since Linux may end its time slice in that call. */
static struct reading take_reading(const struct scheduling *scheduling, uint64_t at_ns) {
  struct reading reading = {.at_ns = at_ns, .cpu_ns = cpu_time_ns(CLOCK_THREAD_CPUTIME_ID)};
  reading.process_ns = cpu_time_ns(CLOCK_PROCESS_CPUTIME_ID);
  struct rusage usage = {0};
  if (scheduling->quality != SCHEDULING_COARSE) getrusage(RUSAGE_THREAD, &usage);
  reading.sleeps = usage.ru_nvcsw;
  reading.preemptions = usage.ru_nivcsw;
  return reading;
}

/* A program that closes a standard descriptor counts on getting that number from its next open or dup. */
static bool has_standard_descriptors(void) {
  for (int file = STDERR_FILENO; file >= STDIN_FILENO; file--)
    if (syscall(SYS_fcntl, file, F_GETFD) < 0) return false;
  return true;
}

/* Reads how long the thread has waited on run queues. A kernel that keeps no such count has no file, or shows zeros.
   These are plain system calls, since the C library's would act on a pending cancellation. */
static bool read_delay(struct scheduling *scheduling, uint64_t *delay_ns) {
  uint64_t start_ns = now_ns();
  if (!has_standard_descriptors()) return false;
  long file = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  char text[64] = "";
  /* If another thread has put a pipe or a file of its own at that number, this takes nothing from it. */
  syscall(SYS_pread64, file, text, sizeof text - 1, 0L, 0L, 0L);
  syscall(SYS_close, file);
  uint64_t numbers[3] = {0}, *number = numbers;
  for (const char *at = text; *at && number < numbers + LENGTH(numbers); at++) {
    if (*at >= '0' && *at <= '9') *number = *number * 10 + (*at - '0');
    else number++;
  }
  *delay_ns = numbers[1];
  scheduling->delay_cost_ns = MIN(scheduling->delay_cost_ns, now_ns() - start_ns);
  return numbers[2] > 0;
}

static void note_cost(struct scheduling *scheduling, uint64_t cost_ns) {
  scheduling->cost_ns = MIN(scheduling->cost_ns, cost_ns);
  scheduling->resolution_ns = MAX(FINEST_RESOLUTION_NS, MIN(COST_RATIO * scheduling->cost_ns, COARSEST_RESOLUTION_NS));
}

void start_scheduling(struct scheduling *scheduling, struct stream *stream) {
  *scheduling = (struct scheduling){.cost_ns = UINT64_MAX, .delay_cost_ns = UINT32_MAX};
  if (is_confined()) return;
  /* gVisor, and a kernel with no fine scheduler clock, count CPU time in ticks. */
  uint64_t first_ns = cpu_time_ns(CLOCK_THREAD_CPUTIME_ID), second_ns = cpu_time_ns(CLOCK_THREAD_CPUTIME_ID);
  if (second_ns == first_ns || second_ns - first_ns >= SHORTEST_TICK_NS) scheduling->quality = SCHEDULING_COARSE;
  else if (!read_delay(scheduling, &scheduling->booked_delay_ns)) scheduling->quality = SCHEDULING_NO_DELAYS;
  scheduling->last = take_reading(scheduling, now_ns());
  note_cost(scheduling, now_ns() - scheduling->last.at_ns);
  write_record(stream, RECORD_SCHEDULING, scheduling->quality, 0, NULL, 0);
}

/* What happened between the last reading and one that is taken now. */
struct interval {
  uint64_t wall_ns, cpu_ns, descheduled_ns, others_ns, sleeps, preemptions;
};

/* How much of the thread's time off the CPU it waited for a core. That is all of it, unless the thread slept. */
static uint64_t descheduled_ns(struct scheduling *scheduling, const struct interval *interval) {
  if (scheduling->quality == SCHEDULING_COARSE) return 0;
  uint64_t delay_ns = 0, off_ns = less(interval->wall_ns, interval->cpu_ns);
  if (!interval->sleeps) {
    /* What a hypervisor takes is no delay on a run queue, and comes with no switch. */
    if (interval->preemptions) scheduling->booked_delay_ns += off_ns;
    return off_ns;
  }
  scheduling->unasked_ns += off_ns;
  bool is_due = scheduling->unasked_ns >= MIN(COST_RATIO * scheduling->delay_cost_ns, COARSEST_RESOLUTION_NS);
  if (scheduling->quality != SCHEDULING_EXACT || !is_due || !read_delay(scheduling, &delay_ns)) return 0;
  scheduling->unasked_ns = 0;
  /* The thread may have lost its core within this very reading, which belongs to the next. */
  uint64_t since_ns = now_ns() - scheduling->last.at_ns;
  if (since_ns >= SHORTEST_TICK_NS) delay_ns = less(delay_ns, since_ns);
  uint64_t new_ns = MIN(less(delay_ns, scheduling->booked_delay_ns), off_ns);
  scheduling->booked_delay_ns = delay_ns;
  return new_ns;
}

static struct interval read_interval(struct scheduling *scheduling, uint64_t at_ns) {
  struct reading before = scheduling->last, after = scheduling->last = take_reading(scheduling, at_ns);
  note_cost(scheduling, now_ns() - at_ns);
  struct interval interval = {.wall_ns = at_ns - before.at_ns, .cpu_ns = less(after.cpu_ns, before.cpu_ns)};
  interval.sleeps = after.sleeps - before.sleeps;
  interval.preemptions = after.preemptions - before.preemptions;
  interval.others_ns = less(less(after.process_ns, before.process_ns), interval.cpu_ns);
  interval.descheduled_ns = descheduled_ns(scheduling, &interval);
  scheduling->unread_gaps_ns = scheduling->unread_calls_ns = 0;
  return interval;
}

static bool is_due(const struct scheduling *scheduling) {
  return scheduling->unread_gaps_ns + scheduling->unread_calls_ns >= scheduling->resolution_ns;
}

/* Time off the CPU that may have been within calls is never put down to a gap. */
static void write_gap(struct scheduling *scheduling, struct stream *stream, uint64_t gap_ns, uint64_t at_ns) {
  uint64_t calls_ns = scheduling->unread_calls_ns, earlier_ns = scheduling->unread_gaps_ns - gap_ns;
  struct interval read = read_interval(scheduling, at_ns);
  uint64_t words[GAP_WORDS] = {
      gap_ns, read.wall_ns - read.cpu_ns - calls_ns, read.descheduled_ns, read.others_ns, earlier_ns};
  write_record(stream, RECORD_GAP, MIN(read.sleeps, UINT8_MAX), 0, words, GAP_WORDS);
}

uint64_t end_gap(struct scheduling *scheduling, struct stream *stream, uint64_t at_ns) {
  uint64_t gap_ns = less(at_ns, MAX(stream->clock_ns, scheduling->last.at_ns));
  scheduling->unread_gaps_ns += gap_ns;
  if (!is_due(scheduling) || !scheduling->resolution_ns || is_confined()) return at_ns;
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
  uint64_t slept_ns = less(less(less(read.wall_ns, read.cpu_ns), read.descheduled_ns), calls_ns);
  uint64_t words[DELAY_WORDS] = {MIN(read.descheduled_ns, end_ns - start_ns), MIN(slept_ns, gaps_ns)};
  bool is_worth_a_row = MAX(words[0], words[1]) >= FINEST_RESOLUTION_NS && scheduling->quality != SCHEDULING_COARSE;
  if (is_worth_a_row) write_record(stream, RECORD_DELAY, 0, 0, words, DELAY_WORDS);
}
