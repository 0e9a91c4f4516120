import { useEffect, useState } from 'react';
import { create } from 'zustand';
import type { RecordRequest } from '~/core/ipc';
import type { PausedPrograms } from '../../calls';
import { bridge } from '~/renderer/bridge';
import { useShared } from '~/renderer/shared-state';
import { closeDialog, openDialog } from '~/renderer/shell/dialog';
import { FIRST_FORM, type RecordForm } from './form';

/** Each listing reads all of /proc on the measured machine. */
const REFRESH_MS = 1500;

/** `pid` is that of the program that the user picked last. */
export const useRecord = create<{ form: RecordForm; pid: number | null }>(() => ({ form: FIRST_FORM, pid: null }));

export function editRecord(changes: Partial<RecordForm>): void {
  useRecord.setState(({ form }) => ({ form: { ...form, ...changes } }));
}

export function openRecordForm(): void {
  openDialog('record');
}

/** Gives null until the first answer is in. */
export function usePausedPrograms(): PausedPrograms | null {
  const [listing, setListing] = useState<PausedPrograms | null>(null);
  useEffect(() => {
    let wanted = true;
    const refresh = async (): Promise<void> => {
      if (!wanted) return;
      setListing(await bridge.call('pausedPrograms', null));
      setTimeout(() => void refresh(), REFRESH_MS);
    };
    void refresh();
    return () => void (wanted = false);
  }, []);
  return listing;
}

/** How the session on show was asked for, if this window recorded it from a paused program. */
export function useRecordedAs(): RecordRequest | null {
  return useShared(({ recorded }) => recorded);
}

export function record(request: RecordRequest): void {
  closeDialog('record');
  void bridge.call('record', request);
}

/** If that very program is gone, its number may be another's by now, so the user picks again. */
export async function recordAgain(request: RecordRequest): Promise<void> {
  const { pid, startedAt } = request.program;
  const { programs } = await bridge.call('pausedPrograms', null);
  if (programs.some((each) => each.pid === pid && each.startedAt === startedAt)) record(request);
  else openRecordForm();
}
