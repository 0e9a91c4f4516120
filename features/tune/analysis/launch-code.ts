// A launch as its user writes it: by OpenCL's own call, or through a library's wrapper.
import type { CapturedLaunch, SizeChange } from '~/core/session/tuning';
import { outsideCondition } from './code';

type Sizes = readonly number[];

export interface Grid {
  global: Sizes;
  local: Sizes | null;
  offset: Sizes | null;
}

/** Each `kernel` is the name of its variable. */
export interface Dialect {
  comment(text: string): string;
  localArgument(kernel: string, index: number, bytes: number): string;
  launch(kernel: string, grid: Grid): string[];
  /** This writes two launches, of the whole groups and of the rest. A wrapper that takes no offset cannot. */
  split?(kernel: string, total: number, group: number, start: number | undefined): string[];
}

/** Declares the arrays that a launch in C or C++ is given. */
export function sizeArrays({ offset, global, local }: Grid): string[] {
  return Object.entries({ offset, global, local }).flatMap(([name, sides]) =>
    sides ? `size_t ${name}[] = {${sides.join(', ')}};` : [],
  );
}

function enqueue(kernel: string, dimensions: number, start: string, grid: string, group: string): string {
  return `clEnqueueNDRangeKernel(queue, ${kernel}, ${dimensions}, ${start}, ${grid}, ${group}, 0, NULL, NULL);`;
}

const C: Required<Dialect> = {
  comment: (text) => `/* ${text} */`,
  localArgument: (kernel, index, bytes) => `clSetKernelArg(${kernel}, ${index}, ${bytes}, NULL);`,
  launch: (kernel, grid) => [
    ...sizeArrays(grid),
    enqueue(kernel, grid.global.length, grid.offset ? 'offset' : 'NULL', 'global', grid.local ? 'local' : 'NULL'),
  ],
  split: (kernel, total, group, start) => [
    `size_t total = ${total}, group = ${group};`,
    `size_t whole = total - total % group, rest = total - whole;`,
    ...(start ? [`size_t start = ${start}, next = start + whole;`] : []),
    `if (whole) ${enqueue(kernel, 1, start ? '&start' : 'NULL', '&whole', '&group')}`,
    `if (rest) ${enqueue(kernel, 1, start ? '&next' : '&whole', '&rest', 'NULL')}`,
  ],
};

/** Gives the statement that a kernel needs before its global size may be rounded up. */
function guardStatement({ global, offset }: Pick<Grid, 'global' | 'offset'>): string {
  return `if (${outsideCondition(global, offset)}) return;`;
}

/** Writes a launch as it was captured, or with a change. */
export function launchCode(kernel: string, launch: CapturedLaunch, change?: SizeChange, dialect: Dialect = C): string {
  const { global, local } = change ?? launch;
  const offset = launch.offset?.some(Boolean) ? launch.offset : null;
  if (change?.fit === 'split')
    return (dialect.split ?? C.split)(kernel, launch.global[0]!, local![0]!, offset?.[0]).join('\n');
  const { comment } = dialect;
  return [
    ...(change?.fit === 'guarded' ? [comment(`Begin the kernel with: ${guardStatement(launch)}`)] : []),
    ...(change?.fit === 'rounded' ? [comment('The kernel checks its bounds. Its arguments stay as they are.')] : []),
    ...(change?.localArguments ?? []).map(({ index, bytes }) => dialect.localArgument(kernel, index, bytes)),
    ...dialect.launch(kernel, { global, local, offset }),
  ].join('\n');
}
