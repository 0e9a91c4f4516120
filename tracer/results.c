#include "call.h"
#include "kernel-info.h"

enum { LONGEST_ANSWER_BYTES = 1 << 16 };

/* Adds the driver's answer to a query, and gives it for as long as no other field is added. Null if there is none. */
static const void *add_info(const struct call *call, enum api api, word handle, uint16_t query) {
  struct library *library = call->binding->library;
  struct fields *fields = &local.recorder->fields;
  size_t bytes = 0, before = fields->count;
  if (ask(library, api, handle, query, 0, NULL, &bytes) || !bytes || bytes > LONGEST_ANSWER_BYTES) return NULL;
  void *answer = add_field(fields, INFO, query, bytes);
  if (answer && !ask(library, api, handle, query, bytes, answer, NULL)) return answer;
  fields->count = before;
  return NULL;
}

static void describe_device(const struct call *call, word device) {
  static const uint16_t QUERIES[] = {
      CL_DEVICE_NAME,           CL_DEVICE_VENDOR,            CL_DRIVER_VERSION,
      CL_DEVICE_IMAGE_SUPPORT,  CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT,
      CL_DEVICE_EXTENSIONS,     CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_HOST_UNIFIED_MEMORY,
      CL_DEVICE_GLOBAL_MEM_SIZE, CL_DEVICE_PROFILING_TIMER_RESOLUTION,
  };
  for (size_t i = 0; i < LENGTH(QUERIES); i++) add_info(call, clGetDeviceInfo, device, QUERIES[i]);
  const uint64_t *type = add_info(call, clGetDeviceInfo, device, CL_DEVICE_TYPE);
  bool is_cpu = type && (*type & CL_DEVICE_TYPE_CPU);
  const uint32_t *units = add_info(call, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
  if (is_cpu && units) note_cpu_device(*units);
  const char *version = add_info(call, clGetDeviceInfo, device, CL_DEVICE_VERSION);
  if (version && strncmp(version, "OpenCL 1", 8)) add_info(call, clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES);
  word platform = 0;
  if (ask(call->binding->library, clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL))
    return;
  add_info(call, clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  add_info(call, clGetPlatformInfo, platform, CL_PLATFORM_VERSION);
}

/* Asking serves every way of making an image, those from OpenGL and EGL too. */
static void describe_image(const struct call *call, word image) {
  static const uint16_t QUERIES[] = {CL_IMAGE_FORMAT, CL_IMAGE_ELEMENT_SIZE, CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT,
                                     CL_IMAGE_DEPTH};
  for (size_t i = 0; i < LENGTH(QUERIES); i++) add_info(call, clGetImageInfo, image, QUERIES[i]);
  const uint32_t *type = add_info(call, clGetMemObjectInfo, image, CL_MEM_TYPE);
  if (type && (*type == CL_MEM_OBJECT_IMAGE1D_ARRAY || *type == CL_MEM_OBJECT_IMAGE2D_ARRAY))
    add_info(call, clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE);
}

static void add_sources(const struct call *call, struct fields *fields) {
  const char *const *sources = (const char *const *)ARGUMENT(call, SOURCES);
  const size_t *lengths = (const size_t *)ARGUMENT(call, LENGTHS);
  for (uint32_t i = 0; sources && i < SMALL_ARGUMENT(call, COUNT); i++)
    if (sources[i]) add_bytes(fields, SOURCES, sources[i], lengths && lengths[i] ? lengths[i] : strlen(sources[i]));
}

static uint64_t digest_of(const char *data, size_t bytes) {
  uint64_t hash = 1, piece;
  for (; bytes >= sizeof piece; data += sizeof piece, bytes -= sizeof piece) {
    memcpy(&piece, data, sizeof piece);
    hash = mix(hash, piece);
  }
  piece = 0;
  memcpy(&piece, data, bytes);
  return mix(mix(hash, piece), bytes);
}

/* A program that has no source is known in another trace by this. Of several devices' binaries, the first will do. */
static void add_digest(const struct call *call, struct fields *fields) {
  const char *const *binaries = (const char *const *)ARGUMENT(call, BINARIES), *il = (const char *)ARGUMENT(call, IL);
  const size_t *lengths = (const size_t *)ARGUMENT(call, LENGTHS);
  if (il) add_number(fields, DIGEST, digest_of(il, ARGUMENT(call, BYTES)));
  else if (binaries && lengths && SMALL_ARGUMENT(call, COUNT) && *binaries)
    add_number(fields, DIGEST, digest_of(*binaries, *lengths));
}

/* A library that caches a binary makes its program from that next time, so the query's value is the binary's digest.
   Only the size that the program has just been told is sure to fit its memory. */
static void add_fetched_digest(const struct call *call, struct fields *fields) {
  struct recorder *recorder = call->recorder;
  word sized = recorder->sized_program, program = ARGUMENT(call, OBJECT);
  recorder->sized_program = 0;
  if (call->api != clGetProgramInfo || call->status != CL_SUCCESS) return;
  const word *answer = (const word *)ARGUMENT(call, ANSWER);
  if (!answer || ARGUMENT(call, ANSWER_ROOM) < sizeof *answer) return;
  uint32_t query = SMALL_ARGUMENT(call, QUERY);
  if (query == CL_PROGRAM_BINARY_SIZES) recorder->sized_program = program, recorder->binary_bytes = *answer;
  if (query == CL_PROGRAM_BINARIES && program == sized && *answer && recorder->binary_bytes)
    add_number(fields, VALUE, digest_of((const char *)*answer, recorder->binary_bytes));
}

void add_made(const struct call *call, word made) {
  struct fields *fields = &local.recorder->fields;
  add_number(fields, MADE, made);
  switch (call->entry->action) {
  case MAKE_QUEUE: return describe_device(call, ARGUMENT(call, DEVICE));
  case MAKE_BUFFER:
  case MAKE_PIPE:
    /* An import may ask for a whole allocation by the largest size. */
    if (!ARGUMENT(call, BYTES) || ARGUMENT(call, BYTES) == SIZE_MAX)
      add_info(call, clGetMemObjectInfo, made, CL_MEM_SIZE);
    return;
  case MAKE_IMAGE: return describe_image(call, made);
  case MAKE_PROGRAM: return add_sources(call, fields), add_digest(call, fields);
  case MAKE_KERNEL:
  case MAKE_KERNELS:
    if (!takes(call, NAME)) add_info(call, clGetKernelInfo, made, CL_KERNEL_FUNCTION_NAME);
    return;
  default: return;
  }
}

void add_long_value(const struct call *call, struct fields *fields) {
  if (ARGUMENT(call, VALUE) && ARGUMENT(call, BYTES) > TRUSTED_VALUE_BYTES)
    add_bytes(fields, VALUE, (const void *)ARGUMENT(call, VALUE), ARGUMENT(call, BYTES));
}

void record_results(const struct call *call) {
  struct fields *fields = &call->recorder->fields;
  fields->count = 0;
  if (call->result && (takes(call, ERROR) || call->entry->action == MAKE_SVM || call->gives_unrecorded))
    add_made(call, call->result);
  if (call->untimed) add_number(fields, UNTIMED, call->untimed);
  if (call->status == CL_SUCCESS) {
    const word *event = (const word *)ARGUMENT(call, EVENT_OUT), *kernels = (const word *)ARGUMENT(call, KERNELS_OUT);
    if (event && event != &call->own_event) add_number(fields, EVENT_OUT, *event);
    if (call->contents) add_number(fields, CONTENTS, call->contents);
    if (call->timed_on) add_number(fields, TICKET, call->ticket);
    for (uint32_t i = 0; i < kernels_made(call); i++) add_made(call, kernels[i]);
    add_long_value(call, fields);
    if (call->api == clEnqueueNDRangeKernel || call->api == clEnqueueTask) add_kernel_info(call, fields);
  }
  add_fetched_digest(call, fields);
  if (call->status != CL_SUCCESS) add_build_log(call, fields);
  if (call->counts_usage) add_bytes(fields, USAGE, call->usage, sizeof call->usage);
  if (fields->count) write_record(&call->recorder->stream, RECORD_RESULTS, 0, 0, fields->words, fields->count);
}
