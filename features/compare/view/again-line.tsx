import type { ReactNode } from 'react';
import { Figures } from '~/renderer/parts/answer';
import { useShared } from '~/renderer/shared-state';
import { showCompare, useBeforeAndAfter } from './store';

function Line(): ReactNode {
  const answer = useBeforeAndAfter()?.sessions[1]?.comparison?.answer ?? '';
  return (
    <p>
      <Figures>{answer}</Figures>{' '}
      <button className="link" onClick={() => showCompare('again')}>
        Before and after
      </button>
    </p>
  );
}

/** How the trace on show stands to the one that it repeated, if it did. */
export function AgainLine(): ReactNode {
  return useShared(({ session }) => session?.earlier !== undefined) && <Line />;
}
