// The reader's copy of tracer/format.h, which explains each name.
import type { CallFacts } from '~/core/session/trace/facts';
import { meaningOf, type Meaning } from '../meanings';

export const FORMAT_MAGIC = 0x31676c63;
export const WORD_BYTES = 8;
export const MAX_STREAMS = 8192;
/** The tracer writes no longer record. */
export const MAX_RECORD_WORDS = 8 * 2 ** 20;
export const MAX_STACK_FRAMES = 64;
/** This is Linux's PATH_MAX. */
export const MAX_PATH_BYTES = 4096;
/** A longer build id is passed over. The longest hash that linkers offer has 32 bytes. */
export const MAX_BUILD_ID_BYTES = 64;
export const SLOTS = 256;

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
  EARLIER: 10,
  MODULE: 11,
  STACK: 12,
  SITE: 13,
  MARK: 16,
  SCHEDULING: 32,
  GAP: 33,
  DELAY: 34,
  CAPTURE: 40,
  BULK: 41,
} as const;

export const NOTE = {
  BEGIN: 0,
  END: 1,
  CALL: 2,
  DONE: 3,
  CONTENTS: 4,
  LOST: 5,
  PITCHES: 6,
  IMAGE: 7,
  SAMPLER: 8,
} as const;
export const NOTE_WORDS: readonly number[] = [4, 3, 2, 4, 4, 2, 10, 5, 5];
export const PURPOSES = ['given', 'got', 'before', 'after', 'binary', 'il'] as const;
/** No machine captures more than this. Node 18 has no larger array. */
export const MAX_CAPTURE_BYTES = 2 ** 31;

export const GAP_WORDS = 6;
export const DELAY_WORDS = 2;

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
  UNTIMED: 31,
  IDENTITY: 32,
  TABLE: 33,
  USAGE: 34,
  DIGEST: 35,
  CONTENTS: 36,
} as const;

/** The fields that become a call's row of `texts`. */
export const FACT_TAGS = [
  ...[TAG.GLOBAL, TAG.LOCAL, TAG.GLOBAL_OFFSET, TAG.ORIGIN, TAG.REGION],
  ...[TAG.OTHER_OFFSET, TAG.OTHER_ORIGIN, TAG.OPTIONS, TAG.PATTERN, TAG.VALUE],
];

export function hasFacts(given: { has(tag: number): boolean; bytes(tag: number): number }): boolean {
  if (given.has(TAG.VALUE)) return given.bytes(TAG.VALUE) === 0 || given.bytes(TAG.VALUE) > 8;
  return FACT_TAGS.some((tag) => given.has(tag));
}

/** The facts that each value of a CONTENTS field stands for. */
export const CONTENTS_FACTS: readonly CallFacts[] = [
  {},
  { unchanged: true },
  { unchanged: false },
  { imports: 'nothing' },
  { imports: 'host' },
  { imports: 'handle' },
];

/** A chunk says why the recording stopped by a place in this list. */
export const STOP_REASONS = [null, 'limit', 'disk', 'streams', 'overrun', 'tracer-memory', 'memory', 'save'] as const;

/** These are the actions of tracer/entry-points.h. */
export const ACTIONS = [
  ...([
    'PLAIN',
    'RETAIN',
    'RELEASE',
    'FREE',
    'SET_ARGUMENT',
    'GET_FUNCTION',
    'WAIT',
    'COMMAND',
    'MAP',
    'UNMAP',
  ] as const),
  ...(['MAKE_CONTEXT', 'MAKE_QUEUE', 'MAKE_BUFFER', 'MAKE_IMAGE', 'MAKE_PIPE', 'MAKE_SVM', 'MAKE_SAMPLER'] as const),
  ...(['MAKE_PROGRAM', 'MAKE_KERNEL', 'MAKE_KERNELS', 'MAKE_EVENT', 'MAKE_COMMAND_BUFFER'] as const),
];

/** A line of the table that each traced process writes of its entry points. */
export interface TracedEntryPoint {
  name: string;
  /** What the tracer records for it, which the table states. */
  action: (typeof ACTIONS)[number];
  meaning: Meaning;
}

const MAX_ENTRY_POINTS = 1024;

function entryPointOf(line: string): TracedEntryPoint | undefined {
  const [, name, word] = /^(cl\w{1,60}) (\w+)$/.exec(line) ?? [];
  const action = ACTIONS.find((each) => each === word);
  return name && action ? { name, action, meaning: meaningOf(name) } : undefined;
}

/** Lists a process's entry points by their numbers. A damaged line leaves a gap. */
export function entryPointsOf(table: string): (TracedEntryPoint | undefined)[] {
  return table.split('\n', MAX_ENTRY_POINTS).map(entryPointOf);
}
