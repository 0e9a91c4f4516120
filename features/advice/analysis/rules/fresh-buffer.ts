import { ALLOC_STEPS, systemShare } from '~/features/alloc/analysis';
import { frameLabel } from '~/features/frame/analysis';
import { resultOf } from '~/core/results/select';
import { capitalised, verdictClause } from '~/core/results/verdict-text';
import type { MeasuredSession } from '~/core/session/schema';
import { counted, listed } from '~/core/text';
import { formatBytes, formatNs, formatShare } from '~/core/units/format';
import { reuseBuffersCode } from '../snippets/lifetimes';
import { beats, checkedBy, deviceRule, pairsOf, undecidedSizes, type Pair } from '../device/ranking';

function extra({ usual, alternative }: Pair): string {
  return formatNs(usual.medianNs - alternative.medianNs);
}

function causes(session: MeasuredSession, bytes: number): string[] {
  const key = { experiment: 'alloc', variant: 'default', bytes };
  const steps = ALLOC_STEPS.flatMap((metric) => resultOf(session, { ...key, metric }) ?? []);
  const total = resultOf(session, { ...key, metric: 'total' });
  if (!total || steps.length === 0) return [];
  const times = listed(steps.map(({ metric, medianNs }) => `${metric.replace('-', ' ')} ${formatNs(medianNs)}`));
  const [faults, share] = [Math.round(total.pageFaults), systemShare(total)];
  const system = share === null ? '' : ` and ${formatShare(share)} system time`;
  return [`Its steps take: ${times}${faults > 0 ? `, with ${counted(faults, 'page fault')}${system}` : ''}.`];
}

function inAFrame(session: MeasuredSession): string[] {
  const frame = pairsOf(session, 'frame', ['create-each', 'copy']).at(-1);
  if (!frame) return [];
  const label = frameLabel(session, frame.bytes);
  return beats(frame.alternative, frame.usual)
    ? [`A ${label} frame that makes its two buffers anew takes ${extra(frame)} longer.`]
    : [`In a ${label} frame, ${verdictClause('keeping its two buffers', frame.usual, frame.alternative)}.`];
}

export const freshBuffer = deviceRule('fresh-buffer', (session) => {
  const all = pairsOf(session, 'alloc', ['default', 'reuse']);
  const largest = all.at(-1);
  if (!largest) return null;
  const wins = all.filter(({ usual, alternative }) => beats(alternative, usual));
  const dearest = wins.pop();
  if (!dearest) {
    const times = `${formatNs(largest.usual.medianNs)} fresh and ${formatNs(largest.alternative.medianNs)} reused`;
    const verdict = capitalised(
      verdictClause(`reusing a buffer of ${formatBytes(largest.bytes)}`, largest.usual, largest.alternative),
    );
    const smaller = undecidedSizes('it', all.slice(0, -1));
    return checkedBy([largest], [`${verdict}. Filling it takes ${times}.`, ...smaller].join(' '));
  }
  const smaller = wins.slice(-4).map((pair) => `${extra(pair)} at ${formatBytes(pair.bytes)}`);
  const evidence = [
    ...causes(session, dearest.bytes),
    smaller.length > 0 && `Smaller ones add ${listed(smaller)}.`,
    ...undecidedSizes(
      'reusing',
      all.filter(({ bytes }) => bytes > dearest.bytes),
    ),
    ...inAFrame(session),
  ];
  return {
    verdict: `Make buffers once: a fresh one of ${formatBytes(dearest.bytes)} costs ${extra(dearest)} more than a reused one.`,
    evidence,
    ...reuseBuffersCode('size', null, []),
    next: { to: 'view', id: 'allocation' },
  };
});
