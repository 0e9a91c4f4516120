/* The frames and ranges that a program marks with markers/clgauge.h or markers/clgauge.py. */
#pragma once
#include "symbols.h"

/* Those files find the tracer through the C library's getenv, which every program can call with no linking. */
void offer_marks(const struct symbols *libc);
