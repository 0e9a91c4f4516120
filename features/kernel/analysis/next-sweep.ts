// What to measure after a sweep.
import { MOST_LONGER, type KernelOptions } from '~/core/session/kernel-options';
import type { Workbench } from '~/core/session/workbench';

/** Gives the finalists' local sizes, as they would be typed. */
export function finalistSizes(workbench: Workbench, typed = ''): string {
  // Sizes that follow -D values suit only their own build, so they stay as they were typed.
  if (/[^\d\s,;x×*km]/i.test(typed.replace(/\bnull\b/gi, ''))) return typed;
  const finalists = workbench.configurations
    .filter(({ fate }) => fate === 'finalist')
    .sort((a, b) => (a.medianNs ?? 0) - (b.medianNs ?? 0));
  return [...new Set(finalists.flatMap(({ local }) => local?.join('x') ?? []))].join(',') || 'NULL';
}

/** Sweeps only the finalists, each time for longer than the time before. */
export function longerSweep(swept: KernelOptions, workbench: Workbench): KernelOptions {
  const longer = Math.min((swept.longer ?? (swept.exhaustive ? 1 : 0)) + 1, MOST_LONGER);
  return { ...swept, local: finalistSizes(workbench, swept.local), longer };
}

/** Gives a captured kernel what it needs to run without its frame: the same sizes and scalars, on made-up contents. */
export function withoutFrame(kernel: KernelOptions): KernelOptions {
  if (!kernel.traced?.captured) return kernel;
  const { captured, ...traced } = kernel.traced;
  return {
    ...kernel,
    traced: { ...traced, local: captured.local ?? undefined },
    global: kernel.global?.trim() || captured.global.join('x'),
    alsoLocal: kernel.alsoLocal?.trim() || captured.local?.join('x'),
    args: [...captured.args, ...(kernel.args ?? [])],
    buildOptions: `${captured.buildOptions} ${kernel.buildOptions ?? ''}`.trim(),
  };
}
