// Builds the user's kernel with each combination of -D values, and plans its arguments and configurations.
import { basename } from 'node:path';
import type { Device } from '../../core/device';
import { DeviceError, InputError, messageOf } from '../../core/errors';
import type { Override } from '../../core/kernel/argument';
import { MAX_CONFIGURATIONS, type CheckedKernel, type Defines } from '../../core/kernel/check';
import type { Declared } from '../../core/kernel/declarations';
import { formatDiagnostic } from '../../core/kernel/diagnostics';
import { illegality, legalLocalSizes } from '../../core/kernel/local-sizes';
import type { KernelOptions } from '../../core/kernel/options';
import { planArguments, type PlannedArgument } from '../../core/kernel/plan-arguments';
import { variantName, type Configuration } from '../../core/kernel/workbench';
import { counted, listed, quoted } from '../../core/text';
import { formatBytes } from '../../core/units/format';
import type { Crew } from '../runner/crew';
import { HangError } from '../supervisor/worker-handle';
import type { Build, BuildOrder, BuiltKernel } from './build';
import type { Recipe } from './source';
import type { KernelPlan } from './user-kernel';

/** Compilers are slow on a large kernel. */
export const BUILD_PATIENCE = 3;
const MAX_SHOWN = 20;

export interface Built extends BuiltKernel {
  parameters: Declared[];
  defines: Defines;
  recipe: Recipe;
}

export interface Builds {
  built: [Built, ...Built[]];
  /** One for each combination that did not build. */
  failed: Configuration[];
}

export async function buildOnce(crew: Crew, order: BuildOrder): Promise<Build> {
  return (await crew.ready()).call('buildKernel', order, BUILD_PATIENCE);
}

function configuration(local: number[] | null, defines: Defines, reason: string | null): Configuration {
  return {
    variant: variantName({ local, defines }),
    local,
    defines,
    fate: reason ? 'failed' : 'untried',
    reason,
    medianNs: null,
  };
}

function chosenKernel({ kernels }: Build, wanted: string | undefined): BuiltKernel & Pick<Built, 'parameters'> {
  const names = kernels.map(({ name }) => name);
  const kernel = wanted ? kernels.find(({ name }) => name === wanted) : kernels.length === 1 && kernels[0];
  if (names.length === 0) throw new InputError('The source builds, but has no kernel function.');
  if (!kernel) {
    const fault = wanted ? `has no kernel ${quoted(wanted)}` : `has ${names.length} kernels`;
    throw new InputError(`The source ${fault}. Choose ${listed(names, 'or')} with --name.`);
  }
  const { name, parameters } = kernel;
  if (parameters) return { ...kernel, parameters };
  throw new InputError(
    `This driver does not describe arguments, and the signature of ${name} could not be read from the source. Write it without macros.`,
  );
}

function complaints({ diagnostics }: Build, { path, source }: KernelOptions): string[] {
  // Drivers differ in what they list first, and errors must not be crowded out.
  const shown =
    diagnostics.length > MAX_SHOWN ? diagnostics.filter(({ severity }) => severity === 'error') : diagnostics;
  return shown.slice(0, MAX_SHOWN).map((each) => formatDiagnostic(each, path ? basename(path) : 'source', source));
}

/** Throws if no combination builds. */
export async function buildAll(
  crew: Crew,
  kernel: KernelOptions,
  combinations: readonly Defines[],
  onBuild: (at: number) => Promise<void>,
): Promise<Builds> {
  const built: Built[] = [];
  const failed: Configuration[] = [];
  let refusal: Error | undefined;
  let hung = false;
  for (const [at, defines] of combinations.entries()) {
    await onBuild(at);
    let build: Build;
    try {
      if (hung) throw new Error('The compiler had already hung on other values.');
      build = await buildOnce(crew, { kernel, defines });
    } catch (error) {
      if (error instanceof DeviceError) throw error;
      hung ||= error instanceof HangError;
      refusal ??= new DeviceError(`Cannot build the kernel. ${messageOf(error)}`);
      failed.push(configuration(null, defines, `It was not built. ${messageOf(error)}`));
      await crew.retire();
      continue;
    }
    if (build.built) {
      built.push({ ...chosenKernel(build, kernel.name?.trim()), defines, recipe: build.recipe });
      continue;
    }
    const errors = { ...build, diagnostics: build.diagnostics.filter(({ severity }) => severity === 'error') };
    refusal ??= new InputError(['The kernel does not build.', ...complaints(build, kernel)].join('\n'));
    failed.push(configuration(null, defines, `It does not build: ${complaints(errors, kernel)[0]?.split('\n')[0]}`));
  }
  const [first, ...others] = built;
  if (!first) throw refusal ?? new InputError('There is nothing to build.');
  return { built: [first, ...others], failed };
}

function checkFit(args: readonly PlannedArgument[], { maxAllocationBytes, maxImage }: Device): void {
  for (const argument of args) {
    if (argument.kind !== 'memory') continue;
    const { name, bytes, image } = argument;
    if (image && !maxImage)
      throw new DeviceError(`The argument ${name} is an image, and the device has no image support.`);
    const [width = 1, height = 1] = image?.sides ?? [];
    const remedy = `Give a smaller --global, or a size with --arg ${name}=…`;
    if (maxImage && (width > maxImage.width || height > maxImage.height)) {
      throw new InputError(
        `The image ${name} is ${width}x${height}, and the device's largest is ${maxImage.width}x${maxImage.height}. ${remedy}`,
      );
    }
    if (maxAllocationBytes > 0 && bytes > maxAllocationBytes) {
      throw new InputError(
        `The argument ${name} has ${formatBytes(bytes)}, and the device's largest buffer ${formatBytes(maxAllocationBytes)}. ${remedy}`,
      );
    }
  }
}

function dividedGlobal(global: readonly number[], divisors: CheckedKernel['divisors'], defines: Defines): number[] {
  return global.map((side, at) => {
    const name = divisors[at];
    const part = name === undefined ? side : side / Number(defines[name]);
    if (Number.isInteger(part) && part > 0) return part;
    const value = defines[name ?? ''];
    throw new InputError(
      value
        ? `${name}=${value} does not divide the global size's ${side}.`
        : `The global size names ${name}, which no -D defines.`,
    );
  });
}

/** Every build works on the first's memory, so that their outputs can be compared. Arguments follow the undivided grid. */
export function planKernels(
  { built }: Builds,
  global: number[],
  { divisors }: CheckedKernel,
  overrides: readonly Override[],
  device: Device,
): KernelPlan[] {
  const plans = built.map(({ name, recipe, limits, parameters, habits, defines }) => ({
    name,
    recipe,
    limits,
    global: dividedGlobal(global, divisors, defines),
    args: planArguments(parameters, overrides, { global, habits }),
  }));
  const shapeOf = ({ args }: KernelPlan): string =>
    args
      .map((each) =>
        each.kind === 'memory' ? [each.layout.fields[0]?.scalar, divisors.some(Boolean) || each.bytes] : '',
      )
      .join();
  if (new Set(plans.map(shapeOf)).size > 1) {
    throw new InputError(
      "The -D values change the types or sizes of the kernel's buffers, so their outputs cannot be compared. " +
        'Sweep each value apart, or for a vector width divide the global size by it: --global 1920/VECx1080.',
    );
  }
  checkFit(plans[0]?.args ?? [], device);
  return plans;
}

/** A size that the user names is listed even if it is not legal, with the reason. */
export function configurationsOf(
  plan: KernelPlan,
  defines: Defines,
  { locals, alsoLocal }: CheckedKernel,
): Configuration[] {
  const named = [...(alsoLocal ? [alsoLocal] : []), ...(locals ?? [])];
  const misfit = named.find((local) => local.length !== plan.global.length);
  if (misfit) {
    throw new InputError(
      `The local size ${misfit.join('x')} must have as many sides as the global size, ${plan.global.join('x')}.`,
    );
  }
  const sizes = [...(illegality(null, plan) ? [] : [null]), ...named, ...(locals ? [] : legalLocalSizes(plan))];
  const distinct = [...new Map(sizes.map((local) => [String(local), local])).values()];
  if (distinct.length > 0) return distinct.map((local) => configuration(local, defines, illegality(local, plan)));
  const least = plan.global.map((_, at) => plan.limits.required?.[at] ?? 1);
  return [configuration(least, defines, illegality(least, plan))];
}

export function checkCount(count: number): void {
  if (count <= MAX_CONFIGURATIONS) return;
  throw new InputError(
    `There are over ${counted(MAX_CONFIGURATIONS, 'configuration')}, which is the limit. Name some sizes with --local, or give fewer -D values.`,
  );
}
