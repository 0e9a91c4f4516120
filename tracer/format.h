/* What the tracer writes. features/trace/analysis/records/format.ts is the reader's copy. */
#pragma once
#include <stdatomic.h>
#include <stdint.h>

enum { RING_MAGIC = 0x32676c63 /* "clg2" */, MAX_STREAMS = 8192, MAX_BLOCKS = 2048, BLOCK_WORDS = 1022 };
enum device_times { TIMES_SAMPLED, TIMES_ALL, TIMES_OFF };
/* Why a queue's commands have no device times. */
enum untimed { TIMED, UNTIMED_REFUSED, UNTIMED_SERIALISING, UNTIMED_PROPERTIES, UNTIMED_PROTECTED, UNTIMED_REJECTED };
/* What a call took from outside OpenCL. contents.c explains. */
enum contents { CONTENTS_UNKNOWN, CONTENTS_SAME, CONTENTS_CHANGED, IMPORTS_NOTHING, IMPORTS_HOST, IMPORTS_HANDLE };
/* The reasons that the tracer finds itself. The reader has more. */
enum stop { STOP_NONE, STOP_LIMIT, STOP_STREAMS = 3, STOP_OVERRUN, STOP_NO_MEMORY };

/* The window began with the program; the user has asked for frames that may be an outer loop's. */
enum { CAPTURES_OPENING = 1, CAPTURES_OUTER = 2 };

/* A block's state is 0 while it is free. Otherwise it has these bits, and the number of words that are committed. */
enum { BLOCK_TAKEN = 1 << 16, BLOCK_CLOSED = 1 << 17 };

/* A stretch of one stream. Its thread takes it, fills it and closes it; clgauge copies it and frees it. */
struct block {
  uint32_t window, stream;
  uint64_t first_word, words[BLOCK_WORDS];
};

/* Shared memory that clgauge makes, and that every traced process maps before any of its own code has run.
   features/trace/measure/ring/format.ts is the reader's copy. */
struct ring {
  /* clgauge writes the first line seldom, and every call reads it. */
  uint32_t magic, device_times, block_count;
  /* Whether a window may open later, so that the objects made until then must be remembered. */
  _Atomic uint32_t keeps_objects;
  /* The number of the window that is being recorded, or 0. A whole trace is one window. */
  _Atomic uint32_t window, stop;
  /* The tracer closes the window itself at this time, in case clgauge has died. */
  _Atomic uint64_t closes_ns;
  /* A process has given itself a seccomp filter. */
  _Atomic uint32_t confined;
  /* Programs that loaded the tracer, and OpenCL libraries that they loaded. */
  _Atomic uint32_t loads, libraries;
  /* For clgauge alone: the window whose records it has not all copied yet, or 0. */
  uint32_t unread_window;
  /* The launcher writes these as a paused program ends: 1 more than its exit code, or the signal that ended it. */
  uint32_t exited_with, killed_by;
  /* The most KiB of contents that the window may capture, or 0; and how it is to capture. */
  _Atomic uint32_t capture_kib, capture_flags;

  /* When clgauge last copied blocks, in milliseconds. It wraps. */
  _Alignas(64) _Atomic uint32_t drained_ms;
  /* The user's limit, and how far clgauge knows that the machine has room. It grants more as it sees the records. */
  _Atomic uint32_t limit_blocks, granted_blocks;
  /* No block from this one on has ever been taken. */
  _Atomic uint32_t touched_blocks;

  /* These count within a window. */
  _Alignas(64) _Atomic uint32_t streams;
  _Atomic uint32_t used_blocks;
  _Atomic uint64_t dropped;
  /* Stretches, their calls and their contents are numbered from one count. */
  _Atomic uint32_t captured_kib, capture_serials;
  /* By a process's first stream, until the process exits or execs. */
  _Alignas(64) _Atomic uint32_t running_pids[MAX_STREAMS];

  /* Each has a cache line to itself, since its thread writes it at every call. */
  struct block_state {
    _Alignas(64) _Atomic uint32_t state;
    /* The process that fills it. This is written before the first word is committed. */
    uint32_t pid;
  } states[MAX_BLOCKS];
  /* The drivers whose queues get no profiling: for each, its platform's name and its version, both ended by a 0. */
  char spared_drivers[1024];
  _Alignas(4096) struct block blocks[];
};

/* A stream is a row of records, each a whole number of 8-byte words. The first word holds a type (8 bits), a slot
   (8 bits), a small value (16 bits) and a large value (32 bits). */
enum record {
  RECORD_ENTER = 1, /* slot of its arguments, core, nanoseconds since the stream's last time */
  RECORD_LEAVE,     /* -, status, nanoseconds since the stream's last time */
  RECORD_COST,      /* 1 for a sample of a plain call, -, nanoseconds */
  /* From here on the large value counts the words that follow. */
  RECORD_CLOCK,     /* the time in full */
  RECORD_ARGUMENTS, /* slot, entry point; fields */
  RECORD_RESULTS,   /* fields of the call that is about to leave */
  RECORD_STAMPS,    /* a bit for each stamp that was written; ticket, when it was seen finished, four stamps */
  RECORD_PROCESS,   /* fields */
  RECORD_THREAD,    /* fields */
  RECORD_EARLIER,   /* slot of a call from before the window; the references to what it made */
  RECORD_MODULE,    /* -, its number; fields: its path as NAME, its build id as DIGEST */
  RECORD_STACK,     /* -, its number; fields, innermost first: a TABLE of module << 48 | address, a script's SOURCES */
  RECORD_SITE,      /* a slot, the stack of the calls that enter with it from now on, or 0 */
  RECORD_MARK = 16, /* its kind, the bytes of its name; the time in full, the name */
  /* scheduling.c writes these three. */
  RECORD_SCHEDULING = 32, /* the quality of the thread's readings */
  /* Of the gap before the next call: how often the thread slept, and lost its core; the gap's length, and since the last
     reading the time off the CPU that no call can have held (signed), other threads' preemptions | sleeps << 32, their
     CPU time, earlier gaps, and the tracer's reading of uploads. */
  RECORD_GAP,
  /* Of the call that is about to leave: whether the thread slept; its time off the CPU, and the sleep in earlier gaps. */
  RECORD_DELAY,
  RECORD_CAPTURE = 40, /* the kind of note; its numbers */
  RECORD_BULK,         /* -, the bytes of its last word that are padding; the contents' number, their size, more of them */
};
/* The notes of a capture. Those from NOTE_CALL on begin with a call's serial number. */
enum capture_note {
  NOTE_BEGIN,    /* the stretch, the time, whether it is the opening one, the limit */
  NOTE_END,      /* the stretch, the time, and whether that is only the end of the tracer's work for it so far */
  NOTE_CALL,     /* its stretch; this note lies within the call */
  NOTE_DONE,     /* the tracer's time before the call and after it, and how many contents it needs; these add up */
  NOTE_CONTENTS, /* their purpose, their number, the object's handle */
  NOTE_LOST,     /* the failure */
  NOTE_PITCHES,  /* of rows and slices in the object, in a copy's source and in the host; the host's origin */
  NOTE_IMAGE,    /* its type, the pitches of its rows and slices, its handle */
  NOTE_SAMPLER,  /* whether it is normalised, its addressing, its filter, its handle */
};
enum purpose_kind { PURPOSE_GIVEN, PURPOSE_GOT, PURPOSE_BEFORE, PURPOSE_AFTER, PURPOSE_BINARY, PURPOSE_IL };
enum capture_failure { FAILED_LIMIT, FAILED_MEMORY, FAILED_PROTECTED, FAILED_UNREADABLE };
enum { GAP_WORDS = 6, DELAY_WORDS = 2 };
/* A CPU clock may go in ticks. */
enum scheduling_quality { SCHEDULING_EXACT, SCHEDULING_COARSE };
enum mark { MARK_FRAME, MARK_BEGIN, MARK_END };

/* What an argument means, and so the tag of the field that records it. A field's first word holds its tag (16 bits),
   the name of a query (16 bits) and the bytes that follow (32 bits). Numbers and lists of them are 64 bits wide. */
enum role {
  /* Numbers. OTHER is a copy's source, or what a new object is made from. FLAGS alone is 64 bits wide everywhere. */
  QUEUE = 1, OBJECT, OTHER, SVM, OTHER_SVM, EVENT, DEVICE, HOST, OFFSET, OTHER_OFFSET, BYTES, FLAGS, BLOCKING,
  /* Lists. */
  WAITS, SVMS, GLOBAL_OFFSET, GLOBAL, LOCAL, ORIGIN, OTHER_ORIGIN, REGION,
  /* Bytes. A VALUE of none is a null pointer. */
  VALUE, PATTERN, OPTIONS, NAME,
  /* Fields of results, processes and threads. */
  MADE, EVENT_OUT, TICKET, SOURCES, INFO, UNTIMED, IDENTITY, TABLE, USAGE, DIGEST, CONTENTS,
  /* Arguments that are recorded under one of the tags above. A list's length is the COUNT before it. */
  INDEX, QUERY, QUEUES, OBJECTS, OTHERS, SUB_REGION, IMAGE_SHAPE, PROPERTIES, NAMES,
  /* Arguments that the tracer needs and does not record. */
  COUNT, DIMENSIONS, PATTERN_BYTES, LENGTHS, KERNELS_OUT, COUNT_OUT, CALLBACK, USER_DATA, SWITCH, ANSWER_ROOM, ANSWER,
  ANSWER_BYTES, BINARIES, IL, IMPORT_PROPERTIES, ERROR, _, ROLES
};
