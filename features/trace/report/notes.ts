// What a reader must know to judge a trace's figures.
import { withControlNames } from '~/core/diagnostics/controls';
import { list, type Block } from '~/core/report/blocks';
import type { Output } from '~/core/report/reader';
import type { Trace } from '~/core/session/trace';
import { counted } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { meaningOf, type Meaning } from '../analysis/meanings';

/** These notes change how every figure is to be read, so the window shows them first. */
const URGENT = ['empty', 'incomplete', 'dropped', 'damaged', 'frame-kernel', 'unrecorded'];

export function estimateSign(output: Output, estimated = true): string {
  return estimated ? (output === 'window' ? '≈ ' : '~') : '';
}

/** Explains the sign of an estimate, with the reasons that `said` does not hold already. */
export function estimateNotes(trace: Trace, output: Output, said: readonly string[] = []): string[] {
  const { frames, kernels, buffers, busy } = trace;
  const hasOthers =
    busy?.estimated || kernels.some(({ estimated }) => estimated) || buffers.some((row) => row.firstUseNs);
  // The window puts this under the frame's split, far from the other figures.
  if (frames.estimates.length === 0 && (output === 'window' || !hasOthers)) return [];
  const reasons = [...new Set(frames.estimates.map(({ reason }) => reason))].filter((text) => !said.includes(text));
  return [[`${estimateSign(output).trim()} marks an estimate.`, ...reasons].join(' ')];
}

export function noteBlocks(trace: Trace, output: Output): Block[] {
  // In the window, the table of kernels carries its own note.
  const shown = trace.notes.filter(({ kind }) => output !== 'window' || ![...URGENT, 'tiny-kernels'].includes(kind));
  const items = shown.map(({ text }) => text);
  if (output === 'window') return trace.calls.length > 0 ? list(items.map(withControlNames), { title: 'Notes' }) : [];
  const caption = trace.calls.length > 0 ? 'Notes:' : undefined;
  return list(items, { caption, bullets: true, notes: estimateNotes(trace, output, items) });
}

/** A row of `calls`, and what to search the timeline for to find others like it. */
export interface CallLink {
  call: number;
  like?: string;
}

/** What the window shows before the figures. While the program runs, most notes may not hold by its end. */
export function traceAlerts(trace: Trace, isLive: boolean, withLeaks: boolean): { text: string; link?: CallLink }[] {
  const { notes, calls, failures, kernels, leaks } = trace;
  const alerts: ReturnType<typeof traceAlerts> = notes
    .filter(({ kind }) => (isLive ? kind === 'dropped' : URGENT.includes(kind)))
    .map(({ text }) => ({ text: withControlNames(text) }));
  // A program that went on to launch kernels was only looking for its device, or asking what it can do. The table lists that.
  const onlyAsks = ({ operation, flags }: Meaning): boolean => operation === 'find-devices' || flags === 'query';
  const failure = failures.find(({ name }) => !onlyAsks(meaningOf(name)) || kernels.length === 0);
  if (failure) {
    const { name, error, count, call } = failure;
    const failed = calls.reduce((sum, row) => sum + row.failed, 0);
    const text = `${counted(failed, 'call')} failed${failed > count ? ', among them' : ':'} ${name} with ${error}.`;
    alerts.push({ text, link: { call, like: 'failed' } });
  }
  const leak = withLeaks && leaks.find(({ type }) => type === 'growing');
  if (leak) {
    const growth = leak.bytesPerFrame > 0 ? `: memory grows by ${formatBytes(leak.bytesPerFrame)} a frame` : '';
    alerts.push({ text: `More ${leak.kind} objects are alive after every frame${growth}.`, link: leak });
  }
  return alerts;
}
