import * as z from 'zod';
import { FRAME_LOOPS } from '~/core/session/trace/launch';
import type { CallTable } from '~/core/ipc';
import { trusted } from '~/core/rpc';
import { EXAMPLE_MODES, pausedProgramSchema, type Example, type PausedProgram } from '~/core/session/trace/launch';
import { resolution, row, text } from '~/core/window-calls';
import { MAX_COLUMNS, MAX_SLICE_LANES } from './analysis/timeline/model';
import type { Details, Found, FrameBars, Outline, Slice, Totals } from './analysis/timeline/model';

const words = z.array(z.string().max(100_000)).max(10_000).readonly();
const rows = z.array(row).max(MAX_SLICE_LANES);
const step = z.literal([-1, 1]);

/** The id of the tab whose trace the new one is to be compared with. */
const against = z.int().optional();

const traceOptions = z
  .strictObject({
    folder: text,
    environment: words,
    deviceTimes: text,
    frameKernel: text,
    limit: text,
    budget: text,
    delay: text,
    duration: text,
  })
  .partial()
  .extend({ command: words, advice: z.boolean().optional(), capture: z.boolean().optional(), against });

const recordOptions = z.strictObject({
  duration: text,
  frameKernel: text,
  budget: text,
  limit: text,
  governor: text,
  capture: z.boolean(),
});

const sliceRequest = z.object({
  fromNs: z.number(),
  nsPerColumn: z.number().positive(),
  columns: z.int().min(1).max(MAX_COLUMNS),
  lanes: rows,
  counters: rows,
  search: text,
});

const aim = z.union([
  z.object({
    item: z.object({ kind: z.enum(['call', 'command', 'frame', 'range']), row: z.int32() }),
    step: step.optional(),
  }),
  z.object({ lane: row, timeNs: z.number(), reachNs: z.number() }),
  z.object({ flaggedFromNs: z.number(), step }),
]);

const search = z.object({ text, from: z.union([z.object({ call: row }), z.object({ timeNs: z.number() })]), step });

export interface PausedPrograms {
  programs: PausedProgram[];
  /** Why they could not be listed. */
  failure: string | null;
}

export const calls = {
  trace: { args: traceOptions, reply: trusted() },
  /** With `edit`, or if the launch cannot be repeated as it was, this opens its form instead. */
  traceAgain: {
    args: z.object({ edit: z.boolean(), capture: z.literal(true).optional(), variable: text.optional() }),
    reply: trusted(),
  },
  /** Starts a program that is recorded only when asked, and later ends it. */
  startPaused: { args: traceOptions, reply: trusted() },
  endPaused: { args: z.object({ id: z.int() }), reply: trusted() },
  pausedPrograms: { args: z.null(), reply: trusted<PausedPrograms>() },
  record: {
    args: z.object({ program: pausedProgramSchema, options: recordOptions.partial(), against }),
    reply: trusted(),
  },
  examples: { args: z.null(), reply: trusted<Example[]>() },
  traceExample: {
    args: z.object({ name: text, mode: z.enum(EXAMPLE_MODES), advice: z.boolean(), capture: z.boolean().optional() }),
    reply: trusted(),
  },
  /** Gives null if the user cancelled. */
  choosePath: { args: z.object({ kind: z.enum(['program', 'folder']) }), reply: trusted<string | null>() },
  /** Analyses the trace anew, with frames marked by this kernel, or with null by its own loop. */
  frameKernel: { args: z.object({ name: text.nullable(), loop: z.enum(FRAME_LOOPS).optional() }), reply: trusted() },
  // Without a trace the next five give null.
  frameBars: { args: z.object({ limit: resolution }), reply: trusted<FrameBars | null>() },
  timelineOutline: { args: z.null(), reply: trusted<Outline | null>() },
  timelineSlice: { args: sliceRequest, reply: trusted<Slice | null>(), synchronous: true },
  timelineDetails: { args: aim, reply: trusted<Details | null>() },
  /** It also gives null once a later question has taken its place. */
  timelineTotals: { args: z.object({ fromNs: z.number(), toNs: z.number() }), reply: trusted<Totals | null>() },
  timelineSearch: { args: search, reply: trusted<Found>() },
} satisfies CallTable;

declare module '~/core/ipc' {
  interface SharedState {
    /** The programs that this window has started paused, and that still run. */
    startedPaused?: { id: number; name: string; board: string | null }[];
  }
  interface CallTables {
    trace: typeof calls;
  }
}
