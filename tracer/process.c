#include "process.h"

#include "entry-points.h"
#include "timing.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

__thread struct local local;
struct program_libc program_libc;

/* A process is known by 1 more than the number of its first stream; 0 until it has one. */
static struct {
  uint32_t id, parent;
  uint64_t forked_ns;
  struct recorder *idle;
} process;

static unsigned exit_key;
static _Atomic bool has_exit_key;

/* Node, which starts the program, resets the signals that clgauge was started with ignored. cli/start.sh has noted
   their mask in hexadecimal. strtoull would need a new symbol from glibc 2.38 on. */
static void ignore_signals_again(void) {
  uint64_t mask = 0;
  for (const char *digit = getenv("CLGAUGE_TRACE_IGNORED"); digit && *digit; digit++)
    mask = mask << 4 | ((*digit <= '9' ? *digit - '0' : *digit - 'a' + 10) & 15);
  for (int number = 1; mask; number++, mask >>= 1)
    if (mask & 1) signal(number, SIG_IGN);
}

bool start_process(void) {
  if (!open_spool()) return false;
  if (!control->loads++) ignore_signals_again();
  /* A program that has become this one by exec was not cut short. */
  uint32_t pid = getpid();
  for (uint32_t i = 0; i < MIN(control->streams, MAX_STREAMS); i++)
    if (control->states[i].running_pid == pid) control->states[i].running_pid = 0;
  return true;
}

/* An auditor's destructor runs after the program's exit handlers and all other destructors. */
__attribute__((destructor)) static void end_process(void) {
  uint32_t pid = getpid();
  if (process.id) atomic_compare_exchange_strong(&control->states[process.id - 1].running_pid, &pid, 0);
}

static void after_fork_in_child(void) {
  if (process.id) process.parent = process.id, process.forked_ns = now_ns();
  process.id = 0;
  process.idle = local.recorder = NULL;
  forget_held_events();
  unlock();
}

static void end_thread(void *unused) {
  (void)unused;
  if (!local.recorder) return;
  lock();
  local.recorder->next_idle = process.idle;
  process.idle = local.recorder;
  local.recorder = NULL;
  unlock();
}

static void watch_forks_and_exits(void) {
  static atomic_flag watching = ATOMIC_FLAG_INIT;
  int *error = program_libc.errno_location(), saved = *error;
  if (!atomic_flag_test_and_set(&watching)) {
    program_libc.register_atfork(lock, unlock, after_fork_in_child, NULL);
    has_exit_key = program_libc.key_create && !program_libc.key_create(&exit_key, end_thread);
  }
  if (has_exit_key) program_libc.set_specific(exit_key, &process);
  *error = saved;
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

static struct recorder *new_recorder(void) {
  struct recorder *recorder = map_pages(sizeof *recorder);
  if (!recorder) stop_recording(STOP_LIMIT);
  if (!recorder || !open_stream(&recorder->stream)) return NULL;
  lock();
  if (!process.id) {
    process.id = recorder->stream.id + 1;
    control->states[recorder->stream.id].running_pid = getpid();
  }
  unlock();
  uint64_t identity[] = {process.id, getpid(), process.parent, process.forked_ns, sizeof(word)};
  const char *name = program_invocation_short_name;
  return introduce(recorder, RECORD_PROCESS, identity, sizeof identity, name) ? recorder : NULL;
}

struct recorder *start_thread(void) {
  watch_forks_and_exits();
  lock();
  struct recorder *recorder = process.idle;
  if (recorder) process.idle = recorder->next_idle;
  unlock();
  if (!recorder && !(recorder = new_recorder())) return NULL;
  char name[17] = "";
  prctl(PR_GET_NAME, name);
  uint64_t tid = syscall(SYS_gettid);
  recorder->core_stale_ns = 0;
  return local.recorder = introduce(recorder, RECORD_THREAD, &tid, sizeof tid, name) ? recorder : NULL;
}
