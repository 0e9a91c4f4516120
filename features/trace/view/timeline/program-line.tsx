import type { ReactNode } from 'react';
import type { Trace } from '~/core/session/trace';
import { ReplayButton } from '~/features/replay/view/buttons';
import { choose } from '~/renderer/choices';
import { isTracing, useShared } from '~/renderer/shared-state';
import { commandLine, exitText, shortCommandLine } from '../../analysis/wording';
import { TraceAgainButton } from '../launch/trace-again-button';

function showOutput(): void {
  choose({ view: 'tables' });
  requestAnimationFrame(() => document.querySelector<HTMLElement>('.program-output')?.focus());
}

export function ProgramLine({ trace }: { trace: Trace }): ReactNode {
  const live = useShared(isTracing);
  const printed = useShared(({ output }) => Boolean(output?.pieces.length));
  const { exit, settings, window } = trace;
  const outcome = exit || !window ? exitText(exit) : 'ran on';
  return (
    <div className="program">
      <h1 title={commandLine(settings.command)}>{shortCommandLine(settings.command) || 'The program'}</h1>
      <span className={exit && exit.code !== 0 ? 'alarm' : 'soft'}>{live ? 'is running' : outcome}</span>
      {printed && (
        <button className="link" onClick={showOutput}>
          Its output
        </button>
      )}
      <span className="spacer" />
      {trace.capture?.state === 'captured' && <ReplayButton label={`Replay frame ${trace.capture.frame}…`} />}
      <TraceAgainButton />
    </div>
  );
}
