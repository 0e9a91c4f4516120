// Finds a program's frames.
import type { TraceSummary } from '~/core/session/trace/summary';
import type { Calls } from '../calls';
import type { Kernels } from '../kernels';
import { indexesWhere, Sample } from '../numbers';
import { Role } from '../meanings';
import { chooseLoop } from './choose';
import { cutFrames, type Cuts } from './cut';
import { cutOffSteps } from './window-start';
import { markedLoop } from './marked';
import { refineCuts } from './refine';
import { findRepeats, roundsOf, type Rounds } from './repeats';
import { findSequences, type Sequence } from './sequences';

type Frames = TraceSummary['frames'];

export interface Loop {
  how: 'found' | 'named' | 'marked' | 'none';
  /** Each frame's start, and then the last one's end, in whole nanoseconds. */
  edgesNs: Float64Array;
  /** The threads whose calls make the frames. */
  threads: number[];
  /** Threads that launch kernels in loops of their own meanwhile. */
  otherLoopThreads: number[];
  /** So many frames came before these, and are part of start-up. */
  warmUp?: number;
}

/** What the summary says of how the frames were found. */
export function loopFacts({ edgesNs, warmUp = 0 }: Loop): Pick<Frames, 'count' | 'warmUp' | 'other' | 'enqueueNs'> {
  return { count: warmUp + edgesNs.length - 1, warmUp, other: null, enqueueNs: null };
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

/** Cuts a sequence into frames, and leaves out any that the start or the end of the recording has cut into. */
function wholeFrames(calls: Calls, sequence: Sequence, { anchors, commonTokens }: Rounds): Cuts {
  const from = cutOffSteps(calls, sequence, anchors);
  const rest = { ...sequence, steps: sequence.steps.subarray(from), tokens: sequence.tokens.subarray(from) };
  const later =
    from === 0
      ? anchors
      : anchors.subarray(anchors.findIndex((anchor) => anchor >= from)).map((anchor) => anchor - from);
  if (later.length < 2) return new Int32Array();
  const cuts = cutFrames(calls, rest, { anchors: later, commonTokens });
  for (let at = 0; at < cuts.length; at++) cuts[at]! += from;
  const next = sequence.steps[cuts.at(-1)!];
  return calls.endsMidway && (next === undefined || calls.neverReturned(next)) ? cuts.subarray(0, -1) : cuts;
}

function foundCuts(calls: Calls, kernels: Kernels, sequence: Sequence, rounds: Rounds): Cuts {
  return refineCuts(calls, kernels, sequence, wholeFrames(calls, sequence, rounds), rounds.commonTokens);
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

export function findLoop(calls: Calls, kernels: Kernels, frameKernel: string | null): Loop {
  if (calls.count === 0) return { how: 'none', edgesNs: Float64Array.of(0), threads: [], otherLoopThreads: [] };
  const sequences = findSequences(calls, kernels);
  const loops = [...sequences]
    .sort((a, b) => b.steps.length - a.steps.length)
    .slice(0, MAX_SEQUENCES)
    .flatMap((sequence) => {
      const repeat = chooseLoop(calls, sequence, findRepeats(calls, sequence));
      return repeat ? [{ sequence, ...repeat }] : [];
    })
    .sort((a, b) => Number(b.launches) - Number(a.launches) || b.regularNs - a.regularNs);
  const named = frameKernel === null ? null : namedCuts(calls, kernels, sequences, frameKernel);
  const looping = loops.flatMap((loop) => (loop.launches ? [loop.sequence] : []));
  const marked = named ? null : markedLoop(calls, sequences, looping);
  if (marked) return marked;
  const [found] = loops;
  const sequence = named?.[0] ?? found?.sequence;
  const cuts = named?.[1] ?? (found && foundCuts(calls, kernels, found.sequence, found));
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
  };
}
