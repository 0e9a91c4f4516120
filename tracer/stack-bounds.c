#include "stack-bounds.h"

#include "ring.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Linux's usual limit of a stack, which also is that of a thread's. */
enum { USUAL_STACK_BYTES = 8 << 20 };

/* A thread's own storage lies at the top of its stack. From `start` up to there has been tested, and nothing below
   `floor` belongs to that stack. */
static __thread struct {
  word start, floor;
} own __attribute__((tls_model("initial-exec")));

static struct stack_bounds main_stack;
static const void *main_thread;

/* The kernel puts the program's path at the very top, and maps nothing else within the stack's limit. */
void find_main_stack(void) {
  struct rlimit limit = {0};
  if (!is_confined()) getrlimit(RLIMIT_STACK, &limit);
  word here = (word)&limit, top = getauxval(AT_EXECFN) & -sizeof(word);
  word bytes = MIN(limit.rlim_cur, USUAL_STACK_BYTES);
  if (top > here && top - here < bytes) main_stack = (struct stack_bounds){top - bytes + bytes / 8, top, false, false};
  main_thread = &own;
}

/* Every program with threads may make this call. The kernel reads the word, finds another value, and returns. */
bool is_readable(word address) {
  if (main_thread == &own && is_confined()) return false;
  long result = syscall(SYS_futex, address, FUTEX_WAIT_PRIVATE, 0x636c6721, &(struct timespec){0});
  return result == 0 || errno == EAGAIN || errno == ETIMEDOUT || errno == EINTR;
}

bool grow_bounds(struct stack_bounds *bounds, word address) {
  if (address - bounds->start >= USUAL_STACK_BYTES) return false;
  while (bounds->may_grow && address >= bounds->end && (bounds->may_grow = is_readable(bounds->end)))
    bounds->end += LEAST_PAGE_BYTES;
  return address < bounds->end;
}

struct stack_bounds stack_bounds(word stack_pointer) {
  if (stack_pointer >= main_stack.start && stack_pointer < main_stack.end)
    return (struct stack_bounds){stack_pointer, main_stack.end, false, false};
  word top = (word)&own, page = (stack_pointer - 1) & -(word)LEAST_PAGE_BYTES;
  struct stack_bounds bounds = {stack_pointer, page + LEAST_PAGE_BYTES, true, true};
  if (main_thread == &own || stack_pointer >= top || stack_pointer < own.floor) return bounds;
  if (!own.start) own.start = top;
  if (page < own.start && !grow_bounds(&bounds, own.start - 1)) {
    own.floor = bounds.end + LEAST_PAGE_BYTES;
    return bounds;
  }
  own.start = MIN(own.start, page);
  return (struct stack_bounds){stack_pointer, top, false, false};
}
