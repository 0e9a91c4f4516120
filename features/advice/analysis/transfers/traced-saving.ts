// The saving of a fix whose proxy runs only the calls that it changes.
import type { Benchmark } from '~/core/session/advice';
import type { TraceSession } from '~/core/session/schema';
import type { Part } from '~/core/session/trace/summary';
import { NOISE_SHARE } from '~/core/stats/verdict';
import { checkedAgainstTrace, type CheckedSaving } from '../likeness';
import { mapped, medianOf, pointValues, roundFigure, widened, type Measured, type Round } from '../saving';

interface TracedCalls {
  /** This names them, as in "The proxy took 2 ms for the uploads". */
  what: string;
  /** They take this long in an ordinary frame. Their time in each traced frame shows how sure that is. */
  tracedNs: number;
  eachNs: readonly number[];
  /** The proxy goes so many times into the frame. */
  scale: number;
  /** These give the proxy's time for those calls in a round, before the fix and after it. */
  presentNs(round: Round): number;
  fixedNs(round: Round): number;
}

/** The proxy says what share of the calls' time goes, and the trace how long they take. */
export function tracedSaving(benchmark: Benchmark | undefined, calls: TracedCalls): CheckedSaving {
  const { what, tracedNs, scale } = calls;
  const figure = (of: (beforeNs: number, afterNs: number) => number): Measured =>
    roundFigure(benchmark, (round) => of(scale * calls.presentNs(round), scale * calls.fixedNs(round)));
  const share = figure((beforeNs, afterNs) => Math.min(1, 1 - afterNs / Math.max(beforeNs, 1)));
  const byProxy = pointValues(figure((beforeNs, afterNs) => beforeNs - afterNs));
  const saving = mapped(share, (gone) => gone * tracedNs);
  const traced = medianOf(calls.eachNs);
  const ends = 'missing' in traced || traced.ns <= 0 ? [] : [traced.lowNs / traced.ns, traced.highNs / traced.ns];
  const byFrames = pointValues(saving).flatMap((ns) => ends.map((ratio) => ns * Math.max(ratio, 0)));
  return checkedAgainstTrace(widened(saving, ...byProxy, ...byFrames), {
    what,
    byProxy: figure((beforeNs) => beforeNs),
    tracedNs,
    unscaled: figure((_, afterNs) => tracedNs - Math.max(afterNs, 0)),
  });
}

/** Gives the parts that such a saving comes out of, so that no other fix claims the same time. `makes` is for new buffers. */
export function partsOf({ makes, hostNs }: { makes: boolean; hostNs: number }, { trace }: TraceSession): Part[] {
  const isOnHost = hostNs >= NOISE_SHARE * trace.frames.busyNs;
  return ['transfer', ...(makes ? (['allocate'] as const) : []), ...(isOnHost ? (['host'] as const) : [])];
}
