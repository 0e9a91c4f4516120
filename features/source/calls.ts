import * as z from 'zod';
import type { CallTable } from '~/core/ipc';
import { trusted } from '~/core/rpc';
import { row } from '~/core/window-calls';
import type { GroupedCalls } from './analysis/call-groups';
import type { KernelText } from './analysis/kernel-text';
import type { FileAnswer } from './analysis/text';

export interface SourceIndex extends Omit<GroupedCalls, 'kernelOfObject'> {
  /** The files that the trace names. The page asks for one by its place here, since it never names a file to read. */
  paths: string[];
}

const file = z.object({ tab: row, file: z.int32() });

/** Each gives null, or does nothing, unless that tab is on show and has a trace. */
export const calls = {
  sourceIndex: { args: z.object({ tab: row }), reply: trusted<SourceIndex | null>() },
  sourceFile: { args: file, reply: trusted<FileAnswer | null>() },
  /** Asks the user where the file is. */
  locateSource: { args: file, reply: trusted() },
  /** Takes the user's word that the text last shown is the one that was traced. */
  vouchForSource: { args: file, reply: trusted() },
  /** Opens the folder of the text last shown. */
  revealSource: { args: file, reply: trusted() },
  /** `kernel` in the reply is a place in the index's list. It is null if the object was never launched. */
  kernelSource: {
    args: z.object({ tab: row, object: z.int32() }),
    reply: trusted<{ kernel: number | null; source: KernelText } | null>(),
  },
} satisfies CallTable;

declare module '~/core/ipc' {
  interface CallTables {
    source: typeof calls;
  }
}
