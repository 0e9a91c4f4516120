/* What a call takes from outside OpenCL: bytes that it took last time too, other bytes, or memory that it imports. */
#pragma once
#include "call.h"

/* A mapping is looked at before the driver takes it back. */
void watch_unmap(struct call *call);
/* For every call that succeeded, recorded or not. It sets the call's `contents`. */
void watch_contents(struct call *call);
