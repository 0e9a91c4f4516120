/* The program and its libraries. The tracer's own C library sees none of them, so the audit interface tells. */
#pragma once
#include "base.h"

#include <link.h>

struct module {
  struct module *next;
  /* No two loads have the same. It is 0 once the module is closed. */
  uint64_t serial;
  const uintptr_t *cookie;
  word base;
  const ElfW(Phdr) *segments;
  size_t segment_count;
  const char *path;
  /* It runs scripts whose frames the tracer can read. */
  bool is_interpreter;
  /* An address has been found in it. */
  bool is_known;
  /* The path is in a page of the tracer's. */
  bool owns_path;
};

/* It rises when a module is closed in which an address had been found, since another may then take its place. */
extern _Atomic uint32_t module_generation;

void open_module(const struct link_map *map, const uintptr_t *cookie, bool is_interpreter);
void close_module(const uintptr_t *cookie);

/* These need the lock, which keeps a module from being unmapped. */
/* The module whose code holds an address, or null. */
const struct module *module_at(word address);
const ElfW(Phdr) *module_segment(const struct module *module, uint32_t type);
/* How much of the module can be read from an address on. */
size_t readable_bytes(const struct module *module, word address);
/* Null if it has none. */
const void *build_id(const struct module *module, size_t *bytes);
