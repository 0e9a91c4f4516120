import { memo, useState, type KeyboardEvent, type ReactNode } from 'react';
import { ranked } from '../analysis/answer';
import type { Configuration, Workbench } from '~/core/session/workbench';
import { formatNs } from '~/core/units/format';
import { useChoice } from '~/renderer/choices';
import { Panel } from '~/renderer/parts/panel';
import { heatImage } from '../report/heat';
import { buildOf, buildsOf, labelOf, lineSheets, planeSheets, stepFrom, type Sheet } from '../report/sheets';
import { described, FATES, leaderOf, ratioTo, SHADE_LIMITS, shadeOf } from '../report/standing';

/** With more columns than this, a cell has no room for its figure. */
const ROOMY_COLUMNS = 13;

const SIGNS: Partial<Record<Configuration['fate'] | 'best', string>> = {
  best: 'M6 .6l1.6 3.7 4 .3-3 2.7.9 3.9L6 9.1l-3.5 2.1.9-3.9-3-2.7 4-.3z',
  failed: 'M2.5 2.5l7 7m0-7l-7 7',
  'wrong-output': 'M1.5 4.5h9m-9 3h9m-2.5-6l-4 9',
};

function Sign({ of }: { of: keyof typeof SIGNS }): ReactNode {
  return (
    SIGNS[of] && (
      <svg viewBox="0 0 12 12" className={`sign-${of}`} aria-hidden>
        <path d={SIGNS[of]} />
      </svg>
    )
  );
}

function Legend({ fates, settled }: { fates: Set<Configuration['fate']>; settled: boolean }): ReactNode {
  const marked = (['finalist', 'dropped', 'untried', 'wrong-output', 'failed'] as const).filter((fate) =>
    fates.has(fate),
  );
  return (
    <ul className="legend heat-legend" aria-label="Legend">
      <li className="shades">
        Time over the {settled ? 'best' : 'leader'}’s
        {[...SHADE_LIMITS.map((limit) => `≤${limit}`), `>${SHADE_LIMITS.at(-1)}`].map((label, shade) => (
          <i key={label} className="cell" data-shade={shade}>
            {label}
          </i>
        ))}
      </li>
      {settled && (
        <li>
          <Sign of="best" /> best
        </li>
      )}
      {marked.map((fate) => (
        <li key={fate}>
          <i className="cell" data-fate={fate} data-shade={fate === 'finalist' || fate === 'dropped' ? 4 : undefined}>
            <Sign of={fate} />
          </i>
          {FATES[fate]}
        </li>
      ))}
      <li>NULL is the driver’s choice</li>
    </ul>
  );
}

function Grid({ sheet, cellOf }: { sheet: Sheet; cellOf(each: Configuration): ReactNode }): ReactNode {
  const { caption, corner, columns, rows } = sheet;
  const labelled = rows.some(({ label }) => label);
  return (
    <table role="grid" aria-label={labelOf(sheet)}>
      {caption && <caption>{caption}</caption>}
      <thead>
        <tr>
          {labelled && (corner ? <th className="corner">{corner}</th> : <td />)}
          {columns.map((column) => (
            <th key={column} scope="col">
              <span>{column}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ label, cells }) => (
          <tr key={label}>
            {/* Beside the captured build, one with no -D values has an edited source or more options. */}
            {labelled && <th scope="row">{label || 'changed'}</th>}
            {cells.map((each, column) => (each ? cellOf(each) : <td key={column} />))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export const HeatMap = memo(function HeatMap({ workbench }: { workbench: Workbench }): ReactNode {
  const { configurations, global, best } = workbench;
  const leader = leaderOf(workbench);
  const builds = buildsOf(configurations);
  const [build, setBuild] = useChoice('workbench-build', builds, leader ? buildOf(leader) : (builds[0] ?? ''));
  const [picked, pick] = useState<string>();
  const sheets = global.length === 1 ? lineSheets(configurations) : planeSheets(configurations, build);
  const shown = sheets.flatMap(({ rows }) => rows.flatMap(({ cells }) => cells)).filter(Boolean);
  const named = (name?: string): Configuration | undefined => shown.find((each) => each?.variant === name);
  const current = named(picked) ?? named(leader?.variant) ?? shown[0];
  const roomy = sheets.every(({ columns }) => columns.length <= ROOMY_COLUMNS);

  const cellOf = (each: Configuration): ReactNode => {
    const ratio = ratioTo(leader, each);
    const isBest = each.variant === best?.variant;
    const text = described(workbench, leader, each);
    const figure = !isBest && (roomy || !each.local) && ratio?.toFixed(ratio < 9.995 ? 2 : 0);
    return (
      <td
        key={each.variant}
        role="gridcell"
        className="cell"
        data-variant={each.variant}
        data-fate={each.fate}
        data-shade={ratio === null ? undefined : shadeOf(ratio)}
        tabIndex={each === current ? 0 : -1}
        // Voice control knows a square by the figure that is written on it.
        aria-label={figure ? `${text} Marked ${figure}.` : text}
        title={text}
        onFocus={() => pick(each.variant)}
      >
        <Sign of={isBest ? 'best' : each.fate} />
        {figure}
      </td>
    );
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const next = current && stepFrom(sheets, current, event.key);
    if (!next) return;
    event.preventDefault();
    event.currentTarget.querySelector<HTMLElement>(`[data-variant="${CSS.escape(next.variant)}"]`)?.focus();
  };

  const measured = ranked(workbench);
  const picker = global.length > 1 && builds.length > 1 && (
    <select aria-label="Values on the map" value={build} onChange={({ target }) => setBuild(target.value)}>
      {builds.map((name) => {
        const fastest = measured.find((each) => buildOf(each) === name);
        return (
          <option key={name} value={name}>
            {name || 'changed'}
            {fastest && `: from ${formatNs(fastest.medianNs)}`}
          </option>
        );
      })}
    </select>
  );
  return (
    <Panel chart={heatImage(sheets, leader)} title={`Local sizes for ${global.join('x')}`} controls={picker}>
      <div className={roomy ? 'heat-map' : 'heat-map dense'} role="group" aria-label="Heat map" onKeyDown={onKeyDown}>
        {sheets.map((sheet, index) => (
          <Grid key={index} sheet={sheet} cellOf={cellOf} />
        ))}
      </div>
      <p className="heat-readout">{current && described(workbench, leader, current)}</p>
      <Legend fates={new Set(configurations.map(({ fate }) => fate))} settled={best !== null} />
    </Panel>
  );
});
