/* Which commands are timed on the device. An event can cost as much as a tiny launch, so those are only sampled. */
#pragma once
#include "call.h"

/* Before a command: if it is to be timed, says so in the call and sees that the driver makes an event. */
void choose_timing(struct call *call);
/* After any call that succeeded: notes new kernels and memory, and their use as arguments. */
void note_objects(const struct call *call);
/* It needs the lock. */
void learn_duration(uint64_t kind, uint64_t device_ns);
/* A call that took longer than the commands before it explain shows that an untimed one has turned long. */
void learn_from_call(uint64_t host_ns, uint64_t timed_ns, bool waited);
