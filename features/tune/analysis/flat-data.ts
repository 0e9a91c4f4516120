// Data that is one value throughout gives the same result however it is divided up, so it cannot show that a change is right.
import { randomStream } from '~/features/kernel/analysis/contents';
import { CODECS } from '~/features/kernel/analysis/numbers';
import { epsilonOf, SCALARS, type TypeLayout } from '~/features/kernel/analysis/types';

/** Fewer elements than the smallest usual group are counters or settings, and not data. */
const LEAST_ELEMENTS = 32;

/**
 * Gives a copy of flat data that varies, or null for any other. An integer may be an index or a count, so it becomes at
 * most one nearer to zero, or 1 if it was zero.
 */
export function variedFrom(data: Uint8Array, { bytes, fields }: TypeLayout, seed: number): Uint8Array | null {
  if (data.length < LEAST_ELEMENTS * bytes) return null;
  for (let at = bytes; at < data.length; at++) if (data[at] !== data[at - bytes]) return null;
  const varied = new Uint8Array(data);
  const view = new DataView(varied.buffer);
  const random = randomStream(seed);
  for (const { scalar, offset } of fields) {
    const { get, set } = CODECS[scalar];
    const value = get(view, offset);
    const next =
      epsilonOf(scalar) > 0
        ? (): number => (value || 1) * (1 - random() / 2)
        : (): number => value - (random() < 0.5 ? Math.sign(value) || -1 : 0);
    for (let at = offset; at + SCALARS[scalar].bytes <= varied.length; at += bytes) set(view, at, next());
  }
  return varied;
}
