import { useState, type ReactNode } from 'react';
import { COMMANDS } from '~/core/menus';
import { bridge } from '~/renderer/bridge';
import { ExportForm, ExportOption } from '~/renderer/export/export-form';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { Dialog, openDialog } from '~/renderer/shell/dialog';
import type { Subject } from './store';

const FORMATS = [
  {
    name: 'html',
    label: 'HTML',
    extension: 'html',
    summary: 'Every result, with charts, in one file that works offline',
  },
  { name: 'markdown', label: 'Markdown', extension: 'md', summary: 'The answer and the largest changes' },
] as const;

function Form({ of }: { of: Subject }): ReactNode {
  const hasAny = useShared(({ comparisonSet }) => of === 'again' || comparisonSet?.sessions.some(({ comparison }) => comparison));
  const [format, setFormat] = useState<'html' | 'markdown'>('html');
  const [identify, setIdentify] = useState(false);
  return (
    <ExportForm
      formats={FORMATS}
      format={format}
      onPick={(name) => setFormat(name)}
      save={() => bridge.call('exportComparison', { of, format, identify })}
      obstacle={hasAny ? undefined : 'Nothing is compared yet.'}
    >
      <ExportOption
        label="Identify"
        hint="Keep arguments, host names, folders and build options"
        checked={identify}
        onChange={({ target }) => setIdentify(target.checked)}
      />
    </ExportForm>
  );
}

export function ExportButton(): ReactNode {
  return (
    <button title={COMMANDS.export.keys} disabled={useIsMeasuring()} onClick={() => openDialog('export')}>
      Export…
    </button>
  );
}

export function ExportDialog({ of }: { of: Subject }): ReactNode {
  return (
    <Dialog name="export" title="Export the comparison" className="narrow" isOfTab>
      <Form of={of} />
    </Dialog>
  );
}
