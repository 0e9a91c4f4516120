import { create } from 'zustand';
import type { ExampleMode } from '~/core/session/trace/launch';
import { bridge } from '~/renderer/bridge';
import { useShared } from '~/renderer/shared-state';
import { closeDialog, openDialog } from '~/renderer/shell/dialog';
import type { Relaunch } from '../../analysis/relaunch';
import { EMPTY_FORM, formOf, optionsOf, type LaunchForm } from './form';

/** Only the user fills this form, which is remembered. A command from an opened file never gets into it. */
export const useLaunch = create<{ form: LaunchForm }>(() => ({ form: EMPTY_FORM }));

/** While a launch is being repeated, the dialog has this form instead. */
export const useRelaunch = create<(Omit<Relaunch, 'options'> & { form: LaunchForm }) | null>(() => null);

export function editLaunch(changes: Partial<LaunchForm>): void {
  const again = useRelaunch.getState();
  if (again) useRelaunch.setState({ ...again, form: { ...again.form, ...changes } });
  else useLaunch.setState(({ form }) => ({ form: { ...form, ...changes } }));
}

export function openLaunchForm(): void {
  useRelaunch.setState(null);
  openDialog('trace');
}

export function openRelaunchForm({ options, ...rest }: Relaunch): void {
  useRelaunch.setState({ ...rest, form: formOf(options) }, true);
  openDialog('trace');
}

export function useCanTrace(): boolean {
  return useShared(({ phase, pending }) => phase === 'idle' && !pending);
}

export function traceProgram(): void {
  closeDialog('trace');
  const again = useRelaunch.getState();
  const { form } = again ?? useLaunch.getState();
  if (!form.paused) return void bridge.call('trace', { ...optionsOf(form), against: again?.against });
  void bridge.call('startPaused', optionsOf(form));
  // The next program is more likely to be traced as usual.
  editLaunch({ paused: false });
}

export function traceExample(name: string, mode: ExampleMode): void {
  closeDialog('trace');
  const { advice, capture } = useLaunch.getState().form;
  void bridge.call('traceExample', { name, mode, advice, capture });
}
