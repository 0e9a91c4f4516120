import * as z from 'zod';
import type { CallTable } from '~/core/ipc';
import { trusted } from '~/core/rpc';
import { kernelOptionsSchema, type KernelOptions } from '~/core/session/kernel-options';
import { text } from '~/core/window-calls';
import type { KernelOffer } from './analysis/from-trace';
import type { Inspection } from './analysis/inspection';

export const calls = {
  inspectKernel: {
    args: z.object({ kernel: kernelOptionsSchema, device: text.nullable() }),
    reply: trusted<Inspection>(),
  },
  /** The file comes back as the command "kernel". Unless `isHere`, it goes to the Start tab. */
  chooseKernelFile: { args: z.object({ isHere: z.boolean() }), reply: trusted() },
  saveKernelFile: { args: kernelOptionsSchema, reply: trusted() },
  /** Gives the path of a file of data for an argument, or null if the user cancelled. */
  chooseDataFile: { args: z.null(), reply: trusted<string | null>() },
  /** Keeps what a tab's workbench holds. Null stands for what was swept. */
  keepDraft: { args: z.object({ tab: z.int(), draft: kernelOptionsSchema.nullable() }), reply: trusted() },
  /** Says that a tab's draft is now the kernel of the sweep on show. */
  draftSwept: { args: z.object({ tab: z.int() }), reply: trusted() },
  /** Gives what the Start tab's workbench last held. */
  recallDraft: { args: z.null(), reply: trusted<KernelOptions | null>() },
  /**
   * `object` is a row of the trace's `objects`, and `call` the row of its launch in `calls`. It gives null if there is
   * no such kernel, or the user would rather keep an edit.
   */
  kernelFromTrace: {
    args: z.object({ object: z.int32(), call: z.int32() }),
    reply: trusted<Extract<KernelOffer, { kernel: unknown }> | null>(),
  },
} satisfies CallTable;

declare module '~/core/ipc' {
  interface SharedState {
    /** This is the kernel that Tune last brought into the workbench of the trace on show. */
    broughtKernel?: KernelOptions;
  }
  interface CallTables {
    kernel: typeof calls;
  }
}
