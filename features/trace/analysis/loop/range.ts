import type { Calls } from '../calls';
import type { Loop } from './loop';
import { disturbedCount } from './disturbed';

type Span = [from: number, to: number];

/** The stretches between some edges, less the disturbed frames. */
function spansOf(edgesNs: Float64Array, { disturbed = [] }: Loop): Span[] {
  const rows = [0, ...disturbed.flatMap(({ first, end }) => [first, end]), edgesNs.length - 1];
  return Array.from({ length: rows.length / 2 }, (_, at) => [edgesNs[rows[2 * at]!]!, edgesNs[rows[2 * at + 1]!]!]);
}

/** The part of the run that the undisturbed frames cover. */
export class LoopRange {
  readonly frames: number;
  readonly lengthNs: number;
  /** A loop that never waits has the device's times for its frames. These are where the host made their calls. */
  readonly hostSpansNs: Span[];
  private readonly spansNs: Span[];
  private readonly callSpans: Span[];

  constructor(calls: Calls, loop: Loop) {
    const { edgesNs, how, enqueued } = loop;
    this.frames = edgesNs.length - 1 - disturbedCount(loop);
    this.spansNs = spansOf(edgesNs, loop);
    this.hostSpansNs = spansOf(enqueued?.edgesNs ?? edgesNs, loop);
    this.lengthNs = this.overlapNs(-Infinity, Infinity);
    this.callSpans = this.hostSpansNs.map(([fromNs, toNs]) => [
      calls.firstFrom(fromNs),
      how === 'none' ? calls.count : calls.firstFrom(toNs),
    ]);
  }

  has(call: number): boolean {
    for (const span of this.callSpans) if (call < span[1]) return call >= span[0];
    return false;
  }

  /** Whether a call lies in a frame that a capture has disturbed. */
  isDisturbed(call: number): boolean {
    const spans = this.callSpans;
    return spans.length > 1 && call >= spans[0]![0] && call < spans.at(-1)![1] && !this.has(call);
  }

  overlapNs(fromNs: number, toNs: number): number {
    let ns = 0;
    for (const span of this.spansNs) ns += Math.max(0, Math.min(toNs, span[1]) - Math.max(fromNs, span[0]));
    return ns;
  }

  perFrame(total: number): number {
    return this.frames > 0 ? total / this.frames : 0;
  }
}
