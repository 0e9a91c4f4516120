import type { ReactNode } from 'react';
import { Area, CartesianGrid, ComposedChart, Line, ReferenceLine, Symbols, XAxis, YAxis } from 'recharts';
import { resultsOf, sizesOf, variantsOf } from '../../core/analysis/select';
import type { Result, Session } from '../../core/session/schema';
import { formatBytes, formatNs } from '../../core/units/format';
import { useChoice } from '../choices';
import { Legend, type LegendEntry } from './legend';
import { Readout, type ReadoutContent } from './readout';
import { logScale } from './scales';
import { AXIS, GRID, lineStyle, STILL } from './style';

/** What goes up the side, worked out from a time and its size. */
export interface Measure {
  of(ns: number, bytes: number): number;
  format(value: number): string;
}

export const TIME: Measure = { of: (ns) => ns, format: formatNs };

interface Props {
  label: string;
  session: Session;
  experiment: string;
  metric: string;
  measure: Measure;
  /** Sizes to draw an upright line at. */
  guides?: number[];
}

interface Point {
  value: number;
  interval: [number, number] | null;
}

interface Row {
  bytes: number;
  points: Map<string, Point>;
}

/** A time of zero has no place on a logarithmic axis: the table has it. */
function pointOf({ medianNs, ciLowNs, ciHighNs, bytes }: Result, { of }: Measure): Point | null {
  if (medianNs <= 0) return null;
  const ends = ciLowNs && ciHighNs ? [of(ciLowNs, bytes), of(ciHighNs, bytes)] : null;
  return { value: of(medianNs, bytes), interval: ends && [Math.min(...ends), Math.max(...ends)] };
}

/** A variant's 95% intervals. Bands are faint because they pile up; at a single size there is only a stroke. */
function Band({ name, colour, rows, strong }: LegendEntry & { rows: Row[]; strong: boolean }): ReactNode {
  const intervalOf = ({ points }: Row): Point['interval'] => points.get(name)?.interval ?? null;
  const [only, another] = rows.filter(intervalOf);
  if (another) {
    return (
      <Area
        {...STILL}
        dataKey={intervalOf}
        stroke="none"
        fill={colour}
        fillOpacity={strong ? 0.25 : 0.09}
        activeDot={false}
      />
    );
  }
  const ends = only && intervalOf(only);
  if (!only || !ends) return null;
  return (
    <ReferenceLine
      segment={[
        { x: only.bytes, y: ends[0] },
        { x: only.bytes, y: ends[1] },
      ]}
      stroke={colour}
      strokeOpacity={0.25}
      strokeWidth={9}
    />
  );
}

/** Log-log lines, one per variant, each in the band of its 95% interval. */
export function BySizeChart({ label, session, experiment, metric, measure, guides = [] }: Props): ReactNode {
  const results = resultsOf(session, { experiment, metric });
  const rows = sizesOf(results).map((bytes): Row => ({ bytes, points: new Map() }));
  for (const result of results) {
    const point = pointOf(result, measure);
    if (point) rows.find(({ bytes }) => bytes === result.bytes)?.points.set(result.variant, point);
  }
  // A variant keeps its look whichever others were measured.
  const declared = session.experiments.find(({ name }) => name === experiment)?.variants.map(({ name }) => name) ?? [];
  const order = [...new Set([...declared, ...variantsOf(session, experiment)])];
  const lines = order
    .map((name, index) => ({ name, ...lineStyle(index) }))
    .filter(({ name }) => results.some(({ variant }) => variant === name));
  const names = lines.map(({ name }) => name);
  const [picked, pick] = useChoice(`${experiment}-line`, names, '');
  const faded = (name: string): boolean => picked !== '' && picked !== name;

  // While a run fills the chart in, the axis already spans all that is to come.
  const sizes = session.status === 'running' ? session.settings.sizes : rows.map(({ bytes }) => bytes);
  const y = logScale(
    rows.flatMap(({ points }) => [...points.values()].flatMap((p) => [p.value, ...(p.interval ?? [])])),
  );
  const read = ({ bytes, points }: Row): ReadoutContent => ({
    title: formatBytes(bytes),
    lines: lines
      .flatMap((line) => {
        const point = points.get(line.name);
        return point ? [{ line, point }] : [];
      })
      .sort((a, b) => b.point.value - a.point.value)
      .map(({ line, point }) => ({
        ...line,
        value: measure.format(point.value),
        detail: point.interval?.map((end) => measure.format(end)).join(' – ') ?? 'no interval',
      })),
  });

  if (rows.length === 0) return <p className="soft">Nothing was measured for this.</p>;
  return (
    <figure aria-label={label}>
      <ComposedChart responsive className="chart tall" data={rows} margin={{ top: 8, right: 12 }} aria-label={label}>
        <CartesianGrid {...GRID} />
        <XAxis
          {...AXIS}
          type="number"
          dataKey="bytes"
          scale="log"
          domain={[Math.min(...sizes) / 1.5, Math.max(...sizes) * 1.5]}
          ticks={sizes}
          tickFormatter={formatBytes}
          height={22}
          allowDataOverflow
        />
        <YAxis {...AXIS} {...y} type="number" scale="log" tickFormatter={measure.format} width={66} allowDataOverflow />
        {guides.map((bytes) => (
          <ReferenceLine key={bytes} x={bytes} stroke="var(--soft)" strokeDasharray="3 3" />
        ))}
        {lines.map(
          (line) => !faded(line.name) && <Band key={line.name} {...line} rows={rows} strong={picked !== ''} />,
        )}
        {lines.map(({ name, colour, shape, dashes }) => (
          <Line
            {...STILL}
            key={name}
            name={name}
            dataKey={(row: Row) => row.points.get(name)?.value ?? null}
            stroke={colour}
            strokeWidth={1.5}
            strokeDasharray={dashes}
            strokeOpacity={faded(name) ? 0.15 : 1}
            activeDot={false}
            dot={({ cx, cy, index }) => (
              <Symbols
                key={index}
                type={shape}
                cx={cx}
                cy={cy}
                size={30}
                fill={colour}
                opacity={faded(name) ? 0.15 : 1}
              />
            )}
          />
        ))}
        <Readout rows={rows} read={read} />
      </ComposedChart>
      <Legend entries={lines} picked={picked} onPick={(name) => pick(name === picked ? '' : name)} />
    </figure>
  );
}
