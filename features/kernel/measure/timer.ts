// Times bursts of the user's kernel in the worker.
import type { Trial } from '~/engine/experiment/experiment';
import { noNotes } from '~/engine/worker/bench';
import { burstOf, BurstRunner, type Timings } from '~/engine/worker/burst';
import type { Burst, BurstRequest } from '~/engine/worker/messages';
import type { UsageMeter } from '~/engine/worker/usage';
import type { Output } from './examine';
import type { KernelLauncher, Launch } from './launcher';
import type { UserKernel } from './user-kernel';

/** What the first configuration showed, which a new worker must be told. */
export interface Reference {
  launch: Launch;
  outputs: Pick<Output, 'index' | 'carried'>[];
  /** The arguments that are not compared. */
  unchecked: number[];
  deviceTimed: boolean;
}

export type TimingRequest = Launch & Pick<BurstRequest, 'runs' | 'sliceNs' | 'warmUps'> & { brief: boolean };

const BRIEF_RUNS = 8;
/** A sample gets this many launches before the host's time stands in for unsound stamps. */
const STAMP_TRIES = 3;

export class KernelTimer {
  private readonly runners = new Map<string, BurstRunner>();

  constructor(
    private readonly launcher: KernelLauncher,
    private readonly meter: UsageMeter,
  ) {}

  time(request: TimingRequest, reference: Reference | null): Burst {
    const { bench } = this.launcher;
    const trial = this.trial(this.launcher.kernelFor(request), reference);
    bench.notes = noNotes();
    return burstOf(request.brief ? this.briefBurst(trial, request) : this.fullBurst(trial, request), bench, trial);
  }

  /** Every launch starts from the same inputs: one that fed on its own output would drift to zeros or infinities. */
  private trial(kernel: UserKernel, reference: Reference | null): Trial {
    const { bench } = this.launcher;
    const carried = this.launcher.memories.filter(({ index }) =>
      reference?.outputs.some((each) => each.index === index && each.carried),
    );
    const run = (tries: number): number => {
      for (const memory of carried) bench.aside(() => memory.restore());
      if (tries > 0) return this.launcher.stampedLaunch(kernel) || run(tries - 1);
      bench.standIn();
      return this.launcher.launch(kernel);
    };
    return { run: () => ({ compute: run(reference?.deviceTimed ? STAMP_TRIES : 0) }) };
  }

  private fullBurst(trial: Trial, request: TimingRequest): Timings {
    const key = JSON.stringify([request.plan, request.local, request.global, request.option]);
    const runner = this.runners.get(key) ?? new BurstRunner(trial, this.meter, this.launcher.bench.overheads);
    this.runners.set(key, runner);
    // The kernel's true first launch was the check.
    return { ...runner.burst({ ...request, stage: { kind: 'repeated', bytes: 0 } }), first: null };
  }

  /** A brief burst is one warm-up, and as many runs as fit in the slice. */
  private briefBurst(trial: Trial, { sliceNs }: TimingRequest): Timings {
    const { now } = this.launcher.bench;
    const startNs = now();
    trial.run(false);
    const runs = Math.min(Math.max(Math.round(sliceNs / (now() - startNs)), 1), BRIEF_RUNS);
    let compute: number[] = [];
    const usage = this.meter.measure(() => {
      compute = Array.from({ length: runs }, () => trial.run(false).compute ?? 0);
    });
    return { first: null, setUpNs: 0, samples: { compute }, runs, bindingNs: {}, ...usage };
  }
}
