import type { ReactNode } from 'react';
import type { ExperimentInfo } from '~/core/session/schema';
import { formatBytes } from '~/core/units/format';
import { frameBytes, parseFrame, PIXEL_FORMATS } from '~/core/units/frame';
import { Segmented } from '../parts/segmented';
import { ExperimentPicker } from './experiment-picker';
import { DEFAULT_FORM, DEFAULT_FRAME_SIZE, defaultSizes, errorsOf, frameOption } from './form';
import { GovernorOption } from './governor-option';
import { editForm, useSettings } from './store';
import { TextField } from './text-field';

const DEPTHS = { full: 'Full', quick: 'Quick' };

/** Every setting of a run. */
export function Details({ catalog }: { catalog: ExperimentInfo[] }): ReactNode {
  const form = useSettings((settings) => settings.form);
  const errors = errorsOf(form, catalog);
  const given = errors.frameSize ? undefined : frameOption(form);
  const frame = given ? parseFrame(given) : null;
  const followsSizes = !frame && form.sizes.trim() !== '';
  const unset = followsSizes
    ? 'frame, fill and image are measured at the sizes above.'
    : 'If this is empty, fill keeps its own 1280x960.';
  return (
    <div className="settings-body">
      <div>
        <div className="field">
          <Segmented
            label="Depth"
            options={DEPTHS}
            value={form.quick ? 'quick' : 'full'}
            onChange={(depth) => editForm({ quick: depth === 'quick' })}
          />
          <p className="hint">
            Quick takes fewer samples, so its intervals are wider. It leaves out slow experiments that you have not
            ticked.
          </p>
        </div>
        <TextField
          label="Sizes"
          value={form.sizes}
          placeholder={defaultSizes(form)}
          hint="Such as 4K, 1.5MB or 1920x1080. K is 1024."
          error={errors.sizes}
          onChange={(sizes) => editForm({ sizes })}
        />
        <TextField
          label="Frame size"
          value={form.frameSize}
          placeholder={followsSizes ? 'At each of the sizes' : DEFAULT_FRAME_SIZE}
          hint={frame ? `${formatBytes(frameBytes(frame))} a frame.` : unset}
          error={errors.frameSize}
          onChange={(frameSize) => editForm({ frameSize })}
        >
          <select
            aria-label="Pixel format"
            value={frame?.format ?? form.pixelFormat}
            onChange={({ target }) =>
              // A format typed after the size would overrule this one.
              editForm({
                pixelFormat: target.value,
                ...(frame && form.frameSize.trim() && { frameSize: `${frame.width}x${frame.height}` }),
              })
            }
          >
            {PIXEL_FORMATS.map((format) => (
              <option key={format} value={format}>
                {format.toUpperCase()}
              </option>
            ))}
          </select>
        </TextField>
        <TextField
          label="Frame budget"
          value={form.budget}
          placeholder={DEFAULT_FORM.budget}
          hint="A time or a rate, such as 16.7ms or 30fps."
          error={errors.budget}
          onChange={(budget) => editForm({ budget })}
        />
        <TextField
          label="CPUs"
          value={form.cpus}
          placeholder="The big cores, or all if they are alike"
          hint="big, little, or a list such as 0,4-7."
          onChange={(cpus) => editForm({ cpus })}
        />
        <TextField
          label="Sustained load"
          value={form.sustain}
          placeholder="A few seconds"
          hint="How long dvfs keeps the device busy: 30s, 2min."
          error={errors.sustain}
          onChange={(sustain) => editForm({ sustain })}
        />
      </div>
      <div>
        <GovernorOption />
        <ExperimentPicker catalog={catalog} error={errors.experiments} />
      </div>
    </div>
  );
}
