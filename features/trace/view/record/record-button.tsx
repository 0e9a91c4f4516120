import type { ReactNode } from 'react';
import { COMMANDS } from '~/core/menus';
import { useCanTrace } from '../launch/store';
import { openRecordForm } from './store';

export function RecordButton(): ReactNode {
  return (
    <button title={COMMANDS.record.keys} disabled={!useCanTrace()} onClick={() => openRecordForm()}>
      Record a running program
    </button>
  );
}
