// Finds a program's frames.
import type { FrameLoop } from '~/core/session/trace/launch';
import type { TraceSummary } from '~/core/session/trace/summary';
import type { Calls } from '../calls';
import type { Kernels } from '../kernels';
import { indexesWhere, Sample } from '../numbers';
import { Role } from '../meanings';
import { chooseLoop, NESTED } from './choose';
import type { Cuts } from './cut';
import { foundCuts, wholeFrames } from './found';
import type { Loop } from './loop';
import { markedLoop } from './marked';
import { roundsOf } from './repeats';
import { findSequences, type Sequence } from './sequences';

type Frames = TraceSummary['frames'];

/** What the summary says of how the frames were found. */
export function loopFacts(loop: Loop): Pick<Frames, 'count' | 'warmUp' | 'disturbed' | 'other' | 'enqueueNs'> {
  const { edgesNs, warmUp = 0, disturbed, other = null, enqueued } = loop;
  return {
    count: warmUp + edgesNs.length - 1,
    warmUp,
    ...(disturbed && { disturbed }),
    other,
    enqueueNs: enqueued?.medianNs ?? null,
  };
}

/** Only so many sequences are searched, those with the most steps. */
const MAX_SEQUENCES = 16;
const GAPS_SAMPLED = 64;

/** The calls that prepare a frame's first step, such as its kernel's arguments, open the frame. */
function edgesOf(calls: Calls, { steps, threads }: Sequence, cuts: Cuts): Float64Array {
  const { api, thread } = calls.tables.calls;
  const prepares = calls.meanings.map((meaning) => meaning.prepares);
  const isOwn = new Uint8Array(calls.threadCount);
  for (const each of threads) isOwn[each] = 1;
  /** The first call of a frame, at most `most` calls before its first step, and the last call before it. */
  const opening = (frame: number, most: number): { first: number; last: number; taken: number } => {
    const floor = steps[cuts[frame]! - 1] ?? -1;
    let first = steps[cuts[frame]!]!;
    let taken = 0;
    let last = first - 1;
    for (; last > floor; last--) {
      if (!isOwn[thread[last]!]) continue;
      if (!prepares[api[last]!] || taken === most) break;
      first = last;
      taken++;
    }
    return { first, last, taken };
  };

  const frames = cuts.length - 1;
  const edgesNs = new Float64Array(frames + 1);
  const tails = new Sample();
  for (let frame = 1; frame < frames; frame++) {
    edgesNs[frame] = calls.startNs(opening(frame, Infinity).first);
    if (frames - frame <= GAPS_SAMPLED) tails.add(edgesNs[frame]! - calls.endNs(steps[cuts[frame]! - 1]!));
  }
  edgesNs[0] = calls.startNs(opening(0, frames > 1 ? opening(1, Infinity).taken : 0).first);
  // Nothing marks the end of the last frame's host work, so it gets what the others had, if there is room.
  const [lastStep, nextStep] = [steps[cuts[frames]! - 1]!, steps[cuts[frames]!]];
  const roomNs = nextStep === undefined ? calls.lastNs : calls.startNs(nextStep);
  edgesNs[frames] = Math.min(roomNs, calls.endNs(lastStep) + Math.max(0, tails.median()));
  for (let edge = 0; edge <= frames; edge++)
    edgesNs[edge] = Math.max(Math.floor(edgesNs[edge]!), edge > 0 ? edgesNs[edge - 1]! : 0);
  return edgesNs;
}

/** Cuts a frame at each launch of a kernel, in the sequence that launches it most. */
function namedCuts(calls: Calls, kernels: Kernels, sequences: Sequence[], name: string): [Sequence, Cuts] | null {
  const isNamed = (call: number): boolean =>
    calls.roles[call] === Role.kernel && (kernels.of(call).name === name || kernels.of(call).label === name);
  const [best] = sequences
    .map((sequence) => ({
      sequence,
      anchors: indexesWhere(sequence.steps.length, (at) => isNamed(sequence.steps[at]!)),
    }))
    .sort((a, b) => b.anchors.length - a.anchors.length);
  if (!best || best.anchors.length < 2) return null;
  return [best.sequence, wholeFrames(calls, best.sequence, roundsOf(best.sequence, best.anchors))];
}

/** The thread that spends longest in calls. */
function busiestThread(calls: Calls): number {
  const totalsNs = new Float64Array(calls.threadCount);
  for (let call = 0; call < calls.count; call++) totalsNs[calls.tables.calls.thread[call]!]! += calls.durationNs(call);
  return totalsNs.reduce((best, ns, thread) => (ns > totalsNs[best]! ? thread : best), 0);
}

/** Of two readings, takes the one that was asked for, or else the first, and describes the other. */
function picked(
  calls: Calls,
  sequence: Sequence,
  [first, second]: [Cuts, Cuts?],
  asked: FrameLoop | undefined,
): { cuts: Cuts; other: Frames['other'] } {
  const [fewer, more] = [first.length - 1, (second?.length ?? 0) - 1].sort((a, b) => a - b) as [number, number];
  if (!second || fewer < 2 || more < NESTED * fewer) return { cuts: first, other: null };
  const nameOf = (cuts: Cuts): FrameLoop => (cuts.length - 1 === more ? 'inner' : 'outer');
  const [cuts, left] = nameOf(second) === asked ? [second, first] : [first, second];
  const lengths = new Sample();
  const startNs = (frame: number): number => calls.startNs(sequence.steps[left[frame]!]!);
  for (let frame = 1; frame < left.length - 1; frame++) lengths.add(Math.max(0, startNs(frame) - startNs(frame - 1)));
  return { cuts, other: { loop: nameOf(left), count: left.length - 1, medianNs: lengths.median() } };
}

export function findLoop(calls: Calls, kernels: Kernels, frameKernel: string | null, frameLoop?: FrameLoop): Loop {
  if (calls.count === 0) return { how: 'none', edgesNs: Float64Array.of(0), threads: [], otherLoopThreads: [] };
  const sequences = findSequences(calls, kernels);
  const loops = [...sequences]
    .sort((a, b) => b.steps.length - a.steps.length)
    .slice(0, MAX_SEQUENCES)
    .flatMap((sequence) => {
      const choice = chooseLoop(calls, sequence);
      return choice ? [{ sequence, ...choice, launches: choice.best.kernels.length > 0 }] : [];
    })
    .sort((a, b) => Number(b.launches) - Number(a.launches) || b.best.steadyNs - a.best.steadyNs);
  const named = frameKernel === null ? null : namedCuts(calls, kernels, sequences, frameKernel);
  const looping = loops.flatMap((loop) => (loop.launches ? [loop.sequence] : []));
  const marked = named ? null : markedLoop(calls, sequences, looping);
  if (marked) return marked;
  const [found] = loops;
  const sequence = named?.[0] ?? found?.sequence;
  const { cuts, other } =
    found && !named
      ? picked(calls, found.sequence, foundCuts(calls, kernels, found.sequence, found), frameLoop)
      : { cuts: named?.[1], other: null };
  if (!sequence || !cuts || cuts.length < 2) {
    // Before its first call in a window, the program may have been in one that is not in the trace.
    const startNs = calls.beginsMidway ? Math.floor(calls.startNs(0)) : 0;
    return {
      how: 'none',
      edgesNs: Float64Array.of(startNs, calls.lastNs),
      threads: [busiestThread(calls)],
      otherLoopThreads: [],
    };
  }
  const otherLoopThreads = looping.flatMap((other) => (other === sequence ? [] : other.threads));
  return {
    how: named ? 'named' : 'found',
    edgesNs: edgesOf(calls, sequence, cuts),
    threads: sequence.threads,
    otherLoopThreads,
    other,
  };
}
