// What a trace costs in memory and on disk, from the counts of what it holds. docs/method.md has the method.
import { FRAME_COLUMNS, TRACE_COLUMNS, TRACE_TABLE_NAMES } from './tables';

export interface Room {
  /** What decoding, analysing, saving or opening a trace adds to a process at its peak. */
  memoryBytes: number;
  /** The size of a trace's tables in a session file. */
  savedBytes: number;
}

export function rowBytes(columns: Record<string, { BYTES_PER_ELEMENT: number }>): number {
  return Object.values(columns).reduce((sum, { BYTES_PER_ELEMENT }) => sum + BYTES_PER_ELEMENT, 0);
}

function table(columns: Parameters<typeof rowBytes>[0], workingBytes: number): Room {
  return { memoryBytes: rowBytes(columns) + workingBytes, savedBytes: rowBytes(columns) };
}

function working(memoryBytes: number): Room {
  return { memoryBytes, savedBytes: 0 };
}

/** A string may take two bytes for each. It is held as JSON, parsed, masked, and once more while it is read or written. */
const HELD_TEXT_BYTES = 8;

/** These are the costs of one of each. Working memory is all that is ever allocated, since nothing says when garbage is collected. */
const COSTS = {
  /** Each call has a role for analysis and for advice, a kind, two flags, and its command's start and end. */
  calls: table(TRACE_COLUMNS.calls, 2 + 4 + 2 + 16),
  /** A call that shapes the loop has a place, a token, a size class and an anchor. */
  steps: working(17),
  /** An enqueue has places in its queue's run order, in that of all queues, and among its kernel's launches. */
  enqueues: working(16),
  /** Each call of a program with user events has the time until which one held it back. */
  heldCalls: working(8),
  /** A frame has its cuts, and two sums for its pacing, and its length in four rankings. Its end is the next one's start, and takes no memory. */
  frames: table(FRAME_COLUMNS, 20 + 16 + 36 - 8),
  details: table(TRACE_COLUMNS.details, 0),
  /** The raw stamps are kept beside the aligned ones. */
  commands: table(TRACE_COLUMNS.commands, rowBytes(TRACE_COLUMNS.commands) + 20 + 16),
  /** A frame has an entry in a hash table, and a site, which takes its places, their keys and its own to find. */
  stacks: table(TRACE_COLUMNS.stacks, 64 + 8 + 512),
  /** A stream has an entry in a map for each of its stacks and modules. */
  stackNumbers: working(96),
  events: table(TRACE_COLUMNS.events, 0),
  /** Analysis copies the readings that follow an allocation. */
  usage: table(TRACE_COLUMNS.usage, 2 * rowBytes(TRACE_COLUMNS.usage)),
  /** The tracer's own figures are kept beside the settled ones. */
  gaps: table(TRACE_COLUMNS.gaps, 16 + 17 + 27),
  /** An object has its lifetime, its handle's entry, its first use, and its changes to live memory. */
  objects: table(TRACE_COLUMNS.objects, 224),
  /** A mark may start a frame. A range has its two ends in three lists and the parts between them, and may stay open. */
  marks: {
    memoryBytes: rowBytes(TRACE_COLUMNS.marks) + 256,
    savedBytes: rowBytes(TRACE_COLUMNS.marks) + rowBytes(FRAME_COLUMNS),
  },
  /** An event, a mapped address or a ticket, in a hash table that is at least three eighths full and has doubled. */
  handles: working(64),
  /** A text has an offset in the file, and a header and two entries in memory. */
  texts: { memoryBytes: 192, savedBytes: 4 },
  /** A trace that is mostly sources takes up to twice that while it is analysed, as the large-trace benchmark shows. */
  textBytes: { memoryBytes: 2 * HELD_TEXT_BYTES, savedBytes: 1 },
  /** A kernel that analysis tells from the others has its kinds of command, their samples and its row. */
  kernels: working(8192),
  /** Advice follows the arguments of each kernel object until it is released. */
  liveKernels: working(1024),
  /** The facts of what was made before a window are held as objects. */
  earlierCalls: working(256),
  /** A process has its entry points and its hash tables. */
  processes: working(32_768),
  threads: working(512),
  slots: working(1024),
} satisfies Record<string, Room>;

export type Counts = Record<keyof typeof COSTS, number>;

const NAMES = Object.keys(COSTS) as (keyof Counts)[];

/** Arrow's schemas, footers and padding, and the zip's entries. */
const FIXED_SAVED_BYTES = 32 * 1024;
/** A larger trace also fills the caches, the young heap and the pools of buffers, up to this much. */
const MOST_CHURN_BYTES = 32 * 2 ** 20;
const FIXED_MEMORY_BYTES = 8 * 2 ** 20;

/** The most rows of a table that fit in so much memory, were there nothing else. */
export function mostRows(name: keyof Counts, memoryBytes: number): number {
  return Math.ceil(memoryBytes / COSTS[name].memoryBytes);
}

export function costOf(counts: Counts): Room {
  let [memoryBytes, savedBytes] = [0, FIXED_SAVED_BYTES];
  for (const name of NAMES) {
    memoryBytes += counts[name] * COSTS[name].memoryBytes;
    savedBytes += counts[name] * COSTS[name].savedBytes;
  }
  return { memoryBytes: FIXED_MEMORY_BYTES + memoryBytes + Math.min(memoryBytes, MOST_CHURN_BYTES), savedBytes };
}

/** The memory for a saved trace's tables, and for drawing or analysing them again. It is below what recording it cost. */
export function openingCost(savedBytesOf: (table: string) => number): number {
  const tables = [...TRACE_TABLE_NAMES, 'frames'] as const;
  // The builder's raw stamps and handles are not needed again, so only calls and frames count with their working memory.
  const bytesOf = (name: (typeof tables)[number]): number =>
    savedBytesOf(name) * (name === 'calls' || name === 'frames' ? COSTS[name].memoryBytes / COSTS[name].savedBytes : 1);
  return tables.reduce((sum, name) => sum + bytesOf(name), savedBytesOf('texts') * HELD_TEXT_BYTES);
}
