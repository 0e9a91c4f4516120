/* The lives of the traced process and of its threads. */
#pragma once
#include "fields.h"
#include "stream.h"

enum { SLOTS = 256, SLOT_WORDS = 23 };

/* What a thread records with. The next thread takes it over when this one exits. */
struct recorder {
  struct stream stream;
  struct fields fields;
  struct recorder *next_idle;
  int core;
  uint64_t core_stale_ns;
  unsigned calls_until_sample;
  struct usage_pace {
    unsigned allocations, quiet_calls;
    uint64_t due_ns;
  } usage_pace;
  /* The arguments last written for each slot. A loop repeats them, and then only the slot's number is written. */
  struct slot {
    uint64_t api_and_count, words[SLOT_WORDS];
  } slots[SLOTS];
};

struct local {
  struct recorder *recorder;
  /* Within a call of the program's; within one of the tracer's own; within a callback. */
  bool inside, asking, called_back;
};

extern __thread struct local local __attribute__((tls_model("initial-exec")));

/* From the program's C library, which alone sees its forks and its threads' exits. */
extern struct program_libc {
  int *(*errno_location)(void);
  int (*register_atfork)(void (*prepare)(void), void (*parent)(void), void (*child)(void), void *owner);
  int (*key_create)(unsigned *key, void (*destructor)(void *));
  int (*set_specific)(unsigned key, const void *value);
} program_libc;

/* False if there is no spool to record into. */
bool start_process(void);
/* Gives the calling thread a recorder; null if the recording has ended. */
struct recorder *start_thread(void);
