// A comparison as a file, for the command line and the window alike.
import { shownIn, type Fact } from '~/core/report/blocks';
import { anonymousSession } from '~/outputs/anonymous/session';
import { cleanersOf, LEFT_OUT } from '~/outputs/anonymous/prose';
import { htmlPage } from '~/outputs/html/page';
import { line, factsText, piecesOf } from '~/outputs/markdown/pieces';
import { blocksText } from '~/outputs/text/blocks';
import { listed } from '~/core/text';
import { formatDate } from '~/core/units/date';
import { compareSessions } from './analysis/compare';
import type { ComparedSession, SetSessions } from './analysis/comparison-set';
import type { Digest } from './analysis/digest';
import { sideBySide } from './analysis/side-by-side';
import type { SessionComparison } from './analysis/types';
import { comparisonBlocks, type ReportOptions } from './report';

function unidentified(digest: Digest): Digest {
  return { ...digest, session: anonymousSession(digest.session, (variant) => variant, true) };
}

/** The verdicts stay those of the whole sessions. The texts that come from a session are taken from cleaned copies. */
function unidentifiedComparison(
  comparison: SessionComparison,
  before: readonly Digest[],
  after: readonly Digest[],
): SessionComparison {
  const clean = compareSessions(before.map(unidentified), after.map(unidentified));
  const differences = comparison.differences.map(
    ({ kind, label }) =>
      clean.differences.find((each) => each.label === label) ?? { kind, label, before: LEFT_OUT, after: LEFT_OUT },
  );
  return { ...comparison, differences, unmatched: clean.unmatched };
}

/** The same set without arguments, host names, folders and source. `digestsOf` gives a slot's session and its repeats. */
export function unidentifiedSet(set: SetSessions, digestsOf: (slot: number) => readonly Digest[]): SetSessions {
  const sessions = set.sessions.map(({ name, comparison, ...rest }): ComparedSession => {
    const own = digestsOf(rest.slot);
    const { caption } = cleanersOf(own[0]!.session, true);
    return {
      ...rest,
      name: caption(name),
      title: caption(rest.title),
      comparison: comparison && unidentifiedComparison(comparison, digestsOf(set.baseline!), own),
    };
  });
  return { sessions, baseline: set.baseline };
}

function sessionFacts({ sessions, baseline }: SetSessions): Fact[] {
  return sessions.map(({ slot, name, title, subject, startedAt, device, refusal }) => {
    const when = formatDate(startedAt);
    const about = [name, title !== name && title, subject, when, device, refusal].filter(Boolean).join(' · ');
    return [slot === baseline ? 'Baseline' : 'Compared', about];
  });
}

export function comparisonDocument(
  set: SetSessions,
  output: 'text' | 'markdown' | 'html',
  options: ReportOptions = {},
): string {
  const all = options.all || output === 'html';
  const blocks = shownIn(output, comparisonBlocks(set, sideBySide(set), { output }, { ...options, all }));
  if (output === 'text') return `${blocksText(blocks)}\n`;
  const title = `Comparison of ${listed(set.sessions.map(({ name }) => name))}`;
  if (output === 'html') {
    const versions = listed([...new Set(set.sessions.map(({ clgauge }) => clgauge))]);
    return htmlPage({ title, facts: sessionFacts(set), sections: [{ title: '', blocks }], measuredWith: versions });
  }
  const pieces = blocks.flatMap(piecesOf).map(({ text }) => text);
  const closing = 'Measured with clgauge. `clgauge compare --format html` gives every result, with charts.';
  return `${[`# ${line(title)}`, factsText(sessionFacts(set)), ...pieces, '---', closing].join('\n\n')}\n`;
}
