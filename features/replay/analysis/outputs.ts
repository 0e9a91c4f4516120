// A frame's outputs, and how far two versions of one are apart.
import type { CapturedFrame } from '~/core/session/captured';
import type { Contents } from '~/core/session/captured/objects';
import type { Difference, Mismatch, OutputCheck } from './played';

export interface Output extends Pick<Mismatch, 'step' | 'memory'> {
  /** It is the same for one output in every variant of a frame. */
  key: string;
  got: Contents;
}

export function outputsOf({ steps, results }: CapturedFrame): Output[] {
  const seen = new Map<number, number>();
  const read = steps.flatMap((step, at) => {
    if (!('got' in step) || !step.got) return [];
    seen.set(step.call, (seen.get(step.call) ?? 0) + 1);
    return [{ key: `call ${step.call} ${seen.get(step.call)}`, step: at, memory: step.from.memory, got: step.got }];
  });
  return [...read, ...results.map(({ memory, got }) => ({ key: `memory ${memory}`, step: null, memory, got }))];
}

export function checkOf(outputs: number, mismatches: Mismatch[]): OutputCheck {
  const isDifferent = mismatches.some(({ cause }) => cause === 'different');
  return { verdict: isDifferent ? 'different' : mismatches.length > 0 ? 'varies' : 'identical', outputs, mismatches };
}

/** Floats that programs compute lie well within these. Small integers read as less, and pixels spread over all exponents. */
const [LEAST_FLOAT, MOST_FLOAT] = [2 ** -60, 2 ** 60];
/** Under half of all random words lie in that range, so data of which this share does are taken for floats. */
const FLOAT_SHARE = 0.95;

/** Measures a difference from pieces, which come in order and begin at multiples of four bytes. */
export class DifferenceMeter {
  private readonly found = { bytes: 0, firstByte: 0, largestByte: 0 };
  private readonly float = { largest: 0, scale: 0 };
  private readonly words = { nonZero: 0, likeFloats: 0 };
  private seenBytes = 0;

  add(got: Uint8Array, expected: Uint8Array): void {
    const { found, float, words } = this;
    for (let at = 0; at < expected.length; at++) {
      if (got[at] === expected[at]) continue;
      if (found.bytes++ === 0) found.firstByte = this.seenBytes + at;
      found.largestByte = Math.max(found.largestByte, Math.abs(got[at]! - expected[at]!));
    }
    const [values, wanted] = [got, expected].map(
      ({ buffer, byteOffset }) => new Float32Array(buffer, byteOffset, expected.length >> 2),
    );
    for (let at = 0; at < wanted!.length; at++) {
      const [value, want] = [values![at]!, wanted![at]!];
      const magnitude = Math.abs(want);
      if (want !== 0) words.nonZero++;
      if (magnitude > LEAST_FLOAT && magnitude < MOST_FLOAT) words.likeFloats++;
      if (magnitude > float.scale && magnitude < Infinity) float.scale = magnitude;
      if (value === want || Object.is(value, want)) continue;
      // JSON has no infinity, so a number that became none differs by the most that there is.
      float.largest = Math.max(
        float.largest,
        Number.isFinite(value - want) ? Math.abs(value - want) : Number.MAX_VALUE,
      );
    }
    this.seenBytes += expected.length;
  }

  /** It is null if nothing differed. */
  get difference(): Difference | null {
    const { nonZero, likeFloats } = this.words;
    const isFloat = this.seenBytes % 4 === 0 && nonZero > 0 && likeFloats >= FLOAT_SHARE * nonZero;
    return this.found.bytes > 0 ? { ...this.found, float: isFloat ? this.float : null } : null;
  }
}
