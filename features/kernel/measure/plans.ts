// Plans each build's arguments and configurations.
import { settingName } from '~/core/diagnostics/controls';
import { refusal } from '~/core/diagnostics/refusal';
import type { Device } from '~/core/device';
import { DeviceError, InputError } from '~/core/errors';
import type { Override } from '../analysis/argument';
import { itemsIn, MAX_CONFIGURATIONS, type ParsedOptions, type Defines, type Sizes } from '../analysis/check';
import { illegality, legalLocalSizes } from '../analysis/local-sizes';
import { mayRoundUp, roundedUp, roundingLocalSizes, stridedGlobalSizes } from '../analysis/other-grids';
import { planArguments, type PlannedArgument } from '../analysis/plan-arguments';
import type { Configuration } from '~/core/session/workbench';
import { counted } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { configuration, type Builds } from './builds';
import type { KernelPlan } from './user-kernel';

function checkFit(args: readonly PlannedArgument[], { maxAllocationBytes, maxImage }: Device): void {
  for (const argument of args) {
    if (argument.kind !== 'memory') continue;
    const { name, bytes, image } = argument;
    if (image && !maxImage)
      throw new DeviceError(`The argument ${name} is an image, and the device has no image support.`);
    const [width = 1, height = 1] = image?.sides ?? [];
    const remedy = (inWindow: boolean): string =>
      `Give a smaller ${settingName(inWindow, 'global')}, or a size with ${settingName(inWindow, 'arg', `${name}=…`)}`;
    if (maxImage && (width > maxImage.width || height > maxImage.height)) {
      throw refusal(
        (inWindow) =>
          `The image ${name} is ${width}x${height}, and the device's largest is ${maxImage.width}x${maxImage.height}. ${remedy(inWindow)}`,
      );
    }
    if (maxAllocationBytes > 0 && bytes > maxAllocationBytes) {
      throw refusal(
        (inWindow) =>
          `The argument ${name} has ${formatBytes(bytes)}, and the device's largest buffer ${formatBytes(maxAllocationBytes)}. ${remedy(inWindow)}`,
      );
    }
  }
}

/** Every build works on the first's memory, so that their outputs can be compared. Arguments follow the undivided grid. */
export function planKernels(
  { built }: Builds,
  global: number[],
  { follows, sizesFor }: ParsedOptions,
  overrides: readonly Override[],
  device: Device,
): KernelPlan[] {
  const plans = built.map(({ name, recipe, tokens, limits, parameters, hints, defines }) => ({
    name,
    recipe,
    tokens,
    hints,
    limits,
    global: sizesFor(defines).global ?? global,
    args: planArguments(parameters, overrides, { global, hints }),
  }));
  const shapeOf = ({ args }: KernelPlan): string =>
    args
      .map((each) => (each.kind === 'memory' ? [each.layout.fields[0]?.scalar, follows.global || each.bytes] : ''))
      .join();
  if (new Set(plans.map(shapeOf)).size > 1) {
    throw refusal(
      (inWindow) =>
        "The -D values change the types or sizes of the kernel's buffers, so their outputs cannot be compared. " +
        `Sweep each value apart, or for a vector width divide the global size by it: ${settingName(inWindow, 'global', '1920/VECx1080')}.`,
    );
  }
  checkFit(plans[0]?.args ?? [], device);
  return plans;
}

/** The sizes to launch a build with. Those that name no -D value are the options' own, which a caller may have set. */
export function sizesOf(checked: ParsedOptions, defines: Defines): Sizes {
  return checked.follows.local ? checked.sizesFor(defines) : checked;
}

/** A size that the user names is listed even if it is not legal, with the reason. */
export function configurationsOf(plan: KernelPlan, defines: Defines, checked: ParsedOptions): Configuration[] {
  const { locals, alsoLocal } = sizesOf(checked, defines);
  const named = [...(alsoLocal ? [alsoLocal] : []), ...(locals ?? [])];
  const misfit = named.find((local) => local.length !== plan.global.length);
  if (misfit) {
    throw new InputError(
      `The local size ${misfit.join('x')} must have as many sides as the global size, ${plan.global.join('x')}.`,
    );
  }
  // A kernel whose local size follows its -D values is written for that size.
  const mayChoose = !illegality(null, plan) && !(checked.follows.local && locals);
  const sizes = [...(mayChoose ? [null] : []), ...named, ...(locals ? [] : legalLocalSizes(plan))];
  const distinct = [...new Map(sizes.map((local) => [String(local), local])).values()];
  if (distinct.length > 0) return distinct.map((local) => configuration(local, defines, illegality(local, plan)));
  const least = plan.global.map((_, at) => plan.limits.required?.[at] ?? 1);
  return [configuration(least, defines, illegality(least, plan))];
}

/** A grid-stride kernel's other global sizes are tried in groups of these sizes, unless the user names some. */
const STRIDED_GROUPS = [
  [[64], [256]],
  [
    [16, 4],
    [16, 16],
  ],
  [
    [16, 4, 1],
    [16, 16, 1],
  ],
];

/**
 * Adds what needs another global size to a build's configurations, as far as the source allows. A named size that does not
 * divide the global size is rounded up in its place. `invents` adds sizes that the user did not name.
 */
export function withOtherGrids(
  own: readonly Configuration[],
  plan: KernelPlan,
  { locals }: Sizes,
  invents: boolean,
): { all: Configuration[]; invented: Configuration[] } {
  const { global, hints, limits } = plan;
  const defines = own[0]?.defines ?? {};
  const on = (grid: number[], local: number[], globalChange: Configuration['globalChange']): Configuration => {
    const reason = illegality(local, { ...plan, global: grid });
    return configuration(local, defines, reason, { global: grid, globalChange });
  };
  const rounded = (local: number[]): Configuration => on(roundedUp(global, local), local, 'rounded');
  const named = own.map((each) => {
    const { local, reason } = each;
    if (!local || itemsIn(roundedUp(global, local)) === itemsIn(global)) return each;
    if (mayRoundUp(global, local, hints)) return rounded(local);
    const why = 'That cannot be rounded up, since the source does not test its ids before it uses them.';
    return reason?.includes('divide') ? { ...each, reason: `${reason} ${why}` } : each;
  });
  const groups =
    locals ?? (limits.required ? [limits.required.slice(0, global.length)] : STRIDED_GROUPS[global.length - 1]);
  const invented = [
    ...(locals ? [] : roundingLocalSizes(global, hints).map(rounded)),
    ...(groups ?? []).flatMap((local) =>
      stridedGlobalSizes(global, local, hints).map((grid) => on(grid, local, 'strided')),
    ),
  ].filter(({ variant, reason }) => invents && !reason && !named.some((each) => each.variant === variant));
  return { all: [...named, ...invented], invented };
}

export function checkCount(count: number): void {
  if (count <= MAX_CONFIGURATIONS) return;
  throw refusal(
    (inWindow) =>
      `There are over ${counted(MAX_CONFIGURATIONS, 'configuration')}, which is the limit. Name some sizes with ${settingName(inWindow, 'local')}, or give fewer -D values.`,
  );
}
