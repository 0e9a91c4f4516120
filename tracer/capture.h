/* Under --capture the tracer takes the contents that a stretch of the program's calls uses. docs/method.md has the
   method. capture-moment.c chooses the stretch, capture-needs.c knows what each call needs, readback.c gets the bytes
   from the driver, and capture-store.c writes them. */
#pragma once
#include "call.h"

/* What the capture of one call holds from its start to its end. */
struct capturing {
  /* Both are 0 if the call is in no stretch. */
  uint32_t stretch, serial;
  struct library *library;
  word queue;
  /* The tracer's commands wait for what the program's does, and for each other. */
  word wait_count, wait_list;
  /* The event of the last of them, or 0. */
  word event;
  struct readback *readbacks;
  /* How many contents a replay of the call needs. */
  uint32_t wanted;
  uint64_t before_ns;
};

extern _Atomic uint32_t pending_readbacks;

static inline bool is_capturing(void) {
  return atomic_load_explicit(&ring->capture_kib, memory_order_relaxed) |
         atomic_load_explicit(&pending_readbacks, memory_order_relaxed);
}

/* These come before a call is recorded, in place of forward_hiding, and after all else. */
void capture_before(struct call *call, struct capturing *capturing);
word forward_capturing(struct call *call, struct capturing *capturing);
void capture_after(struct call *call, struct capturing *capturing);
/* The program has marked a frame at that time. */
void capture_frame_mark(uint64_t at_ns);
/* For the child of a fork. */
void forget_capture(void);
/* Whether the program has made something with which it can hold the device back, such as a user event. */
bool may_be_held_back(void);
/* Ends a stretch unless it is over already. */
void end_stretch(uint32_t stretch);
/* The most KiB that all stretches may have stored, for this one to store more. */
uint32_t budget_kib(uint32_t stretch);
