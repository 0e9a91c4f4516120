/* The clock, the lock and memory. The tracer's C library is a second copy that knows nothing of the program's threads
   and forks, so its malloc and its mutexes cannot be used. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

typedef uintptr_t word;

enum { LEAST_PAGE_BYTES = 4096 };

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static inline uint64_t less(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

static inline uint64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

/* The one lock, for all that threads share. It is never held across a call of the driver or of the program. */
void lock(void);
void unlock(void);

/* Zeroed pages, or null. */
void *map_pages(size_t bytes);

/* Small items of one size. Both functions need the lock. */
struct pool {
  size_t item_bytes;
  void *free;
};

/* A zeroed item, or null. */
void *pool_take(struct pool *pool);
void pool_give(struct pool *pool, void *item);
