/* Where a CPython script stands when it makes a call. A thread reads only its own frames, which do not change while it
   is in native code, so the GIL is never needed. */
#pragma once
#include "fields.h"
#include "symbols.h"

/* For each object of the program's namespace as it is mapped, the program itself first. True if it is an interpreter
   that can be read; `forget_python` must then be called before it is unmapped. */
bool find_python(const struct symbols *symbols);
void forget_python(void);

extern _Atomic bool has_python;
uint64_t read_script_key(void);

/* A number that is the same whenever the calling thread's script stands at the same place, and 0 if it runs none. */
static inline uint64_t script_key(void) {
  return atomic_load_explicit(&has_python, memory_order_acquire) ? read_script_key() : 0;
}

/* Adds a field for each of the calling thread's frames, the innermost first: its line as 32 bits, its function, a 0 and
   its file, in UTF-8. */
void add_script_frames(struct fields *fields, enum role tag);
/* A hash of the lines of the calling thread's frames. Unlike their offsets, these stay as Python specialises code. */
uint64_t script_lines_key(void);
