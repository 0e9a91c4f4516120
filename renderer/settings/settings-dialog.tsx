import '../parts/fold.css';
import { useState, type ReactNode } from 'react';
import type { ExperimentInfo } from '~/core/session/schema';
import { Dialog, DialogForm } from '../shell/dialog';
import { Details } from './details';
import { errorsOf } from './form';
import { PresetPicker } from './preset-picker';
import { startRun, useCanRun, useSettings } from './store';

export function SettingsDialog({ catalog }: { catalog: ExperimentInfo[] }): ReactNode {
  return (
    <Dialog name="settings" title="Run settings" className="run-settings">
      <SettingsForm catalog={catalog} />
    </Dialog>
  );
}

function SettingsForm({ catalog }: { catalog: ExperimentInfo[] }): ReactNode {
  const form = useSettings((settings) => settings.form);
  const canRun = useCanRun();
  const hasErrors = Object.keys(errorsOf(form, catalog)).length > 0;
  // An error is named beside its field, which must then be in sight.
  const [isUnfolded, unfold] = useState(hasErrors);
  const details = (
    <button type="button" className="unfolds" aria-expanded={isUnfolded} onClick={() => unfold(!isUnfolded)}>
      Details
    </button>
  );
  return (
    <DialogForm action="Run" disabled={!canRun || hasErrors} onSubmit={startRun}>
      <PresetPicker catalog={catalog} isCompact={isUnfolded} />
      <div className="details-toggle">{details}</div>
      {isUnfolded && <Details catalog={catalog} />}
    </DialogForm>
  );
}
