/* Notices when the program gives itself a seccomp filter, before the filter is in force. */
#pragma once
#include "symbols.h"

/* Points the C library's two ways of installing one at stand-ins. That of prctl also answers the markers. */
void watch_for_filters(const struct symbols *libc);
