/* Reads .eh_frame, as the Linux Standard Base and section 6.4 of DWARF 5 describe it. */
#include "unwind.h"

#ifndef __arm__

#ifdef __aarch64__
enum { STACK_POINTER = 31, FRAME_POINTER = 29 };
#else
enum { STACK_POINTER = 7, FRAME_POINTER = 6 };
#endif

/* How a pointer is encoded: its size, and what it is relative to. */
enum { ABSOLUTE, ULEB, UDATA2, UDATA4, UDATA8, SLEB = 9, SDATA2, SDATA4, SDATA8, SIZE_BITS = 0x0f };
enum { PC_RELATIVE = 0x10, DATA_RELATIVE = 0x30, RELATIVE_BITS = 0x70 };

enum instruction {
  NOP, ADVANCE_LOC1 = 2, ADVANCE_LOC2, ADVANCE_LOC4, OFFSET_EXTENDED, RESTORE_EXTENDED, UNDEFINED, SAME_VALUE, REGISTER,
  REMEMBER_STATE, RESTORE_STATE, DEF_CFA, DEF_CFA_REGISTER, DEF_CFA_OFFSET, DEF_CFA_EXPRESSION, EXPRESSION,
  OFFSET_EXTENDED_SF, DEF_CFA_SF, DEF_CFA_OFFSET_SF, VAL_OFFSET, VAL_OFFSET_SF, VAL_EXPRESSION,
  NEGATE_RA_STATE = 0x2d, ARGS_SIZE,
  /* These have an operand in their low six bits. */
  ADVANCE_LOC = 0x40, OFFSET = 0x80, RESTORE = 0xc0,
};
enum { OP_DEREF = 0x06, OP_BREG0 = 0x70 };

/* Compilers remember one state at a time, around an early return. */
enum { MOST_STATES = 4 };

struct reader {
  const uint8_t *at, *end;
  /* It has run out, or met what it does not know. */
  bool failed;
};

static struct reader reader_at(const struct module *module, word address) {
  return (struct reader){(const uint8_t *)address, (const uint8_t *)address + readable_bytes(module, address), false};
}

/* Splits so many bytes off. */
static struct reader take_part(struct reader *reader, uint64_t bytes) {
  const uint8_t *start = reader->at;
  reader->failed |= bytes > (size_t)(reader->end - start);
  reader->at = reader->failed ? reader->end : start + bytes;
  return (struct reader){start, reader->failed ? start : reader->at, reader->failed};
}

static uint64_t take_fixed(struct reader *reader, size_t bytes) {
  struct reader part = take_part(reader, bytes);
  uint64_t value = 0;
  while (part.end > part.at) value = value << 8 | *--part.end;
  return value;
}

static int64_t take_leb(struct reader *reader, bool is_signed) {
  uint64_t value = 0, byte;
  unsigned shift = 0;
  do {
    byte = take_fixed(reader, 1);
    value |= (byte & 0x7f) << shift;
    shift += 7;
  } while (byte & 0x80 && shift < 64);
  return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static word take_pointer(struct reader *reader, uint8_t encoding) {
  word base = (encoding & RELATIVE_BITS) == PC_RELATIVE ? (word)reader->at : 0;
  switch (encoding & SIZE_BITS) {
  case ABSOLUTE:
  case UDATA8:
  case SDATA8: return base + take_fixed(reader, 8);
  case ULEB: return base + take_leb(reader, false);
  case SLEB: return base + take_leb(reader, true);
  case UDATA2: return base + take_fixed(reader, 2);
  case SDATA2: return base + (int16_t)take_fixed(reader, 2);
  case UDATA4: return base + take_fixed(reader, 4);
  case SDATA4: return base + (int32_t)take_fixed(reader, 4);
  default: return reader->failed = true, 0;
  }
}

static struct reader entry_at(const struct module *module, word address) {
  struct reader reader = reader_at(module, address);
  return take_part(&reader, take_fixed(&reader, 4));
}

/* The address of the last entry that starts no later than `address`, from the linker's sorted table; or 0. */
static word find_entry(const struct module *module, word address) {
  const ElfW(Phdr) *segment = module_segment(module, PT_GNU_EH_FRAME);
  if (!segment) return 0;
  word header = module->base + segment->p_vaddr;
  struct reader reader = reader_at(module, header);
  uint8_t version = take_fixed(&reader, 1), frames_encoding = take_fixed(&reader, 1);
  uint8_t count_encoding = take_fixed(&reader, 1), table_encoding = take_fixed(&reader, 1);
  take_pointer(&reader, frames_encoding);
  size_t low = 0, high = take_pointer(&reader, count_encoding);
  const struct __attribute__((packed)) {
    int32_t start, entry;
  } *table = (const void *)reader.at;
  if (reader.failed || version != 1 || table_encoding != (DATA_RELATIVE | SDATA4) ||
      high > (reader.end - reader.at) / sizeof *table)
    return 0;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (header + table[middle].start <= address) low = middle + 1;
    else high = middle;
  }
  return low ? header + table[low - 1].entry : 0;
}

/* What the entries of many functions have in common. */
struct common {
  int64_t code_factor, data_factor, return_register;
  uint8_t pointer_encoding;
  bool has_data;
  struct reader instructions;
};

/* It fails for a signal's frame, which ends a stack. */
static struct common read_common(struct reader reader) {
  struct common common = {0};
  reader.failed |= take_fixed(&reader, 4) != 0;
  uint8_t version = take_fixed(&reader, 1);
  struct reader letters = reader;
  while (take_fixed(&reader, 1)) continue;
  common.code_factor = take_leb(&reader, false);
  common.data_factor = take_leb(&reader, true);
  common.return_register = version == 1 ? (int64_t)take_fixed(&reader, 1) : take_leb(&reader, false);
  uint8_t letter = take_fixed(&letters, 1);
  common.has_data = letter == 'z';
  struct reader data = take_part(&reader, common.has_data ? take_leb(&reader, false) : 0);
  for (letter = common.has_data ? take_fixed(&letters, 1) : letter; letter; letter = take_fixed(&letters, 1)) {
    if (letter == 'R') common.pointer_encoding = take_fixed(&data, 1);
    else if (letter == 'P') take_pointer(&data, take_fixed(&data, 1));
    else if (letter == 'L') take_fixed(&data, 1);
    else if (letter != 'B' && letter != 'G') reader.failed = true;
  }
  reader.failed |= data.failed;
  common.instructions = reader;
  return common;
}

struct state {
  int64_t cfa_register, cfa_offset;
  bool is_indirect;
  struct place {
    enum saved saved;
    int32_t offset;
  } frame_pointer, return_address;
};

static void set_place(struct state *state, const struct common *common, int64_t number, enum saved saved,
                      int64_t offset) {
  if (number == FRAME_POINTER) state->frame_pointer = (struct place){saved, offset};
  if (number == common->return_register) state->return_address = (struct place){saved, offset};
}

static void restore_place(struct state *state, const struct state *first, const struct common *common, int64_t number) {
  if (number == FRAME_POINTER) state->frame_pointer = first->frame_pointer;
  if (number == common->return_register) state->return_address = first->return_address;
}

/* The only expressions that are followed are those that GCC writes for a function that aligns its stack: the frame
   pointer plus an offset, or what lies there. */
static bool take_expression(struct reader *reader, bool is_indirect, int64_t *offset) {
  struct reader part = take_part(reader, take_leb(reader, false));
  bool starts = take_fixed(&part, 1) == OP_BREG0 + FRAME_POINTER;
  *offset = take_leb(&part, true);
  return starts && (!is_indirect || take_fixed(&part, 1) == OP_DEREF) && part.at == part.end && !part.failed;
}

/* Runs the instructions for the first so many bytes of a function. */
static bool run(struct reader reader, const struct common *common, uint64_t until, struct state *state) {
  const struct state first = *state;
  struct state remembered[MOST_STATES];
  size_t depth = 0;
  for (uint64_t at = 0; reader.at < reader.end && !reader.failed && at <= until;) {
    uint8_t byte = take_fixed(&reader, 1), code = byte >= ADVANCE_LOC ? byte & RESTORE : byte;
    bool names_register = (code >= OFFSET_EXTENDED && code <= REGISTER) || code == DEF_CFA ||
                          code == DEF_CFA_REGISTER ||
                          (code >= EXPRESSION && code <= VAL_EXPRESSION && code != DEF_CFA_OFFSET_SF);
    int64_t number = names_register ? take_leb(&reader, false) : byte & ~RESTORE, offset;
    switch (code) {
    case NOP:
    case NEGATE_RA_STATE: break;
    case ARGS_SIZE: take_leb(&reader, false); break;
    case ADVANCE_LOC: at += (uint64_t)number * common->code_factor; break;
    case ADVANCE_LOC1:
    case ADVANCE_LOC2:
    case ADVANCE_LOC4: at += take_fixed(&reader, 1 << (code - ADVANCE_LOC1)) * common->code_factor; break;
    case OFFSET:
    case OFFSET_EXTENDED:
    case OFFSET_EXTENDED_SF:
      offset = (uint64_t)take_leb(&reader, code == OFFSET_EXTENDED_SF) * common->data_factor;
      set_place(state, common, number, SAVED_AT_CFA, offset);
      break;
    case RESTORE:
    case RESTORE_EXTENDED: restore_place(state, &first, common, number); break;
    case SAME_VALUE: set_place(state, common, number, UNCHANGED, 0); break;
    case REGISTER:
    case VAL_OFFSET:
    case VAL_OFFSET_SF: take_leb(&reader, false); /* fall through */
    case UNDEFINED: set_place(state, common, number, LOST, 0); break;
    case EXPRESSION:
    case VAL_EXPRESSION: {
      bool is_known = take_expression(&reader, false, &offset) && code == EXPRESSION;
      set_place(state, common, number, is_known ? SAVED_AT_FRAME_POINTER : LOST, offset);
      break;
    }
    case REMEMBER_STATE:
      if (depth == MOST_STATES) return false;
      remembered[depth++] = *state;
      break;
    case RESTORE_STATE:
      if (!depth) return false;
      *state = remembered[--depth];
      break;
    case DEF_CFA:
    case DEF_CFA_SF:
    case DEF_CFA_REGISTER:
      state->cfa_register = number;
      state->is_indirect = false;
      if (code == DEF_CFA_REGISTER) break; /* fall through */
    case DEF_CFA_OFFSET:
    case DEF_CFA_OFFSET_SF: {
      bool is_factored = code == DEF_CFA_SF || code == DEF_CFA_OFFSET_SF;
      state->cfa_offset = (uint64_t)take_leb(&reader, is_factored) * (is_factored ? common->data_factor : 1);
      break;
    }
    case DEF_CFA_EXPRESSION:
      state->is_indirect = true;
      state->cfa_register = take_expression(&reader, true, &state->cfa_offset) ? FRAME_POINTER : -1;
      break;
    default: return false;
    }
  }
  return !reader.failed;
}

struct unwind_rule find_rule(const struct module *module, word address) {
  struct unwind_rule none = {.base = LAST_FRAME};
  word entry = find_entry(module, address);
  if (!entry) return none;
  struct reader reader = entry_at(module, entry);
  word common_address = (word)reader.at;
  common_address -= take_fixed(&reader, 4);
  struct common common = read_common(entry_at(module, common_address));
  word start = take_pointer(&reader, common.pointer_encoding);
  word bytes = take_pointer(&reader, common.pointer_encoding & SIZE_BITS);
  if (common.has_data) take_part(&reader, take_leb(&reader, false));

  struct state state = {.cfa_register = -1};
  if (address - start >= bytes || !run(common.instructions, &common, UINT64_MAX, &state) ||
      !run(reader, &common, address - start, &state) || state.return_address.saved != SAVED_AT_CFA ||
      (state.cfa_register != STACK_POINTER && state.cfa_register != FRAME_POINTER))
    return none;
  return (struct unwind_rule){
      .base = state.cfa_register == STACK_POINTER ? FROM_STACK_POINTER : FROM_FRAME_POINTER,
      .is_indirect = state.is_indirect,
      .cfa_offset = state.cfa_offset,
      .return_offset = state.return_address.offset,
      .saved = {state.frame_pointer.saved},
      .saved_offsets = {state.frame_pointer.offset},
  };
}

#endif
