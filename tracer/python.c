#include "python.h"

#include "python-layout.h"

enum {
  MOST_FRAMES = 32,
  MOST_LETTERS = 1024,
  TYPE_IS_READY = 1 << 12,
  /* A frame with this owner or a higher one only marks where C code entered the interpreter. */
  OWNED_BY_C = 3,
  RAW_MEMORY = 0,
};

/* PyMemAllocatorEx and PyObjectArenaAllocator. */
struct allocator {
  void *context, *malloc, *calloc, *realloc;
  void (*free)(void *context, void *memory);
};
struct arena_allocator {
  void *context, *allocate;
  void (*free)(void *context, void *memory, size_t bytes);
};

_Atomic bool has_python;
static struct python_layout layout;

/* None of the functions needs the GIL or allocates. */
static struct {
  int (*is_initialized)(void);
  word (*thread_state)(void);
  int (*line_at)(word code, int offset);
  void (*get_allocator)(int domain, struct allocator *), (*set_allocator)(int domain, struct allocator *);
  void (*get_arenas)(struct arena_allocator *), (*set_arenas)(struct arena_allocator *);
  struct python_type *code_type;
} python;

static _Atomic enum { UNWATCHED, BUSY, WATCHED, ENDED } state;
static struct allocator real_allocator;
static struct arena_allocator real_arenas;
static void (*real_free_code)(void *code);
/* How often a code object has been freed, by its address. With this an address stands for one object only. */
static _Atomic uint32_t code_deaths[1024];

#define FIND(member, name)                                                                                            \
  ((symbol = find_function(symbols, name)) &&                                                                         \
   (python.member = (__typeof__(python.member))(symbols->base + symbol->st_value)))

bool find_python(const struct symbols *symbols) {
  static struct symbols program;
  static bool has_program, was_found;
  if (!has_program) program = *symbols, has_program = true;
  const ElfW(Sym) *symbol;
  if (was_found || !FIND(line_at, "PyCode_Addr2Line")) return false;
  /* A second interpreter's names may be bound to the first's, so only the first is read. */
  was_found = true;
  /* A program that names a library's variable may hold the copy that is used. */
  const struct symbols *holder = find_variable(&program, "PyCode_Type") ? &program : symbols;
  if (!(symbol = find_variable(holder, "PyCode_Type"))) return false;
  python.code_type = (struct python_type *)(holder->base + symbol->st_value);
  return has_python = FIND(is_initialized, "Py_IsInitialized") && FIND(thread_state, "PyGILState_GetThisThreadState") &&
                      FIND(get_allocator, "PyMem_GetAllocator") && FIND(set_allocator, "PyMem_SetAllocator") &&
                      FIND(get_arenas, "PyObject_GetArenaAllocator") &&
                      FIND(set_arenas, "PyObject_SetArenaAllocator") && find_python_layout(symbols, &layout);
}

void forget_python(void) {
  lock();
  has_python = false;
  state = ENDED;
  unlock();
}

static _Atomic uint32_t *deaths_at(word code) { return &code_deaths[mix(0, code) % LENGTH(code_deaths)]; }

static void free_code(void *code) {
  atomic_fetch_add_explicit(deaths_at((word)code), 1, memory_order_relaxed);
  real_free_code(code);
}

/* An interpreter that shuts down frees the frames of its daemon threads, which may be in OpenCL. Its first free waits
   for any thread that is reading its frames, and none reads them afterwards. */
static void await_readers(void) {
  if (atomic_load_explicit(&state, memory_order_relaxed) != ENDED && !python.is_initialized()) forget_python();
}

static void free_raw(void *context, void *memory) {
  await_readers();
  real_allocator.free(context, memory);
}

static void free_arena(void *context, void *memory, size_t bytes) {
  await_readers();
  real_arenas.free(context, memory, bytes);
}

/* Other threads may be running. Only one word of each allocator changes, so they see either whole. */
static void watch_frees(void) {
  python.get_allocator(RAW_MEMORY, &real_allocator);
  python.get_arenas(&real_arenas);
  real_free_code = python.code_type->free;
  struct allocator allocator = real_allocator;
  struct arena_allocator arenas = real_arenas;
  allocator.free = free_raw;
  arenas.free = free_arena;
  atomic_thread_fence(memory_order_seq_cst);
  python.set_allocator(RAW_MEMORY, &allocator);
  python.set_arenas(&arenas);
  python.code_type->free = free_code;
}

/* An interpreter that another thread is still loading has no ready types, and its functions cannot be called. */
static void start_watching(void) {
  lock();
  bool starts = state == UNWATCHED && (python.code_type->flags & TYPE_IS_READY) && python.is_initialized() &&
                python.thread_state();
  if (starts && python.code_type->basic_bytes != layout.code_bytes) forget_python(), starts = false;
  if (starts) state = BUSY;
  unlock();
  if (!starts) return;
  watch_frees();
  lock();
  if (state == BUSY) state = WATCHED;
  unlock();
}

static word word_at(word address) { return *(const word *)address; }

struct frame {
  word code;
  /* In bytes of the bytecode. */
  int offset;
};

/* Gives how many it has read. This needs the lock, and so does any use of their code. */
static inline size_t read_frames(struct frame frames[MOST_FRAMES]) {
  word thread = state == WATCHED && python.is_initialized() ? python.thread_state() : 0;
  word frame = thread ? word_at(thread + layout.frame) : 0;
  if (frame && (layout.minor == 11 || layout.minor == 12)) frame = word_at(frame + layout.frame_in_cframe);
  size_t count = 0;
  for (; frame && count < MOST_FRAMES; frame = word_at(frame + layout.previous)) {
    if (layout.owner && *(const int8_t *)(frame + layout.owner) >= OWNED_BY_C) continue;
    /* Python 3.14 keeps tags in the low bits. */
    word code = word_at(frame + layout.code) & ~(word)3;
    /* Python 3.11.0 runs finalisers while the frame whose code is being freed is still linked. */
    if (!code || !word_at(code) || word_at(code + sizeof(word)) != (word)python.code_type) continue;
    int offset = layout.minor >= 11 ? (int)(word_at(frame + layout.instruction) - code - layout.code_bytes)
                                    : *(const int *)(frame + layout.instruction) * (layout.minor == 10 ? 2 : 1);
    if (offset >= 0) frames[count++] = (struct frame){code, offset};
  }
  return count;
}

uint64_t read_script_key(void) {
  if (atomic_load_explicit(&state, memory_order_relaxed) == UNWATCHED) start_watching();
  struct frame frames[MOST_FRAMES];
  lock();
  size_t count = read_frames(frames);
  unlock();
  uint64_t key = 0;
  for (size_t i = 0; i < count; i++) {
    uint64_t deaths = atomic_load_explicit(deaths_at(frames[i].code), memory_order_relaxed);
    key = mix(mix(key, frames[i].code), deaths << 32 | frames[i].offset);
  }
  return count ? key | 1 : 0;
}

uint64_t script_lines_key(void) {
  struct frame frames[MOST_FRAMES];
  uint64_t key = 0;
  lock();
  for (size_t i = 0, count = read_frames(frames); i < count; i++)
    key = mix(key, python.line_at(frames[i].code, frames[i].offset));
  unlock();
  return key;
}

/* Gives the number of bytes, and writes them unless `to` is null. */
static size_t encode_letter(uint32_t letter, uint8_t *to) {
  /* Python gives each byte of a path that is not UTF-8 a code in this range. */
  bool is_byte = letter < 0x80 || (letter >= 0xdc80 && letter <= 0xdcff);
  size_t bytes = is_byte ? 1 : letter < 0x800 ? 2 : letter < 0x10000 ? 3 : 4;
  if (!to) return bytes;
  for (size_t i = bytes - 1; i > 0; i--, letter >>= 6) to[i] = 0x80 | (letter & 0x3f);
  to[0] = is_byte ? letter : 0xf00 >> bytes | letter;
  return bytes;
}

/* Likewise for a string. One of a subclass keeps its letters elsewhere, and counts as empty. */
static size_t encode_string(word string, uint8_t *to) {
  uint8_t flags = *(const uint8_t *)(string + 4 * sizeof(word));
  unsigned width = flags >> 2 & 7, is_compact = flags >> 5 & 1, is_ascii = flags >> 6 & 1;
  const void *letters = (const void *)(string + (is_ascii ? layout.ascii_bytes : layout.wide_bytes));
  size_t length = is_compact ? MIN(word_at(string + 2 * sizeof(word)), MOST_LETTERS) : 0, bytes = 0;
  for (size_t i = 0; i < length; i++) {
    uint32_t letter = width == 1   ? ((const uint8_t *)letters)[i]
                      : width == 2 ? ((const uint16_t *)letters)[i]
                                   : ((const uint32_t *)letters)[i];
    bytes += encode_letter(letter ? letter : ' ', to ? to + bytes : NULL);
  }
  return bytes;
}

void add_script_frames(struct fields *fields, enum role tag) {
  struct frame frames[MOST_FRAMES];
  lock();
  size_t count = read_frames(frames);
  for (size_t i = 0; i < count; i++) {
    /* Some of the instructions that the compiler adds have no line. */
    int32_t line = python.line_at(frames[i].code, frames[i].offset);
    word name = word_at(frames[i].code + layout.name), file = word_at(frames[i].code + layout.file);
    /* From 3.13 on a frame of the interpreter's own, which no traceback shows, lies under a call of __init__. */
    if (line <= 0 && name == file) continue;
    uint8_t *to = add_field(fields, tag, 0, sizeof line + encode_string(name, NULL) + 1 + encode_string(file, NULL));
    if (!to) break;
    to = mempcpy(to, &line, sizeof line);
    to += encode_string(name, to);
    *to++ = 0;
    encode_string(file, to);
  }
  unlock();
}
