// Tries each option for faster maths on one configuration, beside that configuration as it is.
import { median } from 'simple-statistics';
import type { MathsTrial } from '~/core/session/workbench';
import { Sampler, shuffledOrder } from '~/core/stats/sampler';
import { mathsOptionsFor } from '../analysis/build-options';
import { randomStream } from '../analysis/contents';
import { withoutVerdict } from '../analysis/difference';
import { FIRST_LOOK, speedUpOf, verdictOfSpeedUp } from '../analysis/speed-up';
import { launchOf, type Entry } from './harness-client';
import type { SweepRunner } from './sweep-runner';
import type { KernelPlan } from './user-kernel';

/** With this many rounds, one that was disturbed does not widen the interval, even for three comparisons. */
const ROUNDS = 16;
/** A call may have to build the kernel first. */
const TIMEOUT_FACTOR = 3;

interface Arm {
  option: MathsTrial['option'] | undefined;
  rounds: number[][];
}

export async function tryMaths(runner: SweepRunner, entry: Entry): Promise<MathsTrial[] | undefined> {
  const { harness, plans } = runner.prepared;
  const { tokens, recipe } = plans[entry.plan] as KernelPlan;
  const launch = launchOf(entry);
  const limits = [TIMEOUT_FACTOR * harness.timeoutFactor, (ROUNDS * (entry.medianNs ?? 0)) / 1e6] as const;
  const arms: (Arm & { option: MathsTrial['option'] })[] = [];
  const outputs = new Map<Arm, Pick<MathsTrial, 'outputHolds' | 'differences'>>();
  for (const option of mathsOptionsFor(tokens, recipe.options)) {
    const arm = { option, rounds: [] };
    arms.push(arm);
    const found = await harness.ask(async (worker) => {
      const differences = await worker.call('compareKernel', { ...launch, option }, ...limits);
      if (!differences) throw new Error('It wrote past a buffer, so its worker is replaced.');
      return differences;
    });
    if (!found) continue;
    const outputHolds = found.every(({ holds }) => holds) && harness.reference?.unchecked.length === 0;
    outputs.set(arm, { outputHolds, differences: found.map(withoutVerdict) });
  }

  const plain: Arm = { option: undefined, rounds: [] };
  const field = new Set<Arm>(outputs.size > 0 ? [plain, ...outputs.keys()] : []);
  const random = randomStream(1);
  const { warmUps, sliceNs } = runner.effort;
  const sampler = new Sampler<Arm>({
    order: (each) => shuffledOrder(each, random),
    isStopped: () => runner.state() === 'stopped',
    async take(arm) {
      const request = {
        ...launch,
        option: arm.option,
        brief: false,
        warmUps,
        sliceNs,
        runs: arm.rounds[0]?.length ?? null,
      };
      const burst = await harness.ask((worker) => worker.call('timeKernel', request, ...limits));
      if (burst?.samples.compute) arm.rounds.push(burst.samples.compute);
      else field.delete(arm);
    },
    afterRound: () => runner.report('confirming', 1),
  });
  await sampler.repeat(() => (sampler.rounds < ROUNDS && field.has(plain) ? [...field] : []));
  if (runner.state() === 'stopped') return undefined;

  return arms.map((arm): MathsTrial => {
    const known = { option: arm.option, ...(outputs.get(arm) ?? { outputHolds: false, differences: [] }) };
    if (!field.has(arm) || !field.has(plain)) {
      return { ...known, medianNs: null, speedUp: null, ciLow: null, ciHigh: null, verdict: 'cannot tell' };
    }
    const speedUp = speedUpOf(plain.rounds, arm.rounds, FIRST_LOOK / arms.length);
    return { ...known, ...speedUp, medianNs: median(arm.rounds.flat()), verdict: verdictOfSpeedUp(speedUp) };
  });
}
