// The frames that a program marks itself. A mark is the start of a frame.
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '../calls';
import { firstWhere, grouped, Sample, sane } from '../numbers';
import type { Loop } from './loop';
import { closes } from './cut';
import type { Sequence } from './sequences';

/** The rows of `marks` that start frames. Where several lines of work mark theirs, the one with the most counts. */
function frameMarks(calls: Calls, sequences: Sequence[]): Int32Array {
  const { name, thread } = calls.tables.marks;
  const heads = Int32Array.from(calls.header.threads, (_, index) => index);
  for (const { threads } of sequences) for (const each of threads) heads[each] = threads[0]!;
  const groups = grouped(name.length, heads.length, (mark) => (name[mark] === NONE ? heads[thread[mark]!]! : -1));
  return groups.reduce((most, marks) => (marks.length > most.length ? marks : most), new Int32Array());
}

/** The first of a sequence's steps that starts at or after a time. */
function stepFrom(calls: Calls, { steps }: Sequence, ns: number): number {
  return firstWhere(steps.length, (at) => calls.startNs(steps[at]!) >= ns);
}

/** The marking thread's own sequence if that works in the frames, and else the one that works there most. */
function workingSequence(calls: Calls, all: Sequence[], thread: number, edgesNs: Float64Array): Sequence | undefined {
  const working = all
    .map((sequence) => ({
      sequence,
      steps: stepFrom(calls, sequence, edgesNs.at(-1)!) - stepFrom(calls, sequence, edgesNs[0]!),
    }))
    .filter(({ steps }) => steps > 0)
    .sort((a, b) => b.steps - a.steps);
  return (working.find(({ sequence }) => sequence.threads.includes(thread)) ?? working[0])?.sequence;
}

/**
 * Nothing marks the end of the last frame. It runs on for as long as it does no more than any other did, and gets their
 * usual host work after its last step. Gives null if it does less than all of them, as when a loop finds no more input.
 */
function lastEndNs(calls: Calls, sequence: Sequence, startsNs: Float64Array): number | null {
  const { steps, tokens, examples } = sequence;
  const [most, counts] = [new Int32Array(examples.length), new Int32Array(examples.length)];
  const tails = new Sample();
  let [from, fewest] = [stepFrom(calls, sequence, startsNs[0]!), Infinity];
  for (let frame = 1; frame < startsNs.length; frame++) {
    let to = from;
    for (; to < steps.length && calls.startNs(steps[to]!) < startsNs[frame]!; to++)
      most[tokens[to]!] = Math.max(most[tokens[to]!]!, ++counts[tokens[to]!]!);
    if (to > from) {
      tails.add(startsNs[frame]! - calls.endNs(steps[to - 1]!));
      fewest = Math.min(fewest, to - from);
    }
    for (; from < to; from++) counts[tokens[from]!] = 0;
  }
  let [end, works] = [from, false];
  for (; end < steps.length && most[tokens[end]!]!-- > 0; end++) {
    if (calls.neverReturned(steps[end]!)) return null;
    works ||= !closes(calls, steps[end]!);
  }
  if (!works || end - from < fewest) return null;
  const roomNs = end < steps.length ? calls.startNs(steps[end]!) : calls.lastNs;
  return Math.floor(Math.min(roomNs, calls.endNs(steps[end - 1]!) + Math.max(0, tails.median())));
}

/** Gives null if fewer than two frames are marked. `looping` are the sequences that launch kernels in a loop. */
export function markedLoop(calls: Calls, sequences: Sequence[], looping: Sequence[]): Loop | null {
  const { startNs, thread } = calls.tables.marks;
  const marks = frameMarks(calls, sequences);
  if (marks.length < 2) return null;
  const edgesNs = new Float64Array(marks.length + 1);
  marks.forEach((mark, frame) => (edgesNs[frame] = Math.min(Math.floor(sane(startNs[mark])), calls.lastNs)));
  const startsNs = edgesNs.subarray(0, -1);
  const sequence = workingSequence(calls, sequences, thread[marks[0]!]!, startsNs);
  const endNs = sequence && !calls.endsMidway ? lastEndNs(calls, sequence, startsNs) : null;
  edgesNs[marks.length] = endNs ?? 0;
  return {
    how: 'marked',
    edgesNs: endNs === null ? startsNs : edgesNs,
    threads: sequence?.threads ?? [thread[marks[0]!]!],
    otherLoopThreads: looping.flatMap((other) => (other === sequence ? [] : other.threads)),
  };
}
