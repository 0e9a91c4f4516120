#include "process.h"

#include "capture.h"
#include "entry-points.h"
#include "kept.h"
#include "stacks.h"
#include "timing.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

__thread struct local local;
struct program_libc program_libc;

/* Within a window, a process is known by 1 more than the number of its first stream. */
static struct {
  /* The child of a fork asks for its pid only if it records. */
  uint32_t pid, window, id;
  /* The parent's `id`, if this process was forked within its present window. */
  uint32_t parent;
  uint64_t forked_ns;
  struct recorder *idle;
} process;

static unsigned exit_key;
static _Atomic bool has_exit_key;

bool start_process(void) {
  if (!map_ring()) return false;
  ring->loads++;
  process.pid = getpid();
  /* A program that has become this one by exec was not cut short. */
  for (uint32_t i = 0; i < MIN(ring->streams, MAX_STREAMS); i++)
    if (ring->running_pids[i] == process.pid) ring->running_pids[i] = 0;
  return true;
}

/* An auditor's destructor runs after the program's exit handlers and all other destructors. */
__attribute__((destructor)) static void end_process(void) {
  uint32_t pid = process.pid;
  if (process.id) atomic_compare_exchange_strong(&ring->running_pids[process.id - 1], &pid, 0);
  if (local.recorder) close_block(&local.recorder->stream);
}

static void after_fork_in_child(void) {
  if (process.id) process.parent = process.id, process.forked_ns = now_ns();
  process.pid = process.id = local.window = 0;
  process.idle = local.recorder = NULL;
  forget_held_events();
  forget_capture();
  unlock();
}

void watch_forks(void) {
  if (program_libc.register_atfork) program_libc.register_atfork(lock, unlock, after_fork_in_child, NULL);
}

static void end_thread(void *unused) {
  (void)unused;
  if (!local.recorder) return;
  lock();
  local.recorder->next_idle = process.idle;
  process.idle = local.recorder;
  local.recorder = NULL;
  local.window = 0;
  unlock();
}

static void watch_thread_exit(void) {
  static atomic_flag watching = ATOMIC_FLAG_INIT;
  int *error = program_libc.errno_location(), saved = *error;
  if (!atomic_flag_test_and_set(&watching))
    has_exit_key = program_libc.key_create && !program_libc.key_create(&exit_key, end_thread);
  if (has_exit_key) program_libc.set_specific(exit_key, &process);
  *error = saved;
}

struct recorder *own_recorder(void) {
  if (local.recorder) return local.recorder;
  watch_thread_exit();
  lock();
  struct recorder *recorder = process.idle;
  if (recorder) process.idle = recorder->next_idle;
  unlock();
  return local.recorder = recorder ? recorder : map_pages(sizeof *recorder);
}

static bool introduce(struct recorder *recorder, enum record type, const uint64_t *identity, size_t bytes,
                      const char *name) {
  struct fields *fields = &recorder->fields;
  fields->count = 0;
  add_bytes(fields, IDENTITY, identity, bytes);
  add_text(fields, NAME, name);
  if (type == RECORD_PROCESS) add_text(fields, TABLE, entry_point_lines);
  return write_record(&recorder->stream, type, 0, 0, fields->words, fields->count);
}

static bool start_stream(struct recorder *recorder, uint32_t window) {
  if (!open_stream(&recorder->stream, window)) return false;
  for (size_t i = 0; i < SLOTS; i++) recorder->slots[i].api_and_count = 0;
  forget_stacks(recorder);
  recorder->stepped_ns = recorder->captured_serial = 0;
  lock();
  if (!process.pid) process.pid = getpid();
  recorder->stream.pid = process.pid;
  bool is_new_window = process.window != window;
  if (is_new_window) process.id = process.parent = 0;
  process.window = window;
  if (!process.id) {
    process.id = recorder->stream.id + 1;
    ring->running_pids[recorder->stream.id] = process.pid;
  }
  uint64_t identity[] = {process.id, process.pid, process.parent, process.forked_ns, sizeof(word)};
  bool written = introduce(recorder, RECORD_PROCESS, identity, sizeof identity, program_invocation_short_name);
  unlock();
  return written;
}

struct recorder *join_window(uint32_t window) {
  struct recorder *recorder = own_recorder();
  if (!recorder) return stop_recording(STOP_NO_MEMORY), NULL;
  if (recorder->stream.window != window && !start_stream(recorder, window)) return NULL;
  char name[17] = "";
  if (!is_confined()) prctl(PR_GET_NAME, name);
  uint64_t tid = syscall(SYS_gettid);
  recorder->core_stale_ns = 0;
  if (!introduce(recorder, RECORD_THREAD, &tid, sizeof tid, name)) return NULL;
  local.window = window;
  write_kept_calls(recorder);
  start_scheduling(&recorder->scheduling, &recorder->stream);
  return recorder;
}

void leave_window(void) {
  close_block(&local.recorder->stream);
  local.window = 0;
}
