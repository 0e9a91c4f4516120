/* A driver may run a callback within a call. What the driver calls there is not the program's; what the callback
   calls is. */
#include "call.h"

struct callback {
  void (*function)(word, word, word, word);
  word user_data;
  /* The others are few, and are kept, since a driver may call them again. */
  bool runs_once;
};

static struct pool callbacks = {.item_bytes = sizeof(struct callback)};

static void run(struct callback *callback, word a, word b, word c, word d) {
  struct local before = local;
  local.inside = local.asking = false;
  local.called_back = true;
  local.callback = (word)callback->function;
  callback->function(a, b, c, d);
  local.inside = true;
  if (callback->runs_once) {
    lock();
    pool_give(&callbacks, callback);
    unlock();
  }
  before.recorder = local.recorder;
  before.window = local.window;
  local = before;
}

static void on_object(word object, struct callback *callback) { run(callback, object, callback->user_data, 0, 0); }

static void on_event(word event, word status, struct callback *callback) {
  run(callback, event, status, callback->user_data, 0);
}

static void on_svm_free(word queue, word count, word pointers, struct callback *callback) {
  run(callback, queue, count, pointers, callback->user_data);
}

/* The program hears nothing of the errors of the tracer's own calls. */
static void on_error(word text, word data, word bytes, struct callback *callback) {
  if (!local.asking) run(callback, text, data, bytes, callback->user_data);
}

void wrap_callback(struct call *call) {
  lock();
  struct callback *callback = pool_take(&callbacks);
  unlock();
  if (!callback) return;
  enum api api = call->api;
  callback->function = (void (*)(word, word, word, word))ARGUMENT(call, CALLBACK);
  callback->user_data = ARGUMENT(call, USER_DATA);
  callback->runs_once = api == clSetEventCallback || api == clSetMemObjectDestructorCallback || takes(call, SVMS);
  ARGUMENT(call, USER_DATA) = (word)callback;
  ARGUMENT(call, CALLBACK) = call->entry->action == MAKE_CONTEXT ? (word)on_error
                             : api == clSetEventCallback         ? (word)on_event
                             : takes(call, SVMS)                 ? (word)on_svm_free
                                                                 : (word)on_object;
}
