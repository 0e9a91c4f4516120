// A trace's frames as ranges of its calls, and what each one enqueues.
import type { Trace } from '~/core/session/trace';
import type { RecordedTrace } from '~/core/session/trace/header';
import { Calls } from '~/features/trace/analysis/calls';
import { Kernels } from '~/features/trace/analysis/kernels';
import { findLoop } from '~/features/trace/analysis/loop';
import type { Loop } from '~/features/trace/analysis/loop/loop';
import { Role } from '~/features/trace/analysis/meanings';
import { firstWhere } from '~/features/trace/analysis/numbers';
import { actionsIn, isCommand, type CallRange } from './actions';

export interface FrameSpan extends CallRange {
  /** It counts from 1, and the warm-up's frames count. */
  number: number;
  startNs: number;
  endNs: number;
}

/** So many frames stand for all the others, unless they hold more calls than this. */
const SAMPLE = { frames: 64, calls: 2e6 };

/** The table of frames may follow the device and leaves out the warm-up, so the host's loop is found again here. */
export class Frames {
  readonly calls: Calls;
  readonly kernels: Kernels;
  readonly loop: Loop;
  readonly count: number;
  /** The loop's thread and its process. */
  readonly thread: number;
  readonly process: number;

  constructor(
    recorded: RecordedTrace,
    readonly trace: Trace,
  ) {
    this.calls = new Calls(recorded);
    this.kernels = new Kernels(this.calls);
    this.loop = findLoop(this.calls, this.kernels, trace.settings.frameKernel, trace.settings.frameLoop);
    this.count = this.loop.edgesNs.length - 1;
    this.thread = this.loop.threads[0] ?? 0;
    this.process = this.calls.processOf(this.thread);
  }

  span(number: number, startNs = this.loop.edgesNs[number - 1]!, endNs = this.loop.edgesNs[number]!): FrameSpan {
    return { number, startNs, endNs, from: this.calls.firstFrom(startNs), to: this.calls.firstFrom(endNs) };
  }

  /** The number of the frame at a time. It is 0 before the first frame, and one too many after the last. */
  numberAt(ns: number): number {
    return firstWhere(this.count + 1, (edge) => this.loop.edgesNs[edge]! > ns);
  }

  /** Frames from all over the loop, past its warm-up, that overlap none of these times. */
  sample(avoided: readonly { startNs: number; endNs: number }[]): FrameSpan[] {
    const { warmUp } = this.trace.frames;
    const most = Math.min(SAMPLE.frames, Math.ceil((SAMPLE.calls * this.count) / this.calls.count));
    // An odd stride meets both kinds of frames where two take turns.
    const stride = Math.floor((this.count - warmUp) / most) | 1;
    const spans = [];
    for (let number = warmUp + 1; number <= this.count; number += stride) spans.push(this.span(number));
    return spans.filter((span) =>
      avoided.every(({ startNs, endNs }) => span.endNs <= startNs || span.startNs >= endNs),
    );
  }

  /** Frames with one shape enqueue the same commands and kernels on the loop's threads, whatever their sizes. */
  shape(span: CallRange): string {
    const { calls, kernels, loop } = this;
    const { api, thread } = calls.tables.calls;
    const names = [];
    for (const [call] of actionsIn(calls, this.process, span)) {
      if (!isCommand(calls, call) || !loop.threads.includes(thread[call]!)) continue;
      names.push(calls.roles[call] === Role.kernel ? kernels.of(call).name : api[call]);
    }
    return names.join();
  }

  /** The first candidate with the shape that is commonest among `others`. Where none is like them, it is the longest. */
  mostTypical<Span extends FrameSpan>(candidates: readonly Span[], others: readonly FrameSpan[]): Span | undefined {
    const counts = new Map<string, number>();
    for (const shape of others.map((span) => this.shape(span))) counts.set(shape, (counts.get(shape) ?? 0) + 1);
    const scored = candidates.map((span) => ({ span, shape: this.shape(span) })).filter(({ shape }) => shape !== '');
    const count = ({ shape }: { shape: string }): number => counts.get(shape) ?? 0;
    return scored.sort((a, b) => count(b) - count(a) || b.shape.length - a.shape.length)[0]?.span;
  }
}
