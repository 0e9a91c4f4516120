// What to change, and what that saves.
import { frameWord } from './analysis/program-frame';
import type { FeatureReport, SummaryParts, SummaryRoom } from '~/core/report/feature';
import { hasCapture } from '~/core/session/captured/recording';
import { printable, shellWord } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { withoutRepeats } from './analysis/brief';
import { advise } from './analysis/advise';
import { unsaidWarnings } from './analysis/session/restated';
import type { Advice, Checked, Finding } from './analysis/finding';
import { adviceFrameNs } from './analysis/device/frame';
import {
  alternativeText,
  combinedText,
  findOut,
  outlookText,
  pacedSavingsText,
  savingText,
  siteTexts,
} from './analysis/wording';
import type { Session } from '~/core/session/schema';
import { answer, list, only, prose, type Block, type FindingBlock } from '~/core/report/blocks';
import { ruleTitle } from './analysis/titles';
import { DOCUMENTS, type Output } from '~/core/report/reader';

const NEXT_STEPS: Partial<Record<NonNullable<Finding['next']>['to'], string>> = {
  'governor-comparison': 'Run "clgauge run --governor compare" to see what the governors cost.',
};

/** `file` holds the session, if that is known. */
function nextStep({ next, kernel }: Finding, session: Session, file = 'FILE'): string | undefined {
  if (next?.to !== 'workbench') return next && NEXT_STEPS[next.to];
  const command = `clgauge kernel ${shellWord(file)}${kernel ? ` --name ${shellWord(printable(kernel))}` : ''}`;
  return hasCapture(session)
    ? `Tune it further on its real data with "${command}", and check an edit with --source.`
    : `Tune it with "${command}". After "trace --capture", that uses its real data.`;
}

function findingBlock(finding: Finding, at: number, next: string | undefined): FindingBlock {
  const { rule, verdict, evidence, before, after } = finding;
  return {
    kind: 'finding',
    rank: at + 1,
    rule,
    verdict,
    savings: [savingText(finding), alternativeText(finding)].filter((text) => text !== null),
    sites: siteTexts(finding),
    evidence: evidence.map(({ text }) => text),
    before: before?.trimEnd(),
    after: after?.trimEnd(),
    next,
  };
}

function checkedBlocks(title: string, items: readonly Checked[], output: Output): Block[] {
  // The terminal has the names that scripts and the manual use.
  const lines = items.map(({ rule, reason }) => `${output === 'text' ? rule : ruleTitle(rule)}: ${reason}`);
  return list(lines, { caption: `${title}:`, bullets: true });
}

/** A session that no rule can speak of has none. `file` holds the session, if that is known. */
export function adviceBlocks(advice: Advice, session: Session, file?: string, output: Output = 'window'): Block[] {
  const { findings, checked } = advice;
  const unhelpful = checked.filter(({ unjudged }) => !unjudged);
  const undecided = checked.filter(({ unjudged }) => unjudged);
  const way = findOut(advice, session, file);
  return [
    ...answer(outlookText(advice, session)),
    ...answer(combinedText(advice, adviceFrameNs(session) ?? 0, session.trace && frameWord(session.trace))),
    ...answer(pacedSavingsText(advice, session)),
    ...findings.map((each, at) => findingBlock(each, at, nextStep(each, session, file))),
    ...checkedBlocks('Cannot tell', undecided, output),
    ...only(DOCUMENTS, prose(way?.text)),
    ...only(DOCUMENTS, way?.command ? [{ kind: 'code', code: way.command }] : []),
    ...checkedBlocks('Does not help here', unhelpful, output),
  ];
}

/** A finding in brief has its verdict, its chief place, and a saving that the verdict does not give. */
function briefBlock(finding: Finding, at: number, detail: SummaryRoom['first'], next: string | undefined): Block {
  const whole = findingBlock(finding, at, next);
  if (detail === 'whole') return whole;
  const isSaid = finding.verdict.includes(formatNs(finding.savingNsPerFrame ?? 0));
  const rest = { before: undefined, after: undefined, sites: whole.sites?.slice(0, 1) };
  if (detail === 'evidence') return { ...whole, ...rest };
  return { ...whole, ...rest, savings: isSaid ? [] : whole.savings.slice(0, 1), evidence: [], next: undefined };
}

function summary(session: Session, room: SummaryRoom): SummaryParts {
  const advice = advise(session);
  const all = advice.findings.filter(({ isCaveat }) => !isCaveat);
  const findings = withoutRepeats(all).slice(0, room.findings);
  const rulesOf = (items: readonly { rule: string }[]): string => items.map(({ rule }) => rule).join(', ');
  const [others, undecided] = [
    all.filter((each) => !findings.includes(each)),
    advice.checked.filter(({ unjudged }) => unjudged),
  ];
  const way = findOut(advice, session, room.file);
  const hasReasons = room.first === 'whole';
  const rest = [
    others.length > 0 && `Also found: ${rulesOf(others)}.`,
    !hasReasons && undecided.length > 0 && `Cannot tell: ${rulesOf(undecided)}.`,
    !way?.command && way?.text,
  ];
  const command = room.file === undefined ? undefined : way?.command;
  return {
    findings: [
      ...findings.map((each, at) =>
        briefBlock(each, at, at === 0 ? room.first : 'verdict', nextStep(each, session, room.file)),
      ),
      ...prose(findings.length === 0 && outlookText(advice, session)),
      ...(hasReasons ? checkedBlocks('Cannot tell', undecided, 'text') : []),
      ...prose(rest.filter(Boolean).join(' ')),
    ],
    caveats: advice.findings.filter(({ isCaveat }) => isCaveat).map(({ verdict }) => verdict),
    next: command ? [[command, 'measure what cannot be told']] : [],
  };
}

export const report: FeatureReport = {
  summary,
  place: 'findings',
  section(session, { file, output }) {
    const advice = advise(session);
    const warningsLeft = unsaidWarnings(session, advice.findings);
    return { title: 'Findings', blocks: adviceBlocks(advice, session, file, output), warningsLeft };
  },
};
