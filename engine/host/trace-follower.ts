import type { Warning } from '../../core/device';
import { DeviceError } from '../../core/errors';
import type { Operation, Requests, TraceMessage } from '../../core/protocol/messages';
import type { Progress, Recording } from '../../core/session/events';
import type { Invocation, OutputStream, ProgramExit, TraceOrder } from '../../core/trace/launch';

export interface TraceObserver {
  /** The trace so far, as a new object: once the program runs, then about every second, and less often as it grows. */
  onRecording?(recording: Recording): void;
  /** What is done before the program starts. */
  onProgress?(progress: Progress): void;
  onWarning?(warning: Warning): void;
  onOutput?(stream: OutputStream, text: string): void;
  /** If given, it starts the program in the engine's place, which must be on this machine. */
  start?(invocation: Invocation): Promise<{ pid: number; originNs: bigint; exit: Promise<ProgramExit> }>;
}

type Tell = <Op extends Operation>(op: Op, args: Requests[Op]['args']) => void;

export class TraceFollower {
  constructor(
    readonly order: TraceOrder,
    readonly observer: TraceObserver,
    readonly tell: Tell,
  ) {}

  receive(message: TraceMessage): void {
    if (message.type === 'progress') this.observer.onProgress?.(message.progress);
  }

  async outcome(reply: Promise<null>): Promise<Recording> {
    await reply;
    throw new DeviceError('The engine ended the trace before it began.');
  }
}
