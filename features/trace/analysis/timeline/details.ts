// All that a trace knows of a selection, in words.
import { withCommas } from '~/core/text';
import { STAMP_FAULTS } from '~/core/timestamps';
import { formatNs, formatShare } from '~/core/units/format';
import { commandOf, eventsOf } from '../calls';
import { descheduledIn, gapBefore } from '../host/gaps';
import { busyNsOf } from '../host/late';
import { isDisturbed } from '../loop/disturbed';
import { isEnqueue, Role } from '../meanings';
import { PARTS, type Part } from '~/core/session/trace/summary';
import { NONE } from '~/core/session/trace/tables';
import { outsideNames, statusText } from '../wording';
import { kernelArguments } from './argument-values';
import { namedArguments } from './arguments';
import { firstWhere } from '../numbers';
import { siteOf, sitesOf } from '../sites';
import { formatMoment } from './format';
import { TONES, type Target, type Details, type Item, type Link } from './model';
import type { TraceSource } from './source';
import type { Timeline } from './timeline';

type Facts = Details['sections'][number]['facts'];

/** A longer wait list is counted in full, and linked only this far. */
const MAX_AWAITED = 32;

export function detailsOf(timeline: Timeline, target: Target): Details | null {
  const item = timeline.resolve(target);
  const located = item && timeline.locate(item);
  if (!located) return null;
  const { source } = timeline;
  const { kind, row } = item;
  const tone = TONES[timeline.lanes[kind].spans.tones[timeline.rowOf(item)]!]!;
  if (kind === 'frame') return { ...located, tone, sections: frameSections(timeline, row), kernel: null, links: [] };
  if (kind === 'range') return { ...located, tone, sections: rangeSections(source, row), kernel: null, links: [] };

  const kernel = source.kernelName(row) ? source.data.calls.object[row]! : null;
  const sides = [
    { title: 'Call', facts: hostFacts(source, row) },
    { title: 'Command', facts: deviceFacts(source, row) },
  ];
  const sections = [
    ...(kernel === null ? [] : [kernelArguments(source, row)]),
    { title: 'Arguments', facts: namedArguments(source, row) },
    ...(kind === 'call' ? sides : sides.reverse()),
    { title: 'Before it, outside OpenCL', facts: kind === 'call' ? gapFacts(source, row) : {} },
  ].filter(({ facts }) => Object.values(facts).some(Boolean));
  const levels = sitesOf(source.data).levels(source.data.calls.stack[row] ?? NONE);
  const stack = levels.map(({ place, owner }) => ({ place, isOwn: owner.kind === 'user' }));
  return { ...located, tone, sections, site: siteOf(source.data, row), stack, kernel, links: linksOf(timeline, item) };
}

/** Says which of the late or slow frames this one is, or why it is in no figure. */
function standingFacts({ index: { guide }, source }: Timeline, row: number): Facts {
  if (isDisturbed(source.trace.frames, row)) return { Note: 'A capture slowed it, so it is in no figure' };
  const place = guide?.flagged.indexOf(row) ?? NONE;
  if (!guide || place < 0) return {};
  const { why, count } = guide.outline.flagged;
  return { [why === 'outlier' ? 'Slow frame' : 'Late frame']: `${withCommas(place + 1)} of ${withCommas(count)}` };
}

function frameSections(timeline: Timeline, row: number): Details['sections'] {
  const { trace } = timeline.source;
  const { frames } = timeline.source.data;
  const totalNs = frames.endNs[row]! - frames.startNs[row]!;
  // The estimates that are listed are those of the usual frame. Any other's allocation may hold one of first use.
  const isEstimate = (part: Part): boolean =>
    trace.frames.estimates.some((each) => each.part === part) || (part === 'allocate' && frames.allocate[row]! > 0);
  const share = (part: Part, ns = frames[part][row]!): string =>
    `${isEstimate(part) ? '≈ ' : ''}${formatNs(ns)} (${formatShare(ns / (totalNs || 1))})`;
  const [sleeping, descheduled] = [frames.sleeping[row]!, frames.descheduled[row]!];
  const host = {
    working: timeIfAny(frames.host[row]! - sleeping - descheduled),
    sleeping: timeIfAny(sleeping),
    descheduled: timeIfAny(descheduled),
  };
  const times = {
    Start: formatMoment(frames.startNs[row]!),
    Duration: formatNs(totalNs),
    'Median frame': formatNs(trace.frames.medianNs),
  };
  const busy = trace.frames.paced && { Busy: formatNs(busyNsOf(frames, row)) };
  return [
    { title: 'Frame', facts: { ...times, ...busy, ...standingFacts(timeline, row) } },
    {
      title: 'Parts',
      facts: Object.fromEntries(PARTS.map((part) => [part, frames[part][row]! > 0 ? share(part) : null])),
    },
    ...(trace.frames.hostNs && frames.host[row]! > 0 ? [{ title: 'Host', facts: host }] : []),
  ];
}

function rangeSections({ trace, data: { marks } }: TraceSource, mark: number): Details['sections'] {
  const { tid, name } = trace.threads[marks.thread[mark]!]!;
  const [Start, Duration] = [formatMoment(marks.startNs[mark]!), formatNs(marks.durationNs[mark]!)];
  return [{ title: 'Range', facts: { Start, Duration, Thread: `${tid} ${name}` } }];
}

function hostFacts({ trace, data: { calls, frames, usage, gaps } }: TraceSource, call: number): Facts {
  const [startNs, status, core] = [calls.startNs[call]!, calls.status[call]!, calls.core[call]!];
  const thread = trace.threads[calls.thread[call]!]!;
  const frame = firstWhere(frames.startNs.length, (row) => frames.startNs[row]! > startNs) - 1;
  const used = usage.call.indexOf(call);
  const inFrame = frame >= 0 && startNs < frames.endNs[frame]!;
  const outside = outsideNames(trace)[frame < 0 ? 'before' : 'after'];
  return {
    Start: formatMoment(startNs),
    Duration: formatNs(calls.durationNs[call]!),
    Descheduled: timeIfAny(descheduledIn({ gaps }, call)),
    Status: statusText(status),
    Thread: `${thread.tid} ${thread.name}, process ${trace.processes[thread.process]?.pid ?? 'unknown'}`,
    'Page faults':
      used < 0 ? null : `${withCommas(usage.faultsAfter[used]! - usage.faultsBefore[used]!)}, in all threads`,
    Core: core < 0 ? null : String(core),
    Frame: trace.frames.loop === 'none' ? null : inFrame ? String(trace.frames.warmUp + frame + 1) : outside,
  };
}

function timeIfAny(ns: number): string | null {
  return ns > 0 ? formatNs(ns) : null;
}

/** How the thread spent the time since its previous call, if that was long enough to be read. */
function gapFacts({ trace, data }: TraceSource, call: number): Facts {
  const split = gapBefore(data, call);
  if (!split) return {};
  const { thread, startNs, durationNs } = data.calls;
  const before = call > 0 ? thread.lastIndexOf(thread[call]!, call - 1) : NONE;
  if (before < 0) return {};
  const { sleepingNs, helpedNs, descheduledNs } = split;
  const gapNs = startNs[call]! - startNs[before]! - durationNs[before]!;
  const time = (ns: number): string | null =>
    ns > 0 ? (trace.scheduling === 'coarse' ? '≈ ' : '') + formatNs(ns) : null;
  return {
    Working: time(gapNs - sleepingNs - helpedNs - descheduledNs),
    'Waiting for its threads': time(helpedNs),
    Sleeping: time(sleepingNs),
    Descheduled: time(descheduledNs),
  };
}

function deviceFacts(source: TraceSource, call: number): Facts {
  if (source.queueOf(call) === NONE) return {};
  const { commands, calls } = source.data;
  const row = commandOf(source.data, call);
  if (row === NONE) {
    const off = source.trace.settings.deviceTimes === 'off';
    return { 'Device times': off ? 'Off for this trace' : 'This command was not timed' };
  }
  const fault = Object.values(STAMP_FAULTS)[commands.fault[row]! - 1];
  if (fault) return { 'Device times': `Left out: ${fault}` };
  const after = (stamps: Float64Array): string => {
    const ns = stamps[row]! - calls.startNs[call]!;
    return `${formatNs(Math.abs(ns))} ${ns < 0 ? 'before' : 'after'} the call began`;
  };
  return {
    'Ran for': formatNs(commands.endNs[row]! - commands.startNs[row]!),
    Queued: after(commands.queuedNs),
    Submitted: after(commands.submitNs),
    Started: after(commands.startNs),
    Ended: after(commands.endNs),
  };
}

/** The calls that made the events in its wait list. A clFinish waits for the last command put in its queue. */
function awaitedBy(source: TraceSource, call: number): number[] {
  const { calls } = source.data;
  const role = source.role(call);
  if (role === Role.finish) {
    const queue = calls.object[call]!;
    const first = Math.max(0, source.data.objects.createdBy[queue] ?? call);
    for (let before = call - 1; before >= first; before--) if (source.queueOf(before) === queue) return [before];
  }
  if (role !== Role.wait && !isEnqueue(role)) return [];
  return [...eventsOf(source.data, call).subarray(0, MAX_AWAITED)].filter((made) => made !== NONE);
}

function linksOf(timeline: Timeline, { kind, row: call }: Item): Link[] {
  const { source } = timeline;
  const { calls, objects } = source.data;
  const link = (relation: Link['relation'], ...choices: Item[]): Link[] =>
    choices
      .flatMap((item) => timeline.locate(item) ?? [])
      .slice(0, 1)
      .map((located) => ({ ...located, relation }));
  const other = kind === 'call' ? 'command' : 'call';
  const creation = objects.createdBy[calls.object[call]!] ?? NONE;
  const waits = source.role(call) === Role.wait || isEnqueue(source.role(call));
  const subject = waits ? NONE : (eventsOf(source.data, call)[0] ?? NONE);
  return [
    ...link(other, { kind: other, row: call }),
    ...awaitedBy(source, call).flatMap((row) => link('awaited', { kind: 'command', row }, { kind: 'call', row })),
    ...[creation, subject].flatMap((row) => (row === call ? [] : link('creation', { kind: 'call', row }))),
  ];
}
