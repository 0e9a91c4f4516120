#include "confinement.h"

#include "marks.h"
#include "ring.h"

#include <sys/prctl.h>
#include <sys/syscall.h>

typedef long system_call(long first, ...);
static word real_prctl, real_syscall;
/* If the tracer is loaded twice, the first copy records, and has pointed the symbols out of the library. */
static bool is_first_copy;

static long watched_prctl(long option, long a, long b, long c, long d) {
  if ((int)option == PR_GET_MARKER && is_first_copy) return *(marker **)a = mark, 0;
  if ((int)option == PR_SET_SECCOMP) ring->confined = true;
  return ((system_call *)real_prctl)(option, a, b, c, d);
}

static long watched_syscall(long number, long a, long b, long c, long d, long e, long f, long g) {
  if ((int)number == SYS_seccomp || ((int)number == SYS_prctl && (int)a == PR_SET_SECCOMP)) ring->confined = true;
  return ((system_call *)real_syscall)(number, a, b, c, d, e, f, g);
}

void watch_for_filters(const struct symbols *libc) {
  if (real_syscall || !find_function(libc, "syscall") || !set_writable(libc, true)) return;
  is_first_copy = segment_at(libc, find_function(libc, "syscall")->st_value);
  replace_function(libc, "syscall", &real_syscall, (word)watched_syscall);
  replace_function(libc, "prctl", &real_prctl, (word)watched_prctl);
  /* The same function, by the name that a 32-bit program with 64-bit time uses. */
  replace_function(libc, "__prctl_time64", &real_prctl, (word)watched_prctl);
  set_writable(libc, false);
}
