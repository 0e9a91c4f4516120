/* A step's round is all that has happened since the same step came last. A round in which nothing was new is a loop's,
   and two more rounds hold a whole frame, wherever that begins. An inner loop or a warm-up loop shows first, so a later
   round is captured too if the last stretch does not explain it. */
#include "capture-moment.h"

enum {
  KINDS = 1 << 13,
  RECENT = 1 << 12,
  /* A round that lacks a launch or a wait is mostly a part of a frame, so it must come this often. */
  WEAK_ROUNDS = 16,
  /* The analysis takes an inner loop for the frame if that explains half of the outer. This leaves a margin of two. */
  UNEXPLAINED_PARTS = 4,
  /* A stretch whose last step does not come again ends after so many rounds' steps. */
  MOST_ROUNDS = 8,
  /* The first frames may be unlike the rest, so a loop is captured once more when the program has come so many times as
     far. */
  LATER_FACTOR = 8,
  /* A pause is a gap of this length, and so many times the shortest before the same step. */
  LEAST_PAUSE_NS = 500000,
  PAUSE_FACTOR = 8,
  /* Pauses that are more rounds apart than this are no frame's, unless they take one part in so many of the time. From
     about that share on, the analysis joins rounds that move no data. */
  MOST_JOINED_ROUNDS = 64,
  JOINING_PARTS = 16,
  /* A gap that is so many times shorter than a recent pause is a busy machine's stall. */
  STALL_FACTOR = 4,
  /* Stalls easily come equally far apart if that is only so few rounds, so such a distance must repeat this often. */
  FEW_ROUNDS = 8,
  NEAR_PAUSES = 3,
};

enum measure { STEPS, TIME, BYTES, MEASURES };

/* These count from the first step on. The unexplained is that of steps which did not repeat in the last stretch. */
struct totals {
  uint64_t all[MEASURES], unexplained[MEASURES], waits, launches;
};

static struct kind {
  uint64_t key, least_gap_ns;
  struct totals then;
  /* The step at which it last followed a pause, and the steps between that pause and the one before. */
  uint64_t paused_at, pause_distance;
  /* That pause's length, the total time at its step, and how often in a row its distance has repeated. */
  uint64_t pause_ns, paused_ns, like_pauses;
  /* The last stretches that it came in and that it came twice in, and the period of the second. */
  uint32_t seen_in, repeated_in;
  uint64_t captured_period;
  /* Its last round's length, and how many rounds in a row were about that long. */
  uint64_t period, like_rounds;
} *kinds;

static struct {
  struct totals totals;
  uint32_t kind_count;
  uint64_t new_at;
  /* The length of each recent step's round. */
  uint32_t periods[RECENT];
  /* These describe the last stretch. It is open while it has rounds left. */
  uint32_t stretch, rounds_left;
  uint64_t anchor, anchored_at, period, ends_at;
  bool is_weak, is_by_pauses, is_later;
} seen;

void forget_steps(void) {
  if (!seen.kind_count) return;
  memset(kinds, 0, KINDS * sizeof *kinds);
  memset(&seen, 0, sizeof seen);
}

/* A free place has a key of 0. */
static struct kind *kind_of(uint64_t key) {
  if (seen.kind_count >= KINDS / 2) memset(kinds, 0, KINDS * sizeof *kinds), seen.kind_count = 0;
  size_t at = key % KINDS;
  while (kinds[at].key && kinds[at].key != key) at = (at + 1) % KINDS;
  return &kinds[at];
}

static void count(const struct step *step, bool is_explained) {
  uint64_t amounts[MEASURES] = {1, step->ns, step->bytes};
  for (int i = 0; i < MEASURES; i++) {
    seen.totals.all[i] += amounts[i];
    if (!is_explained) seen.totals.unexplained[i] += amounts[i];
  }
  seen.totals.waits += step->waits;
  seen.totals.launches += step->launches;
}

static bool is_unexplained(const struct totals *then, bool wants_outer) {
  for (int i = 0; i < MEASURES; i++) {
    uint64_t unexplained = seen.totals.unexplained[i] - then->unexplained[i];
    if ((unexplained && wants_outer) || unexplained * UNEXPLAINED_PARTS > seen.totals.all[i] - then->all[i]) return true;
  }
  return false;
}

/* The steps between pauses, if the step follows one, the last two were as far apart, and they may end frames; else 0. */
static uint64_t pause_period(struct kind *kind, const struct step *step) {
  kind->least_gap_ns = MIN(kind->least_gap_ns, step->gap_ns);
  if (step->gap_ns < MAX(LEAST_PAUSE_NS, PAUSE_FACTOR * kind->least_gap_ns)) return 0;
  uint64_t before = kind->pause_distance, since_ns = seen.totals.all[TIME] - kind->paused_ns;
  if (STALL_FACTOR * step->gap_ns < kind->pause_ns && since_ns < STALL_FACTOR * kind->pause_ns) return 0;
  kind->pause_ns = step->gap_ns;
  kind->paused_ns = seen.totals.all[TIME];
  kind->pause_distance = seen.totals.all[STEPS] - kind->paused_at;
  kind->paused_at = seen.totals.all[STEPS];
  bool may_join = before <= MOST_JOINED_ROUNDS * seen.period || JOINING_PARTS * step->gap_ns >= since_ns;
  kind->like_pauses = kind->pause_distance == before ? kind->like_pauses + 1 : 0;
  return may_join && kind->like_pauses >= (before > FEW_ROUNDS * seen.period ? 1 : NEAR_PAUSES) ? before : 0;
}

static enum moment begin(uint64_t anchor, uint64_t period, bool is_weak, bool is_by_pauses) {
  seen.stretch++;
  seen.rounds_left = 2;
  seen.anchor = anchor;
  seen.anchored_at = seen.totals.all[STEPS];
  seen.period = period;
  seen.ends_at = seen.totals.all[STEPS] + MOST_ROUNDS * period;
  seen.is_weak = is_weak;
  seen.is_by_pauses = is_by_pauses;
  return BEGIN_STRETCH;
}

/* The anchor may be the first step of an inner loop, whose other turns end no round. */
static enum moment follow_stretch(uint64_t key, uint64_t period) {
  uint64_t at = seen.totals.all[STEPS];
  bool ends_round = seen.is_by_pauses ? (seen.ends_at - at) % seen.period == 0 : key == seen.anchor && 2 * period > seen.period;
  if (ends_round) seen.rounds_left--;
  if (at >= seen.ends_at) seen.rounds_left = 0;
  if (seen.rounds_left) return ends_round ? END_ROUND : GO_ON;
  seen.ends_at = at;
  return END_STRETCH;
}

/* A helper that a frame calls twice comes again too, but among steps whose own rounds are longer. */
static bool is_whole(uint64_t period) {
  for (uint64_t back = 1; back < MIN(period, RECENT); back++)
    if (seen.periods[(seen.totals.all[STEPS] - back) % RECENT] > period) return false;
  return true;
}

static enum moment judge_round(const struct step *step, const struct kind *kind, const struct totals *then,
                               struct wishes wishes) {
  uint64_t at = seen.totals.all[STEPS], period = at - then->all[STEPS];
  bool is_weak = !step->is_mark && (seen.totals.waits == then->waits || seen.totals.launches == then->launches);
  /* Each third stretch doubles the rounds that the next must wait, so that an irregular program has few. */
  uint64_t rounds = (uint64_t)(is_weak ? WEAK_ROUNDS : 1) << seen.stretch / 3;
  if (at - seen.new_at < period || kind->like_rounds < rounds) return GO_ON;
  bool is_within_loop = 2 * period < seen.period && at - seen.anchored_at < 2 * seen.period;
  if (is_within_loop && !step->is_mark) return GO_ON;
  bool is_new_mark = step->is_mark && kind->repeated_in != seen.stretch;
  bool is_better = !seen.stretch || is_new_mark || (seen.is_weak && !is_weak) ||
                   (2 * period > 3 * kind->captured_period && is_unexplained(then, wishes.outer));
  bool is_later = !is_better && step->key == seen.anchor && 2 * period > seen.period && !seen.is_by_pauses;
  if (!is_better && !(is_later && wishes.later && !seen.is_later && at >= LATER_FACTOR * seen.ends_at)) return GO_ON;
  if (!step->is_mark && !is_whole(period)) return GO_ON;
  seen.is_later = is_later;
  return begin(step->key, period, is_weak, false);
}

enum moment take_step(const struct step *step, struct wishes wishes) {
  if (!kinds && !(kinds = map_pages(KINDS * sizeof *kinds))) return GO_ON;
  struct kind *kind = kind_of(step->key);
  bool is_new = !kind->key, is_open = seen.rounds_left;
  if (is_new) *kind = (struct kind){.key = step->key, .least_gap_ns = UINT32_MAX}, seen.kind_count++;
  if (is_open && kind->seen_in == seen.stretch) kind->repeated_in = seen.stretch, kind->captured_period = seen.period;
  if (is_open) kind->seen_in = seen.stretch;
  count(step, kind->repeated_in == seen.stretch);
  struct totals then = kind->then;
  kind->then = seen.totals;
  uint64_t paused = pause_period(kind, step);
  if (is_new) seen.new_at = seen.totals.all[STEPS];
  uint64_t period = is_new ? 0 : seen.totals.all[STEPS] - then.all[STEPS];
  seen.periods[seen.totals.all[STEPS] % RECENT] = MIN(period, UINT32_MAX);
  kind->like_rounds = period < 2 * kind->period && kind->period < 2 * period ? kind->like_rounds + 1 : 1;
  kind->period = period;
  if (step->key == seen.anchor) seen.anchored_at = seen.totals.all[STEPS];
  if (is_open) return follow_stretch(step->key, period);
  if (is_new) return GO_ON;
  /* Like rounds make one frame where the host pauses at a fixed count. */
  if (!seen.is_by_pauses && paused > seen.period && seen.stretch) return begin(step->key, paused, false, true);
  return judge_round(step, kind, &then, wishes);
}
