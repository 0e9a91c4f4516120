import type { Calls } from '../calls';
import type { Loop } from '.';

/** The part of the run that the frames cover. */
export class LoopRange {
  readonly frames: number;
  readonly startNs: number;
  readonly endNs: number;
  private readonly firstCall: number;
  private readonly endCall: number;

  constructor(calls: Calls, { edgesNs, how, enqueued }: Loop) {
    this.frames = edgesNs.length - 1;
    this.startNs = edgesNs[0]!;
    this.endNs = edgesNs.at(-1)!;
    this.firstCall = calls.firstFrom(enqueued?.edgesNs[0] ?? this.startNs);
    this.endCall = how === 'none' ? calls.count : calls.firstFrom(enqueued?.edgesNs.at(-1) ?? this.endNs);
  }

  has(call: number): boolean {
    return call >= this.firstCall && call < this.endCall;
  }

  perFrame(total: number): number {
    return this.frames > 0 ? total / this.frames : 0;
  }
}
