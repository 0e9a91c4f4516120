// Small transfers, and what takes their place. The sizes are the traced ones.
import { block, launches, lines, type Snippet } from './snippet';

interface Layout {
  verb: 'Write' | 'Read';
  pieces: number;
  bytes: number;
  bufferPitch: number;
  hostPitch: number;
  /** The pieces do not lie evenly in the host's memory. */
  packs: boolean;
}

function transfer(verb: Layout['verb'], offset: string, bytes: number, array: string): string {
  return `clEnqueue${verb}Buffer(queue, buffer, CL_TRUE, ${offset}, ${bytes}, ${array}, 0, NULL, NULL);`;
}

export function piecesCode({ verb, pieces, bytes, bufferPitch, hostPitch, packs }: Layout): Snippet {
  const loop = `for (size_t i = 0; i < ${pieces}; i++)`;
  const place = `(char *)data + i * ${hostPitch}`;
  const before = block(loop, transfer(verb, `i * ${bufferPitch}`, bytes, packs ? 'piece(i)' : place));
  const whole = transfer(verb, '0', pieces * bytes, 'data');
  if (packs) {
    const [to, from] = verb === 'Write' ? [place, 'piece(i)'] : ['piece(i)', place];
    const copies = `${loop} memcpy(${to}, ${from}, ${bytes});`;
    return { before, after: verb === 'Write' ? lines(copies, whole) : lines(whole, copies) };
  }
  const rectangle = lines(
    `size_t origin[3] = {0, 0, 0}, region[3] = {${bytes}, ${pieces}, 1};`,
    `clEnqueue${verb}BufferRect(queue, buffer, CL_TRUE, origin, origin, region,`,
    `    ${bufferPitch}, 0, ${hostPitch}, 0, data, 0, NULL, NULL);`,
  );
  return { before, after: bufferPitch === bytes && hostPitch === bytes ? whole : rectangle };
}

export function argumentsCode(bytes: number, kernels: readonly string[]): Snippet {
  return {
    before: lines(transfer('Write', '0', bytes, 'data'), launches(kernels)),
    after: lines(
      '/* The kernel takes the value itself, or a struct of values, where it took the pointer. */',
      `clSetKernelArg(kernel, parameter, ${bytes}, data);`,
      launches(kernels),
    ),
  };
}

export function askLessCode(bytes: number, every: number, kernels: readonly string[]): Snippet {
  const [loop, ask] = ['for (int pass = 1; !is_done(result); pass++)', transfer('Read', '0', bytes, 'result')];
  return {
    before: block(loop, launches(kernels), ask),
    after: block(loop, launches(kernels), `if (pass % ${every} == 0) ${ask}`),
  };
}
