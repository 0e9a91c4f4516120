#pragma once
#include "base.h"
#include "format.h"

enum api {
#define ENTRY(name, ...) name,
#include "entry-points.def"
#undef ENTRY
  APIS
};

enum action {
  PLAIN, RETAIN, RELEASE, FREE, SET_ARGUMENT, GET_FUNCTION,
  WAIT,                /* returns once commands have finished */
  COMMAND, MAP, UNMAP, /* give the device work, which may be timed */
  MAKE_CONTEXT, MAKE_QUEUE, MAKE_BUFFER, MAKE_IMAGE, MAKE_PIPE, MAKE_SVM, MAKE_SAMPLER, MAKE_PROGRAM, MAKE_KERNEL,
  MAKE_KERNELS, MAKE_EVENT, MAKE_COMMAND_BUFFER,
};

/* Every argument is an integer or a pointer, so one frame of words carries any call, whatever its real type. */
enum { FRAME_WORDS = 17 };

struct entry_point {
  const char *name;
  uint8_t action;
  uint8_t roles[FRAME_WORDS + 1];
  /* Set by lay_out_entry_points. The word that holds each role; FRAME_WORDS, a word that is always 0, if none does. */
  uint8_t word_of[ROLES], word_count;
  /* Between windows nothing is noted of it, since it changes no object and its answer hides nothing. */
  bool passes;
  /* It enqueues, flushes or finishes. */
  bool uses_queue;
  /* The arguments that are recorded, each with its word and that of the COUNT before it. A role of 0 ends them. */
  struct recorded {
    uint8_t role, word, count_word;
  } recorded[FRAME_WORDS + 1];
};

extern struct entry_point entry_points[APIS];
/* A line of "name ACTION" for each, which tells the reader what the numbers in the records mean. */
extern const char entry_point_lines[];

void lay_out_entry_points(void);
/* APIS if there is none. */
enum api api_named(const char *name);
