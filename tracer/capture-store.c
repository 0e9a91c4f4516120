#include "capture-store.h"

#include "capture.h"

enum {
  KNOWN = 1 << 14,
  LANES = 4,
  /* Results only check a replay, so they leave the rest of the limit to what it needs. */
  RESULTS_PARTS = 2,
  /* Each call and each of its contents cost the reader about this much. */
  LEAST_KIB = 1,
};

static struct known {
  uint64_t hash[LANES];
  uint32_t number;
} known[KNOWN];
static uint32_t known_count;

void forget_contents(void) {
  if (known_count) memset(known, 0, sizeof known);
  known_count = 0;
}

void write_note(enum capture_note kind, const uint64_t *words, size_t count) {
  if (is_recording()) write_record(&local.recorder->stream, RECORD_CAPTURE, kind, 0, words, count);
}

/* Each word is mixed in twice, since one round would let a change in the next word of its lane undo it too easily. */
static struct known hash_of(const char *bytes, size_t count) {
  struct known made = {.hash = {count, 1, 2, 3}};
  for (size_t at = 0; at < count; at += sizeof made.hash) {
    uint64_t words[LANES] = {0};
    if (count - at >= sizeof words) memcpy(words, bytes + at, sizeof words);
    else memcpy(words, bytes + at, count - at);
    for (int i = 0; i < LANES; i++) made.hash[i] = mix(mix(made.hash[i], words[i]), at);
  }
  return made;
}

static struct known *place_of(const struct known *wanted) {
  size_t at = (wanted->hash[0] ^ wanted->hash[1] ^ wanted->hash[2] ^ wanted->hash[3]) % KNOWN;
  while (known[at].number && memcmp(known[at].hash, wanted->hash, sizeof wanted->hash)) at = (at + 1) % KNOWN;
  return &known[at];
}

uint32_t room_kib(struct purpose purpose) {
  return budget_kib(purpose.stretch) / (purpose.kind == PURPOSE_AFTER ? RESULTS_PARTS : 1);
}

static bool afford(struct purpose purpose, uint64_t kib) {
  uint32_t used = ring->captured_kib, room = room_kib(purpose);
  while (used + kib <= room)
    if (atomic_compare_exchange_weak(&ring->captured_kib, &used, used + kib)) return true;
  return false;
}

void lose_contents(struct purpose purpose, enum capture_failure cause) {
  if (purpose.kind == PURPOSE_AFTER) return;
  NOTE(NOTE_LOST, purpose.serial, cause);
  end_stretch(purpose.stretch);
}

void store_contents(struct purpose purpose, const char *bytes, size_t count) {
  if (!is_recording()) return;
  struct known contents = hash_of(bytes, count);
  lock();
  contents.number = place_of(&contents)->number;
  unlock();
  if (!afford(purpose, LEAST_KIB + (contents.number ? 0 : count / 1024))) return lose_contents(purpose, FAILED_LIMIT);
  if (!contents.number) {
    contents.number = ++ring->capture_serials;
    if (!write_bulk(&local.recorder->stream, contents.number, bytes, count)) return;
    lock();
    if (known_count < KNOWN / 2) *place_of(&contents) = contents, known_count++;
    unlock();
  }
  NOTE(NOTE_CONTENTS, purpose.serial, purpose.kind, contents.number, purpose.object);
}
