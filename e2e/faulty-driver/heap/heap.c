/* Preloaded, this makes every file in a folder named dma_heap answer as a heap. A number in the file is the size of
   its largest buffer. FAULT_SYNC is "slow", or "lost-write" or "lost-read" for a sync that does nothing. */
#define _GNU_SOURCE
#include "fake-dma-buf.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/dma-heap.h>
#include <stdlib.h>
#include <sys/syscall.h>

enum { DELAY_US = 2500 };

static int refuse(int error) { return errno = error, -1; }

static int plays(const char *fault) { return getenv("FAULT_SYNC") && !strcmp(getenv("FAULT_SYNC"), fault); }

static int is_other_size(const char *text, size_t bytes) {
  const char *name = strstr(text, FAKE_NAME);
  return name && strtoul(name + strlen(FAKE_NAME), NULL, 10) != bytes;
}

/* A stage's buffers have one size. So one of another size is left from an earlier stage, as is another open heap. */
static int has_leaked(int heap, size_t bytes) {
  char text[512];
  int leaked = 0;
  DIR *descriptors = opendir("/proc/self/fd");
  for (struct dirent *entry; (entry = readdir(descriptors));) {
    int descriptor = atoi(entry->d_name);
    leaked |= is_other_size(path_of(descriptor, text), bytes) || (descriptor != heap && strstr(text, "/dma_heap/"));
  }
  closedir(descriptors);
  FILE *mappings = fopen("/proc/self/maps", "r");
  while (fgets(text, sizeof text, mappings)) leaked |= is_other_size(text, bytes);
  fclose(mappings);
  return leaked;
}

static int allocate(int heap, const char *heap_name, struct dma_heap_allocation_data *request) {
  char largest[32] = "", name[64];
  size_t page = getpagesize(), bytes = (request->len + page - 1) / page * page;
  if (strstr(heap_name, "secure") || strstr(heap_name, "protected")) abort();
  if (!bytes || request->fd || request->heap_flags || request->fd_flags != (O_RDWR | O_CLOEXEC)) return refuse(EINVAL);
  if (pread(heap, largest, sizeof largest - 1, 0) > 0 && bytes > strtoul(largest, NULL, 10)) return refuse(ENOMEM);
  if (has_leaked(heap, bytes)) return refuse(EMFILE);

  snprintf(name, sizeof name, FAKE_NAME "%zu", bytes);
  struct fake_state state = {.cached = !strstr(heap_name, "uncached")};
  request->fd = memfd_create(name, MFD_CLOEXEC);
  if (ftruncate(request->fd, 2 * bytes + page) || pwrite(request->fd, &state, sizeof state, 2 * bytes) < 0) return -1;
  return 0;
}

/* Stricter than Linux: a start and an end must pair up, and neither may come while OpenCL has the buffer. */
static int sync_access(struct fake_dma_buf *fake, __u64 flags) {
  static int calls;
  int access = flags & DMA_BUF_SYNC_RW, ending = flags & DMA_BUF_SYNC_END;
  if (flags & ~DMA_BUF_SYNC_VALID_FLAGS_MASK || !access) return refuse(EINVAL);
  if (fake->state->acquired || fake->state->host_access != (ending ? access : 0)) return refuse(EBUSY);
  if (++calls % 7 == 0) return refuse(calls % 2 ? EINTR : EAGAIN); /* The caller must try again. */
  if (plays("slow")) usleep(DELAY_US);
  fake->state->host_access = ending ? 0 : access;
  if (!fake->state->cached) return 0;
  if (!ending && access & DMA_BUF_SYNC_READ && !plays("lost-read")) memcpy(fake->cpu, fake->ram, fake->bytes);
  if (ending && access & DMA_BUF_SYNC_WRITE && !plays("lost-write")) memcpy(fake->ram, fake->cpu, fake->bytes);
  return 0;
}

__attribute__((visibility("default"))) int ioctl(int descriptor, unsigned long request, void *argument) {
  char path[512];
  struct fake_dma_buf fake;
  if (request == DMA_HEAP_IOCTL_ALLOC && strstr(path_of(descriptor, path), "/dma_heap/"))
    return allocate(descriptor, strrchr(path, '/'), argument);
  if (request != DMA_BUF_IOCTL_SYNC || !map_fake(descriptor, &fake))
    return syscall(SYS_ioctl, descriptor, request, argument);
  int result = sync_access(&fake, ((struct dma_buf_sync *)argument)->flags);
  unmap_fake(&fake);
  return result;
}
