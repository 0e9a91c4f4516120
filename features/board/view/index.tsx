import './board.css';
import type { ReactNode } from 'react';
import { Segmented } from '~/renderer/parts/segmented';
import { useMachineName } from '~/renderer/shared-state';
import type { View } from '~/renderer/view';
import { CompareButton } from '~/features/governor/view/compare-button';
import { ComparisonPage } from '~/features/governor/view/comparison-page';
import { DvfsPage } from '~/features/dvfs/view';
import { LivePage, RecordedPage } from './board-page';
import { PAGES, usePage, type Page } from './pages';

const BODIES: Record<Page, () => ReactNode> = {
  live: LivePage,
  session: RecordedPage,
  dvfs: DvfsPage,
  comparison: ComparisonPage,
};

function Body(): ReactNode {
  const { pages, page, setPage } = usePage();
  const Shown = BODIES[page];
  const captions = { ...PAGES, live: `${useMachineName()}, ${PAGES.live}` };
  const options = Object.fromEntries(pages.map((name) => [name, captions[name]]));
  return (
    <>
      <div className="row page-picker">
        <Segmented<Page> label="Board" options={options} value={page} onChange={setPage} />
        <span className="spacer" />
        {page === 'live' && <CompareButton />}
      </div>
      <Shown />
    </>
  );
}

export const views: View[] = [{ id: 'board', title: 'Board', fits: () => true, Body }];
