/* Unwinding reads only a few words of the stack, and gives the same answer for as long as those are the same. So a
   thread remembers them, and a call from a known place merely compares them. */
#include "stacks.h"

#include "process.h"
#include "python.h"
#include "stack-bounds.h"

enum {
  /* These are the innermost. Libraries put a few dozen between a program's own code and OpenCL. */
  MOST_FRAMES = 64,
  /* A frame has its return address, and perhaps a frame pointer and a stored CFA. */
  MOST_CHECKS = 3 * MOST_FRAMES,
  /* The numbers of a stream's stacks and modules. Half may go to whole stacks, and a quarter more to lone frames. */
  NUMBERS = 1 << 14,
  /* Once the numbers run out, they are given anew only after so many calls for each. That keeps stacks that never
     repeat from filling the recording. */
  CALLS_PER_NUMBER = 32,
  /* A call may be its function's last instruction, and lies at least so far before its return address. On armhf the
     lowest bit stands for Thumb code. */
  CALL_BYTES = sizeof(word) == 4 ? 2 : 1,
  RULES = 1 << 10,
  GUESSES = 1 << 11,
  WAYS = 4,
  LAYOUT_BYTES = 1 << 20,
};

typedef uint16_t stack_number;
enum { NO_STACK, UNTOLD = UINT16_MAX };

/* A word that unwinding read, at an offset from the stack pointer. */
struct __attribute__((packed, aligned(4))) check {
  uint32_t offset;
  word value;
};

/* One way in which a stack lies in memory. */
struct layout {
  uint64_t script;
  struct registers caller;
  stack_number number;
  uint8_t check_count;
  /* A bit for each of the caller's frame pointers that was followed. */
  uint8_t pointers_used;
  bool is_foreign;
  struct check checks[];
};

struct stacks {
  uint32_t generation, numbers_used, layout_bytes;
  uint64_t calls;
  /* The last call's stack tells apart the many that may have one return address and depth. */
  stack_number last;
  uint64_t last_script;
  /* For a capture: the lines of recent scripts' stacks. */
  struct script_lines {
    uint64_t script, lines;
  } script_lines[SLOTS];
  /* The stack that the reader gives to the calls of each slot. */
  stack_number of_slot[SLOTS];
  /* These are 1 more than an offset in `layouts`, the latest first. */
  uint32_t guesses[GUESSES][WAYS];
  /* The frames of the stack that is being unwound. */
  struct frame {
    const struct module *module;
    uint64_t serial;
    word address;
  } frames[MOST_FRAMES];
  struct known_rule {
    word address;
    struct frame frame;
    struct unwind_rule rule;
  } rules[RULES];
  /* A hash of what has each number. */
  uint64_t hashes[NUMBERS];
  _Alignas(8) char layouts[LAYOUT_BYTES];
};

static void forget_layouts(struct stacks *stacks) {
  memset(stacks->guesses, 0, sizeof stacks->guesses);
  stacks->layout_bytes = 0;
}

void forget_stacks(struct recorder *recorder) {
  struct stacks *stacks = recorder->stacks;
  if (!stacks) return;
  forget_layouts(stacks);
  memset(stacks->hashes, 0, sizeof stacks->hashes);
  stacks->numbers_used = stacks->calls = stacks->last = 0;
  for (size_t i = 0; i < SLOTS; i++) stacks->of_slot[i] = UNTOLD;
}

/* A return address may carry a signature. This instruction does nothing on a processor that has none. */
static word without_signature(word address) {
#ifdef __aarch64__
  register word link __asm__("x30") = address;
  __asm__("hint #7" : "+r"(link));
  return link;
#else
  return address;
#endif
}

/* Null for an address that is in no module's code. */
static const struct known_rule *rule_at(struct stacks *stacks, word address) {
  struct known_rule *known = &stacks->rules[mix(0, address) % RULES];
  if (known->address != address) {
    word within_call = address - CALL_BYTES;
    lock();
    const struct module *module = module_at(within_call);
    *known = (struct known_rule){.address = address};
    if (module) {
      known->frame = (struct frame){module, module->serial, address - module->base};
      known->rule = find_rule(module, within_call);
    }
    unlock();
  }
  return known->frame.module ? known : NULL;
}

struct walk {
  struct layout *layout;
  struct stack_bounds bounds;
  word stack_pointer;
  /* Where each frame pointer is stored, or 0 while it is the caller's own, or 1 if it is lost. */
  word stored_at[FRAME_POINTERS];
};

static bool read_word(struct walk *walk, word address, word *value) {
  struct layout *layout = walk->layout;
  if (!holds_word(&walk->bounds, address)) return false;
  *value = *(const word *)address;
  layout->checks[layout->check_count++] = (struct check){address - layout->caller.stack_pointer, *value};
  return true;
}

/* A frame pointer is read only where it is followed, since elsewhere its register holds anything. */
static bool read_frame_pointer(struct walk *walk, int which, word *value) {
  if (walk->stored_at[which]) return read_word(walk, walk->stored_at[which], value);
  walk->layout->pointers_used |= 1 << which;
  *value = walk->layout->caller.frame_pointers[which];
  return true;
}

/* Goes to the caller's frame, and gives its return address; 0 if there is none. */
static word step(struct walk *walk, const struct unwind_rule *rule) {
  word base = walk->stack_pointer, address;
  if (rule->base == LAST_FRAME || !base) return 0;
  if (rule->base >= FROM_FRAME_POINTER && !read_frame_pointer(walk, rule->base - FROM_FRAME_POINTER, &base)) return 0;
  word cfa = base + rule->cfa_offset;
  if (rule->is_indirect && !read_word(walk, cfa, &cfa)) return 0;
  if (cfa <= walk->stack_pointer || !read_word(walk, cfa + rule->return_offset, &address)) return 0;
  for (int i = 0; i < FRAME_POINTERS; i++) {
    bool is_at_base = rule->saved[i] == SAVED_AT_FRAME_POINTER && rule->base == FROM_FRAME_POINTER;
    if (rule->saved[i] == SAVED_AT_CFA || is_at_base)
      walk->stored_at[i] = (is_at_base ? base : cfa) + rule->saved_offsets[i];
    else if (rule->saved[i] != UNCHANGED) walk->stored_at[i] = 1;
  }
  walk->stack_pointer = cfa;
  return address;
}

/* Fills in the layout's checks and the frames, and counts those. A script's frames replace its interpreter's. */
static size_t unwind(struct stacks *stacks, struct layout *layout) {
  word stack_pointer = layout->caller.stack_pointer, address = layout->caller.return_address;
  struct walk walk = {layout, stack_bounds(stack_pointer), stack_pointer, {0}};
  layout->is_foreign = walk.bounds.is_foreign;
  const struct known_rule *known;
  size_t count = 0;
  while (address && (known = rule_at(stacks, without_signature(address)))) {
    if (count && layout->script && known->frame.module->is_interpreter) break;
    stacks->frames[count++] = known->frame;
    address = count < MOST_FRAMES ? step(&walk, &known->rule) : 0;
  }
  return count;
}

/* The number that a hash has, or else a free one. No hash is 0. */
static stack_number number_of(const struct stacks *stacks, uint64_t hash) {
  stack_number number = hash >> 32 & (NUMBERS - 1);
  while (number == NO_STACK || (stacks->hashes[number] && stacks->hashes[number] != hash))
    number = (number + 1) % NUMBERS;
  return number;
}

static uint64_t hash_of(const struct stacks *stacks, size_t count, uint64_t script) {
  uint64_t hash = mix(script, count);
  for (const struct frame *frame = stacks->frames; frame < stacks->frames + count; frame++)
    hash = mix(hash, frame->serial << 40 ^ frame->address);
  return hash | 1;
}

static bool write_numbered(struct recorder *recorder, enum record type, stack_number number, uint64_t hash) {
  if (!write_record(&recorder->stream, type, 0, number, recorder->fields.words, recorder->fields.count)) return false;
  recorder->stacks->hashes[number] = hash;
  recorder->stacks->numbers_used++;
  return true;
}

static uint64_t module_hash(const struct frame *frame) { return mix(0, frame->serial) << 1 | 2; }

static bool write_module(struct recorder *recorder, const struct frame *frame) {
  stack_number number = number_of(recorder->stacks, module_hash(frame));
  if (recorder->stacks->hashes[number]) return true;
  recorder->fields.count = 0;
  lock();
  bool is_open = frame->module->serial == frame->serial;
  size_t bytes;
  const void *id = is_open ? build_id(frame->module, &bytes) : NULL;
  if (is_open) add_text(&recorder->fields, NAME, frame->module->path);
  if (id) add_bytes(&recorder->fields, DIGEST, id, bytes);
  unlock();
  return is_open && write_numbered(recorder, RECORD_MODULE, number, module_hash(frame));
}

/* The number of the first so many frames, which are written if they are new and fewer than `most` numbers are used. */
static stack_number write_stack(struct recorder *recorder, size_t count, uint64_t script, uint32_t most) {
  struct stacks *stacks = recorder->stacks;
  uint64_t hash = hash_of(stacks, count, script);
  stack_number number = number_of(stacks, hash);
  if (stacks->hashes[number]) return number;
  if (stacks->numbers_used >= most || (!count && !script)) return NO_STACK;
  for (size_t i = 0; i < count; i++)
    if (!write_module(recorder, &stacks->frames[i])) return NO_STACK;
  recorder->fields.count = 0;
  uint64_t *words = add_field(&recorder->fields, TABLE, 0, count * sizeof *words);
  for (size_t i = 0; words && i < count; i++)
    words[i] = (uint64_t)number_of(stacks, module_hash(&stacks->frames[i])) << 48 | stacks->frames[i].address;
  if (script) add_script_frames(&recorder->fields, SOURCES);
  number = number_of(stacks, hash);
  return write_numbered(recorder, RECORD_STACK, number, hash) ? number : NO_STACK;
}

static __attribute__((noinline)) uint64_t learn_stack(struct recorder *recorder, const struct registers *caller,
                                                      uint64_t script, uint32_t *guesses) {
  struct stacks *stacks = recorder->stacks;
  uint64_t start_ns = now_ns(), unreported_ns = recorder->stream.unreported_ns;
  if (stacks->numbers_used >= NUMBERS / 2 && stacks->calls >= NUMBERS * CALLS_PER_NUMBER) forget_stacks(recorder);
  if (stacks->layout_bytes + sizeof(struct layout) + MOST_CHECKS * sizeof(struct check) > LAYOUT_BYTES)
    forget_layouts(stacks);
  struct layout *layout = (struct layout *)(stacks->layouts + stacks->layout_bytes);
  *layout = (struct layout){.script = script, .caller = *caller};
  size_t count = unwind(stacks, layout);
  layout->number = write_stack(recorder, count, script, NUMBERS / 2);
  if (layout->number == NO_STACK) layout->number = write_stack(recorder, MIN(count, 1), 0, NUMBERS / 4 * 3);

  for (int way = WAYS - 1; way > 0; way--) guesses[way] = guesses[way - 1];
  guesses[0] = stacks->layout_bytes + 1;
  stacks->layout_bytes += (sizeof *layout + layout->check_count * sizeof *layout->checks + 7) & -8;
  stacks->last = layout->number;
  uint64_t own_ns = now_ns() - start_ns;
  recorder->stream.unreported_ns = unreported_ns + own_ns;
  return own_ns;
}

/* Wrong tables may have led past the end of a coroutine's stack, into memory that has since been freed. */
static __attribute__((noinline)) bool foreign_words_hold(const struct layout *layout) {
  word page = (layout->caller.stack_pointer - 1) / LEAST_PAGE_BYTES;
  for (const struct check *check = layout->checks; check < layout->checks + layout->check_count; check++) {
    word address = layout->caller.stack_pointer + check->offset;
    if ((address / LEAST_PAGE_BYTES != page && !is_readable(address)) || *(const word *)address != check->value)
      return false;
    page = address / LEAST_PAGE_BYTES;
  }
  return true;
}

/* The words are compared in the order in which unwinding read them, so none is read that unwinding would not read. */
static inline bool still_holds(const struct layout *layout, const struct registers *caller, uint64_t script) {
  word stack_pointer = caller->stack_pointer;
  if (layout->caller.return_address != caller->return_address || layout->caller.stack_pointer != stack_pointer ||
      layout->script != script)
    return false;
  for (int i = 0; i < FRAME_POINTERS; i++)
    if (layout->pointers_used >> i & 1 && layout->caller.frame_pointers[i] != caller->frame_pointers[i]) return false;
  if (layout->is_foreign) return foreign_words_hold(layout);
  for (const struct check *check = layout->checks, *end = check + layout->check_count; check < end; check++)
    if (*(const word *)(stack_pointer + check->offset) != check->value) return false;
  return true;
}

static inline bool guess_stack(struct stacks *stacks, const struct registers *caller, uint64_t script,
                               const uint32_t *guesses) {
  for (int way = 0; way < WAYS && guesses[way]; way++) {
    const struct layout *layout = (const struct layout *)(stacks->layouts + guesses[way] - 1);
    if (still_holds(layout, caller, script)) return stacks->last = layout->number, true;
  }
  return false;
}

/* The linker gives these, which bound the tracer's code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden"))), etext[] __attribute__((visibility("hidden")));

uint64_t record_stack(struct recorder *recorder, const struct registers *caller, uint8_t slot) {
  if (!recorder->stacks && !(recorder->stacks = map_pages(sizeof(struct stacks)))) return 0;
  struct stacks *stacks = recorder->stacks;
  /* A callback that ends by jumping to OpenCL leaves no frame, so its first instruction stands for it. */
  struct registers callback;
  if (local.called_back &&
      without_signature(caller->return_address) - (word)__ehdr_start < (word)(etext - __ehdr_start))
    callback = (struct registers){.return_address = local.callback + CALL_BYTES}, caller = &callback;
  uint32_t generation = atomic_load_explicit(&module_generation, memory_order_acquire);
  if (stacks->generation != generation) {
    stacks->generation = generation;
    memset(stacks->rules, 0, sizeof stacks->rules);
    forget_layouts(stacks);
  }
  stacks->calls++;
  uint64_t script = stacks->last_script = script_key();
  uint64_t key = script ^ caller->return_address ^ (uint64_t)caller->stack_pointer << 20 ^ (uint64_t)stacks->last << 8;
  uint32_t *guesses = stacks->guesses[(mix(0, key) >> 32) % GUESSES];
  uint64_t own_ns = guess_stack(stacks, caller, script, guesses) ? 0 : learn_stack(recorder, caller, script, guesses);

  struct stream *stream = &recorder->stream;
  if (stacks->of_slot[slot] != stacks->last && reserve(stream, 1)) {
    *stream->next++ = record_head(RECORD_SITE, slot, stacks->last, 0);
    stacks->of_slot[slot] = stacks->last;
  }
  return own_ns;
}

/* Python's native frames change as it specialises a function's code, so its own frames stand for them. */
uint64_t stack_key(const struct recorder *recorder) {
  struct stacks *stacks = recorder->stacks;
  if (!stacks || !stacks->last_script) return stacks ? stacks->hashes[stacks->last] : 0;
  struct script_lines *known = &stacks->script_lines[(stacks->last_script >> 1) % LENGTH(stacks->script_lines)];
  if (known->script != stacks->last_script) *known = (struct script_lines){stacks->last_script, script_lines_key()};
  return known->lines;
}
