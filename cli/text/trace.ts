// Where a traced program's time went.
import { traceAnswer } from '../../core/trace/analysis/answer';
import { PARTS, type Parts } from '../../core/trace/summary';
import type { Trace } from '../../core/trace/trace';
import { formatBytes, formatNs, formatShare } from '../../core/units/format';
import { paragraph, table } from './layout';
import { ESTIMATE, traceTables } from './trace-tables';

const BAR_COLUMNS = 30;

function total(parts: Parts): number {
  return PARTS.reduce((sum, part) => sum + parts[part], 0);
}

function breakdown({ frames: { partsNs, estimates, loop } }: Trace): string {
  const totalNs = total(partsNs);
  const rows = PARTS.map((part) => {
    const share = partsNs[part] / (totalNs || 1);
    const sign = estimates.some((estimate) => estimate.part === part) ? ESTIMATE : '';
    const bar = '█'.repeat(Math.round(share * BAR_COLUMNS)).padEnd(BAR_COLUMNS);
    return [part, sign + formatNs(partsNs[part]), formatShare(share), bar];
  });
  return table(
    ['Part', loop === 'none' ? 'Whole run' : 'A frame', 'Share', ''],
    [...rows, ['total', formatNs(totalNs), '', '']],
  );
}

function frameTimes({ frames, settings }: Trace, budgetNs: number): string {
  const { count, medianNs, p90Ns, p99Ns, worstNs, worstFrame, loop } = frames;
  const marker = loop === 'named' ? `, marked by kernel ${settings.frameKernel}` : '';
  const verdict = medianNs > budgetNs ? `${formatNs(medianNs - budgetNs)} over` : 'within';
  return (
    `${count.toLocaleString('en-US')}${marker}. Median ${formatNs(medianNs)}, 90% within ${formatNs(p90Ns)}, 99% within ` +
    `${formatNs(p99Ns)}, worst ${formatNs(worstNs)} (frame ${worstFrame + 1}). ` +
    `The median is ${verdict} the budget of ${formatNs(budgetNs)}.`
  );
}

function phase({ startNs, endNs, partsNs, buildNs }: NonNullable<Trace['startUp']>): string {
  const parts = PARTS.filter((part) => partsNs[part] >= total(partsNs) / 100 && partsNs[part] > 0).map((part) => {
    const building = part === 'host' && buildNs > 0 ? ` (${formatNs(buildNs)} of it building programs)` : '';
    return `${part} ${formatNs(partsNs[part])}${building}`;
  });
  return `${formatNs(endNs - startNs)}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}.`;
}

function busyTime({ busy, frames, endNs }: Trace): string | null {
  if (!busy) return null;
  const sign = busy.estimated ? ESTIMATE : '';
  if (frames.loop !== 'none') return `Busy for ${sign}${formatNs(busy.perFrameNs)} of a mean frame.`;
  return `Busy for ${sign}${formatNs(busy.totalNs)} of ${formatNs(endNs)}.`;
}

function tracerCost({ overhead, endNs }: Trace): string {
  const share = formatShare(overhead.totalNs / (endNs || 1));
  return (
    `Its own work took ${formatNs(overhead.perCallNs)} a call and ${formatNs(overhead.totalNs)} in all, ${share} of ` +
    'the run. What its events cost inside the driver is not part of that.'
  );
}

function facts(trace: Trace, budgetNs: number): string {
  const { frames, startUp, shutDown, memory } = trace;
  const lines = {
    Frames: frames.loop !== 'none' && frameTimes(trace, budgetNs),
    'Start-up': startUp && phase(startUp),
    Ending: shutDown && shutDown.endNs > shutDown.startNs && phase(shutDown),
    Device: busyTime(trace),
    Memory: memory.peakBytes > 0 && `At most ${formatBytes(memory.peakBytes)}, after ${formatNs(memory.peakAtNs)}.`,
    Tracer: tracerCost(trace),
  };
  return Object.entries(lines)
    .flatMap(([label, text]) => (text ? paragraph(`  ${label.padEnd(10)}${text}`, ' '.repeat(12)) : []))
    .join('\n');
}

function notes({ notes, frames, kernels, buffers, busy }: Trace): string[] {
  const hasEstimates =
    frames.estimates.length > 0 ||
    busy?.estimated ||
    kernels.some(({ estimated }) => estimated) ||
    buffers.some(({ firstUseNs }) => firstUseNs);
  const reasons = [...new Set(frames.estimates.map(({ reason }) => reason))];
  return [
    ...notes.map(({ text }) => paragraph(`  - ${text}`, '    ')),
    ...(hasEstimates ? [paragraph([`  ${ESTIMATE} marks an estimate.`, ...reasons].join(' '), '    ')] : []),
  ];
}

/** `rows` is the most that a table shows. */
export function traceBlocks(trace: Trace, budgetNs: number, rows: number): string[] {
  const answer = paragraph(traceAnswer(trace));
  const remarks = notes(trace).join('\n');
  if (trace.calls.length === 0) return [answer, remarks];
  return [
    answer,
    breakdown(trace),
    facts(trace, budgetNs),
    ...traceTables(trace, rows),
    ...(remarks ? [`Notes:\n${remarks}`] : []),
  ];
}
