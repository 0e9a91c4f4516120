// How a traced program is started, and how it ended.
import * as z from 'zod';

export const DEVICE_TIMES = ['sampled', 'all', 'off'] as const;

export const traceSettingsSchema = z.object({
  /** The program and its arguments. No shell sees them. */
  command: z.array(z.string()).min(1),
  /** Null for the present folder. */
  folder: z.string().nullable(),
  /** Added to the environment. */
  environment: z.record(z.string(), z.string()),
  deviceTimes: z.enum(DEVICE_TIMES),
  /** The kernel whose launch marks a frame; null to find the loop. */
  frameKernel: z.string().nullable(),
  /** The recording ends when its records reach this size. */
  limitBytes: z.number().positive(),
});

export const launchSchema = z.object({
  settings: traceSettingsSchema,
  /** One of the two is null. All of it is null while the program runs. */
  exit: z.object({ code: z.number().int().nullable(), signal: z.string().nullable() }).nullable(),
});

export type TraceSettings = z.infer<typeof traceSettingsSchema>;

/** A trace's options as the user typed them, on the command line or in the window. */
export interface TraceOptions {
  command: readonly string[];
  folder?: string;
  /** Each is NAME=VALUE. */
  environment?: readonly string[];
  deviceTimes?: string;
  frameKernel?: string;
  limit?: string;
  budget?: string;
  governor?: string;
}
