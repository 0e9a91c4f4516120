import { reportOf } from '../report';
import type { Fact, Section } from '~/core/report/blocks';
import type { Session } from '~/core/session/schema';
import { blockText, factLines } from './blocks';

const ROOM = { rows: 30, nameCharacters: 40 };
const LABEL_COLUMNS = 9;

function sectionText({ title, blocks }: Section): string[] {
  const heading = title && blocks.length > 0 ? [`${title}\n${'-'.repeat(title.length)}`] : [];
  return [...heading, ...blocks.map(blockText)];
}

/** A whole session for a terminal. `file` holds it, if that is known. */
export function textReport(session: Session, file?: string): string {
  const { facts, findings, body, conditions, skipped, marks } = reportOf(session, { output: 'text', room: ROOM, file });
  const titled: Fact[] = session.title ? [['Title', session.title], ...facts] : facts;
  // With no findings before it, a trace's one view needs no heading.
  const isBare = session.trace && findings.every(({ blocks }) => blocks.length === 0);
  const views = isBare ? body.map((view) => ({ ...view, title: '' })) : body;
  const header = factLines(titled, '', LABEL_COLUMNS).join('\n');
  return [header, ...[...findings, ...views, ...conditions, skipped, marks].flatMap(sectionText)].join('\n\n');
}
