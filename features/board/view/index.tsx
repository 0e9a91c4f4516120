import './board.css';
import type { ReactNode } from 'react';
import { Segmented } from '~/renderer/parts/segmented';
import { useCanRun } from '~/renderer/settings/store';
import { useMachineName } from '~/renderer/shared-state';
import type { View } from '~/renderer/view';
import { CompareButton } from '~/features/governor/view/compare-button';
import { ComparisonPage } from '~/features/governor/view/comparison-page';
import { DvfsPage } from '~/features/dvfs/view';
import { LivePage, RecordedPage } from './board-page';
import { PAGES, type Page } from './page-list';
import { measureDvfs, usePage } from './pages';

const BODIES: Record<Page, () => ReactNode> = {
  live: LivePage,
  session: RecordedPage,
  dvfs: DvfsPage,
  comparison: ComparisonPage,
};

function Experiments(): ReactNode {
  return (
    <>
      <button disabled={!useCanRun()} title="Shows how the clocks answer a burst of work, and a long one" onClick={measureDvfs}>
        Run the DVFS experiment
      </button>
      <CompareButton />
    </>
  );
}

function Body(): ReactNode {
  const { pages, page, setPage } = usePage();
  const Shown = BODIES[page];
  const captions = { ...PAGES, live: `${useMachineName()}, ${PAGES.live}` };
  const options = Object.fromEntries(pages.map((name) => [name, captions[name]]));
  return (
    <>
      <div className="row page-picker">
        {pages.length > 1 && <Segmented<Page> label="Board" options={options} value={page} onChange={setPage} />}
        <span className="spacer" />
        {page === 'live' && <Experiments />}
      </div>
      <Shown />
    </>
  );
}

export const views: View[] = [{ id: 'board', title: 'Board', fits: () => true, Body }];
