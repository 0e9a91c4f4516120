/* A test library that stands where libmali stands, as the OpenCL library itself. It forwards to a real driver
   and alters one answer. forward.c exports the entry points, and faults.c does the harm. */
#include <stdint.h>
#include <string.h>

/* Every OpenCL argument is an integer or a pointer, so one untyped frame carries any call. */
enum { MAX_ARGUMENTS = 14 };

struct call {
  const char *name;
  uintptr_t argument[MAX_ARGUMENTS];
  uintptr_t result;
};

static inline int is(const struct call *call, const char *name) { return !strcmp(call->name, name); }

/* clocks.c */
int note_launch(struct call *call);
void follow_governor(struct call *call);
void throttle(struct call *call);
int warm_caches(struct call *call);

void *real_entry_point(const char *name);

/* Returns nonzero to answer with call->result and keep the call from the real driver. */
int before_call(struct call *call);
void after_call(struct call *call);

/* Any other file of this folder joins in with HOOKS(before, after), of which either may be null. */
struct hooks {
  int (*before)(struct call *call);
  void (*after)(struct call *call);
  struct hooks *next;
};

void add_hooks(struct hooks *hooks);

#define HOOKS(BEFORE, AFTER)                                                                                          \
  __attribute__((constructor)) static void join(void) {                                                               \
    static struct hooks hooks = {BEFORE, AFTER, 0};                                                                   \
    add_hooks(&hooks);                                                                                                \
  }
