// From what size mapping beats copying. A whole frame decides, since drivers put work off until the next kernel.
import { frameLabel } from '../../../analysis/frame';
import { resultOf } from '../../../analysis/select';
import { DIRECTIONS } from '../../../analysis/transfer';
import type { Session } from '../../../session/schema';
import { isFaster } from '../../../stats/estimate';
import { listed } from '../../../text';
import { formatBytes, formatNs } from '../../../units/format';
import type { Finding } from '../../finding';
import type { Judgement } from '../../rule';
import { copyingFrame } from './frame';
import { beats, deviceRule, duelsOf, isDecidable, isRanked, savingOver, tooFewRounds, type Duel } from './ranking';

const BEFORE = `make_frame(pixels);
clEnqueueWriteBuffer(queue, input, CL_TRUE, 0, bytes,
    pixels, 0, NULL, NULL);`;

const AFTER = `// input was made with CL_MEM_ALLOC_HOST_PTR
void *pixels = clEnqueueMapBuffer(queue, input, CL_TRUE,
    CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes, 0, NULL, NULL, &err);
make_frame(pixels);
clEnqueueUnmapMemObject(queue, input, pixels, 0, NULL, NULL);`;

const DEFERRED =
  'What a driver puts off until the next kernel is not in these figures. The frame experiment includes it.';

/** "from 1 MiB up", or the sizes one by one where the wins do not reach the largest. Null if it never wins. */
function whereItWins(duels: readonly Duel[]): string | null {
  const wins = duels.filter(({ usual, rival }) => beats(rival, usual));
  const sizes = wins.map(({ bytes }) => formatBytes(bytes));
  if (wins.length === 0) return null;
  if (wins.length === 1 || duels.indexOf(wins[0]!) + wins.length < duels.length) return `at ${listed(sizes)}`;
  return wins.length === duels.length ? `at every size from ${sizes[0]} to ${sizes.at(-1)}` : `from ${sizes[0]} up`;
}

function times({ usual, rival }: Duel): string {
  return `${formatNs(rival.medianNs)} mapped and ${formatNs(usual.medianNs)} copied`;
}

/** Of moving a filled array to the device and back, the mapping's memcpy included. */
function movingAlone(moves: readonly Duel[]): string[] {
  if (moves.length === 0) return [];
  const where = whereItWins(moves);
  const outcome = where
    ? `is faster through a mapping ${where}`
    : 'is not clearly faster through a mapping at any size';
  return [`With no kernel, moving an array to the device and back ${outcome}.`];
}

/** A saving is of the run's own frame, so a smaller one's is left to the words. */
function savingOf(session: Session, { bytes, usual, rival }: Duel): Partial<Finding> {
  const saving = savingOver(usual, rival);
  if (!saving || copyingFrame(session)?.bytes !== bytes) return {};
  const copied = resultOf(session, { experiment: 'frame', variant: 'map-memcpy', metric: 'total', bytes });
  const condition = 'if the program must still copy';
  return {
    savingNsPerFrame: saving.ns,
    savingKind: 'estimate',
    savingRangeNs: [saving.lowNs, Math.min(saving.highNs, usual.medianNs)],
    parts: ['transfer'],
    ...(copied && isRanked(copied) ? { alternative: { condition, saving: savingOver(usual, copied) } } : {}),
  };
}

function byFrames(session: Session, frames: readonly Duel[], moves: readonly Duel[]): Judgement {
  const largest = frames.at(-1)!;
  const where = whereItWins(frames);
  const label = frameLabel(session, largest.bytes);
  const figures = `A ${label} frame takes ${times(largest)}.`;
  if (!where) {
    const outcome = isFaster(largest.usual, largest.rival) ? 'is slower than' : 'gains nothing beyond noise over';
    return { reason: [`In a whole frame, mapping ${outcome} copying.`, figures, ...movingAlone(moves)].join(' ') };
  }
  return {
    verdict: `Working in mapped buffers beats copying ${frames.length === 1 ? `for a ${label} frame` : where}.`,
    evidence: [figures, ...movingAlone(moves)].map((text) => ({ text })),
    ...savingOf(session, largest),
    before: BEFORE,
    after: AFTER,
    next: { to: 'view', id: 'frame' },
  };
}

function byMoves(moves: readonly Duel[]): Judgement {
  const largest = moves.at(-1)!;
  const where = whereItWins(moves);
  const figures = `Moving ${formatBytes(largest.bytes)} to the device and back takes ${times(largest)}.`;
  if (!where) return { reason: `A copy through a mapping does not clearly beat a write and a read. ${figures}` };
  return {
    verdict: `Mapping moves data faster than writing and reading ${where}.`,
    evidence: [{ text: figures }, { text: DEFERRED }],
    next: { to: 'view', id: 'transfer' },
  };
}

export const mappingWins = deviceRule('mapping-wins', (session) => {
  const allFrames = duelsOf(session, 'frame', ['copy', 'map']);
  const allMoves = duelsOf(session, 'transfer', ['copy', 'map'], [...DIRECTIONS]);
  const [frames, moves] = [allFrames.filter(isDecidable), allMoves.filter(isDecidable)];
  if (frames.length > 0) return byFrames(session, frames, moves);
  // A frame that could not be ranked may be one that a deferred cost has made slow.
  if (moves.length > 0 && allFrames.length === 0) return byMoves(moves);
  return allFrames.length + allMoves.length > 0 ? tooFewRounds('mapping against copying') : null;
});
