// What a reader must know to judge the figures, in plain words.
import { REMEDIES } from '~/core/diagnostics/remedies';
import { counted, quoted } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { untimedCauses, type UntimedCause } from '~/core/session/trace/header';
import type { Part, TraceSummary } from '~/core/session/trace/summary';
import type { Calls } from './calls';
import { whyEmpty, whyIncomplete } from './completeness';
import type { Loop } from './loop/loop';
import { apiFor } from './meanings';
import { Doubt, type PartTotals } from './split/part-totals';
import type { Schedule } from './split/schedule';
import { disturbedCount } from './loop/disturbed';
import type { LoopRange } from './loop/range';
import { someOf } from './wording';

type Note = TraceSummary['notes'][number];

/** What the notes are drawn from. */
export interface NoteInputs {
  calls: Calls;
  schedule: Schedule;
  loop: Loop;
  range: LoopRange;
  totals: PartTotals;
  frameKernel: string | null;
  kernels: TraceSummary['kernels'];
}

/** Less than this share of the frames' time is not worth a word. */
const WORTH_SAYING = 0.01;

const SAMPLED = 'Only a sample of the short commands was timed, and the rest are taken to last as long.';
const GUESSED =
  'Without device times, waits are shared out by host times alone, which tell compute from launch overhead only roughly.';
const DEFERRED =
  "What the driver defers to a new buffer's first use is estimated, from like commands on used memory or from page faults, and shown as allocation.";
const UNKNOWN_FIRST_USE =
  'A command on a new buffer may spend some of its run on allocation, and the trace has nothing to tell how much: no like command on used memory, and no page faults.';
const CALLBACK =
  "A pause that ends just after an event's callback is taken as a wait for the device, though the host may have worked during it.";

const NO_LOOP =
  'No main loop was found, so the whole run is split as one frame. Name a kernel to mark frames by its launches.';
const NO_LOOP_IN_WINDOW =
  'No main loop was found, so the whole window is split as one frame, and a wait for work that began before it counts as launch overhead. Record at least five frames, or name a kernel to mark frames by its launches.';

const UNTIMED: Record<UntimedCause, string> = {
  refused: 'The driver refused to profile a queue',
  serialising: 'Profiling makes this driver wait after every command, so its queues were left alone',
  properties: 'A queue has properties that may forbid profiling, and was left alone',
  protected: 'The program uses protected memory, which forbids profiling',
  rejected: 'The driver rejected a command until its queue was no longer timed',
};

/** Up to this length, what an event adds to a kernel can be most of the time that it reports. */
const TINY_KERNEL_NS = 20_000;
/** Tiny kernels are explained from this share of the frames' time up. */
const WORTH_EXPLAINING = 0.1;

function matters({ lengthNs }: LoopRange, ns: number): boolean {
  return ns > WORTH_SAYING * lengthNs;
}

export function partEstimates({ totals, kernels, range }: NoteInputs): TraceSummary['frames']['estimates'] {
  // An untimed kernel that is taken to fill none of a wait is an estimate too.
  const isUntimed = kernels.length > 0 && kernels.every(({ timedLaunches }) => timedLaunches === 0);
  const isSampled = kernels.some(
    ({ timedLaunches, launches, perFrameNs }) =>
      timedLaunches < launches / 2 && matters(range, (perFrameNs ?? 0) * range.frames),
  );
  const grounds: [number, Part, string][] = [
    [Doubt.sampled, 'launch', SAMPLED],
    [Doubt.guessed, 'launch', GUESSED],
    [Doubt.deferred, 'allocate', DEFERRED],
    [Doubt.unknownFirstUse, 'allocate', UNKNOWN_FIRST_USE],
    [Doubt.callback, 'host', CALLBACK],
  ];
  return grounds.flatMap(([doubt, counterpart, reason]) => {
    const parts = totals.doubtedParts(doubt);
    if ((doubt === Doubt.guessed && isUntimed) || (doubt === Doubt.sampled && isSampled)) parts.push('compute');
    return parts.length === 0 ? [] : [...new Set([...parts, counterpart])].map((part) => ({ part, reason }));
  });
}

function someNames(kernels: TraceSummary['kernels']): string {
  return someOf([...new Set(kernels.map(({ name }) => quoted(name)))]);
}

function otherReadingNote({ loop: { other } }: NoteInputs): string | false {
  if (!other) return false;
  const frames = `${counted(other.count, 'frame')} of ${formatNs(other.medianNs)}`;
  return `The frame could also be a ${other.loop === 'inner' ? 'shorter' : 'longer'} loop: ${frames}. To read it so, use --frame-loop ${other.loop}.`;
}

function frameKernelNote({ frameKernel, kernels, loop }: NoteInputs): string | false {
  if (frameKernel === null || loop.how === 'named') return false;
  const instead = loop.how !== 'none' ? 'the loop was found without it' : 'it marks no frames';
  if (kernels.some(({ name, label }) => name === frameKernel || label === frameKernel))
    return `Kernel ${quoted(frameKernel)} was not launched again and again, so ${instead}.`;
  const known = kernels.length > 0 ? `The program launched ${someNames(kernels)}.` : 'The program launched no kernel.';
  return `No kernel named ${quoted(frameKernel)} was launched, so ${instead}. ${known}`;
}

function noLoopNote({ calls, kernels }: NoteInputs): string {
  if (kernels.length === 0)
    return `No main loop was found, so the whole ${calls.beginsMidway ? 'window' : 'run'} is split as one frame.`;
  return calls.beginsMidway ? NO_LOOP_IN_WINDOW : NO_LOOP;
}

function tinyKernelsNote({ kernels, range, loop }: NoteInputs): string | false {
  const tiny = kernels.filter(({ meanNs }) => meanNs !== null && meanNs <= TINY_KERNEL_NS);
  const deviceNs = tiny.reduce((sum, { perFrameNs }) => sum + (perFrameNs ?? 0), 0);
  if (deviceNs <= WORTH_EXPLAINING * range.perFrame(range.lengthNs)) return false;
  const waitedNs = tiny.reduce((sum, { waitedPerFrameNs }) => sum + waitedPerFrameNs, 0);
  return (
    `Launches of ${someNames(tiny)} are so short that their device time, ${formatNs(deviceNs)} of ${loop.how === 'none' ? 'the run' : 'a frame'}, ` +
    'may be mostly the cost of starting and timing them: on some GPUs an event slows the kernel that it times. ' +
    `The device's busy time then reads high too. Only the ${formatNs(waitedNs)} for which the program waited on them counts as compute.`
  );
}

function threadsNote({ calls, loop }: NoteInputs): string | false {
  if (loop.otherLoopThreads.length === 0) return false;
  const own = loop.threads[0]!;
  const processes = loop.otherLoopThreads.map((thread) => calls.processOf(thread));
  const threadCount = processes.filter((process) => process === calls.processOf(own)).length;
  const processCount = new Set([...processes, calls.processOf(own)]).size - 1;
  const others = [
    ...(threadCount > 0 ? [counted(threadCount, 'other thread')] : []),
    ...(processCount > 0 ? [counted(processCount, 'other process', 'other processes')] : []),
  ];
  const whose = [
    ...(threadCount > 0 ? [`thread ${calls.header.threads[own]?.tid}`] : []),
    ...(processCount > 0 ? [`process ${calls.header.processes[calls.processOf(own)]?.pid}`] : []),
  ];
  return (
    `The frames are those of ${whose.join(' of ')}. Kernels are also launched in a loop by ${others.join(' and ')}, ` +
    'whose calls are in the tables, and count in a frame only where it waits for the device.'
  );
}

const SCHEDULING_LIMITS = {
  exact: false,
  coarse:
    "This machine's CPU clock goes in ticks, so the host's sleep is estimated from all frames, and holds any wait for a core.",
} as const;

function schedulingNote({ calls: { header, tables }, range }: NoteInputs): string | false {
  const sleptNs = tables.gaps.sleepingNs.reduce(
    (sum, ns, row) => sum + (range.has(tables.gaps.call[row]!) ? ns : 0),
    0,
  );
  return matters(range, sleptNs) && SCHEDULING_LIMITS[header.scheduling ?? 'exact'];
}

function deviceTimesNote({ calls: { header }, schedule }: NoteInputs): string | false {
  const causes = untimedCauses(header);
  if (causes.length === 0 && (schedule.timedCount > 0 || schedule.kinds.list.length === 0)) return false;
  const why = causes.map((cause) => UNTIMED[cause]).join('. ') || 'There are no device times';
  const result =
    schedule.timedCount > 0
      ? 'The split of the untimed commands rests on host times'
      : 'Kernels have no times of their own, and the split rests on host times';
  const cure = causes.includes('serialising') ? ' "--device-times sampled" times them all the same.' : '';
  return `${why}. ${result}.${cure}`;
}

function unrecordedNote({ calls: { header } }: NoteInputs): string | false {
  const { unrecorded } = header;
  return (
    unrecorded.length > 0 &&
    `The program got ${someOf(unrecorded)} from the driver, which clgauge cannot record. Any such call counts as host ` +
      'time, and a wait for its work as launch overhead or as part of the next command.'
  );
}

function externalWaitsNote({ calls, schedule, range, totals }: NoteInputs, time: string): string | false {
  const hasSemaphores = apiFor(calls.header.apis, 'wait-for-semaphores') >= 0;
  if (hasSemaphores && schedule.timedCount === 0)
    return 'Without device times, a wait for a semaphore counts as part of the commands that follow it.';
  const awaited = hasSemaphores ? 'semaphores or user events' : 'user events';
  return matters(range, totals.externalWaitNs) && `Waiting for ${awaited} takes ${time}, which counts as host time.`;
}

function disturbedNote({ calls: { header }, loop }: NoteInputs): string | false {
  const { edgesNs } = loop;
  if (loop.disturbed)
    return `Capturing slowed ${counted(disturbedCount(loop), 'frame')}, which the figures leave out. It adds to start-up too.`;
  return (
    (header.disturbed ?? []).some(({ startNs, endNs }) => startNs < edgesNs.at(-1)! && endNs > edgesNs[0]!) &&
    `Capturing slowed ${loop.how === 'none' ? 'this run' : 'every frame'}, so these times are not the program's own. ` +
      REMEDIES.withoutCapture.terminal
  );
}

export function traceNotes(inputs: NoteInputs): Note[] {
  const { calls, loop, range, totals, kernels } = inputs;
  const { complete, dropped, damaged, invalidTimestamps } = calls.header;
  if (calls.count === 0 && dropped + damaged === 0) return [{ kind: 'empty', text: whyEmpty(calls.header) }];
  const withoutSource = kernels.filter(({ hasSource }) => !hasSource);
  const inFrame = (ns: number): string =>
    `${formatNs(range.perFrame(ns))} of ${loop.how === 'none' ? 'the run' : 'a frame'}`;
  const texts: Partial<Record<Note['kind'], string | false>> = {
    incomplete: !complete && whyIncomplete(calls.header),
    damaged: damaged > 0 && `The records could not be read in ${counted(damaged, 'place')}, so calls may be missing.`,
    dropped:
      dropped > 0 &&
      `${counted(dropped, 'call')} could not be recorded. Every figure leaves them out, and what looks like a leak may have been released by one.`,
    unrecorded: unrecordedNote(inputs),
    'no-device-times': deviceTimesNote(inputs),
    'shared-waits':
      matters(range, totals.sharedNs) &&
      `One wait covers several kernels or work sizes, so host times cannot tell which of them takes ${inFrame(totals.sharedNs)}.`,
    'invalid-timestamps':
      invalidTimestamps > 0 &&
      `The driver's timestamps were invalid for ${counted(invalidTimestamps, 'command')}, and are left out.`,
    'frame-kernel': frameKernelNote(inputs),
    'two-readings': otherReadingNote(inputs),
    'no-loop': loop.how === 'none' && calls.count > 0 && noLoopNote(inputs),
    disturbed: disturbedNote(inputs),
    threads: threadsNote(inputs),
    scheduling: schedulingNote(inputs),
    'first-use': totals.doubtedParts(Doubt.unknownFirstUse).length > 0 && UNKNOWN_FIRST_USE,
    'tiny-kernels': tinyKernelsNote(inputs),
    gated: externalWaitsNote(inputs, inFrame(totals.externalWaitNs)),
    build:
      matters(range, totals.buildNs) &&
      `Building programs takes ${inFrame(totals.buildNs)}, which counts as host time.`,
    'missing-source':
      withoutSource.length > 0 &&
      `The source of ${someNames(withoutSource)} is not in the trace: the program was made from a binary, ` +
        'not built from OpenCL C. If it keeps a cache of built programs, empty that and trace it again.',
  };
  return Object.entries(texts).flatMap(([kind, text]) => (text ? [{ kind: kind as Note['kind'], text }] : []));
}
