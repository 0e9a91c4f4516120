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
ElfW(Sym) *find_variable(const struct symbols *symbols, const char *name);
/* Points a plain function's symbol at a stand-in, and sets `real` unless it is set. The table must be writable. */
void replace_function(const struct symbols *symbols, const char *name, word *real, word stand_in);
/* The loaded segment that holds an address of the file, or null. */
const ElfW(Phdr) *segment_at(const struct symbols *symbols, word address);
/* The first segment of that type, or null. */
const ElfW(Phdr) *segment_of_type(const struct symbols *symbols, uint32_t type);
/* The first entry with that tag in a dynamic section, or null. */
ElfW(Dyn) *dynamic_entry(ElfW(Dyn) *section, long tag);
/* Makes the pages of the symbol table writable, or gives them back their own protection. */
bool set_writable(const struct symbols *symbols, bool writable);
