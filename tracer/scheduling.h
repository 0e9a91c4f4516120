/* Whether a thread worked, slept or waited for a core, in the gaps between its calls and within them. */
#pragma once
#include "entry-points.h"
#include "stream.h"

struct totals {
  uint64_t cpu_ns, sleeps, preemptions;
};

/* The running totals of a thread, and of its whole process. */
struct reading {
  uint64_t at_ns;
  struct totals own, process;
};

struct scheduling {
  struct reading last;
  /* What a reading costs at least, and how much time in gaps and calls is therefore worth one. Both start at 0. */
  uint64_t cost_ns, resolution_ns;
  /* Since the last reading, the time in gaps and in calls that were long enough to have slept. */
  uint64_t unread_gaps_ns, unread_calls_ns;
  /* How long the tracer has read uploads whole in the present gap. */
  uint64_t tracer_ns;
  enum scheduling_quality quality;
  /* The thread's last call, and for each entry point how many more of its calls are expected to precede a long gap. */
  enum api last_api;
  uint8_t gaps_expected[APIS];
};

/* To leave the CPU and come back takes longer than this. */
enum { SHORTEST_SLEEP_NS = 5000 };

/* Takes a thread's first reading in a window. */
void start_scheduling(struct scheduling *scheduling, struct stream *stream);
/* Takes in a gap of SHORTEST_SLEEP_NS or more, and gives the time after any reading. */
uint64_t end_gap(struct scheduling *scheduling, struct stream *stream, uint64_t at_ns);
void end_long_call(struct scheduling *scheduling, struct stream *stream, uint64_t start_ns, uint64_t end_ns);

/* A short call that no long gap is expected to follow costs two comparisons. */
static inline void end_call(struct scheduling *scheduling, struct stream *stream, enum api api, uint64_t start_ns,
                            uint64_t end_ns) {
  scheduling->last_api = api;
  if (end_ns - start_ns >= SHORTEST_SLEEP_NS || scheduling->gaps_expected[api])
    end_long_call(scheduling, stream, start_ns, end_ns);
}
