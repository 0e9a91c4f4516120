// What a change to a frame's transfers saves: the proxy of its whole cycle, set against the trace.
import * as z from 'zod';
import type { TraceData } from '~/core/session/trace';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { formatNs } from '~/core/units/format';
import type { Evidence } from '../finding';
import { checkedAgainstTrace, type CheckedSaving } from '../likeness';
import type { RuleRequest } from '../rule';
import type { Benchmark } from '~/core/session/advice';
import type { TraceSession } from '~/core/session/schema';
import {
  mapped,
  pointValues,
  roundFigure,
  variantCost,
  variantSaving,
  widened,
  type Measured,
  type Round,
} from '../saving';
import type { Step } from '../walk';
import { costNs, isLarge, partNs, type Loop } from './moves';
import { heldBytes, isProxied, scriptOf, scriptSchema } from './script';

export const cycleSchema = z.object({
  script: scriptSchema,
  /** The script moves this share of the frame's bytes. */
  share: z.number().positive(),
  frameNs: z.number(),
  /** The frame spends these on the script's transfers and allocations, on the host, and on kernels. */
  movingNs: z.number(),
  hostNs: z.number(),
  kernelNs: z.number(),
});

export type Cycle = z.infer<typeof cycleSchema>;

export function cycleOf(data: TraceData, session: TraceSession, loop: Loop): Cycle | null {
  const { script, share, extraPasses } = scriptOf(data, session, loop.frame);
  if (script.passes.length === 0) return null;
  const isPart = (step: Step): boolean => isProxied(step) || (step.role === 'unmap' && isLarge(step));
  return {
    script: { ...script, ...(extraPasses && { sweeps: extraPasses }) },
    share,
    frameNs: session.trace.frames.busyNs,
    movingNs: costNs(loop, isPart) + (script.buffers.some(({ fresh }) => fresh) ? partNs(loop, 'allocate') : 0),
    hostNs: partNs(loop, 'host'),
    kernelNs: partNs(loop, 'launch', 'compute'),
  };
}

export function cycleRequests({ script, frameNs }: Cycle, alternatives: string[], upperBoundNs: number): RuleRequest[] {
  if (upperBoundNs < LEAST_SHARE * frameNs) return [];
  return [
    { proxy: 'cycle', params: script, variants: ['present', ...alternatives], bytes: heldBytes(script), upperBoundNs },
  ];
}

/**
 * The proxy says what share of the transfers' time goes, and the trace how long they take. A change also speeds up or
 * slows down the host's own pass over the data, through the caches. That is less sure, since our work
 * on the data is not the program's, so the range also holds the saving without it.
 */
export function cycleSaving(cycle: Cycle, benchmark: Benchmark | undefined, alternative: string): CheckedSaving {
  const byProxy = variantSaving(benchmark, 'present', alternative);
  if ('missing' in byProxy) return { saving: byProxy };
  const savedIn = (round: Round): Record<'direct' | 'all' | 'unscaled', number> => {
    const before = (metric: string): number => round('present', metric);
    const saved = (metric: string): number => before(metric) - round(alternative, metric);
    const driverNs = saved('total') - saved('host');
    const movingNs = Math.min(Math.max(driverNs, -before('moving')), before('moving'));
    const launchedNs = Math.max(before('total') - before('host') - before('moving'), 1);
    const beyondNs = driverNs - movingNs;
    const leftNs = (before('moving') - movingNs) / cycle.share;
    const scale = cycle.movingNs / before('moving');
    const kernels = beyondNs * (beyondNs > 0 ? Math.min(scale, cycle.kernelNs / launchedNs) : 1 / cycle.share);
    const direct = movingNs * scale + kernels;
    // The host gains only through copies that are gone. Anything more comes from where the pages happen to lie.
    const host = Math.min(saved('host') * Math.min(scale, cycle.hostNs / before('host')), Math.max(direct, 0));
    return { direct, all: direct + host, unscaled: cycle.movingNs - leftNs + kernels + host };
  };
  const figure = (key: 'direct' | 'all' | 'unscaled'): Measured =>
    roundFigure(benchmark, (round) => savedIn(round)[key], ['present', alternative]);
  const direct = figure('direct');
  if ('missing' in direct) return { saving: direct };
  const saving = widened(figure('all'), direct.lowNs, byProxy.lowNs / cycle.share, byProxy.highNs / cycle.share);
  return checkedAgainstTrace(saving, {
    what: 'the transfers',
    byProxy: mapped(variantCost(benchmark, 'present', 'moving'), (ns) => ns / cycle.share),
    tracedNs: cycle.movingNs,
    unscaled: figure('unscaled'),
  });
}

/** `ways` gives each variant's words: "with copies". */
export function proxyEvidence(benchmark: Benchmark | undefined, share: number, ways: Record<string, string>): Evidence {
  const costs = Object.entries(ways).flatMap(([variant, way]) =>
    pointValues(variantCost(benchmark, variant)).map((ns) => `${formatNs(ns)} ${way}`),
  );
  const size = share < 0.99 ? `at 1/${Number((1 / share).toPrecision(2))} of its size` : 'at its own sizes';
  return {
    text: `Run as a proxy on this device ${size}, with a stand-in kernel, the frame takes ${costs.join(', ')}.`,
  };
}
