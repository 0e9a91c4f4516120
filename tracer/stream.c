#include "stream.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

/* A file grows in small steps, so that no call waits long for one. The disk's last space is left to the program. */
enum { FIRST_STEP_BYTES = 16 << 10, LARGEST_STEP_BYTES = 256 << 10, LEFT_FREE_BYTES = 1 << 20, FOLDER_BYTES = 1024 };

struct control *control;
static char folder[FOLDER_BYTES];

/* No descriptor is kept open, since the program may close it or count it. */
static int open_in_spool(const char *name, int flags) {
  char path[FOLDER_BYTES + 32];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return open(path, O_RDWR | O_CLOEXEC | flags, 0600);
}

bool open_spool(void) {
  const char *named = getenv("CLGAUGE_TRACE_SPOOL");
  if (!named || strlen(named) >= sizeof folder) return false;
  strcpy(folder, named);
  int file = open_in_spool("control", 0);
  if (file < 0) return false;
  bool whole = lseek(file, 0, SEEK_END) == sizeof *control;
  control = whole ? mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return control != MAP_FAILED && control->magic == FORMAT_MAGIC;
}

void stop_recording(enum stop reason) {
  uint32_t none = STOP_NONE;
  atomic_compare_exchange_strong(&control->stop, &none, reason);
}

bool open_stream(struct stream *stream) {
  stream->id = control->streams++;
  if (stream->id >= MAX_STREAMS) stop_recording(STOP_LIMIT);
  return stream->id < MAX_STREAMS;
}

/* A write to a page with no disk behind it raises SIGBUS, and passing the limit on file size raises SIGXFSZ. */
static bool allocate(int file, uint64_t from, uint64_t to) {
  struct rlimit limit;
  struct statfs disk;
  if (!getrlimit(RLIMIT_FSIZE, &limit) && to > limit.rlim_cur) return false;
  if (!fstatfs(file, &disk) && disk.f_blocks && (uint64_t)disk.f_bavail * disk.f_bsize < to - from + LEFT_FREE_BYTES)
    return false;
  int error;
  do error = posix_fallocate(file, from, to - from);
  while (error == EINTR);
  return !error;
}

/* Faults are cheaper all at once, and here their cost is measured. Linux has had the advice since 5.14. */
static void fault_in(char *pages, size_t bytes) {
  enum { POPULATE_WRITE = 23 };
  if (!madvise(pages, bytes, POPULATE_WRITE) || errno != EINVAL) return;
  for (size_t at = 0; at < bytes; at += getpagesize()) ((volatile char *)pages)[at] = 0;
}

static enum stop extend(struct stream *stream, size_t words) {
  uint64_t page = getpagesize(), start = 8 * (uint64_t)stream->window_word;
  uint64_t position = start + 8 * (stream->next - stream->window), size = start + 8 * (stream->end - stream->window);
  uint64_t step = MIN(MAX(size, FIRST_STEP_BYTES), LARGEST_STEP_BYTES);
  uint64_t new_start = position & -page;
  uint64_t new_size = (MAX(size + step, position + 8 * (uint64_t)words) + page - 1) & -page;
  if ((control->used_bytes += new_size - size) > control->limit_bytes || new_size / 8 > UINT32_MAX) return STOP_LIMIT;

  char name[16];
  snprintf(name, sizeof name, "%u", stream->id);
  int file = open_in_spool(name, O_CREAT);
  if (file < 0) return STOP_DISK;
  uint64_t *window = MAP_FAILED;
  if (allocate(file, size, new_size))
    window = mmap(NULL, new_size - new_start, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, new_start);
  close(file);
  if (window == MAP_FAILED) return STOP_DISK;

  fault_in((char *)window + (size - new_start), new_size - size);

  if (stream->window) munmap(stream->window, size - start);
  stream->window = window;
  stream->window_word = new_start / 8;
  stream->next = window + (position - new_start) / 8;
  stream->end = window + (new_size - new_start) / 8;
  return STOP_NONE;
}

bool grow_stream(struct stream *stream, size_t words) {
  if (is_stopped()) return false;
  uint64_t start_ns = now_ns();
  enum stop failure = extend(stream, words);
  if (failure) stop_recording(failure);
  stream->growing_ns += now_ns() - start_ns;
  return !failure;
}

bool write_record(struct stream *stream, enum record type, uint8_t slot, uint16_t small, const uint64_t *words,
                  size_t count) {
  if (!reserve(stream, count + 1)) return false;
  *stream->next++ = record_head(type, slot, small, count);
  memcpy(stream->next, words, count * sizeof *words);
  stream->next += count;
  commit(stream);
  return true;
}

void write_cost(struct stream *stream, bool is_sample, uint64_t ns) {
  if (!reserve(stream, 1)) return;
  *stream->next++ = record_head(RECORD_COST, is_sample, 0, MIN(ns, UINT32_MAX));
  commit(stream);
}
