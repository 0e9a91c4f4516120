#include "base.h"

#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FREE, HELD, AWAITED };
/* The lock is mostly held for less time than a sleep takes to begin, so a thread first spins for about a microsecond.
   It is freed by a plain store, which costs less than an exchange but may miss a thread that has just begun to wait.
   That one looks again after this long. */
enum { MOST_SPINS = 2000, LONGEST_WAIT_NS = 50000 };
static _Atomic int state;
/* More than 1 only in a signal handler that forks, which must not wait for its own thread. */
static __thread unsigned depth __attribute__((tls_model("initial-exec")));

void lock(void) {
  if (depth++) return;
  atomic_signal_fence(memory_order_seq_cst);
  int expected = FREE;
  if (atomic_compare_exchange_strong_explicit(&state, &expected, HELD, memory_order_acquire, memory_order_relaxed))
    return;
  for (int spins = 0; spins < MOST_SPINS; spins++) {
    expected = FREE;
    if (atomic_load_explicit(&state, memory_order_relaxed) == FREE &&
        atomic_compare_exchange_strong(&state, &expected, HELD))
      return;
  }
  while (atomic_exchange(&state, AWAITED) != FREE)
    syscall(SYS_futex, &state, FUTEX_WAIT_PRIVATE, AWAITED, &(struct timespec){.tv_nsec = LONGEST_WAIT_NS});
}

void unlock(void) {
  if (depth == 1) {
    bool is_awaited = atomic_load_explicit(&state, memory_order_relaxed) == AWAITED;
    atomic_store_explicit(&state, FREE, memory_order_release);
    if (is_awaited) syscall(SYS_futex, &state, FUTEX_WAKE_PRIVATE, 1);
  }
  atomic_signal_fence(memory_order_seq_cst);
  depth--;
}

void *map_pages(size_t bytes) {
  void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? NULL : pages;
}

void *pool_take(struct pool *pool) {
  enum { BLOCK_BYTES = 16384 };
  if (!pool->free) {
    char *block = map_pages(BLOCK_BYTES);
    if (!block) return NULL;
    for (size_t at = 0; at + pool->item_bytes <= BLOCK_BYTES; at += pool->item_bytes) pool_give(pool, block + at);
  }
  void *item = pool->free;
  memcpy(&pool->free, item, sizeof item);
  return memset(item, 0, pool->item_bytes);
}

void pool_give(struct pool *pool, void *item) {
  memcpy(item, &pool->free, sizeof item);
  pool->free = item;
}
