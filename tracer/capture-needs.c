#include "capture-needs.h"

#include "handles.h"
#include "kept.h"
#include "readback.h"

#include <sys/mman.h>

enum { MOST_ARGUMENTS = 512, MOST_WRITTEN = 512, MOST_MAPS = 1024, MOST_DEVICES = 16 };

/* Memory that kernels may have written. `through` is what they were given, which may be a part of it. */
static struct written {
  struct part whole;
  struct library *library;
  word through, queue;
  /* The thread that is enqueuing its readback. */
  const struct local *reader;
  /* It lies in the program's own memory, which may go as soon as the program's commands have finished. */
  bool is_borrowed;
} written[MOST_WRITTEN];

/* The maps for writing that are open. A frame may begin by unmapping one from before its stretch. */
static struct map {
  word memory;
  struct rows rows;
} maps[MOST_MAPS];

static uint32_t written_count, map_count;
static _Atomic uint32_t waits;
/* A read or a map may still be filling the host's memory. */
static _Atomic bool has_unwaited_reads;

void forget_needs(bool with_maps) {
  if (with_maps) map_count = 0;
  written_count = 0;
  has_unwaited_reads = true;
}

static struct purpose want(struct capturing *capturing, enum purpose_kind kind, word object) {
  capturing->wanted++;
  return (struct purpose){capturing->stretch, capturing->serial, kind, object};
}

/* The answer to a query, or 0. Every machine that the tracer runs on is little-endian. */
static uint64_t answer_to(struct library *library, enum api api, word handle, word query, size_t bytes) {
  uint64_t answer = 0;
  return ask(library, api, handle, query, bytes, &answer, NULL) ? 0 : answer;
}

static size_t image_size(struct library *library, word image, word query) {
  return answer_to(library, clGetImageInfo, image, query, sizeof(size_t));
}

static uint64_t memory_flags(struct library *library, word memory) {
  return answer_to(library, clGetMemObjectInfo, memory, CL_MEM_FLAGS, sizeof(uint64_t));
}

static uint32_t memory_type(struct library *library, word memory) {
  return answer_to(library, clGetMemObjectInfo, memory, CL_MEM_TYPE, sizeof(uint32_t));
}

static struct part range_of(int kind, word memory, size_t offset, size_t bytes) {
  return (struct part){kind, memory, {offset}, {bytes, 1, 1}, .unit_bytes = 1};
}

static struct part whole_of(struct library *library, word memory) {
  struct part whole =
      range_of(OF_BUFFER, memory, 0, answer_to(library, clGetMemObjectInfo, memory, CL_MEM_SIZE, sizeof(size_t)));
  whole.is_hidden = memory_flags(library, memory) & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS);
  uint32_t type = memory_type(library, memory);
  if (type == CL_MEM_OBJECT_BUFFER) return whole;
  whole.kind = OF_IMAGE;
  whole.unit_bytes = image_size(library, memory, CL_IMAGE_ELEMENT_SIZE);
  whole.region[0] = image_size(library, memory, CL_IMAGE_WIDTH);
  whole.region[1] =
      image_size(library, memory, type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT) ?: 1;
  whole.region[2] =
      image_size(library, memory, type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH) ?: 1;
  return whole;
}

static enum action action_of(word handle) {
  enum api api = kept_maker(handle).api;
  return api == APIS ? PLAIN : entry_points[api].action;
}

/* The program may pass anything that the driver would refuse, so only a known object is asked about. */
static bool is_memory(word handle) { return action_of(handle) == MAKE_BUFFER || action_of(handle) == MAKE_IMAGE; }

/* True for an object's first use in the stretch, and for shared memory's first after each wait. */
static bool is_first_use(const struct capturing *capturing, word key, bool is_shared) {
  uint32_t use = mix(mix(0, (uint64_t)local.window << 32 | capturing->stretch), is_shared ? waits : 0) | 1;
  lock();
  struct handle *handle = add_handle(key);
  bool is_first = handle && handle->captured_use != use;
  if (handle) handle->captured_use = use;
  unlock();
  return is_first;
}

static void describe_image(const struct capturing *capturing, word image, bool has_pitches) {
  struct library *library = capturing->library;
  NOTE(NOTE_IMAGE, capturing->serial, memory_type(library, image),
       has_pitches ? image_size(library, image, CL_IMAGE_ROW_PITCH) : 0,
       has_pitches ? image_size(library, image, CL_IMAGE_SLICE_PITCH) : 0, image);
}

/* It needs the lock. */
static struct written *find_written(word memory) {
  for (struct written *each = written; each < written + written_count; each++)
    if (each->whole.memory == memory && !each->reader) return each;
  return NULL;
}

static void note_written(const struct capturing *capturing, const struct part *whole, word through, bool is_borrowed) {
  lock();
  struct written *place = find_written(whole->memory);
  if (!place && written_count < MOST_WRITTEN) place = &written[written_count++];
  if (place) *place = (struct written){*whole, capturing->library, through, capturing->queue, NULL, is_borrowed};
  unlock();
}

static void forget_written(word memory) {
  lock();
  struct written *place = find_written(memory);
  if (place) place->whole.memory = 0;
  unlock();
}

/* What a command does to memory. */
enum use { DEVICE_READS, DEVICE_WRITES, KERNEL_MAY_WRITE, HOST_READS, HOST_WRITES };

static void use_whole(struct capturing *capturing, const struct part *whole, word through, enum use use, uint64_t bytes,
                      bool is_shared) {
  bool is_all = bytes == bytes_of(whole), is_replaced = is_all && (use == DEVICE_WRITES || use == HOST_WRITES);
  if (!bytes_of(whole)) return;
  if (is_first_use(capturing, whole->memory, is_shared) && !is_replaced)
    read_part(capturing, want(capturing, PURPOSE_BEFORE, whole->memory), whole);
  if (use == DEVICE_WRITES || use == KERNEL_MAY_WRITE)
    note_written(capturing, whole, through, is_shared || whole->kind == OF_SVM);
  else if (is_all && use != DEVICE_READS) forget_written(whole->memory);
}

/* Memory that none of OpenCL's own calls has made is imported. */
static bool is_shared(struct library *library, word memory) {
  enum api api = kept_maker(memory).api;
  bool is_own = api == clCreateBuffer || api == clCreateImage || api == clCreateImage2D || api == clCreateImage3D;
  return kept_maker(memory).is_imported || memory_flags(library, memory) & CL_MEM_USE_HOST_PTR ||
         !(is_own || api == clCreateBufferWithProperties || api == clCreateImageWithProperties || api == APIS);
}

static void use_memory(struct capturing *capturing, word memory, enum use use, uint64_t bytes) {
  struct library *library = capturing->library;
  if (use == KERNEL_MAY_WRITE && memory_flags(library, memory) & CL_MEM_READ_ONLY) use = DEVICE_READS;
  word root = memory;
  for (word parent;; root = parent) {
    parent = kept_maker(root).parent;
    if (memory_type(library, root) != CL_MEM_OBJECT_BUFFER)
      describe_image(capturing, root, parent || memory_flags(library, root) & CL_MEM_USE_HOST_PTR);
    if (!parent) break;
  }
  struct part whole = whole_of(library, root);
  use_whole(capturing, &whole, memory, use, bytes, is_shared(library, root));
}

/* False if the address is the host's own. */
static bool use_svm(struct capturing *capturing, word address, enum use use, uint64_t bytes) {
  struct allocation found = kept_allocation(address);
  struct part whole = range_of(OF_SVM, found.start, 0, found.bytes);
  if (found.start) use_whole(capturing, &whole, found.start, use, bytes, false);
  return found.start;
}

static void take_code(struct capturing *capturing, word program) {
  struct library *library = capturing->library;
  size_t sizes[MOST_DEVICES] = {0}, count = 0, device = 0;
  enum api api = kept_maker(program).api;
  bool is_il = (api == clCreateProgramWithIL || api == clCreateProgramWithILKHR) &&
               !ask(library, clGetProgramInfo, program, CL_PROGRAM_IL, 0, NULL, sizes) && *sizes;
  if (!is_il) ask(library, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &count);
  while (device < MOST_DEVICES - 1 && !sizes[device]) device++;
  /* Some drivers write every device's binary, even where there is no place for it. */
  size_t bytes = 0;
  for (size_t i = 0; i < MOST_DEVICES; i++) bytes += sizes[i];
  char *pages = bytes ? map_pages(bytes) : NULL, *places[MOST_DEVICES], *next = pages;
  if (!pages) return;
  for (size_t i = 0; i < MOST_DEVICES; next += sizes[i++]) places[i] = next;
  if (is_il ? !ask(library, clGetProgramInfo, program, CL_PROGRAM_IL, bytes, pages, NULL)
            : !ask(library, clGetProgramInfo, program, CL_PROGRAM_BINARIES, count, places, NULL))
    store_contents(want(capturing, is_il ? PURPOSE_IL : PURPOSE_BINARY, program), pages, sizes[device]);
  munmap(pages, bytes);
}

void take_released_code(struct capturing *capturing, word program) {
  enum api api = kept_maker(program).api;
  bool has_code = api == clCreateProgramWithBinary || api == clCreateProgramWithIL || api == clCreateProgramWithILKHR;
  if (has_code && kept_maker(program).references == 1 && is_first_use(capturing, program, false))
    take_code(capturing, program);
}

static void describe_sampler(const struct capturing *capturing, word sampler) {
  uint64_t answers[3];
  for (size_t i = 0; i < LENGTH(answers); i++)
    answers[i] = answer_to(capturing->library, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS + i, 4);
  NOTE(NOTE_SAMPLER, capturing->serial, answers[0], answers[1], answers[2], sampler);
}

static void take_launch(struct capturing *capturing, word kernel) {
  if (action_of(kernel) != MAKE_KERNEL && action_of(kernel) != MAKE_KERNELS) return;
  word program = answer_to(capturing->library, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM, sizeof program);
  if (program && kept_maker(program).api != clCreateProgramWithSource && is_first_use(capturing, program, false))
    take_code(capturing, program);
  word values[MOST_ARGUMENTS];
  for (size_t i = 0, count = kept_pointers(kernel, values, LENGTH(values)); i < count; i++) {
    if (is_memory(values[i])) use_memory(capturing, values[i], KERNEL_MAY_WRITE, 0);
    else if (action_of(values[i]) == MAKE_SAMPLER) describe_sampler(capturing, values[i]);
    else use_svm(capturing, values[i], KERNEL_MAY_WRITE, 0);
  }
}

/* Pitches have no roles. They follow the region, and the host's origin follows the memory's. */
static const word *pitches_of(const struct call *call) { return &ARGUMENT(call, REGION) + 1; }
static const size_t *host_origin_of(const struct call *call) { return (const size_t *)(&ARGUMENT(call, ORIGIN))[1]; }

static bool is_host_rectangle(const struct call *call) {
  return call->api == clEnqueueReadBufferRect || call->api == clEnqueueWriteBufferRect;
}

/* The part of the call's OBJECT that it touches. It is empty if that cannot be right. */
static struct part part_of(const struct call *call) {
  struct part part = whole_of(call->binding->library, ARGUMENT(call, OBJECT));
  uint64_t most_bytes = bytes_of(&part);
  const size_t *origin = (const size_t *)ARGUMENT(call, ORIGIN), *region = (const size_t *)ARGUMENT(call, REGION);
  part.is_hidden = false;
  if (!takes(call, REGION)) {
    part.origin[0] = ARGUMENT(call, OFFSET), part.region[0] = ARGUMENT(call, BYTES);
  } else {
    for (int i = 0; i < 3; i++) part.origin[i] = origin ? origin[i] : 0, part.region[i] = region ? region[i] : 0;
    if (is_host_rectangle(call))
      part.kind = OF_RECTANGLE, part.row_pitch = pitches_of(call)[0], part.slice_pitch = pitches_of(call)[1];
  }
  if ((double)part.region[0] * part.region[1] * part.region[2] * part.unit_bytes > most_bytes) part.region[0] = 0;
  return part;
}

/* The layers of a one-dimensional array are a slice apart. */
static struct rows rows_of(const struct call *call, const struct part *part, word start, size_t row, size_t slice) {
  struct rows rows = {(const char *)start, part->region[0] * part->unit_bytes, part->region[1], part->region[2], 0, 0};
  bool is_layered = part->kind == OF_IMAGE && memory_type(call->binding->library, part->memory) == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  rows.row_pitch = is_layered && slice ? slice : row ?: rows.row_bytes;
  rows.slice_pitch = slice ?: rows.row_pitch * rows.count;
  return rows;
}

static void take_given(const struct call *call, struct capturing *capturing, const struct part *part) {
  const word *pitches = takes(call, REGION) ? pitches_of(call) + (is_host_rectangle(call) ? 2 : 0) : (word[2]){0};
  struct rows rows = rows_of(call, part, ARGUMENT(call, HOST), pitches[0], pitches[1]);
  const size_t *origin = is_host_rectangle(call) ? host_origin_of(call) : (size_t[3]){0};
  bool overlaps = rows.row_pitch < rows.row_bytes || (rows.slices > 1 && rows.slice_pitch < rows.row_pitch * rows.count);
  if (!rows.start || !origin || overlaps) return;
  rows.start += origin[0] + origin[1] * rows.row_pitch + origin[2] * rows.slice_pitch;
  read_rows(capturing, want(capturing, PURPOSE_GIVEN, 0), &rows);
}

void take_unmap(const struct call *call, struct capturing *capturing) {
  struct map found = {0};
  const char *start = (const char *)(ARGUMENT(call, HOST) | ARGUMENT(call, SVM));
  lock();
  for (struct map *map = maps; map < maps + map_count && !found.rows.start; map++)
    if (map->rows.start == start && map->memory == ARGUMENT(call, OBJECT)) found = *map, *map = maps[--map_count];
  unlock();
  if (!capturing->queue) return;
  if (found.rows.start && has_unwaited_reads) read_rows(capturing, want(capturing, PURPOSE_GIVEN, 0), &found.rows);
  else if (found.rows.start) read_rows_now(want(capturing, PURPOSE_GIVEN, 0), &found.rows);
}

static void take_svm(const struct call *call, struct capturing *capturing) {
  word to = ARGUMENT(call, SVM), from = ARGUMENT(call, OTHER_SVM), bytes = ARGUMENT(call, BYTES);
  bool is_map = call->entry->action == MAP;
  if (is_map) from = to, to = 0;
  struct allocation source = kept_allocation(from), target = kept_allocation(to);
  if (!bytes || (source.start && bytes > source.bytes) || (target.start && bytes > target.bytes)) return;
  use_svm(capturing, from, target.start ? DEVICE_READS : HOST_READS, bytes);
  use_svm(capturing, to, from && !source.start ? HOST_WRITES : DEVICE_WRITES, bytes);
  struct part part = range_of(OF_SVM, from, 0, bytes);
  if (source.start && !target.start && !(is_map && flags_of(call) & CL_MAP_WRITE_INVALIDATE_REGION))
    read_part(capturing, want(capturing, PURPOSE_GOT, 0), &part);
  if (target.start && from && !source.start)
    read_rows(capturing, want(capturing, PURPOSE_GIVEN, 0), &(struct rows){(const char *)from, bytes, 1, 1, 0, 0});
}

static bool is_read(const struct call *call) {
  return call->api == clEnqueueReadBuffer || call->api == clEnqueueReadBufferRect || call->api == clEnqueueReadImage ||
         call->entry->action == MAP;
}

/* The source of a write that the driver refuses need not outlast the call, nor be as long as the call says. */
static bool is_refused_write(const struct call *call, const struct part *part) {
  struct library *library = call->binding->library;
  if (memory_flags(library, part->memory) & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) return true;
  return part->kind == OF_BUFFER && part->origin[0] > whole_of(library, part->memory).region[0] - part->region[0];
}

static void take_transfer(const struct call *call, struct capturing *capturing) {
  struct part part = part_of(call);
  if (takes(call, HOST) && !is_read(call) && is_refused_write(call, &part)) return;
  /* The region of a copy from an image is in the source's pixels. */
  uint64_t bytes = call->api == clEnqueueCopyImageToBuffer ? 0 : bytes_of(&part);
  if (is_memory(ARGUMENT(call, OTHER))) use_memory(capturing, ARGUMENT(call, OTHER), DEVICE_READS, 0);
  use_memory(capturing, part.memory, is_read(call) ? HOST_READS : takes(call, HOST) ? HOST_WRITES : DEVICE_WRITES, bytes);
  if (!bytes || flags_of(call) & CL_MAP_WRITE_INVALIDATE_REGION) return;
  if (is_read(call)) read_part(capturing, want(capturing, PURPOSE_GOT, 0), &part);
  else if (takes(call, HOST)) take_given(call, capturing, &part);
}

void take_needs(const struct call *call, struct capturing *capturing) {
  if (call->api == clEnqueueNDRangeKernel || call->api == clEnqueueTask) take_launch(capturing, ARGUMENT(call, OBJECT));
  else if (takes(call, SVM)) take_svm(call, capturing);
  else if (is_memory(ARGUMENT(call, OBJECT))) take_transfer(call, capturing);
}

static void note_pitches(const struct call *call, const struct capturing *capturing, const size_t *mapped) {
  const word *given = pitches_of(call);
  if (is_host_rectangle(call)) {
    const size_t *origin = host_origin_of(call) ?: (size_t[3]){0};
    NOTE(NOTE_PITCHES, capturing->serial, given[0], given[1], 0, 0, given[2], given[3], origin[0], origin[1], origin[2]);
  } else if (call->api == clEnqueueCopyBufferRect) {
    NOTE(NOTE_PITCHES, capturing->serial, given[2], given[3], given[0], given[1], 0, 0, 0, 0, 0);
  } else if (call->api == clEnqueueMapImage) {
    NOTE(NOTE_PITCHES, capturing->serial, 0, 0, 0, 0, mapped[0], mapped[1], 0, 0, 0);
  } else if (takes(call, HOST)) {
    NOTE(NOTE_PITCHES, capturing->serial, 0, 0, 0, 0, given[0], given[1], 0, 0, 0);
  }
}

static void note_map(const struct call *call, struct capturing *capturing, const size_t *mapped) {
  if (!(flags_of(call) & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))) return;
  struct part part = takes(call, SVM) ? range_of(OF_SVM, 0, 0, ARGUMENT(call, BYTES)) : part_of(call);
  struct rows rows = rows_of(call, &part, ARGUMENT(call, SVM) ?: call->result, mapped[0], mapped[1]);
  lock();
  bool has_room = map_count < MOST_MAPS;
  if (has_room && bytes_of(&part)) maps[map_count++] = (struct map){ARGUMENT(call, OBJECT), rows};
  unlock();
  if (!has_room) lose_contents(want(capturing, PURPOSE_GIVEN, 0), FAILED_MEMORY);
}

/* New memory holds nothing worth reading, unless it came with contents. */
static void note_new_memory(const struct call *call, struct capturing *capturing) {
  word made = call->result, parent = kept_maker(made).parent;
  if (call->entry->action == MAKE_IMAGE) describe_image(capturing, made, parent || flags_of(call) & CL_MEM_USE_HOST_PTR);
  if (call->entry->action == MAKE_SVM || !(ARGUMENT(call, HOST) || parent || is_shared(capturing->library, made)))
    is_first_use(capturing, made, false);
}

void note_outcome(const struct call *call, struct capturing *capturing) {
  enum action action = call->entry->action;
  size_t mapped[2] = {0};
  for (int i = 0; i < 2 && call->api == clEnqueueMapImage; i++)
    if (pitches_of(call)[i]) mapped[i] = *(const size_t *)pitches_of(call)[i];
  if (action == MAP) note_map(call, capturing, mapped);
  if (!capturing->serial) return;
  if (takes(call, REGION)) note_pitches(call, capturing, mapped);
  if (action == MAKE_BUFFER || action == MAKE_IMAGE || action == MAKE_SVM) note_new_memory(call, capturing);
  if (action == MAKE_SAMPLER) describe_sampler(capturing, call->result);
  bool has_waited = action == WAIT || SMALL_ARGUMENT(call, BLOCKING);
  if (has_waited) waits++;
  if (has_waited || is_read(call) || takes(call, OTHER_SVM)) has_unwaited_reads = !has_waited;
}

/* On a queue that is out of order, a marker stands for all that came before. */
static void read_result(struct capturing *capturing, const struct written *result) {
  struct capturing own = {capturing->stretch, capturing->serial, result->library, result->queue, .event = 0};
  uint64_t properties = answer_to(own.library, clGetCommandQueueInfo, own.queue, CL_QUEUE_PROPERTIES, sizeof properties);
  if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE &&
      ask(own.library, clEnqueueMarkerWithWaitList, own.queue, 0, 0, &own.event, NULL))
    return;
  read_part(&own, (struct purpose){own.stretch, own.serial, PURPOSE_AFTER, result->whole.memory}, &result->whole);
  leave_readbacks(&own, true);
}

bool take_results(struct capturing *capturing, bool with_borrowed) {
  bool has_borrowed = false;
  lock();
  for (uint32_t i = 0; i < written_count; i++) {
    struct written result = written[i];
    if (!result.whole.memory || result.reader || (result.is_borrowed && !with_borrowed)) continue;
    has_borrowed |= result.is_borrowed;
    written[i].reader = &local;
    unlock();
    read_result(capturing, &result);
    lock();
    if (written[i].reader == &local) written[i] = (struct written){0};
  }
  while (written_count && !written[written_count - 1].whole.memory) written_count--;
  unlock();
  return has_borrowed;
}

void note_release(const struct call *call) {
  word key = ARGUMENT(call, OBJECT) | ARGUMENT(call, SVM);
  if (call->entry->action == RELEASE && kept_maker(key).references > 1) return;
  lock();
  /* Memory that is released while it is mapped is never unmapped, and its handle may come again. */
  for (uint32_t i = map_count; i-- > 0;)
    if (key && (maps[i].memory ?: (word)maps[i].rows.start) == key) maps[i] = maps[--map_count];
  for (uint32_t i = 0; i < written_count; i++) {
    struct written *each = &written[i];
    while (each->whole.memory && (each->whole.memory == key || each->through == key || each->queue == key ||
                                  (takes(call, SVMS) && each->whole.kind == OF_SVM))) {
      if (each->reader && each->reader != &local && !local.called_back) unlock(), nap(), lock();
      else *each = (struct written){0};
    }
  }
  unlock();
}
