#include "handles.h"

#include <sys/mman.h>

static struct handle *table;
static size_t room, count;

static struct handle *place_of(word key) {
  size_t at = mix(0, key) & (room - 1);
  while (table[at].key && table[at].key != key) at = (at + 1) & (room - 1);
  return &table[at];
}

static bool grow(void) {
  size_t old_room = room, new_room = MAX(2 * room, 256);
  struct handle *old = table, *grown = map_pages(new_room * sizeof *grown);
  if (!grown) return false;
  table = grown;
  room = new_room;
  for (size_t i = 0; i < old_room; i++)
    if (old[i].key) *place_of(old[i].key) = old[i];
  if (old) munmap(old, old_room * sizeof *old);
  return true;
}

struct handle *find_handle(word key) {
  struct handle *handle = key && room ? place_of(key) : NULL;
  return handle && handle->key ? handle : NULL;
}

struct handle *add_handle(word key) {
  if (!key || (2 * count >= room && !grow())) return NULL;
  struct handle *handle = place_of(key);
  if (!handle->key) count++;
  handle->key = key;
  return handle;
}
