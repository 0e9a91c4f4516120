// A comparison set as blocks, for the terminal, Markdown, HTML and the window.
import { answer, folded, list, only, prose, type Block } from '~/core/report/blocks';
import { DOCUMENTS, type Output, type Reader } from '~/core/report/reader';
import { table } from '~/core/report/table';
import { clipped, counted, listed } from '~/core/text';
import type { ComparisonSet } from '../analysis/comparison-set';
import type { Gate } from '../analysis/gate';
import { setAnswer } from '../analysis/set-answer';
import { distinct, type Compared, type SideBySide } from '../analysis/side-by-side';
import { VERDICTS, type ChangeVerdict, type Difference, type SessionComparison } from '../analysis/types';
import { formatPercent } from '../analysis/wording';
import { chartBlocks } from './charts';
import { followUpBlocks } from './follow-up';
import { changeBlocks, reasonBlocks, sessionColumn } from './results';

const GATE_WORDS: Record<Gate['outcome'], string> = { passed: 'passed', failed: 'FAILED', undecided: 'CANNOT DECIDE' };
const ALIKE = 'No difference in device, driver, governors, cores, temperature or method is on record.';
const MOST_SPELT_OUT = 3;
/** So many names of differences fit in a line. */
const MOST_NAMED = 5;
const BRIEF_CHARACTERS = 40;
const BUT_TEXT: readonly Output[] = ['markdown', 'html', 'window'];

export interface ReportOptions {
  gate?: Gate | null;
  /** Lists every result, and not only the largest changes. */
  all?: boolean;
}

function differenceBlocks({ baseline, others }: SideBySide): Block[] {
  const all = others.flatMap(({ comparison }) => comparison.differences);
  if (all.length === 0) return only(DOCUMENTS, prose(ALIKE));
  const caption = 'The sessions differ in:';
  const rows = [...new Map(all.map(({ label, before }) => [label, before]))].map(([label, before]) => [
    label,
    before,
    ...others.map(({ comparison }) => {
      const own = comparison.differences.find((each) => each.label === label);
      return own ? ({ text: own.after, tone: 'warning' } as const) : null;
    }),
  ]);
  const head = ['condition', ...[baseline, ...others].map(sessionColumn)];
  const notes = others.length > 1 ? ['A dash means that no difference is recorded.'] : [];
  const hint = 'Any of these can be the cause of a change below.';
  const lines = all.map(({ label, before, after }) => `${label}: ${before} → ${after}`);
  return [
    ...only(['text'], list(lines, { caption })),
    table(head, rows, { textColumns: head.length, title: 'What differs', caption, notes, hint, only: BUT_TEXT }),
  ];
}

/** Two commands are told by their words from the first that differs. */
function briefly({ label, before, after }: Difference): string {
  const [was, is] = [before.split(' '), after.split(' ')];
  const from =
    label === 'Command'
      ? Math.max(
          0,
          (was.length < is.length ? is : was).findIndex((_, at) => was[at] !== is[at]),
        )
      : 0;
  const rest = (words: string[]): string => clipped(words.slice(from).join(' '), BRIEF_CHARACTERS) || 'none';
  return `${label}: ${rest(was)} → ${rest(is)}`;
}

/** The window says in a line what differs, and folds the table. No two recordings of a service have as many frames. */
function unlikeNotice({ others }: SideBySide): Block[] {
  const isSlight = ({ label, before, after }: Difference): boolean =>
    label === 'Frames' && Math.max(+before, +after) < 2 * Math.min(+before, +after);
  const all = others.flatMap(({ comparison }) => comparison.differences).filter((each) => !isSlight(each));
  const isBrief = others.length === 1 && all.length <= MOST_SPELT_OUT;
  const names = distinct(all, (each) => (isBrief ? briefly(each) : each.label));
  const shown =
    names.length > MOST_NAMED + 1
      ? [...names.slice(0, MOST_NAMED), `and ${names.length - MOST_NAMED} more, listed below`]
      : names;
  return names.length > 0
    ? [{ kind: 'notice', tone: 'warning', heading: 'Not like for like', text: `${shown.join('; ')}.` }]
    : [];
}

/** "Cannot tell" says how to find out. */
function noiseBlocks({ cells, followUp }: SessionComparison): Block[] {
  const frame = cells.find(({ variant, metric }) => variant === 'frame' && metric === 'total');
  if (!followUp || frame?.verdict !== 'noisy') return [];
  return prose(
    frame.ratioLow === null ? frame.reason : 'The frames vary too much. Trace more of them, or on a quieter machine.',
  );
}

function countLine({ comparison: { cells, counts, unmatched, tolerance } }: Compared): string {
  const words = { ...VERDICTS, unchanged: `unchanged within ${formatPercent(tolerance)}` };
  const tally = (Object.keys(words) as ChangeVerdict[]).map((verdict) => `${counts[verdict]} ${words[verdict]}`);
  return `${counted(cells.length, 'result')} in both: ${tally.join(', ')}. ${unmatched.length} in one only.`;
}

/** Each sentence comes once, after the names of its sessions unless it holds for them all. */
function sentencesOf(others: readonly Compared[], own: (session: Compared) => string[]): string[] {
  return distinct(others.flatMap(own), (sentence) => sentence).map((sentence) => {
    const names = others.filter((session) => own(session).includes(sentence)).map(({ name }) => name);
    return names.length < others.length ? `${listed(names)}: ${sentence}` : sentence;
  });
}

function bodyBlocks(compared: SideBySide, reader: Reader, all: boolean): Block[] {
  const { others } = compared;
  const notes = sentencesOf(others, ({ comparison }) => comparison.notes);
  const [{ comparison }] = others as [Compared];
  const followUp = others.length === 1 && comparison.followUp ? followUpBlocks(comparison, comparison.followUp) : [];
  const noise = others.length === 1 ? noiseBlocks(comparison) : [];
  const charts = chartBlocks(compared, reader, followUp);
  if (reader.output === 'window') {
    const details = [...differenceBlocks(compared), ...list(notes, { title: 'What limits the answer' })];
    return [...noise, ...unlikeNotice(compared), ...charts, { kind: 'slot', name: 'results' }, ...folded(details)];
  }
  return [
    ...differenceBlocks(compared),
    ...noise,
    ...charts,
    ...changeBlocks(compared, reader, all),
    ...others.flatMap((session) => reasonBlocks(session, others.length > 1, all)),
    ...prose(...sentencesOf(others, (session) => [countLine(session)]), ...notes),
  ];
}

/** `compared` is the set's `sideBySide`. The window fills the slots "sessions" and "results". */
export function comparisonBlocks(
  set: Pick<ComparisonSet, 'sessions'>,
  compared: SideBySide | null,
  reader: Reader,
  { gate, all = false }: ReportOptions = {},
): Block[] {
  return [
    ...answer(setAnswer(set, compared)),
    { kind: 'slot', name: 'sessions' },
    ...(compared ? bodyBlocks(compared, reader, all) : []),
    ...prose(gate && `--fail-over ${formatPercent(gate.limit)} ${GATE_WORDS[gate.outcome]}. ${gate.reasons.join(' ')}`),
  ];
}
