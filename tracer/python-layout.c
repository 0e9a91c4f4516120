#include "python-layout.h"

/* These are offsetof and sizeof from each release's headers, for x86-64 and for armhf. */
static const struct python_layout LAYOUTS[] = {
    /* minor, frame, frame_in_cframe, previous, code, instruction, owner, file, name, code, ASCII and wide bytes */
#if UINTPTR_MAX > UINT32_MAX
    {8, 24, 0, 24, 32, 104, 0, 104, 112, 176, 48, 72},
    {9, 24, 0, 24, 32, 104, 0, 104, 112, 176, 48, 72},
    {10, 24, 0, 24, 32, 96, 0, 104, 112, 176, 48, 72},
    {11, 56, 8, 48, 32, 56, 69, 112, 120, 184, 48, 72},
    {12, 56, 0, 8, 0, 56, 70, 112, 120, 192, 40, 56},
#else
    {8, 12, 0, 12, 16, 52, 0, 64, 68, 104, 24, 36},
    {9, 12, 0, 12, 16, 52, 0, 64, 68, 104, 24, 36},
    {10, 12, 0, 12, 16, 52, 0, 64, 68, 104, 24, 36},
    {11, 40, 4, 24, 16, 28, 37, 80, 84, 116, 24, 36},
    {12, 40, 0, 4, 0, 28, 38, 80, 84, 124, 20, 28},
#endif
};

/* From 3.13 on, _PyRuntime starts with a _Py_DebugOffsets. These are the places in that row of 64-bit numbers. */
static const struct python_layout PLACES_OF_OFFSETS[] = {
    {13, 23, 0, 29, 30, 31, 33, 35, 36, 43, 70, 0},
    {14, 26, 0, 32, 33, 34, 36, 40, 41, 48, 80, 0},
};

/* 0 for a preview, whose layout may differ from its release's, and for anything before 3.8. */
static unsigned minor_version(const struct symbols *symbols) {
  const ElfW(Sym) *symbol = find_variable(symbols, "Py_Version");
  if (symbol) {
    unsigned long version = *(const unsigned long *)(symbols->base + symbol->st_value);
    return version >> 24 == 3 && (version & 0xf0) == 0xf0 ? version >> 16 & 0xff : 0;
  }
  /* Each of these functions is new in its release. */
  return find_function(symbols, "PyType_GetName")              ? 0
         : find_function(symbols, "Py_NewRef")                 ? 10
         : find_function(symbols, "PyFrame_GetCode")           ? 9
         : find_function(symbols, "PyCode_NewWithPosOnlyArgs") ? 8
                                                               : 0;
}

/* Only a debug build and a free-threaded one export these. */
static bool is_special_build(const struct symbols *symbols) {
  return find_function(symbols, "_Py_NegativeRefcount") || find_function(symbols, "_Py_DecRefShared");
}

static bool read_offsets(const struct symbols *symbols, const struct python_layout *at, struct python_layout *layout) {
  enum { FREE_THREADED = 2 };
  const ElfW(Sym) *runtime = find_variable(symbols, "_PyRuntime");
  const uint64_t *row = runtime ? (const uint64_t *)(symbols->base + runtime->st_value) : NULL;
  if (!row || memcmp(row, "xdebugpy", sizeof *row) || row[FREE_THREADED]) return false;
  *layout = (struct python_layout){
      .minor = at->minor,
      .frame = row[at->frame],
      .previous = row[at->previous],
      .code = row[at->code],
      .instruction = row[at->instruction],
      .owner = row[at->owner],
      .file = row[at->file],
      .name = row[at->name],
      .code_bytes = row[at->code_bytes],
      .ascii_bytes = row[at->ascii_bytes],
      .wide_bytes = row[at->ascii_bytes] + 2 * sizeof(word),
  };
  return true;
}

bool find_python_layout(const struct symbols *symbols, struct python_layout *layout) {
  unsigned minor = is_special_build(symbols) ? 0 : minor_version(symbols);
  for (size_t i = 0; i < LENGTH(LAYOUTS); i++)
    if (LAYOUTS[i].minor == minor) return *layout = LAYOUTS[i], true;
  for (size_t i = 0; i < LENGTH(PLACES_OF_OFFSETS); i++)
    if (PLACES_OF_OFFSETS[i].minor == minor) return read_offsets(symbols, &PLACES_OF_OFFSETS[i], layout);
  return false;
}
