import * as z from 'zod';
import type { CallTable } from '~/core/ipc';
import { trusted } from '~/core/rpc';
import { plainCall, text } from '~/core/window-calls';

export const calls = {
  recover: { args: z.object({ id: text }), reply: trusted() },
  recoverAll: plainCall,
  /** Asks the user first. */
  discardLost: { args: z.object({ id: text }), reply: trusted() },
} satisfies CallTable;

declare module '~/core/ipc' {
  interface CallTables {
    recovery: typeof calls;
  }
}
