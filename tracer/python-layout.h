/* Where each release of CPython keeps what the tracer reads. */
#pragma once
#include "symbols.h"

/* Offsets in bytes. */
struct python_layout {
  /* The x of Python 3.x. */
  unsigned minor;
  /* In a thread's state. In 3.11 and 3.12 that leads to a _PyCFrame, which has the frame at `frame_in_cframe`. */
  size_t frame, frame_in_cframe;
  /* In a frame. Before 3.11 the instruction is an int, and there is no owner. */
  size_t previous, code, instruction, owner;
  /* In a code object. From 3.11 on its bytecode follows its basic size. */
  size_t file, name, code_bytes;
  /* The headers of a string of ASCII and of any other. */
  size_t ascii_bytes, wide_bytes;
};

/* The start of a PyTypeObject, which is the same in every release that is read. */
struct python_type {
  word references, type, size, name, basic_bytes, item_bytes;
  void (*_Atomic free)(void *object);
  word slots[14];
  _Atomic unsigned long flags;
};

/* False for a release or a build whose layout is unknown. The interpreter need not be relocated yet. */
bool find_python_layout(const struct symbols *symbols, struct python_layout *layout);
