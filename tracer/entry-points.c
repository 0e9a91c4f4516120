#include "entry-points.h"

struct entry_point entry_points[APIS] = {
#define ENTRY(NAME, ACTION, ...) {.name = #NAME, .action = ACTION, .roles = {__VA_ARGS__}},
#include "entry-points.def"
#undef ENTRY
};

const char entry_point_lines[] =
#define ENTRY(NAME, ACTION, ...) #NAME " " #ACTION "\n"
#include "entry-points.def"
#undef ENTRY
    ;

static bool is_recorded(enum role role) { return role < MADE || (role >= INDEX && role < COUNT); }

void lay_out_entry_points(void) {
  for (struct entry_point *entry = entry_points; entry < entry_points + APIS; entry++) {
    struct recorded *recorded = entry->recorded;
    uint8_t at = 0;
    memset(entry->word_of, FRAME_WORDS, sizeof entry->word_of);
    for (const uint8_t *role = entry->roles; *role; role++) {
#ifdef __arm__
      if (*role == FLAGS) at += at & 1; /* A 64-bit argument starts at an even register or stack word. */
#endif
      entry->word_of[*role] = at;
      if (is_recorded(*role)) *recorded++ = (struct recorded){*role, at, entry->word_of[COUNT]};
      at += *role == FLAGS ? sizeof(uint64_t) / sizeof(word) : 1;
    }
    entry->word_count = at;
    entry->passes = (entry->action == PLAIN || entry->action == WAIT || entry->action == COMMAND) &&
                    entry->word_of[ANSWER] == FRAME_WORDS && entry->word_of[CALLBACK] == FRAME_WORDS;
    entry->uses_queue = !strncmp(entry->name, "clEnqueue", strlen("clEnqueue")) || entry == &entry_points[clFlush] ||
                        entry == &entry_points[clFinish];
  }
}

enum api api_named(const char *name) {
  enum api api = 0;
  while (api < APIS && strcmp(entry_points[api].name, name)) api++;
  return api;
}
