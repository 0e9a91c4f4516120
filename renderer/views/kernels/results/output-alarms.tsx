import type { ReactNode } from 'react';
import { unwrittenNotes } from '../../../../core/kernel/answer';
import type { Configuration, Workbench } from '../../../../core/kernel/workbench';
import { counted } from '../../../../core/text';
import { Notice } from '../../../parts/notice';

function Casualties({ all, what }: { all: Configuration[]; what: string }): ReactNode {
  const [first] = all;
  if (!first) return null;
  return (
    <Notice tone="problem" title={`${counted(all.length, 'configuration')} ${what}`}>
      {first.variant}: {first.reason} {all.length > 1 && 'The table below has the others.'}
    </Notice>
  );
}

/** A fast kernel is no use if it is wrong, so these come before any figure. */
export function OutputAlarms({ workbench }: { workbench: Workbench }): ReactNode {
  const unwritten = unwrittenNotes(workbench);
  const of = (fate: Configuration['fate']): Configuration[] =>
    workbench.configurations.filter((each) => each.fate === fate);
  return (
    <>
      {unwritten.length > 0 && (
        <Notice tone="problem" title="Output left unwritten">
          {unwritten.join(' ')}
        </Notice>
      )}
      <Casualties all={of('wrong-output')} what="gave wrong output" />
      <Casualties all={of('failed')} what="failed" />
    </>
  );
}
