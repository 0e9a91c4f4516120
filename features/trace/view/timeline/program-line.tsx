import type { ReactNode } from 'react';
import type { Trace } from '~/core/session/trace';
import { withControlNames } from '~/core/diagnostics/controls';
import { untimedCauses } from '~/core/session/trace/header';
import { counted, withCommas } from '~/core/text';
import { ReplayButton } from '~/features/replay/view/buttons';
import { choose } from '~/renderer/choices';
import { Tip } from '~/renderer/parts/tip';
import { isTracing, useShared } from '~/renderer/shared-state';
import { commandLine, exitText, shortCommandLine } from '../../analysis/wording';
import { TraceAgainButton } from '../launch/trace-again-button';
import { useTimeline } from './store';

function showOutput(): void {
  choose({ view: 'tables' });
  requestAnimationFrame(() => document.querySelector<HTMLElement>('.program-output')?.focus());
}

/** Says so if the queues' lanes lack commands, since a gap would be taken for an idle device. */
function MissingCommands({ trace }: { trace: Trace }): ReactNode {
  const { enqueued = 0, shown = 0 } = useTimeline((state) => state.outline?.commands) ?? {};
  if (shown === enqueued) return null;
  const { deviceTimes } = trace.settings;
  const isSampled = deviceTimes === 'sampled' && untimedCauses(trace).length === 0;
  const why = isSampled ? 'Tiny ones are only sampled' : 'The rest have no sound times';
  const cause = trace.notes.find(({ kind }) => kind === 'no-device-times')?.text;
  const [mark, note] =
    shown === 0
      ? [
          'No device times',
          `${deviceTimes === 'off' ? 'They were off' : 'The trace has none'}, so there are no queue tracks.`,
        ]
      : [
          isSampled ? 'Commands are sampled' : 'Commands are missing',
          `The queues show ${withCommas(shown)} of ${counted(enqueued, 'command')}. ${why}, so a gap need not be idle.`,
        ];
  return (
    <>
      <span className="soft">{mark}</span>
      <Tip about="the queues">{[note, cause && withControlNames(cause)].filter(Boolean).join('\n')}</Tip>
    </>
  );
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
      <MissingCommands trace={trace} />
      {trace.capture?.state === 'captured' && <ReplayButton label={`Replay frame ${trace.capture.frame}…`} />}
      <TraceAgainButton />
    </div>
  );
}
