/* How to get from a function's frame to its caller's, by a module's unwind tables. The tables may be missing or wrong,
   so they are read within the module's bounds, and a rule is only followed within the stack's. */
#pragma once
#include "modules.h"

/* Compilers find a frame from the stack pointer or from the frame pointer, and no other register is followed. On armhf
   that is r7 in Thumb code and r11 in ARM code. */
#ifdef __arm__
enum { FRAME_POINTERS = 2 };
#else
enum { FRAME_POINTERS = 1 };
#endif

enum rule_base { LAST_FRAME, FROM_STACK_POINTER, FROM_FRAME_POINTER /* and the next */ };
/* Where the caller's value of a frame pointer is. */
enum saved { UNCHANGED, SAVED_AT_CFA, SAVED_AT_FRAME_POINTER, LOST };

/* The canonical frame address (CFA) is the caller's stack pointer. */
struct unwind_rule {
  int32_t cfa_offset, return_offset, saved_offsets[FRAME_POINTERS];
  uint8_t base, saved[FRAME_POINTERS];
  /* The CFA is stored at that address, as in a function that aligns its stack. */
  bool is_indirect;
};

/* Gives the rule at an address within a call instruction, or one for the last frame. It needs the lock. */
struct unwind_rule find_rule(const struct module *module, word address);
