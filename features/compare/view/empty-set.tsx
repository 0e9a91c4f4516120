import type { ReactNode } from 'react';
import { Answer } from '~/renderer/parts/answer';
import { MAX_COMPARED } from '../analysis/comparison-set';
import { AddButtons } from './add-buttons';

export function EmptySet({ reading }: { reading: string | null }): ReactNode {
  return (
    <>
      <Answer>Add two or more sessions to see what really changed.</Answer>
      <div className="compare-drop">
        <AddButtons />
        <p className="soft" role="status">
          {reading ? `Reading ${reading}…` : `Or drop up to ${MAX_COMPARED} .clgauge files here.`}
        </p>
      </div>
    </>
  );
}
