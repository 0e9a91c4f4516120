import { useId, type ReactNode } from 'react';
import { bridge } from '~/renderer/bridge';
import { Panel } from '~/renderer/parts/panel';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { capturedText, namedArguments } from '../analysis/named-arguments';
import { edit, signatureOf, useBuilds, type Signature } from './build';
import { useDrafts } from './draft';
import { errorIn, isFor, isSame, overrideError, overrideOf, withFile, withOverride } from './options';

interface FieldProps {
  label: string;
  /** This text goes in small print under the label. */
  detail?: string;
  /** This text stands beside the field. */
  mark?: string;
  /** This text shows when the pointer rests on the field. */
  help: string;
  value: string | undefined;
  placeholder: string;
  error?: string;
  /** A button that follows the field. */
  action?: ReactNode;
  onChange(value: string): void;
}

function Field({ label, detail, mark, help, value = '', placeholder, error, action, onChange }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="setting">
      <span title={detail}>
        <label htmlFor={id}>{label}</label>
        {detail && <small>{detail}</small>}
      </span>
      <span className="with-action">
        <input
          id={id}
          type="text"
          title={help}
          value={value}
          placeholder={placeholder}
          maxLength={4000}
          aria-invalid={error !== undefined}
          aria-describedby={`${id}-error`}
          onChange={({ target }) => onChange(target.value)}
        />
        {action}
      </span>
      {mark && <span className="mark setting-mark">{mark}</span>}
      <p id={`${id}-error`} className="field-error" aria-live="polite">
        {error}
      </p>
    </div>
  );
}

const SYNTAX: Record<Signature['parameters'][number]['kind'], string> = {
  buffer:
    'A size (8MiB, 1000el, 4/item), contents (random, zeros, ramp, 0..255, all=1, file:PATH), or both: 8MiB:zeros',
  image: 'Such as image:1920x1080:r:unorm_int8, with :file:PATH for data',
  sampler: 'Such as sampler:normalized:repeat:linear',
  scalar: 'Such as 1920, 1.5, 1,2,3,4 or hex:0000803f',
  local: 'Such as local:4096B, local:256el or local:2/item',
};

/** Says what of a traced kernel's argument is not the program's. */
function madeUp({ kind }: Signature['parameters'][number], value: string): string | undefined {
  if (kind === 'buffer' || kind === 'image') return value.includes('file:') ? undefined : 'made-up data';
  return value.trim() === '' ? 'made up' : undefined;
}

function Arguments({ signature }: { signature: Signature | undefined }): ReactNode {
  const draft = useDrafts((drafts) => drafts.draft);
  const session = useShared((state) => state.session);
  // Until it is built, an opened session's kernel shows what its sweep was given.
  const swept =
    session?.kind === 'sweep' && session.settings.kernel && isSame(session.settings.kernel, draft)
      ? session.workbench?.args
      : undefined;
  const parameters = signature?.parameters ?? swept;
  if (!parameters) return <p className="hint">They are read from the kernel once it has been built.</p>;
  if (parameters.length === 0) return <p className="hint">The kernel takes none.</p>;
  return parameters.map((parameter, index) => {
    const value = overrideOf(draft, parameter, index);
    const known =
      'kind' in parameter
        ? { help: SYNTAX[parameter.kind], placeholder: parameter.byDefault, error: overrideError(parameter, value) }
        : { help: '', placeholder: parameter.value };
    const takesFile = 'kind' in parameter && (parameter.kind === 'buffer' || parameter.kind === 'image');
    const choose = async (): Promise<void> => {
      const path = await bridge.call('chooseDataFile', null);
      if (path) edit({ args: withOverride(useDrafts.getState().draft, parameter, index, withFile(value, path)) });
    };
    const action = takesFile && (
      <button className="small" aria-label={`File… for ${parameter.name}`} onClick={() => void choose()}>
        File…
      </button>
    );
    return (
      <Field
        key={index}
        action={action}
        label={parameter.name}
        detail={parameter.type}
        mark={draft.traced && 'kind' in parameter ? madeUp(parameter, value) : undefined}
        value={value}
        {...known}
        onChange={(typed) => edit({ args: withOverride(draft, parameter, index, typed) })}
      />
    );
  });
}

/** A capture has the arguments, so they are only shown. */
function CapturedArguments({ signature }: { signature: Signature | undefined }): ReactNode {
  const captured = useDrafts(({ draft }) => draft.traced?.captured?.args) ?? [];
  const swept = useShared(({ session }) => session?.workbench?.args);
  const named = namedArguments(captured, signature?.parameters ?? []).map((text) => text.split(/=(.*)/));
  const rows = swept?.map(({ name, value }) => [name, value]) ?? named;
  return (
    <>
      <p className="hint">As captured, with the program’s own data.</p>
      <dl className="captured-arguments">
        {rows.map(([name, value = ''], index) => (
          <div key={index}>
            <dt title={signature?.parameters[index]?.type}>{name}</dt>
            <dd title={value}>{capturedText(value)}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function Tick({ label, on, onChange }: { label: string; on: boolean; onChange(on: boolean): void }): ReactNode {
  return (
    <label className="tick">
      <input type="checkbox" checked={on} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  );
}

/** An output may rightly differ from one local size to another, as a sum for each work-group does. */
function Checks({ signature, unchecked = [] }: { signature?: Signature; unchecked?: string[] }): ReactNode {
  return signature?.parameters.map((parameter, index) => {
    const others = unchecked.filter((target) => !isFor(target, parameter, index));
    return (
      parameter.writable &&
      (parameter.kind === 'buffer' || parameter.kind === 'image') && (
        <Tick
          key={index}
          label={`Check that “${parameter.name}” always comes out the same`}
          on={others.length === unchecked.length}
          onChange={(on) => edit({ unchecked: on ? others : [...others, parameter.name] })}
        />
      )
    );
  });
}

/** There is always one empty field at the end, for the next. */
function Defines({ defines = [] }: { defines?: string[] }): ReactNode {
  const shown = defines.at(-1) === '' ? defines : [...defines, ''];
  const firstWrong = shown.findIndex((_, index) => errorIn({ defines: shown.slice(0, index + 1) }));
  return shown.map((define, index) => (
    <Field
      key={index}
      label={index === 0 ? '-D values' : `-D values ${index + 1}`}
      help="Each value is a build of its own, and is swept with every local size"
      value={define}
      placeholder="Such as TILE=4,8,16"
      error={index === firstWrong ? errorIn({ defines }) : undefined}
      onChange={(typed) => edit({ defines: shown.map((old, at) => (at === index ? typed : old)) })}
    />
  ));
}

export function LaunchPanel(): ReactNode {
  const draft = useDrafts((drafts) => drafts.draft);
  const kernels = useBuilds((builds) => builds.kernels);
  const signature = signatureOf(kernels, draft);
  // Sizes may name -D values. A fault in those shows beside their own field.
  const named = { buildOptions: draft.buildOptions, defines: errorIn({ defines: draft.defines }) ? [] : draft.defines };
  const bound = (
    key: 'global' | 'local' | 'alsoLocal' | 'buildOptions' | 'frameArgs',
  ): Pick<FieldProps, 'value' | 'error' | 'onChange'> => ({
    value: draft[key],
    error: errorIn({ ...named, [key]: draft[key] }),
    onChange: (typed) => edit({ [key]: typed }),
  });
  const buffers = signature?.parameters.filter(({ kind }) => kind === 'buffer') ?? [];
  const measuring = useIsMeasuring();
  const captured = draft.traced?.captured;
  const isCaptured = captured !== undefined;
  const picker =
    kernels.length > 1 && !isCaptured ? (
      <select
        aria-label="Kernel"
        value={signature?.name}
        disabled={measuring}
        onChange={({ target }) => edit({ name: target.value })}
      >
        {kernels.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    ) : (
      <span className="hint source-name">{signature?.name ?? draft.name}</span>
    );
  return (
    <Panel title="Launch" controls={picker}>
      <fieldset className="launch-settings" disabled={measuring}>
        <Field
          label="Global size"
          help="Such as 4096, 1920x1080, or arithmetic on -D values: 1920/VECx1080"
          placeholder={captured?.global.join('x') ?? signature?.global ?? 'The default'}
          {...bound('global')}
        />
        <h3>Arguments</h3>
        {isCaptured ? <CapturedArguments signature={signature} /> : <Arguments signature={signature} />}
        <h3>Build</h3>
        <Defines defines={draft.defines} />
        <Field
          label="Build options"
          help="Such as -cl-fast-relaxed-math or -I /a/folder"
          placeholder={isCaptured ? 'Added to the program’s' : 'None'}
          {...bound('buildOptions')}
        />
        {captured?.buildOptions && (
          <details>
            <summary>The program’s options</summary>
            <p className="captured-options">{captured.buildOptions}</p>
          </details>
        )}
        <h3>Search</h3>
        <Field
          label="Local sizes"
          help="Only these, such as 8x8,16x4, or TXxTY to follow -D values"
          placeholder="All that are legal"
          {...bound('local')}
        />
        <Field
          label="Your local size"
          help="A local size that is measured in full, whatever its rank"
          placeholder={captured?.local?.join('x') ?? 'Such as 8x8'}
          {...bound('alsoLocal')}
        />
        <Checks signature={signature} unchecked={draft.unchecked} />
        <Tick
          label="Exhaustive: drop none early"
          on={draft.exhaustive ?? false}
          onChange={(exhaustive) => edit({ exhaustive })}
        />
        <Tick
          label="Also try faster maths"
          on={draft.fastMaths ?? false}
          onChange={(fastMaths) => edit({ fastMaths })}
        />
        {!isCaptured && (buffers.length > 2 || draft.frameArgs !== undefined) && (
          <Field
            label="A frame’s buffers"
            help="For Measure a frame: its input, then its output"
            placeholder="Such as src,dst"
            {...bound('frameArgs')}
          />
        )}
      </fieldset>
    </Panel>
  );
}
