// Has the worker examine a configuration, and works out what to give a buffer that is too small.
import { settingName } from '~/core/diagnostics/controls';
import { refusal } from '~/core/diagnostics/refusal';
import { InputError } from '~/core/errors';
import { counted, printable, withCommas } from '~/core/text';
import type { Override } from '../analysis/argument';
import type { Bounds } from './checked-kernel';
import { overrunMessage, remedyFor } from './findings';
import { launchOf, type Entry, type HarnessClient } from './harness-client';
import type { MemoryArgument } from './memory';
import type { Overrun } from './overruns';
import type { Screening } from './screening';
import type { KernelHarness } from './harness';
import type { KernelPlan } from './user-kernel';

export type Examined = Omit<ReturnType<KernelHarness['examine']>, 'overruns'> & { launchNs: number };

export interface ExaminedLaunch extends Pick<Bounds, 'overruns' | 'underrun' | 'wild'> {
  /** The examination is null if the kernel crashed or was not launched. */
  examined: Examined | null;
}

/** Growing one buffer may show that another is too small, or that it is still too small itself. */
const MAX_REMEDIES = 5;
/** An examination is about this many launches for each argument, most of them to bisect a buffer or its guard. */
export const LAUNCHES_PER_ARGUMENT = 30;

/** Keeps the furthest read and the furthest write of each buffer. */
function furthest(overruns: readonly Overrun[]): Overrun[] {
  const rising = [...overruns].sort((a, b) => a.neededBytes - b.neededBytes);
  return [...new Map(rising.map((each) => [`${each.verb} ${each.index}`, each])).values()].sort(
    (a, b) => a.index - b.index,
  );
}

/** A kernel may read past a size that the user gave in the user's own program too, so that is no error. */
function isFatal({ verb, index }: Overrun, { args }: KernelPlan): boolean {
  const { sized, contents } = args[index] as MemoryArgument;
  return verb === 'writes' || !sized || contents.kind === 'file';
}

/** No other size can be given to a buffer that comes from a file. */
function refuseShortFile({ verb, index, neededBytes }: Overrun, { args }: KernelPlan): void {
  const { name, bytes, contents } = args[index] as MemoryArgument;
  if (contents.kind !== 'file') return;
  throw refusal(
    (inWindow) =>
      `The kernel ${verb} past the end of ${name}: ${printable(contents.path)} has ${counted(bytes, 'byte')} of data, and it ` +
      `needs ${withCommas(neededBytes)}. Check the file, ${settingName(inWindow, 'global')} and the arguments that give sizes.`,
  );
}

export class Examiner {
  private soughtFar = false;

  /** `planWith` plans every build again with more overrides. `items` is the number of work-items that sizes follow. */
  constructor(
    private readonly harness: HarnessClient,
    private readonly screening: Screening,
    private readonly planWith: (more: readonly Override[]) => KernelPlan[],
    private readonly items: number,
  ) {}

  /** Throws an InputError if a buffer is too small. */
  async examine(entry: Entry): Promise<ExaminedLaunch> {
    const plan = this.harness.plans[entry.plan] as KernelPlan;
    const outcome = await this.once(entry, (overrun) => isFatal(overrun, plan));
    for (const overrun of outcome.overruns) refuseShortFile(overrun, plan);
    if (outcome.overruns.some((overrun) => isFatal(overrun, plan))) await this.refuse(entry, plan, outcome.overruns);
    return outcome;
  }

  /** The checked build goes first, and then the launch alone, so that one which never ends is found in the usual time. */
  private async once(entry: Entry, stops: (overrun: Overrun) => boolean): Promise<ExaminedLaunch> {
    const { harness, screening } = this;
    const launch = launchOf(entry);
    const outcome: ExaminedLaunch = { overruns: [], underrun: [], wild: [], examined: null };
    const ended = await harness.attempt(entry, async (worker) => {
      const bounds = await screening.checkBounds(worker, entry, true);
      if (entry.reason !== null) return true;
      Object.assign(outcome, bounds);
      if (outcome.overruns.some(stops) || !(await screening.endsInTime(worker, entry))) return true;
      const launchNs = await worker.call('launchKernel', launch, harness.timeoutFactor);
      const plannedMs = (LAUNCHES_PER_ARGUMENT * (1 + (harness.plans[0]?.args.length ?? 0)) * launchNs) / 1e6;
      const { overruns, ...rest } = await worker.call('examineKernel', launch, 3 * harness.timeoutFactor, plannedMs);
      outcome.overruns.push(...overruns.filter(({ index }) => !bounds?.overruns.some((each) => each.index === index)));
      outcome.examined = { ...rest, launchNs };
      return true;
    });

    // Beyond the guards lies memory that is not there, or that others write to.
    const crashed = !ended && !harness.hung.has(entry);
    const varies = outcome.examined?.drifted || outcome.examined?.outputs.some(({ repeats }) => repeats !== 'exactly');
    if ((crashed || varies) && outcome.overruns.length + outcome.wild.length === 0 && !this.soughtFar) {
      this.soughtFar = true;
      const far = await harness.ask((worker) => worker.call('findFarOverruns', launch, 3 * harness.timeoutFactor));
      outcome.overruns.push(...(far ?? []));
    }
    return { ...outcome, overruns: furthest(outcome.overruns) };
  }

  private async refuse(entry: Entry, { args }: KernelPlan, found: Overrun[]): Promise<never> {
    const remediesFor = (overruns: readonly Overrun[]): Override[] => {
      const rising = [...overruns].sort((a, b) => a.index - b.index || a.neededBytes - b.neededBytes);
      const last = new Map(rising.map((overrun) => [overrun.index, overrun]));
      return [...last.values()].map((overrun) => remedyFor(overrun, args[overrun.index] as MemoryArgument, this.items));
    };
    const tryHolding = async (overruns: readonly Overrun[]): Promise<ExaminedLaunch> => {
      await this.harness.replan(this.planWith(remediesFor(overruns)));
      this.soughtFar = false;
      return this.once({ ...entry, fate: 'untried', reason: null }, () => true);
    };
    let [seen, latest] = [found, found];
    try {
      for (let tries = 0; latest.length > 0 && tries < MAX_REMEDIES; tries++) {
        latest = (await tryHolding(seen)).overruns;
        seen = furthest([...seen, ...latest]);
      }
      // What reaches beyond one buffer's guard may land in another's. That buffer is cleared if it need not grow.
      for (const suspect of latest.length === 0 ? seen.filter(({ byGuard }) => byGuard) : []) {
        const others = seen.filter(({ index }) => index !== suspect.index);
        const outcome = others.length > 0 ? await tryHolding(others) : null;
        if (outcome?.examined && outcome.overruns.length === 0) seen = others;
      }
    } catch (error) {
      // The larger sizes may not fit the device.
      if (!(error instanceof InputError)) throw error;
    }
    throw new InputError(overrunMessage(seen, args, remediesFor(seen), latest.length === 0));
  }
}
