import { useState, type ReactNode } from 'react';
import { worded } from '~/core/diagnostics/warnings';
import { governorObstacle } from '~/core/ipc';
import { bridge } from '~/renderer/bridge';
import { useDiagnosticReader, useShared } from '~/renderer/shared-state';
import { Banner } from '~/renderer/shell/banner';
import { RetryRestoreButton } from './governor-controls';
import { UNDONE } from './performance-switch';

/** Give it its text as a key, so that other news shows again. */
function Dismissable({ title, text, action }: { title?: string; text: string; action?: ReactNode }): ReactNode {
  const [dismissed, setDismissed] = useState(false);
  if (dismissed) return null;
  return (
    <Banner
      tone="warning"
      title={title ?? 'Governors'}
      isTitleSaid={!title}
      action={
        <>
          {action}
          <button onClick={() => setDismissed(true)}>Dismiss</button>
        </>
      }
    >
      {text}
    </Banner>
  );
}

/** What stands between the governors that the user asked for and those in force. */
export function GovernorBanners(): ReactNode {
  const { held, outcomes, warnings } = useShared((state) => state.governors);
  const reader = useDiagnosticReader();
  const waiting = useShared(({ pending }) => pending?.slow);
  const locked = useShared(governorObstacle) !== null;
  const missed = outcomes
    .filter(({ applied }) => !applied)
    .map(({ label, detail }) => `${label}: ${detail}`)
    .join('\n');
  const again = (
    <button disabled={locked} onClick={() => void bridge.call('hold', held)}>
      Set again
    </button>
  );
  return (
    <>
      {waiting && (
        <Banner tone="note" title="Waiting for authorisation">
          Changing governors takes root. Answer the password prompt, or cancel it to leave them as they are.
        </Banner>
      )}
      {worded(warnings, reader).map(({ code, message }) =>
        code === UNDONE ? (
          <Banner key={message} tone="problem" title="Governors changed back" isTitleSaid action={again}>
            {message}
          </Banner>
        ) : (
          <Dismissable
            key={message}
            text={message}
            action={code === 'governor-restore-failed' && <RetryRestoreButton />}
          />
        ),
      )}
      {missed && <Dismissable key={missed} title="Not everything could be set" text={missed} />}
    </>
  );
}
