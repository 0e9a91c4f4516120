import type { ReactNode } from 'react';
import { isGovernable, type GovernorState } from '~/core/governor';
import { governorObstacle } from '~/core/ipc';
import { COMMANDS } from '~/core/menus';
import { bridge } from '~/renderer/bridge';
import { Switch } from '~/renderer/parts/switch';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';

/** The code of the warning that something else has changed what is held. */
export const UNDONE = 'governor-undone';

const HELP = `Pins every CPU, the GPU and the memory controller at its top clock, until you quit (${COMMANDS.performance.keys})`;

/** "On" is said only when all that the switch covers is pinned. */
function statusOf({ held, outcomes, warnings }: GovernorState): { status: string; alarm: boolean } {
  const choices = Object.values(held.governors ?? {});
  if (!held.performance) return { status: choices.length > 0 ? 'Set by hand' : 'Off', alarm: false };
  const domains = outcomes.filter(({ id }) => !(id in held));
  if (!domains.some(({ applied }) => applied)) return { status: 'No effect', alarm: true };
  if (warnings.some(({ code }) => code === UNDONE)) return { status: 'Undone', alarm: true };
  const whole = domains.every(({ applied }) => applied) && choices.every((name) => name === 'performance');
  return { status: whole ? 'On' : 'Partly on', alarm: !whole };
}

export function PerformanceSwitch(): ReactNode {
  const governors = useShared((state) => state.governors);
  const pending = useShared((state) => state.pending);
  const obstacle = useShared(governorObstacle);
  const measuring = useIsMeasuring();
  const byRun = useShared(({ session }) => session?.status === 'running' && session.settings.governor !== null);
  const on = governors.held.performance === true;
  const hasGovernors = useShared(({ liveBoard }) => liveBoard?.domains.some(isGovernable));
  if (!hasGovernors && !on) return null;
  let shown = statusOf(governors);
  if (pending?.slow) shown = { status: 'Authorising…', alarm: false };
  else if (measuring && byRun) shown = { status: 'Set by the run', alarm: false };
  else if (obstacle && !measuring && !on) shown = { status: 'Unavailable', alarm: false };
  const details = governors.outcomes.map(({ label, detail }) => `${label}: ${detail}`);
  return (
    <Switch
      label="Performance"
      on={on}
      {...shown}
      help={[obstacle ?? HELP, ...details].join('\n')}
      busy={pending !== null && Boolean(pending.change.performance) !== on}
      disabled={obstacle !== null}
      onChange={(wanted) => void bridge.call('performance', { on: wanted })}
    />
  );
}
