// What became of an earlier trace's findings in a later trace. docs/compare.md has the verdicts.
import type { TraceSession } from '~/core/session/schema';
import { PARTS } from '~/core/session/trace/summary';
import { listed } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { advise } from '~/features/advice/analysis/advise';
import type { Advice, Finding } from '~/features/advice/analysis/finding';
import { shortSiteText } from '~/features/trace/analysis/sites/wording';
import type { Digest } from '../digest';
import type { FollowedFinding, FollowUp, NamedFinding, SessionComparison } from '../types';
import { claimOf, shareOut, type Measures } from './credit';
import { changedLines } from './lines';
import { isSameFinding, presenceOf, type Presence } from './presence';
import { judged, lingering, type Judged } from './verdict';

type Compared = Pick<SessionComparison, 'cells' | 'unmatched' | 'differences' | 'tolerance'>;

/** With one of these, the set-up may have saved the time, and not the user's change. */
const SET_UP = ['device', 'board', 'driver', 'governor', 'clock', 'cores', 'throttling'];
/** A user's Stop, or Ctrl+C, ends a program with one of these. */
const STOPS = ['SIGTERM', 'SIGINT', 'SIGKILL'];

function named({ rule, kernel, sites: [site], savingKind, savingNsPerFrame = 0, aboutNs }: Finding): NamedFinding {
  return {
    rule,
    kernel: kernel ?? null,
    place: site ? shortSiteText(site) : null,
    predictedNs: savingKind === 'estimate' ? savingNsPerFrame : null,
    boundNs: savingKind === 'bound' ? savingNsPerFrame : null,
    aboutNs: aboutNs ?? null,
  };
}

/** Whether the program fails in a way that it did not before. It may then be faster only for doing less. */
export function nowFails({ trace: { exit, failures } }: TraceSession, { trace: before }: TraceSession): boolean {
  const isNew = ({ name, status }: (typeof failures)[number]): boolean =>
    name.startsWith('clEnqueue') && !before.failures.some((each) => each.name === name && each.status === status);
  const endedBadly = exit?.signal ? !STOPS.includes(exit.signal) : Boolean(exit?.code);
  return (
    (endedBadly && (exit?.code !== before.exit?.code || exit?.signal !== before.exit?.signal)) || failures.some(isNew)
  );
}

/** A finding that is not about a typical frame has no saving to measure. */
function untimed({ rule }: Finding, presence: Presence, detail: (rule: string) => string | null): Judged {
  const isGone = presence.state !== 'listed' && presence.leftNs === 0;
  const judgement = isGone ? ({ savedNs: null, verdict: 'gone', reason: null } as const) : lingering(presence);
  return { ...judgement, reason: detail(rule) ?? judgement.reason };
}

export interface Circumstances {
  /** Gives why a change in time says nothing of this finding, or null. */
  doubt(finding: Finding, presence: Presence): string | null;
  /** Gives the figures that bear on a rule which has no saving. */
  detail(rule: string): string | null;
}

export function followFindings(
  findings: readonly Finding[],
  later: Advice,
  measures: Measures,
  { doubt, detail }: Circumstances,
): FollowedFinding[] {
  const all = findings.map((finding) => {
    const presence = presenceOf(finding, later);
    return { finding, presence, doubt: doubt(finding, presence), claim: claimOf(finding, presence, measures) };
  });
  const claims = all.flatMap(({ claim, doubt }) => (doubt === null && claim) || []);
  shareOut(claims, measures.frame);
  return all.map(({ finding, presence, doubt, claim }) => {
    if (doubt !== null) {
      const verdict = presence.state === 'listed' ? 'still-there' : 'cannot-tell';
      return { ...named(finding), savedNs: null, verdict, reason: verdict === 'cannot-tell' ? doubt : null };
    }
    return {
      ...named(finding),
      ...(claim ? judged(claim, claims, measures.frame) : untimed(finding, presence, detail)),
    };
  });
}

function measuresOf({ cells, unmatched }: Compared, digests: readonly Digest[]): Measures | null {
  const ofFrame = cells.filter(({ variant }) => variant === 'frame');
  const frame = ofFrame.find(({ metric }) => metric === 'total');
  const kernel: Measures['kernel'] = (name) => {
    const titles = digests.flatMap((each) =>
      each.cells.flatMap(({ key, kernel }) => (kernel?.name === name ? key.metric : [])),
    );
    const isOwn = ({ variant, metric }: { variant: string; metric: string }): boolean =>
      variant === 'kernel' && titles.includes(metric);
    return unmatched.some(isOwn) ? [] : cells.filter(isOwn);
  };
  const parts = ofFrame.filter(({ metric }) => PARTS.some((part) => part === metric));
  return frame ? { frame, parts, kernel } : null;
}

function circumstancesOf(
  [before, after]: [TraceSession, TraceSession],
  { cells, differences }: Compared,
  { frame, parts }: Measures,
  hidesPacing: boolean,
): Circumstances {
  const unlike = differences.filter(({ kind }) => SET_UP.includes(kind)).map(({ label }) => label);
  return {
    doubt({ parts: own, savingKind }, { state }) {
      if (nowFails(after, before)) return 'The program now fails, so it may have done less work.';
      // Such a finding is about the board's clocks or the whole run, and a change of set-up may be its very fix.
      if (!own && !savingKind) return null;
      const obstacle = [frame, ...parts].find(({ verdict }) => verdict === 'incomparable');
      if (obstacle) return obstacle.reason;
      if (hidesPacing) return 'Sleep may hide the saving, since only one trace shows its pacing.';
      // On a quieter machine every finding shrinks, with no change to the program.
      if (differences.some(({ kind, before }) => kind === 'load' && before === 'busy') && state === 'listed')
        return 'The machine was busy before.';
      return own && unlike.length > 0 ? `The set-up changed too (${listed(unlike)}).` : null;
    },
    detail(rule) {
      const [was, is] = [before, after].map(({ trace: { startUp } }) => startUp && startUp.endNs - startUp.startNs);
      if (rule === 'slow-start' && was && is) return `Start-up took ${formatNs(was)}, and now ${formatNs(is)}.`;
      const tail = cells.filter(({ variant, metric }) => variant === 'frame' && metric.startsWith('slowest')).at(-1);
      if (rule !== 'stutter' || !tail) return null;
      return `The slowest frames took ${formatNs(tail.before.medianNs)}, and now ${formatNs(tail.after.medianNs)}.`;
    },
  };
}

/** The digests' kernels have been paired. Gives null unless both are traces with frames. */
export function followUpOf(digests: [Digest, Digest], compared: Compared, hidesPacing: boolean): FollowUp | null {
  const [{ session: before }, { session: after }] = digests;
  const measures = measuresOf(compared, digests);
  if (!before.trace || !after.trace || !measures) return null;
  const later = advise(after);
  const [old, now] = [advise(before), later].map(({ findings }) => findings.filter(({ isCaveat }) => !isCaveat)) as [
    Finding[],
    Finding[],
  ];
  const circumstances = circumstancesOf([before, after], compared, measures, hidesPacing);
  // Where no rule has looked at the calls, a finding's absence says nothing.
  const checked = after.advice ? later.checked : old.map(({ rule }) => ({ rule, reason: '', unjudged: true }));
  const { frame, parts } = measures;
  const leastNs = compared.tolerance * Math.max(frame.before.medianNs, frame.after.medianNs);
  return {
    findings: followFindings(old, { ...later, checked }, measures, circumstances),
    newFindings: now.filter((finding) => !old.some((each) => isSameFinding(each, finding))).map(named),
    lines: changedLines(before.trace.lines, after.trace.lines, parts, leastNs),
  };
}
