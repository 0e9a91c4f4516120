#include "call.h"

#include "capture.h"
#include "contents.h"
#include "fallback.h"
#include "kept.h"
#include "sampling.h"
#include "timing.h"

#include <sched.h>

enum {
  /* Asking for the core is a system call on older ARM systems and in sandboxes. The answer is kept for so many times
     as long as it took to get. */
  CORE_LIFE = 1000,
  LONGEST_CORE_LIFE_NS = 4000000,
  /* The cost of one plain call in so many is measured. A longer sample was interrupted, or took a new block. */
  COST_INTERVAL = 127,
  LONGEST_COST_SAMPLE_NS = 20000,
  /* Smaller costs are added up, so that they do not take a record for each call. */
  LEAST_REPORTED_NS = 5000,
};

static inline uint64_t own_time_ns(struct recorder *recorder) {
  return quick_ns(&recorder->clock, recorder->stream.clock_ns);
}

static bool record_entry(struct call *call, const struct registers *caller) {
  struct recorder *recorder = call->recorder;
  int slot = record_arguments(call);
  if (slot < 0) return false;
  call->unwinding_ns = record_stack(recorder, caller, slot);
  if (!reserve(&recorder->stream, 1)) return false;
  if (call->counts_usage) read_usage(call->usage[0]);
  call->start_ns = own_time_ns(recorder);
  if (call->start_ns - recorder->stream.clock_ns >= SHORTEST_SLEEP_NS && !local.called_back)
    call->start_ns = end_gap(&recorder->scheduling, &recorder->stream, call->start_ns);
  if (call->start_ns >= recorder->core_stale_ns) {
    uint64_t asked_ns = call->start_ns;
    recorder->core = is_confined() ? -1 : sched_getcpu();
    close_window_if_due(recorder->stream.window, asked_ns);
    call->start_ns = MAX(asked_ns, now_ns());
    recorder->core_stale_ns = call->start_ns + MIN(CORE_LIFE * (call->start_ns - asked_ns), LONGEST_CORE_LIFE_NS);
  }
  write_moment(&recorder->stream, RECORD_ENTER, slot, recorder->core, call->start_ns);
  return true;
}

static void prepare(struct call *call) {
  call->own_error = call->own_count = call->own_event = 0;
  if (takes(call, ERROR) && !ARGUMENT(call, ERROR)) ARGUMENT(call, ERROR) = (word)&call->own_error;
  if (takes(call, COUNT_OUT) && !ARGUMENT(call, COUNT_OUT)) ARGUMENT(call, COUNT_OUT) = (word)&call->own_count;
  if (ARGUMENT(call, CALLBACK)) wrap_callback(call);
  enum action action = call->entry->action;
  if (call->recorder && (action == WAIT || takes(call, QUEUE))) choose_usage(call);
  if (call->recorder && (action == COMMAND || action == MAP || action == UNMAP)) choose_timing(call);
}

static void record_cost(const struct call *call, uint64_t arrived_ns, bool was_slow) {
  struct stream *stream = &call->recorder->stream;
  if (was_slow || arrived_ns) {
    uint64_t before_ns = arrived_ns ? less(call->start_ns, arrived_ns + call->unwinding_ns) : 0;
    uint64_t after_ns = less(own_time_ns(call->recorder), call->end_ns);
    if (was_slow) write_cost(stream, false, (call->counts_usage ? before_ns : 0) + after_ns);
    else if (before_ns + after_ns < LONGEST_COST_SAMPLE_NS) write_cost(stream, true, before_ns + after_ns);
    if (call->is_watched) charge_watching(MIN(2 * before_ns, LONGEST_COST_SAMPLE_NS), call->end_ns);
  }
  uint64_t unreported_ns = stream->unreported_ns;
  if (unreported_ns < LEAST_REPORTED_NS) return;
  stream->unreported_ns = 0;
  write_cost(stream, false, unreported_ns);
}

/* Gives what the program is to get in place of the driver's own function. */
static word wrap_function(struct call *call) {
  const char *name = (const char *)ARGUMENT(call, NAME);
  word stand_in = stand_in_for_extension(call->binding->library, name, call->result);
  call->gives_unrecorded = !stand_in && !strncmp(name, "clEnqueue", strlen("clEnqueue"));
  if (call->gives_unrecorded) note_unseen_enqueues();
  return stand_in ? stand_in : call->result;
}

static inline void start_call(struct call *call, struct binding *binding, word *frame) {
  memset(call, 0, offsetof(struct call, result));
  call->api = binding->api;
  call->entry = &entry_points[binding->api];
  call->binding = binding;
  call->frame = frame;
}

/* It is kept apart, so that a call between windows does not pay for its frame. */
static __attribute__((noinline)) word record_call(struct binding *binding, word *frame,
                                                  const struct registers *caller) {
  struct call call;
  start_call(&call, binding, frame);
  uint64_t arrived_ns = 0;
  uint32_t window = open_window();
  if (window && !is_stopped()) call.recorder = local.window == window ? local.recorder : join_window(window);
  struct capturing capturing;
  bool captures = is_capturing();
  if (captures) capture_before(&call, &capturing);
  if (call.recorder && !call.recorder->calls_until_sample--) {
    call.recorder->calls_until_sample = COST_INTERVAL - 1;
    arrived_ns = own_time_ns(call.recorder);
  }
  if (call.entry->action == UNMAP) watch_unmap(&call);
  prepare(&call);
  if (call.counts_usage) arrived_ns = own_time_ns(call.recorder);
  if (call.recorder && !record_entry(&call, caller)) call.recorder = NULL;
  if (!call.recorder && window && window == open_window()) ring->dropped++;
  if (ring->keeps_objects) count_kept_references(&call);

  call.result = captures ? forward_capturing(&call, &capturing) : forward_hiding(&call);

  call.end_ns = call.recorder ? own_time_ns(call.recorder) : now_ns();
  if (call.counts_usage) read_usage(call.usage[1]);
  call.status = status_of(&call);
  if (call.entry->action == GET_FUNCTION && call.result) call.result = wrap_function(&call);
  /* This is the child of a fork made within the call, or a callback has gone on to a later window. */
  if (call.recorder != local.recorder || window != local.window) call.recorder = NULL;
  if (call.recorder && !local.called_back)
    end_call(&call.recorder->scheduling, &call.recorder->stream, call.api, call.start_ns, call.end_ns);
  if (call.status == CL_SUCCESS) watch_contents(&call);
  if (call.recorder) {
    record_results(&call);
    write_moment(&call.recorder->stream, RECORD_LEAVE, 0, MAX(MIN(call.status, INT16_MAX - 1), INT16_MIN), call.end_ns);
  }
  if (call.status == CL_SUCCESS) note_objects(&call);
  if (call.status == CL_SUCCESS && ring->keeps_objects) keep_call(&call);
  bool harvested = follow_commands(&call);
  if (call.recorder)
    record_cost(&call, arrived_ns, harvested || call.counts_usage || call.entry->action >= MAKE_CONTEXT);
  if (captures) capture_after(&call, &capturing);
  if (!window && local.window && !local.called_back && !holds_events()) leave_window();

  local.inside = false;
  return call.result;
}

/* A coroutine's stack may end just above the arguments, so no other page is read unless it holds one. */
static inline void take_stack_arguments(const struct binding *binding, word *frame, word stack_pointer) {
  const volatile word *passed = (const word *)stack_pointer;
  size_t on_page = REGISTER_WORDS + -stack_pointer % LEAST_PAGE_BYTES / sizeof(word);
  if (on_page >= FRAME_WORDS) {
#pragma GCC unroll 16
    for (size_t i = REGISTER_WORDS; i < FRAME_WORDS; i++) frame[i] = *passed++;
  } else {
    size_t count = MAX(on_page, entry_points[binding->api].word_count);
    for (size_t i = REGISTER_WORDS; i < FRAME_WORDS; i++) frame[i] = i < count ? *passed++ : 0;
  }
  frame[FRAME_WORDS] = 0;
}

word trace_call(struct binding *binding, word *frame, const struct registers *caller) {
  take_stack_arguments(binding, frame, caller->stack_pointer);
  /* A loader that calls its driver, or a library that calls itself. If that library only wraps another, the call is
     recorded when it arrives there. */
  if (local.inside || caller->return_address - binding->library->start < binding->library->bytes)
    return forward(binding, frame);
  local.inside = true;
  if (!entry_points[binding->api].passes || !is_paused()) return record_call(binding, frame, caller);

  /* Between windows a queue still has the tracer's profiling, for which the driver may refuse a command. */
  struct call call;
  start_call(&call, binding, frame);
  word result = call.entry->uses_queue ? forward_to_queue(&call) : forward(binding, frame);
  local.inside = false;
  return result;
}
