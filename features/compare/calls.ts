import * as z from 'zod';
import type { ExportOutcome } from '~/core/export';
import type { CallTable } from '~/core/ipc';
import { trusted } from '~/core/rpc';
import { plainCall } from '~/core/window-calls';
import { MAX_COMPARED, type ComparisonSet, type SetSessions } from './analysis/comparison-set';

const slot = z.int().nonnegative().lt(MAX_COMPARED);

export const calls = {
  /** Asks the user which files. */
  compareFiles: plainCall,
  /** Adds these tabs' sessions. With `isPair`, the earlier of them becomes the baseline. */
  compareTabs: { args: z.object({ ids: z.array(z.int()).max(MAX_COMPARED), isPair: z.boolean() }), reply: trusted() },
  /** Gives null unless the trace on show repeated another. */
  beforeAndAfter: { args: z.null(), reply: trusted<SetSessions | null>() },
  removeCompared: { args: z.object({ slots: z.array(slot).max(MAX_COMPARED) }), reply: trusted() },
  chooseBaseline: { args: z.object({ slot }), reply: trusted() },
  dismissCompareProblems: plainCall,
  /** `of` is the set, or the trace on show with the one that it repeated. It gives null if the user cancelled. */
  exportComparison: {
    args: z.object({ of: z.enum(['set', 'again']), format: z.enum(['html', 'markdown']), identify: z.boolean() }),
    reply: trusted<ExportOutcome | null>(),
  },
} satisfies CallTable;

declare module '~/core/ipc' {
  interface SharedState {
    comparisonSet?: ComparisonSet;
  }
  interface CallTables {
    compare: typeof calls;
  }
}
