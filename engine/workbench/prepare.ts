// All that comes before a sweep's first figure. What is wrong with the user's input shows here, before there is a session.
import type { Device } from '../../core/device';
import { InputError } from '../../core/errors';
import type { Override } from '../../core/kernel/argument';
import { itemsIn, type CheckedKernel } from '../../core/kernel/check';
import { indexOfArgument } from '../../core/kernel/plan-arguments';
import type { Workbench } from '../../core/kernel/workbench';
import type { Crew } from '../runner/crew';
import type { Journal } from '../runner/journal';
import type { Builds } from './builds';
import type { Output, Overrun } from './examine';
import { crashAdvice, describeOutputs, overrunMessage, remedyFor } from './findings';
import { Link, type Entry } from './link';
import type { MemoryArgument } from './memory';
import { checkCount, configurationsOf, planKernels } from './plans';
import type { Launch, Station } from './station';
import type { KernelPlan } from './user-kernel';

export interface Workshop {
  crew: Crew;
  journal: Journal;
  device: Device;
  signal: AbortSignal;
}

export interface Order extends Pick<CheckedKernel, 'overrides'> {
  checked: CheckedKernel;
  builds: Builds;
  global: number[];
  unchecked: readonly string[];
}

export interface Prepared {
  link: Link;
  plans: KernelPlan[];
  entries: Entry[];
  /** The driver's choice and the user's own, where they exist. */
  seeded: Entry[];
  /** Null if no configuration could run. `overread` are the arguments that it reads past the end of. */
  first: { entry: Entry; outputs: Output[]; overread: number[]; launchNs: number } | null;
  findings: Pick<Workbench, 'unwritten' | 'notes'>;
}

type Examined = ReturnType<Station['examine']> & { launch: Launch; launchNs: number };

/** Growing one buffer may show that another is too small. */
const MAX_REMEDIES = 4;
/** An examination is about this many launches, and as many again for each output. */
const EXAMINATION_LAUNCHES = 10;

/** The two largest groups of different sizes, which leave the fewest results and so cannot overrun. */
function groupLocalsFor(first: Entry, entries: readonly Entry[]): number[][] {
  const locals = entries.flatMap(({ plan, local, reason }) => (plan === first.plan && local && !reason ? [local] : []));
  const distinct = [...new Map(locals.map((local) => [itemsIn(local), local]))].sort(([a], [b]) => b - a);
  return distinct.length < 2 ? [] : distinct.slice(0, 2).map(([, local]) => local);
}

/** A size that the user names is the likeliest to be right, and then the driver's. Then come groups of a usual size. */
function candidates(entries: readonly Entry[], { locals, alsoLocal }: CheckedKernel): Entry[] {
  const own = String(alsoLocal ?? locals?.[0]);
  const rank = ({ local }: Entry): number =>
    String(local) === own ? -2 : local ? Math.abs(Math.log2(itemsIn(local) / 64)) : -1;
  return entries.filter(({ reason }) => !reason).sort((a, b) => a.plan - b.plan || rank(a) - rank(b));
}

export async function prepare(order: Order, { crew, journal, device, signal }: Workshop): Promise<Prepared> {
  const { checked, builds, global, overrides } = order;
  const planWith = (more: readonly Override[]): KernelPlan[] =>
    planKernels(builds, global, checked, [...overrides, ...more], device);
  const plans = planWith([]);
  const args = plans[0]?.args ?? [];
  const excused = order.unchecked.map((target) => indexOfArgument(args, target));
  const entries: Entry[] = [];
  plans.forEach((plan, at) => {
    entries.push(
      ...configurationsOf(plan, builds.built[at]?.defines ?? {}, checked).map((each) => ({ ...each, plan: at })),
    );
    checkCount(entries.length);
  });
  if (entries.every(({ reason }) => reason)) {
    throw new InputError(`The kernel cannot run with the local size ${entries[0]?.variant}. ${entries[0]?.reason}`);
  }
  const seeded = entries.filter(
    ({ plan, local }) => plan === 0 && (!local || String(local) === String(checked.alsoLocal)),
  );
  const link = new Link(crew, plans, signal);
  const prepared = {
    link,
    plans,
    seeded,
    entries: [...entries, ...builds.failed.map((each) => ({ ...each, plan: -1 }))],
  };

  /** The launch goes alone first, so that one which never ends is found within the usual time. */
  const examine = (entry: Entry): Promise<Examined | null> =>
    link.attempt(entry, async (worker) => {
      const launch = { plan: entry.plan, local: entry.local };
      const launchNs = await worker.call('launchKernel', launch, link.patience);
      const plannedMs = (EXAMINATION_LAUNCHES * (1 + args.length) * launchNs) / 1e6;
      return { launch, launchNs, ...(await worker.call('examineKernel', launch, 3 * link.patience, plannedMs)) };
    });

  const refuse = async (entry: Entry, found: Overrun[]): Promise<never> => {
    const [seen, remedies] = [new Map<string, Overrun>(), new Map<number, Override>()];
    for (let [overruns, tries] = [found, 0]; overruns.length > 0 && tries < MAX_REMEDIES; tries++) {
      for (const overrun of overruns) {
        seen.set(`${overrun.verb} ${overrun.index}`, overrun);
        remedies.set(overrun.index, remedyFor(overrun, args[overrun.index] as MemoryArgument, itemsIn(global)));
      }
      const again = async (): Promise<Overrun[]> => {
        await link.replan(planWith([...remedies.values()]));
        return (await examine(entry))?.overruns ?? [];
      };
      overruns = await again().catch(() => []); // The larger sizes may not fit, which is for the next run to say.
    }
    throw new InputError(overrunMessage([...seen.values()], args, [...remedies.values()]));
  };

  const usesGroups = builds.built[0].habits.usesGroups;
  const line = candidates(entries, checked);
  for (const entry of line) {
    if (signal.aborted || link.weary) break;
    await journal.update({ fraction: 0, label: `examining ${entry.variant}` });
    const found = await examine(entry);
    if (!found) continue;
    const { launch, launchNs, overruns, deviceTimed } = found;
    // Reading past a size that the user gave is the kernel's own habit, and its figures are still true.
    if (overruns.some(({ verb, index }) => verb === 'writes' || !(args[index] as MemoryArgument).sized))
      await refuse(entry, overruns);

    const groupLocals = usesGroups ? groupLocalsFor(entry, entries) : [];
    const indices = found.outputs.map(({ index }) => index);
    // These sizes may crash where the first did not, which is no fault of the first's.
    const perGroup = await link.attempt({ ...entry }, (worker) =>
      worker.call(
        'findPerGroup',
        { plan: entry.plan, locals: groupLocals, indices },
        2 * link.patience,
        (EXAMINATION_LAUNCHES * indices.length * launchNs) / 1e6,
      ),
    );
    const outputs = found.outputs.map((output) => ({ ...output, perGroup: perGroup?.includes(output.index) ?? false }));
    const unchecked = outputs
      .filter(({ repeats, perGroup }) => perGroup || repeats === 'never')
      .map(({ index }) => index);
    const reference = {
      launch,
      outputs: outputs.map(({ index, carried }) => ({ index, carried })),
      unchecked: [...unchecked, ...excused],
      deviceTimed,
    };
    if (!(await link.attempt(entry, (worker) => worker.call('adoptKernel', reference, link.patience).then(() => true))))
      continue;
    link.reference = reference;

    const findings = describeOutputs(outputs, args, excused);
    findings.notes.push(...overruns.map(({ index }) => `The kernel reads past the end of ${args[index]?.name}.`));
    return { ...prepared, first: { entry, outputs, overread: overruns.map(({ index }) => index), launchNs }, findings };
  }

  const reason = line[0]?.reason;
  const advice = reason?.includes('did not end')
    ? ' If one launch rightly takes so long, give a smaller --global or set CLGAUGE_HANG_SECONDS.'
    : crashAdvice(args);
  const notes = signal.aborted ? [] : [`No configuration could run. ${reason}${advice}`];
  return { ...prepared, first: null, findings: { unwritten: [], notes } };
}
