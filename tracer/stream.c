#include "stream.h"

void close_block(struct stream *stream) {
  if (!stream->state) return;
  size_t words = stream->next - stream->start;
  atomic_store_explicit(stream->state, BLOCK_TAKEN | BLOCK_CLOSED | words, memory_order_release);
  stream->earlier_words += words;
  stream->state = NULL;
  stream->start = stream->next = stream->end = NULL;
}

bool open_stream(struct stream *stream, uint32_t window) {
  close_block(stream);
  *stream = (struct stream){.window = window, .id = ring->streams++};
  if (stream->id >= MAX_STREAMS) stop_recording(STOP_STREAMS);
  return stream->id < MAX_STREAMS;
}

/* The lowest free block is taken, so that a program touches few pages and finds them in the cache. */
static bool change_block(struct stream *stream) {
  uint32_t drained_ms = ring->drained_ms;
  int number = take_block(drained_ms == stream->drained_ms ? stream->next_block : 0);
  if (number < 0) return false;
  close_block(stream);
  struct block *block = &ring->blocks[number];
  block->window = stream->window;
  block->stream = stream->id;
  block->first_word = stream->earlier_words;
  /* The block's other page is faulted in here, where the cost is measured. */
  block->words[BLOCK_WORDS - 1] = 0;
  ring->states[number].pid = stream->pid;
  stream->state = &ring->states[number].state;
  stream->start = stream->next = block->words;
  stream->end = block->words + BLOCK_WORDS;
  stream->next_block = number + 1;
  stream->drained_ms = drained_ms;
  return true;
}

/* Moves to a new block, having counted so many against the limits. A call may outlast its window, and must take
   nothing from the next. */
static bool go_on(struct stream *stream, size_t blocks) {
  if (is_stopped() || stream->window != open_window()) return false;
  uint64_t start_ns = now_ns();
  bool has_block = afford_blocks(blocks) && change_block(stream);
  stream->unreported_ns += now_ns() - start_ns;
  return has_block;
}

bool grow_stream(struct stream *stream) { return go_on(stream, 1); }

/* A record that is longer than a block is afforded whole, so that the limit never cuts it. */
bool write_record(struct stream *stream, enum record type, uint8_t slot, uint16_t small, const uint64_t *words,
                  size_t count) {
  bool is_long = count >= USABLE_WORDS;
  if (is_long ? !go_on(stream, count / USABLE_WORDS + 1) : !reserve(stream, count + 1)) return false;
  *stream->next++ = record_head(type, slot, small, count);
  for (;;) {
    size_t part = MIN(count, (size_t)(stream->end - stream->next) - SPARE_WORDS);
    memcpy(stream->next, words, part * sizeof *words);
    stream->next += part;
    commit(stream);
    if (part == count) return true;
    words += part;
    count -= part;
    if (!change_block(stream)) return close_block(stream), false;
  }
}

bool write_bulk(struct stream *stream, uint32_t number, const char *bytes, size_t count) {
  enum { HEAD_WORDS = 3 };
  for (size_t left = count, part; left; left -= part, bytes += part) {
    if (stream->end - stream->next <= SPARE_WORDS + HEAD_WORDS && !go_on(stream, 0)) return false;
    part = MIN(left, (size_t)(stream->end - stream->next - SPARE_WORDS - HEAD_WORDS) * 8);
    size_t words = (part + 7) / 8;
    *stream->next++ = record_head(RECORD_BULK, 0, words * 8 - part, HEAD_WORDS - 1 + words);
    *stream->next++ = number;
    *stream->next++ = count;
    stream->next[words - 1] = 0;
    memcpy(stream->next, bytes, part);
    stream->next += words;
    commit(stream);
  }
  return true;
}

void write_cost(struct stream *stream, bool is_sample, uint64_t ns) {
  if (!reserve(stream, 1)) return;
  *stream->next++ = record_head(RECORD_COST, is_sample, 0, MIN(ns, UINT32_MAX));
  commit(stream);
}
