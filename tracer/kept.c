#include "kept.h"

#include "handles.h"

#include <sys/mman.h>

/* A call that made an object, or a setting: a build, an argument or a map, which lasts no longer than its object. */
struct kept {
  /* All are listed in the order of their calls. */
  struct kept *previous, *next;
  /* An object's first setting, or a setting's next. */
  struct kept *setting;
  /* An object's handle. For a setting, what tells it from the others: an index, or a mapped address. */
  word key;
  /* An object stays while the program holds it, or while one that was made from it stays. */
  uint32_t references, children;
  uint32_t api, written_in_window;
  bool is_imported;
  uint32_t argument_words, result_words, parents;
  /* The fields of its arguments, those of its results, and its parents. */
  uint64_t words[];
};

static struct pool pools[] = {{128, NULL}, {256, NULL}, {512, NULL}, {1024, NULL}, {2048, NULL}, {4096, NULL}};
static struct kept all = {.previous = &all, .next = &all};
/* Every call in the list has been written in this window. */
static uint32_t whole_in_window;
static _Atomic bool made_events, made_svm;

static size_t bytes_for(size_t words) { return sizeof(struct kept) + words * sizeof(uint64_t); }

/* Null for a size that gets pages of its own. */
static struct pool *pool_for(size_t bytes) {
  for (struct pool *pool = pools; pool < pools + LENGTH(pools); pool++)
    if (bytes <= pool->item_bytes) return pool;
  return NULL;
}

static uint64_t *parents_of(struct kept *kept) { return kept->words + kept->argument_words + kept->result_words; }

static struct kept *object_of(word key) {
  struct handle *handle = find_handle(key);
  return handle ? handle->kept : NULL;
}

static void drop(struct kept *kept) {
  kept->previous->next = kept->next;
  kept->next->previous = kept->previous;
  size_t bytes = bytes_for(kept->argument_words + kept->result_words + kept->parents);
  if (pool_for(bytes)) pool_give(pool_for(bytes), kept);
  else munmap(kept, bytes);
}

static void drop_if_unused(struct kept *object) {
  if (object->references || object->children) return;
  if (object_of(object->key) == object) find_handle(object->key)->kept = NULL;
  for (struct kept *setting; (setting = object->setting); drop(setting)) object->setting = setting->setting;
  for (uint32_t i = 0; i < object->parents; i++) {
    struct kept *parent = (struct kept *)(word)parents_of(object)[i];
    if (parent) parent->children--, drop_if_unused(parent);
  }
  drop(object);
}

static void drop_setting(struct kept *object, word key) {
  struct kept **link = &object->setting;
  while (*link && (*link)->key != key) link = &(*link)->setting;
  struct kept *setting = *link;
  if (setting) *link = setting->setting, drop(setting);
}

/* Copies the calling thread's fields, of which the first so many are the arguments. Null if there is no memory. */
static struct kept *add(const struct call *call, word key, size_t argument_words, size_t parents) {
  const struct fields *fields = &local.recorder->fields;
  size_t bytes = bytes_for(fields->count + parents);
  struct kept *kept = pool_for(bytes) ? pool_take(pool_for(bytes)) : map_pages(bytes);
  if (!kept) return NULL;
  *kept = (struct kept){.previous = all.previous, .next = &all, .key = key, .api = call->api, .parents = parents};
  kept->written_in_window = call->recorder ? local.window : 0;
  kept->is_imported = call->contents >= IMPORTS_HOST;
  kept->argument_words = argument_words;
  kept->result_words = fields->count - argument_words;
  memcpy(kept->words, fields->words, fields->count * sizeof *fields->words);
  all.previous = all.previous->next = kept;
  if (!call->recorder) whole_in_window = 0;
  return kept;
}

static size_t gather_arguments(const struct call *call) {
  struct fields *fields = &local.recorder->fields;
  fields->count = 0;
  add_arguments(call, fields);
  return fields->count;
}

/* A program is linked from several. Anything else is made from one object at most. */
static size_t list_origins(const struct call *call, const word **origins, word *one) {
  const word *listed = (const word *)ARGUMENT(call, OTHERS), *queues = (const word *)ARGUMENT(call, QUEUES);
  *one = ARGUMENT(call, OTHER) | ARGUMENT(call, OBJECT) | (queues ? *queues : 0);
  *origins = listed ? listed : one;
  return listed ? SMALL_ARGUMENT(call, COUNT) : *one != 0;
}

static void keep_object(const struct call *call, word made) {
  size_t argument_words = gather_arguments(call);
  add_made(call, made);
  const word *origins;
  word one;
  size_t parents = list_origins(call, &origins, &one);
  lock();
  struct handle *handle = add_handle(made);
  struct kept *object = handle ? add(call, made, argument_words, parents) : NULL;
  for (size_t i = 0; object && i < parents; i++) {
    struct kept *parent = object_of(origins[i]);
    parents_of(object)[i] = (word)parent;
    if (parent) parent->children++;
  }
  struct kept *former = handle ? handle->kept : NULL;
  if (object) object->references = 1;
  if (handle) handle->kept = object;
  if (former) former->references = 0, drop_if_unused(former);
  unlock();
}

static void keep_setting(const struct call *call, word key) {
  size_t argument_words = gather_arguments(call);
  if (takes(call, ERROR)) add_made(call, call->result);
  add_long_value(call, &local.recorder->fields);
  lock();
  struct kept *object = object_of(ARGUMENT(call, OBJECT) | ARGUMENT(call, SVM));
  if (object) drop_setting(object, key);
  struct kept *setting = object ? add(call, key, argument_words, 0) : NULL;
  if (setting) setting->setting = object->setting, object->setting = setting;
  unlock();
}

static void count(word key, int change) {
  struct kept *object = object_of(key);
  if (!object || (change < 0 && !object->references)) return;
  object->references += change;
  drop_if_unused(object);
}

void count_kept_references(const struct call *call) {
  enum action action = call->entry->action;
  if (action != RETAIN && action != RELEASE && action != FREE && action != UNMAP) return;
  word key = ARGUMENT(call, OBJECT) | ARGUMENT(call, SVM);
  const word *freed = (const word *)ARGUMENT(call, SVMS);
  /* clEnqueueSVMFree has two counts, and that of its pointers is the first. */
  uint32_t freed_count = freed ? call->frame[call->entry->word_of[SVMS] - 1] : 0;
  lock();
  if (action != UNMAP) count(key, action == RETAIN ? 1 : -1);
  else if (object_of(key)) drop_setting(object_of(key), ARGUMENT(call, HOST) | ARGUMENT(call, SVM));
  for (uint32_t i = 0; i < freed_count; i++) count(freed[i], -1);
  unlock();
}

void keep_call(const struct call *call) {
  enum action action = call->entry->action;
  bool is_build = call->api == clBuildProgram || call->api == clCompileProgram;
  bool makes = (action >= MAKE_CONTEXT && action != MAKE_EVENT) || call->gives_unrecorded;
  if (action == MAKE_EVENT) made_events = true;
  if (action == MAKE_SVM) made_svm = true;
  if (!(makes || is_build || action == SET_ARGUMENT || action == MAP) || !own_recorder()) return;
  if (action == MAP) keep_setting(call, takes(call, SVM) ? ARGUMENT(call, SVM) : call->result);
  else if (!makes) keep_setting(call, SMALL_ARGUMENT(call, INDEX));
  else if (action != MAKE_KERNELS) keep_object(call, call->result);
  for (uint32_t i = 0; i < kernels_made(call); i++) keep_object(call, ((const word *)ARGUMENT(call, KERNELS_OUT))[i]);

  /* The window opened while the driver was in this call. */
  uint32_t window = open_window();
  if (call->recorder || !window || is_stopped()) return;
  if (local.window == window) write_kept_calls(local.recorder);
  else join_window(window);
}

bool has_made_events(void) { return made_events; }

/* The first field with the tag, from its head on; null if there is none. */
static const uint64_t *field_of(const struct kept *kept, enum role tag) {
  const uint64_t *end = kept->words + kept->argument_words + kept->result_words;
  for (const uint64_t *field = kept->words; field < end; field += 1 + ((*field >> 32) + 7) / 8)
    if ((uint16_t)*field == tag) return field;
  return NULL;
}

static uint64_t number_of(const struct kept *kept, enum role tag) {
  const uint64_t *field = field_of(kept, tag);
  return field && *field >> 32 ? field[1] : 0;
}

struct maker kept_maker(word handle) {
  struct maker maker = {.api = APIS};
  lock();
  const struct kept *object = object_of(handle);
  if (object) {
    maker = (struct maker){object->api, object->references, number_of(object, OTHER), 0, object->is_imported};
    const uint64_t *name = field_of(object, NAME) ?: field_of(object, INFO);
    for (size_t i = 0; name && i < ((*name >> 32) + 7) / 8; i++) maker.name = mix(maker.name, name[1 + i]);
  }
  unlock();
  return maker;
}

struct allocation kept_allocation(word address) {
  struct allocation found = {0};
  lock();
  for (const struct kept *kept = all.next; made_svm && !found.start && kept != &all; kept = kept->next)
    if (entry_points[kept->api].action == MAKE_SVM && address - kept->key < number_of(kept, BYTES))
      found = (struct allocation){kept->key, number_of(kept, BYTES)};
  unlock();
  return found;
}

/* A clone has its original's arguments too. */
size_t kept_pointers(word kernel, word *values, size_t room) {
  size_t count = 0;
  lock();
  for (struct kept *object = object_of(kernel); object;
       object = object->api == clCloneKernel ? (struct kept *)(word)*parents_of(object) : NULL)
    for (const struct kept *setting = object->setting; setting && count < room; setting = setting->setting) {
      word value = number_of(setting, BYTES) == sizeof value ? number_of(setting, VALUE) : number_of(setting, OTHER_SVM);
      if (value) values[count++] = value;
    }
  unlock();
  return count;
}

static bool write_one(struct stream *stream, const struct kept *kept) {
  const uint64_t *results = kept->words + kept->argument_words, references = kept->references;
  return write_record(stream, RECORD_ARGUMENTS, 0, kept->api, kept->words, kept->argument_words) &&
         (!kept->result_words || write_record(stream, RECORD_RESULTS, 0, 0, results, kept->result_words)) &&
         write_record(stream, RECORD_EARLIER, 0, 0, &references, 1);
}

void write_kept_calls(struct recorder *recorder) {
  struct stream *stream = &recorder->stream;
  uint64_t start_ns = now_ns(), unreported_ns = stream->unreported_ns;
  recorder->slots[0].api_and_count = 0;
  lock();
  for (struct kept *kept = all.next; whole_in_window != stream->window && kept != &all; kept = kept->next) {
    if (kept->written_in_window != stream->window && !write_one(stream, kept)) break;
    kept->written_in_window = stream->window;
  }
  whole_in_window = stream->window;
  unlock();
  stream->unreported_ns = unreported_ns + now_ns() - start_ns;
}
