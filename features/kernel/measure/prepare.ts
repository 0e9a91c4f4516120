// All that comes before a sweep's first figure. What is wrong with the user's input shows here, before there is a session.
import { REMEDIES } from '~/core/diagnostics/remedies';
import { OPENINGS } from '~/core/diagnostics/openings';
import type { Device } from '~/core/device';
import { InputError } from '~/core/errors';
import type { Override } from '../analysis/argument';
import { itemsIn, type ParsedOptions } from '../analysis/check';
import { indexOfArgument } from '../analysis/plan-arguments';
import type { Configuration, Workbench } from '~/core/session/workbench';
import type { WorkerPool } from '~/engine/sampler/worker-pool';
import type { Journal } from '~/engine/sampler/journal';
import type { Builds } from './builds';
import { withFileFacts } from './data-files';
import type { Output } from './examine';
import { Examiner, LAUNCHES_PER_ARGUMENT, type Examined, type ExaminedLaunch } from './examiner';
import { boundsNotes, crashAdvice, describeOutputs } from './findings';
import { HarnessClient, launchOf, type Entry } from './harness-client';
import { checkCount, configurationsOf, planKernels, sizesOf, withOtherGrids } from './plans';
import { Screening } from './screening';
import type { KernelPlan } from './user-kernel';

export interface PrepareContext {
  pool: WorkerPool;
  journal: Journal;
  device: Device;
  signal: AbortSignal;
  /** Gives workers that are processes of their own, with these further variables. */
  throwaway?(variables: Record<string, string>): WorkerPool;
}

/** What was learnt of the first configuration that ran. `choice` is the driver's choice of local size, if known. */
export type Found = ExaminedLaunch & { entry: Entry; examined: Examined; choice: number[] | undefined };

export interface PrepareRequest extends Pick<ParsedOptions, 'overrides'> {
  checked: ParsedOptions;
  builds: Builds;
  global: number[];
  unchecked: readonly string[];
  /** Whether to add configurations on other global sizes. */
  triesOtherGrids?: boolean;
  /** Says whether there can be a verdict. It may launch the kernel with other arguments. */
  judge?: (harness: HarnessClient, found: Found) => Promise<Workbench['noVerdict']>;
}

export interface Prepared {
  harness: HarnessClient;
  screening: Screening;
  plans: KernelPlan[];
  entries: Entry[];
  /** The driver's choice and the user's own, where they exist, and the first where the driver's choice may not do. */
  seeded: Entry[];
  /** Null if no configuration could run. `overread` are the arguments that it reads past the end of. */
  first: { entry: Entry; outputs: Output[]; overread: number[]; launchNs: number } | null;
  findings: Pick<Workbench, 'unwritten' | 'notes' | 'noVerdict'>;
}

/** The two largest groups of different sizes that may be launched. They leave the fewest results, so cannot overrun. */
async function groupLocalsFor(
  first: Entry,
  { entries, harness, screening }: Omit<Prepared, 'first' | 'findings'>,
): Promise<number[][]> {
  const sized = entries.flatMap((entry) =>
    entry.plan === first.plan && entry.local && !entry.globalChange ? [{ entry, local: entry.local }] : [],
  );
  const locals = new Map<number, number[]>();
  for (const { entry, local } of sized.reverse().sort((a, b) => itemsIn(b.local) - itemsIn(a.local))) {
    if (entry.reason !== null || locals.has(itemsIn(local)) || harness.isOverErrorBudget) continue;
    if (await harness.attempt(entry, (worker) => screening.passes(worker, entry))) locals.set(itemsIn(local), local);
    if (locals.size === 2) return [...locals.values()];
  }
  return [];
}

/** A size that the user names is the likeliest to be right, and then the driver's. Then come groups of a usual size. */
function candidates(entries: readonly Entry[], { locals, alsoLocal }: ParsedOptions): Entry[] {
  const own = String(alsoLocal ?? locals?.[0]);
  const rank = ({ local }: Entry): number =>
    String(local) === own ? -2 : local ? Math.abs(Math.log2(itemsIn(local) / 64)) : -1;
  // The output to expect comes from a global size that is rounded up only if no local size divides the one given.
  const isRounded = ({ globalChange }: Entry): number => Number(globalChange === 'rounded');
  return entries
    .filter(({ reason, isInvented }) => !reason && !isInvented)
    .sort((a, b) => isRounded(a) - isRounded(b) || a.plan - b.plan || rank(a) - rank(b));
}

export async function prepare(
  request: PrepareRequest,
  { pool, journal, device, signal }: PrepareContext,
): Promise<Prepared> {
  const { checked, builds, global } = request;
  const overrides = withFileFacts(request.overrides);
  const planWith = (more: readonly Override[]): KernelPlan[] =>
    planKernels(builds, global, checked, [...overrides, ...more], device);
  const plans = planWith([]);
  const args = plans[0]?.args ?? [];
  const excused = request.unchecked.map((target) => indexOfArgument(args, target));
  const entries: Entry[] = [];
  plans.forEach((plan, at) => {
    const defines = builds.built[at]?.defines ?? {};
    const own = configurationsOf(plan, defines, checked);
    const { all, invented } = request.triesOtherGrids
      ? withOtherGrids(own, plan, sizesOf(checked, defines), checked.global !== null)
      : { all: own, invented: [] };
    const grid = String(plan.global) === String(global) ? {} : { global: [...plan.global] };
    const inventions = new Set<Configuration>(invented);
    entries.push(...all.map((each) => ({ ...grid, ...each, plan: at, isInvented: inventions.has(each) })));
    checkCount(entries.length);
  });
  if (entries.every(({ reason }) => reason)) {
    throw new InputError(`The kernel cannot run with the local size ${entries[0]?.variant}. ${entries[0]?.reason}`);
  }
  const seeded = entries.filter(
    ({ plan, local, isInvented }) =>
      plan === 0 && !isInvented && (!local || String(local) === String(checked.alsoLocal)),
  );
  const harness = new HarnessClient(pool, plans, signal);
  const screening = new Screening(harness, entries, device);
  const prepared = {
    harness,
    screening,
    plans,
    seeded,
    entries: [...entries, ...builds.failed.map((each) => ({ ...each, plan: -1 }))],
  };

  const { usesGroups, hasLocalArrays } = builds.built[0].hints;
  const examiner = new Examiner(harness, screening, planWith, itemsIn(global));
  const isNamed = checked.alsoLocal !== null || checked.locals !== null;
  const fullest = hasLocalArrays && !isNamed ? await screening.fullestGroup() : undefined;
  const line = [...(fullest ? [fullest] : []), ...candidates(entries, checked)];
  const crashNotes = new Set<string>();
  for (const entry of line) {
    if (signal.aborted || harness.isOverErrorBudget) break;
    if (entry.reason !== null) continue;
    await journal.update({ fraction: 0, activity: 'examining', label: `examining ${entry.variant}` });
    const outcome = await examiner.examine(entry);
    const { examined, overruns } = outcome;
    if (!examined) {
      for (const note of boundsNotes(outcome, args)) crashNotes.add(note);
      continue;
    }
    const { launchNs, deviceTimed } = examined;
    if (entry.globalChange && overruns.length + outcome.underrun.length + outcome.wild.length > 0) {
      screening.refuseGrid(entry, 'the kernel reaches outside a buffer.');
      continue;
    }
    const launch = launchOf(entry);
    const noVerdict = await request.judge?.(harness, {
      ...outcome,
      entry,
      examined,
      choice: screening.choices.get(entry.plan),
    });

    const groupLocals = usesGroups && !noVerdict ? await groupLocalsFor(entry, prepared) : [];
    const indices = examined.outputs.map(({ index }) => index);
    // These sizes may crash where the first did not, which is no fault of the first's.
    const perGroup = await harness.ask((worker) =>
      worker.call(
        'findPerGroup',
        { plan: entry.plan, locals: groupLocals, indices },
        2 * harness.timeoutFactor,
        (LAUNCHES_PER_ARGUMENT * indices.length * launchNs) / 1e6,
      ),
    );
    const outputs = examined.outputs.map((output) => ({
      ...output,
      perGroup: perGroup?.includes(output.index) ?? false,
    }));
    const unchecked = outputs
      .filter(({ repeats, perGroup }) => perGroup || repeats === 'never')
      .map(({ index }) => index);
    const reference = {
      launch,
      outputs: outputs.map(({ index, carried }) => ({ index, carried })),
      unchecked: [...unchecked, ...excused],
      deviceTimed,
    };
    if (
      !(await harness.attempt(entry, (worker) =>
        worker.call('adoptKernel', reference, harness.timeoutFactor).then(() => true),
      ))
    )
      continue;
    harness.reference = reference;
    screening.usual = outcome;

    const { unwritten, notes } = describeOutputs(outputs, args, excused);
    // The notes are on how outputs are compared, and without a verdict none is.
    const findings = { unwritten, notes: [...(noVerdict ? [] : notes), ...boundsNotes(outcome, args)], noVerdict };
    const mayLackBaseline = entry === fullest || seeded.every(({ reason }) => reason !== null);
    if (mayLackBaseline && !seeded.includes(entry)) seeded.push(entry);
    return { ...prepared, first: { entry, outputs, overread: overruns.map(({ index }) => index), launchNs }, findings };
  }

  const [failed = entries[0]] = line;
  const advice =
    failed && harness.hung.has(failed)
      ? ` If one launch rightly takes so long, give a smaller --global or ${REMEDIES.longerWait.terminal}.`
      : failed && screening.refused.has(failed)
        ? ' A smaller --global, or other -D values or sizes of local memory, may run.'
        : crashAdvice(args);
  const notes = signal.aborted ? [] : [`${OPENINGS.sweep}. ${failed?.reason}${advice}`, ...crashNotes];
  return { ...prepared, first: null, findings: { unwritten: [], notes } };
}
