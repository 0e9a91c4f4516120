import { ALLOC_STEPS, systemShare } from '../../../analysis/alloc';
import { frameLabel } from '../../../analysis/frame';
import { resultOf } from '../../../analysis/select';
import type { Session } from '../../../session/schema';
import { counted, listed } from '../../../text';
import { formatBytes, formatNs, formatShare } from '../../../units/format';
import { beats, deviceRule, duelsOf, isDecidable, tooFewRounds, type Duel } from './ranking';

const BEFORE = `for (;;) {
  cl_mem buffer = clCreateBuffer(context, flags, bytes, NULL, &err);
  run_frame(buffer);
  clReleaseMemObject(buffer);
}`;

const AFTER = `cl_mem buffer = clCreateBuffer(context, flags, bytes, NULL, &err);
for (;;) run_frame(buffer);`;

function extra({ usual, rival }: Duel): string {
  return formatNs(usual.medianNs - rival.medianNs);
}

function causes(session: Session, bytes: number): string[] {
  const key = { experiment: 'alloc', variant: 'default', bytes };
  const steps = ALLOC_STEPS.flatMap((metric) => resultOf(session, { ...key, metric }) ?? []);
  const total = resultOf(session, { ...key, metric: 'total' });
  if (!total || steps.length === 0) return [];
  const times = listed(steps.map(({ metric, medianNs }) => `${metric.replace('-', ' ')} ${formatNs(medianNs)}`));
  const [faults, share] = [Math.round(total.pageFaults), systemShare(total)];
  const system = share === null ? '' : ` and ${formatShare(share)} system time`;
  return [`Its steps take: ${times}${faults > 0 ? `, with ${counted(faults, 'page fault')}${system}` : ''}.`];
}

function inAFrame(session: Session): string[] {
  const frame = duelsOf(session, 'frame', ['create-each', 'copy']).at(-1);
  if (!frame || !isDecidable(frame)) return [];
  const cost = beats(frame.rival, frame.usual) ? `takes ${extra(frame)} longer` : 'is not clearly slower';
  return [`A ${frameLabel(session, frame.bytes)} frame that makes its two buffers anew ${cost}.`];
}

export const freshBuffer = deviceRule('fresh-buffer', (session) => {
  const all = duelsOf(session, 'alloc', ['default', 'reuse']);
  const largest = all.filter(isDecidable).at(-1);
  if (!largest) return all.length > 0 ? tooFewRounds('a fresh buffer against a reused one') : null;
  const wins = all.filter(({ usual, rival }) => beats(rival, usual));
  const dearest = wins.pop();
  if (!dearest) {
    const times = `${formatNs(largest.usual.medianNs)} fresh and ${formatNs(largest.rival.medianNs)} reused`;
    return {
      reason: `Reusing a buffer gains nothing beyond noise: filling ${formatBytes(largest.bytes)} takes ${times}.`,
    };
  }
  const smaller = wins.slice(-4).map((duel) => `${extra(duel)} at ${formatBytes(duel.bytes)}`);
  const texts = [
    ...causes(session, dearest.bytes),
    ...(smaller.length > 0 ? [`Smaller ones add ${listed(smaller)}.`] : []),
    ...inAFrame(session),
  ];
  return {
    verdict: `Make buffers once: a fresh one of ${formatBytes(dearest.bytes)} costs ${extra(dearest)} more than a reused one.`,
    evidence: texts.map((text) => ({ text })),
    before: BEFORE,
    after: AFTER,
    next: { to: 'view', id: 'allocation' },
  };
});
