// What an argument's memory holds: how it is filled, and how two states of it differ.
import type { Contents } from './argument';
import { boundsOf, CODECS } from './numbers';
import { epsilonOf, SCALARS, type TypeLayout } from './types';

/** A seeded stream of numbers from 0 up to 1, by xorshift. */
export function randomStream(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

function viewOf(data: Uint8Array): DataView {
  return new DataView(data.buffer, data.byteOffset, data.byteLength);
}

/** Random values that cannot be indices repeat after this many elements: a prime, so that no two rows are alike. */
const PERIOD = 65_537;

/** Random floats lie in 0 to 1, and random integers wider than a byte below `indices`, so that they may be used as one. */
export function makeContents(
  bytes: number,
  layout: TypeLayout,
  contents: Contents,
  indices: number,
  seed: number,
): Uint8Array {
  const data = new Uint8Array(bytes);
  if (contents.kind === 'file') throw new Error(`The contents of ${contents.path} must be read, and not made up.`);
  if (contents.kind === 'zeros') return data;
  const [view, random] = [viewOf(data), randomStream(seed)];
  const mayIndex = layout.fields.some(({ scalar }) => epsilonOf(scalar) === 0 && SCALARS[scalar].bytes > 2);
  const whole = Math.floor(bytes / layout.bytes);
  const count = mayIndex || contents.kind === 'ramp' ? whole : Math.min(whole, PERIOD);
  layout.fields.forEach(({ scalar, offset }, lane) => {
    const { set } = CODECS[scalar];
    const [isFloat, [, most]] = [epsilonOf(scalar) > 0, boundsOf(scalar)];
    const usual = isFloat ? 1 : SCALARS[scalar].bytes === 1 ? most : Math.min(most, indices - 1);
    const { low, high } = contents.kind === 'range' ? contents : { low: 0, high: usual };
    for (let element = 0; element < count; element++) {
      let value: number;
      if (contents.kind === 'ramp') value = (element * layout.fields.length + lane) % (most + 1);
      else value = isFloat ? low + random() * (high - low) : low + Math.floor(random() * (high - low + 1));
      set(view, element * layout.bytes + offset, value);
    }
  });
  for (let done = count * layout.bytes; done > 0 && done < bytes; done *= 2) data.copyWithin(done, 0, done);
  return data;
}

/** The same memory with every value changed a little: integers by their last bit, and floats by up to a half. */
export function altered(data: Uint8Array, { bytes, fields }: TypeLayout): Uint8Array {
  const other = data.slice();
  for (const { scalar, offset } of fields) {
    const [byte = 0, bit = 1] = { half: [1, 0x02], float: [2, 0x40], double: [6, 0x08] }[scalar as string] ?? [];
    for (let at = offset + byte; at < other.length; at += bytes) other[at] = (other[at] ?? 0) ^ bit;
  }
  return other;
}

function same(a: Uint8Array, b: Uint8Array, from: number, bytes: number): boolean {
  for (let at = from; at < from + bytes; at++) if (a[at] !== b[at]) return false;
  return true;
}

export interface Difference {
  /** The element in which they first differ, and the two values there. */
  element: number;
  got: number;
  expected: number;
}

/** Rounding is measured against the typical value too, since a sum that nearly cancels keeps its terms' errors. */
function typicalSize(view: DataView, { bytes, fields }: TypeLayout): number[] {
  const count = Math.floor(view.byteLength / bytes);
  const places = Array.from({ length: Math.min(count, 1001) }, (_, at) =>
    Math.floor((at * count) / Math.min(count, 1001)),
  );
  return fields.map(({ scalar, offset }) => {
    const sizeAt = (place: number): number => Math.abs(CODECS[scalar].get(view, place * bytes + offset));
    // Each stretch gives its first finite value, so that infinities, however many, neither count nor hide the rest.
    const sizes = places.flatMap((start, at) => {
      for (let place = start; place < (places[at + 1] ?? count); place++) {
        if (Number.isFinite(sizeAt(place))) return [sizeAt(place)];
      }
      return [];
    });
    return sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 0;
  });
}

/** Floats may differ by rounding, and integers by `steps`. Padding may differ freely. */
export function compareContents(
  got: Uint8Array,
  expected: Uint8Array,
  layout: TypeLayout,
  steps: number,
): Difference | 'rounding' | 'same' {
  const [gotView, expectedView] = [viewOf(got), viewOf(expected)];
  const typical = typicalSize(expectedView, layout);
  const fields = layout.fields.map(({ scalar, offset }, at) => ({
    offset,
    bytes: SCALARS[scalar].bytes,
    get: CODECS[scalar].get,
    epsilon: epsilonOf(scalar),
    typical: typical[at] ?? 0,
  }));
  let rounded = false;
  for (let start = 0; start + layout.bytes <= got.length; start += layout.bytes) {
    for (const { offset, bytes, get, epsilon, typical } of fields) {
      if (same(got, expected, start + offset, bytes)) continue;
      const [a, b] = [get(gotView, start + offset), get(expectedView, start + offset)];
      const slack = epsilon > 0 && Number.isFinite(b) ? epsilon * Math.max(Math.abs(b), typical) : steps;
      const close = (slack > 0 && Math.abs(a - b) <= slack) || (epsilon > 0 && (a === b || Object.is(a, b)));
      if (!close) return { element: start / layout.bytes, got: a, expected: b };
      rounded = true;
    }
  }
  return rounded ? 'rounding' : 'same';
}

/** An argument's memory before and after a launch. */
export interface BeforeAndAfter {
  before: Uint8Array;
  after: Uint8Array;
}

export interface Coverage {
  unwrittenBytes: number;
  /** The offset is -1 if all was written. */
  firstUnwritten: number;
  /** The offset past the last element that was written. */
  writtenEnd: number;
  /** Whether what is written depends on what was there. */
  readsItself: boolean;
  /** The written stretches as [start, end], if there are at most MAX_SPANS. Padding is in none. */
  spans: [number, number][] | null;
}

export const MAX_SPANS = 4096;

/** A value is unwritten if it came through both launches unchanged. Their contents beforehand differ in every value. */
export function coverageOf(one: BeforeAndAfter, other: BeforeAndAfter, layout: TypeLayout): Coverage {
  const coverage: Coverage = { unwrittenBytes: 0, firstUnwritten: -1, writtenEnd: 0, readsItself: false, spans: [] };
  const fields = layout.fields.map(({ scalar, offset }) => ({ offset, bytes: SCALARS[scalar].bytes }));
  let span: [number, number] = [-1, -1];
  for (let start = 0; start + layout.bytes <= one.before.length; start += layout.bytes) {
    for (const { offset, bytes } of fields) {
      const at = start + offset;
      if (same(one.before, one.after, at, bytes) && same(other.before, other.after, at, bytes)) {
        if (coverage.unwrittenBytes === 0) coverage.firstUnwritten = at;
        coverage.unwrittenBytes += bytes;
        continue;
      }
      coverage.writtenEnd = start + layout.bytes;
      coverage.readsItself ||= !same(one.after, other.after, at, bytes);
      if (span[1] === at) span[1] += bytes;
      else if (coverage.spans && coverage.spans.push((span = [at, at + bytes])) > MAX_SPANS) coverage.spans = null;
    }
  }
  return coverage;
}
