import type { ReactNode } from 'react';
import type { Table } from '~/core/report/table';
import { MARKS, type Result } from '~/core/session/schema';

export function Marks({ marks }: Pick<Result, 'marks'>): ReactNode {
  return marks.map((mark) => (
    <span key={mark} className={`mark ${mark}`} title={MARKS[mark]}>
      {mark.replace('-', ' ')}
    </span>
  ));
}

/** The marks that hold for most of a table's rows. */
export function CommonMarks({ common = [] }: Pick<Table, 'common'>): ReactNode {
  return common.map(({ mark, where }) => (
    <span key={mark} className="hint">
      <Marks marks={[mark]} /> in {where}
    </span>
  ));
}
