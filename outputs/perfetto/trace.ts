// A trace's frames, its threads with their calls, and its queues with the commands that were timed.
import { lateTest } from '~/features/trace/analysis/host/late';
import { objectFacts } from '~/core/session/trace/facts';
import { PARTS } from '~/core/session/trace/summary';
import { NONE } from '~/core/session/trace/tables';
import { eventsOf } from '~/features/trace/analysis/calls';
import { sourceFacts } from '~/features/trace/analysis/sites/call-source';
import { callArguments } from '~/features/trace/analysis/timeline/arguments';
import type { TraceSource } from '~/features/trace/analysis/timeline/source';
import { statusText } from '~/features/trace/analysis/wording';
import { flowOf, labelOf, naming, slice, type Tracks } from './events';

/** A loop makes the same few calls over and over. One that does not must not fill the memory. */
const MAX_KEPT_LABELS = 20_000;

/** Puts a call into words only once for all the calls that are like it. */
function remembering(source: TraceSource, label: (call: number) => string): (call: number) => string {
  const { api, object, detail, status, stack } = source.data.calls;
  const hasEvents = source.data.events.call.length > 0;
  const kept = new Map<string, string>();
  return (call) => {
    const key = `${api[call]} ${object[call]} ${detail[call]} ${status[call]} ${stack[call]} ${hasEvents && eventsOf(source.data, call).length}`;
    const known = kept.get(key);
    if (known !== undefined) return known;
    if (kept.size === MAX_KEPT_LABELS) kept.clear();
    const made = label(call);
    kept.set(key, made);
    return made;
  };
}

function* frameEvents(tracks: Tracks, pid: number, source: TraceSource, budgetNs: number | null): Generator<string> {
  const { frames } = source.data;
  const isLate = lateTest(frames, source.trace.frames, budgetNs);
  const hostColumns = source.trace.frames.hostNs ? (['sleeping', 'descheduled', 'pacing'] as const) : [];
  const isEstimate = (part: string, row: number): boolean =>
    source.trace.frames.estimates.some((each) => each.part === part) ||
    (part === 'allocate' && frames.allocate[row]! > 0);
  const label = (row: number): string =>
    labelOf('Frame', 'frame', {
      Number: source.trace.frames.warmUp + row + 1,
      'Over budget': isLate?.(row) ?? false,
      ...Object.fromEntries([...PARTS, ...hostColumns].map((part) => [`${part} ns`, Math.round(frames[part][row]!)])),
      Estimated: PARTS.filter((part) => isEstimate(part, row)).join(', '),
    });
  yield* tracks.spans(source.frameSpans([]), () => ({ pid, name: 'Frames' }), label);
}

function* rangeEvents(tracks: Tracks, pid: number, source: TraceSource): Generator<string> {
  const spans = source.rangeSpans();
  yield* tracks.spans(
    spans,
    (thread) => ({ pid, name: `Ranges of thread ${source.trace.threads[thread]!.tid}` }),
    (mark) => labelOf(spans.label(mark), 'range', {}),
  );
}

/** A callback's calls lie wholly inside the call that ran it, so a thread needs only one lane. */
function* callEvents(source: TraceSource, hasFlow: (command: number) => boolean): Generator<string> {
  const { processes, threads } = source.trace;
  const { calls, commands } = source.data;
  const lanes = threads.map(({ tid, process }) => ({ pid: processes[process]?.pid ?? tid, tid }));
  for (const { pid, name } of processes) yield naming('process', { pid, tid: pid }, name);
  for (const [at, { name }] of threads.entries()) yield naming('thread', lanes[at]!, name);

  const label = remembering(source, (call) => {
    const status = calls.status[call]!;
    const Status = status === 0 ? null : statusText(status);
    return labelOf(source.callTitle(call), source.meaning(call).cost, {
      Status,
      ...sourceFacts(source.data, call),
      ...callArguments(source, call),
    });
  });
  for (let call = 0, command = 0; call < calls.startNs.length; call++) {
    while (commands.call[command]! < call) command++;
    const flow = commands.call[command] === call && hasFlow(command) ? flowOf('out', call) : '';
    const startNs = calls.startNs[call]!;
    yield slice(lanes[calls.thread[call]!]!, startNs, startNs + calls.durationNs[call]!, label(call) + flow);
  }
}

/** A queue's name says so if some of its commands are missing, or its gaps would pass for idle time. */
function queueNames(source: TraceSource, groupOf: (command: number) => number): string[] {
  const enqueued = new Map<number, number>();
  for (let call = 0; call < source.data.calls.startNs.length; call++) {
    const queue = source.queueOf(call);
    if (queue !== NONE) enqueued.set(queue, (enqueued.get(queue) ?? 0) + 1);
  }
  const shown = source.queues.map(() => 0);
  for (let row = 0; row < source.data.commands.call.length; row++) if (groupOf(row) >= 0) shown[groupOf(row)]!++;
  return source.queues.map((queue, at) => {
    const all = enqueued.get(queue) ?? 0;
    return source.queueName(queue) + (shown[at]! < all ? ` (${shown[at]} of ${all} commands timed)` : '');
  });
}

export function* traceEvents(
  tracks: Tracks,
  pid: number,
  source: TraceSource,
  budgetNs: number | null,
): Generator<string> {
  const { calls, commands } = source.data;
  const spans = source.commandSpans();
  // Perfetto goes by time, and counts an arrow that ends before it begins as an error.
  const hasFlow = (row: number): boolean =>
    spans.group(row) >= 0 && Math.round(commands.startNs[row]!) > Math.round(calls.startNs[commands.call[row]!]!);
  yield* frameEvents(tracks, pid, source, budgetNs);
  yield* rangeEvents(tracks, pid, source);
  yield* callEvents(source, hasFlow);

  const deviceOf = source.queues.map((queue) => objectFacts(source.data, queue).device ?? NONE);
  const pids = new Map<number, number>();
  for (const device of new Set(deviceOf)) {
    pids.set(device, yield* tracks.group(`Device: ${source.trace.devices[device]?.name ?? 'unknown'}`));
  }
  const names = queueNames(source, spans.group);
  // Chromium's viewer warns if the two ends of an arrow have arguments of the same name.
  const label = remembering(source, (call) =>
    labelOf(source.commandTitle(call), source.meaning(call).commandCost, {
      Call: { ...sourceFacts(source.data, call), ...callArguments(source, call) },
    }),
  );
  yield* tracks.spans(
    spans,
    (queue) => ({ pid: pids.get(deviceOf[queue]!)!, name: names[queue]! }),
    (row) => label(commands.call[row]!) + (hasFlow(row) ? flowOf('in', commands.call[row]!) : ''),
  );
}
