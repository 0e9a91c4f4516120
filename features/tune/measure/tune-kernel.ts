// Searches one captured kernel's configurations, and confirms the best in the whole frame.
import { DeviceError, InputError } from '~/core/errors';
import type { CapturedSweep, FrameRounds, Together } from '~/core/session/tuning';
import { variantName, type Best, type Configuration } from '~/core/session/workbench';
import { LEAST_SHARE } from '~/core/stats/verdict';
import type { Sizes } from '~/features/kernel/analysis/check';
import { Search } from '~/features/kernel/analysis/search';
import { isRefusal } from '~/features/replay/analysis/played';
import { candidates, sizingFor, type Setting } from '../analysis/candidates';
import { sizeChangeOf, type Sizing } from '../analysis/changes';
import { frameSaving } from '../analysis/frame-saving';
import type { Target } from '../analysis/targets';
import type { Build } from './builds';
import { frameRounds } from './frame-rounds';
import { CapturedRunner, changeOf, type Change, type Context, type Entry } from './runner';

export interface Plan {
  /** The first is the captured build. Sizes are tried on it only if it is the only one. */
  builds: [Build, ...Build[]];
  sizesFor(build: Build): Sizes;
  /** At most so many of the likeliest sizes are tried for each build, unless the user names them. */
  most: number;
  exhaustive: boolean;
  longer?: number | undefined;
  /** These configurations have had their turn before, and this one was the best of them. */
  earlier?: { tried: readonly string[]; best: string | null } | undefined;
}

export interface Tuned {
  /** The first is the captured configuration. */
  entries: Entry[];
  /** So many more were left out of the search. */
  leftOut: number;
  runner: CapturedRunner;
  /** This judges the kernel's own time. */
  best: Best | null;
  confirmed: (NonNullable<CapturedSweep['best']> & { apply: Change }) | null;
}

const NO_SIZES: Sizes = { global: null, locals: null, alsoLocal: null };
export const ANY_SIZES = (): Sizes => NO_SIZES;

/** Describes a sizing as the workbench does. */
export function gridOf(
  target: Target,
  sizing: Sizing | null,
): Pick<Configuration, 'local' | 'global' | 'globalChange'> {
  if (!sizing) return { local: target.largest.local };
  const { local, global, fit } = sizeChangeOf(target.largest, sizing);
  if (String(global) === String(target.largest.global) || fit === 'split') return { local };
  return { local, global, globalChange: fit === 'given' ? 'strided' : 'rounded' };
}

function entryOf(target: Target, parts: Pick<Entry, 'build' | 'sizing' | 'limits' | 'reason'>, follows = false): Entry {
  const { globalChange, ...grid } = gridOf(target, parts.sizing);
  const named = { ...grid, ...(globalChange && !follows && { globalChange }), defines: parts.build.defines };
  return { ...named, ...parts, variant: variantName(named), fate: parts.reason ? 'failed' : 'untried', medianNs: null };
}

/** Builds it, which gives its limits on this device. */
async function entriesOf(context: Context, build: Build, plan: Plan): Promise<{ entries: Entry[]; leftOut: number }> {
  const { player, base, target } = context;
  const frame = (await changeOf(context, { build, sizing: null }))(base.frame);
  const kernel = build.isCaptured ? target.object : frame.objects.length - 1;
  // The captured sizes need not suit another build.
  const prepared = await player.prepare(build.isCaptured ? base.variant : player.variant(frame, { adapts: true }));
  const limits = isRefusal(prepared) ? undefined : prepared.kernels.find(({ object }) => object === kernel)?.limits;
  if (!limits) {
    const reason = isRefusal(prepared) ? prepared.reason : 'The driver does not tell its limits.';
    if (build.isCaptured && !player.isStopped) throw new DeviceError(`Cannot replay the frame. ${reason}`);
    return { entries: [entryOf(target, { build, sizing: null, limits: null, reason })], leftOut: 0 };
  }
  const setting: Setting = { target, frame: base.frame, code: build.code, limits };
  const { global, locals, alsoLocal } = plan.sizesFor(build);
  const sides = target.largest.global.length;
  const misfit = [global, alsoLocal, ...(locals ?? [])].find((sizes) => sizes && sizes.length !== sides);
  if (misfit) {
    throw new InputError(
      `The size ${misfit.join('x')} must have as many sides as the global size of ${target.row.name}, ${target.largest.global.join('x')}.`,
    );
  }
  const make = ({ sizing, reason }: { sizing: Sizing; reason: string | null }): Entry =>
    entryOf(target, { build, sizing, limits, reason }, global !== null);
  const own = sizingFor(target.largest.local, setting, global);
  const named = [...(alsoLocal ? [alsoLocal] : []), ...(locals ?? [])].map((local) =>
    sizingFor(local, setting, global),
  );
  const isCaptured = ({ variant }: Entry): boolean =>
    build.isCaptured && !global && variant === variantName({ local: target.largest.local, defines: {} });
  const isNew = (entry: Entry): boolean => !isCaptured(entry) && !plan.earlier?.tried.includes(entry.variant);
  const all = locals ? [] : candidates(setting, global).map((sizing) => make({ sizing, reason: null }));
  const fresh = all.filter(isNew);
  const entries = [
    ...[...named, ...(own.reason || (locals && Object.keys(build.defines).length > 0) ? [] : [own])].map(make),
    ...all.filter(({ variant }) => variant === plan.earlier?.best),
    ...fresh.slice(0, plan.most),
  ].filter((entry) => !isCaptured(entry));
  const distinct = entries.filter((entry, at) => entries.findIndex(({ variant }) => variant === entry.variant) === at);
  return { entries: distinct, leftOut: Math.max(fresh.length - plan.most, 0) };
}

/** `onEntries` hears of the configurations before any is tried. They are updated as the search goes on. */
export async function tuneKernel(context: Context, plan: Plan, onEntries?: (entries: Entry[]) => void): Promise<Tuned> {
  const { player, base, target } = context;
  const [captured, ...others] = plan.builds;
  const baseline = entryOf(target, { build: captured, sizing: null, limits: null, reason: null });
  const entries = [baseline];
  let leftOut = 0;
  for (const build of others.length > 0 ? others : [captured]) {
    await context.onProgress('building', 0);
    const found = await entriesOf(context, build, plan);
    entries.push(...found.entries);
    leftOut += found.leftOut;
  }
  if (entries.some((each) => each !== baseline && each.variant === baseline.variant)) baseline.variant += ' captured';
  onEntries?.(entries);

  const isSeeded = ({ build, local, variant }: Entry): boolean =>
    variant === plan.earlier?.best ||
    (build === (others[0] ?? captured) && String(local) === String(plan.sizesFor(build).alsoLocal ?? 'none'));
  // The likeliest goes first, since slow builds may leave time for few.
  const likeliest =
    plan.most < Infinity
      ? entries
          .slice(1)
          .filter(({ local }) => local)
          .slice(0, 1)
      : [];
  const seeded = new Set([baseline, ...entries.filter(isSeeded), ...likeliest]);
  const runner = new CapturedRunner(context);
  const found = await new Search(entries, [...seeded], runner).run(plan.exhaustive, plan.longer);
  const best = found?.baseline === baseline.variant ? found : null;
  for (const entry of entries) if (entry.globalChange === 'rounded') Object.assign(entry, gridOf(target, entry.sizing));

  const winner = entries.find(({ variant }) => variant === best?.variant);
  const tuned = { entries, leftOut, runner, best, confirmed: null };
  if (!best || !winner?.sizing || best.verdict === 'does not help' || 1 - 1 / best.speedUp < LEAST_SHARE) return tuned;
  await context.onProgress('timing the whole frame with', 1);
  const { variant } = await runner.frameOf(winner);
  const rounds = await frameRounds(
    player,
    { captured: base.variant, changed: variant },
    context.confirmsUntilMs(),
    plan.longer,
  );
  const change = sizeChangeOf(target.largest, winner.sizing);
  return { ...tuned, confirmed: { change, rounds, apply: await changeOf(context, winner) } };
}

/**
 * Times the frame with every change that was seen to save anything, since small savings may add up. Gives null if there
 * are not two, or if their output does not hold together.
 */
export async function tuneTogether(
  all: readonly { context: Context; rounds: FrameRounds; apply: Change }[],
  untilMs: number,
): Promise<Together | null> {
  const saving = all.filter(({ rounds }) => (frameSaving(rounds).ciLowNs ?? 0) > 0);
  const [first, second] = saving;
  if (!first || !second) return null;
  const { player, base } = first.context;
  const changed = player.variant(saving.reduce((frame, { apply }) => apply(frame), base.frame));
  let holds = false;
  for (const { context } of saving) {
    const output = await context.inspector.output(changed);
    if ((holds = 'kind' in output && output.kind !== 'different')) break;
  }
  if (!holds) return null;
  const rounds = await frameRounds(player, { captured: base.variant, changed }, untilMs);
  return { calls: saving.map(({ context }) => context.target.launch.call), rounds };
}
