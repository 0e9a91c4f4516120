// What a reader must know to judge the figures, in plain words.
import { counted, listed, quoted } from '../../text';
import { formatNs } from '../../units/format';
import { PARTS, type Part, type TraceSummary } from '../summary';
import type { Calls } from './calls';
import type { Loop } from './loop';
import type { Account } from './split/charges';
import type { Schedule } from './split/schedule';
import type { Span } from './tables/span';

type Note = TraceSummary['notes'][number];

/** What the notes are drawn from. */
export interface Findings {
  calls: Calls;
  schedule: Schedule;
  loop: Loop;
  span: Span;
  account: Account;
  frameKernel: string | null;
  kernels: TraceSummary['kernels'];
}

/** Less than this share of the frames' time is not worth a word. */
const WORTH_SAYING = 0.01;
const NAMES_LISTED = 8;

const SAMPLED = 'Only a sample of the short commands was timed, and the rest are taken to last as long.';
const GUESSED =
  'Without device times, waits are shared out by host times alone, and compute includes some of the cost of launching.';
const DEFERRED =
  "What the driver defers to a new buffer's first use is estimated, from like commands on used memory or from page faults, and shown as allocation.";
const UNTOLD =
  'Commands that use a new buffer may include its allocation, and the trace has nothing to tell how much: no like command on used memory, and no page faults.';

function matters({ startNs, endNs }: Span, ns: number): boolean {
  return ns > WORTH_SAYING * (endNs - startNs);
}

export function partEstimates({ account: { doubts }, span }: Findings): TraceSummary['frames']['estimates'] {
  const grounds: [Float64Array, Part, string][] = [
    [doubts.sampledNs, 'launch', SAMPLED],
    [doubts.guessedNs, 'launch', GUESSED],
    [doubts.deferredNs, 'allocate', DEFERRED],
    [doubts.untoldNs, 'allocate', UNTOLD],
  ];
  return grounds.flatMap(([byPartNs, counterpart, reason]) => {
    const parts = PARTS.filter((_, part) => matters(span, byPartNs[part]!));
    return parts.length === 0 ? [] : [...new Set([...parts, counterpart])].map((part) => ({ part, reason }));
  });
}

function someNames(kernels: TraceSummary['kernels']): string {
  const names = [...new Set(kernels.map(({ name }) => quoted(name)))];
  const more = names.length - NAMES_LISTED;
  return listed(more > 0 ? [...names.slice(0, NAMES_LISTED), counted(more, 'other')] : names);
}

function frameKernelNote({ frameKernel, kernels, loop }: Findings): string | false {
  if (frameKernel === null || loop.how === 'named') return false;
  const instead = loop.how === 'found' ? 'the loop was found without it' : 'it marks no frames';
  if (kernels.some(({ name, label }) => name === frameKernel || label === frameKernel))
    return `Kernel ${quoted(frameKernel)} was not launched again and again, so ${instead}.`;
  const known = kernels.length > 0 ? `The program launched ${someNames(kernels)}.` : 'The program launched no kernel.';
  return `No kernel named ${quoted(frameKernel)} was launched, so ${instead}. ${known}`;
}

function threadsNote({ calls, loop }: Findings): string | false {
  if (loop.rivals.length === 0) return false;
  const tid = calls.capture.threads[loop.threads[0]!]?.tid;
  return (
    `The frames are those of thread ${tid}. Kernels are also launched in a loop by ${counted(loop.rivals.length, 'other thread')}, ` +
    'whose calls are in the tables, and count in a frame only where it waits for the device.'
  );
}

export function traceNotes(findings: Findings): Note[] {
  const { calls, schedule, loop, span, account, kernels } = findings;
  const { complete, dropped, invalidTimestamps } = calls.capture;
  if (calls.count === 0 && dropped === 0) {
    const text =
      'No OpenCL call was recorded. The program may not have reached its OpenCL code, may have fallen back to the CPU, ' +
      'or may hand the work to a service that was already running. A program that is statically linked, setuid, ' +
      'of another word size, or started with a cleared environment (sudo, env -i) cannot be traced.';
    return [{ kind: 'empty', text }];
  }
  const withoutSource = kernels.filter(({ hasSource }) => !hasSource);
  const untoldNs = account.doubts.untoldNs.reduce((sum, ns) => sum + ns);
  const inFrame = (ns: number): string =>
    `${formatNs(span.perFrame(ns))} of ${loop.how === 'none' ? 'the run' : 'a frame'}`;
  const texts: Partial<Record<Note['kind'], string | false>> = {
    incomplete:
      !complete &&
      'The trace does not reach the end of the program, so objects still alive are not listed as unreleased.',
    dropped:
      dropped > 0 &&
      `${counted(dropped, 'call')} could not be recorded. Every figure leaves them out, and what looks like a leak may have been released by one.`,
    'no-device-times':
      schedule.timedCount === 0 &&
      schedule.kinds.list.length > 0 &&
      'There are no device times, so kernels have no times of their own, and the split rests on host times.',
    'invalid-timestamps':
      invalidTimestamps > 0 &&
      `The driver's timestamps were invalid for ${counted(invalidTimestamps, 'command')}, and are left out.`,
    'frame-kernel': frameKernelNote(findings),
    'no-loop':
      loop.how === 'none' &&
      calls.count > 0 &&
      'No main loop was found, so the whole run is split as one frame. Name a kernel to mark frames by its launches.',
    threads: threadsNote(findings),
    'first-use': matters(span, untoldNs) && UNTOLD,
    gated:
      matters(span, account.doubts.gatedNs) &&
      `Waiting for user events takes ${inFrame(account.doubts.gatedNs)}, which counts as host time.`,
    build:
      matters(span, account.buildNs) &&
      `Building programs takes ${inFrame(account.buildNs)}, which counts as host time.`,
    'missing-source':
      withoutSource.length > 0 &&
      `The source of ${someNames(withoutSource)} is not in the trace: the program was made from a binary or linked, ` +
        'not built from OpenCL C. If it keeps a cache of built programs, empty that and trace it again.',
  };
  return Object.entries(texts).flatMap(([kind, text]) => (text ? [{ kind: kind as Note['kind'], text }] : []));
}
