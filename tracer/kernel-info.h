/* What the driver knows of a kernel: its memory and its work-group sizes. */
#pragma once
#include "call.h"

/* After a launch that succeeded: adds the driver's answers, if no launch of this kernel has had them in this window. */
void add_kernel_info(const struct call *call, struct fields *fields);
