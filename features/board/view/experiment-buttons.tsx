import type { ReactNode } from 'react';
import { CompareButton } from '~/features/governor/view/compare-button';
import { useCanRun } from '~/renderer/settings/store';
import { measureDvfs } from './pages';

const DVFS_HELP = 'Shows how the clocks answer a burst of work, and a long one';

/** Each opens a tab, whose Board view has a page for its results. */
export function ExperimentButtons(): ReactNode {
  return (
    <>
      <button disabled={!useCanRun()} title={DVFS_HELP} onClick={measureDvfs}>
        Run the DVFS experiment
      </button>
      <CompareButton />
    </>
  );
}
