// Tries an edited source, and the options for faster maths, at a captured kernel's own sizes.
import { median } from 'simple-statistics';
import type { CapturedSweep } from '~/core/session/tuning';
import type { MathsTrial } from '~/core/session/workbench';
import { balancedOrder, Sampler } from '~/core/stats/sampler';
import { mathsOptionsFor } from '~/features/kernel/analysis/build-options';
import { withoutVerdict } from '~/features/kernel/analysis/difference';
import { FIRST_LOOK, speedUpOf, verdictOfSpeedUp } from '~/features/kernel/analysis/speed-up';
import type { Build } from './builds';
import { frameRounds } from './frame-rounds';
import { CapturedRunner, type Context, type Entry } from './runner';

type BuildTrial = CapturedSweep['builds'][number];

/** So many rounds give an interval that leaves out the worst at each end. */
const ROUNDS = 9;

function asCaptured(build: Build): Entry {
  return {
    build,
    sizing: null,
    limits: null,
    variant: '',
    local: null,
    defines: {},
    fate: 'untried',
    reason: null,
    medianNs: null,
  };
}

/** An edit that changes the output is timed all the same, since the user may mean that. One that overruns is not. */
export async function tryEdited(context: Context, build: Build): Promise<BuildTrial> {
  const { player, base, inspector } = context;
  const [runner, entry] = [new CapturedRunner(context), asCaptured(build)];
  const { variant } = await runner.frameOf(entry);
  const isAdmitted = await runner.admit(entry);
  if (!isAdmitted && entry.fate !== 'wrong-output')
    return { name: 'edited', rounds: null, output: null, detail: entry.reason };
  const rounds = await frameRounds(player, { captured: base.variant, changed: variant }, context.confirmsUntilMs());
  const output = isAdmitted && (await inspector.output(variant));
  return output && 'kind' in output
    ? { name: 'edited', rounds, output: output.kind, detail: output.detail }
    : { name: 'edited', rounds, output: 'different', detail: entry.reason };
}

/** Only an option that speeds the kernel up is timed in the whole frame. */
export async function tryMaths(
  context: Context,
  captured: Build,
): Promise<{ trials: MathsTrial[]; builds: BuildTrial[] }> {
  const { player, base, inspector } = context;
  const { source, code } = captured;
  const found: Awaited<ReturnType<typeof tryMaths>> = { trials: [], builds: [] };
  for (const option of source && code ? mathsOptionsFor(code.tokens, source.options) : []) {
    await context.onProgress('trying faster maths on', 1);
    const options = `${source!.options} ${option}`;
    const [usual, entry] = [
      asCaptured(captured),
      asCaptured({ ...captured, source: { ...source!, options }, isCaptured: false }),
    ];
    const runner = new CapturedRunner(context);
    const { frame, variant } = await runner.frameOf(entry);
    const output = await inspector.output(variant);
    const sampler = new Sampler<Entry>({
      order: balancedOrder,
      isStopped: () => player.isStopped || 'fate' in output || Boolean(usual.reason ?? entry.reason),
      take: async (each) => (await runner.burst(each, 'full')) !== null,
    });
    await sampler.repeat(() => (sampler.rounds < ROUNDS ? [usual, entry] : []));
    if (player.isStopped) break;
    if ('fate' in output || sampler.rounds < ROUNDS) {
      const none = { medianNs: null, speedUp: null, ciLow: null, ciHigh: null };
      found.trials.push({ option, ...none, verdict: 'cannot tell', outputHolds: false, differences: [] });
      continue;
    }
    const samples = runner.rounds.get(entry)!;
    const speedUp = speedUpOf(runner.rounds.get(usual)!, samples, FIRST_LOOK);
    const differences = await inspector.differences(frame);
    const isCompared = differences.length === inspector.written.length && differences.every(({ holds }) => holds);
    const verdict = verdictOfSpeedUp(speedUp);
    found.trials.push({
      ...{ option, medianNs: median(samples.flat()), ...speedUp, verdict },
      outputHolds: isCompared && output.kind !== 'different',
      differences: differences.filter(({ differing }) => differing > 0).map(withoutVerdict),
    });
    if (verdict !== 'helps') continue;
    const rounds = await frameRounds(player, { captured: base.variant, changed: variant }, context.confirmsUntilMs());
    found.builds.push({ name: option, rounds, output: output.kind, detail: output.detail });
  }
  return found;
}
