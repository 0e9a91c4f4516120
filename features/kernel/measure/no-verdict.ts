// Decides whether the first configuration did enough real work for a sweep of it to mean anything.
import { itemsIn } from '../analysis/check';
import type { NoVerdict } from '~/core/session/workbench';
import type { Output } from './examine';
import { LAUNCHES_PER_ARGUMENT } from './examiner';
import { launchOf, type HarnessClient } from './harness-client';
import type { MemoryArgument } from './memory';
import type { Found } from './prepare';
import type { KernelPlan } from './user-kernel';

interface Evidence extends Found {
  globalGuessed: boolean;
  /** The driver's limit on one launch. */
  limitNs: number;
}

/** The share of a side that must not be enough. The user's own sizes may well leave more of the grid idle than a guess. */
const IDLE_SHARE = { guessed: 1 / 2, given: 1 / 16 };
/** Doubling the bounds of three nested loops makes this many times the work. */
const RAISED_COST = 8;

/** For each side that can be cut, the grid with only this share of it, in whole groups. */
function partsOf(plan: KernelPlan, { entry, choice }: Evidence, share: number): number[][] {
  const [{ hints }, global] = [plan, entry.global ?? plan.global];
  const group = entry.local ?? (hints.knowsLocalSize ? (choice ?? global) : global.map(() => 1));
  return global.flatMap((side, at) => {
    const step = group[at] ?? 1;
    const cut = Math.max(Math.floor((side * share) / step), 1) * step;
    return 2 * cut <= side ? [global.map((each, nth) => (nth === at ? cut : each))] : [];
  });
}

/** Gives undefined if the sweep can have a verdict. */
export async function findNoVerdict(harness: HarnessClient, evidence: Evidence): Promise<NoVerdict | undefined> {
  const { entry, examined, overruns, wild } = evidence;
  const plan = harness.plans[entry.plan] as KernelPlan;
  const { args, global, hints } = plan;
  const { outputs, launchNs } = examined;
  const integers = args.filter(({ guess }) => guess?.integer);
  const blind = integers.filter(({ guess }) => guess?.raisedHex);
  const memoryOf = ({ index }: { index: number }): MemoryArgument => args[index] as MemoryArgument;
  const because = (cause: NoVerdict['cause'], index?: number): NoVerdict => ({
    cause,
    argument: args[index ?? -1]?.name,
    give: (blind.length > 0 ? blind : integers).map(({ name }) => name),
  });

  const far = wild[0] ?? overruns.find((each) => each.neededBytes >= 2 * memoryOf(each).bytes)?.index;
  if (far !== undefined) return because('out-of-bounds', far);
  if (outputs.length === 0) return because('no-output');
  const varying = outputs.find(({ repeats }) => repeats === 'never');
  if (varying && blind.length > 0) return because('unrepeatable', varying.index);

  const written = (output: Output): number =>
    (memoryOf(output).bytes - output.unwrittenBytes) / memoryOf(output).layout.bytes;
  const isBusy = outputs.some((output) => 2 * written(output) > itemsIn(global));
  // A flag or a maximum is often settled by the first few work-items. Its size shows that the user expects no more.
  const isExpected =
    integers.length === 0 && outputs.every((each) => memoryOf(each).sized && each.unwrittenBytes === 0);
  const share = IDLE_SHARE[integers.length > 0 || evidence.globalGuessed ? 'guessed' : 'given'];
  const parts = isBusy || isExpected ? [] : partsOf(plan, evidence, share);
  const raises = blind.length > 0 && RAISED_COST * launchNs < evidence.limitNs;
  if (parts.length > 0 || raises) {
    const request = { ...launchOf(entry), outputs, parts, raises };
    const plannedMs = (LAUNCHES_PER_ARGUMENT * args.length * launchNs) / 1e6;
    const work = await harness.ask((worker) => worker.call('findWork', request, 3 * harness.timeoutFactor, plannedMs));
    if (work?.isIdle) return because('idle');
    if (typeof work?.cutShort === 'number') return because('cut-short', work.cutShort);
    // A guess that crashes the kernel when it is 2 decides what memory is used.
    if (!work && raises) return because('cut-short');
  }
  const bound = blind.find(({ name }) => hints.loopNames.includes(name));
  if (bound) return because('loop', args.indexOf(bound));
  return blind.length > 0 && !raises ? because('cut-short') : undefined;
}
