import type { ReactNode } from 'react';
import { listed, printable, shellWord } from '~/core/text';
import { TRACE_DEFAULTS } from '../../analysis/options';
import { CaptureBox } from '~/features/replay/view/capture-box';
import { bridge } from '~/renderer/bridge';
import { Notice } from '~/renderer/parts/notice';
import { Segmented } from '~/renderer/parts/segmented';
import { Switch } from '~/renderer/parts/switch';
import { TextField } from '~/renderer/settings/text-field';
import { CloseButton, Dialog, DialogForm } from '~/renderer/shell/dialog';
import { useShared } from '~/renderer/shared-state';
import { openRecordFormAgainst } from '../record/store';
import { Examples } from './examples';
import { errorsOf, type LaunchForm } from './form';
import { editLaunch, traceProgram, useCanTrace, useLaunch, useRelaunch } from './store';

const DEVICE_TIMES = { auto: 'Auto', sampled: 'Sampled', all: 'All', off: 'Off' };
const DEVICE_TIME_HINTS = {
  auto: 'Sampled, but off on a driver that profiling would slow.',
  sampled: 'Times every long command, and a sample of the tiny ones.',
  all: 'Times every command, which slows a program of tiny launches.',
  off: 'Host times only. The timeline has no queues.',
};

export function LaunchDialog(): ReactNode {
  const title = useRelaunch((again) => (again ? 'Trace again' : 'Trace a program'));
  return (
    <Dialog name="trace" title={title} className="launch">
      <Form />
    </Dialog>
  );
}

function Chooser({ kind }: { kind: 'program' | 'folder' }): ReactNode {
  const pick = async (): Promise<void> => {
    const path = await bridge.call('choosePath', { kind });
    if (path !== null) editLaunch({ [kind]: path });
  };
  // A file dialog shows this computer's files.
  if (useShared(({ remote }) => remote)) return null;
  return (
    <button type="button" aria-label={`Choose the ${kind}`} onClick={() => void pick()}>
      Choose…
    </button>
  );
}

function forgotten(names: readonly string[]): string {
  return names.length > 0 ? `Last time you set ${listed(names)}. Values may be secrets, so they are not kept.` : '';
}

/** A field may hide the end of a long value, so all that is about to run is also shown whole. */
function WhatWillRun({ form, missing }: { form: LaunchForm; missing: readonly string[] }): ReactNode {
  const folder = form.folder.trim() && `cd ${shellWord(form.folder.trim())}`;
  const lines = [folder, ...form.environment.split('\n'), `${form.program} ${form.arguments}`].filter((line) =>
    line.trim(),
  );
  return (
    <section className="relaunch" aria-label="What will run">
      <h3>This will run, and be compared with the trace before</h3>
      <pre className="code-block">{lines.map(printable).join('\n')}</pre>
      {missing.length > 0 && (
        <Notice tone="note" title="Check it first">
          {missing.join(' ')}
        </Notice>
      )}
    </section>
  );
}

function Form(): ReactNode {
  const [own, again] = [useLaunch((state) => state.form), useRelaunch()];
  const form = again?.form ?? own;
  const board = useShared(({ remote }) => remote?.address);
  const errors = errorsOf(form);
  const ready = useCanTrace() && form.program.trim() !== '' && Object.keys(errors).length === 0;
  const bound = (
    field: Exclude<keyof LaunchForm, 'advice' | 'capture' | 'paused' | 'forgottenVariables'>,
  ): { value: string; error?: string; onChange(value: string): void } => ({
    value: form[field],
    error: errors[field],
    onChange: (value) => editLaunch({ [field]: value }),
  });
  const adviceSwitch = (
    <Switch
      label="Advice"
      on={form.advice}
      status={form.advice ? 'Measures the savings afterwards' : 'No saving is measured'}
      help="After the program, times its pattern and the alternatives on its device"
      onChange={(advice) => editLaunch({ advice })}
    />
  );
  const dismiss = (
    <>
      <button type="button" className="link" onClick={() => openRecordFormAgainst(again?.against)}>
        Is it running already?
      </button>
      <CloseButton />
    </>
  );
  return (
    <DialogForm
      twoColumns
      action={form.paused ? 'Start' : 'Trace'}
      disabled={!ready}
      aside={adviceSwitch}
      dismiss={dismiss}
      onSubmit={traceProgram}
    >
      <div>
        <TextField
          label="Program"
          placeholder="./app, or a name on the PATH"
          hint={board ? `On ${board}.` : ''}
          {...bound('program')}
        >
          <Chooser kind="program" />
        </TextField>
        <TextField
          label="Arguments"
          placeholder=""
          hint="Quotes group words. No shell runs, so nothing is expanded."
          {...bound('arguments')}
        />
        <TextField
          label="Folder"
          placeholder={board ? 'Your home on the board' : 'Where clgauge was started'}
          hint=""
          {...bound('folder')}
        >
          <Chooser kind="folder" />
        </TextField>
        <div className="field">
          <label htmlFor="launch-environment">Environment</label>
          <textarea
            id="launch-environment"
            rows={2}
            maxLength={100_000}
            placeholder="NAME=VALUE, one on each line"
            value={form.environment}
            aria-invalid={errors.environment !== undefined}
            aria-describedby="launch-environment-note"
            onChange={({ target }) => editLaunch({ environment: target.value, forgottenVariables: [] })}
          />
          <p id="launch-environment-note" className={errors.environment ? 'field-error' : 'hint'} aria-live="polite">
            {errors.environment ?? forgotten(form.forgottenVariables)}
          </p>
        </div>
        <div className="field">
          <div className="row">
            <strong>Device times</strong>
            <Segmented
              label="Device times"
              options={DEVICE_TIMES}
              value={form.timing}
              onChange={(timing) => editLaunch({ timing })}
            />
          </div>
          <p className="hint">{DEVICE_TIME_HINTS[form.timing]}</p>
        </div>
        <div className="launch-options">
          <TextField label="Frame’s kernel" placeholder="Find the frame" hint="" {...bound('frameKernel')} />
          <TextField label="Frame budget" placeholder="None" hint="" {...bound('budget')} />
          <TextField label="Record up to" placeholder={TRACE_DEFAULTS.limit} hint="" {...bound('limit')} />
        </div>
        {!form.paused && <CaptureBox on={form.capture} onChange={(capture) => editLaunch({ capture })} />}
      </div>
      <div>
        {again ? (
          <WhatWillRun {...again} />
        ) : (
          <section aria-label="Examples">
            <h3>Or try an example</h3>
            <Examples />
          </section>
        )}
        <section className="stretch" aria-label="A stretch of the run">
          <h3>For a program that runs on</h3>
          <div className="launch-options">
            {!form.paused && <TextField label="Start after" placeholder="At once" hint="" {...bound('delay')} />}
            {!form.paused && (
              <TextField label="Record for" placeholder="Until it ends" hint="" {...bound('duration')} />
            )}
            {!again && (
              <label className="start-paused">
                <input
                  type="checkbox"
                  checked={form.paused}
                  onChange={({ target }) => editLaunch({ paused: target.checked })}
                />
                Start paused
              </label>
            )}
          </div>
          <p className="hint">
            {form.paused
              ? 'It runs until you end it, and you record stretches when you like.'
              : form.duration.trim() && 'It is ended once its stretch is recorded.'}
          </p>
        </section>
      </div>
    </DialogForm>
  );
}
