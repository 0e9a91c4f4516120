// From what size mapping beats copying. A whole frame decides, since drivers put work off until the next kernel.
import { frameLabel } from '~/features/frame/analysis';
import { resultOf } from '~/core/results/select';
import { DIRECTIONS } from '~/features/transfer/analysis';
import { capitalised, verdictClause } from '~/core/results/verdict-text';
import type { MeasuredSession } from '~/core/session/schema';
import { listed } from '~/core/text';
import { formatBytes, formatNs } from '~/core/units/format';
import type { Finding } from '../finding';
import type { Judgement } from '../rule';
import { mapInsteadOfCopyCode } from '../snippets/transfers';
import { copyingFrame } from '../device/frame';
import {
  beats,
  checkedBy,
  deviceRule,
  pairsOf,
  isUndecided,
  savingOver,
  undecidedSizes,
  type Pair,
} from '../device/ranking';

const STILL_COPYING = 'if the program must still copy';
const DEFERRED =
  'What a driver puts off until the next kernel is not in these figures. The frame experiment includes it.';

/** "from 1 MiB up", or the sizes one by one where the wins do not reach the largest. Null if it never wins. */
function whereItWins(pairs: readonly Pair[]): string | null {
  const wins = pairs.filter(({ usual, alternative }) => beats(alternative, usual));
  const sizes = wins.map(({ bytes }) => formatBytes(bytes));
  if (wins.length === 0) return null;
  if (wins.length === 1 || pairs.indexOf(wins[0]!) + wins.length < pairs.length) return `at ${listed(sizes)}`;
  return wins.length === pairs.length ? `at every size from ${sizes[0]} to ${sizes.at(-1)}` : `from ${sizes[0]} up`;
}

function times({ usual, alternative }: Pair): string {
  return `${formatNs(alternative.medianNs)} mapped and ${formatNs(usual.medianNs)} copied`;
}

/** Speaks of moving a filled array to the device and back, which includes the mapping's memcpy. */
function movingAlone(moves: readonly Pair[]): string[] {
  const largest = moves.at(-1);
  if (!largest) return [];
  const where = whereItWins(moves);
  if (where) return [`With no kernel, moving an array to the device and back is faster through a mapping ${where}.`];
  return [
    `With no kernel, ${verdictClause(`mapping ${formatBytes(largest.bytes)}`, largest.usual, largest.alternative)}.`,
  ];
}

/** Speaks of the sizes above the last win, or below the largest if there is no win. */
function otherSizes(pairs: readonly Pair[]): string[] {
  const lastWin = pairs.map(({ usual, alternative }) => beats(alternative, usual)).lastIndexOf(true);
  return undecidedSizes('mapping', lastWin < 0 ? pairs.slice(0, -1) : pairs.slice(lastWin));
}

/** The frame that still copies, through its mappings. */
function copyingThrough(session: MeasuredSession, { bytes, usual }: Pair): Pair | undefined {
  const alternative = resultOf(session, { experiment: 'frame', variant: 'map-memcpy', metric: 'total', bytes });
  return alternative && { bytes, usual, alternative };
}

/** A saving is of the run's own frame, so a smaller one's is left to the words. */
function savingOf(session: MeasuredSession, pair: Pair): Partial<Finding> {
  const { bytes, usual, alternative } = pair;
  const saving = savingOver(usual, alternative);
  if (!saving || copyingFrame(session)?.bytes !== bytes) return {};
  const copied = copyingThrough(session, pair);
  return {
    savingNsPerFrame: saving.ns,
    savingKind: 'estimate',
    savingRangeNs: [saving.lowNs, saving.highNs],
    parts: ['transfer'],
    ...(copied && !isUndecided(copied)
      ? { alternative: { condition: STILL_COPYING, saving: savingOver(usual, copied.alternative) } }
      : {}),
  };
}

function byFrames(session: MeasuredSession, frames: readonly Pair[], moves: readonly Pair[]): Judgement {
  const largest = frames.at(-1)!;
  const where = whereItWins(frames);
  const label = frameLabel(session, largest.bytes);
  const figures = `A ${label} frame takes ${times(largest)}.`;
  if (!where) {
    const verdict = `In a whole frame, ${verdictClause('mapping', largest.usual, largest.alternative)}.`;
    return checkedBy([largest], [verdict, figures, ...otherSizes(frames), ...movingAlone(moves)].join(' '));
  }
  const copied = copyingThrough(session, largest);
  const doubts =
    copied && isUndecided(copied)
      ? [`${capitalised(STILL_COPYING)}, ${verdictClause('mapping', copied.usual, copied.alternative)}.`]
      : [];
  return {
    verdict: `Working in mapped buffers beats copying ${frames.length === 1 ? `for a ${label} frame` : where}.`,
    evidence: [figures, ...otherSizes(frames), ...doubts, ...movingAlone(moves)],
    ...savingOf(session, largest),
    ...mapInsteadOfCopyCode({ sentBytes: 'size', fetchedBytes: 0, kernels: [] }, true, session.device?.api ?? 120),
    next: { to: 'view', id: 'frame' },
  };
}

function byMoves(moves: readonly Pair[]): Judgement {
  const largest = moves.at(-1)!;
  const where = whereItWins(moves);
  const figures = `Moving ${formatBytes(largest.bytes)} to the device and back takes ${times(largest)}.`;
  if (!where) {
    const verdict = capitalised(verdictClause('a copy through a mapping', largest.usual, largest.alternative));
    return checkedBy([largest], [`${verdict}.`, figures, ...otherSizes(moves)].join(' '));
  }
  return {
    verdict: `Mapping moves data faster than writing and reading ${where}.`,
    evidence: [figures, ...otherSizes(moves), DEFERRED],
    next: { to: 'view', id: 'transfer' },
  };
}

export const mappingWins = deviceRule('mapping-wins', (session) => {
  const frames = pairsOf(session, 'frame', ['copy', 'map']);
  const moves = pairsOf(session, 'transfer', ['copy', 'map'], [...DIRECTIONS]);
  // Even a frame that cannot be judged overrules the transfers: a deferred cost may have made it slow.
  if (frames.length > 0) return byFrames(session, frames, moves);
  return moves.length > 0 ? byMoves(moves) : null;
});
