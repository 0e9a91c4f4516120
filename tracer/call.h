/* One call of the program's, from its stand-in to its return. */
#pragma once
#include "bindings.h"
#include "opencl.h"
#include "process.h"
#include "stacks.h"

struct call {
  enum api api;
  const struct entry_point *entry;
  struct binding *binding;
  /* The arguments, which the tracer may change, and one more word that is 0. */
  word *frame;
  /* Null if the call is not recorded. */
  struct recorder *recorder;
  /* Null unless it is a command that is timed. */
  struct queue *timed_on;
  /* Set for one command of a queue in each window. */
  enum untimed untimed;
  enum contents contents;
  /* The second is set if it does so because it follows an allocation. */
  bool counts_usage, is_watched;
  /* It launches a kernel that the window is known to have described. */
  bool is_described;
  /* It hands out a function that enqueues, and that has no stand-in. */
  bool gives_unrecorded;

  /* The rest is not cleared at the start, which would cost as much as reading the clock. */
  word result;
  int32_t status;
  uint64_t start_ns, end_ns;
  /* The time that unwinding took, which is reported by itself. */
  uint64_t unwinding_ns;
  uint64_t kind, ticket;
  /* Outputs that the tracer wants where the program does not. */
  int32_t own_error;
  uint32_t own_count;
  word own_event;
  /* Page faults, user time and system time of the process, before the call and after it. */
  uint64_t usage[2][3];
};

/* 0 if the entry point has no such argument. */
#define ARGUMENT(call, role) ((call)->frame[(call)->entry->word_of[role]])
/* The upper half of a 32-bit argument's word is undefined. */
#define SMALL_ARGUMENT(call, role) ((uint32_t)ARGUMENT(call, role))

static inline bool takes(const struct call *call, enum role role) { return call->entry->word_of[role] != FRAME_WORDS; }

static inline uint64_t flags_of(const struct call *call) {
  uint64_t flags = 0;
  if (takes(call, FLAGS)) memcpy(&flags, &ARGUMENT(call, FLAGS), sizeof flags);
  return flags;
}

/* A command buffer runs on the queue that it was made for, unless it is given another. */
static inline word queue_of(const struct call *call) {
  const word *listed = (const word *)ARGUMENT(call, QUEUES);
  return takes(call, QUEUE) ? ARGUMENT(call, QUEUE) : listed ? *listed : ARGUMENT(call, OBJECT);
}

static inline int32_t status_of(const struct call *call) {
  enum action action = call->entry->action;
  /* A failed link may still give a program, for its log. */
  if (takes(call, ERROR))
    return call->result && call->api != clLinkProgram ? CL_SUCCESS : *(int32_t *)ARGUMENT(call, ERROR);
  if (action == MAKE_SVM) return call->result ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return (action == FREE && !takes(call, QUEUE)) || action == GET_FUNCTION ? CL_SUCCESS : (int32_t)call->result;
}

/* How many of KERNELS_OUT a call that succeeded has filled. */
static inline uint32_t kernels_made(const struct call *call) {
  return ARGUMENT(call, KERNELS_OUT) ? MIN(*(uint32_t *)ARGUMENT(call, COUNT_OUT), SMALL_ARGUMENT(call, COUNT)) : 0;
}

/* The frame holds the arguments that came in registers. */
word trace_call(struct binding *binding, word *frame, const struct registers *caller);

/* arguments.c: writes the arguments unless a slot holds them, and gives the slot; -1 if there is no room. */
int record_arguments(const struct call *call);
void add_arguments(const struct call *call, struct fields *fields);
/* A longer value is read only once the driver has accepted its size. */
enum { TRUSTED_VALUE_BYTES = 128 };

/* results.c: what a call made, and what is known only after it. */
void record_results(const struct call *call);
/* Adds a MADE to the calling thread's fields, and then those that describe it. */
void add_made(const struct call *call, word made);
void add_long_value(const struct call *call, struct fields *fields);

/* build-log.c: adds the log of a build that failed, and nothing for any other call. */
void add_build_log(const struct call *call, struct fields *fields);

/* usage.c: evidence of the cost that a driver puts off until new memory is used, and of how busy a CPU device is. */
void choose_usage(struct call *call);
void read_usage(uint64_t usage[3]);
/* False if watching new memory has used up its share of the time for now. */
bool note_allocation(uint64_t bytes, uint64_t at_ns);
void charge_watching(uint64_t cost_ns, uint64_t at_ns);
void note_cpu_device(uint32_t compute_units);

/* callbacks.c: lets the calls that the program makes in its callback count as its own. */
void wrap_callback(struct call *call);

/* hiding.c: makes the call, keeping what the tracer has added out of every answer. */
word forward_hiding(struct call *call);

/* queues.c: the bits of CL_QUEUE_PROPERTIES in a list. */
uint64_t queue_flags(const uint64_t *properties);
