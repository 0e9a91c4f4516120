/* A fake dma-buf is a memfd: first the bytes that the CPU sees, then what is in RAM, then a page of state.
   Only a sync copies between the two, so a missing one leaves stale data. An uncached buffer uses the first alone. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FAKE_NAME "fake-dma-buf-"

struct fake_state {
  int cached;
  /* The DMA_BUF_SYNC_RW bits of the host's access that has begun and not ended. */
  int host_access;
  /* Whether OpenCL has acquired it. */
  int acquired;
};

struct fake_dma_buf {
  size_t bytes;
  char *cpu, *ram;
  struct fake_state *state;
};

static inline const char *path_of(int descriptor, char path[static 512]) {
  char link[64];
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  ssize_t length = readlink(link, path, 511);
  path[length < 0 ? 0 : length] = 0;
  return path;
}

/* Gives 0 if the descriptor is not a fake dma-buf's. */
static inline int map_fake(int descriptor, struct fake_dma_buf *fake) {
  char path[512];
  struct stat file;
  if (!strstr(path_of(descriptor, path), FAKE_NAME) || fstat(descriptor, &file)) return 0;
  fake->bytes = (file.st_size - getpagesize()) / 2;
  fake->cpu = mmap(NULL, file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  fake->state = (struct fake_state *)(fake->cpu + 2 * fake->bytes);
  fake->ram = fake->cpu + (fake->state->cached ? fake->bytes : 0);
  return 1;
}

static inline void unmap_fake(struct fake_dma_buf *fake) { munmap(fake->cpu, 2 * fake->bytes + getpagesize()); }
