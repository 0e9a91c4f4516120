// How a traced program is started, and how it ended.
import * as z from 'zod';

export const DEVICE_TIMES = ['sampled', 'all', 'off'] as const;
/** `auto` is `sampled`, but for the queues of a driver on which profiling serialises the device. */
export const DEVICE_TIMES_CHOICES = ['auto', ...DEVICE_TIMES] as const;

export const FRAME_LOOPS = ['inner', 'outer'] as const;
export type FrameLoop = (typeof FRAME_LOOPS)[number];

export const traceSettingsSchema = z.object({
  /** The program and its arguments. No shell sees them. */
  command: z.array(z.string()).min(1),
  /** The working folder, or null for the present one. */
  folder: z.string().nullable(),
  /** These variables are added to the environment. */
  environment: z.record(z.string(), z.string()),
  deviceTimes: z.enum(DEVICE_TIMES),
  /** Set if device times were not asked for, so that a driver which they would slow gets none. */
  autoDeviceTimes: z.boolean().optional(),
  /** The kernel whose launch marks a frame; null to find the loop. */
  frameKernel: z.string().nullable(),
  /** Which of two nested loops makes the frames, where both are plausible. Without it, the likelier does. */
  frameLoop: z.enum(FRAME_LOOPS).optional(),
  /** The recording ends when its records reach this size. */
  limitBytes: z.number().positive(),
  /** It is set if a frame was to be captured. */
  capture: z.boolean().optional(),
});

export const launchSchema = z.object({
  settings: traceSettingsSchema,
  /** Either the code or the signal is null. The whole exit is null while the program runs. */
  exit: z.object({ code: z.number().int().nullable(), signal: z.string().nullable() }).nullable(),
});

export type TraceSettings = z.infer<typeof traceSettingsSchema>;
export type ProgramExit = NonNullable<z.infer<typeof launchSchema>['exit']>;

/** All that the engine needs to trace a program. The budget and the governor are kept in the session's own settings. */
export interface TracePlan {
  settings: TraceSettings;
  budgetNs: number | null;
  governor: 'performance' | null;
  /** Whether to measure afterwards what would help. */
  advice: boolean;
  /** How long the program runs before the recording begins. */
  delayNs?: number;
  /** How long the recording lasts at most. The program runs on after it. */
  durationNs?: number;
  /** The program is started, and nothing is recorded until another clgauge asks for a window. */
  paused?: boolean;
  /** The paused program to record a window of. Nothing is started then. */
  pid?: number;
}

/** A program that runs under "trace --paused". Its settings are those that each of its windows starts from. */
export const pausedProgramSchema = z.object({
  pid: z.int().positive(),
  /** The process that started it, which is the one that systemd shows as a unit's main one. */
  clgaugePid: z.int().nonnegative(),
  startedAt: z.iso.datetime(),
  settings: traceSettingsSchema,
  budgetNs: z.number().positive().nullable(),
});

export type PausedProgram = z.infer<typeof pausedProgramSchema>;

/** What to start, once the engine is ready for it. */
export interface Invocation {
  /** The program's file, as it was found. `command[0]` stays as it was typed. */
  file: string;
  command: string[];
  folder: string | null;
  /** The user's additions to the environment. */
  environment: Record<string, string>;
  /** The paths of the launcher, of the tracer, and of the ring that it records into. */
  launcher: string;
  library: string;
  ring: string;
  /** Whether the ring must stay, and be found, for as long as the program runs. */
  paused: boolean;
}

export type OutputStream = 'stdout' | 'stderr';

export const EXAMPLE_MODES = ['slow', 'fixed'] as const;
export type ExampleMode = (typeof EXAMPLE_MODES)[number];

/** A program in examples/. `slow` and `fixed` say in a line what each mode does. */
export interface Example extends Record<ExampleMode, string> {
  name: string;
  title: string;
}

/** A trace's options as the user typed them, on the command line or in the window. */
export interface TraceOptions {
  command: readonly string[];
  folder?: string;
  /** Each variable is given as NAME=VALUE. */
  environment?: readonly string[];
  deviceTimes?: string;
  frameKernel?: string;
  frameLoop?: FrameLoop;
  limit?: string;
  budget?: string;
  governor?: string;
  /** False skips the measuring that follows the trace. */
  advice?: boolean;
  delay?: string;
  duration?: string;
  paused?: boolean;
  capture?: boolean;
}

/** The options of one window of a paused program, as the user typed them. */
export type WindowOptions = Pick<
  TraceOptions,
  'frameKernel' | 'frameLoop' | 'limit' | 'budget' | 'governor' | 'duration' | 'capture'
>;
