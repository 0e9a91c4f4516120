/* The libraries that offer OpenCL, and the stand-ins that the program gets in place of their functions. */
#pragma once
#include "entry-points.h"

/* A stand-in names the arguments that come in registers. The others start at the caller's stack pointer. */
#ifdef __arm__
#define IN_REGISTERS(X) X(a), X(b), X(c), X(last)
#define ON_STACK(list) list.__ap
#elif defined(__aarch64__)
#define IN_REGISTERS(X) X(a), X(b), X(c), X(d), X(e), X(f), X(g), X(last)
#define ON_STACK(list) list.__stack
#else
#define IN_REGISTERS(X) X(a), X(b), X(c), X(d), X(e), X(last)
#define ON_STACK(list) list->overflow_arg_area
#endif
#define ZERO(name) 0
enum { REGISTER_WORDS = LENGTH(((word[]){IN_REGISTERS(ZERO)})) };

struct library {
  /* Its code. */
  word start, bytes;
  _Atomic bool closed;
  struct binding *bindings[APIS];
};

struct binding {
  enum api api;
  struct library *library;
  /* An indirect function has only a resolver until its first call. */
  _Atomic word function;
  word resolver;
};

/* Null when every stand-in is taken. */
struct binding *bind(struct library *library, enum api api, word function, word resolver);
word stand_in_of(const struct binding *binding);
/* The stand-in for a function that clGetExtensionFunctionAddress gave; 0 if there can be none. */
word stand_in_for_extension(struct library *library, const char *name, word function);
/* Calls the real function. */
word forward(struct binding *binding, const word *frame);
/* A call of the tracer's own, of which the program notices nothing. Gives the status. */
int32_t ask_with(struct library *library, enum api api, const word *frame);
/* The same, for a call that makes an object. Gives that, or 0. */
word make_with(struct library *library, enum api api, const word *frame);
/* The same, for the usual form of a query. */
int32_t ask(struct library *library, enum api api, word handle, word name, size_t room, void *answer, size_t *bytes);
