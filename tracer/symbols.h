/* The dynamic symbols of a library that has been mapped and not yet relocated. */
#pragma once
#include "base.h"

#include <link.h>

struct symbols {
  word base;
  ElfW(Sym) *table;
  const char *names;
  const uint32_t *gnu_hash, *old_hash;
};

struct symbols symbols_of(const struct link_map *map);
/* The function of that name that the library defines, or null. */
ElfW(Sym) *find_function(const struct symbols *symbols, const char *name);
/* The loaded segment that holds an address of the file, or null. */
const ElfW(Phdr) *segment_at(const struct symbols *symbols, word address);
/* Makes the segment with the symbol table writable, or gives it back its own protection. */
bool set_writable(const struct symbols *symbols, bool writable);
