/* The records that one thread at a time writes in one window. They go into shared memory, so that no death loses any. */
#pragma once
#include "ring.h"

struct stream {
  uint32_t window, id, pid;
  /* The block that is being filled, if any: its state, its first word, and its room. */
  _Atomic uint32_t *state;
  uint64_t *start, *next, *end;
  /* The words in the blocks before it. */
  uint64_t earlier_words;
  /* Where to look for the next block, for as long as clgauge has freed none. */
  uint32_t next_block, drained_ms;
  /* The last time that was written. */
  uint64_t clock_ns;
  /* The tracer's own time that no COST record has told yet. */
  uint64_t unreported_ns;
};

/* Closes the stream's block, and starts it anew. False if the recording has ended. */
bool open_stream(struct stream *stream, uint32_t window);
void close_block(struct stream *stream);
bool grow_stream(struct stream *stream);

static inline uint64_t record_head(enum record type, uint8_t slot, uint16_t small, uint32_t large) {
  return type | slot << 8 | (uint32_t)small << 16 | (uint64_t)large << 32;
}

/* Each block keeps this much to spare, for the calls under way to leave even if the recording ends. */
enum { SPARE_WORDS = 16, USABLE_WORDS = BLOCK_WORDS - SPARE_WORDS };

/* Room for so many words, which are no more than USABLE_WORDS. */
static inline bool reserve(struct stream *stream, size_t words) {
  return (size_t)(stream->end - stream->next) >= words + SPARE_WORDS || grow_stream(stream);
}

static inline void commit(struct stream *stream) {
  atomic_store_explicit(stream->state, BLOCK_TAKEN | (stream->next - stream->start), memory_order_release);
}

/* Writes an ENTER or a LEAVE. It may use the room that `reserve` spared. */
static inline void write_moment(struct stream *stream, enum record type, uint8_t slot, int16_t small, uint64_t ns) {
  if (stream->end - stream->next < 3 && !grow_stream(stream)) return;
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
/* Writes captured contents, which count against their own limit and not against that of the records. */
bool write_bulk(struct stream *stream, uint32_t number, const char *bytes, size_t count);
void write_cost(struct stream *stream, bool is_sample, uint64_t ns);
