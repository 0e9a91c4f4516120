#include "fields.h"

#include "ring.h"

#include <sys/mman.h>

/* The reader takes a longer record for damage. */
enum { MOST_WORDS = 8 << 20, FIRST_WORDS = 512 };

bool grow_fields(struct fields *fields, size_t words) {
  size_t room = MAX(MIN(2 * (fields->count + words), MOST_WORDS), FIRST_WORDS);
  uint64_t *grown = fields->count + words <= room ? map_pages(room * sizeof *grown) : NULL;
  if (!grown) return stop_recording(STOP_NO_MEMORY), false;
  if (fields->words) {
    memcpy(grown, fields->words, fields->count * sizeof *grown);
    munmap(fields->words, fields->room * sizeof *grown);
  }
  fields->words = grown;
  fields->room = room;
  return true;
}

void add_text(struct fields *fields, enum role tag, const char *text) {
  if (text) add_bytes(fields, tag, text, strlen(text));
}
