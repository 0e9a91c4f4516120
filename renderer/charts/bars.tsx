import type { ReactNode } from 'react';
import {
  Bar as Bars,
  BarChart as Plot,
  CartesianGrid,
  Rectangle,
  ReferenceDot,
  ReferenceLine,
  XAxis,
  YAxis,
} from 'recharts';
import { formatValue } from '~/core/report/cells';
import { barEnd, cssColour, partName, tickText, type Bar, type BarChart } from '~/core/report/chart';
import { barLayout, type LaidBar } from '~/core/report/layout';
import { formatShare } from '~/core/units/format';
import { barBreak, offScale, widest } from '~/outputs/svg/shapes';
import { KeyMarker, Keys, Shapes } from './keys';
import { Readout, type ReadoutContent } from './readout';
import { AXIS, GRID, GUIDE_LABEL, STILL } from './style';

const ROW_HEIGHT_PX = 27;
const BAR_PX = 16;
const NAME_LETTERS = 30;
const NAME_TICK = { fill: 'var(--ink)', fontSize: 12 };
const ROW_AXIS = { type: 'category', dataKey: 'at', interval: 0, tickLine: false } as const;

/** Names that are alike mostly differ at one end. */
function shortened(name: string): string {
  const letters = [...name];
  const half = NAME_LETTERS / 2;
  return letters.length > NAME_LETTERS
    ? `${letters.slice(0, half).join('')}…${letters.slice(1 - half).join('')}`
    : name;
}

/** A row for each bar. The thin line at its end is its 95% interval. */
export function BarRows({ label, ...chart }: BarChart & { label: string }): ReactNode {
  const { unit } = chart;
  const { x, bars, guide, keys, notes } = barLayout(chart);
  const rows = bars.map((bar, at) => ({ ...bar, at }));
  const names = rows.map((bar) => shortened(bar.label));
  const read = (bar: Bar): ReadoutContent => {
    const parts = bar.parts.map(({ name, value, colour = name }) => ({
      name: partName(name),
      sign: <KeyMarker colour={colour} />,
      value: formatValue(value, unit),
      detail: bar.parts.length > 1 ? formatShare(value / (barEnd({ ...bar, start: 0 }) || 1)) : undefined,
    }));
    return { title: bar.label, lines: [...(parts.length > 1 || !bar.details ? parts : []), ...(bar.details ?? [])] };
  };
  const ends = ({ edges }: LaidBar, part: number): number[] => [part, part + 1].map((at) => edges[at] ?? edges.at(-1)!);
  const top = guide ? 18 : 4;
  return (
    <figure className="stretched" aria-label={label}>
      <Plot
        responsive
        className="chart"
        style={{ flexBasis: rows.length * ROW_HEIGHT_PX + top + 22 }}
        layout="vertical"
        data={rows}
        barSize={BAR_PX}
        barGap={-BAR_PX}
        margin={{ top }}
        aria-label={label}
      >
        <CartesianGrid {...GRID} horizontal={false} />
        <XAxis
          {...AXIS}
          {...x}
          type="number"
          allowDataOverflow
          tickFormatter={(tick) => tickText(tick, unit)}
          height={22}
        />
        <YAxis {...AXIS} {...ROW_AXIS} tick={NAME_TICK} tickFormatter={(at) => names[at]!} width={12 + widest(names)} />
        <YAxis
          {...ROW_AXIS}
          yAxisId="figures"
          orientation="right"
          tick={{ ...NAME_TICK, fontWeight: 600 }}
          tickFormatter={(at) => rows[at]?.text ?? ''}
          axisLine={false}
          width={Math.max(66, 16 + widest(rows.map(({ text }) => text)))}
        />
        {Array.from({ length: Math.max(...rows.map(({ parts }) => parts.length)) }, (_, part) => (
          <Bars
            {...STILL}
            key={part}
            dataKey={(bar: LaidBar) => ends(bar, part)}
            shape={({ x: left, y, width, height, payload }) => {
              const { parts } = payload as Bar;
              const { name = 'ink', colour = name } = parts[part] ?? {};
              // A bar of one part is always seen, however short.
              const length = parts.length === 1 && part === 0 && Math.abs(width) < 1 ? 1 : width;
              return <Rectangle x={left} y={y} width={length} height={height} fill={cssColour(colour)} />;
            }}
          />
        ))}
        {rows.map(
          ({ at, whisker }) =>
            whisker && (
              <ReferenceLine
                key={at}
                segment={[
                  { x: whisker[0], y: at },
                  { x: whisker[1], y: at },
                ]}
                stroke="var(--ink)"
                strokeWidth={1.5}
                strokeLinecap="square"
              />
            ),
        )}
        {rows.map(
          ({ at, isCut, runsOff }) =>
            (isCut || runsOff) && (
              <ReferenceDot
                key={at}
                x={x.domain[1]}
                y={at}
                ifOverflow="visible"
                shape={({ cx = 0, cy = 0 }) => (
                  <g>
                    <Shapes shapes={runsOff ? offScale(runsOff, cx, cy) : [barBreak(cx, cy, BAR_PX)]} />
                  </g>
                )}
              />
            ),
        )}
        {guide && (
          <ReferenceLine
            x={guide.value}
            stroke="var(--ink)"
            strokeDasharray="4 3"
            label={{ value: guide.label, ...GUIDE_LABEL }}
          />
        )}
        <Readout rows={rows} read={read} />
      </Plot>
      <div className="row">
        <Keys keys={keys} />
        <span className="spacer" />
        <span className="hint">{notes.join(' ')}</span>
      </div>
    </figure>
  );
}
