#include "quick-clock.h"

enum {
  /* No counter, however wrong, can put a time off by more than this. */
  SPAN_NS = 20000,
  /* A reading that takes longer was interrupted. */
  LONGEST_READING_NS = 250,
  /* Two rates in a row, each measured over so long, must agree within one part in so many. That is 20 ns in a span. */
  RATE_INTERVAL_NS = 1000000,
  RATE_PARTS = 1000,
};

static void measure_rate(struct quick_clock *clock) {
  uint64_t ticks = clock->ticks - clock->earlier_ticks, before = clock->rate;
  double tick_ns = ticks && clock->earlier_ns ? (double)(clock->ns - clock->earlier_ns) / ticks : 0;
  uint64_t rate = clock->rate = tick_ns < LONGEST_READING_NS ? tick_ns * 0x1p32 : 0;
  bool is_steady = MAX(rate, before) - MIN(rate, before) < rate / RATE_PARTS;
  clock->span_ticks = is_steady ? SPAN_NS / tick_ns : 0;
  clock->earlier_ticks = clock->ticks;
  clock->earlier_ns = clock->ns;
}

uint64_t set_quick_clock(struct quick_clock *clock, uint64_t before) {
  uint64_t ns = now_ns(), after = read_counter();
  if ((double)(after - before) * clock->rate > LONGEST_READING_NS * 0x1p32) {
    clock->slow_readings++;
    return ns;
  }
  clock->slow_readings = 0;
  /* With the later count, a time is never ahead of the true clock. */
  clock->ticks = after;
  clock->ns = ns;
  if (ns - clock->earlier_ns >= RATE_INTERVAL_NS) measure_rate(clock);
  return ns;
}
