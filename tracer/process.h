/* The lives of the traced process and of its threads. */
#pragma once
#include "fields.h"
#include "quick-clock.h"
#include "scheduling.h"
#include "stream.h"

enum { SLOTS = 256, SLOT_WORDS = 23 };

/* What a thread records with. The next thread takes it over when this one exits. */
struct recorder {
  struct stream stream;
  struct fields fields;
  struct quick_clock clock;
  struct stacks *stacks;
  struct recorder *next_idle;
  int core;
  uint64_t core_stale_ns;
  unsigned calls_until_sample;
  struct usage_pace {
    unsigned allocations, quiet_calls;
    uint64_t due_ns;
  } usage_pace;
  struct scheduling scheduling;
  /* The program of whose binaries the thread's last call asked the sizes, or 0; and the size of the first of them. */
  word sized_program;
  size_t binary_bytes;
  /* For a capture: when its last step ended, and the serial number of its last call in a stretch. */
  uint64_t stepped_ns;
  uint32_t captured_serial;
  /* The arguments last written for each slot. A loop repeats them, and then only the slot's number is written. */
  struct slot {
    uint64_t api_and_count, words[SLOT_WORDS];
  } slots[SLOTS];
};

struct local {
  struct recorder *recorder;
  /* The window that it has joined; 0 once it has left that. */
  uint32_t window;
  /* Within a call of the program's; within one of the tracer's own; within a callback. */
  bool inside, asking, called_back;
  /* The program's function that is being called back. */
  word callback;
};

extern __thread struct local local __attribute__((tls_model("initial-exec")));

/* From the program's C library, which alone sees its forks and its threads' exits. */
extern struct program_libc {
  int *(*errno_location)(void);
  int (*register_atfork)(void (*prepare)(void), void (*parent)(void), void (*child)(void), void *owner);
  int (*key_create)(unsigned *key, void (*destructor)(void *));
  int (*set_specific)(unsigned key, const void *value);
} program_libc;

/* False if there is no ring to record into. */
bool start_process(void);
/* For when the program's C library is ready and none of its code has run. The lock is then taken after the program's
   own fork handlers and freed before them, so that they may call OpenCL, or wait for a thread that does. */
void watch_forks(void);
/* The calling thread's recorder, which is made if need be; null if there is no memory. */
struct recorder *own_recorder(void);
/* Starts the calling thread's records in a window, and gives its recorder; null if the recording has ended. */
struct recorder *join_window(uint32_t window);
void leave_window(void);

/* No window is open, and the calling thread has nothing left to do for the last. */
static inline bool is_paused(void) {
  return !(atomic_load_explicit(&ring->window, memory_order_relaxed) | local.window);
}

static inline bool is_recording(void) { return local.window && local.window == open_window(); }
