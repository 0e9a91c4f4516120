#include "modules.h"

#include "ring.h"
#include "symbols.h"

#include <errno.h>
#include <limits.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

_Atomic uint32_t module_generation;
static struct module *modules;
static struct pool module_pool = {.item_bytes = sizeof(struct module)};
static uint64_t last_serial;

const ElfW(Phdr) *module_segment(const struct module *module, uint32_t type) {
  for (size_t i = 0; i < module->segment_count; i++)
    if (module->segments[i].p_type == type) return &module->segments[i];
  return NULL;
}

/* Linkers put a table of symbols on the first page, which shows that it is mapped. For other files the advice tests it.
   QEMU's user mode accepts advice for any address, and its vDSO has a base of 0. */
static bool has_first_page(const struct link_map *map) {
  struct symbols symbols = symbols_of(map);
  const void *tables[] = {symbols.table, symbols.gnu_hash, symbols.old_hash};
  if (!map->l_addr) return false;
  for (size_t i = 0; i < LENGTH(tables); i++)
    if ((word)tables[i] - map->l_addr < LEAST_PAGE_BYTES) return true;
  return !is_confined() && !madvise((void *)map->l_addr, 1, MADV_NORMAL);
}

/* A library's header is at its base, unless it was linked for an address of its own. */
static bool find_segments(struct module *module, const struct link_map *map) {
  const ElfW(Ehdr) *header = (const void *)map->l_addr;
  if (!last_serial && !map->l_name[0]) {
    module->segments = (const void *)getauxval(AT_PHDR);
    module->segment_count = getauxval(AT_PHNUM);
    /* A dynamic linker that was itself the command may have left its own header there. */
    const ElfW(Phdr) *dynamic = module_segment(module, PT_DYNAMIC);
    if (dynamic && map->l_addr + dynamic->p_vaddr == (word)map->l_ld) return true;
  }
  if (!has_first_page(map) || memcmp(header->e_ident, ELFMAG, SELFMAG) ||
      header->e_phoff + header->e_phnum * sizeof *module->segments > LEAST_PAGE_BYTES)
    return false;
  module->segments = (const void *)(map->l_addr + header->e_phoff);
  module->segment_count = header->e_phnum;
  const ElfW(Phdr) *dynamic = module_segment(module, PT_DYNAMIC);
  return dynamic && map->l_addr + dynamic->p_vaddr == (word)map->l_ld;
}

/* A relative path is completed at once, since the program may change its folder. */
static void find_path(struct module *module, const struct link_map *map) {
  bool is_program = !map->l_name[0];
  module->path = is_program ? program_invocation_name : map->l_name;
  /* Only the vDSO has no folder in its name. */
  if (!is_program && (module->path[0] == '/' || !strchr(module->path, '/'))) return;
  char *path = is_confined() ? NULL : map_pages(PATH_MAX);
  if (!path) return;
  bool is_linked = is_program && getauxval(AT_BASE) && readlink("/proc/self/exe", path, PATH_MAX - 1) > 0;
  if (!is_linked) {
    size_t length = strlen(module->path);
    if (module->path[0] != '/' && getcwd(path, PATH_MAX - 1)) path[strlen(path)] = '/';
    memcpy(path + strlen(path), module->path, MIN(length, PATH_MAX - 1 - strlen(path)));
  }
  module->path = path;
  module->owns_path = true;
}

void open_module(const struct link_map *map, const uintptr_t *cookie, bool is_interpreter) {
  struct module found = {.cookie = cookie, .base = map->l_addr, .is_interpreter = is_interpreter};
  if (!find_segments(&found, map)) return;
  find_path(&found, map);
  lock();
  struct module *module = pool_take(&module_pool);
  if (module) {
    found.serial = ++last_serial;
    found.next = modules;
    *module = found;
    modules = module;
  }
  unlock();
}

void close_module(const uintptr_t *cookie) {
  lock();
  struct module **link = &modules;
  while (*link && (*link)->cookie != cookie) link = &(*link)->next;
  struct module *module = *link;
  if (module) {
    *link = module->next;
    module->serial = 0;
    if (module->is_known) module_generation++;
    if (module->owns_path && !is_confined()) munmap((void *)module->path, PATH_MAX);
    pool_give(&module_pool, module);
  }
  unlock();
}

static size_t bytes_from(const struct module *module, word address, uint32_t flag) {
  for (const ElfW(Phdr) *each = module->segments; each < module->segments + module->segment_count; each++) {
    word offset = address - module->base - each->p_vaddr;
    if (each->p_type == PT_LOAD && each->p_flags & flag && offset < each->p_filesz) return each->p_filesz - offset;
  }
  return 0;
}

size_t readable_bytes(const struct module *module, word address) { return bytes_from(module, address, PF_R); }

const struct module *module_at(word address) {
  struct module *module = modules;
  while (module && (address < module->base || !bytes_from(module, address, PF_X))) module = module->next;
  if (module) module->is_known = true;
  return module;
}

const void *build_id(const struct module *module, size_t *bytes) {
  for (const ElfW(Phdr) *each = module->segments; each < module->segments + module->segment_count; each++) {
    if (each->p_type != PT_NOTE || each->p_vaddr % 4) continue;
    word start = module->base + each->p_vaddr;
    uint64_t end = MIN(each->p_filesz, readable_bytes(module, start)), align = each->p_align == 8 ? 8 : 4;
    for (uint64_t at = 0; at + sizeof(ElfW(Nhdr)) <= end;) {
      const ElfW(Nhdr) *note = (const void *)(start + (word)at);
      uint64_t value = (at + sizeof *note + note->n_namesz + align - 1) & -align;
      if (value + note->n_descsz > end) break;
      *bytes = note->n_descsz;
      if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 && !memcmp(note + 1, "GNU", 4))
        return (const void *)(start + (word)value);
      at = (value + note->n_descsz + align - 1) & -align;
    }
  }
  return NULL;
}
