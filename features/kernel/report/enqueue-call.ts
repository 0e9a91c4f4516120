import type { Configuration } from '~/core/session/workbench';

const WHY = {
  rounded: 'The global size is rounded up to whole work-groups. The kernel checks its bounds.',
  strided: 'The kernel loops over the rest of the work. Its arguments stay as they are.',
};

/** Writes the call in C. `global` is the sweep's size, which the configuration may have changed. */
export function enqueueCall(
  global: number[],
  { local, defines, global: own = global, globalChange }: Configuration,
): string {
  const options = Object.entries(defines).map(([name, value]) => `-D ${name}=${value}`);
  return [
    ...(options.length > 0 ? [`// Build with ${options.join(' ')}`] : []),
    ...(globalChange ? [`// ${WHY[globalChange]}`] : []),
    `size_t global[] = {${own.join(', ')}};`,
    ...(local ? [`size_t local[] = {${local.join(', ')}};`] : []),
    `clEnqueueNDRangeKernel(queue, kernel, ${global.length},`,
    `    NULL, global, ${local ? 'local' : 'NULL'}, 0, NULL, NULL);`,
  ].join('\n');
}
