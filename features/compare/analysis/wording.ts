// A comparison in words, for the terminal and the window alike.
import { capitalised } from '~/core/results/verdict-text';
import { counted, listed } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { formatSpeed, formatSpeedRange } from '~/core/units/ratio';
import { FRAME_MEASURES, timesWholeFrames } from './series';
import type { Change, ComparedResult, PooledChange, SessionComparison } from './types';

export function formatInterval({ ratioLow, ratioHigh }: Change): string | null {
  return ratioLow === null || ratioHigh === null ? null : formatSpeedRange(ratioLow, ratioHigh);
}

/** "5%", "2.5%". */
export function formatPercent(share: number): string {
  return `${Number((100 * share).toPrecision(3))}%`;
}

export function isChange({ verdict }: Change): boolean {
  return verdict === 'slower' || verdict === 'faster';
}

function isPart(change: ComparedResult | PooledChange): boolean {
  return 'isPart' in change ? change.isPart : change.partOf !== null;
}

/** The real changes, the largest first and parts last. A trace's frame leads, and the rest go by the time that they gained or lost. */
export function changesBySize<Entry extends ComparedResult | PooledChange>(entries: readonly Entry[]): Entry[] {
  const size = (entry: ComparedResult | PooledChange): number =>
    entry.experiment === 'trace' && 'before' in entry
      ? Math.abs(entry.after.medianNs - entry.before.medianNs)
      : Math.abs(Math.log(entry.ratio ?? Number.MAX_VALUE));
  const rank = (entry: ComparedResult | PooledChange): number =>
    isPart(entry) ? 2 : Number(entry.experiment !== 'trace' || entry.metric !== 'total');
  return entries.filter(isChange).sort((a, b) => rank(a) - rank(b) || size(b) - size(a));
}

type Findings = Omit<SessionComparison, 'answer' | 'followUp'>;

function howLong(change: Change): string {
  return change.ratio === null ? `is ${change.verdict}` : `is ${formatSpeed(change.ratio)} (${formatInterval(change)})`;
}

function nameOf(result: ComparedResult): string {
  if (result.variant === 'kernels') return 'the work of all kernels';
  return timesWholeFrames(result) ? FRAME_MEASURES[result.metric]! : result.label;
}

function traceAnswer(frame: ComparedResult, { cells, tolerance }: Findings, unit: string): string {
  const times = `${formatNs(frame.after.medianNs)} ${unit}, from ${formatNs(frame.before.medianNs)}`;
  if (isChange(frame)) return `${frame.ratio ? formatSpeed(frame.ratio) : capitalised(frame.verdict)}: ${times}.`;
  const [piece] = changesBySize(cells);
  const outcome = frame.verdict === 'unchanged' ? `Unchanged within ${formatPercent(tolerance)}` : 'Too noisy to tell';
  return `${outcome}: ${times}${piece ? `, but ${nameOf(piece)} ${howLong(piece)}` : ''}.`;
}

/** `unit` follows a trace's time. */
export function answerOf(findings: Findings, unit = 'a frame'): string {
  const { cells, pooled, counts, tolerance, unmatched } = findings;
  if (cells.length === 0) return 'Nothing can be compared: the sessions have no result in common.';
  if (counts.incomparable === cells.length) return `Nothing can be compared. ${cells[0]?.reason}`;
  // Replays that compare governors have two frames each, and are worded as any run.
  const frame = cells.find(
    ({ experiment, partOf }) =>
      partOf === null && (experiment === 'trace' || (experiment === 'replay' && cells.length === 1)),
  );
  if (frame) return traceAnswer(frame, findings, unit);

  const failed = unmatched.filter((result) => result.side === 'before' && result.failed).length;
  const ending = failed > 0 ? `; ${counted(failed, 'result now fails', 'results now fail')}.` : '.';
  const [largest] = changesBySize([...cells, ...pooled]);
  const tally = (words: Partial<Record<keyof typeof counts, string>>): string =>
    listed(
      Object.entries(words).flatMap(([verdict, word]) => {
        const count = counts[verdict as keyof typeof counts];
        return count > 0 ? `${count} ${count === 1 ? 'is' : 'are'} ${word}` : [];
      }),
    );
  const all = counted(cells.length, 'result');
  if (!largest) {
    const within = `unchanged within ${formatPercent(tolerance)}`;
    return `No clear change: of ${all}, ${tally({ unchanged: within, noisy: 'too noisy to tell', incomparable: 'not comparable' })}${ending}`;
  }
  if (counts.slower + counts.faster === 0)
    return `No single result tells, but ${largest.label} ${howLong(largest)}${ending}`;
  return `Of ${all}, ${tally({ slower: 'slower', faster: 'faster' })}; the largest change is in ${largest.label}, which ${howLong(largest)}${ending}`;
}
