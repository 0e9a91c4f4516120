import type { ReactNode } from 'react';
import type { Trace } from '~/core/session/trace';
import { withControlNames } from '~/core/diagnostics/controls';
import { untimedCauses } from '~/core/session/trace/header';
import { counted, withCommas } from '~/core/text';
import { ReplayButton } from '~/features/replay/view/buttons';
import { choose } from '~/renderer/choices';
import { Tip } from '~/renderer/parts/tip';
import { isTracing, useShared } from '~/renderer/shared-state';
import type { Outline } from '../../analysis/timeline/model';
import { commandLine, exitText, shortCommandLine } from '../../analysis/wording';
import { TraceAgainButton } from '../launch/trace-again-button';
import { useTimeline } from './store';

function showOutput(): void {
  choose({ view: 'tables' });
  requestAnimationFrame(() => document.querySelector<HTMLElement>('.program-output')?.focus());
}

/** Gives a few words and their note. */
function missingWords(trace: Trace, { commands: { enqueued, shown }, untimed }: Outline): [mark: string, note: string] {
  const { deviceTimes } = trace.settings;
  if (shown === 0) {
    return [
      'No device times',
      `${deviceTimes === 'off' ? 'They were off' : 'The trace has none'}, so there are no queue tracks.`,
    ];
  }
  const count = `The queues show ${withCommas(shown)} of ${counted(enqueued, 'command')}.`;
  if (untimed?.isTail) return ['Last commands untimed', `${count} The trace ended before it had times for the rest.`];
  return deviceTimes === 'sampled' && untimedCauses(trace).length === 0
    ? ['Commands are sampled', `${count} Tiny ones are only sampled, so a gap need not be idle.`]
    : ['Commands are missing', `${count} The rest have no sound times, so a gap need not be idle.`];
}

/** Says so if the queues' lanes lack commands, since a gap would be taken for an idle device. */
function MissingCommands({ trace, live }: { trace: Trace; live: boolean }): ReactNode {
  const outline = useTimeline((state) => state.outline);
  // A running program always has commands whose times are still to come.
  if (!outline || outline.commands.shown === outline.commands.enqueued || (live && outline.untimed?.isTail))
    return null;
  const [mark, note] = missingWords(trace, outline);
  const cause = trace.notes.find(({ kind }) => kind === 'no-device-times')?.text;
  return (
    <>
      <span className="soft">{mark}</span>
      <Tip about="the queues">{cause ? `${note}\n${withControlNames(cause)}` : note}</Tip>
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
      <MissingCommands trace={trace} live={live} />
      {trace.capture?.state === 'captured' && <ReplayButton label={`Replay frame ${trace.capture.frame}…`} />}
      <TraceAgainButton />
    </div>
  );
}
