// Changes to a launch's work sizes.
import type { CapturedLaunch, SizeChange } from '~/core/session/tuning';
import { launchCode } from '~/features/tune/analysis/launch-code';
import { identifier, lines, type Snippet } from './snippet';

function sizes(name: string, sides: readonly number[]): string {
  return `size_t ${name}[] = {${sides.join(', ')}};`;
}

function launch(kernel: string, { length }: readonly number[], local: string): string {
  return `clEnqueueNDRangeKernel(queue, ${identifier(kernel)}, ${length}, NULL, global, ${local}, 0, NULL, NULL);`;
}

export function localSizeCode(kernel: string, global: readonly number[], local: readonly number[]): Snippet {
  return {
    before: lines(sizes('global', global), sizes('local', local), launch(kernel, global, 'local')),
    after: lines(sizes('global', global), launch(kernel, global, 'NULL')),
  };
}

export function tunedSizeCode(kernel: string, captured: CapturedLaunch, change: SizeChange): Snippet {
  return { before: launchCode(identifier(kernel), captured), after: launchCode(identifier(kernel), captured, change) };
}

export function roundUpCode(kernel: string, global: readonly number[], rounded: readonly number[]): Snippet {
  const side = Math.max(
    0,
    rounded.findIndex((size, at) => size !== global[at]),
  );
  return {
    before: lines(sizes('global', global), launch(kernel, global, 'NULL')),
    after: lines(
      `/* Begin the kernel with: if (get_global_id(${side}) >= ${global[side]}) return; */`,
      sizes('global', rounded),
      launch(kernel, global, 'NULL'),
    ),
  };
}
