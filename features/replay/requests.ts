import * as z from 'zod';
import { warningSchema } from '~/core/diagnostics/schema';
import type { KnownDevice } from '~/core/protocol/known-device';
import { none, nothing, type RequestTable } from '~/core/protocol/requests';
import { trusted } from '~/core/rpc';
import type { Contents } from '~/core/session/captured/objects';
import { outputCheckSchema } from '~/core/session/replay';
import { baseSchema, MARKS, type GovernorMode, type Mark, type RunSettings } from '~/core/session/schema';
import { REFUSALS, type LaunchChange, type Variant } from './analysis/played';

export interface PlayerSetup extends Pick<KnownDevice, 'device' | 'access'>, Pick<RunSettings, 'governor'> {
  /** The worker runs on the kind of core that made most of these calls. */
  callsByCore?: number[];
  /** It runs on these cores instead, as the user typed them. */
  cpus?: string | null;
  /** The traced frame's time, which lengthens the wait before a call counts as hung. */
  frameNs?: number;
  /** The frame was captured on another device or driver, whose binaries are of no use here. */
  isForeign?: boolean;
}

const refusal = z.object({ refused: z.enum(REFUSALS), reason: z.string() });
const sizes = z.array(z.number());
const times = z.array(z.number().nonnegative()).min(1);
const limits = z.object({
  maxItems: z.number(),
  maxSides: sizes,
  required: sizes.nullable(),
  freeLocalBytes: z.number(),
});
const kernels = z.array(z.object({ object: z.int(), limits, preferredMultiple: z.number() }));
const marks = z.array(z.enum(Object.keys(MARKS) as [Mark, ...Mark[]]));
const mayNeedRoot = ({ governor }: PlayerSetup): boolean => Boolean(governor);

export const requests = {
  /** Begins the job within which frames are played, and gives the start of a session on this machine. */
  openPlayer: { args: trusted<PlayerSetup>(), reply: baseSchema, mayNeedRoot },
  closePlayer: { args: none, reply: z.array(warningSchema) },
  /** `text` is the piece of the contents that begins at `at`, in base64. The debug log withholds a key of that name. */
  storeContents: { args: trusted<{ contents: Contents; at: number; text: string }[]>(), reply: nothing },
  /** `text` is the frame as JSON, which holds the program's own values. */
  defineVariant: { args: trusted<Omit<Variant, 'frame'> & { text: string }>(), reply: nothing },
  dropVariant: { args: trusted<{ id: number }>(), reply: nothing },
  enterGovernor: { args: trusted<GovernorMode>(), reply: nothing },
  prepareVariant: {
    args: trusted<{ id: number }>(),
    reply: refusal.or(z.object({ adaptations: z.array(z.string()), kernels })),
  },
  checkVariant: { args: trusted<{ id: number; reference?: number }>(), reply: refusal.or(outputCheckSchema) },
  timeVariant: {
    args: trusted<{ id: number; sliceNs: number }>(),
    reply: refusal.or(z.object({ frameNs: times, marks })),
  },
  timeVariantLaunch: {
    args: trusted<{ id: number; step: number; sliceNs: number; launch: LaunchChange }>(),
    reply: refusal.or(z.object({ launchNs: times })),
  },
  /** Gives the piece that begins at `at` of what a memory object holds after `steps` steps, in base64. */
  readVariantMemory: {
    args: trusted<{ id: number; memory: number; steps: number; at: number }>(),
    reply: refusal.or(z.object({ text: z.string() })),
  },
} satisfies RequestTable;

declare module '~/core/protocol/requests' {
  interface RequestTables {
    replay: typeof requests;
  }
}
