// On a CPU device, a driver's hidden copy may leave the kernel behind it with fewer cores. A trace counts that as the
// kernel's own time, so a replay has to measure it.
import * as z from 'zod';
import { LEAST_SHARE } from '../../gate';
import type { Contest, ContestOrder } from '../../record';
import { mapped, widened, type Measured } from '../../saving';
import { roundFigure, type Round } from '../figures';
import type { Cycle } from './cycle';
import { heldBytes, paceSchema, scriptSchema } from './script';

/** Variants `present` and `aligned`. The kernels take `kernelNs` on an idle device. */
export const delaySchema = paceSchema.omit({ hostNs: true }).extend({ script: scriptSchema });
export type Delay = z.infer<typeof delaySchema>;

/** Longer kernels are played shorter, so that there is time for enough rounds. */
const LONGEST_KERNELS_NS = 10e6;

/** `items` is the width of the stand-in kernel. */
export function delayOrders({ script, share, frameNs, kernelNs }: Cycle, items: number): ContestOrder[] {
  if (kernelNs < LEAST_SHARE * frameNs) return [];
  const params: Delay = { script, items, kernelNs: Math.round(Math.min(kernelNs * share, LONGEST_KERNELS_NS)) };
  return [
    { replay: 'delay', params, variants: ['present', 'aligned'], bytes: 2 * heldBytes(script), stakeNs: kernelNs / 2 },
  ];
}

/**
 * What aligning takes off the traced kernels. A delay may last as long as the copy, or as long as the kernel. The figure
 * holds for both, being the lesser of the replay's own and of its share of the trace's kernels. The range has the share.
 */
export function delaySaving({ share, kernelNs }: Cycle, contest: Contest | null | undefined): Measured {
  const delayNs = (round: Round, variant: string): number => round(variant, 'total') - round(variant, 'alone');
  const goneNs = (round: Round): number => delayNs(round, 'present') - delayNs(round, 'aligned');
  const ofKernelsNs = (round: Round): number => (kernelNs * goneNs(round)) / round('present', 'total');
  const lesser = roundFigure(contest, (round) => Math.min(goneNs(round) / share, ofKernelsNs(round)));
  const ofKernels = roundFigure(contest, ofKernelsNs);
  const figure = 'missing' in ofKernels ? lesser : widened(lesser, ofKernels.highNs);
  return mapped(figure, (ns) => Math.min(ns, kernelNs));
}
