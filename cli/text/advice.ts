// What to change, and what that saves.
import type { Advice, Checked, Finding } from '../../core/advice/finding';
import { adviceFrameNs } from '../../core/advice/rules/device/frame';
import { alternativeText, combinedText, outlookText, savingText } from '../../core/advice/wording';
import type { Session } from '../../core/session/schema';
import { printable } from '../../core/text';
import { paragraph } from './layout';

const INDENT = '   ';
const LABEL_COLUMNS = 10;
const UNDER_LABEL = INDENT + ' '.repeat(LABEL_COLUMNS);

const NEXT_STEPS: Partial<Record<NonNullable<Finding['next']>['to'], string>> = {
  workbench: 'Try the kernel with "clgauge kernel", or open the saved trace and take it to the workbench.',
  'governor-comparison': 'Run "clgauge run --governor compare" to see what the governors cost.',
};

/** The label goes on the first line alone. Prose is wrapped, and code is not. */
function labelled(label: string, lines: readonly (string | null | undefined)[], isCode = false): string[] {
  return lines
    .filter((line) => typeof line === 'string')
    .map((line, at) => (at === 0 ? INDENT + label.padEnd(LABEL_COLUMNS) : UNDER_LABEL) + line)
    .map((line) => (isCode ? printable(line).trimEnd() : paragraph(line, `${UNDER_LABEL}  `)));
}

function findingBlock(finding: Finding, at: number): string {
  const { rule, verdict, evidence, before, after, next } = finding;
  const facts = evidence.map(({ text }) => text);
  return [
    paragraph(`${`${at + 1}. `.padEnd(INDENT.length)}${verdict} [${rule}]`, INDENT),
    ...labelled('Saves', [savingText(finding), alternativeText(finding)]),
    ...labelled('Evidence', facts),
    ...labelled('Before', before?.trimEnd().split('\n') ?? [], true),
    ...labelled('After', after?.trimEnd().split('\n') ?? [], true),
    ...labelled('Next', [next && NEXT_STEPS[next.to]]),
  ].join('\n');
}

function checkedBlock(title: string, checked: readonly Checked[]): string[] {
  const lines = checked.map(({ rule, reason }) => paragraph(`  - ${rule}: ${reason}`, '    '));
  return lines.length > 0 ? [[title, ...lines].join('\n')] : [];
}

/** None for a session that no rule can speak of. */
export function adviceBlocks(advice: Advice, session: Session): string[] {
  const { findings, checked } = advice;
  const useless = checked.filter(({ unjudged }) => !unjudged);
  const open = checked.filter(({ unjudged }) => unjudged);
  const lines = [outlookText(advice, session), combinedText(advice, adviceFrameNs(session) ?? 0)];
  return [
    ...lines.flatMap((line) => (line ? paragraph(line) : [])),
    ...findings.map(findingBlock),
    ...checkedBlock('Checked, would not help here:', useless),
    ...checkedBlock('Seen, but not measured:', open),
  ];
}
