// The types of session.json. These schemas are the format's specification; docs/session-format.md describes the rest.
import * as z from 'zod';
import { adviceRecordSchema, savedAdviceSchema } from './advice';
import { boardSchema } from '../board';
import { deviceSchema } from '../device';
import { warningSchema } from '../diagnostics/schema';
import { earlierFiguresSchema } from './earlier';
import { kernelOptionsSchema } from './kernel-options';
import { replaySchema } from './replay';
import { shippedKernelSchema } from './shipped-kernel';
import { togetherSchema } from './tuning';
import { workbenchSchema } from './workbench';
import { traceSchema } from './trace';

export const SESSION_FORMAT = 3;

const count = z.number().int().nonnegative();
const duration = z.number().nonnegative();

export const experimentInfoSchema = z.object({
  name: z.string(),
  /** Rises whenever the way of measuring changes, so that unlike figures are never compared. */
  method: z.number().int(),
  summary: z.string(),
  /** A quick run leaves it out unless it is named. */
  slow: z.boolean(),
  variants: z.array(z.object({ name: z.string(), summary: z.string() })),
});

/** At this a single experiment may take many minutes. */
export const MOST_EFFORT = 16;

const settingsSchema = z.object({
  experiments: z.array(z.string()),
  /** Null selects every variant. */
  variants: z.array(z.string()).nullable(),
  /** The sizes in bytes, ascending. */
  sizes: z.array(count),
  /** Null when frames are measured at `sizes`. */
  frame: z.object({ width: count, height: count, format: z.string() }).nullable(),
  /** Whether `frame` is the user's own. If not, `fill` and `image` keep their own default sizes. */
  frameGiven: z.boolean(),
  /** The time that a frame may take. */
  budgetNs: z.number().positive(),
  /** The device as the user typed it; null for the default. */
  device: z.string().nullable(),
  cpus: z.string().nullable(),
  quick: z.boolean(),
  /** With this, everything gets this many times the rounds and the time, and does not stop once it is precise. */
  effort: z.number().int().min(2).max(MOST_EFFORT).optional(),
  /** Null leaves the governors as they are. */
  governor: z.enum(['performance', 'compare']).nullable(),
  /** How long `dvfs` keeps the device busy; null for the default. */
  sustainNs: duration.nullable(),
  /** The user's kernel, for `kernel` and `frame`. It is only ever text: opening a session builds nothing. */
  kernel: kernelOptionsSchema.nullable(),
});

/** The two sides of a governor comparison. A result names its own in `conditions.governor`. */
export const GOVERNOR_MODES = ['present', 'performance'] as const;
export type GovernorMode = (typeof GOVERNOR_MODES)[number];

export const MARKS = {
  noisy: 'the 95% interval is wider than 5%, or there were too few rounds for one',
  'clock-moved': 'a CPU, GPU or memory clock changed while it was measured',
  throttled: 'the board was throttling while it was measured',
  'host-timed': "host time stands in for the driver's timestamps",
} as const;

export type Mark = keyof typeof MARKS;

export const resultSchema = z.object({
  experiment: z.string(),
  variant: z.string(),
  metric: z.string(),
  bytes: count,
  /** All else that identifies the result, such as the pixel format. */
  conditions: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  /** Warm samples behind the figure. */
  n: count,
  /** The figure itself; see `estimator`. */
  medianNs: duration,
  /** The 95% interval; null with too few rounds. */
  ciLowNs: duration.nullable(),
  ciHighNs: duration.nullable(),
  /** A breakdown's total and parts are means over the middle half of the frames, so that they add up. */
  estimator: z.enum(['median', 'midmean']),
  rounds: count,
  /** The cell's very first run, which is no part of the figure; null where every sample is a first. */
  firstNs: duration.nullable(),
  /** The measured cost of calling C from JavaScript, already taken off each sample. */
  bindingNs: duration,
  /** Page faults per run of the whole cell, in all of the worker's threads. */
  pageFaults: z.number().nonnegative(),
  /** CPU time in the Linux kernel and outside it, per run of the whole cell; null if too brief for Linux to tell. */
  systemNs: duration.nullable(),
  userNs: duration.nullable(),
  /** Reasons for caution. */
  marks: z.array(z.enum(Object.keys(MARKS) as [Mark, ...Mark[]])),
});

export const skippedSchema = z.object({
  experiment: z.string(),
  variant: z.string(),
  reason: z.string(),
  /** The device lacks it, it is too large, the driver failed, or a timestamp could not be used. */
  kind: z.enum(['unsupported', 'limit', 'failed', 'timestamps']),
  bytes: count,
  /** Present when only this metric is missing. */
  metric: z.string().optional(),
  /** Present in a run with a governor option. */
  governor: z.enum(GOVERNOR_MODES).optional(),
});

const digits = z.string().regex(/^\d+$/).nullable();

export const timestampsSchema = z.object({
  /** "partial": the sound stamps are used and the rest left out. "unavailable": there is no profiling queue. */
  verdict: z.enum(['valid', 'partial', 'invalid', 'unavailable']),
  /** The verdict and its grounds, as a sentence. */
  reason: z.string(),
  /** Launches whose stamps were checked, and how many of those failed. */
  checked: count,
  invalid: count,
  /** A few raw launches, in decimal since stamps can pass 2^53. A stamp that the driver never wrote is null. */
  examples: z.array(
    z.object({ queued: digits, submit: digits, start: digits, end: digits, fault: z.string().nullable() }),
  ),
  /** True where a profiling queue was seen to wait for the device after every command, which a plain one does not. */
  serialises: z.boolean().optional(),
});

/** One result under the present governors against the same under performance. */
export const comparisonSchema = z.object({
  experiment: z.string(),
  variant: z.string(),
  metric: z.string(),
  bytes: count,
  presentNs: duration,
  performanceNs: duration,
  /** The time under the present governors less that under performance, with the 95% interval of the rounds' differences; null with too few rounds. */
  savingNs: z.number(),
  ciLowNs: z.number().nullable(),
  ciHighNs: z.number().nullable(),
  rounds: count,
});

/** What the board drew while frames ran at the budget's pace, the idle time between them included. */
export const energySchema = z.object({
  variant: z.string(),
  bytes: count,
  governor: z.enum(GOVERNOR_MODES),
  /** The meter's label. */
  meter: z.string(),
  /** The time from one frame to the next. */
  periodNs: duration,
  watts: z.number(),
  joulesPerFrame: z.number(),
  ciLowJoules: z.number().nullable(),
  ciHighJoules: z.number().nullable(),
  rounds: count,
  /** The meter seldom or never changed, so it may be too slow to tell the governors apart. */
  stale: z.boolean(),
});

export const baseSchema = z.object({
  /** The number rises with any change that an older file does not meet. */
  format: z.literal(SESSION_FORMAT),
  /** The version of clgauge that measured it. */
  clgauge: z.string(),
  /** When it began, by the measured machine's clock, in UTC. */
  startedAt: z.iso.datetime(),
  durationNs: duration,
  /** "stopped" by the user; "failed" when the engine was lost, or it was recovered after a crash. Never saved as "running". */
  status: z.enum(['running', 'complete', 'stopped', 'failed']),
  /** The user's own words, as are the notes. */
  title: z.string(),
  notes: z.string(),
  /** What the window's workbench holds, if that was edited. No result is of it. */
  draft: kernelOptionsSchema.optional(),
  /** The measured machine. */
  host: z.object({
    name: z.string(),
    /** The architecture as Node names it, such as "arm64". */
    arch: z.string(),
    /** Linux's release. */
    kernel: z.string(),
    /** Node or Electron, with its version. */
    runtime: z.string(),
    /** Where the driver ran. In process, allocation does not cost what it costs a C program. */
    engine: z.enum(['child', 'in-process']),
    /** The CPUs that the worker was pinned to; null if it could use any. */
    cpus: z.array(count).nullable(),
    /** The "user@board" that it was measured through; null on the client's own machine. */
    remote: z.string().nullable(),
  }),
  /** The board as it was when the session began. */
  board: boardSchema,
  /** The verdict on the driver's timestamps; null until they have been checked. */
  timestamps: timestampsSchema.nullable(),
  /** What a reader must know before trusting the figures. */
  warnings: z.array(warningSchema),
  /** What clgauge itself was holding on the board, or for a comparison what its performance rounds held. */
  governors: z.array(z.object({ id: z.string(), label: z.string(), applied: z.boolean(), detail: z.string() })),
});

export const runSessionSchema = z.object({
  /** A run measures a device with clgauge's experiments. */
  kind: z.literal('run'),
  ...baseSchema.shape,
  device: deviceSchema,
  /** What was asked for. */
  settings: settingsSchema,
  /** The experiments that were run, each with the version of its method. */
  experiments: z.array(experimentInfoSchema),
  /** The figures. Experiment, variant, metric, bytes and conditions identify one. */
  results: z.array(resultSchema),
  /** The cells that have no figure, each with the reason. */
  skipped: z.array(skippedSchema),
  /** This and `energy` are empty unless the governors were compared. */
  comparisons: z.array(comparisonSchema),
  energy: z.array(energySchema),
  /** The kernels of clgauge's own that were measured. */
  kernels: z.array(shippedKernelSchema),
  /** Only a run that played a captured frame has this. */
  replay: replaySchema.optional(),
});

const sweepSessionSchema = z.object({
  ...runSessionSchema.omit({ replay: true }).shape,
  /** A sweep tunes the user's kernel, and may run other experiments after that. */
  kind: z.literal('sweep'),
  /** The configurations and the best of them; null if the sweep ended before it had listed them. */
  workbench: workbenchSchema.nullable(),
  /** A sweep of a trace may take more kernels after its largest, and time their changes together. */
  otherWorkbenches: z.array(workbenchSchema).optional(),
  together: togetherSchema.optional(),
});

/** What is known of a trace before its program has started. */
const traceStartSchema = z.object({
  /** A trace records the OpenCL calls of the user's program. */
  kind: z.literal('trace'),
  ...baseSchema.shape,
  /** The program's busiest device; null if it made no queue. */
  device: deviceSchema.nullable(),
  /** What was asked for, beside `trace.settings`. */
  /** A trace has no budget unless one was given. */
  settings: settingsSchema.pick({ governor: true }).extend({ budgetNs: settingsSchema.shape.budgetNs.nullable() }),
});

const loneTraceSchema = z.object({
  ...traceStartSchema.shape,
  /** How the program was traced, and what analysis made of it. */
  trace: traceSchema,
  /** What the rules saw and what was then measured; null if no rule has looked. */
  advice: adviceRecordSchema.nullable(),
});

export const earlierTraceSchema = z.object({ session: loneTraceSchema, ...earlierFiguresSchema.shape });

const traceSessionSchema = z.object({
  ...loneTraceSchema.shape,
  /** The trace that this one repeated, without its tables. */
  earlier: earlierTraceSchema.optional(),
});

/** A session as the engine announces it. A trace gets its `trace` from the client, which decodes the records. */
export const announcedSessionSchema = z.discriminatedUnion('kind', [
  runSessionSchema,
  sweepSessionSchema,
  traceStartSchema,
]);

export const sessionSchema = z.discriminatedUnion('kind', [runSessionSchema, sweepSessionSchema, traceSessionSchema]);

/** This is a session as session.json holds it. */
export const savedSessionSchema = z.discriminatedUnion('kind', [
  runSessionSchema,
  sweepSessionSchema,
  traceSessionSchema.extend({ advice: savedAdviceSchema.nullable() }),
]);

export type SavedSession = z.infer<typeof savedSessionSchema>;
export type ExperimentInfo = z.infer<typeof experimentInfoSchema>;
export type RunSettings = z.infer<typeof settingsSchema>;
export type Result = z.infer<typeof resultSchema>;
export type Conditions = Result['conditions'];
export type Skipped = z.infer<typeof skippedSchema>;
export type Comparison = z.infer<typeof comparisonSchema>;
export type Energy = z.infer<typeof energySchema>;
export type TimestampVerdict = z.infer<typeof timestampsSchema>;
export type AnnouncedSession = z.infer<typeof announcedSessionSchema>;
export type SessionBase = z.infer<typeof baseSchema>;
/** Keys of the other kinds read as undefined, so that a test of `session.trace` tells the kind as `kind` does. */
type Without<Key extends string> = { [Each in Key]?: undefined };
export type RunSession = z.infer<typeof runSessionSchema> & Without<'trace' | 'advice' | 'earlier' | 'workbench'>;
export type SweepSession = z.infer<typeof sweepSessionSchema> & Without<'trace' | 'advice' | 'earlier'>;
/** A session that has the results of experiments. */
export type MeasuredSession = RunSession | SweepSession;
export type TraceStart = z.infer<typeof traceStartSchema>;
export type TraceSession = z.infer<typeof traceSessionSchema> & Without<'workbench'>;
export type EarlierTrace = z.infer<typeof earlierTraceSchema>;
export type Session = MeasuredSession | TraceSession;
export type EngineHost = Session['host']['engine'];
