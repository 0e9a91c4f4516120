#include "bindings.h"

#include "call.h"

#include <stdarg.h>
#include <sys/auxv.h>

#define PARAMETERS                                                                                                    \
  word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l, word m, word n,     \
      word o, word p, word q
typedef word function(PARAMETERS);

/* Enough for four whole libraries at once, as with a program's own wrapper, a loader and two drivers, and for their
   extensions. The numbers are octal. */
#define EIGHT(X, prefix)                                                                                              \
  X(prefix##0) X(prefix##1) X(prefix##2) X(prefix##3) X(prefix##4) X(prefix##5) X(prefix##6) X(prefix##7)
#define SIXTY_FOUR(X, prefix)                                                                                         \
  EIGHT(X, prefix##0) EIGHT(X, prefix##1) EIGHT(X, prefix##2) EIGHT(X, prefix##3)                                     \
  EIGHT(X, prefix##4) EIGHT(X, prefix##5) EIGHT(X, prefix##6) EIGHT(X, prefix##7)
#define EACH_STAND_IN(X)                                                                                              \
  SIXTY_FOUR(X, 00) SIXTY_FOUR(X, 01) SIXTY_FOUR(X, 02) SIXTY_FOUR(X, 03) SIXTY_FOUR(X, 04)                           \
  SIXTY_FOUR(X, 05) SIXTY_FOUR(X, 06) SIXTY_FOUR(X, 07) SIXTY_FOUR(X, 010) SIXTY_FOUR(X, 011)

static struct binding bindings[10 * 64];

#define PARAMETER(name) word name
#define STORE(name) *next++ = name

/* On armhf a frame has no fixed shape, so the compiler is kept from using the caller's two frame pointers here. Only
   GCC can do that. Elsewhere a frame starts with the caller's frame pointer. */
#if defined(__arm__) && defined(__clang__)
#define CALLER_FRAME_POINTERS 0, 0
#elif defined(__arm__)
register word thumb_frame_pointer __asm__("r7"), arm_frame_pointer __asm__("r11");
#define CALLER_FRAME_POINTERS thumb_frame_pointer, arm_frame_pointer
#else
#define CALLER_FRAME_POINTERS *(word *)__builtin_frame_address(0)
#endif

#define DEFINE(number)                                                                                                \
  static word stand_in_##number(IN_REGISTERS(PARAMETER), ...) {                                                       \
    va_list rest;                                                                                                     \
    va_start(rest, last);                                                                                             \
    struct registers caller = {(word)__builtin_return_address(0), (word)ON_STACK(rest), {CALLER_FRAME_POINTERS}};     \
    va_end(rest);                                                                                                     \
    word frame[FRAME_WORDS + 1], *next = frame;                                                                       \
    IN_REGISTERS(STORE);                                                                                              \
    return trace_call(&bindings[number], frame, &caller);                                                             \
  }
EACH_STAND_IN(DEFINE)

#define LIST(number) stand_in_##number,
static word (*const stand_ins[LENGTH(bindings)])(IN_REGISTERS(PARAMETER), ...) = {EACH_STAND_IN(LIST)};

word stand_in_of(const struct binding *binding) { return (word)stand_ins[binding - bindings]; }

struct binding *bind(struct library *library, enum api api, word function, word resolver) {
  struct binding *found = NULL;
  lock();
  for (struct binding *each = bindings; each < bindings + LENGTH(bindings) && !found; each++)
    if (!each->library || each->library->closed) found = each;
  if (found) *found = (struct binding){api, library, function, resolver};
  unlock();
  return found;
}

word stand_in_for_extension(struct library *library, const char *name, word function) {
  enum api api = api_named(name);
  if (api == APIS) return 0;
  for (struct binding *each = bindings; each < bindings + LENGTH(bindings); each++) {
    bool is_bound = each->library == library && each->api == api && each->function == function;
    if (is_bound || stand_in_of(each) == function) return stand_in_of(each);
  }
  struct binding *binding = bind(library, api, function, 0);
  return binding ? stand_in_of(binding) : 0;
}

word forward(struct binding *binding, const word *w) {
  word real = atomic_load_explicit(&binding->function, memory_order_relaxed);
  if (!real) binding->function = real = ((word(*)(word))binding->resolver)(getauxval(AT_HWCAP));
  return ((function *)real)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13],
                            w[14], w[15], w[16]);
}

static word forward_quietly(struct library *library, enum api api, const word *frame, word lacking) {
  if (library->closed || !library->bindings[api]) return lacking;
  int *error = program_libc.errno_location(), saved = *error;
  local.asking = true;
  word result = forward(library->bindings[api], frame);
  local.asking = false;
  *error = saved;
  return result;
}

int32_t ask_with(struct library *library, enum api api, const word *frame) {
  return (int32_t)forward_quietly(library, api, frame, (word)CL_INVALID_VALUE);
}

word make_with(struct library *library, enum api api, const word *frame) {
  return forward_quietly(library, api, frame, 0);
}

int32_t ask(struct library *library, enum api api, word handle, word name, size_t room, void *answer, size_t *bytes) {
  return ask_with(library, api, (word[FRAME_WORDS]){handle, name, room, (word)answer, (word)bytes});
}
