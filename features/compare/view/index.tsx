import './compare.css';
import { useMemo, type ReactNode } from 'react';
import { bridge } from '~/renderer/bridge';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { Notice } from '~/renderer/parts/notice';
import { useShared } from '~/renderer/shared-state';
import type { View } from '~/renderer/view';
import { EMPTY_SET } from '../analysis/comparison-set';
import { sideBySide } from '../analysis/side-by-side';
import { comparisonBlocks } from '../report';
import { EmptySet } from './empty-set';
import { ResultsPanel } from './results-panel';
import { SessionsPanel } from './sessions-panel';

function Problems({ problems }: { problems: string[] }): ReactNode {
  if (problems.length === 0) return null;
  const dismiss = <button onClick={() => void bridge.call('dismissCompareProblems', null)}>Dismiss</button>;
  return (
    <Notice tone="problem" title="Not added" action={dismiss}>
      {problems.join('\n')}
    </Notice>
  );
}

function Body(): ReactNode {
  const set = useShared((state) => state.comparisonSet ?? EMPTY_SET);
  const compared = useMemo(() => sideBySide(set), [set]);
  const reader = useReader();
  const isEmpty = set.sessions.length === 0;
  const sessions = (
    <>
      {isEmpty && <EmptySet reading={set.reading} />}
      <Problems problems={set.problems} />
      {!isEmpty && <SessionsPanel set={set} />}
    </>
  );
  if (isEmpty) return sessions;
  const results = compared && <ResultsPanel compared={compared} />;
  return <Blocks blocks={comparisonBlocks(set, compared, reader)} slots={{ sessions, results }} />;
}

export const views: View[] = [{ id: 'compare', title: 'Compare', fits: () => true, Body }];
