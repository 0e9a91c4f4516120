import * as z from 'zod';
import type { KnownDevice } from '~/core/protocol/known-device';
import type { RequestTable } from '~/core/protocol/requests';
import { trusted } from '~/core/rpc';
import { workbenchSchema } from '~/core/session/workbench';

export interface BranchQuestion {
  /** The lines come from `flatten`. */
  lines: string[];
  options: string;
}

export interface KernelQuestion {
  bytes: number;
  build: { name: string; tokens: string[]; recipe: { text: string; options: string } } | null;
}

export const requests = {
  /** Asks the device's compiler which branches of each source's #if lines it takes. Null where it could not say. */
  takenBranches: {
    args: trusted<Pick<KnownDevice, 'device' | 'access'> & { questions: BranchQuestion[] }>(),
    reply: z.array(z.array(z.int()).nullable()),
  },
  /** Times a plain copy of each kernel's bytes, and asks Mesa's compiler for Mali about its build. */
  explainKernels: {
    args: trusted<Pick<KnownDevice, 'device' | 'access'> & { kernels: KernelQuestion[] }>(),
    reply: z.array(workbenchSchema.pick({ compiler: true }).extend({ copyBytesPerSecond: z.number().nullable() })),
  },
} satisfies RequestTable;

declare module '~/core/protocol/requests' {
  interface RequestTables {
    tune: typeof requests;
  }
}
