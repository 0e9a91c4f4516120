import { useState, type PointerEvent, type ReactNode } from 'react';
import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceDot,
  ReferenceLine,
  XAxis,
  YAxis,
} from 'recharts';
import { formatValue, intervalText, type Interval } from '~/core/report/cells';
import {
  cssColour,
  distinctKeys,
  hasMarker,
  tickText,
  type Axis,
  type Guide,
  type LineChart,
  type Point,
  type Series,
} from '~/core/report/chart';
import { hasIntervals, lineLayout, lineNear, overflowsOf } from '~/core/report/layout';
import { arrowhead, markerAt } from '~/outputs/svg/shapes';
import { useChoice } from '../choices';
import { useIsMeasuring } from '../shared-state';
import { KeyMarker, Keys, Path } from './keys';
import { Readout, type ReadoutContent } from './readout';
import { AXIS, GRID, GUIDE_LABEL, STILL } from './style';

const FADED = 0.15;
const SHORT_CARD_LINES = 3;

/** The points of all lines at one x. */
interface Row {
  x: number;
  points: Map<Series, Point>;
}

function rowsOf(series: readonly Series[]): Row[] {
  const rows = new Map<number, Row>();
  for (const line of series) {
    for (const point of line.points) {
      if (!rows.has(point.x)) rows.set(point.x, { x: point.x, points: new Map() });
      rows.get(point.x)?.points.set(line, point);
    }
  }
  return [...rows.values()].sort((a, b) => a.x - b.x);
}

/** Only a line's own empty points break it. An x that just another line has does not. */
function isUnbroken({ points }: Series): boolean {
  return points.every(({ y }) => y !== null);
}

/** A line's 95% intervals. A single interval is only a stroke. */
function Band({ line }: { line: Series }): ReactNode {
  const colour = cssColour(line.colour);
  const [first, another] = line.points.filter(({ interval }) => interval);
  if (another) {
    const ends = ({ points }: Row): Interval => points.get(line)?.interval ?? null;
    const isWhole = line.points.every(({ interval }) => interval);
    return (
      <Area
        {...STILL}
        connectNulls={isWhole}
        dataKey={ends}
        stroke="none"
        fill={colour}
        fillOpacity={0.22}
        activeDot={false}
      />
    );
  }
  if (!first?.interval) return null;
  const [low, high] = first.interval.map((y) => ({ x: first.x, y }));
  return (
    <ReferenceLine segment={[low!, high!]} stroke={colour} strokeOpacity={0.25} strokeWidth={9} ifOverflow="hidden" />
  );
}

function Curve({ line, faded, bold }: { line: Series; faded: boolean; bold: boolean }): ReactNode {
  const { name, style, dashed } = line;
  const stroke = cssColour(line.colour);
  const shared = { ...STILL, name, stroke, activeDot: false, dataKey: (row: Row) => row.points.get(line)?.y ?? null };
  if (style === 'histogram') return <Area {...shared} type="step" fill={stroke} fillOpacity={0.55} />;
  const opacity = faded ? FADED : 1;
  return (
    <Line
      {...shared}
      connectNulls={isUnbroken(line)}
      type={style === 'steps' ? 'stepAfter' : 'linear'}
      strokeWidth={style === 'dots' ? 0 : bold ? 2.5 : 1.5}
      strokeDasharray={dashed ? '5 3' : undefined}
      strokeOpacity={opacity}
      dot={({ cx, cy, index, payload }) =>
        typeof cy === 'number' &&
        (style === 'dots' || hasMarker(line, (payload as Row).x)) && (
          <Path key={index} {...markerAt({ marker: 0, ...line }, cx ?? 0, cy)} opacity={opacity} />
        )
      }
    />
  );
}

export function Lines({ label, ...chart }: LineChart & { label: string }): ReactNode {
  const { xGuides = [], yGuides = [], shaded = [], height = 'tall' } = chart;
  const { x, y, series } = lineLayout(chart);
  const keys = distinctKeys(series).filter(({ name }) => name);
  const names = keys.map(({ name }) => name);
  // Charts of the same lines single out the same one.
  const [picked, pick] = useChoice(`line-among-${[...names].sort()[0]}`, names, '');
  const isFaded = ({ name }: Series): boolean => picked !== '' && picked !== name;
  const [pointed, setPointed] = useState('');
  const isMeasuring = useIsMeasuring();
  // Nothing follows the pointer during a run.
  const point = (name: string): void => setPointed(isMeasuring ? '' : name);
  // Bands on top of each other are mud, so only one line has its own.
  const sure = series.filter(hasIntervals);
  const banded = keys.length > 1 ? sure.find(({ name }) => name === (pointed || picked)) : sure[0];
  const onPointerMove = ({ currentTarget, clientX, clientY }: PointerEvent): void => {
    const plot = currentTarget.querySelector('.recharts-cartesian-grid')?.getBoundingClientRect();
    if (!plot || picked || sure.length < 2) return;
    const [across, up] = [(clientX - plot.left) / plot.width, (plot.bottom - clientY) / plot.height];
    point(lineNear(chart, across, up)?.name ?? '');
  };
  const beyond = series.flatMap((line) => overflowsOf(line.points, y, line === banded));
  const rows = rowsOf(series);
  if (rows.length === 0) return <p className="soft">Nothing was measured for this.</p>;

  const read = (row: Row): ReadoutContent => ({
    title: [...row.points.values()][0]?.label ?? formatValue(row.x, chart.x.unit),
    lines: [...row.points]
      .flatMap(([line, point]) => (point.y === null ? [] : { line, value: point.y, interval: point.interval }))
      // The shortest time is the winner.
      .sort((a, b) => (chart.y.unit === 'ns' ? a.value - b.value : b.value - a.value))
      // A card of many lines would hide the band, so it has only the winner beside the line that is pointed at.
      .filter(({ line }, at, all) => !banded || all.length <= SHORT_CARD_LINES || at === 0 || line === banded)
      .map(({ line, value, interval }) => ({
        name: line.name,
        sign: line.name && <KeyMarker {...line} />,
        value: formatValue(value, chart.y.unit),
        detail: interval === undefined ? line.detail : intervalText(interval, chart.y.unit),
      })),
  });
  const axis = ({ log, unit }: Axis): object => ({
    ...AXIS,
    type: 'number',
    scale: log ? 'log' : 'linear',
    tickFormatter: (tick: number) => tickText(tick, unit),
    allowDataOverflow: true,
  });
  const guide = ({ label: value }: Guide, position: 'top' | 'insideBottomLeft'): object => ({
    stroke: value ? 'var(--ink)' : 'var(--soft)',
    strokeDasharray: '4 3',
    label: value && { ...GUIDE_LABEL, value, position },
  });
  const margin = { top: xGuides.some((each) => each.label) ? 18 : 8, right: 20 };
  return (
    <figure aria-label={label}>
      <div onPointerMove={onPointerMove} onPointerLeave={() => point('')}>
        <ComposedChart responsive className={`chart ${height}`} data={rows} margin={margin} aria-label={label}>
          <CartesianGrid {...GRID} />
          <XAxis {...axis(chart.x)} {...x} dataKey="x" height={22} />
          <YAxis {...axis(chart.y)} {...y} width={chart.y.unit === 'count' ? 44 : 66} />
          {shaded.map(([from, to]) => (
            <ReferenceArea key={from} x1={from} x2={to} fill="var(--problem)" fillOpacity={0.14} />
          ))}
          {banded && <Band line={banded} />}
          {series.map((line, at) => (
            <Curve
              key={at}
              line={line}
              faded={isFaded(line) && line !== banded}
              bold={line === banded && keys.length > 1}
            />
          ))}
          {beyond.map(({ x: across, isAbove }, at) => (
            <ReferenceDot
              key={at}
              x={across}
              y={y.domain[isAbove ? 1 : 0]}
              ifOverflow="visible"
              shape={({ cx = 0, cy = 0 }) => (
                <Path {...arrowhead(isAbove ? 'up' : 'down', cx, isAbove ? cy - 7 : cy)} />
              )}
            />
          ))}
          {xGuides.map((each, at) => (
            <ReferenceLine key={at} x={each.value} {...guide(each, 'top')} />
          ))}
          {yGuides.map((each, at) => (
            <ReferenceLine key={at} y={each.value} {...guide(each, 'insideBottomLeft')} />
          ))}
          <Readout rows={rows} read={read} />
        </ComposedChart>
      </div>
      <Keys
        keys={keys}
        picked={picked}
        pointed={pointed}
        onPoint={point}
        onPick={(name) => pick(name === picked ? '' : name)}
      />
    </figure>
  );
}
