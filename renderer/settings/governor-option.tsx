import type { ReactNode } from 'react';
import { governorObstacle } from '~/core/ipc';
import { Segmented } from '../parts/segmented';
import { useShared } from '../shared-state';
import { editForm, useSettings } from './store';

const OPTIONS = { present: 'Leave as they are', performance: 'Performance', compare: 'Compare the two' };

const HINTS: Record<keyof typeof OPTIONS, string> = {
  present: 'The run changes no governor.',
  performance: 'Pins the CPU, GPU and memory clocks for the run, and then puts them back.',
  compare: 'Measures everything under the present governors and under performance, in turns.',
};

export function GovernorOption(): ReactNode {
  const option = useSettings(({ form }) => form.governor ?? 'present');
  const obstacle = useShared(governorObstacle);
  return (
    <div className="field">
      <div className="row">
        <strong>Governors</strong>
        <Segmented
          label="Governors"
          options={OPTIONS}
          value={option}
          onChange={(picked) => editForm({ governor: picked === 'present' ? null : picked })}
        />
      </div>
      <p className={obstacle && option !== 'present' ? 'field-error' : 'hint'}>{obstacle ?? HINTS[option]}</p>
    </div>
  );
}
