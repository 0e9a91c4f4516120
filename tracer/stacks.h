/* The call stack of every call. docs/method.md has the method. */
#pragma once
#include "unwind.h"

/* The caller's registers as it made a call. With a stack pointer of 0, the stack has one frame. */
struct registers {
  word return_address, stack_pointer, frame_pointers[FRAME_POINTERS];
};

struct recorder;

/* Writes the stack of a call that is about to enter with its arguments in that slot, as far as the stream lacks it.
   Gives the time that this took and that the stream will report; it is 0 for a stack that was known. */
uint64_t record_stack(struct recorder *recorder, const struct registers *caller, uint8_t slot);
/* A number for the stack of the last call, which is the same in every thread. */
uint64_t stack_key(const struct recorder *recorder);
/* For a stream that starts anew. */
void forget_stacks(struct recorder *recorder);
