/* A file of records that one thread at a time appends to, through a mapping, so that no death loses any. */
#pragma once
#include "base.h"
#include "format.h"

struct stream {
  uint32_t id;
  /* The mapped end of the file, which starts at word `window_word` of it. */
  uint64_t *window, *next, *end;
  uint32_t window_word;
  /* The last time that was written. */
  uint64_t clock_ns;
  /* Time spent growing the file, and not yet reported. */
  uint64_t growing_ns;
};

extern struct control *control;

/* Maps the control file of the folder that the environment names. */
bool open_spool(void);
bool open_stream(struct stream *stream);
void stop_recording(enum stop reason);
bool grow_stream(struct stream *stream, size_t words);

static inline bool is_stopped(void) { return atomic_load_explicit(&control->stop, memory_order_relaxed); }

static inline uint64_t record_head(enum record type, uint8_t slot, uint16_t small, uint32_t large) {
  return type | slot << 8 | (uint32_t)small << 16 | (uint64_t)large << 32;
}

/* Room for so many words, and to spare for the calls under way to leave even if the recording ends. */
static inline bool reserve(struct stream *stream, size_t words) {
  enum { SPARE_WORDS = 64 };
  return (size_t)(stream->end - stream->next) >= words + SPARE_WORDS || grow_stream(stream, words + SPARE_WORDS);
}

static inline void commit(struct stream *stream) {
  uint32_t words = stream->window_word + (stream->next - stream->window);
  atomic_store_explicit(&control->states[stream->id].committed_words, words, memory_order_release);
}

/* Writes an ENTER or a LEAVE, in the room that `reserve` spared. */
static inline void write_moment(struct stream *stream, enum record type, uint8_t slot, int16_t small, uint64_t ns) {
  if (stream->end - stream->next < 3) return;
  if (ns - stream->clock_ns > UINT32_MAX) {
    *stream->next++ = record_head(RECORD_CLOCK, 0, 0, 1);
    *stream->next++ = stream->clock_ns = ns;
  }
  *stream->next++ = record_head(type, slot, small, ns - stream->clock_ns);
  stream->clock_ns = ns;
  commit(stream);
}

bool write_record(struct stream *stream, enum record type, uint8_t slot, uint16_t small, const uint64_t *words,
                  size_t count);
void write_cost(struct stream *stream, bool is_sample, uint64_t ns);
