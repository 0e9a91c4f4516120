#include "call.h"

/* A fill of an image has no size for its colour. */
enum { COLOUR_BYTES = 16, LONGEST_LIST = 1 << 16 };

struct image_shape {
  uint32_t type;
  size_t width, height, depth, array_size, row_pitch, slice_pitch;
  uint32_t mip_levels, samples;
  word memory;
};

/* The program may pass anything that the driver would refuse, so only what a driver would read is read. */
static inline __attribute__((always_inline)) void add_argument(struct fields *fields, const struct call *call,
                                                               const struct recorded *argument) {
  enum role role = argument->role;
  word value = call->frame[argument->word];
  const word *list = (const word *)value;
  uint32_t count = call->frame[argument->count_word];
  size_t bytes;
  if (count > LONGEST_LIST) count = 0;
  if (!value && role != VALUE && role != FLAGS) return;
  switch (role) {
  case FLAGS: return add_number(fields, FLAGS, flags_of(call));
  case QUERY: return add_number(fields, FLAGS, (uint32_t)value);
  case INDEX: return add_number(fields, OFFSET, (uint32_t)value);
  case BLOCKING: return add_number(fields, BLOCKING, (uint32_t)value != 0);
  case PROPERTIES: return add_number(fields, FLAGS, queue_flags((const uint64_t *)value));
  case WAITS:
  case SVMS: return add_list(fields, role, list, count);
  case QUEUES: return add_list(fields, QUEUE, list, MIN(count, 1));
  case OBJECTS: return add_list(fields, OBJECT, list, count);
  case OTHERS: return add_list(fields, OTHER, list, count);
  case GLOBAL_OFFSET:
  case GLOBAL:
  case LOCAL:
    return add_list(fields, role, list, SMALL_ARGUMENT(call, DIMENSIONS) <= 3 ? SMALL_ARGUMENT(call, DIMENSIONS) : 0);
  case ORIGIN:
  case OTHER_ORIGIN:
  case REGION: return add_list(fields, role, list, 3);
  case SUB_REGION: return add_number(fields, OFFSET, list[0]), add_number(fields, BYTES, list[1]);
  case IMAGE_SHAPE: return add_number(fields, OTHER, ((const struct image_shape *)value)->memory);
  case OPTIONS:
  case NAME: return add_text(fields, role, (const char *)value);
  case NAMES:
    for (uint32_t i = 0; i < count; i++) add_text(fields, NAME, (const char *)list[i]);
    return;
  case VALUE:
    bytes = value ? ARGUMENT(call, BYTES) : 0;
    break;
  case PATTERN:
    bytes = takes(call, PATTERN_BYTES) ? ARGUMENT(call, PATTERN_BYTES) : COLOUR_BYTES;
    break;
  default: return add_number(fields, role, value);
  }
  /* The usual sizes are spelt out, so that the compiler copies them without a call. */
  if (bytes == 4) add_bytes(fields, role, list, 4);
  else if (bytes == 8) add_bytes(fields, role, list, 8);
  else if (bytes <= TRUSTED_VALUE_BYTES) add_bytes(fields, role, list, bytes);
}

void add_arguments(const struct call *call, struct fields *fields) {
  for (const struct recorded *each = call->entry->recorded; each->role; each++) add_argument(fields, call, each);
}

int record_arguments(const struct call *call) {
  struct recorder *recorder = call->recorder;
  struct fields *fields = &recorder->fields;
  fields->count = 0;
  add_arguments(call, fields);

  const uint64_t *words = fields->words;
  uint64_t api_and_count = (uint64_t)(call->api + 1) << 32 | fields->count, hash = api_and_count;
  for (size_t i = 0; i < fields->count; i++) hash = (hash << 7 | hash >> 57) + words[i];
  uint8_t number = mix(0, hash) >> 56;
  struct slot *slot = &recorder->slots[number];
  uint64_t difference = slot->api_and_count ^ api_and_count;
  for (size_t i = 0; i < MIN(fields->count, SLOT_WORDS); i++) difference |= slot->words[i] ^ words[i];
  if (!difference) return number;

  if (!write_record(&recorder->stream, RECORD_ARGUMENTS, number, call->api, words, fields->count)) return -1;
  slot->api_and_count = fields->count <= SLOT_WORDS ? api_and_count : 0;
  memcpy(slot->words, words, MIN(fields->count, SLOT_WORDS) * sizeof *words);
  return number;
}
