/* The body of a record, while it is put together. */
#pragma once
#include "base.h"
#include "format.h"

struct fields {
  uint64_t *words;
  size_t count, room;
};

bool grow_fields(struct fields *fields, size_t words);

/* Adds a field and gives the place for its bytes; null if there is no memory, which ends the recording. */
static inline void *add_field(struct fields *fields, enum role tag, uint16_t query, size_t bytes) {
  size_t words = 1 + (bytes + 7) / 8;
  if (fields->count + words > fields->room && !grow_fields(fields, words)) return NULL;
  uint64_t *field = fields->words + fields->count;
  fields->count += words;
  field[words - 1] = 0;
  field[0] = tag | (uint32_t)query << 16 | (uint64_t)bytes << 32;
  return field + 1;
}

static inline void add_number(struct fields *fields, enum role tag, uint64_t number) {
  uint64_t *place = add_field(fields, tag, 0, sizeof number);
  if (place) *place = number;
}

static inline void add_bytes(struct fields *fields, enum role tag, const void *data, size_t bytes) {
  void *place = add_field(fields, tag, 0, bytes);
  if (place && bytes) memcpy(place, data, bytes);
}

/* These two add nothing for a null pointer. */
static inline void add_list(struct fields *fields, enum role tag, const word *list, size_t count) {
  uint64_t *place = list && count ? add_field(fields, tag, 0, count * sizeof *place) : NULL;
  for (size_t i = 0; place && i < count; i++) place[i] = list[i];
}

void add_text(struct fields *fields, enum role tag, const char *text);
