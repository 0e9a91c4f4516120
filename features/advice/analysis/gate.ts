// Turns a traced frame's saving into its verdict: a finding, "does not help" or "cannot tell".
import { settingName } from '~/core/diagnostics/controls';
import { rangeText } from '~/core/results/verdict-text';
import { LEAST_SHARE, verdictOf } from '~/core/stats/verdict';
import { formatNs, formatShare } from '~/core/units/format';
import type { Saving } from './finding';
import type { CheckedSaving } from './likeness';
import { frameWord, programFrameNs } from './program-frame';
import type { TraceSession } from '~/core/session/schema';
import type { Draft, Judgement, Refusal } from './rule';
import type { Measured } from './saving';

/** How to find out what no measuring of clgauge's can tell. */
export const TRY_IT = 'To find out, make the change, trace again and compare the two traces.';

export function timeIt(inWindow: boolean): string {
  return `To find out, trace again with ${settingName(inWindow, 'device-times', 'sampled')}.`;
}

type Wording = Omit<Draft, 'savingNsPerFrame' | 'savingKind' | 'savingRangeNs'>;

function frameOf({ trace }: TraceSession): string {
  return `the ${formatNs(programFrameNs(trace))} ${frameWord(trace)}`;
}

/** "2.9 ms of the 5.2 ms frame (56%)", for a verdict. */
export function ofFrame(ns: number, session: TraceSession): string {
  return `${formatNs(ns)} of ${frameOf(session)} (${formatShare(ns / programFrameNs(session.trace))})`;
}

/** The saving, cut to the frame and to `ceilingNs`; or why it is no finding. `fix` starts a sentence: "Mapping". */
export function gate(fix: string, figure: Measured, session: TraceSession, ceilingNs = Infinity): Saving | Refusal {
  const frameNs = programFrameNs(session.trace);
  const mostNs = Math.max(0, Math.floor(Math.min(ceilingNs, frameNs)));
  const tooLittle = `under ${formatShare(LEAST_SHARE)} of ${frameOf(session)}`;
  const savesLittle = (ns: number): string =>
    `${fix} would save ${ns === 0 ? 'nothing' : `at most ${formatNs(ns)}, ${tooLittle}`}.`;
  if (mostNs < LEAST_SHARE * frameNs) {
    return { reason: savesLittle(mostNs), savingRangeNs: [0, mostNs] };
  }
  if ('missing' in figure) {
    const why = figure.missing ?? session.advice?.unmeasured ?? 'The session has no figure for it.';
    if (figure.isUnsupported) return { reason: `${fix} cannot be measured here. ${why} ${TRY_IT}`, unjudged: true };
    return { reason: `${fix} was not measured. ${why}`, unjudged: true, cause: 'unmeasured' };
  }
  if (![figure.ns, figure.lowNs, figure.highNs, mostNs].every(Number.isFinite)) {
    return { reason: `${fix} was measured, but gave no usable figure.`, unjudged: true, cause: 'unmeasured' };
  }
  const cut = (ns: number): number => Math.min(Math.round(ns), mostNs);
  const ns = cut(figure.ns);
  const [lowNs, highNs] = [Math.min(cut(figure.lowNs), ns), Math.max(cut(figure.highNs), ns)];
  const saving = { medianNs: ns, ciLowNs: lowNs, ciHighNs: highNs };
  const verdict = verdictOf(saving, frameNs);
  if (verdict === 'helps') return { ns, lowNs, highNs };
  const savingRangeNs: Refusal['savingRangeNs'] = [lowNs, highNs];
  if (verdict === 'cannot tell') {
    const reason = `${fix} has too wide a range to judge: ${rangeText(saving)} of ${frameOf(session)}.`;
    return { reason, unjudged: true, cause: 'noise', savingRangeNs };
  }
  if (highNs < 0) return { reason: `${fix} would add ${formatNs(-ns)} to ${frameOf(session)}.`, savingRangeNs };
  return { reason: savesLittle(highNs), savingRangeNs };
}

/** Works as `gate` does, but allows for a doubt about the proxy. More rounds do not cure such a doubt. */
export function gateReading(
  session: TraceSession,
  { fix, saving, doubt, ceilingNs }: Claim & CheckedSaving,
): Saving | Refusal {
  const passed = gate(fix, saving, session, ceilingNs);
  if (!doubt || !('reason' in passed) || passed.cause !== 'noise') return passed;
  return { reason: `${passed.reason} ${doubt} ${TRY_IT}`, unjudged: true, savingRangeNs: passed.savingRangeNs };
}

interface Claim {
  fix: string;
  /** The fix cannot save more than this, which the traced frame spends on what it changes. */
  ceilingNs?: number;
}

/**
 * A finding with an estimate, or the reason why there is none. A saving that is in doubt gives only a bound.
 * `amount` is for the verdict: "2.9 ms of the 5.2 ms frame (56%)", or "at most" that.
 */
export function estimate(
  session: TraceSession,
  { fix, saving, doubt, ceilingNs = Infinity }: Claim & CheckedSaving,
  word: (saving: Saving, amount: string) => Wording,
): Judgement {
  const passed = gateReading(session, { fix, saving, doubt, ceilingNs });
  if ('reason' in passed) return passed;
  const { ns, lowNs, highNs } = passed;
  if (doubt) {
    return bound(session, { fix, ceilingNs: Math.min(ceilingNs, programFrameNs(session.trace)) }, (mostNs) => {
      const wording = word({ ns: mostNs, lowNs: 0, highNs: mostNs }, `at most ${ofFrame(mostNs, session)}`);
      return { ...wording, evidence: [...wording.evidence, doubt] };
    });
  }
  const wording = word(passed, ofFrame(ns, session));
  return { ...wording, savingNsPerFrame: ns, savingKind: 'estimate', savingRangeNs: [lowNs, highNs] };
}

/** A finding that is only a ceiling, or the reason why even that is too little. */
export function bound(
  session: TraceSession,
  { fix, ceilingNs }: Required<Claim>,
  word: (ceilingNs: number) => Wording,
): Judgement {
  const passed = gate(fix, { ns: ceilingNs, lowNs: ceilingNs, highNs: ceilingNs }, session, ceilingNs);
  if ('reason' in passed) return passed;
  return { ...word(passed.ns), savingNsPerFrame: passed.ns, savingKind: 'bound', savingRangeNs: [0, passed.ns] };
}
