import type { Configuration } from '~/core/session/workbench';
import { sizeArrays, type Dialect } from '~/features/tune/analysis/launch-code';

const WHY = {
  rounded: 'The global size is rounded up to whole work-groups. The kernel checks its bounds.',
  strided: 'The kernel loops over the rest of the work. Its arguments stay as they are.',
};

function comment(text: string, dialect?: Dialect): string {
  return dialect?.comment(text) ?? `// ${text}`;
}

export function buildComment({ defines }: Configuration, dialect?: Dialect): string[] {
  const options = Object.entries(defines).map(([name, value]) => `-D ${name}=${value}`);
  return options.length > 0 ? [comment(`Build with ${options.join(' ')}`, dialect)] : [];
}

/** Without a dialect the call is in C. `global` is the sweep's size, which the configuration may have changed. */
export function enqueueCall(global: number[], configuration: Configuration, dialect?: Dialect): string {
  const { local, global: own = global, globalChange } = configuration;
  const grid = { global: own, local, offset: null };
  return [
    ...buildComment(configuration, dialect),
    ...(globalChange ? [comment(WHY[globalChange], dialect)] : []),
    ...(dialect?.launch('kernel', grid) ?? [
      ...sizeArrays(grid),
      `clEnqueueNDRangeKernel(queue, kernel, ${global.length},`,
      `    NULL, global, ${local ? 'local' : 'NULL'}, 0, NULL, NULL);`,
    ]),
  ].join('\n');
}
