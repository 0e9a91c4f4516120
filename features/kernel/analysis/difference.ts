// How far an output is from the one expected, in figures and in plain words.
import { withCommas } from '~/core/text';
import { formatShare } from '~/core/units/format';
import { compareContents } from './contents';
import { CODECS } from './numbers';
import { SCALARS, type TypeLayout } from './types';

export interface OutputDifference {
  values: number;
  differing: number;
  /** The largest difference between two finite values, and the largest size of any finite value that was expected. */
  largest: number;
  scale: number;
  /** The values that differ and are NaN or infinite on either side. */
  notFinite: number;
  /** Whether it is within the tolerance for rounding. */
  holds: boolean;
}

export type NamedDifference = OutputDifference & { argument: string };

/** `steps` is how far integers may differ and still hold. */
export function measureDifference(
  got: Uint8Array,
  expected: Uint8Array,
  layout: TypeLayout,
  steps = 0,
): OutputDifference {
  const [gotView, expectedView] = [got, expected].map(
    (data) => new DataView(data.buffer, data.byteOffset, data.byteLength),
  ) as [DataView, DataView];
  const found = { values: 0, differing: 0, largest: 0, scale: 0, notFinite: 0 };
  for (const { scalar, offset } of layout.fields) {
    const { get } = CODECS[scalar];
    for (let at = offset; at + SCALARS[scalar].bytes <= got.length; at += layout.bytes) {
      const [a, b] = [get(gotView, at), get(expectedView, at)];
      found.values++;
      if (Number.isFinite(b)) found.scale = Math.max(found.scale, Math.abs(b));
      if (a === b || Object.is(a, b)) continue;
      found.differing++;
      if (Number.isFinite(a - b)) found.largest = Math.max(found.largest, Math.abs(a - b));
      else found.notFinite++;
    }
  }
  return { ...found, holds: typeof compareContents(got, expected, layout, steps) === 'string' };
}

/** Gives what a session keeps of a difference. */
export function withoutVerdict(found: NamedDifference): Omit<NamedDifference, 'holds'> {
  const { argument, values, differing, largest, scale, notFinite } = found;
  return { argument, values, differing, largest, scale, notFinite };
}

/** Gives a clause such as "3% of the values in out differ, by at most 1 where values reach 255". */
export function describeDifference(name: string, difference: Omit<OutputDifference, 'holds'>): string {
  const { values, differing, largest, scale, notFinite } = difference;
  if (differing === 0) return `${name} is the same`;
  const short = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(2)));
  const many = differing < 0.01 * values ? `${withCommas(differing)} of the ${withCommas(values)}` : null;
  return [
    `${many ?? `${formatShare(differing / values)} of the`} values in ${name} ${differing === 1 ? 'differs' : 'differ'}`,
    differing > notFinite && `by at most ${short(largest)} where values reach ${short(scale)}`,
    notFinite > 0 && `${withCommas(notFinite)} by a NaN or an infinity`,
  ]
    .filter(Boolean)
    .join(', ');
}
