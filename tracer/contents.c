/* An upload's source is compared with what the same place held at its last upload. Fingerprints stay in this table,
   and only "same" or "changed" is recorded. Nothing is read but what the driver has accepted or has mapped. */
#include "contents.h"

enum {
  /* A smaller upload costs a round trip to the driver, whatever it holds. */
  PAGE_BYTES = 4096,
  PLACES = 4096,
  /* A sample is both ends, where headers and counters lie, and a word in each KiB or at so many even steps. */
  END_BYTES = 64,
  LEAST_STEP_BYTES = 1024,
  MOST_STEPS = 128,
  /* A source that seems not to change is read whole at two uploads in a row, once. That is left out for a source so
     large, or so slow at its start, that it would hold the program up: uncached memory takes over 10 ns a byte. */
  MOST_WHOLE_BYTES = 64 << 20,
  MOST_NS_PER_BYTE = 4,
  CL_MEM_COPY_HOST_PTR = 1 << 5,
  CL_MAP_WRITING = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION,
  CL_IMPORT_TYPE_ARM = 0x40b2,
  CL_IMPORT_TYPE_HOST_ARM = 0x40b3,
  CL_MEM_DEVICE_HANDLE_LIST_KHR = 0x2051,
  FIRST_EXTERNAL_HANDLE = 0x2060,
  LAST_EXTERNAL_HANDLE = 0x2067,
};

/* The padding between rows is never read. */
struct source {
  const char *start;
  size_t row_bytes, rows, pitch;
};

/* A place that has changed between its two whole readings is DOUBTED, since samples may not show how it changes. */
enum trust { SAMPLED, READ_WHOLE, TRUSTED, DOUBTED };

static struct place {
  word address;
  size_t bytes;
  uint64_t sample, whole;
  enum trust trust;
} places[PLACES];

/* The maps for writing that the host has waited for, and has not given back. */
static struct mapping {
  word address, memory;
  size_t bytes;
} mappings[PLACES / 16];

/* Shared virtual memory may be given as a host's array, although the host cannot read it. */
static _Atomic bool has_device_pointers;

static uint64_t word_at(const char *address) {
  uint64_t value;
  memcpy(&value, address, sizeof value);
  return value;
}

static uint64_t sample_of(const struct source *source) {
  const char *end = source->start + (source->rows - 1) * source->pitch + source->row_bytes;
  size_t bytes = source->rows * source->row_bytes, last = source->row_bytes - sizeof(uint64_t);
  uint64_t hash = 1;
  for (size_t at = 0; at < END_BYTES; at += sizeof hash)
    hash = mix(mix(hash, word_at(source->start + at)), word_at(end - END_BYTES + at));
  /* An odd step does not keep to one column of a picture. */
  size_t step = MAX(bytes / MOST_STEPS, LEAST_STEP_BYTES) | 1;
  for (size_t at = step; at < bytes; at += step)
    hash = mix(hash, word_at(source->start + at / source->row_bytes * source->pitch + MIN(at % source->row_bytes, last)));
  return hash;
}

/* Fletcher's two sums, which keep up with memory. Any one changed word shows in the first. */
static uint64_t sum_of(uint64_t hash, const char *start, size_t bytes) {
  uint64_t sum = 0, sums = 0;
  for (size_t at = 0; at + sizeof sum <= bytes; at += sizeof sum) sums += sum += word_at(start + at);
  return mix(mix(mix(hash, sum), sums), word_at(start + bytes - sizeof sum));
}

static uint64_t whole_of(const struct source *source) {
  uint64_t hash = 1;
  for (size_t row = 0; row < source->rows; row++)
    hash = sum_of(hash, source->start + row * source->pitch, source->row_bytes);
  return hash;
}

/* The faster of two tries counts, since the thread may lose its core in one. */
static bool is_quick_to_read(const struct source *source) {
  size_t bytes = MIN(source->row_bytes, PAGE_BYTES);
  if (source->rows * source->row_bytes > MOST_WHOLE_BYTES) return false;
  for (int tries = 0; tries < 2; tries++) {
    uint64_t start_ns = now_ns();
    volatile uint64_t hash = sum_of(0, source->start, bytes);
    (void)hash;
    if (now_ns() - start_ns <= MOST_NS_PER_BYTE * bytes) return true;
  }
  return false;
}

static enum contents judge(struct place *place, const struct source *source) {
  uint64_t before = place->sample;
  place->sample = sample_of(source);
  bool is_same = place->sample == before;
  if (place->trust == READ_WHOLE) {
    is_same = is_same && whole_of(source) == place->whole;
    place->trust = is_same ? TRUSTED : DOUBTED;
  } else if (place->trust == SAMPLED && is_same) {
    place->trust = is_quick_to_read(source) ? READ_WHOLE : TRUSTED;
    if (place->trust == READ_WHOLE) place->whole = whole_of(source);
  }
  return !is_same ? CONTENTS_CHANGED : place->trust == DOUBTED ? CONTENTS_UNKNOWN : CONTENTS_SAME;
}

static void compare(struct call *call, struct source source) {
  size_t bytes = source.rows * source.row_bytes;
  if (!call->recorder || has_device_pointers || !source.start || bytes <= PAGE_BYTES) return;
  if (source.pitch == source.row_bytes) source = (struct source){source.start, bytes, 1, bytes};
  if (source.row_bytes < END_BYTES || source.pitch < source.row_bytes) return;
  uint64_t start_ns = now_ns();
  word address = (word)source.start;
  struct place *shared = &places[mix(mix(0, address), bytes) % PLACES];
  lock();
  struct place place = *shared;
  unlock();
  enum trust before = place.trust;
  if (place.address == address && place.bytes == bytes) call->contents = judge(&place, &source);
  else place = (struct place){address, bytes, sample_of(&source), 0, SAMPLED};
  lock();
  *shared = place;
  unlock();
  uint64_t own_ns = now_ns() - start_ns;
  call->recorder->stream.unreported_ns += own_ns;
  if (before == READ_WHOLE || place.trust == READ_WHOLE) call->recorder->scheduling.tracer_ns += own_ns;
}

static struct source range_of(word address, size_t bytes) {
  return (struct source){(const char *)address, bytes, 1, bytes};
}

/* The places of the host's origin and pitches among a call's arguments, which have no roles. */
enum { RECT_ORIGIN = 4, RECT_PITCH = 8, IMAGE_PITCH = 5, IMAGE_SLICE_PITCH = 6 };

static struct source source_of_write(const struct call *call) {
  const char *host = (const char *)ARGUMENT(call, HOST);
  const size_t *region = (const size_t *)ARGUMENT(call, REGION);
  if (call->api == clEnqueueWriteBuffer) return range_of((word)host, ARGUMENT(call, BYTES));
  struct source none = {0};
  if (!region || !host) return none;
  if (call->api == clEnqueueWriteBufferRect) {
    const size_t *origin = (const size_t *)call->frame[RECT_ORIGIN];
    size_t pitch = call->frame[RECT_PITCH] ? call->frame[RECT_PITCH] : region[0];
    if (!origin || origin[2] || region[2] != 1) return none;
    return (struct source){host + origin[1] * pitch + origin[0], region[0], region[1], pitch};
  }
  size_t pixel_bytes = 0;
  if (call->frame[IMAGE_SLICE_PITCH] || ask(call->binding->library, clGetImageInfo, ARGUMENT(call, OBJECT),
                                            CL_IMAGE_ELEMENT_SIZE, sizeof pixel_bytes, &pixel_bytes, NULL))
    return none;
  size_t row_bytes = region[0] * pixel_bytes;
  return (struct source){host, row_bytes, region[1] * region[2], call->frame[IMAGE_PITCH] ?: row_bytes};
}

static struct mapping *mapping_at(word address) { return &mappings[mix(0, address) % LENGTH(mappings)]; }

static void note_map(const struct call *call) {
  bool is_filled = SMALL_ARGUMENT(call, BLOCKING) && flags_of(call) & CL_MAP_WRITING;
  lock();
  *mapping_at(call->result) = (struct mapping){call->result, ARGUMENT(call, OBJECT), is_filled ? ARGUMENT(call, BYTES) : 0};
  unlock();
}

void watch_unmap(struct call *call) {
  word address = ARGUMENT(call, HOST);
  lock();
  struct mapping mapping = *mapping_at(address);
  if (mapping.address == address) *mapping_at(address) = (struct mapping){0};
  unlock();
  if (mapping.address == address && mapping.memory == ARGUMENT(call, OBJECT))
    compare(call, range_of(address, mapping.bytes));
}

static enum contents import_of_arm(const word *pair) {
  for (; pair && pair[0]; pair += 2)
    if (pair[0] == CL_IMPORT_TYPE_ARM && pair[1] != CL_IMPORT_TYPE_HOST_ARM) return IMPORTS_HANDLE;
  return IMPORTS_HOST;
}

/* Each property has one value, but for the list of devices, which ends with a 0. */
static enum contents import_of_properties(const uint64_t *list) {
  for (; list && *list; list += 2) {
    if (*list >= FIRST_EXTERNAL_HANDLE && *list <= LAST_EXTERNAL_HANDLE) return IMPORTS_HANDLE;
    if (*list == CL_MEM_DEVICE_HANDLE_LIST_KHR)
      while (list[1]) list++;
  }
  return IMPORTS_NOTHING;
}

void watch_contents(struct call *call) {
  switch (call->api) {
  case clEnqueueWriteBuffer:
  case clEnqueueWriteBufferRect:
  case clEnqueueWriteImage:
    /* The source of a write that waits for an event may not be ready. */
    if (call->recorder && (SMALL_ARGUMENT(call, BLOCKING) || !SMALL_ARGUMENT(call, COUNT)))
      compare(call, source_of_write(call));
    return;
  case clCreateBufferWithProperties:
  case clCreateImageWithProperties:
    call->contents = import_of_properties((const uint64_t *)call->frame[1]);
    /* fall through */
  case clCreateBuffer:
    if (flags_of(call) & CL_MEM_COPY_HOST_PTR) compare(call, range_of(ARGUMENT(call, HOST), ARGUMENT(call, BYTES)));
    return;
  case clImportMemoryARM: call->contents = import_of_arm((const word *)ARGUMENT(call, IMPORT_PROPERTIES)); return;
  case clEnqueueMapBuffer:
  case clEnqueueMapImage: return note_map(call);
  case clSVMAlloc:
  case clSVMAllocARM: has_device_pointers = true; return;
  case clGetExtensionFunctionAddress:
  case clGetExtensionFunctionAddressForPlatform:
    if (call->result && strstr((const char *)ARGUMENT(call, NAME), "MemAlloc")) has_device_pointers = true;
    return;
  default: return;
  }
}
