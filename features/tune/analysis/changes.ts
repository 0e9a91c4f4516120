// Gives a kernel's launches other work sizes.
import type { CapturedFrame } from '~/core/session/captured';
import type { KernelArgument } from '~/core/session/captured/steps';
import type { SizeChange } from '~/core/session/tuning';
import { itemsIn } from '~/features/kernel/analysis/check';
import { roundedUp } from '~/features/kernel/analysis/other-grids';
import { withSteps, type Launch } from './steps';

export type Sizing = Pick<SizeChange, 'local' | 'global' | 'fit'>;

export function divides(local: readonly number[], global: readonly number[]): boolean {
  return global.every((side, at) => side % local[at]! === 0);
}

/** Local memory that is passed as an argument is nearly always sized for the group, so it grows in step. */
function argumentsFor({ args, local: was }: Launch, local: readonly number[] | null): KernelArgument[] {
  const growth = was && local ? Math.max(itemsIn(local) / itemsIn(was), 1) : 1;
  return args.map((each) => (each.kind === 'local' ? { ...each, bytes: Math.ceil(each.bytes * growth) } : each));
}

/** The whole groups come first, and the work-items that are left over go to the driver's choice. */
function split(launch: Launch, local: number[]): Launch[] {
  const [[items = 0], [start = 0]] = [launch.global, launch.offset ?? []];
  const whole = items - (items % local[0]!);
  const parts: Launch[] = [
    { ...launch, local, global: [whole] },
    { ...launch, local: null, global: [items - whole], offset: [start + whole] },
  ];
  return parts.filter(({ global }) => itemsIn(global) > 0);
}

/** Gives the launches that take the place of one. */
export function resized(launch: Launch, { local, global, fit }: Sizing): Launch[] {
  const changed = { ...launch, local, args: argumentsFor(launch, local) };
  if (fit === 'given') return [{ ...changed, global }];
  if (fit === 'same' || !local) return [changed];
  return fit === 'split' ? split(changed, local) : [{ ...changed, global: roundedUp(launch.global, local) }];
}

/** Describes a change by what it does to the kernel's largest launch. */
export function sizeChangeOf(largest: Launch, sizing: Sizing): SizeChange {
  const { global, args } = resized(largest, sizing)[0]!;
  const localArguments = args.flatMap((each, index) => {
    const was = largest.args[index];
    return each.kind === 'local' && was?.kind === 'local' && each.bytes > was.bytes ? { index, bytes: each.bytes } : [];
  });
  return { local: sizing.local, global, fit: sizing.fit, localArguments };
}

/** Replaces the launches that these calls made. A step's call stays the same through every change, and its place does not. */
export function withLaunches(
  frame: CapturedFrame,
  calls: ReadonlySet<number>,
  replace: (launch: Launch) => Launch[],
): CapturedFrame {
  return withSteps(frame, (step) => (step.kind === 'launch' && calls.has(step.call) ? replace(step) : [step]));
}
