import * as z from 'zod';
import type { CallTable } from '~/core/ipc';
import { trusted } from '~/core/rpc';
import { kernelOptionsSchema } from '~/core/session/kernel-options';
import { siteSchema } from '~/core/session/trace/sites';
import { row, text } from '~/core/window-calls';

/** `trace` is when the trace began that the page means, in case another has taken its place. */
const target = { trace: text, device: text.optional(), governor: text.optional() };

export const calls = {
  replay: { args: z.strictObject(target), reply: trusted() },
  /** `call` is the row of a launch. Without a kernel, all that matter are tuned. */
  tune: {
    args: z.strictObject({ ...target, kernel: kernelOptionsSchema.partial().extend({ call: row }).optional() }),
    reply: trusted(),
  },
  /** Shows a line in the tab of the trace that the sweep or replay on show was made from. */
  showInTrace: { args: siteSchema, reply: trusted() },
} satisfies CallTable;

declare module '~/core/ipc' {
  interface CallTables {
    replay: typeof calls;
  }
}
