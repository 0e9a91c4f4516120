// What a measuring command prints when it has ended: the answers and the next command, on one screen.
import type { Fact } from '~/core/report/blocks';
import type { SummaryParts, SummaryRoom } from '~/core/report/feature';
import type { Session } from '~/core/session/schema';
import { printable } from '~/core/text';
import { REPORTS } from '~/features/reports';
import { blocksText } from './blocks';
import { paragraph } from './layout';

/** A screen has 40 lines, which also hold the progress before the summary, and the saved file's name after it. */
const MOST_LINES = 34;
const TITLE_COLUMNS = 12;

const ROOMS: SummaryRoom[] = [
  { findings: 3, rows: 3, first: 'whole' },
  { findings: 3, rows: 3, first: 'evidence' },
  { findings: 3, rows: 3, first: 'verdict' },
  { findings: 2, rows: 2, first: 'verdict' },
  { findings: 1, rows: 1, first: 'verdict' },
];

const KEEP = {
  trace: 'to keep the evidence, the tables and the timeline, put "-o app.clgauge" before "--".',
  run: 'add "-o FILE" to keep the tables, or "--full" to print them.',
};

function firstSentence(text: string): string {
  return text.split(/(?<=\.) (?=[A-Z])/)[0]!;
}

/** The sentences that the sections open with, each under its section's title. */
function sectionAnswers(session: Session): string {
  const answers = REPORTS.filter(({ summary }) => !summary).flatMap(({ section }): Fact[] => {
    const found = section(session, { output: 'text' });
    const opening = found?.blocks.find((block) => block.kind === 'text' && block.isAnswer);
    return found && opening?.kind === 'text' ? [[found.title, opening.lines.map(firstSentence).join(' ')]] : [];
  });
  return answers
    .map(([title, text]) => paragraph(`${title}:`.padEnd(TITLE_COLUMNS - 1) + ` ${text}`, ' '.repeat(TITLE_COLUMNS)))
    .join('\n');
}

/** A command is never wrapped, so that it can be copied. */
function nextLines(next: readonly Fact[]): string[] {
  const columns = Math.max(...next.map(([command]) => printable(command).length + 2));
  return next.map(
    ([command, purpose], at) => `${at === 0 ? 'Next:' : '     '} ${printable(command).padEnd(columns)}# ${purpose}`,
  );
}

function summaryIn(session: Session, answers: string, room: SummaryRoom): { body: string[]; ending: string[] } {
  const parts = REPORTS.map(({ summary }) => summary?.(session, room) ?? {});
  const all = <Key extends keyof SummaryParts>(key: Key): NonNullable<SummaryParts[Key]> =>
    parts.flatMap((each): unknown[] => each[key] ?? []) as NonNullable<SummaryParts[Key]>;
  const caveats = all('caveats').map((text) => paragraph(`Note: ${text}`, '      '));
  const paragraphs = [blocksText(all('answers')), answers, blocksText(all('findings')), blocksText(all('details'))];
  const next = nextLines(all('next'));
  const keep =
    room.file === undefined ? [`${next.length > 0 ? 'Also' : 'Next'}: ${KEEP[session.trace ? 'trace' : 'run']}`] : [];
  const linesOf = (texts: string[], between: string): string[] => texts.filter(Boolean).join(between).split('\n');
  return { body: linesOf(paragraphs, '\n\n'), ending: linesOf([...caveats, ...next, ...keep], '\n') };
}

/** `file` holds the session, if it is saved. The warnings have been printed by then. */
export function textSummary(session: Session, file?: string, trace?: string): string {
  const answers = sectionAnswers(session);
  const warnings = session.warnings.filter(({ code }) => !(session.trace && code === 'cpu-device'));
  let [body, ending]: string[][] = [[], []];
  for (const room of ROOMS) {
    ({ body, ending } = summaryIn(session, answers, { ...room, file, trace }));
    if (body.length + ending.length + warnings.length < MOST_LINES) break;
  }
  return [...body!, '', ...ending!].join('\n');
}
