#include "marks.h"

#include "capture.h"

enum { MOST_NAME_BYTES = 120 };

/* A long name is cut between letters. */
static size_t name_bytes(const char *name) {
  size_t bytes = strnlen(name, MOST_NAME_BYTES);
  if (bytes == MOST_NAME_BYTES)
    while (bytes && (name[bytes] & 0xc0) == 0x80) bytes--;
  return bytes;
}

void mark(int kind, const char *name) {
  uint32_t window = open_window();
  if (!window || is_stopped() || local.inside || (unsigned)kind > MARK_END) return;
  local.inside = true;
  struct recorder *recorder = local.window == window ? local.recorder : join_window(window);
  if (recorder) {
    uint64_t words[1 + MOST_NAME_BYTES / 8];
    size_t bytes = name ? name_bytes(name) : 0, count = 1 + (bytes + 7) / 8;
    words[count - 1] = 0;
    if (bytes) memcpy(words + 1, name, bytes);
    words[0] = now_ns();
    close_window_if_due(window, words[0]);
    write_record(&recorder->stream, RECORD_MARK, kind, bytes, words, count);
    if (kind == MARK_FRAME && is_capturing()) capture_frame_mark(words[0]);
  }
  local.inside = false;
}
