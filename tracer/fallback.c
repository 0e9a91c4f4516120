#include "fallback.h"

#include "queues.h"
#include "timing.h"

/* Until the first is set, a call that succeeds costs two reads of it. */
static _Atomic bool may_detour, saw_protected_memory, has_unseen_enqueues;

static bool is_older_than_1_2(const struct queue *queue) {
  char version[256] = "";
  word device = queue->made_with[entry_points[queue->maker->api].word_of[DEVICE]];
  ask(queue->library, clGetDeviceInfo, device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
  return !strncmp(version, "OpenCL 1.0", 10) || !strncmp(version, "OpenCL 1.1", 10);
}

/* Makes all later commands of one queue wait for all earlier ones of another. The host waits only as a last resort,
   since the program may be holding those back with a user event. */
static void fence(const struct queue *queue, word from, word to) {
  struct library *library = queue->library;
  bool is_old = is_older_than_1_2(queue);
  word event = 0, list = (word)&event;
  bool failed = is_old ? ask(library, clEnqueueMarker, from, list, 0, NULL, NULL)
                       : ask(library, clEnqueueMarkerWithWaitList, from, 0, 0, &event, NULL);
  failed = failed || ask(library, clFlush, from, 0, 0, NULL, NULL) ||
           ask(library, is_old ? clEnqueueWaitForEvents : clEnqueueBarrierWithWaitList, to, 1, list, NULL, NULL);
  if (failed) ask(library, clFinish, from, 0, 0, NULL, NULL);
  if (event) ask(library, clReleaseEvent, event, 0, 0, NULL, NULL);
}

/* 0 if there can be none. */
static word twin_of(struct queue *queue) {
  word made = queue->twin ? 0 : make_plain_twin(queue), none = 0;
  if (made && !atomic_compare_exchange_strong(&queue->twin, &none, made)) {
    ask(queue->library, clReleaseCommandQueue, made, 0, 0, NULL, NULL);
  } else if (made) {
    lock();
    struct handle *handle = add_handle(made);
    if (handle) handle->queue = queue;
    unlock();
  }
  return queue->twin;
}

static void stop_timing(struct call *call, struct queue *queue, enum untimed reason) {
  lock();
  queue->timed = false;
  call->untimed = queue->untimed = reason;
  unlock();
}

/* Another thread may be enqueuing meanwhile. Once its call has returned, it sees either that the move has not begun,
   so that this fence covers its command, or that it must add a fence of its own. */
static void move_to_twin(struct call *call, struct queue *queue, enum untimed reason) {
  enum route own = ON_OWN;
  may_detour = true;
  if (!atomic_compare_exchange_strong(&queue->route, &own, MOVING)) return;
  stop_timing(call, queue, reason);
  fence(queue, queue->handle, queue->twin);
  queue->route = ON_TWIN;
}

/* True if there was an event of the tracer's to take out. */
static bool take_out_event(struct call *call) {
  bool was_added = ARGUMENT(call, EVENT_OUT) == (word)&call->own_event;
  if (was_added) ARGUMENT(call, EVENT_OUT) = 0;
  call->timed_on = NULL;
  return was_added;
}

static void forward_on(struct call *call, word handle) {
  enum role role = takes(call, QUEUE) ? QUEUE : OBJECT;
  word given = ARGUMENT(call, role);
  ARGUMENT(call, role) = handle;
  call->result = forward(call->binding, call->frame);
  ARGUMENT(call, role) = given;
}

/* The answers of a driver that has checked a command against its queue or its event, and has done nothing. */
static bool is_refusal(int32_t status) {
  return status == CL_INVALID_OPERATION || status == CL_INVALID_VALUE || status == CL_INVALID_EVENT ||
         status == CL_INVALID_COMMAND_QUEUE || status == CL_INVALID_QUEUE_PROPERTIES;
}

/* A blocking call also gives these for a command that failed as it ran, which a second try would hide. */
static bool is_shortage(const struct call *call, int32_t status) {
  return (status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY) && !SMALL_ARGUMENT(call, BLOCKING);
}

/* The program's context has heard of the first failure, and hears of no other. */
static bool succeeds_again(struct call *call, word twin) {
  local.asking = true;
  if (twin) forward_on(call, twin);
  else call->result = forward(call->binding, call->frame);
  local.asking = false;
  return status_of(call) == CL_SUCCESS;
}

/* True if it went to the twin in the end. */
static bool try_again(struct call *call, struct queue *queue) {
  int32_t status = status_of(call);
  bool is_short = is_shortage(call, status) && (call->timed_on || queue->held);
  if (!is_short && !is_refusal(status)) return false;
  if (is_short) abandon(queue);
  if ((take_out_event(call) || is_short) && succeeds_again(call, 0))
    return stop_timing(call, queue, UNTIMED_REJECTED), false;
  if (is_short || !queue->profiling_added || !takes(call, QUEUE) || !twin_of(queue)) return false;
  fence(queue, queue->handle, queue->twin);
  if (!succeeds_again(call, queue->twin)) return false;
  move_to_twin(call, queue, UNTIMED_REJECTED);
  return true;
}

static struct queue *queue_behind(const struct call *call) {
  lock();
  struct queue *queue = find_queue(queue_of(call));
  /* The context of a queue that was released may be gone, so no twin can be made in it. */
  if (queue && !queue->references) queue = NULL;
  unlock();
  return queue;
}

/* True if it went to the twin. A command buffer runs only on a queue like the one that it was made for. */
static bool forward_by_route(struct call *call, struct queue *queue) {
  if (queue && queue->profiling_added && queue->route == ON_OWN && saw_protected_memory && twin_of(queue))
    move_to_twin(call, queue, UNTIMED_PROTECTED);
  bool has_moved = queue && queue->route == ON_TWIN;
  if (has_moved) take_out_event(call);
  if (has_moved && !takes(call, QUEUES)) {
    if (has_unseen_enqueues) fence(queue, queue->handle, queue->twin);
    forward_on(call, queue->twin);
    return true;
  }
  if (has_moved) fence(queue, queue->twin, queue->handle);
  call->result = forward(call->binding, call->frame);
  return false;
}

word forward_to_queue(struct call *call) {
  bool on_twin = false;
  if (may_detour) on_twin = forward_by_route(call, queue_behind(call));
  else call->result = forward(call->binding, call->frame);
  bool failed = status_of(call) != CL_SUCCESS;
  struct queue *queue = failed || may_detour ? queue_behind(call) : NULL;
  if (!queue || call->api == clFlush || call->api == clFinish) return call->result;
  if (failed && !on_twin) on_twin = try_again(call, queue);
  if (on_twin && has_unseen_enqueues) fence(queue, queue->twin, queue->handle);
  if (!on_twin && queue->route != ON_OWN) fence(queue, queue->handle, queue->twin);
  return call->result;
}

void note_protected_memory(const struct call *call) {
  bool is_protected = flags_of(call) & CL_MEM_PROTECTED_ALLOC_ARM;
  for (const word *pair = (const word *)ARGUMENT(call, IMPORT_PROPERTIES); pair && pair[0]; pair += 2)
    is_protected |= pair[0] == CL_IMPORT_TYPE_PROTECTED_ARM && pair[1];
  if (is_protected) may_detour = saw_protected_memory = true;
}

bool has_protected_memory(void) { return saw_protected_memory; }

void note_unseen_enqueues(void) {
  if (atomic_exchange(&has_unseen_enqueues, true)) return;
  for (struct queue *queue = all_queues; queue; queue = queue->next)
    if (queue->route == ON_TWIN) fence(queue, queue->twin, queue->handle);
}

void release_twin(struct queue *queue) {
  queue->route = ON_OWN;
  word twin = atomic_exchange(&queue->twin, 0);
  if (twin) ask(queue->library, clReleaseCommandQueue, twin, 0, 0, NULL, NULL);
}
