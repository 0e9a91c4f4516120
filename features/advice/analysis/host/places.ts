// Groups stretches by the calls on either side, which is the nearest that a trace comes to the host's own code.
import * as z from 'zod';
import { groupsOf } from '~/core/groups';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { siteOf } from '~/features/trace/analysis/sites';
import { formatNs } from '~/core/units/format';
import { printable } from '~/core/text';
import type { Evidence } from '../finding';
import { medianBy, sumOf } from '../steps';
import type { Stretch } from './stretches';

const sideSchema = z.object({ call: z.number(), api: z.string() });

export const placeSchema = z.object({
  /** This is the median over the frames, and the stretches that a frame has there, without the far shorter ones. */
  ns: z.number(),
  count: z.number(),
  before: sideSchema,
  after: sideSchema,
});

export type Place = z.infer<typeof placeSchema>;

/** Gives the two calls that a stretch lies between. */
export function sidesOf(
  data: TraceData,
  { trace }: TraceSession,
  [before, after]: readonly [number, number],
): Pick<Place, 'before' | 'after'> {
  const sideOf = (call: number): Place['before'] => ({ call, api: trace.apis[data.calls.api[call]!] ?? '' });
  return { before: sideOf(before), after: sideOf(after) };
}

/** The costliest place comes first. Each comes with its longest stretch in a middling frame. */
export function placesOf(
  data: TraceData,
  session: TraceSession,
  frames: readonly Stretch[][],
  timeOf: (stretch: Stretch) => number,
): (Place & { stretch: Stretch })[] {
  const all = frames.flatMap((stretches, frame) =>
    stretches.map((stretch) => ({ stretch, frame, ns: timeOf(stretch) })).filter(({ ns }) => ns > 0),
  );
  const sideKey = (call: number): unknown => {
    const { module, file, line, address, callers = [] } = siteOf(data, call) ?? {};
    return [data.calls.api[call], module, file, line, address, callers[0]?.line];
  };
  return groupsOf(all, ({ stretch }) => [sideKey(stretch.before), sideKey(stretch.after)])
    .map((group) => {
      const byFrame = frames.map((): typeof all => []);
      for (const each of group) byFrame[each.frame]!.push(each);
      const longest = groupsOf(group, ({ frame }) => frame)
        .map((own) => own.reduce((most, each) => (each.ns > most.ns ? each : most)))
        .sort((a, b) => a.ns - b.ns);
      const { stretch } = longest[longest.length >> 1]!;
      return {
        ns: medianBy(byFrame, (own) => sumOf(own, ({ ns }) => ns)),
        count: Math.round(medianBy(byFrame, (own) => own.filter(({ ns }) => ns >= timeOf(stretch) / 10).length)),
        ...sidesOf(data, session, [stretch.before, stretch.after]),
        stretch,
      };
    })
    .filter(({ ns }) => ns > 0)
    .sort((a, b) => b.ns - a.ns);
}

/** A place has two pieces of evidence, so that the lines on both sides become sites. `doing` is "of work". */
export function placeEvidence({ ns, count, before, after }: Place, doing: string): Evidence[] {
  const times = count > 1 ? `, in ${count} stretches,` : '';
  return [
    { text: `${formatNs(ns)} ${doing}${times} follows ${printable(before.api)}.`, call: before.call },
    { text: `It lasts until ${printable(after.api)}.`, call: after.call },
  ];
}

/** Half of a frame at 60 a second is long whatever else the frame does. */
export const LONG_NS = 1e9 / 120;
/** A run with no loop is judged by what its user would notice. */
const LONG_IN_RUN_NS = 1e9;
export const LARGE_SHARE = 0.25;

/** Every program does something between its calls. That is a finding if all else is small, or it is both large and long. */
export function isTelling(ns: number, { trace: { frames } }: TraceSession, frameNs = frames.busyNs): boolean {
  if (frames.loop === 'none') return ns >= Math.max(LONG_IN_RUN_NS, LARGE_SHARE * frameNs);
  return frameNs - ns < LARGE_SHARE * frameNs || ns >= Math.max(LONG_NS, LARGE_SHARE * frameNs);
}
