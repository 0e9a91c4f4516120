#include "ring.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A thread that finds the ring full waits only while clgauge has emptied it this recently. */
enum { LONGEST_SILENCE_MS = 1000, NAP_NS = 500000 };

_Static_assert(offsetof(struct ring, capture_kib) == 56 && offsetof(struct ring, captured_kib) == 144 &&
                   offsetof(struct ring, drained_ms) == 64 && offsetof(struct ring, streams) == 128 &&
                   offsetof(struct ring, states) == 32960 && offsetof(struct ring, spared_drivers) == 164032 &&
                   offsetof(struct ring, blocks) == 167936,
               "features/trace/measure/ring/format.ts has these offsets");

struct ring *ring;
/* The size of the mapping. The ring's own count is not trusted, since any traced process can write it. */
static uint32_t block_count;

/* No descriptor is kept open, since the program may close it or count it. */
bool map_ring(void) {
  const char *path = getenv("CLGAUGE_TRACE_SPOOL");
  int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return false;
  uint32_t head[3];
  bool fits = read(file, head, sizeof head) == sizeof head && head[0] == RING_MAGIC && head[2] - 1 < MAX_BLOCKS;
  block_count = fits ? head[2] : 0;
  size_t bytes = sizeof *ring + block_count * sizeof(struct block);
  ring = fits ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return ring != MAP_FAILED;
}

void stop_recording(enum stop reason) {
  uint32_t none = STOP_NONE;
  atomic_compare_exchange_strong(&ring->stop, &none, reason);
}

void close_window_if_due(uint32_t window, uint64_t at_ns) {
  if (at_ns > ring->closes_ns) atomic_compare_exchange_strong(&ring->window, &window, 0);
}

/* Gives clgauge a moment to copy blocks. False if there is no point in that. */
static bool wait_for_reader(void) {
  uint32_t drained_ms = ring->drained_ms;
  if ((uint32_t)(now_ns() / 1000000) - drained_ms > LONGEST_SILENCE_MS) stop_recording(STOP_OVERRUN);
  if (is_stopped() || !open_window()) return false;
  /* Every program with threads may make this call. */
  syscall(SYS_futex, &(int){0}, FUTEX_WAIT_PRIVATE, 0, &(struct timespec){.tv_nsec = NAP_NS});
  return true;
}

bool afford_blocks(uint32_t count) {
  if (is_stopped()) return false;
  uint32_t used = ring->used_blocks += count;
  if (used > ring->limit_blocks) return stop_recording(STOP_LIMIT), false;
  while (used > ring->granted_blocks)
    if (!wait_for_reader()) return false;
  return true;
}

static bool try_block(uint32_t number, uint32_t *closed) {
  _Atomic uint32_t *state = &ring->states[number].state;
  uint32_t seen = atomic_load_explicit(state, memory_order_relaxed);
  *closed += (seen & BLOCK_CLOSED) != 0;
  if (seen || !atomic_compare_exchange_strong(state, &seen, BLOCK_TAKEN)) return false;
  uint32_t touched = ring->touched_blocks;
  while (touched <= number && !atomic_compare_exchange_weak(&ring->touched_blocks, &touched, number + 1)) continue;
  return true;
}

/* A process leaves blocks open if it is killed, calls _exit, or exits with other threads. Gives how many there were. */
static uint32_t close_blocks_of_ended_processes(void) {
  uint32_t count = 0;
  for (struct block_state *each = ring->states; each < ring->states + block_count; each++) {
    uint32_t seen = each->state;
    bool is_open = seen > BLOCK_TAKEN && seen < BLOCK_CLOSED;
    if (is_open && kill(each->pid, 0) && errno == ESRCH)
      count += atomic_compare_exchange_strong(&each->state, &seen, seen | BLOCK_CLOSED);
  }
  return count;
}

int take_block(uint32_t first) {
  for (;;) {
    uint32_t closed = 0;
    for (uint32_t tried = 0; tried < block_count; tried++)
      if (try_block((first + tried) % block_count, &closed)) return (first + tried) % block_count;
    if (closed < block_count / 2 && !is_confined()) closed += close_blocks_of_ended_processes();
    if (!closed) stop_recording(STOP_STREAMS);
    if (!wait_for_reader()) return -1;
  }
}
