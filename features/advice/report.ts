// What to change, and what that saves.
import { frameWord } from './analysis/program-frame';
import type { FeatureReport } from '~/core/report/feature';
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
  type FindOut,
} from './analysis/wording';
import type { Session } from '~/core/session/schema';
import { answer, list, only, prose, type Block } from '~/core/report/blocks';
import { DOCUMENTS } from '~/core/report/reader';

/** A block keeps what it was made from, for the window's bars, links and buttons. */
export type AdviceBlock = Block & {
  finding?: Finding;
  checked?: { title: string; items: readonly Checked[]; way?: FindOut | null };
  isCombined?: boolean;
};

const NEXT_STEPS: Partial<Record<NonNullable<Finding['next']>['to'], string>> = {
  workbench: 'Try the kernel with "clgauge kernel", or open the saved trace and take it to the workbench.',
  'governor-comparison': 'Run "clgauge run --governor compare" to see what the governors cost.',
};

function findingBlock(finding: Finding, at: number): AdviceBlock {
  const { rule, verdict, evidence, before, after, next } = finding;
  return {
    kind: 'finding',
    finding,
    rank: at + 1,
    rule,
    verdict,
    savings: [savingText(finding), alternativeText(finding)].filter((text) => text !== null),
    sites: siteTexts(finding),
    evidence: evidence.map(({ text }) => text),
    before: before?.trimEnd(),
    after: after?.trimEnd(),
    next: next && NEXT_STEPS[next.to],
  };
}

function checkedBlocks(title: string, items: readonly Checked[], way?: FindOut | null): AdviceBlock[] {
  const lines = items.map(({ rule, reason }) => `${rule}: ${reason}`);
  const blocks = list(lines, { caption: `${title}:`, bullets: true });
  return blocks.map((block) => ({ ...block, checked: { title, items, way } }));
}

/** A session that no rule can speak of has none. `file` holds the session, if that is known. */
export function adviceBlocks(advice: Advice, session: Session, file?: string): AdviceBlock[] {
  const { findings, checked } = advice;
  const unhelpful = checked.filter(({ unjudged }) => !unjudged);
  const undecided = checked.filter(({ unjudged }) => unjudged);
  const way = findOut(advice, session, file);
  return [
    ...answer(outlookText(advice, session)),
    ...answer(combinedText(advice, adviceFrameNs(session) ?? 0, session.trace && frameWord(session.trace))).map(
      (block) => ({ ...block, isCombined: true }),
    ),
    ...answer(pacedSavingsText(advice, session)),
    ...findings.map(findingBlock),
    ...checkedBlocks('Cannot tell', undecided, way),
    ...only(DOCUMENTS, prose(way?.text)),
    ...only(DOCUMENTS, way?.command ? [{ kind: 'code', code: way.command }] : []),
    ...checkedBlocks('Does not help here', unhelpful),
  ];
}

export const report: FeatureReport = {
  place: 'findings',
  section(session, { file }) {
    const advice = advise(session);
    const warningsLeft = unsaidWarnings(session, advice.findings);
    return { title: 'Findings', blocks: adviceBlocks(advice, session, file), warningsLeft };
  },
};
