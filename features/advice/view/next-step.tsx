import { DoctorButton } from '~/renderer/shell/doctor-button';
import type { ReactNode } from 'react';
import type { Finding } from '../analysis/finding';
import { choose } from '~/renderer/choices';
import { CompareButton } from '~/features/governor/view/compare-button';
import { showBoardPage, type Page as BoardPage } from '~/features/board/view/pages';
import { TuneButton } from '~/features/kernel/view/tune-button';

function show(id: string, page: string | undefined): void {
  if (id === 'board' && page) showBoardPage(page as BoardPage);
  else choose({ view: id });
}

export function NextStep({ next }: { next: NonNullable<Finding['next']> }): ReactNode {
  if (next.to === 'workbench') return <TuneButton object={next.kernel} call={next.call} />;
  if (next.to === 'doctor') return <DoctorButton />;
  if (next.to === 'governor-comparison') return <CompareButton />;
  return (
    <button onClick={() => show(next.id, next.page)}>
      Show in {next.id.replace(/^./, (first) => first.toUpperCase())}
    </button>
  );
}
