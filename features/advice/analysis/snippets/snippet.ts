// The code that advice shows. Every function that the other files of this folder export gives a Snippet, and
// e2e/advice/snippets.test.ts compiles each and links it against the loader. That test lists the names they may use.

import { counted, listed } from '~/core/text';

export interface Snippet {
  before: string;
  after: string;
}

/** A size is the traced number of bytes. A device run has none, and names a variable. */
export type Size = number | 'size';

/** Joins lines of code, and leaves out those that are false. */
export function lines(...all: (string | false)[]): string {
  return all.filter((line) => line !== false).join('\n');
}

/** A block such as a loop, with its body indented. */
export function block(head: string, ...body: (string | false)[]): string {
  return lines(`${head} {`, lines(...body).replace(/^/gm, '  '), '}');
}

export function launch(kernel = 'kernel', event = 'NULL'): string {
  return `clEnqueueNDRangeKernel(queue, ${kernel}, 1, NULL, &items, NULL, 0, NULL, ${event});`;
}

const MOST_NAMED = 3;

/** A name from a session file may hold anything, and must not become code of its own. */
export function identifier(name: string): string {
  return /^[A-Za-z_]\w{0,63}$/.test(name) ? name : 'kernel';
}

export function namesText(kernels: readonly string[]): string {
  const names = kernels.slice(0, MOST_NAMED).map(identifier);
  const others = kernels.length - names.length;
  const all = listed([...names, ...(others > 0 ? [counted(others, 'other')] : [])]);
  return `the kernel${names.length === 1 ? '' : 's'} ${all}`.trim();
}

/** Stands for the traced launches where a fix leaves them as they are. A device run has no names, and shows a launch. */
export function launches(kernels: readonly string[]): string {
  return kernels.length > 0 ? `/* Launch ${namesText(kernels)}. */` : launch();
}

/** A blocking write or read of a whole buffer. */
export function copy(way: 'Write' | 'Read', buffer: string, array: string, size: Size): string {
  return `clEnqueue${way}Buffer(queue, ${buffer}, CL_TRUE, 0, ${size}, ${array}, 0, NULL, NULL);`;
}

/** Declares `variable` as a pointer to an extension's function, which no loader exports. `api` is 110 for OpenCL 1.1. */
export function lookUp(variable: string, name: string, api: number): string {
  const address = api >= 120 ? 'clGetExtensionFunctionAddressForPlatform(platform, ' : 'clGetExtensionFunctionAddress(';
  return `__typeof__(&${name}) ${variable} = (__typeof__(${variable}))\n    ${address}"${name}");`;
}
