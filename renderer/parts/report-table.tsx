import { useState, type ReactNode } from 'react';
import { formatValue, intervalText, type Cell } from '~/core/report/cells';
import type { Column, Row, Table } from '~/core/report/table';
import { capitalised } from '~/core/results/verdict-text';
import { withCommas } from '~/core/text';
import { KeyMarker } from '../charts/keys';
import { choose } from '../choices';
import { useFold } from './fold';
import { Marks } from './marks';

/** A table of more than `LONG_ROWS` shows its first few until the rest are asked for. */
const [LONG_ROWS, FIRST_ROWS] = [16, 10];

export function CellView({ cell, choice }: { cell: Cell; choice?: Table['choice'] }): ReactNode {
  if (cell === null) return <span className="hint">–</span>;
  if (typeof cell === 'string') return cell;
  const { tone, help, picks } = cell;
  const isFigure = 'value' in cell;
  const text = isFigure ? (cell.estimated ? '≈ ' : '') + (cell.text ?? formatValue(cell.value, cell.unit)) : cell.text;
  const interval = isFigure && cell.interval !== undefined && `95% interval: ${intervalText(cell.interval, cell.unit)}`;
  const title = [help, interval].filter(Boolean).join(' ') || undefined;
  const className = !isFigure && cell.badge ? `mark ${tone ?? ''}` : tone && `tone-${tone}`;
  if (choice && picks !== undefined) {
    const pick = (): void => choose({ [choice.name]: picks });
    return (
      <button className="cell-choice" aria-pressed={picks === choice.value} title={title} onClick={pick}>
        <span className={className}>{text}</span>
      </button>
    );
  }
  return (
    <>
      {text && (
        <span className={className} title={title}>
          {text}
        </span>
      )}
      {!isFigure && cell.marks?.length ? (
        <>
          {text && ' '}
          <Marks marks={cell.marks} />
        </>
      ) : null}
    </>
  );
}

function sortValue(cell: Cell): string | number | null {
  if (cell === null || typeof cell === 'string') return cell;
  return 'value' in cell ? cell.value : cell.text;
}

/** Rows that lack a value go last, in either direction. */
function sorted(rows: readonly Row[], index: number, descending: boolean): Row[] {
  return [...rows].sort((one, other) => {
    const [a, b] = [sortValue(one.cells[index] ?? null), sortValue(other.cells[index] ?? null)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === 'string' ? a.localeCompare(String(b), 'en', { numeric: true }) : a - Number(b);
    return descending ? -order : order;
  });
}

function alignment({ text }: Column): string | undefined {
  return text ? 'text' : undefined;
}

export interface TableHooks {
  /** Lets a view replace or wrap a cell's content, as with a link or a control. `column` is the model's title. */
  renderCell?(content: ReactNode, place: { row: Row; column: string; index: number }): ReactNode;
}

export function ReportTable({ table, renderCell = (content) => content }: { table: Table } & TableHooks): ReactNode {
  const { columns, choice, sortable } = table;
  const [sort, setSort] = useState<{ title: string; descending: boolean } | null>(null);
  const sortedAt = sortable ? columns.findIndex(({ title }) => title === sort?.title) : -1;
  const descending = sort?.descending ?? false;
  const all = sortedAt < 0 ? table.rows : sorted(table.rows, sortedAt, descending);
  const label = table.label ?? table.title ?? table.caption ?? '';
  const [showsAll, toggle] = useFold(`rows of ${label}`);
  // Whoever has unfolded a table wants all of it.
  const isLong = all.length > LONG_ROWS && !table.folded;
  const rows = isLong && !showsAll ? all.slice(0, FIRST_ROWS) : all;
  const heading = (column: Column, index: number): ReactNode => {
    const { title, verbatim, text, help, colour, marker } = column;
    const isSorted = index === sortedAt;
    const direction = descending ? 'descending' : 'ascending';
    const shown = verbatim ? title : capitalised(title);
    // Figures begin with the greatest, and text with A.
    const sortOn = (): void => setSort({ title, descending: isSorted ? !descending : !text });
    return (
      <th
        key={index}
        scope="col"
        className={alignment(column)}
        title={help}
        aria-sort={isSorted ? direction : undefined}
      >
        {colour && <KeyMarker colour={colour} marker={marker} />}
        {sortable ? (
          <button className="sort" onClick={sortOn}>
            {shown}
            {isSorted && <span aria-hidden>{descending ? ' ↓' : ' ↑'}</span>}
          </button>
        ) : (
          shown
        )}
      </th>
    );
  };
  return (
    <div className="table-frame">
      <table aria-label={label}>
        <thead>
          <tr>{columns.map(heading)}</tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <tr key={at} className={at > 0 && row.group !== rows[at - 1]!.group ? 'new-group' : undefined}>
              {columns.map((column, index) => {
                const content = <CellView cell={row.cells[index] ?? null} choice={choice} />;
                return (
                  <td key={index} className={alignment(column)}>
                    {renderCell(content, { row, column: column.title, index }) ?? <CellView cell={null} />}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {isLong && (
        <button className="link more-rows" aria-expanded={showsAll} onClick={toggle}>
          {showsAll ? 'Show fewer' : `Show ${withCommas(all.length - FIRST_ROWS)} more`}
        </button>
      )}
      {rows === all && table.more ? <p className="hint more-rows">And {withCommas(table.more)} more.</p> : null}
    </div>
  );
}
