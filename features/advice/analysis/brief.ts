// Advice as the Overview has it: a few findings first, the rest in groups, and what would settle a doubt.
import { withoutRerun } from '~/core/results/verdict-text';
import type { MeasuredSession, Session } from '~/core/session/schema';
import { shortName } from '~/core/text';
import { leadingComparison } from '~/features/governor/analysis';
import type { Advice, Checked, Finding } from './finding';
import { ofFrame } from './gate';

const MOST_LEADING = 3;

/** A second description of one kernel's time is not worth a leading place. */
export function withoutRepeats(findings: readonly Finding[]): Finding[] {
  return findings.filter(
    ({ describes, kernel }, at) =>
      !(describes && kernel && findings.slice(0, at).some((earlier) => earlier.kernel === kernel)),
  );
}

export interface Groups {
  leading: Finding[];
  more: Finding[];
  caveats: Finding[];
  undecided: Checked[];
  unhelpful: Checked[];
}

export function groupsOf({ findings, checked }: Advice): Groups {
  const proper = findings.filter(({ isCaveat }) => !isCaveat);
  const leading = withoutRepeats(proper).slice(0, MOST_LEADING);
  return {
    leading,
    more: proper.filter((each) => !leading.includes(each)),
    caveats: findings.filter(({ isCaveat }) => isCaveat),
    undecided: checked.filter(({ unjudged }) => unjudged),
    unhelpful: checked.filter(({ unjudged }) => !unjudged),
  };
}

/** A very long name would push the remedy out of sight. */
export function withShortNames(text: string, { trace }: Session): string {
  const names = new Set(trace?.kernels.map(({ name }) => name));
  const shorts = [...names].map(shortName);
  const isDistinct = (short: string): boolean => shorts.indexOf(short) === shorts.lastIndexOf(short);
  return text.replace(/\w+/g, (word) => (names.has(word) && isDistinct(shortName(word)) ? shortName(word) : word));
}

/** The verdict for a place that shows the saving beside it. A saving that has a condition after it stays. */
export function shortVerdict(finding: Finding, session: Session): string {
  const { savingNsPerFrame: ns, savingKind } = finding;
  const verdict = withShortNames(finding.verdict, session);
  if (ns === undefined || session.kind !== 'trace') return verdict;
  const ending = `, to save ${savingKind === 'bound' ? 'at most ' : ''}${ofFrame(ns, session)}.`;
  return verdict.endsWith(ending) ? `${verdict.slice(0, -ending.length)}.` : verdict;
}

/** The evidence for a place that has a button to measure longer, and has said `answer` already. */
export function shortEvidence({ evidence }: Finding, session: Session, answer: string): Finding['evidence'] {
  return evidence
    .map((each) => (session.kind === 'trace' ? each : { ...each, text: withoutRerun(each.text, session) }))
    .filter(({ text }) => text !== answer);
}

const EXPERIMENTS: Record<string, readonly string[]> = {
  'mapping-wins': ['frame', 'transfer'],
  'fresh-buffer': ['alloc'],
  'smallest-kernel': ['launch'],
  'best-fill': ['fill'],
  'best-image-copy': ['image'],
};

/** The experiments of a run that a rule's verdict rests on. */
export function experimentsBehind(rule: string, session: MeasuredSession): string[] {
  const names = rule === 'slow-clock' ? [leadingComparison(session)?.experiment] : (EXPERIMENTS[rule] ?? []);
  return session.settings.experiments.filter((name) => names.includes(name));
}
