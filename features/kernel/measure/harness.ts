// The worker's side of a sweep: it answers the supervisor's questions about the user's kernel by launching it.
import { createHash } from 'node:crypto';
import { formatBytes } from '~/core/units/format';
import { Unsupported } from '~/engine/experiment/support/needs';
import { Bench, type DeviceHandles } from '~/engine/worker/bench';
import type { Burst, NoRoom } from '~/engine/worker/messages';
import { tryInParts } from '~/engine/worker/job-limit';
import { measureDifference, type OutputDifference } from '../analysis/difference';
import { CheckedKernel, type Bounds } from './checked-kernel';
import { differenceIn, examine, isPerGroup, stepsOf, type Examination, type Variation } from './examine';
import { KernelLauncher, type Launch } from './launcher';
import { farOverruns, type Overrun } from './overruns';
import type { Memory } from './memory';
import { KernelTimer, type Reference, type TimingRequest } from './timer';
import type { KernelPlan, UserKernel } from './user-kernel';
import { findWork, type Work, type WorkRequest } from './work';

export interface OutputCheck {
  /** The fault is null if the output is right. `digest` is a hash of the first argument that is wrong. */
  fault: { fate: 'wrong-output' | 'failed'; reason: string; digest?: string } | null;
  /** Floats differed, but only as rounding explains. */
  rounded: boolean;
}

export interface GroupRequest {
  plan: number;
  /** There are two local sizes to compare, or none. */
  locals: number[][];
  indices: number[];
}

export interface ReadRequest {
  launch: Launch;
  input: number;
  output: number;
  stretches: number;
}

/** A first launch longer than this is not repeated, lest two together pass for a hang. */
const COMPILE_NS = 3e9;

export class KernelHarness {
  private readonly launcher: KernelLauncher;
  private readonly timer: KernelTimer;
  private readonly checkedKernels = new Map<string, CheckedKernel | null>();
  private reference: Reference | null = null;

  constructor(handles: DeviceHandles) {
    this.launcher = new KernelLauncher(new Bench(handles));
    this.timer = new KernelTimer(this.launcher, handles.meter);
  }

  load(plans: KernelPlan[]): NoRoom | null {
    return this.launcher.load(plans);
  }

  /**
   * Runs the checked build: one group, for local memory, and with `whole` the grid too.
   * It is "unbuilt" if there is no such build, and "too-large" if its groups cannot have this size.
   */
  checkBounds(launch: Launch & { whole: boolean }): Bounds | 'unbuilt' | 'too-large' {
    const { local, whole } = launch;
    const plan = this.launcher.planOf(launch);
    const key = `${launch.plan} ${plan.global}`;
    if (!this.checkedKernels.has(key)) {
      this.checkedKernels.set(key, CheckedKernel.build(this.launcher.bench, plan, this.launcher.memoryAt));
    }
    const checked = this.checkedKernels.get(key);
    if (!checked) return 'unbuilt';
    if (!checked.takes(local)) return 'too-large';
    const { kernel } = checked;
    this.launcher.restore();
    const ofGroup = local && checked.watch(local, () => this.launcher.launch(kernel, local));
    if (ofGroup && (ofGroup.overrunLocal || !whole)) return ofGroup;
    return checked.watch(local, () => {
      if (this.tooLong(launch, kernel)) return;
      this.launcher.restore();
      this.launcher.launch(kernel);
    });
  }

  /** Null if a whole launch is sure to end within the driver's limit, and otherwise the reason. */
  forecast(launch: Launch): string | null {
    this.launcher.restore();
    return this.tooLong(launch, this.launcher.kernelFor(launch, true));
  }

  findFarOverruns(launch: Launch): Overrun[] {
    const { global } = this.launcher.planOf(launch);
    const group = launch.local ?? global.map(() => 1);
    return farOverruns(this.launcher.memories, global, group, (part) => this.launcher.relaunch(launch, { part }));
  }

  /** It leaves the outputs to expect undefined, so `adopt` must follow. */
  findWork(request: WorkRequest & Launch): Work {
    const kernel = this.launcher.kernelFor(request);
    return findWork(
      request,
      this.launcher.memories,
      (variation) => this.launcher.relaunch(request, variation),
      (raised) => kernel.setRaised(raised),
    );
  }

  /** Gives the host's time for a second launch, since a driver may compile during the first. */
  tryLaunch(launch: Launch): number {
    const hostNs = this.launcher.relaunch(launch);
    return hostNs < COMPILE_NS ? this.launcher.relaunch(launch) : hostNs;
  }

  /** `deviceTimed` tells whether this kernel's stamps are sound, and longer than a tick. */
  examine(launch: Launch): Examination & { deviceTimed: boolean } {
    const spans: (number | null)[] = [];
    const examination = examine(this.launcher.memories, (variation) => {
      this.launcher.restore();
      variation?.change?.();
      spans.push(this.launcher.stampedLaunch(this.launcher.kernelFor(launch)));
    });
    return { ...examination, deviceTimed: 2 * spans.filter(Boolean).length > spans.length };
  }

  /** Which of these arguments hold a result for each work-group. */
  findPerGroup({ plan, locals, indices }: GroupRequest): number[] {
    const relaunch = (variation?: Variation): number => this.launcher.relaunch({ plan, local: null }, variation);
    return this.launcher.memories
      .filter((memory) => indices.includes(memory.index) && !memory.plan.image && isPerGroup(memory, locals, relaunch))
      .map(({ index }) => index);
  }

  /** Runs the first configuration for the output to expect. */
  adopt(reference: Reference): void {
    this.launcher.relaunch(reference.launch);
    for (const memory of this.launcher.writable) memory.adopt();
    this.reference = reference;
    this.launcher.soiled = this.launcher.memories.filter(({ index }) =>
      reference.outputs.some((output) => output.index === index),
    );
  }

  /** `wholeGuards` reads all of each guard, and not only its start. */
  check(launch: Launch & { wholeGuards?: boolean }): OutputCheck {
    this.launcher.relaunch(launch);
    let rounded = false;
    for (const memory of this.launcher.writable) {
      const { name, bytes } = memory.plan;
      const unchecked = this.reference?.unchecked.includes(memory.index);
      if (unchecked) memory.fetch();
      const difference = unchecked ? 'same' : differenceIn(memory);
      if (memory.overran || (launch.wholeGuards && memory.overrunBytes() > 0)) {
        return {
          fault: { fate: 'failed', reason: `It writes past the end of ${name} (${formatBytes(bytes)}).` },
          rounded,
        };
      }
      rounded ||= difference === 'rounding';
      if (typeof difference === 'string') continue;
      for (const each of this.launcher.writable) each.restore(); // It may have written to an input.
      const [got, expected] = [difference.got, difference.expected].map((value) =>
        Number.isInteger(value) ? value : Number(value.toPrecision(7)),
      );
      const reason = `${name}[${difference.element}] holds ${got}, where the first configuration gave ${expected}.`;
      const digest = createHash('sha1').update(name).update(memory.view('fetched')).digest('hex');
      return { fault: { fate: 'wrong-output', reason, digest }, rounded };
    }
    return { fault: null, rounded };
  }

  /** How each output that is compared differs from the reference's. Null if the launch wrote past a buffer. */
  compare(launch: Launch): (OutputDifference & { argument: string })[] | null {
    this.launcher.relaunch(launch);
    const { writable } = this.launcher;
    const changed = writable.filter((memory) => !memory.fetch() && !this.reference?.unchecked.includes(memory.index));
    if (writable.some((memory) => memory.overran)) return null;
    for (const memory of writable) memory.restore();
    return changed.map((memory) => ({
      argument: memory.plan.name,
      ...measureDifference(memory.view('fetched'), memory.view('expected'), memory.plan.layout, stepsOf(memory)),
    }));
  }

  /** For each of so many equal stretches of an input, whether changing it changes the output. Follows `adopt`. */
  findRead({ launch, input, output, stretches }: ReadRequest): boolean[] {
    const [from, to] = [input, output].map((at) => this.launcher.memories.find(({ index }) => index === at)) as [
      Memory,
      Memory,
    ];
    const { bytes, layout } = from.plan;
    const edge = (at: number): number => Math.floor((at * bytes) / stretches / layout.bytes) * layout.bytes;
    return Array.from({ length: stretches }, (_, at) => {
      this.launcher.relaunch(launch, { change: () => from.alterStretch(edge(at), edge(at + 1)) });
      from.restore();
      return !to.fetch();
    });
  }

  time(request: TimingRequest): Burst {
    return this.timer.time(request, this.reference);
  }

  close(): void {
    this.launcher.bench.close();
  }

  private tooLong(launch: Launch, kernel: UserKernel): string | null {
    try {
      tryInParts(
        this.launcher.bench.device,
        { global: this.launcher.planOf(launch).global, local: launch.local },
        (part) => this.launcher.launch(kernel, part),
      );
      return null;
    } catch (error) {
      if (error instanceof Unsupported) return error.message;
      throw error;
    }
  }
}
