#include "readback.h"

#include "fallback.h"
#include "kept.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NAP_NS = 200000, LONGEST_WAIT_FOR_ROOM_NS = 1000000000 };

struct readback {
  struct readback *next;
  struct library *library;
  struct purpose purpose;
  /* It is 0 once the bytes are not wanted. */
  uint32_t window;
  word event;
  /* They lie in pages of its own, which are so many bytes. */
  struct rows rows;
  size_t bytes;
};

static struct pool pool = {.item_bytes = sizeof(struct readback)};
/* The oldest is first. */
static struct readback *pending, **pending_end = &pending;
_Atomic uint32_t pending_readbacks;
static _Atomic size_t pending_bytes;

#define ASK(capturing, api, ...) ask_with((capturing)->library, api, (word[FRAME_WORDS]){__VA_ARGS__})

void nap(void) { syscall(SYS_futex, &(int){0}, FUTEX_WAIT_PRIVATE, 0, &(struct timespec){.tv_nsec = NAP_NS}); }

void forget_readbacks(void) {
  *(pending_end = &pending) = NULL;
  pending_readbacks = pending_bytes = 0;
}

static uint64_t span_of(const struct rows *rows) {
  return (uint64_t)(rows->slices - 1) * rows->slice_pitch + (uint64_t)(rows->count - 1) * rows->row_pitch + rows->row_bytes;
}

/* The rows may be moved within their own memory. */
static size_t pack(char *to, const struct rows *rows) {
  char *next = to;
  for (size_t slice = 0; slice < rows->slices; slice++)
    for (size_t row = 0; row < rows->count; row++, next += rows->row_bytes) {
      const char *from = rows->start + slice * rows->slice_pitch + row * rows->row_pitch;
      if (from != next) memmove(next, from, rows->row_bytes);
    }
  return next - to;
}

/* The pages that wait for the device are held to the limit too. Null if the contents are lost. */
static char *take_pages(struct purpose purpose, uint64_t bytes) {
  uint64_t room = (uint64_t)room_kib(purpose) * 1024;
  if (bytes <= room && pending_bytes + bytes > room) collect_readbacks(LONGEST_WAIT_FOR_ROOM_NS);
  if (pending_bytes + bytes > room) return lose_contents(purpose, FAILED_LIMIT), NULL;
  char *pages = map_pages(bytes);
  if (!pages) return lose_contents(purpose, FAILED_MEMORY), NULL;
  pending_bytes += bytes;
  return pages;
}

static void give_pages(const char *pages, size_t bytes) {
  munmap((void *)pages, bytes);
  pending_bytes -= bytes;
}

static void drop(struct readback *readback) {
  if (readback->rows.start) give_pages(readback->rows.start, readback->bytes);
  lock();
  pool_give(&pool, readback);
  unlock();
}

static struct readback *new_readback(const struct capturing *capturing, struct purpose purpose, struct rows rows) {
  if (has_protected_memory()) return lose_contents(purpose, FAILED_PROTECTED), NULL;
  lock();
  struct readback *readback = pool_take(&pool);
  unlock();
  if (!readback) return lose_contents(purpose, FAILED_MEMORY), NULL;
  rows.start = take_pages(purpose, span_of(&rows));
  *readback = (struct readback){NULL, capturing->library, purpose, local.window, 0, rows, span_of(&rows)};
  return rows.start ? readback : (drop(readback), NULL);
}

/* Enqueues a command whose last three arguments, from `at` on, are its wait list and its event. */
static bool enqueue(struct capturing *capturing, enum api api, size_t at, word *frame) {
  word event = 0, earlier = capturing->event;
  frame[at] = earlier ? 1 : capturing->wait_count;
  frame[at + 1] = earlier ? (word)&earlier : capturing->wait_list;
  frame[at + 2] = (word)&event;
  if (ask_with(capturing->library, api, frame) || !event) return false;
  capturing->event = event;
  if (earlier) ASK(capturing, clReleaseEvent, earlier);
  return true;
}

#define ENQUEUE(capturing, api, ...)                                                                                  \
  enqueue(capturing, api, 1 + LENGTH(((word[]){__VA_ARGS__})), (word[FRAME_WORDS]){(capturing)->queue, __VA_ARGS__})

static word make_buffer(const struct capturing *capturing, size_t bytes) {
  word frame[FRAME_WORDS] = {0};
  if (ask(capturing->library, clGetCommandQueueInfo, capturing->queue, CL_QUEUE_CONTEXT, sizeof *frame, frame, NULL))
    return 0;
  frame[entry_points[clCreateBuffer].word_of[BYTES]] = bytes;
  return make_with(capturing->library, clCreateBuffer, frame);
}

/* Reads a buffer of the tracer's own if it was filled, and releases it. */
static bool read_copy(struct capturing *capturing, word copy, bool is_filled, const struct readback *readback) {
  bool is_read = is_filled &&
                 ENQUEUE(capturing, clEnqueueReadBuffer, copy, false, 0, readback->bytes, (word)readback->rows.start);
  if (copy) ASK(capturing, clReleaseMemObject, copy);
  return is_read;
}

static void await(struct capturing *capturing, struct readback *readback, bool is_enqueued) {
  if (!is_enqueued) {
    /* The program's own command may be about to fail for the same reason, so the stretch goes on. */
    return drop(readback);
  }
  ASK(capturing, clRetainEvent, readback->event = capturing->event);
  readback->next = capturing->readbacks;
  capturing->readbacks = readback;
}

/* Only all of a hidden object is ever read, since the program cannot read a part of one either. */
static bool read_hidden(struct capturing *capturing, const struct part *part, const struct readback *readback) {
  word copy = make_buffer(capturing, readback->bytes), origin = (word)part->origin, region = (word)part->region;
  bool is_filled = copy && (part->kind == OF_IMAGE
                                ? ENQUEUE(capturing, clEnqueueCopyImageToBuffer, part->memory, copy, origin, region, 0)
                                : ENQUEUE(capturing, clEnqueueCopyBuffer, part->memory, copy, 0, 0, readback->bytes));
  return read_copy(capturing, copy, is_filled, readback);
}

static bool read_plainly(struct capturing *capturing, const struct part *part, const struct readback *readback) {
  static const size_t NO_ORIGIN[3];
  word to = (word)readback->rows.start, origin = (word)part->origin, region = (word)part->region;
  switch (part->kind) {
  case OF_BUFFER:
    return ENQUEUE(capturing, clEnqueueReadBuffer, part->memory, false, part->origin[0], readback->bytes, to);
  case OF_RECTANGLE:
    return ENQUEUE(capturing, clEnqueueReadBufferRect, part->memory, false, origin, (word)NO_ORIGIN, region,
                   part->row_pitch, part->slice_pitch, 0, 0, to);
  case OF_IMAGE: return ENQUEUE(capturing, clEnqueueReadImage, part->memory, false, origin, region, 0, 0, to);
  default: return ENQUEUE(capturing, clEnqueueSVMMemcpy, false, to, part->memory + part->origin[0], readback->bytes);
  }
}

/* The kernel is not kept, since it would keep the program's context alive. */
static bool read_by_kernel(struct capturing *capturing, const struct part *part, const struct readback *readback) {
  static const char *const SOURCE =
      "kernel void copy(global const uchar *from, global uchar *to) { to[get_global_id(0)] = from[get_global_id(0)]; }";
  struct library *library = capturing->library;
  word context = 0, device = 0;
  if (ask(library, clGetCommandQueueInfo, capturing->queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL) ||
      ask(library, clGetCommandQueueInfo, capturing->queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL))
    return false;
  word program = make_with(library, clCreateProgramWithSource, (word[FRAME_WORDS]){context, 1, (word)&SOURCE});
  if (!program) return false;
  word kernel = ASK(capturing, clBuildProgram, program, 1, (word)&device, (word) "")
                    ? 0
                    : make_with(library, clCreateKernel, (word[FRAME_WORDS]){program, (word) "copy"});
  word copy = kernel ? make_buffer(capturing, readback->bytes) : 0;
  bool is_filled = copy && !ASK(capturing, clSetKernelArg, kernel, 0, sizeof(word), (word)&part->memory) &&
                   !ASK(capturing, clSetKernelArg, kernel, 1, sizeof(word), (word)&copy) &&
                   ENQUEUE(capturing, clEnqueueNDRangeKernel, kernel, 1, 0, (word)&readback->bytes, 0);
  if (kernel) ASK(capturing, clReleaseKernel, kernel);
  ASK(capturing, clReleaseProgram, program);
  return read_copy(capturing, copy, is_filled, readback);
}

void read_part(struct capturing *capturing, struct purpose purpose, const struct part *part) {
  struct readback *readback = new_readback(capturing, purpose, (struct rows){NULL, bytes_of(part), 1, 1, 0, 0});
  if (!readback) return;
  bool is_enqueued = (part->is_hidden ? read_hidden : read_plainly)(capturing, part, readback);
  /* Arm's driver may let only kernels use imported memory. A callback must not wait for a build. */
  if (!is_enqueued && purpose.kind != PURPOSE_GOT && !local.called_back && kept_maker(part->memory).api == clImportMemoryARM)
    is_enqueued = read_by_kernel(capturing, part, readback);
  await(capturing, readback, is_enqueued);
}

void read_rows(struct capturing *capturing, struct purpose purpose, const struct rows *rows) {
  struct readback *readback = new_readback(capturing, purpose, *rows);
  if (!readback) return;
  word copy = make_buffer(capturing, readback->bytes);
  bool is_filled = copy && ENQUEUE(capturing, clEnqueueWriteBuffer, copy, false, 0, readback->bytes, (word)rows->start);
  await(capturing, readback, read_copy(capturing, copy, is_filled, readback));
}

void read_rows_now(struct purpose purpose, const struct rows *rows) {
  size_t bytes = rows->row_bytes * rows->count * rows->slices;
  char *pages = take_pages(purpose, bytes);
  if (!pages) return;
  store_contents(purpose, pages, pack(pages, rows));
  give_pages(pages, bytes);
}

void leave_readbacks(struct capturing *capturing, bool succeeded) {
  if (capturing->event) {
    ASK(capturing, clReleaseEvent, capturing->event);
    /* Oclgrind runs commands within a flush, which would then never return if one waits for a user event. */
    if (!local.called_back && !may_be_held_back()) ASK(capturing, clFlush, capturing->queue);
  }
  lock();
  for (struct readback *readback; (readback = capturing->readbacks); pending_end = &readback->next) {
    capturing->readbacks = readback->next;
    readback->next = NULL;
    if (!succeeded && readback->purpose.kind != PURPOSE_BEFORE) readback->window = 0;
    *pending_end = readback;
    pending_readbacks++;
  }
  unlock();
  capturing->event = 0;
}

/* False if the device has not got there yet. */
static bool collect(struct readback *readback) {
  int32_t state = CL_COMPLETE;
  if (ask(readback->library, clGetEventInfo, readback->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
          NULL))
    state = CL_INVALID_VALUE;
  if (state > CL_COMPLETE) return false;
  char *pages = (char *)readback->rows.start;
  if (readback->window && readback->window == local.window) {
    if (state == CL_COMPLETE) store_contents(readback->purpose, pages, pack(pages, &readback->rows));
    else lose_contents(readback->purpose, FAILED_UNREADABLE);
  }
  ask(readback->library, clReleaseEvent, readback->event, 0, 0, NULL, NULL);
  drop(readback);
  pending_readbacks--;
  return true;
}

/* Without `all`, it stops at the first that is unfinished, so that a long queue does not cost its length at each call. */
static void collect_once(bool all) {
  lock();
  struct readback *taken = pending, **link = &taken;
  *(pending_end = &pending) = NULL;
  unlock();
  for (bool looks = true; *link;) {
    struct readback *next = (*link)->next;
    if (looks && collect(*link)) *link = next;
    else link = &(*link)->next, looks = all;
  }
  if (!taken) return;
  lock();
  if (!(*link = pending)) pending_end = link;
  pending = taken;
  unlock();
}

void collect_readbacks(uint64_t patience_ns) {
  /* A driver may hold an event's lock while it calls back. */
  if (local.called_back || !pending_readbacks) return;
  collect_once(patience_ns);
  for (uint64_t until_ns = now_ns() + patience_ns; pending_readbacks && now_ns() < until_ns; collect_once(true)) nap();
}
