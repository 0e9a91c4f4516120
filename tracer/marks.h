/* The frames and ranges that a program marks with markers/clgauge.h or markers/clgauge.py. */
#pragma once

/* Those files ask for `mark` with this option of the C library's prctl, which needs no linking and has a stand-in
   anyway. Programs keep their copies, so the option and the numbers of the kinds must never change. */
enum { PR_GET_MARKER = 0x636c6731 };

typedef void marker(int kind, const char *name);
marker mark;
