// What analysis makes of a trace. It is saved with the session, so that a report needs no tables.
// Every list is capped, the costliest first, and `omitted` counts the rest. docs/method.md has the method.
import * as z from 'zod';
import { FRAME_LOOPS } from './launch';
import { keptSitesSchema, siteSchema } from './sites';
import { OBJECT_KINDS, type FRAME_COLUMNS } from './tables';

const count = z.number().int().nonnegative();
const duration = z.number().nonnegative();
const bytes = z.number().nonnegative();
/** A row of one of the trace's tables, or NONE. */
const row = z.number().int();
const sizes = z.array(z.number());

export const PARTS = ['host', 'allocate', 'transfer', 'launch', 'compute'] as const;

const partsSchema = z.object({
  host: duration,
  allocate: duration,
  transfer: duration,
  launch: duration,
  compute: duration,
});

/** A stretch of the run outside the loop. */
const phaseSchema = z.object({
  startNs: duration,
  endNs: duration,
  partsNs: partsSchema,
  /** How much of `partsNs.host` went on building programs. */
  buildNs: duration,
});

const framesSchema = z.object({
  /** With no loop, the whole run is one frame. An empty trace has no frames. */
  count,
  /** So many first frames are part of start-up. They are in `count`, but in no other figure, nor in the table of frames. */
  warmUp: count,
  /** These runs of rows were slowed by a capture. They are in `count` and in the table of frames, but in no other figure. */
  disturbed: z.array(z.object({ first: count, end: count })).optional(),
  /** An earlier release found these frames, and may have missed the true ones. */
  byEarlierRelease: z.literal(true).optional(),
  /** Another plausible reading of the frames: a loop inside them, or one round them. */
  other: z.object({ loop: z.enum(FRAME_LOOPS), count, medianNs: duration }).nullable(),
  /** The median time that the host takes over a frame, where it runs ahead and the frames follow the device. Else null. */
  enqueueNs: duration.nullable(),
  medianNs: duration,
  /** The parts are means over the middle half of the frames. */
  partsNs: partsSchema,
  /** How `partsNs.host` divides. It is null if the trace cannot tell. */
  hostNs: z.object({ working: duration, sleeping: duration, descheduled: duration }).nullable(),
  /** How much of `hostNs.working` the frame's thread slept through while other threads worked for it. */
  helpedNs: duration,
  /** The loop waits for a clock, a camera or a display, so less work would not shorten its frame. */
  paced: z.boolean(),
  /** How much of `hostNs.sleeping` is pacing, and the time from one beat to the next. They are 0 and null if it is not paced. */
  pacingNs: duration,
  periodNs: duration.nullable(),
  /** The median frame less its pacing. */
  busyNs: duration,
  /** The frames that a second holds. It is null with no loop. */
  ratePerSecond: z.number().nonnegative().nullable(),
  /** The frames over the budget, or over a paced loop's own period. It is null with neither. */
  late: count.nullable(),
  loop: z.enum(['found', 'named', 'marked', 'none']),
  /** The thread whose calls mark the frames: an index into `threads`, or NONE. */
  thread: row,
  p90Ns: duration,
  p99Ns: duration,
  worstNs: duration,
  /** A row of the table of frames. A frame's number is its row plus `warmUp` plus one. */
  worstFrame: row,
  /** The parts that are not wholly measured. A reason is one sentence, which several parts may share. */
  estimates: z.array(z.object({ part: z.enum(PARTS), reason: z.string() })),
});

/** Every `perFrame` is a mean over all the frames. */
const callSchema = z.object({
  name: z.string(),
  count,
  totalNs: duration,
  worstNs: duration,
  /** The row of `calls` that took `worstNs`. */
  worstCall: row,
  failed: count,
  countPerFrame: z.number().nonnegative(),
  perFrameNs: duration,
});

/** All the kernel objects of one name in one program, at one work size or at all its rare ones. */
const kernelSchema = z.object({
  name: z.string(),
  /** The name, with its program's number where names repeat: "conv (program 2)". */
  label: z.string(),
  /** Rows of `objects`. */
  object: row,
  program: row,
  /** The row of `calls` of a typical launch, in the loop if there is one. */
  call: row,
  launches: count,
  timedLaunches: count,
  launchesPerFrame: z.number().nonnegative(),
  /** Device time in all, in a launch on average, and in a frame, without deferred allocation. Null if never timed. */
  deviceNs: duration.nullable(),
  meanNs: duration.nullable(),
  perFrameNs: duration.nullable(),
  /** The device times are scaled from a sample, or have an estimate of allocation taken off. */
  estimated: z.boolean(),
  /** How much of a frame's compute part is this kernel: the time for which the program waited on it. */
  waitedPerFrameNs: duration,
  /** The work sizes are those of the typical launch. `local` is null where the driver chooses. */
  global: sizes,
  local: sizes.nullable(),
  /** How many different work sizes the row stands for. */
  workSizes: count,
  hasSource: z.boolean(),
  /** The median time from a launch's enqueue to its start, behind earlier commands too. Null if never timed. */
  queueDelayNs: duration.nullable(),
  /** The rest is the driver's word, and null where it gives none. Private memory is a work-item's. */
  privateBytes: bytes.nullable(),
  /** A work-group's local memory, with the typical launch's local arguments. */
  localBytes: bytes.nullable(),
  /** Some of a work-item's values are kept in memory and not in registers. */
  spills: z.boolean().nullable(),
  /** A work-group should hold a multiple of the first number of work-items, and may hold at most the second. */
  preferredMultiple: count.nullable(),
  mostGroupItems: count.nullable(),
  /** The kernel's reqd_work_group_size. */
  requiredLocal: sizes.nullable(),
});

/** Memory objects of one kind, size, flags and alignment. Times and bytes moved are totals over all of them. */
const bufferSchema = z.object({
  kind: z.enum(OBJECT_KINDS),
  /** These rows of `objects` and of `calls` are those of the first object. */
  object: row,
  call: row,
  count,
  createdPerFrame: z.number().nonnegative(),
  /** The size of each one. */
  bytes,
  flags: z.number(),
  /** "READ_WRITE", "ALLOC_HOST_PTR". */
  flagNames: z.array(z.string()),
  /** The largest power of two, up to 4096, that divides the host's address. Null without one. */
  hostAlignment: count.nullable(),
  /** A sub-buffer, or an image over a buffer: it has no memory of its own. */
  view: z.boolean(),
  createNs: duration,
  /** What the driver deferred to first use; always an estimate. Null where the trace cannot tell. */
  firstUseNs: duration.nullable(),
  releaseNs: duration,
  /** The bytes that were moved by writes, reads, maps, and copies or fills into these objects. */
  writtenBytes: bytes,
  readBytes: bytes,
  mappedBytes: bytes,
  copiedBytes: bytes,
  /** How many are alive when the trace ends. It is 0 in a window, whose program runs on. */
  unreleased: count,
  /** They were made before a window, so `call` is NONE and their creation has no time. */
  earlier: z.boolean(),
});

/** All the ranges that the program marked with one name. Time within two of them on one thread counts once. */
const rangeSchema = z.object({
  name: z.string(),
  /** The row of `texts` with the name, and the row of `marks` of the longest. */
  text: row,
  mark: row,
  count,
  /** So many more began and have no end in the trace. They count in no figure. */
  unended: count,
  totalNs: duration,
  countPerFrame: z.number().nonnegative(),
  perFrameNs: duration,
  /** How `perFrameNs` divides. It is null if the ranges lie on too many threads outside the loop. */
  partsNs: partsSchema.nullable(),
});

/** A site's share of the frame's parts: the time in its calls, and the host's time that led up to them. */
const lineSchema = z.object({
  /** It is null in a last row, which holds the rest of the frame. */
  site: siteSchema.nullable(),
  /** The row of `calls` that had the most of it. */
  call: row,
  countPerFrame: z.number().nonnegative(),
  perFrameNs: duration,
  partsNs: partsSchema,
});

const leakSchema = z.object({
  /** `growing`: more are alive after every frame. `unreleased`: merely still alive when the trace ends. */
  type: z.enum(['growing', 'unreleased']),
  kind: z.enum([...OBJECT_KINDS, 'event']),
  /** These rows of `objects` and of `calls` are those of the first object. An event has only the call that gave it. */
  object: row,
  call: row,
  count,
  /** Their total size. */
  bytes,
  countPerFrame: z.number().nonnegative(),
  bytesPerFrame: bytes,
});

const NOTE_KINDS = [
  'empty',
  'incomplete',
  'dropped',
  'damaged',
  'unrecorded',
  'no-device-times',
  'shared-waits',
  'invalid-timestamps',
  'frame-kernel',
  'two-readings',
  'disturbed',
  'no-loop',
  'threads',
  'scheduling',
  'first-use',
  'tiny-kernels',
  'gated',
  'build',
  'missing-source',
] as const;

export const summarySchema = z.object({
  /** There is a row for each entry point. */
  calls: z.array(callSchema),
  frames: framesSchema,
  /** These are the times before the first frame and after the last. Each is null with no loop, and where the recording lacks that end of the run. */
  startUp: phaseSchema.nullable(),
  shutDown: phaseSchema.nullable(),
  kernels: z.array(kernelSchema),
  buffers: z.array(bufferSchema),
  ranges: z.array(rangeSchema),
  /** Memory that the program holds through OpenCL. Each point of `series` is the most until the next. */
  memory: z.object({ peakBytes: bytes, peakAtNs: duration, series: z.array(z.object({ atNs: duration, bytes })) }),
  leaks: z.array(leakSchema),
  /** There is a row for each entry point and status. `error` is "CL_INVALID_VALUE (-30)"; `call` is the first of them. */
  failures: z.array(z.object({ name: z.string(), status: z.number().int(), error: z.string(), count, call: row })),
  /** Time in which any command ran, overlaps counted once. Null without device times. */
  busy: z.object({ totalNs: duration, perFrameNs: duration, estimated: z.boolean() }).nullable(),
  /** What a reader should know, in plain words. */
  notes: z.array(z.object({ kind: z.enum(NOTE_KINDS), text: z.string() })),
  /** The rows add up to `frames.partsNs`. There are none without stacks. */
  lines: z.array(lineSchema),
  sites: keptSitesSchema,
  /** The rows left off each list. */
  omitted: z.object({ calls: count, kernels: count, buffers: count, leaks: count, failures: count, ranges: count }),
});

export type Part = (typeof PARTS)[number];
export type PartTimes = z.infer<typeof partsSchema>;
export type TraceSummary = z.infer<typeof summarySchema>;

export type FrameTable = Record<keyof typeof FRAME_COLUMNS, Float64Array>;
