import { useEffect, useState } from 'react';
import { create } from 'zustand';
import type { RecordRequest } from '~/core/ipc';
import type { PausedPrograms } from '../../calls';
import { bridge } from '~/renderer/bridge';
import { closeDialog, openDialog } from '~/renderer/shell/dialog';
import type { Rerecord } from '../../analysis/relaunch';
import { FIRST_FORM, formOf, type RecordForm } from './form';

/** Each listing reads all of /proc on the measured machine. */
const REFRESH_MS = 1500;

interface State {
  form: RecordForm;
  /** This is the program that the user picked last. */
  pid: number | null;
  /** The recording is to be compared with the trace in this tab. */
  against?: number;
}

export const useRecord = create<State>(() => ({ form: FIRST_FORM, pid: null }));

export function editRecord(changes: Partial<RecordForm>): void {
  useRecord.setState(({ form }) => ({ form: { ...form, ...changes } }));
}

export function openRecordForm(): void {
  openRecordFormAgainst(undefined);
}

export function openRecordFormAgainst(against: number | undefined): void {
  useRecord.setState({ against });
  openDialog('record');
}

export function openRerecordForm({ against, pid, options }: Rerecord): void {
  useRecord.setState({ form: formOf(options), pid });
  openRecordFormAgainst(against);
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

export function record(request: RecordRequest): void {
  closeDialog('record');
  void bridge.call('record', { ...request, against: useRecord.getState().against });
}
