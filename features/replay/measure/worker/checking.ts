// Checks a frame's outputs against the capture's, or against another variant's.
import { createHash } from 'node:crypto';
import { regionBytes } from '~/core/session/captured/layout';
import { now } from '~/engine/opencl/clock';
import type { Word } from '~/engine/opencl/ffi';
import { libc } from '~/engine/opencl/libc';
import { checkOf, DifferenceMeter, outputsOf, type Output } from '../../analysis/outputs';
import type { Difference, Mismatch, OutputCheck } from '../../analysis/played';
import { addressOf, Arena, inPieces, isStored, withArena } from './blocks';
import type { Playback } from './playback';

/** Undefined memory is zero in most plays. As an integer or a float this byte is large, so that no sum hides it. */
const OTHER_BLANK = 0x5a;
/** A race may give the same output many times, so one that is in doubt is played again: a few times, or more within a second. */
const FURTHER = { fewest: 4, most: 32, ns: 1e9 };

interface Taken extends Output {
  block: Word;
  bytes: number;
}

/** Plays a frame, and gives a copy of each output by its key. */
function play(playback: Playback, blank: number, arena: Arena): Map<string, Taken> {
  const { frame, objects } = playback;
  const blocks = new Map<number, Word>();
  playback.playTo(frame.steps.length, { blank, outputs: { arena, blocks } });
  return new Map(
    outputsOf(frame).map((output) => {
      const { key, step, memory, got } = output;
      const block = step === null ? objects.copyOf(memory, arena) : blocks.get(step)!;
      return [key, { ...output, block, bytes: step === null ? regionBytes(objects.memoryAt(memory)) : got.bytes }];
    }),
  );
}

function hashOf({ block, bytes }: Taken): string {
  const hash = createHash('sha256');
  inPieces([block], bytes, (piece) => void hash.update(piece));
  return hash.digest('hex');
}

function isSame({ block, bytes }: Taken, other: Taken | undefined): boolean {
  return other?.bytes === bytes && libc.memcmp(block, other.block, bytes) === 0;
}

/** `other` is the same output from other undefined memory. A word in which the two differ was never defined, and is left out. */
function differenceOf({ block, bytes }: Taken, expected: Word, other?: Word): Difference | null {
  const meter = new DifferenceMeter();
  inPieces(other ? [block, expected, other] : [block, expected], bytes, (got, wanted, otherwise) => {
    for (let at = 0; otherwise && at < got.length; at += 4) {
      let isDefined = true;
      for (let byte = at; byte < at + 4; byte++) isDefined &&= got[byte] === otherwise[byte];
      for (let byte = at; !isDefined && byte < at + 4; byte++) got[byte] = wanted[byte]!;
    }
    meter.add(got, wanted);
  });
  return meter.difference;
}

/** Gives the keys of those outputs that further plays do not give again. */
function findUnstable(playback: Playback, outputs: Taken[]): Set<string> {
  const unstable = new Set<string>();
  const endNs = now() + FURTHER.ns;
  const hasTime = (plays: number): boolean => plays < (now() < endNs ? FURTHER.most : FURTHER.fewest);
  for (let plays = 0; hasTime(plays) && unstable.size < outputs.length; plays++) {
    withArena((arena) => {
      const again = play(playback, 0, arena);
      for (const output of outputs) if (!isSame(output, again.get(output.key))) unstable.add(output.key);
    });
  }
  return unstable;
}

function mismatchOf({ step, memory, bytes }: Taken, cause: Mismatch['cause'], difference: Difference | null): Mismatch {
  return { step, memory, bytes, cause, difference };
}

export function checkAgainstCapture(playback: Playback): OutputCheck {
  return withArena((arena) => {
    const outputs = [...play(playback, 0, arena).values()];
    const wrong = outputs.filter((output) => hashOf(output) !== output.got.hash);
    const unstable = findUnstable(playback, wrong);
    const blanked = unstable.size < wrong.length ? play(playback, OTHER_BLANK, arena) : null;
    const mismatches = wrong.map((output) => {
      const expected = isStored(output.got) ? addressOf(output.got) : null;
      const other = blanked?.get(output.key);
      if (unstable.has(output.key) || isSame(output, other)) {
        const difference = expected === null ? null : differenceOf(output, expected);
        return mismatchOf(output, unstable.has(output.key) ? 'unstable' : 'different', difference);
      }
      const difference = expected === null ? null : differenceOf(output, expected, other?.block);
      return mismatchOf(output, difference ? 'different' : 'undefined', difference);
    });
    return checkOf(outputs.length, mismatches);
  });
}

/** The outputs of a variant that others are checked against. */
export class Reference {
  private readonly arena = new Arena();
  private readonly outputs: Map<string, Taken>;
  private unstable: Set<string> | undefined;

  constructor(
    readonly id: number,
    playback: Playback,
  ) {
    this.outputs = play(playback, 0, this.arena);
  }

  /** `own` gives this reference's playback, which is played again only if an output differs. */
  check(playback: Playback, own: () => Playback): OutputCheck {
    return withArena((arena) => {
      const taken = play(playback, 0, arena);
      const wanted = [...this.outputs.values()];
      const wrong = wanted.filter((output) => !isSame(output, taken.get(output.key)));
      if (wrong.length > 0) this.unstable ??= findUnstable(own(), wanted);
      const mismatches = wrong.map((expected) => {
        const output = taken.get(expected.key);
        if (output?.bytes !== expected.bytes) return mismatchOf(output ?? expected, 'different', null);
        return mismatchOf(
          output,
          this.unstable?.has(output.key) ? 'unstable' : 'different',
          differenceOf(output, expected.block),
        );
      });
      return checkOf(wanted.length, mismatches);
    });
  }

  free(): void {
    this.arena.free();
  }
}
