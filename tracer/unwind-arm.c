/* Reads .ARM.exidx, as the Exception Handling ABI for the Arm Architecture describes it. Compilers write it for C++,
   and for C only with -funwind-tables or -fexceptions. */
#include "unwind.h"

#ifdef __arm__

enum { THUMB_FRAME_POINTER = 7, ARM_FRAME_POINTER = 11, STACK_POINTER = 13, LINK_REGISTER = 14, PROGRAM_COUNTER = 15 };
enum { CANNOT_UNWIND = 1, FINISH = 0xb0 };

/* A function's instructions are bytes, packed into words from the top. */
struct reader {
  const uint32_t *words;
  size_t at, end;
};

static uint8_t take_byte(struct reader *reader) {
  size_t at = reader->at++;
  return at < reader->end ? reader->words[at / 4] >> (24 - at % 4 * 8) : FINISH;
}

/* An offset of 31 bits from its own place. */
static word target_of(const uint32_t *offset) { return (word)offset + ((int32_t)(*offset << 1) >> 1); }

static bool find_instructions(const struct module *module, word address, struct reader *reader) {
  const ElfW(Phdr) *segment = module_segment(module, PT_ARM_EXIDX);
  if (!segment || segment->p_vaddr % 4) return false;
  const struct {
    uint32_t start, entry;
  } *table = (const void *)(module->base + segment->p_vaddr);
  size_t low = 0, high = MIN(segment->p_filesz, readable_bytes(module, (word)table)) / sizeof *table;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if ((target_of(&table[middle].start) & ~1) <= address) low = middle + 1;
    else high = middle;
  }
  const uint32_t *words = low ? &table[low - 1].entry : NULL;
  if (!words || *words == CANNOT_UNWIND) return false;
  if (!(*words >> 31)) words = (const uint32_t *)target_of(words);
  size_t room = (word)words % 4 ? 0 : readable_bytes(module, (word)words);
  if (room < 4) return false;
  /* A language's own routine comes first, and those of GCC and LLVM are followed by the same instructions. */
  if (!(*words >> 31)) *reader = (struct reader){words, 5, room < 8 ? 8 : 8 + 4 * (words[1] >> 24)};
  else if (*words >> 24 == 0x80) *reader = (struct reader){words, 1, 4};
  else *reader = (struct reader){words, 2, 4 + 4 * (*words >> 16 & 0xff)};
  return reader->end <= room;
}

/* Until the end, the rule's offsets are from its base. */
static bool pop(struct unwind_rule *rule, uint32_t registers, bool *has_return) {
  for (int number = 0; number <= PROGRAM_COUNTER; number++) {
    if (!(registers >> number & 1)) continue;
    if (number == THUMB_FRAME_POINTER || number == ARM_FRAME_POINTER) {
      rule->saved[number == ARM_FRAME_POINTER] = SAVED_AT_CFA;
      rule->saved_offsets[number == ARM_FRAME_POINTER] = rule->cfa_offset;
    }
    if (number == LINK_REGISTER) rule->return_offset = rule->cfa_offset, *has_return = true;
    rule->cfa_offset += 4;
  }
  /* Only a signal's frame, which ends a stack, holds these two. */
  return registers && !(registers & (1 << STACK_POINTER | 1 << PROGRAM_COUNTER));
}

static uint32_t take_leb(struct reader *reader) {
  uint32_t value = 0, byte = 0x80;
  for (unsigned shift = 0; byte & 0x80 && shift < 28; shift += 7) value |= ((byte = take_byte(reader)) & 0x7f) << shift;
  return value;
}

struct unwind_rule find_rule(const struct module *module, word address) {
  struct unwind_rule none = {.base = LAST_FRAME}, rule = {.base = FROM_STACK_POINTER};
  struct reader reader;
  bool is_sound = find_instructions(module, address, &reader), has_return = false;
  for (uint8_t code; is_sound && (code = take_byte(&reader)) != FINISH;) {
    if (code < 0x40) rule.cfa_offset += 4 * code + 4;
    else if (code < 0x80) rule.cfa_offset -= 4 * (code & 0x3f) + 4;
    else if (code < 0x90) is_sound = pop(&rule, ((code & 0x0f) << 8 | take_byte(&reader)) << 4, &has_return);
    else if (code == 0x90 + THUMB_FRAME_POINTER || code == 0x90 + ARM_FRAME_POINTER) {
      is_sound = !has_return && !rule.saved[0] && !rule.saved[1];
      rule = (struct unwind_rule){.base = FROM_FRAME_POINTER + (code == 0x90 + ARM_FRAME_POINTER)};
    } else if (code >> 4 == 0xa)
      is_sound = pop(&rule, ((2 << (code & 7)) - 1) << 4 | (code >> 3 & 1) << LINK_REGISTER, &has_return);
    else if (code == 0xb1) is_sound = pop(&rule, take_byte(&reader) & 0x0f, &has_return);
    else if (code == 0xb2) rule.cfa_offset += 0x204 + 4 * take_leb(&reader);
    /* The rest pop floating-point registers, in the old form with a word to spare. */
    else if (code == 0xb3) rule.cfa_offset += 8 * (take_byte(&reader) & 0x0f) + 12;
    else if (code >> 3 == 0xb8 >> 3) rule.cfa_offset += 8 * (code & 7) + 12;
    else if (code == 0xc8 || code == 0xc9) rule.cfa_offset += 8 * (take_byte(&reader) & 0x0f) + 8;
    else if (code >> 3 == 0xd0 >> 3) rule.cfa_offset += 8 * (code & 7) + 8;
    else is_sound = false;
  }
  if (!is_sound || !has_return) return none;
  rule.return_offset -= rule.cfa_offset;
  for (int i = 0; i < FRAME_POINTERS; i++) rule.saved_offsets[i] -= rule.cfa_offset;
  return rule;
}

#endif
