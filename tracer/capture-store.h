/* The records of a capture. format.h lists them. */
#pragma once
#include "process.h"

/* What some bytes are to a call. */
struct purpose {
  uint32_t stretch, serial;
  enum purpose_kind kind;
  word object;
};

/* It writes nothing unless the calling thread is recording. */
void write_note(enum capture_note kind, const uint64_t *words, size_t count);
#define NOTE(kind, ...) write_note(kind, (uint64_t[]){__VA_ARGS__}, LENGTH(((uint64_t[]){__VA_ARGS__})))

/* Writes the bytes unless the process has done so before, or they are over the limit. */
void store_contents(struct purpose purpose, const char *bytes, size_t count);
/* A stretch cannot go on without these contents, unless they are only results. */
void lose_contents(struct purpose purpose, enum capture_failure cause);
/* The most KiB that may have been stored, with these contents. */
uint32_t room_kib(struct purpose purpose);
/* It needs the lock. */
void forget_contents(void);
