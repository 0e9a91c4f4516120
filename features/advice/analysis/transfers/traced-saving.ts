// The saving of a fix whose proxy runs only the calls that it changes.
import type { Benchmark } from '~/core/session/advice';
import { checkedAgainstTrace, type CheckedSaving } from '../likeness';
import { mapped, pointValues, roundFigure, widened, type Measured, type Round } from '../saving';

interface TracedCalls {
  /** This names them, as in "The proxy took 2 ms for the uploads". */
  what: string;
  tracedNs: number;
  /** The proxy goes so many times into the frame. */
  scale: number;
  /** These give the proxy's time for those calls in a round, before the fix and after it. */
  before(round: Round): number;
  after(round: Round): number;
}

/** The proxy says what share of the calls' time goes, and the trace how long they take. */
export function tracedSaving(benchmark: Benchmark | undefined, calls: TracedCalls): CheckedSaving {
  const { what, tracedNs, scale } = calls;
  const figure = (of: (beforeNs: number, afterNs: number) => number): Measured =>
    roundFigure(benchmark, (round) => of(scale * calls.before(round), scale * calls.after(round)));
  const share = figure((beforeNs, afterNs) => Math.min(1, 1 - afterNs / Math.max(beforeNs, 1)));
  const byProxy = pointValues(figure((beforeNs, afterNs) => beforeNs - afterNs));
  const saving = mapped(share, (gone) => gone * tracedNs);
  return checkedAgainstTrace(widened(saving, ...byProxy), {
    what,
    byProxy: figure((beforeNs) => beforeNs),
    tracedNs,
    unscaled: figure((_, afterNs) => tracedNs - Math.max(afterNs, 0)),
  });
}
