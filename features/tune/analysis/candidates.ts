// The work sizes that are worth trying on a captured kernel, with the likeliest first.
import type { GroupLimits } from '~/core/device';
import type { CapturedFrame } from '~/core/session/captured';
import type { SizeChange } from '~/core/session/tuning';
import { itemsIn } from '~/features/kernel/analysis/check';
import { illegality, legalLocalSizes } from '~/features/kernel/analysis/local-sizes';
import { mayRoundUp, roundedUp, stridedGlobalSizes } from '~/features/kernel/analysis/other-grids';
import { divides, resized, type Sizing } from './changes';
import type { Code } from './code';
import type { Launch } from './steps';
import { launchesOf, type Target } from './targets';

export interface Setting {
  target: Target;
  frame: CapturedFrame;
  code: Code | null;
  limits: GroupLimits;
}

/** Rounding up may add at most this share of work-items that do nothing. */
const MOST_IDLE = 1 / 8;
/** Groups of these sizes fill any GPU's warps, and come in the order in which they are tried when time is short. */
const LIKELY_ITEMS = [256, 64, 1024, 128, 512, 32];
/** A row of this many work-items reads whole cache lines, and is as wide as a warp. */
const LIKELY_ROW = 32;

/** Gives the fit for a kernel that does not check its bounds, or null if neither a guard nor a second launch would do. */
export function unboundedFit({ target, frame, code }: Setting): 'guarded' | 'split' | null {
  if (!code || code.hints.knowsLocalSize || code.hints.knowsGlobalSize || code.knowsOffset) return null;
  if (target.launch.workSizes === 1) return 'guarded';
  const isInOrder = ({ queue }: Launch): boolean => {
    const object = frame.objects[queue];
    return object?.kind === 'queue' && !object.outOfOrder;
  };
  return target.largest.global.length === 1 && launchesOf(target, frame).every(isInOrder) ? 'split' : null;
}

/** Gives null where the local size cannot be made to fit every launch. */
function fitOf(local: number[] | null, setting: Setting): SizeChange['fit'] | null {
  const { target, frame, code } = setting;
  const globals = launchesOf(target, frame).map(({ global }) => global);
  if (!local || globals.every((global) => divides(local, global))) return 'same';
  // A kernel may take its global size for the size of its data, unless it only steps by that.
  const isFree = code && (!code.hints.knowsGlobalSize || code.hints.strides.some(Boolean));
  return isFree && globals.every((global) => mayRoundUp(global, local, code.hints)) ? 'rounded' : unboundedFit(setting);
}

/** Gives the sizing for a local size, and why the kernel cannot be launched so, if it cannot. */
export function sizingFor(
  local: number[] | null,
  setting: Setting,
  given: number[] | null = null,
): { sizing: Sizing; reason: string | null } {
  const { target, limits } = setting;
  const sizing: Sizing = {
    local,
    global: given ?? target.largest.global,
    fit: given ? 'given' : (fitOf(local, setting) ?? 'same'),
  };
  const reasons = launchesOf(target, setting.frame)
    .flatMap((launch) => resized(launch, sizing))
    .map((launch) => {
      const args = launch.args.flatMap((each) =>
        each.kind === 'local' ? { ...each, perItem: false, name: '', type: '', value: '', guess: null } : [],
      );
      return illegality(launch.local, { global: launch.global, limits, args });
    });
  return { sizing, reason: reasons.find(Boolean) ?? null };
}

function unlikeliness({ local, fit }: Sizing): number {
  if (!local) return -1;
  const items = itemsIn(local);
  const usual = LIKELY_ITEMS.indexOf(items);
  const ofItems = usual >= 0 ? usual : LIKELY_ITEMS.length + Math.abs(Math.log2(items / LIKELY_ITEMS[0]!));
  const ofShape = local.length > 1 ? 2 * Math.abs(Math.log2(local[0]! / LIKELY_ROW)) + Math.log2(local[2] ?? 1) : 0;
  // Of two that are alike, the one that needs no further edit is worth more.
  return ofItems + ofShape + { same: 0, rounded: 0.5, given: 1.5, guarded: 2, split: 2 }[fit];
}

/** Gives every legal sizing. `global` replaces the captured global size. */
export function candidates(setting: Setting, global: number[] | null = null): Sizing[] {
  const { target, code, limits } = setting;
  const grid = global ?? target.largest.global;
  const twos = legalLocalSizes({ global: grid.map((side) => 2 ** Math.ceil(Math.log2(side))), limits, args: [] });
  const rounding = twos.filter(
    (local) => itemsIn(local) >= LIKELY_ROW && itemsIn(roundedUp(grid, local)) <= (1 + MOST_IDLE) * itemsIn(grid),
  );
  const all = [null, ...legalLocalSizes({ global: grid, limits, args: [] }), ...rounding];
  const locals = [...new Map(all.map((local) => [String(local), local])).values()];
  const strided = rounding
    .filter((local) => LIKELY_ITEMS.slice(0, 2).includes(itemsIn(local)) && local[0]! >= LIKELY_ROW)
    .flatMap((local) =>
      code && !global && target.launch.workSizes === 1
        ? stridedGlobalSizes(grid, local, code.hints).map((sizes) => sizingFor(local, setting, sizes))
        : [],
    );
  return [...locals.map((local) => sizingFor(local, setting, global)), ...strided]
    .flatMap(({ sizing, reason }) => (reason ? [] : sizing))
    .sort((a, b) => unlikeliness(a) - unlikeliness(b));
}
