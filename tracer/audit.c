/* The dynamic linker's audit interface. It shows each library before anything is bound to it, and the tracer points
   the library's own cl* symbols at stand-ins. Every way of finding a function reads those symbols. */
#include "bindings.h"
#include "confinement.h"
#include "lazy-binding.h"
#include "modules.h"
#include "process.h"
#include "python.h"
#include "stack-bounds.h"
#include "static-tls.h"
#include "symbols.h"

#define EXPORTED __attribute__((visibility("default")))

/* A library without all of these is a driver behind a loader, or wraps a few calls. Its callers or callees are
   traced. */
static const enum api NEEDED[] = {clGetEventProfilingInfo, clGetEventInfo,    clRetainEvent,  clReleaseEvent,
                                  clGetDeviceInfo,         clGetPlatformInfo, clGetKernelInfo};

static bool recording, has_old_linker, has_started;
/* The cookie of the object that holds CPython. */
static const uintptr_t *python_cookie;

static bool offers_opencl(const struct symbols *symbols) {
  for (size_t i = 0; i < LENGTH(NEEDED); i++)
    if (!find_function(symbols, entry_points[NEEDED[i]].name)) return false;
  return true;
}

static void redirect(const struct symbols *symbols, struct library *library, enum api api) {
  ElfW(Sym) *symbol = find_function(symbols, entry_points[api].name);
  if (!symbol) return;
  word address = symbols->base + symbol->st_value;
  bool indirect = ELF32_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC;
  struct binding *binding = library->bindings[api] = bind(library, api, indirect ? 0 : address, address);
  if (!binding) return;
  symbol->st_value = stand_in_of(binding) - symbols->base;
  symbol->st_info = ELF32_ST_INFO(ELF32_ST_BIND(symbol->st_info), STT_FUNC);
}

static struct library *intercept(const struct symbols *symbols) {
  /* If the tracer is loaded twice, the first copy has pointed the symbols out of the library. */
  const ElfW(Phdr) *code = segment_at(symbols, find_function(symbols, entry_points[NEEDED[0]].name)->st_value);
  struct library *library = code ? map_pages(sizeof *library) : NULL;
  if (!library || !set_writable(symbols, true)) return NULL;
  library->start = symbols->base + code->p_vaddr;
  library->bytes = code->p_memsz;
  for (enum api api = 0; api < APIS; api++) redirect(symbols, library, api);
  set_writable(symbols, false);
  ring->libraries++;
  return library;
}

#define BORROW(member, name)                                                                                          \
  if (!program_libc.member && (symbol = find_function(symbols, name)))                                                \
  program_libc.member = (__typeof__(program_libc.member))(symbols->base + symbol->st_value)

static void borrow_from_libc(const struct symbols *symbols) {
  const ElfW(Sym) *symbol;
  BORROW(errno_location, "__errno_location");
  BORROW(register_atfork, "__register_atfork");
  BORROW(key_create, "pthread_key_create");
  BORROW(set_specific, "pthread_setspecific");
}

static bool is_libc(const char *path) {
  const char *name = basename(path);
  return !strncmp(name, "libc.so", 7) || !strncmp(name, "libpthread.so", 13);
}

EXPORTED unsigned la_version(unsigned version) {
  /* The version became 2 in glibc 2.35. What the tracer uses is the same in both, and arm64 refuses an older one. */
  has_old_linker = version < 2;
  read_static_tls();
  recording = start_process();
  if (recording) lay_out_entry_points(), find_main_stack();
  return version;
}

EXPORTED void la_activity(uintptr_t *cookie, unsigned activity) {
  (void)cookie;
  if (has_started || activity != LA_ACT_CONSISTENT) return;
  has_started = true;
  watch_forks();
}

EXPORTED unsigned la_objopen(struct link_map *map, Lmid_t namespace, uintptr_t *cookie) {
  *cookie = 0;
  /* An auditor does these two kinds of harm just by being there, so they are undone even if nothing is recorded. */
  if (has_old_linker) bind_as_unaudited(map);
  struct symbols symbols = symbols_of(map);
  if (recording && namespace == LM_ID_BASE && find_python(&symbols)) python_cookie = cookie;
  if (recording) open_module(map, cookie, cookie == python_cookie);
  /* The program itself has no name. If it defines cl* functions, they forward to a library. */
  if (!map->l_name[0]) return 0;
  if (!has_started) make_room_for_tls(map, &symbols);
  if (!recording) return 0;
  if (namespace == LM_ID_BASE && is_libc(map->l_name)) {
    borrow_from_libc(&symbols);
    watch_for_filters(&symbols);
  }
  if (offers_opencl(&symbols)) *cookie = (uintptr_t)intercept(&symbols);
  if (*cookie) *cookie |= 1;
  return 0;
}

EXPORTED unsigned la_objclose(uintptr_t *cookie) {
  /* Objects that la_objopen never saw have their link map here, which is even. */
  if (*cookie & 1) ((struct library *)(*cookie - 1))->closed = true;
  close_module(cookie);
  if (cookie == python_cookie) forget_python();
  return 0;
}
