// Clocks that hold a run back, told from its warnings, its `dvfs` experiment and its governor comparison.
import { dvfsAnswer, dvfsResult } from '../../../analysis/dvfs';
import { armOf, comparisonAnswer, effectOf, isComparison, leadingComparison } from '../../../analysis/governors';
import type { Comparison, Session } from '../../../session/schema';
import { formatShare } from '../../../units/format';
import type { Finding } from '../../finding';
import { LEAST_SHARE } from '../../gate';
import type { Judgement, SessionRule } from '../../rule';
import { copyingFrame } from '../device/frame';

export const SLOW_CLOCK = 'slow-clock';
export const STUCK = 'A clock stays at its lowest step under load';
export const RAMPS = 'The clock rises late, so work that follows a pause runs slowly';

/** What to do about a slow clock that has no figure yet. */
export function unpriced(symptom: string, { settings }: Session): Pick<Finding, 'verdict' | 'next'> {
  if (settings.governor === null) {
    return { verdict: `${symptom}: compare governors to see what that costs.`, next: { to: 'governor-comparison' } };
  }
  const held = settings.governor === 'performance' ? ', although performance was asked for' : '';
  return { verdict: `${symptom}${held}.`, next: { to: 'view', id: 'board', page: 'session' } };
}

function symptoms(session: Session): { stuck: string[]; ramping: string[] } {
  const present = armOf(session, 'present');
  const ramps = (dvfsResult(present, 'from-idle', 'ramp')?.ciLowNs ?? 0) > 0;
  const answer = ramps && dvfsAnswer(present);
  return {
    // The warning's own offer of a comparison is the verdict's to make.
    stuck: session.warnings.flatMap(({ code, message }) =>
      code === 'lowest-clock' ? message.replace(/ Compare governors .*/, '') : [],
    ),
    ramping: answer ? [answer] : [],
  };
}

function priced(session: Session, leading: Comparison, signs: string[]): Judgement {
  const { experiment, variant, bytes, presentNs, savingNs, ciLowNs, ciHighNs } = leading;
  const figures = comparisonAnswer(session) ?? '';
  if (effectOf(leading) !== 'faster' || savingNs < LEAST_SHARE * presentNs) {
    return { reason: `Pinning the clocks makes no clear gain of ${formatShare(LEAST_SHARE)} or more. ${figures}` };
  }
  const isFrame = experiment === 'frame' && variant === 'copy' && bytes === copyingFrame(session)?.bytes;
  const savingRangeNs: [number, number] = [ciLowNs!, Math.min(ciHighNs!, presentNs)];
  return {
    verdict: 'The present governors hold this device back: pin its clocks with the performance governor.',
    evidence: [figures, ...signs].map((text) => ({ text })),
    ...(isFrame ? { savingNsPerFrame: savingNs, savingKind: 'estimate', savingRangeNs } : {}),
    next: { to: 'view', id: 'board', page: 'comparison' },
  };
}

export const slowClock: SessionRule = {
  name: SLOW_CLOCK,
  judge(session) {
    if (session.advice?.patterns[SLOW_CLOCK] !== undefined) return null;
    const { stuck, ramping } = symptoms(session);
    const signs = [...stuck, ...ramping];
    const isMoot = session.warnings.some(({ code }) => code === 'already-performance');
    const leading = isComparison(session) && !isMoot ? leadingComparison(session) : undefined;
    if (leading && effectOf(leading) !== 'too few rounds') return priced(session, leading, signs);
    if (signs.length > 0) {
      return { ...unpriced(stuck.length > 0 ? STUCK : RAMPS, session), evidence: signs.map((text) => ({ text })) };
    }
    return leading ? { reason: 'There were too few rounds to rank the governors.', unjudged: true } : null;
  },
};
