import './compare.css';
import { useMemo, type ReactNode } from 'react';
import { SiteLink } from '~/features/source/view/site-link';
import { shortSiteText } from '~/features/trace/analysis/sites/wording';
import { TraceAgainButton } from '~/features/trace/view/launch/trace-again-button';
import { bridge } from '~/renderer/bridge';
import { choose, useChoice } from '~/renderer/choices';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { Notice } from '~/renderer/parts/notice';
import type { TableHooks } from '~/renderer/parts/report-table';
import { Segmented } from '~/renderer/parts/segmented';
import { useShared } from '~/renderer/shared-state';
import type { View } from '~/renderer/view';
import { EMPTY_SET, type SetSessions } from '../analysis/comparison-set';
import { sideBySide } from '../analysis/side-by-side';
import { comparisonBlocks } from '../report';
import { EmptySet } from './empty-set';
import { ExportButton, ExportDialog } from './export-dialog';
import { ResultsPanel } from './results-panel';
import { SessionsPanel } from './sessions-panel';
import { fitsCompare, hasSet, SUBJECT_CHOICE, useBeforeAndAfter, type Subject } from './store';

const SUBJECTS = { again: 'Before and after', set: 'Other sessions' };

function Problems({ problems }: { problems: string[] }): ReactNode {
  if (problems.length === 0) return null;
  const dismiss = <button onClick={() => void bridge.call('dismissCompareProblems', null)}>Dismiss</button>;
  return (
    <Notice tone="problem" title="Not added" action={dismiss}>
      {problems.join('\n')}
    </Notice>
  );
}

interface Props extends TableHooks {
  set: SetSessions;
  /** These stand beside the answer. */
  buttons: ReactNode;
  children?: ReactNode;
}

function Comparison({ set, buttons, children, renderCell }: Props): ReactNode {
  const compared = useMemo(() => sideBySide(set), [set]);
  const [answer, ...blocks] = comparisonBlocks(set, compared, useReader());
  const results = compared && <ResultsPanel compared={compared} />;
  return (
    <>
      <div className="compare-head">
        <Blocks blocks={[answer!]} />
        <div className="row">{buttons}</div>
      </div>
      <Blocks blocks={blocks} slots={{ sessions: children, results }} renderCell={renderCell} />
    </>
  );
}

function BeforeAndAfter(): ReactNode {
  const set = useBeforeAndAfter();
  const lines = useShared(({ session }) => session?.trace?.lines);
  if (!set) return <h1 className="answer soft">Comparing…</h1>;
  const buttons = (
    <>
      <ExportButton />
      <TraceAgainButton />
    </>
  );
  // Only the later trace's lines and findings have rows with an id, and somewhere to lead.
  const linked: TableHooks['renderCell'] = (content, { row: { id }, column }) => {
    const site = column === 'line' && lines?.find((line) => line.site && shortSiteText(line.site) === id)?.site;
    if (site) return <SiteLink site={site}>{content}</SiteLink>;
    if (column !== 'finding' || !id) return content;
    return (
      <button className="link" onClick={() => choose({ view: 'overview' })}>
        {content}
      </button>
    );
  };
  return <Comparison set={set} buttons={buttons} renderCell={linked} />;
}

function Gathered(): ReactNode {
  const set = useShared((state) => state.comparisonSet ?? EMPTY_SET);
  const problems = <Problems problems={set.problems} />;
  if (set.sessions.length === 0) {
    return (
      <>
        <EmptySet reading={set.reading} />
        {problems}
      </>
    );
  }
  return (
    <Comparison set={set} buttons={set.sessions.some(({ comparison }) => comparison) && <ExportButton />}>
      {problems}
      <SessionsPanel set={set} />
    </Comparison>
  );
}

function Body(): ReactNode {
  const [isAgain, hasOthers] = [useShared(({ session }) => session?.earlier !== undefined), useShared(hasSet)];
  const subjects: Subject[] = isAgain ? (hasOthers ? ['again', 'set'] : ['again']) : ['set'];
  const [subject, pick] = useChoice(SUBJECT_CHOICE, subjects, subjects[0]!);
  return (
    <>
      {subjects.length > 1 && (
        <div className="row">
          <Segmented label="Comparison" options={SUBJECTS} value={subject} onChange={pick} />
        </div>
      )}
      {subject === 'again' ? <BeforeAndAfter /> : <Gathered />}
      <ExportDialog of={subject} />
    </>
  );
}

export const views: View[] = [
  {
    id: 'compare',
    title: 'Compare',
    fits: fitsCompare,
    // The overview says why a trace is empty.
    leads: ({ session, origin }) => Boolean(session?.earlier && session.trace.calls.length && origin?.source === 'run'),
    exports: true,
    Body,
  },
];
