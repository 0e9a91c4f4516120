import * as z from 'zod';
import type { CallTable } from '~/core/ipc';
import { trusted } from '~/core/rpc';
import { kernelOptionsSchema } from '~/core/session/kernel-options';
import { text } from '~/core/window-calls';
import type { ExpectedTime } from './analysis/expected-time';

const runOptions = z.strictObject({
  experiments: z.array(text).max(64).readonly(),
  variants: text,
  sizes: text,
  frame: text,
  budget: text,
  device: text,
  cpus: text,
  quick: z.boolean(),
  governor: text,
  sustain: text,
  kernel: kernelOptionsSchema,
});

export const calls = {
  run: { args: runOptions.partial(), reply: trusted() },
  /** Measures some experiments of the run on show again, for longer. */
  runLonger: { args: runOptions.pick({ experiments: true }), reply: trusted() },
  /** Gives null if that run could not start. */
  expectedTime: { args: runOptions.partial(), reply: trusted<ExpectedTime | null>() },
} satisfies CallTable;

declare module '~/core/ipc' {
  interface CallTables {
    run: typeof calls;
  }
}
