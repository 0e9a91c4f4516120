// Has the worker build the user's kernel with each combination of -D values.
import { settingName } from '~/core/diagnostics/controls';
import { refusal } from '~/core/diagnostics/refusal';
import { basename } from 'node:path';
import { OPENINGS } from '~/core/diagnostics/openings';
import { DeviceError, InputError, messageOf } from '~/core/errors';
import type { Defines } from '../analysis/check';
import type { Declared } from '../analysis/declarations';
import { formatBuildMessage } from '../analysis/diagnostics';
import type { KernelOptions } from '~/core/session/kernel-options';
import { variantName, type Configuration } from '~/core/session/workbench';
import { listed, quoted } from '~/core/text';
import type { WorkerPool } from '~/engine/sampler/worker-pool';
import { HangError } from '~/engine/supervisor/worker-handle';
import type { Build, BuildRequest, BuiltKernel } from './compile';

/** Compilers are slow on a large kernel. */
const BUILD_TIMEOUT_FACTOR = 3;
const MAX_SHOWN = 20;

export interface Built extends BuiltKernel, Pick<Build, 'recipe' | 'tokens'> {
  parameters: Declared[];
  defines: Defines;
}

export interface Builds {
  built: [Built, ...Built[]];
  /** There is one of these for each combination that did not build. */
  failed: Configuration[];
}

export async function buildOnce(pool: WorkerPool, request: BuildRequest): Promise<Build> {
  return (await pool.ready()).call('buildKernel', request, BUILD_TIMEOUT_FACTOR);
}

export function configuration(
  local: number[] | null,
  defines: Defines,
  reason: string | null,
  grid: Pick<Configuration, 'global' | 'globalChange'> = {},
): Configuration {
  return {
    variant: variantName({ local, defines, ...grid }),
    local,
    defines,
    ...grid,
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
    throw refusal(
      (inWindow) => `The source ${fault}. Choose ${listed(names, 'or')} with ${settingName(inWindow, 'name')}.`,
    );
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
  return shown.slice(0, MAX_SHOWN).map((each) => formatBuildMessage(each, path ? basename(path) : 'source', source));
}

/** Throws if no combination builds. */
export async function buildAll(
  pool: WorkerPool,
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
      build = await buildOnce(pool, { kernel, defines });
    } catch (error) {
      if (error instanceof DeviceError) throw error;
      hung ||= error instanceof HangError;
      refusal ??= new DeviceError(`Cannot build the kernel. ${messageOf(error)}`);
      failed.push(configuration(null, defines, `It was not built. ${messageOf(error)}`));
      await pool.retire();
      continue;
    }
    if (build.built) {
      built.push({ ...chosenKernel(build, kernel.name?.trim()), defines, recipe: build.recipe, tokens: build.tokens });
      continue;
    }
    const errors = { ...build, diagnostics: build.diagnostics.filter(({ severity }) => severity === 'error') };
    refusal ??= new InputError(['The kernel does not build.', ...complaints(build, kernel)].join('\n'));
    failed.push(configuration(null, defines, `${OPENINGS.build}: ${complaints(errors, kernel)[0]?.split('\n')[0]}`));
  }
  const [first, ...others] = built;
  if (!first) throw refusal ?? new InputError('There is nothing to build.');
  return { built: [first, ...others], failed };
}
