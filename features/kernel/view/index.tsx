import './kernels.css';
import type { ReactNode } from 'react';
import { resultsOf } from '~/core/results/select';
import { workbenchAnswer } from '../analysis/answer';
import type { MeasuredSession } from '~/core/session/schema';
import { Segmented } from '~/renderer/parts/segmented';
import type { View } from '~/renderer/view';
import { PAGES, usePage, type Page } from './pages';
import { report as fill } from '~/features/fill/report';
import { report as image } from '~/features/image/report';
import { ExperimentPage } from '~/features/run/view/experiment-page';
import type { Headline } from '~/core/report/feature';
import { SweepButtons, WorkbenchPage } from './workbench-page';

const BODIES: Record<Page, () => ReactNode> = {
  fill: () => <ExperimentPage report={fill.experiment} />,
  image: () => <ExperimentPage report={image.experiment} />,
  workbench: WorkbenchPage,
};

function Body(): ReactNode {
  const [page, setPage] = usePage();
  const Shown = BODIES[page];
  return (
    <>
      <div className="row page-picker kernels-bar">
        <Segmented<Page> label="Kernels" options={PAGES} value={page} onChange={setPage} />
        <span className="spacer" />
        {page === 'workbench' && <SweepButtons />}
      </div>
      <Shown />
    </>
  );
}

function headline(session: MeasuredSession): Headline | undefined {
  if (session.kind !== 'sweep' || !session.workbench?.best)
    return fill.experiment.headline?.(session) ?? image.experiment.headline?.(session);
  const { kernel, best } = session.workbench;
  const [result] = resultsOf(session, { experiment: 'kernel', variant: best.variant });
  const caption = `${kernel} at its best, ${best.variant}`;
  return result && { result, caption, colour: 'compute', answer: workbenchAnswer(session) };
}

export const views: View[] = [
  {
    id: 'kernels',
    title: 'Kernels',
    fits: () => true,
    leads: ({ session }) => session?.kind === 'sweep',
    Body,
    headline,
  },
];
