// A session's advice. It is a pure function of the session, so a saved one gets the same as a live one.
import { messageOf } from '../errors';
import type { Session } from '../session/schema';
import { formatNs } from '../units/format';
import { combinedSavingNs } from './combined';
import type { Advice, Checked, Finding } from './finding';
import { RULES } from './list';
import { contestFor } from './patterns';
import { tracerNs } from './program-frame';
import type { Judgement, Rule } from './rule';
import { adviceFrameNs } from './rules/device/frame';

function failed(cause: string): Judgement {
  return { reason: `This rule failed, which is a fault in clgauge: ${cause.slice(0, 300)}`, unjudged: true };
}

function judged(rule: Rule, session: Session): Judgement {
  if (!('find' in rule)) return rule.judge(session);
  const { trace, advice } = session;
  if (!trace || !advice) return null;
  const failure = advice.failures[rule.name];
  if (failure !== undefined) return failed(failure);
  if (!Object.hasOwn(advice.patterns, rule.name)) return null;
  const pattern = rule.pattern.safeParse(advice.patterns[rule.name]);
  if (!pattern.success) {
    return { reason: 'What the session keeps for this rule cannot be read. Trace the program again.', unjudged: true };
  }
  const contests = (rule.orders?.(pattern.data) ?? []).map((order) => contestFor(order, advice.contests));
  const judgement = rule.judge(pattern.data, contests, { ...session, trace });
  if (!judgement || !('savingKind' in judgement) || tracerNs(trace) === 0) return judgement;
  const text = `The traced frame is ${formatNs(tracerNs(trace))} longer than this one. That is the tracer's own work.`;
  return { ...judgement, evidence: [...judgement.evidence, { text }] };
}

/** Estimates, then bounds, then evidence alone. */
function rank({ savingKind }: Finding): number {
  return savingKind ? ['estimate', 'bound'].indexOf(savingKind) : 2;
}

export function advise(session: Session, rules = RULES): Advice {
  const findings: Finding[] = [];
  const checked: Checked[] = [];
  for (const rule of rules) {
    let judgement: Judgement;
    try {
      judgement = judged(rule, session);
    } catch (error) {
      judgement = failed(messageOf(error));
    }
    if (judgement && 'verdict' in judgement) findings.push({ rule: rule.name, ...judgement });
    else if (judgement) checked.push({ rule: rule.name, ...judgement });
  }
  findings.sort((a, b) => rank(a) - rank(b) || (b.savingNsPerFrame ?? 0) - (a.savingNsPerFrame ?? 0));
  const medianNs = adviceFrameNs(session) ?? Infinity;
  const combined = combinedSavingNs(findings, { medianNs, partsNs: session.trace?.frames.partsNs });
  return {
    findings,
    checked,
    ...(findings.some(({ savingKind }) => savingKind) && Number.isFinite(medianNs) && { savingsFrameNs: medianNs }),
    ...(combined === null ? {} : { combinedSavingNsPerFrame: combined }),
  };
}
