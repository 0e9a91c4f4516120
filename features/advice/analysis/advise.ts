// A session's advice. It is a pure function of the session, so a saved one gets the same as a live one.
import { busyParts } from '~/features/trace/analysis/host/busy';
import { messageOf } from '~/core/errors';
import type { Session } from '~/core/session/schema';
import { TARGET_PRECISION } from '~/core/stats/estimate';
import { NOISE_SHARE } from '~/core/stats/verdict';
import { formatNs } from '~/core/units/format';
import { combinedSavingNs } from './combined';
import type { Advice, Checked, Finding } from './finding';
import { findingSites } from './finding-sites';
import { timeIt, TRY_IT } from './gate';
import { isGuessed, largestParts } from './largest-parts';
import { inUsersTerms } from './libraries/apply';
import { RULES } from './list';
import { ordered } from './order';
import { tracerNs } from './program-frame';
import { benchmarksOf, type Benchmark } from '~/core/session/advice';
import { evidenceIn, type Judgement, type Rule } from './rule';
import { adviceFrameNs } from './device/frame';
import { isPrecise } from './saving';

function without<Whole extends object, Key extends keyof Whole>(whole: Whole, ...keys: Key[]): Omit<Whole, Key> {
  return Object.fromEntries(Object.entries(whole).filter(([key]) => !keys.includes(key as Key))) as Omit<Whole, Key>;
}

function failed(cause: string): Judgement {
  return { reason: `This rule failed, which is a fault in clgauge: ${cause.slice(0, 300)}`, unjudged: true };
}

/** A bound, or a saving that is too small, is no verdict if it was taken from a guess. A proxy backs an estimate or a loss. */
function unguessed(judgement: Judgement, inWindow: boolean): Judgement {
  if (!judgement?.savingRangeNs || judgement.savingRangeNs[1] < 0) return judgement;
  if ('verdict' in judgement ? judgement.savingKind !== 'bound' : judgement.unjudged) return judgement;
  const reason =
    `Host times suggest a saving of at most ${formatNs(judgement.savingRangeNs[1])} a frame, but the trace has no ` +
    `device times to show that. ${timeIt(inWindow)}`;
  return { reason, unjudged: true };
}

/** More rounds cannot narrow a range that is wide although its rounds agree. It comes from the trace, or from the model. */
function withCause(judgement: Judgement, benchmarks: readonly (Benchmark | undefined)[]): Judgement {
  if (!judgement || !('reason' in judgement) || judgement.cause !== 'noise') return judgement;
  const isSteady = (benchmark: Benchmark | undefined): boolean =>
    !benchmark || isPrecise(benchmark, Object.keys(benchmark.rounds), TARGET_PRECISION, NOISE_SHARE);
  if (!benchmarks.every(isSteady)) return judgement;
  return { ...without(judgement, 'cause'), reason: `${judgement.reason} ${TRY_IT}`, unjudged: true };
}

function judged(rule: Rule, session: Session, inWindow: boolean): Judgement {
  if (!('find' in rule)) return rule.judge(session);
  if (!session.trace || !session.advice) return null;
  const { trace, advice } = session;
  const failure = advice.failures[rule.name];
  if (failure !== undefined) return failed(failure);
  if (!Object.hasOwn(advice.patterns, rule.name)) return null;
  const pattern = rule.pattern.safeParse(advice.patterns[rule.name]);
  if (!pattern.success) {
    return { reason: 'What the session keeps for this rule cannot be read. Trace the program again.', unjudged: true };
  }
  const benchmarks = benchmarksOf(advice, rule.name);
  const given = withCause(rule.judge(pattern.data, benchmarks, session, inWindow), benchmarks);
  const judgement = rule.restsOn && isGuessed(trace, rule.restsOn) ? unguessed(given, inWindow) : given;
  if (!judgement || !('savingKind' in judgement) || tracerNs(trace) === 0) return judgement;
  const text = `The traced frame is ${formatNs(tracerNs(trace))} longer than this one. That is the tracer's own work.`;
  return { ...judgement, evidence: [...judgement.evidence, text] };
}

/** For the window, a next step names a control, and not a command. */
export function advise(session: Session, rules = RULES, inWindow = false): Advice {
  const findings: Finding[] = [];
  const checked: Checked[] = [];
  for (const rule of rules) {
    let judgement: Judgement;
    try {
      judgement = inUsersTerms(rule.name, judged(rule, session, inWindow), session, inWindow);
    } catch (error) {
      judgement = failed(messageOf(error));
    }
    if (judgement && 'verdict' in judgement) {
      const evidence = evidenceIn(judgement).map((each) => without(each, 'isAdvice'));
      const finding = without(judgement, 'fault', 'traced');
      findings.push({ rule: rule.name, ...finding, evidence, sites: findingSites(session, evidence) });
    } else if (judgement) checked.push({ rule: rule.name, ...without(judgement, 'fault', 'traced', 'call', 'kernel') });
  }
  const medianNs = adviceFrameNs(session) ?? Infinity;
  const partsNs = session.trace && busyParts(session.trace.frames);
  const combined = combinedSavingNs(findings, { medianNs, partsNs });
  return {
    findings: ordered(findings, partsNs),
    checked,
    ...(findings.some(({ savingKind }) => savingKind) && Number.isFinite(medianNs) && { savingsFrameNs: medianNs }),
    ...(combined === null ? {} : { combinedSavingNsPerFrame: combined }),
    ...(combined === null && session.trace?.calls.length ? { largestParts: largestParts(session.trace) } : {}),
  };
}
