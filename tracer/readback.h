/* Contents come from commands of the tracer's own, which go on the program's queue just before the program's command and
   wait for what that waits for. So they see what it will see, and add no dependency that could make a deadlock. */
#pragma once
#include "capture-store.h"
#include "capture.h"

/* A part of a memory object. Its width and its origin's first number are in units, which are an image's pixels. */
struct part {
  enum { OF_BUFFER, OF_RECTANGLE, OF_IMAGE, OF_SVM } kind;
  word memory;
  size_t origin[3], region[3], unit_bytes, row_pitch, slice_pitch;
  /* Its flags forbid the host to read it. */
  bool is_hidden;
};

/* Rows in the host's memory. */
struct rows {
  const char *start;
  size_t row_bytes, count, slices, row_pitch, slice_pitch;
};

static inline uint64_t bytes_of(const struct part *part) {
  return (uint64_t)part->region[0] * part->region[1] * part->region[2] * part->unit_bytes;
}

void read_part(struct capturing *capturing, struct purpose purpose, const struct part *part);
/* Takes the rows as they will be when the command runs, since an earlier command or the host may not have filled them. */
void read_rows(struct capturing *capturing, struct purpose purpose, const struct rows *rows);
void read_rows_now(struct purpose purpose, const struct rows *rows);
/* Leaves a call's readbacks to be collected. What a failed call gave and got is thrown away. */
void leave_readbacks(struct capturing *capturing, bool succeeded);
/* Stores those that have finished. It looks again for up to so long, unless a driver is calling back. */
void collect_readbacks(uint64_t patience_ns);
/* For the child of a fork. */
void forget_readbacks(void);
void nap(void);
