/* Reading the clock twice is a third of what a call costs. Linux works it out from the processor's counter, so for a
   few microseconds after a true reading the tracer does the same, which takes less than half as long. */
#pragma once
#include "base.h"

/* After so many slow readings in a row the counter is given up, since the kernel may be emulating it, as it does on the
   Allwinner A64. */
enum { MOST_SLOW_READINGS = 8 };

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

/* Gives the true time. `before` is the count of a moment ago. */
uint64_t set_quick_clock(struct quick_clock *clock, uint64_t before);

/* Gives the time, which is no earlier than `since_ns`. */
static inline uint64_t quick_ns(struct quick_clock *clock, uint64_t since_ns) {
  if (sizeof(word) < 8 || clock->slow_readings == MOST_SLOW_READINGS) {
    uint64_t ns = now_ns();
    return MAX(ns, since_ns);
  }
  uint64_t count = read_counter(), ticks = count - clock->ticks;
  uint64_t ns = ticks < clock->span_ticks ? clock->ns + (ticks * clock->rate >> 32) : set_quick_clock(clock, count);
  return MAX(ns, since_ns);
}
