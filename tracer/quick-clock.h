/* Reading the clock twice is a third of what a call costs. Linux works it out from the processor's counter, so for a
   few microseconds after a true reading the tracer does the same, which takes less than half as long. */
#pragma once
#include "base.h"

struct quick_clock {
  /* The last true reading, and for how many ticks it serves. That is 0 until the counter has proved steady. */
  uint64_t ticks, ns, span_ticks;
  /* The nanoseconds of 2 ** 32 ticks, and the reading from which that is measured next. */
  uint64_t rate, earlier_ticks, earlier_ns;
  uint8_t slow_readings;
};

/* A program on armhf may not be allowed to read the counter. */
static inline uint64_t read_counter(void) {
  uint64_t ticks = 0;
#ifdef __x86_64__
  ticks = __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
#endif
  return ticks;
}

/* Gives the true time. */
uint64_t set_quick_clock(struct quick_clock *clock);

/* Gives the time, which is no earlier than `since_ns`. It is the true time if `long_ns` or more have passed. */
static inline uint64_t quick_ns(struct quick_clock *clock, uint64_t since_ns, uint64_t long_ns) {
  uint64_t ticks = clock->span_ticks ? read_counter() - clock->ticks : 0, ns;
  if (ticks >= clock->span_ticks) ns = set_quick_clock(clock);
  else if ((ns = clock->ns + (ticks * clock->rate >> 32)) >= since_ns + long_ns) ns = now_ns();
  return MAX(ns, since_ns);
}
