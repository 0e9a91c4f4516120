// Launches through the wrappers of OpenCV and PyOpenCL.
import { launchCode, sizeArrays, type Dialect } from '~/features/tune/analysis/launch-code';
import type { Traced } from '../rule';
import { identifier, lines, type Snippet } from './snippet';

function tuple(sides: readonly number[] | null): string {
  return sides ? `(${sides.join(', ')}${sides.length === 1 ? ',' : ''})` : 'None';
}

export const PYOPENCL_LAUNCH: Dialect = {
  comment: (text) => `# ${text}`,
  localArgument: (_, index, bytes) => `arguments[${index}] = cl.LocalMemory(${bytes})`,
  launch: (kernel, { global, local, offset }) => [
    `${kernel}(queue, ${tuple(global)}, ${tuple(local)}, *arguments${offset ? `, global_offset=${tuple(offset)}` : ''})`,
  ],
  split: (kernel, total, group, start) => [
    `whole, rest = ${total} - ${total} % ${group}, ${total} % ${group}`,
    `if whole: ${kernel}(queue, (whole,), (${group},), *arguments${start ? `, global_offset=(${start},)` : ''})`,
    `if rest: ${kernel}(queue, (rest,), None, *arguments, global_offset=(${start ? `${start} + ` : ''}whole,))`,
  ],
};

/** cv::ocl::Kernel::run takes no offset. */
export const OPENCV_LAUNCH: Dialect = {
  comment: (text) => `// ${text}`,
  localArgument: (kernel, index, bytes) => `${kernel}.set(${index}, cv::ocl::KernelArg::Local(${bytes}));`,
  launch: (kernel, grid) => [
    ...sizeArrays(grid),
    `${kernel}.run(${grid.global.length}, global, ${grid.local ? 'local' : 'NULL'}, sync);`,
  ],
};

/** The code for a finding on work sizes. */
export function localSizeSample(dialect: Dialect, found: Traced & { kernel: string }): Snippet | undefined {
  const { global, local, rounded, tuned } = found;
  const kernel = identifier(found.kernel);
  if (tuned) {
    const { launch, change } = tuned;
    if (change.fit === 'split' && !dialect.split) return undefined;
    return {
      before: launchCode(kernel, launch, undefined, dialect),
      after: launchCode(kernel, launch, change, dialect),
    };
  }
  if (!global) return undefined;
  const launch = (sides: readonly number[], group: readonly number[] | null = null): string =>
    lines(...dialect.launch(kernel, { global: sides, local: group, offset: null }));
  if (local) return { before: launch(global, local), after: launch(global) };
  const side = rounded?.findIndex((size, at) => size !== global[at]) ?? -1;
  if (!rounded || side < 0) return undefined;
  const guard = dialect.comment(`Begin the kernel with: if (get_global_id(${side}) >= ${global[side]}) return;`);
  return { before: launch(global), after: lines(guard, launch(rounded)) };
}
