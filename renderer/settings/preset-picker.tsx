import './presets.css';
import { useId, useState, type ReactNode } from 'react';
import { comparisonObstacle } from '~/core/ipc';
import type { ExperimentInfo } from '~/core/session/schema';
import { formatRough } from '~/core/units/rough';
import { useShared } from '../shared-state';
import { useQuery } from '../use-query';
import { errorsOf, optionsOf, type Form } from './form';
import { presetOf, presetsFor } from './presets';
import { deviceOption, editForm, useSettings } from './store';

interface Run {
  form: Form;
  catalog: readonly ExperimentInfo[];
}

function ExpectedTime({ form, catalog }: Run): ReactNode {
  const time = useQuery('expectedTime', { ...optionsOf(form, catalog), device: deviceOption() }, null);
  if (!time) return null;
  const basis = time.isTried
    ? 'From the run’s plan and earlier runs here'
    : 'A guess from the run’s plan, until it has run here';
  return <span title={basis}>{`${time.isTried ? 'about' : 'roughly'} ${formatRough(time.ns)}`}</span>;
}

interface RowProps {
  name: string;
  summary: string;
  isPicked: boolean;
  /** This says why it cannot be picked. */
  obstacle?: string | null;
  onPick(): void;
  children: ReactNode;
}

function Row({ name, summary, isPicked, obstacle, onPick, children }: RowProps): ReactNode {
  const id = useId();
  return (
    <label title={obstacle ?? summary}>
      <input
        type="radio"
        name="preset"
        aria-label={name}
        aria-describedby={`${id}-summary ${id}-time`}
        checked={isPicked}
        disabled={Boolean(obstacle)}
        onChange={onPick}
      />
      <strong>{name}</strong>
      <span id={`${id}-summary`} className="preset-summary">
        {obstacle ?? summary}
      </span>
      <span id={`${id}-time`} className="preset-time">
        {!obstacle && children}
      </span>
    </label>
  );
}

/** The user's own settings stay on offer while the dialog is open, so looking at a preset loses nothing. */
export function PresetPicker({ catalog, isCompact }: Pick<Run, 'catalog'> & { isCompact: boolean }): ReactNode {
  const form = useSettings((settings) => settings.form);
  const obstacle = useShared(comparisonObstacle);
  const picked = presetOf(form, catalog);
  const [custom, keep] = useState<Form | null>(null);
  if (!picked && custom !== form) keep(form);
  return (
    <div className={isCompact ? 'presets compact' : 'presets'} role="radiogroup" aria-label="Presets">
      {presetsFor(catalog).map(({ name, summary, form: own }) => (
        <Row
          key={name}
          name={name}
          summary={summary}
          isPicked={name === picked?.name}
          obstacle={own.governor === 'compare' ? obstacle : null}
          onPick={() => editForm(own)}
        >
          <ExpectedTime form={own} catalog={catalog} />
        </Row>
      ))}
      {(custom || isCompact) && (
        <Row
          name="Custom"
          summary="Your own settings, under Details"
          isPicked={!picked}
          obstacle={custom ? null : 'Change anything below to make your own.'}
          onPick={() => custom && editForm(custom)}
        >
          {custom && Object.keys(errorsOf(custom, catalog)).length === 0 && (
            <ExpectedTime form={custom} catalog={catalog} />
          )}
        </Row>
      )}
    </div>
  );
}
