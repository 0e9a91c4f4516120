// Says whether a finding's saving came true. It goes by measured time, and never by the finding's mere absence.
import { sum } from 'simple-statistics';
import { listed } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { ruleTitle } from '~/features/advice/analysis/titles';
import type { ComparedResult, FollowedFinding } from '../types';
import { fallNs, MARGIN, overlap, type Claim } from './credit';

export type Judged = Pick<FollowedFinding, 'savedNs' | 'verdict' | 'reason'>;

/** The most that a result can have fallen, by its interval. */
function mostFallNs(result: ComparedResult): number {
  const { before, ratioLow, verdict } = result;
  if (ratioLow !== null) return before.medianNs * (1 - ratioLow);
  return verdict === 'noisy' || verdict === 'incomparable' ? before.medianNs : fallNs(result);
}

function titles(claims: readonly Claim[]): string {
  return listed(claims.map(({ finding }) => `“${ruleTitle(finding.rule)}”`));
}

/** Most of the saving must lie in results that are clearly faster, or be most of what a clearly faster frame saved. */
function isClear({ savedNs, parts, kernels, namedKernel }: Claim, frame: ComparedResult): boolean {
  const clearNs = Math.max(
    ...[kernels.length > 0 ? [] : parts, namedKernel].map((results) =>
      sum(results.map((each) => (each.verdict === 'faster' ? fallNs(each) : 0))),
    ),
  );
  return savedNs > 0 && (2 * clearNs >= savedNs || (frame.verdict === 'faster' && 2 * savedNs >= fallNs(frame)));
}

export function lingering({ state, leftNs }: Claim['presence']): Judged {
  if (state === 'seen' && leftNs === null)
    return { savedNs: null, verdict: 'cannot-tell', reason: 'It was not measured this time.' };
  return { savedNs: null, verdict: 'still-there', reason: state === 'listed' ? null : 'It is now too small to list.' };
}

/** Gives the claims that have the time of one that is gone with little of its own, or none. */
function takersOf(claim: Claim, all: readonly Claim[], frame: ComparedResult): Claim[] {
  const savedNs = Math.floor(claim.savedNs);
  if (!claim.isGone || savedNs >= (1 - MARGIN) * claim.amountNs) return [];
  const paid = all.filter((other) => overlap(claim, other) && isClear(other, frame));
  return sum(paid.map((each) => each.savedNs)) >= savedNs ? paid : [];
}

/** `all` are the claims once the saving has been shared out. */
export function judged(claim: Claim, all: readonly Claim[], frame: ComparedResult): Judged {
  const { predictedNs, amountNs, presence, isGone, parts, kernels } = claim;
  const savedNs = Math.floor(claim.savedNs);
  const own = kernels.length > 0 ? kernels : parts;
  const ownFallNs = sum(own.map(fallNs));
  const rivals = all.filter((other) => overlap(claim, other) && (other.isGone || isClear(other, frame)));
  const shared = rivals.length > 0 && `Its part of the frame is shared with ${titles(rivals)}, and counted once.`;
  const left =
    presence.state === 'listed' && `It is still found${presence.leftNs ? `, at ${formatNs(presence.leftNs)}` : ''}.`;
  const offset =
    ownFallNs - fallNs(frame) > MARGIN * amountNs &&
    ownFallNs >= (1 - MARGIN) * amountNs &&
    `Its own time fell by ${formatNs(ownFallNs)}, but the frame did not follow.`;
  const as = (verdict: Judged['verdict'], reason: string | false, ns: number | null = savedNs): Judged => ({
    savedNs: ns,
    verdict,
    reason: reason || null,
  });

  const isWhole = savedNs >= (1 - MARGIN) * amountNs;
  const mostNs = Math.min(sum(own.map(mostFallNs)), mostFallNs(frame));
  const isSmall = mostNs < MARGIN * amountNs;
  const takers = takersOf(claim, all, frame);
  if (takers.length > 0) {
    // One whose own time is counted elsewhere shows no saving, so it is not named.
    const keepers = takers.filter((each) => takersOf(each, all, frame).length === 0);
    const under = titles(keepers.length > 0 ? keepers : takers);
    return as('cannot-tell', `No longer found, but its time is counted under ${under}.`, null);
  }
  // In a noisy frame, a shortfall that the frame alone shows may be chance.
  const isInDoubt = offset && !isWhole && mostNs >= (1 - MARGIN) * amountNs;
  if (isClear(claim, frame) && !isSmall && !isInDoubt) {
    if (predictedNs === null) return as('helped', left || shared);
    return isWhole ? as('came-true', left || shared) : as('partly', offset || left || shared);
  }
  if (!isGone) return lingering(presence);
  if (!isSmall) return as('cannot-tell', 'No longer found, but the change in time is within the noise.', null);
  if (offset) return as('did-not', offset);
  if (presence.state === 'seen') return lingering(presence);
  if (own.some(({ verdict }) => verdict === 'slower')) return as('did-not', 'No longer found, but its time rose.');
  return predictedNs === null
    ? as('still-there', 'It is no longer listed, but takes about as long.', null)
    : as('did-not', 'No longer found, but its time stayed.');
}
