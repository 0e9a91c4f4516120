/* The calls that a later window needs in order to know the program's objects: the one that made each live object, a
   program's last build, a kernel's last value of each argument, and the maps that are open. */
#pragma once
#include "call.h"

/* Before a call. A release counts at once, since another thread may get the same handle before it returns. */
void count_kept_references(const struct call *call);
/* After a call that succeeded. */
void keep_call(const struct call *call);

/* How a live object was made. `api` is APIS for any other handle. */
struct maker {
  enum api api;
  uint32_t references;
  /* The memory whose memory it uses, or 0. */
  word parent;
  /* A hash of a kernel's name. */
  uint64_t name;
  bool is_imported;
};

struct allocation {
  word start;
  size_t bytes;
};

struct maker kept_maker(word handle);
/* The shared virtual memory that an address lies in. It starts at 0 if there is none. */
struct allocation kept_allocation(word address);
/* Lists those of a kernel's arguments that have a pointer's size, and gives their count. */
size_t kept_pointers(word kernel, word *values, size_t room);
/* Whether the program has made a user event, or one from another API. */
bool has_made_events(void);

/* Writes those that the thread's window has not seen. A thread that comes meanwhile waits until that is done. */
void write_kept_calls(struct recorder *recorder);
