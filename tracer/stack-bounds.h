/* How much of the stack that a call came on may be read. It may be a coroutine's or a signal's, of any size. */
#pragma once
#include "base.h"

/* For the main thread, before any of the program's code has run. */
void find_main_stack(void);

struct stack_bounds {
  word start, end;
  /* It is not the thread's own, so it may be freed at any time, and what was tested holds only for this call. */
  bool is_foreign;
  /* What lies beyond has not been tested. */
  bool may_grow;
};

/* Whether the word at an address can be read. This costs a system call. */
bool is_readable(word address);
struct stack_bounds stack_bounds(word stack_pointer);
bool grow_bounds(struct stack_bounds *bounds, word address);

static inline bool holds_word(struct stack_bounds *bounds, word address) {
  return address % sizeof(word) == 0 && address >= bounds->start &&
         (address < bounds->end || grow_bounds(bounds, address));
}
