// Finds a kernel that is launched hundreds of times a frame, briefly, with nothing that the host waits for in between.
import * as z from 'zod';
import { groupsOf } from '~/core/groups';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { siteOf } from '~/features/trace/analysis/sites';
import { itemsOf, medianBy, runOf, sumOf, wholeOf } from '../steps';
import type { Frame, Step } from '../walk';
import { partNs, TINY_NS, waitedNs } from './load';

export const tinyLaunchesSchema = z.object({
  label: z.string(),
  call: z.number(),
  /** These describe one launch. `runNs` is null without device times. */
  ...{ items: z.number(), runNs: z.number().nullable() },
  /** A frame has so many, and spends this long on launching them and on waiting for them. */
  ...{ count: z.number(), launchNs: z.number(), waitedNs: z.number() },
  /** A library works this long on the host between them, to prepare each. */
  libraryNs: z.number(),
});

export type TinyLaunches = z.infer<typeof tinyLaunchesSchema>;

const FEWEST_LAUNCHES = 200;
/** Joining fewer launches than this leaves over a tenth of their cost. */
const SHORTEST_RUN = 10;

/** Gives the launches that follow many of the same kernel, with no wait or transfer between. */
function unbroken({ steps }: Frame): Step[] {
  const stretches: Step[][] = [[]];
  for (const step of steps) {
    if (step.launch) stretches.at(-1)!.push(step);
    else if (step.blocking || ['read', 'write', 'map'].includes(step.role)) stretches.push([]);
  }
  return stretches
    .flatMap((stretch) => groupsOf(stretch, ({ launch }) => launch!.label))
    .filter(({ length }) => length >= SHORTEST_RUN)
    .flat();
}

/** The time between launches that follow each other in a frame, with no other launch or wait between. */
function gapsNs(frames: readonly Frame[], launches: readonly Step[]): number {
  const isOne = new Set(launches);
  return medianBy(frames, (frame) => {
    const all = frame.steps.filter((step) => step.launch || step.blocking);
    const gaps = all.map((step, at) =>
      isOne.has(step) && isOne.has(all[at - 1]!) ? step.startNs - all[at - 1]!.startNs - all[at - 1]!.durationNs : 0,
    );
    return wholeOf(frame) * sumOf(gaps, (ns) => ns);
  });
}

export function costOfTiny({ launchNs, waitedNs, libraryNs }: TinyLaunches): number {
  return launchNs + waitedNs + libraryNs;
}

export function findTinyLaunches(
  data: TraceData,
  { trace }: TraceSession,
  frames: readonly Frame[],
): TinyLaunches | null {
  const allLaunches = sumOf(trace.kernels, ({ launchesPerFrame }) => launchesPerFrame);
  const costNs = partNs(trace, 'launch') / allLaunches;
  const found = groupsOf(frames.flatMap(unbroken), ({ launch }) => launch!.label).flatMap((steps) => {
    const { label, global } = steps[0]!.launch!;
    const count = (steps.length * medianBy(frames, wholeOf)) / frames.length;
    if (count < FEWEST_LAUNCHES || global.length === 0) return [];
    const rows = trace.kernels.filter((row) => row.label === label);
    const share = Math.min(1, count / sumOf(rows, ({ launchesPerFrame }) => launchesPerFrame));
    const waited = share * sumOf(rows, (row) => waitedNs(trace, row));
    const timed = steps.filter(({ device }) => device);
    const runNs = timed.length > 0 ? medianBy(timed, runOf) : (rows[0]?.meanNs ?? null);
    if ((runNs ?? partNs(trace, 'compute') / count) > Math.max(TINY_NS, costNs)) return [];
    const launchNs = costNs * Math.min(count, allLaunches);
    const { call } = steps[0]!;
    // The user's own work between launches would stay, but a library's goes with its calls.
    const betweenNs = siteOf(data, call)?.library ? Math.max(0, gapsNs(frames, steps)) : 0;
    const libraryNs = Math.min(betweenNs, partNs(trace, 'host'));
    return [{ label, call, items: medianBy(steps, itemsOf), runNs, count, launchNs, waitedNs: waited, libraryNs }];
  });
  return found.sort((a, b) => costOfTiny(b) - costOfTiny(a))[0] ?? null;
}
