// A token ignores sizes, so that they may change from frame to frame. But a flag and a picture are different things to
// read, so a token's transfers divide into kinds wherever their sizes leave a wide gap.
import type { Calls } from '../calls';
import { isEnqueue, isTransfer, isWait, Role } from '../meanings';
import type { Sequence } from './sequences';

export interface StepKind {
  token: number;
  steps: number;
  isCommand: boolean;
  launches: boolean;
  sends: boolean;
  fetches: boolean;
  waits: boolean;
  /** It waits or flushes, and so hands the work so far to the device. */
  submits: boolean;
  /** The mean size of what it moves to or from the host. It is 0 where that is only a flag or a few numbers. */
  bulkBytes: number;
}

/** This holds the largest type of OpenCL C, a double16, twice over. */
const MOST_SCALAR_BYTES = 256;
/** Sizes are of different kinds if at least this many octaves between them are unused. The planes of YUV 4:2:0 leave one. */
const GAP_OCTAVES = 2;
const OCTAVES = 33;

export class StepKinds {
  readonly list: StepKind[] = [];
  /** A step's kind is its token's first kind plus its size class. */
  private readonly firstKinds: Int32Array;
  private readonly classes: Uint8Array;
  private readonly tokens: Int32Array;

  constructor(calls: Calls, { steps, tokens, examples }: Sequence) {
    this.tokens = tokens;
    const classes = (this.classes = new Uint8Array(steps.length));
    const octaves = examples.map((call) => (isTransfer(calls.roles[call]!) ? new Uint8Array(OCTAVES) : null));
    for (let at = 0; at < steps.length; at++) {
      const used = octaves[tokens[at]!];
      if (used) used[(classes[at] = 32 - Math.clz32(Math.min(calls.bytes(steps[at]!), 2 ** 31)))] = 1;
    }
    this.firstKinds = Int32Array.from(examples, (call, token) => {
      const role = calls.roles[call]!;
      const fetches = calls.fetches(call);
      const sends = !fetches && (role === Role.write || role === Role.map);
      const kind = {
        token,
        isCommand: isEnqueue(role),
        launches: role === Role.kernel,
        sends,
        fetches,
        submits: role === Role.flush,
      };
      const count = octaves[token] ? numberClasses(octaves[token]) : 1;
      for (let each = 0; each < count; each++)
        this.list.push({ ...kind, steps: 0, waits: isWait(role) || role === Role.poll, bulkBytes: 0 });
      return this.list.length - count;
    });
    for (let at = 0; at < steps.length; at++) {
      const used = octaves[tokens[at]!];
      if (used) classes[at] = used[classes[at]!]!;
      const kind = this.list[this.of(at)]!;
      kind.steps++;
      if (!used) continue;
      if (kind.sends || kind.fetches) kind.bulkBytes += calls.bytes(steps[at]!);
      // Of several transfers in a row, often only the last blocks.
      kind.waits ||= calls.blocks(steps[at]!);
    }
    for (const kind of this.list) {
      const meanBytes = kind.bulkBytes / kind.steps;
      kind.bulkBytes = meanBytes > MOST_SCALAR_BYTES ? meanBytes : 0;
      kind.submits ||= kind.waits;
    }
  }

  /** The place in `list` of a step's kind. */
  of(at: number): number {
    return this.firstKinds[this.tokens[at]!]! + this.classes[at]!;
  }
}

/** Replaces the mark of each octave that is used with the number of its class, and gives how many classes there are. */
function numberClasses(octaves: Uint8Array): number {
  let [count, lastUsed] = [0, -Infinity];
  octaves.forEach((isUsed, octave) => {
    if (!isUsed) return;
    if (octave - lastUsed > GAP_OCTAVES) count++;
    [octaves[octave], lastUsed] = [count - 1, octave];
  });
  return count;
}
