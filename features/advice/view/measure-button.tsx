import type { ReactNode } from 'react';
import { canMeasureFixes } from '~/core/ipc';
import { nextSeconds } from '../analysis/measure-fixes';
import { COMMANDS } from '~/core/menus';
import { bridge } from '~/renderer/bridge';
import { useShared } from '~/renderer/shared-state';

function measure(): void {
  // The button is about to go, and must not take the focus with it.
  document.querySelector('main')?.focus({ preventScroll: true });
  void bridge.call('measureFixes', null);
}

export function MeasureButton({ again = false }: { again?: boolean }): ReactNode {
  const seconds = useShared(({ session }) => session && nextSeconds(session));
  if (!useShared(canMeasureFixes)) return null;
  return (
    <button className="small" title={`Times the possible fixes${seconds ? ` for up to ${seconds} s` : ''} (${COMMANDS['measure-fixes'].keys})`} onClick={measure}>
      {again ? 'Measure again' : seconds ? 'Measure longer' : 'Measure'}
    </button>
  );
}
