import { statSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { messageOf, orNull } from '~/core/errors';
import { caller, type AnyHandlers, type Caller, type RpcOutcome, type Schema } from '~/core/rpc';
import type { Recording } from '~/core/session/events';
import { SharedGarbage } from './garbage';
import { answerJob } from './jobs';

export interface JobRequest {
  id: number;
  name: string;
  args: unknown;
}

export interface JobReply {
  id: number;
  outcome: RpcOutcome;
  sharedBytes: number;
}

type JobCaller<Jobs extends AnyHandlers> = Caller<{
  [Name in keyof Jobs]: { args: Schema<Parameters<Jobs[Name]>[0]>; reply: Schema<Awaited<ReturnType<Jobs[Name]>>> };
}>;

/** Work on less than this is over about as soon as a thread has started, so it is done on the main thread. */
const SMALL_BYTES = 4 * 2 ** 20;
/** One step of the user's often brings several jobs, as opening a trace brings the indexing of its timeline. */
const IDLE_MS = 2000;

function bytesOf(subject: Recording | string | null): number {
  if (typeof subject !== 'string')
    return Object.values(subject?.trace?.calls ?? {}).reduce((sum, column) => sum + column.byteLength, 0);
  return orNull(() => statSync(subject).size) ?? 0; // The job will say what is wrong with the file.
}

/** Runs the jobs of features/jobs.ts off the main thread. The thread starts when it is needed, and ends when idle. */
export class AnalysisThread {
  private worker: Worker | null = null;
  private readonly pending = new Map<number, (outcome: RpcOutcome) => void>();
  private readonly garbage = new SharedGarbage();
  private lastId = 0;
  private users = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly bundle: string) {}

  /** Gives the caller for jobs about a recording, or about the file at a path. Without one, the work counts as large. */
  jobs<Jobs extends AnyHandlers>(subject?: Recording | string | null): JobCaller<Jobs> {
    const isSmall = subject !== undefined && bytesOf(subject) < SMALL_BYTES;
    return caller((name, args) => (isSmall ? answerJob(name, args) : this.keepFor(() => this.send(name, args))));
  }

  /** Keeps the thread until the function that it gives is called, for jobs that leave something there for the next. */
  keep(): () => void {
    clearTimeout(this.idleTimer);
    this.users++;
    return () => {
      if (--this.users === 0) this.idleTimer = setTimeout(() => void this.endIfIdle(), IDLE_MS);
    };
  }

  async keepFor<Value>(work: () => Promise<Value>): Promise<Value> {
    const release = this.keep();
    try {
      return await work();
    } finally {
      release();
    }
  }

  /** Call this before anything is timed, so that the thread's end cannot disturb it. */
  async endIfIdle(): Promise<void> {
    if (this.users > 0) return;
    clearTimeout(this.idleTimer);
    const { worker } = this;
    this.worker = null;
    await worker?.terminate();
    this.garbage.collectIfDue();
  }

  /** Gives back the memory of a recording that has just been let go of, which an idle process would keep. */
  reclaim(recording: Recording): void {
    this.garbage.bytes += bytesOf(recording);
    setImmediate(() => this.garbage.collectIfDue());
  }

  private send(name: string, args: unknown): Promise<RpcOutcome> {
    const id = ++this.lastId;
    (this.worker ??= this.start()).postMessage({ id, name, args } satisfies JobRequest);
    return new Promise((resolve) => this.pending.set(id, resolve));
  }

  private start(): Worker {
    const worker = new Worker(this.bundle);
    worker.unref();
    worker.on('message', ({ id, outcome, sharedBytes }: JobReply) => {
      // What earlier replies brought may have been dropped by now.
      this.garbage.collectIfDue();
      this.garbage.bytes += sharedBytes;
      this.pending.get(id)?.(outcome);
      this.pending.delete(id);
    });
    // An error ends the thread, as running out of memory does. The next job starts another.
    worker.on('error', (error) => {
      if (this.worker !== worker) return;
      this.worker = null;
      const failure = { kind: 'device', message: `The analysis failed: ${messageOf(error)}` } as const;
      for (const settle of this.pending.values()) settle({ failure });
      this.pending.clear();
    });
    return worker;
  }
}
