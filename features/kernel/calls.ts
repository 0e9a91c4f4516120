import * as z from 'zod';
import type { CallTable } from '~/core/ipc';
import { trusted } from '~/core/rpc';
import { kernelOptionsSchema } from '~/core/session/kernel-options';
import { text } from '~/core/window-calls';
import type { KernelOffer } from './analysis/from-trace';
import type { Inspection } from './analysis/inspection';

export const calls = {
  inspectKernel: {
    args: z.object({ kernel: kernelOptionsSchema, device: text.nullable() }),
    reply: trusted<Inspection>(),
  },
  /** Gives null if the user cancelled. */
  chooseKernelFile: { args: z.null(), reply: trusted<KernelOffer | null>() },
  /** Gives the path of a file of data for an argument, or null if the user cancelled. */
  chooseDataFile: { args: z.null(), reply: trusted<string | null>() },
  /** Names the sources that closing the window would lose. */
  unsweptKernels: { args: z.object({ sources: z.array(z.string()) }), reply: trusted() },
  /** Gives those sources back to the page that follows a crashed one. */
  recallKernels: { args: z.null(), reply: trusted<string[]>() },
  /** `object` is a row of the trace's `objects`, and `call` the row of its launch in `calls`. */
  kernelFromTrace: { args: z.object({ object: z.int32(), call: z.int32() }), reply: trusted<KernelOffer>() },
} satisfies CallTable;

declare module '~/core/ipc' {
  interface CallTables {
    kernel: typeof calls;
  }
}
