import type { CSSProperties, ReactNode } from 'react';
import type { ChartBlock } from '~/core/report/blocks';
import { cssColour, type BarChart } from '~/core/report/chart';
import { barLayout } from '~/core/report/layout';
import { formatNs } from '~/core/units/format';
import { KeyMarker } from '~/renderer/charts/keys';
import { Panel } from '~/renderer/parts/panel';

/** A low screen has so many strategies: the fastest, and the one that programs start from. */
const MOST_ROWS = 4;
const USUAL = 'copy';

/** The Frame view's chart in half its height, so that the clocks fit under it. The budget would squeeze the parts. */
export function StrategyBars({ block, chart }: { block: ChartBlock; chart: BarChart & { label: string } }): ReactNode {
  const { bars, keys, notes } = barLayout({ ...chart, guide: undefined });
  const leaders = MOST_ROWS - Number(bars.findIndex(({ label }) => label === USUAL) >= MOST_ROWS);
  const few = bars.filter(({ label }, rank) => rank < leaders || label === USUAL);
  const endOf = (shown: typeof bars): number => Math.max(...shown.flatMap(({ edges }) => edges));
  const ends = { '--end-of-all': endOf(bars), '--end-of-few': endOf(few) } as CSSProperties;
  const percent = (ns: number): string => `calc(100% * ${ns} / var(--end))`;
  return (
    <Panel
      title="Transfer against compute"
      note={[`${block.title}. The Frame view has every strategy.`, ...notes].join(' ')}
      chart={{ charts: () => block.charts }}
    >
      <figure className="strategies" style={ends} aria-label={chart.label}>
        {bars.map((bar) => {
          const { label, parts, edges, isCut, text } = bar;
          const words = parts.flatMap(({ name, value }) => (value > 0 ? `${name} ${formatNs(value)}` : [])).join(', ');
          return (
            <div key={label} className={few.includes(bar) ? undefined : 'minor'}>
              <span>{label}</span>
              <div className={isCut ? 'parts-bar cut' : 'parts-bar'} role="img" aria-label={words} title={words}>
                {parts.map(({ name }, at) => (
                  <i
                    key={name}
                    style={{ width: percent(edges[at + 1]! - edges[at]!), backgroundColor: cssColour(name) }}
                  />
                ))}
              </div>
              <strong>{text}</strong>
            </div>
          );
        })}
      </figure>
      <ul className="figure-list" aria-label="Parts">
        {keys.map(({ name, colour }) => (
          <li key={name}>
            <KeyMarker colour={colour} />
            {name}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
