// Holds the arguments of the user's kernel in the worker, and launches its configurations on them.
import { formatBytes } from '~/core/units/format';
import type { Word } from '~/engine/opencl/ffi';
import type { Bench } from '~/engine/worker/bench';
import type { NoRoom } from '~/engine/worker/messages';
import { roomBytes } from '~/engine/worker/room';
import { wholeGridMacros } from '../analysis/partial-grids';
import { memoryBytes } from '../analysis/plan-arguments';
import type { Variation } from './examine';
import { Memory, type MemoryArgument } from './memory';
import { UserKernel, type KernelPlan } from './user-kernel';

/** A configuration, by its place among the loaded plans. */
export interface Launch {
  plan: number;
  local: number[] | null;
  /** These change the plan: another global size, and one more option for the compiler. */
  global?: number[];
  option?: string;
}

/** The arguments exist once on the device and three times on the host, and an examination briefly holds more. */
const COPIES = 8;
/** A guard is wide enough to catch, and to measure, a kernel that takes a row for each work-item. */
const GUARD = { multiple: 127, leastBytes: 2 ** 20, mostBytes: 2 ** 25, allBytes: 2 ** 27 };
const LEAST_CONSTANT_BYTES = 2 ** 16;

export class KernelLauncher {
  memories: Memory[] = [];
  /** The memory that a launch may have changed. */
  soiled: Memory[] = [];
  private plans: KernelPlan[] = [];
  /** The kernels are kept by their plan and its changes, and by whether they are for parts of the grid. */
  private readonly kernels = new Map<string, UserKernel>();
  private readonly slot: Word;
  private readonly partSides: Word;

  constructor(readonly bench: Bench) {
    this.slot = bench.events.slot();
    this.partSides = bench.sizes(1, 1, 1);
  }

  /** All the plans share the first's memory. */
  load(plans: KernelPlan[]): NoRoom | null {
    const { bench } = this;
    const args = plans[0]?.args ?? [];
    const neededBytes = COPIES * memoryBytes(args);
    const spareBytes = Math.min(
      roomBytes(0) - neededBytes,
      (bench.device.globalMemoryBytes || Infinity) - memoryBytes(args),
    );
    if (spareBytes < 0) {
      return {
        tooLarge: `Checking the outputs needs ${formatBytes(neededBytes)} of memory, more than is free.`,
        retire: false,
      };
    }
    const guardOf = ({ bytes, image, type }: MemoryArgument): number => {
      const largest = /\bconstant\b/.test(type) ? LEAST_CONSTANT_BYTES : bench.device.maxAllocationBytes || Infinity;
      const wanted = Math.min(Math.max(GUARD.multiple * bytes, GUARD.leastBytes), GUARD.mostBytes);
      const share = Math.floor(
        Math.min(GUARD.allBytes, spareBytes / 2) / args.filter(({ kind }) => kind === 'memory').length,
      );
      return image ? 0 : Math.max(Math.min(wanted, share, largest - bytes), 0);
    };
    this.plans = plans;
    this.memories = args.flatMap((each, index) =>
      each.kind === 'memory' ? [new Memory(bench, each, index, guardOf(each))] : [],
    );
    this.soiled = this.writable;
    return null;
  }

  get writable(): Memory[] {
    return this.memories.filter(({ plan }) => plan.writable);
  }

  readonly memoryAt = (at: number): Word => this.memories.find(({ index }) => index === at)?.handle ?? 0;

  planOf({ plan, global, option }: Omit<Launch, 'local'>): KernelPlan {
    const own = this.plans[plan] as KernelPlan;
    const options = [own.recipe.options, option].filter(Boolean).join(' ');
    return { ...own, global: global ?? own.global, recipe: { ...own.recipe, options } };
  }

  restore(): void {
    for (const memory of this.soiled) memory.restore();
  }

  relaunch(launch: Launch, { change, local, part }: Variation = {}): number {
    this.restore();
    change?.();
    return this.launch(this.kernelFor({ ...launch, local: local ?? launch.local }, part !== undefined), part);
  }

  kernelFor(launch: Launch, forParts = false): UserKernel {
    const own = this.planOf(launch);
    const macros = forParts && own.hints.knowsGlobalSize ? wholeGridMacros(own.global) : '';
    const key = `${launch.plan} ${own.global} ${launch.option} ${macros}`;
    const kernel =
      this.kernels.get(key) ??
      new UserKernel(this.bench, { ...own, recipe: { ...own.recipe, text: macros + own.recipe.text } }, this.memoryAt);
    this.kernels.set(key, kernel);
    kernel.setLocal(launch.local);
    return kernel;
  }

  /** Gives the host's time, on the plain queue. */
  launch(kernel: UserKernel, part?: readonly number[]): number {
    const { now, queue, host } = this.bench;
    if (part) host.writeSizes(this.partSides, ...part);
    const startNs = now();
    kernel.launch(queue, 0, part && this.partSides);
    queue.finish();
    return Math.round(now() - startNs);
  }

  /** Gives the device's time, or null where the stamps are unsound. */
  stampedLaunch(kernel: UserKernel): number | null {
    const { now, queue, events } = this.bench;
    return this.bench.profiled(() => {
      const startNs = now();
      kernel.launch(queue, this.slot);
      queue.finish();
      const stamps = events.takeLaunch(this.slot, { startNs, endNs: now() });
      return stamps && Number(stamps.end - stamps.start);
    });
  }
}
