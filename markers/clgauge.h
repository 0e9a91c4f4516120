/* Marks frames and named ranges for `clgauge trace`. It needs no library and no build flags, works in C89 and C++98
   onwards, and does nothing when the program is not traced. Define CLGAUGE_DISABLE to compile the marks away.

     for (;;) {
       clgauge_frame();              at the start of each frame, on one thread
       clgauge_begin("decode");
       ...
       clgauge_end("decode");        on the thread that began it
       { CLGAUGE_RANGE("filter"); ... }      C++: until the end of the scope
     }

   A name is UTF-8 and is copied, up to 120 bytes. Copy this file into your program freely. */
#ifndef CLGAUGE_H
#define CLGAUGE_H

#if defined(__cplusplus)
#define CLGAUGE_INLINE inline
#elif defined(__GNUC__)
#define CLGAUGE_INLINE static __inline__ __attribute__((__unused__))
#else
#define CLGAUGE_INLINE static
#endif

#if defined(__linux__) && defined(__GNUC__) && !defined(CLGAUGE_DISABLE)
#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>

typedef void clgauge_marker(int kind, const char *name);

CLGAUGE_INLINE void clgauge_untraced(int kind, const char *name) {
  (void)kind;
  (void)name;
}

/* The tracer answers this option of prctl itself, by filling in the function. Untraced, no system call is made. */
CLGAUGE_INLINE clgauge_marker *clgauge_find_marker(void) {
  clgauge_marker *marker = clgauge_untraced;
  int error = errno;
  if (getenv("CLGAUGE_TRACE_SPOOL")) prctl(0x636c6731, &marker, 0UL, 0UL, 0UL);
  errno = error;
  return marker;
}

CLGAUGE_INLINE void clgauge_mark(int kind, const char *name) {
  static clgauge_marker *known;
  clgauge_marker *marker = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (!marker) {
    marker = clgauge_find_marker();
    __atomic_store_n(&known, marker, __ATOMIC_RELAXED);
  }
  marker(kind, name);
}
#else
CLGAUGE_INLINE void clgauge_mark(int kind, const char *name) {
  (void)kind;
  (void)name;
}
#endif

CLGAUGE_INLINE void clgauge_frame(void) { clgauge_mark(0, ""); }
CLGAUGE_INLINE void clgauge_begin(const char *name) { clgauge_mark(1, name); }
/* Ends the calling thread's latest range of that name. */
CLGAUGE_INLINE void clgauge_end(const char *name) { clgauge_mark(2, name); }

#ifdef __cplusplus
namespace clgauge {
/* A range that lasts as long as this object. It keeps a copy of the name, which may be a temporary. */
class Range {
 public:
  explicit Range(const char *name) : name_() {
    for (unsigned i = 0; name && name[i] && i + 1 < sizeof name_; i++) name_[i] = name[i];
    clgauge_begin(name_);
  }
  ~Range() { clgauge_end(name_); }

 private:
  Range(const Range &);
  Range &operator=(const Range &);
  char name_[128];
};
} /* namespace clgauge */

#define CLGAUGE_JOIN_(a, b) a##b
#define CLGAUGE_JOIN(a, b) CLGAUGE_JOIN_(a, b)
#define CLGAUGE_RANGE(name) ::clgauge::Range CLGAUGE_JOIN(clgauge_range_, __LINE__)(name)
#endif

#endif
