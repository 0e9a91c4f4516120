import * as z from 'zod';
import type { CallTable } from '~/core/ipc';
import { trusted } from '~/core/rpc';
import { plainCall, text } from '~/core/window-calls';

const governorChange = z.strictObject({
  performance: z.boolean(),
  governors: z.record(text, text),
  maliAlwaysOn: z.boolean(),
  shallowIdle: z.boolean(),
});

export const calls = {
  /** Sets the Performance switch. Either way it drops the choices made for single domains. */
  performance: { args: z.object({ on: z.boolean() }), reply: trusted() },
  /** Makes this the whole of what the window holds. */
  hold: { args: governorChange.partial(), reply: trusted() },
  /** Puts back every setting that is saved, and with that ends what the window holds. */
  restoreSaved: plainCall,
} satisfies CallTable;

declare module '~/core/ipc' {
  interface CallTables {
    governor: typeof calls;
  }
}
