// The header of NumPy's .npy format, as numpy.lib.format describes it.
import { InputError } from '~/core/errors';
import { quoted } from '~/core/text';
import { SCALARS, type Scalar } from './types';

export interface NpyHeader {
  scalar: Scalar;
  /** The slowest side comes first. */
  shape: number[];
  /** The data starts here. */
  offset: number;
}

/** NumPy itself refuses a longer header than 10,000 bytes. */
export const MAX_HEADER_BYTES = 2 ** 14;
const MAGIC = '\x93NUMPY';

export const DTYPES: Record<Scalar, string> = {
  char: 'int8',
  uchar: 'uint8',
  short: 'int16',
  ushort: 'uint16',
  int: 'int32',
  uint: 'uint32',
  long: 'int64',
  ulong: 'uint64',
  half: 'float16',
  float: 'float32',
  double: 'float64',
};

function scalarOf(descr: string): Scalar {
  const [, order, kind = '', bytes] = /^([<>|=]?)([biuf])(\d)$/.exec(descr) ?? [];
  const dtype = `${{ b: 'uint', i: 'int', u: 'uint', f: 'float' }[kind]}${8 * Number(bytes)}`;
  const scalar = (Object.keys(DTYPES) as Scalar[]).find((each) => DTYPES[each] === dtype);
  if (!scalar) throw new InputError(`Its dtype, ${quoted(descr)}, is no OpenCL scalar. Write it raw with tofile().`);
  if (order === '>' && bytes !== '1') throw new InputError(`It is big-endian. Save it with astype('${dtype}').`);
  return scalar;
}

/** `start` is the start of a file of `fileBytes`. Gives null unless it is a .npy file, and throws an InputError for one that cannot be used. */
export function parseNpyHeader(start: Uint8Array, fileBytes: number): NpyHeader | null {
  const text = String.fromCharCode(...start.subarray(0, MAX_HEADER_BYTES));
  if (!text.startsWith(MAGIC)) return null;
  const version = start[6] ?? 1;
  if (version < 1 || version > 3) throw new InputError(`It has version ${version} of the .npy format, not 1, 2 or 3.`);
  const from = version === 1 ? 10 : 12;
  const offset = from + start.subarray(8, from).reduceRight((sum, byte) => sum * 256 + byte, 0);
  if (offset > text.length) throw new InputError('Its .npy header is cut short, or too long.');
  const header = text.slice(from, offset);
  if (/['"]descr['"]\s*:\s*\[/.test(header)) throw new InputError('It holds records. Write it raw with tofile().');
  const descr = /['"]descr['"]\s*:\s*['"]([^'"]*)['"]/.exec(header)?.[1];
  const order = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(header)?.[1];
  const sides = /['"]shape['"]\s*:\s*\(([\dL, ]*)\)/.exec(header)?.[1];
  if (descr === undefined || !order || sides === undefined) throw new InputError('Its .npy header is damaged.');
  const scalar = scalarOf(descr);
  const shape = (sides.match(/\d+/g) ?? []).map(Number);
  if (order === 'True' && shape.filter((side) => side > 1).length > 1) {
    throw new InputError('It is in Fortran order. Save it with numpy.ascontiguousarray(), or save its transpose.');
  }
  const bytes = shape.reduce((product, side) => product * side, SCALARS[scalar].bytes);
  if (bytes !== fileBytes - offset) {
    throw new InputError(`Its shape, (${shape.join(', ')}), needs ${bytes} bytes, and it has ${fileBytes - offset}.`);
  }
  return { scalar, shape, offset };
}
