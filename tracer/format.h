/* What the tracer writes. core/trace/records/format.ts is the reader's copy, and docs/tracer.md describes it. */
#pragma once
#include <stdatomic.h>
#include <stdint.h>

enum { FORMAT_MAGIC = 0x31676c63 /* "clg1" */, MAX_STREAMS = 8192 };
enum device_times { TIMES_SAMPLED, TIMES_ALL, TIMES_OFF };
enum stop { STOP_NONE, STOP_LIMIT, STOP_DISK };

/* The file `control`, which clgauge makes and every traced process maps. */
struct control {
  uint32_t magic, device_times;
  uint64_t limit_bytes;
  _Atomic uint32_t stop, streams;
  _Atomic uint64_t used_bytes, dropped;
  /* Programs that loaded the tracer, and OpenCL libraries that they loaded. */
  _Atomic uint32_t loads, libraries;
  /* Each has a cache line to itself, since its thread writes it at every call. */
  struct stream_state {
    _Alignas(64) _Atomic uint32_t committed_words;
    /* In a process's first stream, until the process exits or execs. */
    _Atomic uint32_t running_pid;
  } states[MAX_STREAMS];
};

/* A stream is a file of records, each a whole number of 8-byte words. The first word holds a type (8 bits), a slot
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
};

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
  MADE, EVENT_OUT, TICKET, SOURCES, INFO, PROFILING_REFUSED, IDENTITY, TABLE, USAGE,
  /* Arguments that are recorded under one of the tags above. A list's length is the COUNT before it. */
  INDEX, QUERY, QUEUES, OBJECTS, OTHERS, SUB_REGION, IMAGE_SHAPE, PROPERTIES,
  /* Arguments that the tracer needs and does not record. */
  COUNT, DIMENSIONS, PATTERN_BYTES, LENGTHS, KERNELS_OUT, COUNT_OUT, CALLBACK, USER_DATA, SWITCH, ANSWER_ROOM, ANSWER,
  ANSWER_BYTES, ERROR, _, ROLES
};
