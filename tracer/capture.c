#include "capture.h"

#include "capture-moment.h"
#include "capture-needs.h"
#include "handles.h"
#include "kept.h"
#include "readback.h"

enum {
  /* The opening stretch is mostly replaced, and then what it stored is lost to the others. */
  OPENING_PARTS = 8,
  /* A stretch that is only more typical is taken while so small a part of the limit is used. */
  CHEAP_PARTS = 4,
  /* After a wait of the program's, the tracer waits this long for its own commands, since the program may end there.
     It waits little if they may be held back by something that the program has yet to do. */
  LONG_PATIENCE_NS = 1000000000,
  SHORT_PATIENCE_NS = 20000000,
  /* It waits so many times as long for commands that read the program's own memory, which may go once it returns. */
  BORROWING_FACTOR = 30,
};

static struct {
  uint32_t window;
  /* The open stretch or 0, the latest, and the one that began with the program. */
  _Atomic uint32_t stretch, latest, opening;
  /* The stretch that has its rounds. It ends before the next command, since the calls until then are still the frame's. */
  _Atomic uint32_t ending;
  uint64_t start_ns;
} state;

static _Atomic bool may_hold_back;

void forget_capture(void) {
  state.window = state.stretch = 0;
  forget_readbacks();
}

uint32_t budget_kib(uint32_t stretch) { return ring->capture_kib / (stretch == state.opening ? OPENING_PARTS : 1); }

void end_stretch(uint32_t stretch) {
  uint64_t at_ns = now_ns();
  if (stretch && atomic_compare_exchange_strong(&state.stretch, &stretch, 0)) NOTE(NOTE_END, stretch, at_ns, false);
}

static void begin_stretch(bool is_opening, uint64_t at_ns) {
  end_stretch(state.stretch);
  uint32_t stretch = ++ring->capture_serials;
  lock();
  forget_needs(false);
  if (is_opening) state.opening = stretch;
  state.start_ns = at_ns;
  state.stretch = state.latest = stretch;
  unlock();
  NOTE(NOTE_BEGIN, stretch, at_ns, is_opening, (uint64_t)ring->capture_kib * 1024);
}

/* False if the calling thread's window captures nothing. */
static bool join_capture(void) {
  if (!is_recording() || !ring->capture_kib) return false;
  lock();
  bool is_new = state.window != local.window;
  if (is_new) {
    state.window = local.window;
    state.stretch = state.latest = state.opening = state.ending = 0;
    forget_steps();
    forget_contents();
    forget_needs(true);
  }
  unlock();
  if (is_new && ring->capture_flags & CAPTURES_OPENING) begin_stretch(true, now_ns());
  return true;
}

bool may_be_held_back(void) { return may_hold_back || has_made_events(); }

static uint64_t patience_ns(void) { return may_be_held_back() ? SHORT_PATIENCE_NS : LONG_PATIENCE_NS; }

static word route_of(word handle) {
  lock();
  struct queue *queue = find_queue(handle);
  word route = queue && queue->route == ON_TWIN ? queue->twin : handle;
  unlock();
  return route;
}

static bool is_queue(word handle) {
  enum api api = kept_maker(handle).api;
  return api != APIS && entry_points[api].action == MAKE_QUEUE;
}

static bool waits(const struct call *call) {
  const int32_t *answer = (const int32_t *)ARGUMENT(call, ANSWER);
  if (call->api != clGetEventInfo) return call->entry->action == WAIT || SMALL_ARGUMENT(call, BLOCKING);
  return call->status == CL_SUCCESS && SMALL_ARGUMENT(call, QUERY) == CL_EVENT_COMMAND_EXECUTION_STATUS && answer &&
         *answer == CL_COMPLETE;
}

static bool allocates(const struct call *call) {
  return call->entry->action == MAKE_BUFFER || call->entry->action == MAKE_IMAGE || call->entry->action == MAKE_SVM;
}

void capture_before(struct call *call, struct capturing *capturing) {
  *capturing = (struct capturing){.library = call->binding->library};
  enum action action = call->entry->action;
  if (call->api == clEnqueueNativeKernel || call->api == clEnqueueWaitSemaphoresKHR ||
      (action == MAKE_SVM && flags_of(call) & CL_MEM_SVM_ATOMICS))
    may_hold_back = true;
  bool captures = call->recorder && join_capture();
  uint64_t start_ns = now_ns();
  if (captures && (action == RELEASE || action == FREE)) note_release(call);
  /* Freeing shared virtual memory waits for no command that reads it. */
  if (action == FREE) collect_readbacks(patience_ns());
  if (!captures || action == SET_ARGUMENT || takes(call, QUERY)) return;
  if (takes(call, QUEUE) || takes(call, QUEUES) || allocates(call)) end_stretch(state.ending);
  if (!(capturing->stretch = state.stretch)) {
    if (action == UNMAP) take_unmap(call, capturing);
    return;
  }
  uint64_t unreported_ns = call->recorder->stream.unreported_ns;
  capturing->serial = ++ring->capture_serials;
  if ((action == COMMAND || action == MAP || action == UNMAP) && is_queue(ARGUMENT(call, QUEUE))) {
    capturing->queue = route_of(ARGUMENT(call, QUEUE));
    capturing->wait_count = SMALL_ARGUMENT(call, COUNT);
    capturing->wait_list = ARGUMENT(call, WAITS);
    (action == UNMAP ? take_unmap : take_needs)(call, capturing);
  }
  if (call->api == clReleaseProgram) take_released_code(capturing, ARGUMENT(call, OBJECT));
  call->recorder->stream.unreported_ns = unreported_ns;
  capturing->before_ns = now_ns() - start_ns;
}

/* On a queue that is out of order, the command must wait for the tracer's, which have waited for all that it does. */
word forward_capturing(struct call *call, struct capturing *capturing) {
  if (capturing->serial && call->recorder) NOTE(NOTE_CALL, capturing->serial, capturing->stretch);
  uint64_t properties = 0;
  if (capturing->event)
    ask(capturing->library, clGetCommandQueueInfo, capturing->queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
        NULL);
  if (!(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) return forward_hiding(call);
  ARGUMENT(call, COUNT) = 1;
  ARGUMENT(call, WAITS) = (word)&capturing->event;
  word result = forward_hiding(call);
  ARGUMENT(call, COUNT) = capturing->wait_count;
  ARGUMENT(call, WAITS) = capturing->wait_list;
  return result;
}

static uint64_t size_class(uint64_t size) { return size ? 64 - __builtin_clzll(size) : 0; }

static struct step step_of(const struct call *call) {
  const size_t *region = (const size_t *)ARGUMENT(call, REGION), *global = (const size_t *)ARGUMENT(call, GLOBAL);
  struct step step = {.waits = waits(call), .launches = takes(call, GLOBAL) || call->api == clEnqueueTask};
  uint64_t size = region ? (uint64_t)region[0] * region[1] * region[2] : ARGUMENT(call, BYTES);
  if (takes(call, QUEUE) || ARGUMENT(call, HOST)) step.bytes = size;
  for (uint32_t i = 0; global && i < SMALL_ARGUMENT(call, DIMENSIONS); i++) size = MAX(size, 1) * global[i];
  step.key = mix(stack_key(call->recorder), call->api << 8 | size_class(size));
  if (step.launches) step.key = mix(step.key, kept_maker(ARGUMENT(call, OBJECT)).name);
  return step;
}

static enum moment judge(struct step step, uint64_t start_ns, uint64_t end_ns) {
  uint64_t since_ns = local.recorder->stepped_ns ?: start_ns;
  step.key |= 1;
  step.gap_ns = less(start_ns, since_ns);
  step.ns = less(end_ns, since_ns);
  struct wishes wishes = {ring->captured_kib < ring->capture_kib / CHEAP_PARTS, ring->capture_flags & CAPTURES_OUTER};
  lock();
  enum moment moment = take_step(&step, wishes);
  unlock();
  return moment;
}

/* `begin_ns` is where a new stretch would begin. */
static void act(enum moment moment, bool has_waited, uint64_t begin_ns) {
  struct capturing last = {.stretch = state.stretch, .serial = local.recorder->captured_serial};
  bool has_borrowed = last.stretch && last.serial > last.stretch && (moment || has_waited) && !local.called_back &&
                      take_results(&last, has_waited && !may_be_held_back());
  bool works_on = pending_readbacks && (!last.stretch || last.stretch == state.ending);
  collect_readbacks(has_waited ? patience_ns() * (has_borrowed ? BORROWING_FACTOR : 1) : 0);
  if (moment == END_STRETCH) state.ending = last.stretch;
  if (works_on || (moment == END_STRETCH && last.stretch)) NOTE(NOTE_END, state.latest, now_ns(), true);
  if (moment == BEGIN_STRETCH) begin_stretch(false, begin_ns ?: now_ns());
}

static bool is_step(const struct call *call) {
  return call->status == CL_SUCCESS && (takes(call, QUEUE) || takes(call, QUEUES) || allocates(call) || waits(call));
}

void capture_after(struct call *call, struct capturing *capturing) {
  uint64_t start_ns = now_ns();
  bool succeeded = call->status == CL_SUCCESS;
  bool is_in_vain = !succeeded && capturing->readbacks;
  leave_readbacks(capturing, succeeded);
  /* The program will not wait for a command that was refused, and may free what the tracer's are still reading. */
  if (is_in_vain) collect_readbacks(patience_ns() * (may_be_held_back() ? 1 : BORROWING_FACTOR));
  struct recorder *recorder = call->recorder;
  if (!recorder || !ring->capture_kib) return collect_readbacks(0);
  if (!capturing->serial && !is_step(call)) return;
  uint64_t unreported_ns = recorder->stream.unreported_ns;
  if (capturing->serial) recorder->captured_serial = capturing->serial;
  if (succeeded) note_outcome(call, capturing);
  enum moment moment = is_step(call) ? judge(step_of(call), call->start_ns - capturing->before_ns,
                                             call->end_ns - capturing->before_ns) : GO_ON;
  /* Another thread began the stretch just as this command began, which is therefore missing from it. */
  lock();
  bool was_missed = takes(call, QUEUE) && state.stretch && capturing->stretch != state.stretch &&
                    call->start_ns >= state.start_ns;
  unlock();
  act(was_missed && moment != END_STRETCH ? BEGIN_STRETCH : moment, waits(call), 0);
  uint64_t end_ns = now_ns();
  if (is_step(call)) recorder->stepped_ns = end_ns;
  if (!capturing->serial && !state.stretch) return;
  recorder->stream.unreported_ns = unreported_ns;
  NOTE(NOTE_DONE, recorder->captured_serial, capturing->before_ns, end_ns - start_ns, succeeded ? capturing->wanted : 0);
}

void capture_frame_mark(uint64_t at_ns) {
  if (!join_capture()) return;
  bool was_open = state.stretch;
  act(judge((struct step){.is_mark = true}, at_ns, at_ns), false, at_ns);
  local.recorder->stepped_ns = now_ns();
  if (was_open) NOTE(NOTE_DONE, local.recorder->captured_serial, 0, now_ns() - at_ns, 0);
}
