import { useState, type ComponentProps, type ReactNode } from 'react';
import type { ExportOutcome } from '~/core/export';
import { DialogForm } from '../shell/dialog';

type Export = () => Promise<ExportOutcome | null>;

interface Props<Name> {
  formats: readonly { name: Name; label: string; extension?: string; summary: string }[];
  format: Name;
  onPick(format: Name): void;
  save: Export;
  /** With this, there is a button that puts the export on the clipboard. */
  copy?: Export;
  /** This says why nothing can be exported now. */
  obstacle?: string;
  /** These are the options, under the list of formats. */
  children: ReactNode;
}

export function ExportForm<Name extends string>(props: Props<Name>): ReactNode {
  const { formats, format, onPick, save, copy, obstacle, children } = props;
  const [outcome, setOutcome] = useState<ExportOutcome | null>(null);
  const [busy, setBusy] = useState(false);
  const disabled = obstacle !== undefined;
  const send = async (work: Export): Promise<void> => {
    if (busy) return;
    setBusy(true);
    setOutcome(null);
    setOutcome(await work().finally(() => setBusy(false)));
  };
  const copyButton = copy && (
    <button type="button" disabled={disabled} aria-busy={busy} onClick={() => void send(copy)}>
      Copy
    </button>
  );
  return (
    <DialogForm action="Save…" disabled={disabled} busy={busy} aside={copyButton} onSubmit={() => void send(save)}>
      <div onChange={() => setOutcome(null)}>
        <div className="export-formats" role="radiogroup" aria-label="Format">
          {formats.map(({ name, label, extension, summary }) => (
            <label key={name}>
              <input type="radio" name="format" checked={name === format} onChange={() => onPick(name)} />
              <strong>{label}</strong>
              <span className="hint">{extension ? `.${extension}` : 'folder'}</span>
              <span className="soft">{summary}</span>
            </label>
          ))}
        </div>
        {children}
      </div>
      <p role="status" className={outcome?.done === false ? 'export-outcome alarm' : 'export-outcome soft'}>
        {obstacle ?? (busy ? 'Exporting…' : outcome?.message)}
      </p>
    </DialogForm>
  );
}

export function ExportOption({
  label,
  hint,
  ...box
}: { label: string; hint: string } & ComponentProps<'input'>): ReactNode {
  return (
    <label className="export-option">
      <input type="checkbox" {...box} />
      {label}
      <span className="hint">{hint}</span>
    </label>
  );
}
