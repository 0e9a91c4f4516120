import type { ReactNode } from 'react';
import { bridge } from '../bridge';
import { useIsMeasuring } from '../shared-state';

/** Leads from any tab to the Doctor view. */
export function DoctorButton({ primary }: { primary?: boolean }): ReactNode {
  const measuring = useIsMeasuring();
  return (
    <button
      className={primary ? 'primary' : undefined}
      disabled={measuring}
      title={measuring ? 'Its checks would disturb the measurement' : undefined}
      onClick={() => void bridge.call('showDoctor', null)}
    >
      Open the Doctor
    </button>
  );
}
