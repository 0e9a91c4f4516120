import type { ReactNode } from 'react';
import type { Finding } from '../analysis/finding';
import { bridge } from '~/renderer/bridge';
import { choose } from '~/renderer/choices';
import { DoctorButton } from '~/renderer/shell/doctor-button';
import { useCanTrace } from '~/features/trace/view/launch/store';
import { CompareButton } from '~/features/governor/view/compare-button';
import { showBoardPage, type Page as BoardPage } from '~/features/board/view/pages';
import { TuneButton } from '~/features/kernel/view/tune-button';

function show(id: string, page: string | undefined): void {
  if (id === 'board' && page) showBoardPage(page as BoardPage);
  else choose({ view: id });
}

function TryButton({ variable }: { variable: string }): ReactNode {
  return (
    <button
      disabled={!useCanTrace()}
      title={`Traces again with ${variable}`}
      onClick={() => void bridge.call('traceAgain', { edit: true, variable })}
    >
      Try it…
    </button>
  );
}

export function NextStep({ next }: { next: NonNullable<Finding['next']> }): ReactNode {
  if (next.to === 'workbench') return <TuneButton object={next.kernel} call={next.call} />;
  if (next.to === 'trace-again') return <TryButton variable={next.variable} />;
  if (next.to === 'doctor') return <DoctorButton />;
  if (next.to === 'governor-comparison') return <CompareButton />;
  return (
    <button onClick={() => show(next.id, next.page)}>
      Show in {next.id.replace(/^./, (first) => first.toUpperCase())}
    </button>
  );
}
