/* The pairs take their sizes from the environment. */
#include "../common.h"

static inline long setting(const char *name, long fallback) { return getenv(name) ? atol(getenv(name)) : fallback; }
