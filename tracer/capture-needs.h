/* What a replay needs of each call in a stretch. */
#pragma once
#include "capture.h"

void take_needs(const struct call *call, struct capturing *capturing);
/* Before a program's release, after which a driver may answer no query of it, though its kernels live on. */
void take_released_code(struct capturing *capturing, word program);
/* These two are also for maps and unmaps outside a stretch. The second follows a call that succeeded. */
void take_unmap(const struct call *call, struct capturing *capturing);
void note_outcome(const struct call *call, struct capturing *capturing);
/* Reads back what kernels may have written, and the host has not read. Only `with_borrowed` does it read the
   program's own memory. If it has, it gives true, and the caller must wait for that. */
bool take_results(struct capturing *capturing, bool with_borrowed);
/* Before any release, so that no result is asked of an object that has gone. */
void note_release(const struct call *call);
/* It needs the lock. */
void forget_needs(bool with_maps);
