#include "sampling.h"

#include "fallback.h"
#include "handles.h"

enum {
  /* A command that takes this long is timed every time. An event costs up to a tenth of it. */
  LONG_NS = 100000,
  EVENT_NS = LONG_NS / 10,
  /* A kind is sampled only after so many short times in a row, or after more if it has been very long. */
  FIRST_FEW = 4,
  MOST_PROOFS = 256,
  /* The mean interval between samples grows with the kind's count, up to this. */
  SPARSEST = 256,
  /* A kind that comes less often than this is timed every time, within a budget for all such kinds together. In a
     shorter frame, even one event shows. */
  RARE_NS = 2000000,
  RARE_BUDGET_NS = 500000,
  RARE_BURST = 32,
  /* What a wait may take for each untimed command beyond its own time, and beyond them all. */
  LAUNCH_NS = 25000,
  SURPRISE_NS = 300000,
  /* Drivers put off allocation until the first use. */
  LARGE_BYTES = 64 << 10,
  /* A queue that nothing drains does not pile up more events than this. */
  MOST_HELD = 4096,
  KINDS = 4096,
  WAYS = 4,
};

/* A kernel at one work size, or one kind of transfer in one size class, on one queue. */
static struct kind {
  uint64_t key, last_ns;
  uint32_t count, recent_ns;
  uint16_t proofs_wanted, until_sample;
  uint8_t surprises_seen;
  bool was_rare;
} kinds[KINDS];

static uint64_t serial, rare_budget_at_ns;
static _Atomic uint64_t untimed_ns;
static _Atomic uint8_t surprises;

static uint64_t size_class(uint64_t bytes) { return bytes ? 64 - __builtin_clzll(bytes) : 0; }

/* The kind's place, or else that of the neighbour that has gone unused for longest. */
static struct kind *place_of(uint64_t key) {
  struct kind *set = &kinds[key % (KINDS / WAYS) * WAYS], *oldest = set;
  for (struct kind *kind = set; kind < set + WAYS; kind++) {
    if (kind->key == key) return kind;
    if (kind->last_ns < oldest->last_ns) oldest = kind;
  }
  return oldest;
}

static uint64_t kind_of(const struct call *call, const struct queue *queue, const struct handle *object) {
  const size_t *region = (const size_t *)ARGUMENT(call, REGION);
  const size_t *global = (const size_t *)ARGUMENT(call, GLOBAL), *group = (const size_t *)ARGUMENT(call, LOCAL);
  uint64_t bytes = region ? (uint64_t)region[0] * region[1] * region[2] : ARGUMENT(call, BYTES);
  uint64_t key = mix(mix((word)queue, call->api << 8 | size_class(bytes)), object ? object->identity : 0);
  uint32_t dimensions = SMALL_ARGUMENT(call, DIMENSIONS);
  for (uint32_t i = 0; global && dimensions <= 3 && i < dimensions; i++)
    key = mix(key, global[i] ^ (uint64_t)(group ? group[i] : 0) << 40);
  return key;
}

static bool take_first_use(struct handle *handle) {
  if (!handle || !handle->unused) return false;
  handle->unused = false;
  return true;
}

static bool afford_rare(uint64_t at_ns) {
  if (rare_budget_at_ns > at_ns + RARE_BURST * RARE_BUDGET_NS) return false;
  rare_budget_at_ns = MAX(rare_budget_at_ns, at_ns) + RARE_BUDGET_NS;
  return true;
}

static bool is_due(uint64_t key, uint64_t at_ns, bool first_use) {
  struct kind *kind = place_of(key);
  uint8_t surprises_now = atomic_load_explicit(&surprises, memory_order_relaxed);
  if (kind->key != key) *kind = (struct kind){.key = key, .proofs_wanted = FIRST_FEW};
  bool rare = at_ns > kind->last_ns + RARE_NS;
  bool due = kind->proofs_wanted || kind->surprises_seen != surprises_now ||
             (rare && kind->was_rare && afford_rare(at_ns));
  if (first_use && !due) charge_watching(EVENT_NS, at_ns), due = true;
  kind->surprises_seen = surprises_now;
  kind->was_rare = rare;
  kind->last_ns = at_ns;
  kind->count += kind->count < UINT32_MAX;
  if (!kind->until_sample--) {
    /* At random, or a loop whose length shares a factor with the interval would show only some of its commands. */
    kind->until_sample = mix(mix(key, ++serial), key) % (2 * MIN(kind->count, SPARSEST));
    due = true;
  }
  if (!due) {
    uint64_t so_far_ns = atomic_load_explicit(&untimed_ns, memory_order_relaxed);
    atomic_store_explicit(&untimed_ns, so_far_ns + kind->recent_ns + LAUNCH_NS, memory_order_relaxed);
  }
  return due;
}

void choose_timing(struct call *call) {
  if (ring->device_times == TIMES_OFF) return;
  lock();
  struct queue *queue = find_queue(queue_of(call));
  if (queue && queue->timed) {
    struct handle *object = find_handle(ARGUMENT(call, OBJECT) | ARGUMENT(call, SVM));
    call->is_described = object && object->described_in_window == local.window;
    bool first_use = take_first_use(object) || call->counts_usage;
    first_use |= queue->times_next;
    queue->times_next = false;
    first_use |= take_first_use(find_handle(ARGUMENT(call, OTHER) | ARGUMENT(call, OTHER_SVM)));
    call->kind = kind_of(call, queue, object);
    if (ring->device_times == TIMES_ALL ||
        (is_due(call->kind, call->recorder->stream.clock_ns, first_use) && queue->held < MOST_HELD)) {
      call->timed_on = queue;
      call->ticket = ++serial;
    }
  } else if (queue && queue->told_in_window != local.window) {
    queue->told_in_window = local.window;
    call->untimed = queue->untimed;
  }
  unlock();
  if (call->timed_on && !ARGUMENT(call, EVENT_OUT)) ARGUMENT(call, EVENT_OUT) = (word)&call->own_event;
}

void learn_duration(uint64_t key, uint64_t device_ns) {
  struct kind *kind = place_of(key);
  if (kind->key != key) return;
  kind->recent_ns = MIN(device_ns, LONG_NS);
  if (device_ns >= LONG_NS)
    kind->proofs_wanted = MAX(kind->proofs_wanted, MIN(FIRST_FEW + device_ns / LONG_NS, MOST_PROOFS));
  else if (kind->proofs_wanted) kind->proofs_wanted--;
}

void learn_from_call(uint64_t host_ns, uint64_t timed_ns, bool waited) {
  uint64_t expected_ns = atomic_load_explicit(&untimed_ns, memory_order_relaxed);
  bool surprising = expected_ns && host_ns > expected_ns + timed_ns + SURPRISE_NS;
  if (surprising) surprises++;
  if (surprising || waited) atomic_store_explicit(&untimed_ns, 0, memory_order_relaxed);
}

static void note_made(word key, struct handle facts) {
  struct handle *handle = add_handle(key);
  if (!handle) return;
  facts.key = key;
  facts.kept = handle->kept;
  facts.last_queue = handle->last_queue;
  *handle = facts;
}

/* A kernel that is made anew in every frame stays one kind. */
static uint64_t kernel_identity(const struct call *call) {
  const struct handle *origin = find_handle(ARGUMENT(call, OTHER));
  uint64_t identity = origin ? origin->identity : 0;
  for (const char *letter = (const char *)ARGUMENT(call, NAME); letter && *letter; letter++)
    identity = mix(identity, *letter);
  return identity;
}

static uint64_t memory_bytes(const struct call *call) {
  size_t bytes = ARGUMENT(call, BYTES);
  if (!bytes) ask(call->binding->library, clGetMemObjectInfo, call->result, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
  return bytes;
}

static void note_argument(const struct call *call) {
  word value = ARGUMENT(call, OTHER_SVM);
  if (ARGUMENT(call, VALUE) && ARGUMENT(call, BYTES) == sizeof value)
    memcpy(&value, (void *)ARGUMENT(call, VALUE), sizeof value);
  if (!value) return;
  lock();
  struct handle *memory = find_handle(value), *kernel;
  if (memory && memory->never_an_argument && (kernel = find_handle(ARGUMENT(call, OBJECT)))) {
    memory->never_an_argument = false;
    kernel->unused = true;
  }
  unlock();
}

static void note_semaphore_wait(const struct call *call) {
  lock();
  struct queue *queue = find_queue(ARGUMENT(call, QUEUE));
  if (queue) queue->times_next = true;
  unlock();
}

/* A program that is built again, with other options, gives other kernels under the same names. */
static void note_build(const struct call *call) {
  lock();
  note_made(ARGUMENT(call, OBJECT), (struct handle){.identity = mix(0, ++serial)});
  unlock();
}

void note_objects(const struct call *call) {
  enum action action = call->entry->action;
  if (action == SET_ARGUMENT) note_argument(call);
  if (call->api == clEnqueueWaitSemaphoresKHR) note_semaphore_wait(call);
  if (call->api == clBuildProgram) note_build(call);
  if (action < MAKE_BUFFER || action == MAKE_EVENT) return;
  uint64_t bytes = action <= MAKE_SVM ? memory_bytes(call) : 0;
  if (action <= MAKE_SVM) note_protected_memory(call);
  bool large = bytes >= LARGE_BYTES && (!call->recorder || note_allocation(bytes, call->end_ns));
  const word *kernels = (const word *)ARGUMENT(call, KERNELS_OUT);
  lock();
  if (action <= MAKE_SVM)
    note_made(call->result,
              (struct handle){.identity = size_class(bytes), .unused = large, .never_an_argument = large});
  if (action == MAKE_PROGRAM) note_made(call->result, (struct handle){.identity = mix(0, ++serial)});
  if (action == MAKE_KERNEL) note_made(call->result, (struct handle){.identity = kernel_identity(call)});
  if (action == MAKE_COMMAND_BUFFER)
    note_made(call->result, (struct handle){.identity = ++serial, .queue = find_queue(queue_of(call))});
  for (uint32_t i = 0; i < kernels_made(call); i++) note_made(kernels[i], (struct handle){.identity = mix(0, ++serial)});
  unlock();
}
