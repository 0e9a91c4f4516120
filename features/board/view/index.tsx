import './board.css';
import type { ReactNode } from 'react';
import { Segmented } from '~/renderer/parts/segmented';
import { useMachineName } from '~/renderer/shared-state';
import type { View } from '~/renderer/view';
import { ComparisonPage } from '~/features/governor/view/comparison-page';
import { DvfsPage } from '~/features/dvfs/view';
import { LivePage, RecordedPage } from './board-page';
import { listsBoard, PAGES, type Page } from './page-list';
import { usePage } from './pages';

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
      {pages.length > 1 && (
        <div className="row page-picker">
          <Segmented<Page> label="Board" options={options} value={page} onChange={setPage} />
        </div>
      )}
      <Shown />
    </>
  );
}

export const views: View[] = [
  { id: 'board', title: 'Board', fits: ({ session, liveBoard }) => listsBoard(session, liveBoard), Body },
];
