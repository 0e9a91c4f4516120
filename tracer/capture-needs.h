/* What a replay needs of each call in a stretch. */
#pragma once
#include "capture.h"

void take_needs(const struct call *call, struct capturing *capturing);
/* These two are also for maps and unmaps outside a stretch. The second follows a call that succeeded. */
void take_unmap(const struct call *call, struct capturing *capturing);
void note_outcome(const struct call *call, struct capturing *capturing);
/* Reads back what kernels may have written, and the host has not read. `with_svm` says that it will soon be done. */
void take_results(struct capturing *capturing, bool with_svm);
/* Before any release, so that no result is asked of an object that has gone. */
void note_release(const struct call *call);
/* It needs the lock. */
void forget_needs(bool with_maps);
