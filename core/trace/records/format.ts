// The reader's copy of tracer/format.h, which explains each name. docs/tracer.md describes the format.

export const FORMAT_MAGIC = 0x31676c63;
export const WORD_BYTES = 8;
export const MAX_STREAMS = 8192;
/** The tracer writes no longer record. */
export const MAX_RECORD_WORDS = 8 * 2 ** 20;

export const RECORD = {
  ENTER: 1,
  LEAVE: 2,
  COST: 3,
  CLOCK: 4,
  ARGUMENTS: 5,
  RESULTS: 6,
  STAMPS: 7,
  PROCESS: 8,
  THREAD: 9,
} as const;

export const TAG = {
  QUEUE: 1,
  OBJECT: 2,
  OTHER: 3,
  SVM: 4,
  OTHER_SVM: 5,
  EVENT: 6,
  DEVICE: 7,
  HOST: 8,
  OFFSET: 9,
  OTHER_OFFSET: 10,
  BYTES: 11,
  FLAGS: 12,
  BLOCKING: 13,
  WAITS: 14,
  SVMS: 15,
  GLOBAL_OFFSET: 16,
  GLOBAL: 17,
  LOCAL: 18,
  ORIGIN: 19,
  OTHER_ORIGIN: 20,
  REGION: 21,
  VALUE: 22,
  PATTERN: 23,
  OPTIONS: 24,
  NAME: 25,
  MADE: 26,
  EVENT_OUT: 27,
  TICKET: 28,
  SOURCES: 29,
  INFO: 30,
  PROFILING_REFUSED: 31,
  IDENTITY: 32,
  TABLE: 33,
  USAGE: 34,
} as const;

/** By the number that the tracer gives. */
export const STOP_REASONS = [null, 'limit', 'disk'] as const;

/** Those of tracer/entry-points.h. */
export const ACTIONS = [
  ...(['PLAIN', 'RETAIN', 'RELEASE', 'FREE', 'SET_ARGUMENT', 'GET_FUNCTION', 'WAIT', 'COMMAND', 'MAP', 'UNMAP'] as const),
  ...(['MAKE_CONTEXT', 'MAKE_QUEUE', 'MAKE_BUFFER', 'MAKE_IMAGE', 'MAKE_PIPE', 'MAKE_SVM', 'MAKE_SAMPLER'] as const),
  ...(['MAKE_PROGRAM', 'MAKE_KERNEL', 'MAKE_KERNELS', 'MAKE_EVENT', 'MAKE_COMMAND_BUFFER'] as const),
];

/** A line of the table that each traced process writes of its entry points. */
export interface EntryPoint {
  name: string;
  action: (typeof ACTIONS)[number];
}
