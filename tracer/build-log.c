/* The log of a build that failed. A program that falls back to the CPU often never asks for it. */
#include "call.h"

enum {
  MOST_DEVICES = 16,
  /* A driver gives a log whole or not at all. Only its start is kept, since that has the first error. */
  LONGEST_LOG_BYTES = 1 << 20,
  KEPT_LOG_BYTES = 1 << 14,
};

static int32_t ask_of_build(struct library *library, word program, word device, word name, size_t room, void *answer,
                            size_t *bytes) {
  return ask_with(library, clGetProgramBuildInfo,
                  (word[FRAME_WORDS]){program, device, name, room, (word)answer, (word)bytes});
}

/* Only these failures show that the driver took the handle for a program. */
static word failed_program(const struct call *call) {
  int32_t status = call->status;
  if (call->api == clLinkProgram) return status == CL_LINK_PROGRAM_FAILURE ? call->result : 0;
  bool was_tried = status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
                   status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS;
  return was_tried && (call->api == clBuildProgram || call->api == clCompileProgram) ? ARGUMENT(call, OBJECT) : 0;
}

static bool add_log(struct library *library, word program, word device, struct fields *fields) {
  size_t bytes = 0, before = fields->count;
  if (ask_of_build(library, program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes)) return false;
  if (bytes <= 1 || bytes > LONGEST_LOG_BYTES) return false;
  void *log = add_field(fields, INFO, CL_PROGRAM_BUILD_LOG, bytes);
  bool is_read = log && !ask_of_build(library, program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
  fields->count = before;
  if (!is_read) return false;
  /* Adding the field again cuts it where it lies, and clears its last word, which is therefore put back. */
  size_t kept = MIN(bytes, KEPT_LOG_BYTES);
  uint64_t *last = (uint64_t *)log + (kept - 1) / 8, held = *last;
  add_field(fields, INFO, CL_PROGRAM_BUILD_LOG, kept);
  *last = held;
  return true;
}

void add_build_log(const struct call *call, struct fields *fields) {
  /* The program's callback may have released the program by now. */
  word program = ARGUMENT(call, CALLBACK) ? 0 : failed_program(call), devices[MOST_DEVICES];
  struct library *library = call->binding->library;
  size_t bytes = 0;
  if (!program || ask(library, clGetProgramInfo, program, CL_PROGRAM_DEVICES, sizeof devices, devices, &bytes)) return;
  for (size_t i = 0; i < MIN(bytes / sizeof *devices, MOST_DEVICES); i++) {
    int32_t status = CL_BUILD_ERROR;
    ask_of_build(library, program, devices[i], CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    if (status != CL_SUCCESS && add_log(library, program, devices[i], fields)) return;
  }
}
