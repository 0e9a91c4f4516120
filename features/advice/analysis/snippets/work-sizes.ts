// Changes to a launch's work sizes.
import type { CapturedLaunch, SizeChange } from '~/core/session/tuning';
import { launchCode } from '~/features/tune/analysis/wording';
import { lines, type Snippet } from './snippet';

/** A side that is a multiple of this divides into groups that suit any device. */
const ROUND_SIDE = 64;

function sizes(name: string, sides: readonly number[]): string {
  return `size_t ${name}[] = {${sides.join(', ')}};`;
}

function launch({ length }: readonly number[], local: string): string {
  return `clEnqueueNDRangeKernel(queue, kernel, ${length}, NULL, global, ${local}, 0, NULL, NULL);`;
}

export function localSizeCode(global: readonly number[], local: readonly number[]): Snippet {
  return {
    before: lines(sizes('global', global), sizes('local', local), launch(global, 'local')),
    after: lines(sizes('global', global), launch(global, 'NULL')),
  };
}

export function tunedSizeCode(kernel: string, captured: CapturedLaunch, change: SizeChange): Snippet {
  const name = /^[A-Za-z_]\w*$/.test(kernel) ? kernel : 'kernel';
  return { before: launchCode(name, captured), after: launchCode(name, captured, change) };
}

/** Rounds up the first side, along which neighbours share memory, or the longest if that one is short. */
export function roundUpCode(global: readonly number[], preferredMultiple: number): Snippet {
  const side = global[0]! >= ROUND_SIDE ? 0 : global.indexOf(Math.max(...global));
  const step = Math.ceil(ROUND_SIDE / preferredMultiple) * preferredMultiple;
  const rounded = global.map((size, at) => (at === side ? Math.ceil(size / step) * step : size));
  return {
    before: lines(sizes('global', global), launch(global, 'NULL')),
    after: lines(
      `/* Begin the kernel with: if (get_global_id(${side}) >= ${global[side]}) return; */`,
      sizes('global', rounded),
      launch(global, 'NULL'),
    ),
  };
}
