// A session as sections of sentences, tables and charts, which the terminal, Markdown and HTML share.
import { answer, list, shownIn, type Fact, type Section } from '~/core/report/blocks';
import type { FeatureReport } from '~/core/report/feature';
import { marksLegend } from '~/core/report/results';
import type { Reader } from '~/core/report/reader';
import { skipNotes } from '~/core/results/skipped';
import type { Session } from '~/core/session/schema';
import { REPORTS } from '~/features/reports';

/** Any section may have no blocks. One with no title follows on from the last. */
export interface Report {
  facts: Fact[];
  findings: Section[];
  body: Section[];
  conditions: Section[];
  skipped: Section;
  marks: Section;
}

export function reportOf(session: Session, reader: Reader): Report {
  const sections = REPORTS.flatMap(({ place = 'body', section }) => {
    const found = section(session, reader);
    return found ? { ...found, place, blocks: shownIn(reader.output, found.blocks) } : [];
  });
  const at = (wanted: FeatureReport['place']): Section[] => sections.filter(({ place }) => place === wanted);
  const warnings = sections.find(({ warningsLeft }) => warningsLeft)?.warningsLeft ?? session.warnings;
  const { skipped, results } = session.trace ? { skipped: [], results: [] } : session;
  const nothing = !session.trace && results.length === 0;
  // A sweep's own section lists its failures.
  const skips = skipNotes(skipped.filter(({ experiment }) => experiment !== 'kernel')).map(
    ({ cells, kind, reason }) => `${kind === 'failed' ? 'FAILED ' : ''}${cells}: ${reason}`,
  );
  return {
    facts: REPORTS.flatMap(({ facts }) => facts?.(session, warnings) ?? []),
    findings: at('findings'),
    body: [{ title: '', blocks: answer(nothing && 'Nothing was measured.') }, ...at('lead'), ...at('body')],
    conditions: at('conditions'),
    skipped: { title: 'Skipped', blocks: list(skips) },
    marks: { title: 'Marks', blocks: list(marksLegend(results)) },
  };
}
