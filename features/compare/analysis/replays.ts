// A replay is a run, but its frame can also be set against a trace's.
import type { Digest, Side } from './digest';
import { isMedianFrame } from './series';

export const REPLAY_NOTE = "A replay is set against a trace's busy frame. The tracer's own cost is in the trace alone.";

function isReplay({ session }: Digest): boolean {
  return session.kind === 'run' && session.replay !== undefined;
}

export function mixesReplayAndTrace(digests: readonly Digest[]): boolean {
  return digests.some(isReplay) && digests.some(({ kind }) => kind === 'trace');
}

/** Leaves each replay and trace with the one result that they have in common. */
export function asFrames([first, ...rest]: Side): Side {
  const key = { experiment: 'trace', variant: 'frame', metric: 'total', bytes: 0, conditions: {} };
  const asFrame = (digest: Digest): Digest => {
    const cells = digest.cells.filter((cell) => isReplay(digest) || isMedianFrame(cell.key));
    return { ...digest, kind: 'trace', cells: cells.slice(0, 1).map((cell) => ({ ...cell, key, hostTimed: false })) };
  };
  return [asFrame(first), ...rest.map(asFrame)];
}
