// Compares saved sessions. docs/method.md explains the method.
import { mean } from 'simple-statistics';
import { InputError } from '~/core/errors';
import { MIN_ROUNDS } from '~/core/stats/estimate';
import { counted } from '~/core/text';
import { formatSpeed } from '~/core/units/ratio';
import { followUpOf, nowFails } from './follow-up';
import { modeAgainst, narrowed } from './governor-modes';
import { conditionDifferences, differencesBetween } from './differences';
import type { Digest, Side } from './digest';
import { resultEvidence, pooledEvidence } from './evidence';
import { withKernelsPaired } from './kernel-pairing';
import { observe, type Circumstances, type Observation } from './noise';
import { BASIS_NOTES, frameBasis, withLikeFrames } from './pacing';
import { figureOf, pairResults, type Pair } from './pairing';
import { asFrames, mixesReplayAndTrace, REPLAY_NOTE } from './replays';
import { isMedianFrame, type ResultSeries } from './series';
import { COMPARISON_FORMAT, type Change, type ComparedResult, type Difference, type SessionComparison } from './types';
import { Judge } from './verdicts';
import { answerOf } from './wording';

export const DEFAULT_TOLERANCE = 0.05;

interface CompareOptions {
  /** The share within which a result counts as unchanged. */
  tolerance?: number;
  /** How many comparisons are shown together, so that the allowance for many results covers them all. */
  comparisons?: number;
}

/** With one of these, no result is expected to stay as it was. */
const UNLIKE = ['device', 'board', 'kernel'];
/** With one of these, the host's own speed is rightly different. */
const NEW_HOST = ['board', 'device', 'governor', 'clock', 'cores', 'tuning'];
/** Repeats may not differ in these. */
const SET_UP = [...UNLIKE, 'driver', 'governor', 'cores', 'method', 'engine'];

function sideOf(digests: readonly Digest[], name: string, other: Digest | undefined): Side {
  const [first, ...rest] = digests.map((each) => narrowed(each, modeAgainst(each.session, (other ?? each).session)));
  if (!first) throw new InputError(`There is no session ${name}.`);
  for (const repeat of rest) {
    if (repeat.kind !== first.kind)
      throw new InputError(
        `The sessions ${name} are not repeats: one is a ${first.kind}, and another a ${repeat.kind}.`,
      );
    const unlike = differencesBetween(first, repeat).find(({ kind }) => SET_UP.includes(kind));
    if (unlike) {
      throw new InputError(
        `The sessions ${name} are not repeats of one set-up. ${unlike.label}: ${unlike.before} in one, and ${unlike.after} in another.`,
      );
    }
  }
  const starts = new Set(digests.map(({ session }) => session.startedAt));
  if (starts.size < digests.length)
    throw new InputError(`One session is given twice ${name}, which would hide its noise.`);
  return [first, ...rest];
}

function circumstancesOf(before: Side, after: Side, differences: readonly Difference[]): Circumstances {
  const differ = (kinds: string[]): boolean => differences.some(({ kind }) => kinds.includes(kind));
  const reference = (side: Side): number => mean(side.map(({ referenceNs }) => Math.log(referenceNs ?? NaN)));
  return {
    areUnlike: differ(UNLIKE),
    referenceShift: differ(NEW_HOST) ? 0 : reference(after) - reference(before) || 0,
  };
}

/** The outcome for a pair that the statistics cannot take; else null. */
function settled({ before, after, obstacle }: Pair): Change | null {
  const none = { ratio: null, ratioLow: null, ratioHigh: null };
  if (obstacle) return { ...none, verdict: 'incomparable', reason: obstacle };
  const isNil = ({ figure }: ResultSeries): boolean => figure.medianNs === 0;
  const isSolid = ({ roundsNs }: ResultSeries): boolean => roundsNs.length >= MIN_ROUNDS && !roundsNs.includes(0);
  const isEmpty = ({ roundsNs }: ResultSeries): boolean => roundsNs.every((ns) => ns === 0);
  const both = [...before, ...after];
  if (both.every(isNil)) return { ...none, verdict: 'unchanged', reason: 'It takes no time on either side.' };
  if (both.some(isNil)) {
    const [isGone, isNew] = [
      before.every(isSolid) && after.every(isEmpty),
      after.every(isSolid) && before.every(isEmpty),
    ];
    return {
      ...none,
      verdict: isGone ? 'faster' : isNew ? 'slower' : 'noisy',
      reason: 'It takes no time in one session, so there is no ratio.',
    };
  }
  if (both.every(({ roundsNs }) => roundsNs.length > 1)) return null;
  const ratio = figureOf(after).medianNs / figureOf(before).medianNs;
  return { ...none, ratio, verdict: 'noisy', reason: 'It was measured only once, which does not show its noise.' };
}

function driftNotes(observations: readonly Observation[], repeats: number): string[] {
  if (observations.length === 0 || repeats > 2 || observations.every(({ isBorrowed }) => isBorrowed)) return [];
  return [
    'These two sessions cannot show how far a figure drifts from run to run, so that is judged from the wander within ' +
      'each. Whatever stays fixed through a run, such as the place of its memory, may still pass for a change. Repeats would tell.',
  ];
}

/** Each side is one session, or several that repeat one measurement. Throws an InputError for sessions that do not go together. */
export function compareSessions(
  earlier: readonly Digest[],
  later: readonly Digest[],
  { tolerance = DEFAULT_TOLERANCE, comparisons = 1 }: CompareOptions = {},
): SessionComparison {
  const all = [...earlier, ...later];
  const isMixed = mixesReplayAndTrace(all);
  const paired = isMixed ? all : withKernelsPaired(withLikeFrames(all));
  const basis = isMixed ? null : frameBasis(paired);
  const alike = (side: Side): Side => (isMixed ? asFrames(side) : side);
  const before = alike(sideOf(paired.slice(0, earlier.length), 'before', later[0]));
  const after = alike(sideOf(paired.slice(earlier.length), 'after', earlier[0]));
  const { kind } = before[0];
  if (after[0].kind !== kind) {
    throw new InputError(
      `Cannot compare a ${kind} with a ${after[0].kind}: they measure different things. Give two ${kind}s, or two ${after[0].kind}s.`,
    );
  }
  const { pairs, unmatched } = pairResults(before, after);
  const differences = [...differencesBetween(before[0], after[0]), ...conditionDifferences(pairs)];

  const changes = new Map(pairs.map((pair) => [pair, settled(pair)]));
  const observations = observe(
    pairs.filter((pair) => !changes.get(pair)),
    circumstancesOf(before, after, differences),
  );
  const [single, pools] = [resultEvidence(observations), pooledEvidence(observations)];
  const judge = new Judge([...single.values(), ...pools.values()], tolerance, comparisons);
  for (const [{ pair }, evidence] of single) changes.set(pair, judge.change(evidence));
  const cells = pairs.map((pair): ComparedResult => {
    const { key, label, partOf } = pair;
    return { ...key, label, before: figureOf(pair.before), after: figureOf(pair.after), ...changes.get(pair)!, partOf };
  });

  const counts = { slower: 0, faster: 0, unchanged: 0, noisy: 0, incomparable: 0 };
  for (const { verdict } of cells) counts[verdict]++;
  // A trace's tails are far noisier than the frame of which the note speaks.
  const frame = [...single].flatMap(([{ pair }, evidence]) => (isMedianFrame(pair.key) ? evidence : []));
  const detectableRatio = judge.detectableRatio(kind === 'trace' ? frame : undefined);
  const [first, second] = [earlier[0]!.session, later[0]!.session];
  const mode = modeAgainst(first, second) ?? modeAgainst(second, first);
  const notes = [
    ...(isMixed ? [REPLAY_NOTE] : []),
    ...(basis ? [BASIS_NOTES[basis]] : []),
    ...(mode
      ? [`One session compared governors. Only its results under ${mode} are used, as the like of the other session's.`]
      : []),
    ...(before.length + after.length > 2
      ? [`The figures are means of ${counted(before.length, 'session')} before and ${after.length} after.`]
      : []),
    ...driftNotes(observations, before.length + after.length),
    ...(counts.noisy > 0 && detectableRatio
      ? [
          `In this noise, ${kind === 'trace' ? 'a frame' : 'a typical variant'} must be ${formatSpeed(detectableRatio)} for that to show.`,
        ]
      : []),
  ];
  const pooled = [...pools].map(([pool, evidence]) => ({ ...pool, ...judge.change(evidence) }));
  const findings = {
    format: COMPARISON_FORMAT,
    kind,
    differences,
    tolerance,
    cells,
    pooled,
    unmatched,
    counts,
    detectableRatio,
    notes,
  } as const;
  const followUp = isMixed ? null : followUpOf([before[0], after[0]], findings, basis === 'whole');
  const unit = second.trace?.frames.loop === 'none' ? 'a run' : basis === 'busy' ? 'of work a frame' : 'a frame';
  const failure = first.trace && second.trace && nowFails(second, first) ? ' But the program now fails.' : '';
  return { ...findings, answer: answerOf(findings, unit) + failure, followUp };
}
