import { capturedTraceOf } from '~/core/ipc';
import type { KernelOptions } from '~/core/session/kernel-options';
import { bridge } from '~/renderer/bridge';
import { deviceOption, useSettings } from '~/renderer/settings/store';
import { useShared } from '~/renderer/shared-state';
import { closeDialog, openDialog } from '~/renderer/shell/dialog';

export function openReplayForm(): void {
  openDialog('replay');
}

export function replay(device: number): void {
  const trace = capturedTraceOf(useShared.getState());
  const governor = useSettings.getState().form.governor ?? undefined;
  closeDialog('replay');
  if (trace) void bridge.call('replay', { trace, device: String(device), governor });
}

/** A sweep has one figure for each configuration, so it cannot compare governors. */
export function sweepGovernor(): 'performance' | undefined {
  return useSettings.getState().form.governor === 'performance' ? 'performance' : undefined;
}

export function tune(kernel?: Partial<KernelOptions> & { call: number }): void {
  const trace = capturedTraceOf(useShared.getState());
  if (trace) void bridge.call('tune', { trace, kernel, device: deviceOption(), governor: sweepGovernor() });
}
