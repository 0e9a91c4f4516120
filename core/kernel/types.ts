// How OpenCL C's types lie in memory.

/** `epsilon` is the relative difference that reordered or fused arithmetic may cause; only floats have one. */
export const SCALARS = {
  char: { bytes: 1, signed: true },
  uchar: { bytes: 1, signed: false },
  short: { bytes: 2, signed: true },
  ushort: { bytes: 2, signed: false },
  int: { bytes: 4, signed: true },
  uint: { bytes: 4, signed: false },
  long: { bytes: 8, signed: true },
  ulong: { bytes: 8, signed: false },
  half: { bytes: 2, signed: true, epsilon: 1e-2 },
  float: { bytes: 4, signed: true, epsilon: 1e-4 },
  double: { bytes: 8, signed: true, epsilon: 1e-10 },
} as const;

export type Scalar = keyof typeof SCALARS;

export interface Field {
  scalar: Scalar;
  offset: number;
}

/** Padding, such as the fourth lane of a float3, is in no field. */
export interface Layout {
  bytes: number;
  alignment: number;
  fields: Field[];
}

export function epsilonOf(scalar: Scalar): number {
  const facts = SCALARS[scalar];
  return 'epsilon' in facts ? facts.epsilon : 0;
}

export function vectorLayout(scalar: Scalar, lanes: number): Layout {
  const step = SCALARS[scalar].bytes;
  const bytes = step * (lanes === 3 ? 4 : lanes);
  return {
    bytes,
    alignment: bytes,
    fields: Array.from({ length: lanes }, (_, lane) => ({ scalar, offset: lane * step })),
  };
}

/** Such as "unsigned int", "float4" or "atomic_uint". Null for any other. */
export function builtInLayout(name: string): Layout | null {
  const plain = name
    .replace(/^atomic_|^signed |(?<=short|long) int$/g, '')
    .replace(/^unsigned$/, 'uint')
    .replace(/^unsigned /, 'u');
  const [, scalar = '', lanes = '1'] = /^([a-z]+)(2|3|4|8|16)?$/.exec(plain) ?? [];
  return Object.hasOwn(SCALARS, scalar) ? vectorLayout(scalar as Scalar, Number(lanes)) : null;
}

const MAX_FIELDS = 4096;

/** Members one after another, each repeated `count` times. Null if there are none, or too many. */
export function structLayout(members: readonly { layout: Layout; count: number }[], packed: boolean): Layout | null {
  const aligned = (bytes: number, alignment: number): number => Math.ceil(bytes / alignment) * alignment;
  const struct: Layout = { bytes: 0, alignment: 1, fields: [] };
  for (const { layout, count } of members) {
    if (!(count > 0) || struct.fields.length + count * layout.fields.length > MAX_FIELDS) return null;
    if (!packed) {
      struct.bytes = aligned(struct.bytes, layout.alignment);
      struct.alignment = Math.max(struct.alignment, layout.alignment);
    }
    for (let copy = 0; copy < count; copy++, struct.bytes += layout.bytes) {
      struct.fields.push(...layout.fields.map(({ scalar, offset }) => ({ scalar, offset: struct.bytes + offset })));
    }
  }
  return members.length > 0 ? { ...struct, bytes: aligned(struct.bytes, struct.alignment) } : null;
}
