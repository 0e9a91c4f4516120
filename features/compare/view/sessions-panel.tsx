import type { ReactNode } from 'react';
import { VERDICTS, type ChangeVerdict } from '../analysis/types';
import { type ComparisonSet, type ComparedSession } from '../analysis/comparison-set';
import type { Table } from '~/core/report/table';
import { counted } from '~/core/text';
import { formatDate } from '~/core/units/date';
import { bridge } from '~/renderer/bridge';
import { KeyMarker } from '~/renderer/charts/keys';
import { CellView, ReportTable } from '~/renderer/parts/report-table';
import { Panel } from '~/renderer/parts/panel';
import { failuresOf } from '../analysis/set-answer';
import { sessionKey } from '../report/charts';
import { verdictCell } from '../report/results';
import { AddButtons } from './add-buttons';

function Tally({ session }: { session: ComparedSession }): ReactNode {
  const { comparison, refusal } = session;
  if (!comparison) return <span className="soft">{refusal ?? 'The baseline'}</span>;
  const failed = failuresOf({ ...session, comparison });
  const lone = comparison.unmatched.length - failed;
  const { counts, pooled } = comparison;
  // Where no single result tells, the tally would otherwise contradict the answer.
  const groups = (['slower', 'faster'] as const).flatMap((verdict) => {
    const count = pooled.filter((pool) => pool.verdict === verdict).length;
    return count > 0 && counts[verdict] === 0 ? verdictCell(verdict, `${counted(count, 'group')} `) : [];
  });
  const cells = [
    ...(failed > 0 ? [verdictCell('failed', `${failed} `)] : []),
    ...groups,
    ...(Object.keys(VERDICTS) as ChangeVerdict[]).flatMap((each) =>
      counts[each] > 0 ? verdictCell(each, `${counts[each]} `) : [],
    ),
  ];
  return (
    <span className="tally">
      {cells.map((cell) => (
        <CellView key={cell.text} cell={cell} />
      ))}
      {lone > 0 && <span className="hint">{lone} on one side only</span>}
    </span>
  );
}

export function SessionsPanel({ set: { sessions, baseline, reading } }: { set: ComparisonSet }): ReactNode {
  const remove = (gone: ComparedSession[]): void =>
    void bridge.call('removeCompared', { slots: gone.map(({ slot }) => slot) });
  const cells: Record<string, (session: ComparedSession) => ReactNode> = {
    Baseline: (session) => (
      <label>
        <input
          type="radio"
          name="baseline"
          aria-label={`${session.name} as the baseline`}
          checked={session.slot === baseline}
          onChange={() => void bridge.call('chooseBaseline', { slot: session.slot })}
        />
        <span className="session-name" title={session.name}>
          <KeyMarker {...sessionKey(session)} />
          <span>{session.name}</span>
        </span>
      </label>
    ),
    Measured(session) {
      const text = [session.subject, formatDate(session.startedAt, 'local'), session.device].filter(Boolean).join(' · ');
      return <span title={text}>{text}</span>;
    },
    Results: (session) => <Tally session={session} />,
    Remove: (session) => (
      <button aria-label={`Remove ${session.name}`} title="Remove" onClick={() => remove([session])}>
        ×
      </button>
    ),
  };
  const table: Table = {
    kind: 'table',
    label: 'Sessions',
    columns: Object.keys(cells).map((title) => ({ title, text: title !== 'Remove' })),
    rows: sessions.map((_, at) => ({ id: String(at), cells: [] })),
  };
  const controls = (
    <div className="row">
      <span className="hint" role="status">
        {reading && `Reading ${reading}…`}
      </span>
      <button className="small" onClick={() => remove(sessions)}>Remove all</button>
    </div>
  );
  return (
    <Panel title="Sessions" controls={controls}>
      <div className="compared-sessions">
        <ReportTable table={table} renderCell={(_, { row, column }) => cells[column]!(sessions[Number(row.id)]!)} />
      </div>
      <AddButtons />
    </Panel>
  );
}
