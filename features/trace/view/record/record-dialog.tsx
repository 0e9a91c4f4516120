import type { ReactNode } from 'react';
import { governorObstacle } from '~/core/ipc';
import { printable } from '~/core/text';
import type { PausedProgram } from '~/core/session/trace/launch';
import { formatDate } from '~/core/units/date';
import { formatBytes, formatNs } from '~/core/units/format';
import { CaptureBox } from '~/features/replay/view/capture-box';
import { Notice } from '~/renderer/parts/notice';
import { Switch } from '~/renderer/parts/switch';
import { TextField } from '~/renderer/settings/text-field';
import { useShared } from '~/renderer/shared-state';
import { Dialog, DialogForm } from '~/renderer/shell/dialog';
import { editLaunch, openLaunchForm, useCanTrace } from '../launch/store';
import { commandLine, shortCommandLine } from '../../analysis/wording';
import { errorsOf, optionsOf, type TypedField } from './form';
import { editRecord, record, usePausedPrograms, useRecord } from './store';

export function RecordDialog(): ReactNode {
  return (
    <Dialog name="record" title="Record a running program" className="narrow record">
      <Form />
    </Dialog>
  );
}

function startPaused(): void {
  openLaunchForm();
  editLaunch({ paused: true });
}

function NonePaused(): ReactNode {
  const where = useShared(({ remote }) => remote?.address ?? 'this machine');
  return (
    <div className="row">
      <p>No program of yours on {where} can be recorded yet.</p>
      <button type="button" onClick={startPaused}>
        Start one paused…
      </button>
    </div>
  );
}

function ProgramRow({ program, picked }: { program: PausedProgram; picked: boolean }): ReactNode {
  const { pid, startedAt, settings } = program;
  return (
    <label>
      <input type="radio" name="paused" checked={picked} onChange={() => useRecord.setState({ pid })} />
      <code title={commandLine(settings.command)}>{shortCommandLine(settings.command)}</code>
      <span className="hint">
        pid {pid}, since {formatDate(startedAt, 'local')}
      </span>
    </label>
  );
}

function Form(): ReactNode {
  const { form, pid } = useRecord();
  const listing = usePausedPrograms();
  const obstacle = useShared(governorObstacle);
  const programs = listing?.programs ?? [];
  const program = programs.length === 1 ? programs[0] : programs.find((each) => each.pid === pid);
  const pinsClocks = form.pinsClocks && !obstacle;
  const errors = errorsOf(form);
  const ready = useCanTrace() && program !== undefined && Object.keys(errors).length === 0;
  const field = (name: TypedField, label: string, placeholder = ''): ReactNode => (
    <TextField
      label={label}
      placeholder={placeholder}
      hint=""
      value={form[name]}
      error={errors[name]}
      onChange={(value) => editRecord({ [name]: value })}
    />
  );
  const submit = (): void => {
    if (program) record({ program, options: optionsOf({ ...form, pinsClocks }) });
  };
  const pinSwitch = (
    <Switch
      label="Pin the clocks"
      on={pinsClocks}
      disabled={obstacle !== null}
      status={obstacle ? 'Unavailable' : pinsClocks ? 'While it records' : 'Off'}
      help={obstacle ?? 'Sets the performance governors for the recording, and puts them back afterwards'}
      onChange={(on) => editRecord({ pinsClocks: on })}
    />
  );
  return (
    <DialogForm action="Record" disabled={!ready} aside={pinSwitch} onSubmit={submit}>
      <div className="paused-programs" aria-live="polite">
        {!listing && <p className="soft">Looking for programs…</p>}
        {listing?.failure && <Notice tone="problem">{listing.failure}</Notice>}
        {listing && !listing.failure && programs.length === 0 && <NonePaused />}
        {programs.length > 0 && (
          <div role="radiogroup" aria-label="Program">
            {programs.map((each) => (
              <ProgramRow key={each.pid} program={each} picked={each === program} />
            ))}
          </div>
        )}
      </div>
      <div className="launch-options">
        {field('duration', 'Duration', 'Until Stop')}
        {field('frameKernel', 'Frame’s kernel', printable(program?.settings.frameKernel ?? 'Find the frame'))}
        {field('budget', 'Frame budget', program && (program.budgetNs === null ? 'None' : formatNs(program.budgetNs)))}
        {field('limit', 'Record up to', program && formatBytes(program.settings.limitBytes))}
      </div>
      <CaptureBox on={form.capture} onChange={(capture) => editRecord({ capture })} />
    </DialogForm>
  );
}
