// Paced loops are compared by their busy time, if every trace can tell its own.
import type { Digest } from './digest';

/** A loop that sleeps for this share of its frame, and shows no rhythm, may be paced all the same. */
const MUCH_SLEEP = 0.5;

function isPaced({ session }: Digest): boolean {
  return session.trace?.frames.paced ?? false;
}

/** A trace that cannot tell work from sleep may hold any amount of pacing. */
export function mayHidePacing({ session: { trace } }: Digest): boolean {
  return trace !== undefined && trace.frames.hostNs === null;
}

/** What the frames' figures are: their busy time, or their whole length although some are paced. Null if none is paced. */
export function frameBasis(digests: readonly Digest[]): 'busy' | 'whole' | null {
  if (!digests.some(isPaced)) return null;
  const isUnclear = (digest: Digest): boolean => {
    const { hostNs, medianNs = 0 } = digest.session.trace?.frames ?? {};
    return mayHidePacing(digest) || (!isPaced(digest) && (hostNs?.sleeping ?? 0) > MUCH_SLEEP * medianNs);
  };
  return digests.some(isUnclear) ? 'whole' : 'busy';
}

/** Gives all the digests' frames one basis. */
export function withLikeFrames(digests: readonly Digest[]): readonly Digest[] {
  if (frameBasis(digests) !== 'whole') return digests;
  return digests.map((digest) => {
    const { cells, wholeFrames } = digest;
    return wholeFrames
      ? { ...digest, cells: [...wholeFrames, ...cells.filter(({ key }) => key.variant !== 'frame')] }
      : digest;
  });
}

export const BASIS_NOTES = {
  busy: 'A loop is paced, so the frames are compared by their busy time.',
  whole: 'Only some of the traces show their pacing, so whole frames are compared, sleep included.',
};
