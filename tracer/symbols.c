#include "symbols.h"

#include <sys/mman.h>
#include <unistd.h>

struct symbols symbols_of(const struct link_map *map) {
  struct symbols symbols = {.base = map->l_addr};
  for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
    /* The dynamic linker has added the base already, unless the section is read-only. */
    void *address = (void *)(entry->d_un.d_ptr + (entry->d_un.d_ptr < map->l_addr ? map->l_addr : 0));
    if (entry->d_tag == DT_SYMTAB) symbols.table = address;
    if (entry->d_tag == DT_STRTAB) symbols.names = address;
    if (entry->d_tag == DT_GNU_HASH) symbols.gnu_hash = address;
    if (entry->d_tag == DT_HASH) symbols.old_hash = address;
  }
  return symbols;
}

static bool defines(const struct symbols *symbols, uint32_t index, const char *name, unsigned types) {
  const ElfW(Sym) *symbol = &symbols->table[index];
  return symbol->st_shndx != SHN_UNDEF && (types >> ELF32_ST_TYPE(symbol->st_info) & 1) &&
         !strcmp(symbols->names + symbol->st_name, name);
}

static uint32_t find_by_gnu_hash(const struct symbols *symbols, const char *name, unsigned types) {
  uint32_t hash = 5381, bucket_count = symbols->gnu_hash[0], first = symbols->gnu_hash[1];
  if (!bucket_count) return 0;
  for (const char *letter = name; *letter; letter++) hash = hash * 33 + (uint8_t)*letter;
  const uint32_t *buckets = symbols->gnu_hash + 4 + symbols->gnu_hash[2] * (sizeof(word) / sizeof *buckets);
  for (uint32_t index = buckets[hash % bucket_count]; index; index++) {
    if (defines(symbols, index, name, types)) return index;
    if (buckets[bucket_count + index - first] & 1) break;
  }
  return 0;
}

/* Few libraries have only the old table, so it serves just to tell the number of symbols. */
static uint32_t find_by_scan(const struct symbols *symbols, const char *name, unsigned types) {
  for (uint32_t index = 1; index < symbols->old_hash[1]; index++)
    if (defines(symbols, index, name, types)) return index;
  return 0;
}

/* `types` has a bit for each type of symbol that will do. */
static ElfW(Sym) *find(const struct symbols *symbols, const char *name, unsigned types) {
  if (!symbols->table || !symbols->names) return NULL;
  uint32_t index = symbols->gnu_hash ? find_by_gnu_hash(symbols, name, types)
                   : symbols->old_hash ? find_by_scan(symbols, name, types)
                                       : 0;
  return index ? &symbols->table[index] : NULL;
}

ElfW(Sym) *find_function(const struct symbols *symbols, const char *name) {
  return find(symbols, name, 1 << STT_FUNC | 1 << STT_GNU_IFUNC);
}

ElfW(Sym) *find_variable(const struct symbols *symbols, const char *name) {
  return find(symbols, name, 1 << STT_OBJECT);
}

void replace_function(const struct symbols *symbols, const char *name, word *real, word stand_in) {
  ElfW(Sym) *symbol = find(symbols, name, 1 << STT_FUNC);
  if (!symbol) return;
  if (!*real) *real = symbols->base + symbol->st_value;
  symbol->st_value = stand_in - symbols->base;
}

/* A prelinked library has no header at its base, and perhaps no page. The advice only tests for one.
   QEMU's user mode accepts advice for any address, and its vDSO has a base of 0. */
static const ElfW(Phdr) *segments_of(const struct symbols *symbols, size_t *count) {
  const ElfW(Ehdr) *header = (const void *)symbols->base;
  bool found = header && !madvise((void *)header, 1, MADV_NORMAL) && !memcmp(header->e_ident, ELFMAG, SELFMAG);
  *count = found ? header->e_phnum : 0;
  return found ? (const void *)(symbols->base + header->e_phoff) : NULL;
}

const ElfW(Phdr) *segment_at(const struct symbols *symbols, word address) {
  size_t count;
  for (const ElfW(Phdr) *each = segments_of(symbols, &count); count--; each++)
    if (each->p_type == PT_LOAD && address - each->p_vaddr < each->p_memsz) return each;
  return NULL;
}

const ElfW(Phdr) *segment_of_type(const struct symbols *symbols, uint32_t type) {
  size_t count;
  for (const ElfW(Phdr) *each = segments_of(symbols, &count); count--; each++)
    if (each->p_type == type) return each;
  return NULL;
}

ElfW(Dyn) *dynamic_entry(ElfW(Dyn) *section, long tag) {
  for (ElfW(Dyn) *entry = section; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag) return entry;
  return NULL;
}

/* On ARM the table shares its segment with the code, and a service may be forbidden to make pages executable again.
   So this stops at the names, which linkers put after the table. */
bool set_writable(const struct symbols *symbols, bool writable) {
  word table = (word)symbols->table;
  const ElfW(Phdr) *segment = segment_at(symbols, table - symbols->base);
  if (!segment) return false;
  if (segment->p_flags & PF_W) return true;
  word start = table & -(word)getpagesize(), end = symbols->base + segment->p_vaddr + segment->p_memsz;
  if ((word)symbols->names > table) end = MIN(end, (word)symbols->names);
  int protection = PROT_READ | (writable ? PROT_WRITE : segment->p_flags & PF_X ? PROT_EXEC : 0);
  return !mprotect((void *)start, end - start, protection);
}
