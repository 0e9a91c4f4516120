import { create } from 'zustand';
import type { ExampleMode } from '~/core/session/trace/launch';
import { bridge } from '~/renderer/bridge';
import { useShared } from '~/renderer/shared-state';
import { closeDialog, openDialog } from '~/renderer/shell/dialog';
import { EMPTY_FORM, optionsOf, type LaunchForm } from './form';

/** Only the user fills the form. A command from an opened file never gets into it. */
export const useLaunch = create<{ form: LaunchForm }>(() => ({ form: EMPTY_FORM }));

export function editLaunch(changes: Partial<LaunchForm>): void {
  useLaunch.setState(({ form }) => ({ form: { ...form, ...changes } }));
}

export function openLaunchForm(): void {
  openDialog('trace');
}

export function useCanTrace(): boolean {
  return useShared(({ phase, pending }) => phase === 'idle' && !pending);
}

export function traceProgram(): void {
  closeDialog('trace');
  void bridge.call('trace', optionsOf(useLaunch.getState().form));
}

export function traceExample(name: string, mode: ExampleMode): void {
  closeDialog('trace');
  const { advice, capture } = useLaunch.getState().form;
  void bridge.call('traceExample', { name, mode, advice, capture });
}
