/* The little that the tracer itself must know of the program's objects. Both functions need the lock. */
#pragma once
#include "entry-points.h"

enum { MOST_PROPERTIES = 31 };

/* Where a queue's commands go. fallback.h explains twins. */
enum route { ON_OWN, MOVING, ON_TWIN };

/* Never freed: a later queue with the same handle takes it over. */
struct queue {
  struct queue *next;
  struct library *library;
  /* The program's. */
  word handle;
  unsigned references;
  bool timed, profiling_added;
  /* Its next command is timed, since that one's start tells how long a semaphore held the queue. */
  bool times_next;
  /* Why it is not timed, and the last window that was told. */
  enum untimed untimed;
  uint32_t told_in_window;
  /* The call that made it. */
  struct binding *maker;
  word made_with[FRAME_WORDS];
  _Atomic word twin;
  _Atomic enum route route;
  /* The list that the program gave, with its final 0. */
  uint64_t properties[MOST_PROPERTIES];
  size_t property_count;
  /* The events that the tracer holds, oldest first. */
  struct held_event *first, *last;
  unsigned held;
  bool harvesting;
};

struct handle {
  word key;
  /* A queue, or that of a command buffer or of a twin. */
  struct queue *queue;
  /* What sets a kernel or a program apart from one that had the handle before; or memory's size class. */
  uint64_t identity;
  /* Large memory that no transfer, or no kernel, has used. A kernel that has such an argument is `unused` too. */
  bool unused, never_an_argument;
  /* The last window that has described this kernel. */
  uint32_t described_in_window;
  /* It tells in which stretch of a capture the object was last taken. */
  uint32_t captured_use;
  /* The call that made it, if that is kept for a later window. */
  struct kept *kept;
  /* The record of the last queue that had this handle, for the next one to take over. */
  struct queue *last_queue;
};

/* Null if it is unknown. */
struct handle *find_handle(word key);
/* Finds or adds it; null if there is no memory. Entries stay, since drivers reuse their handles. */
struct handle *add_handle(word key);

static inline struct queue *find_queue(word key) {
  struct handle *handle = find_handle(key);
  return handle ? handle->queue : NULL;
}
