// Charts with two axes: lines, and stacked columns.
import { formatValue, type Unit } from '~/core/report/cells';
import {
  distinctKeys,
  hasMarker,
  scaleOf,
  tickText,
  type ColumnChart,
  type LineChart,
  type Series,
} from '~/core/report/chart';
import { columnScale, columnTotal, hasIntervals, lineLayout, overflowsOf, type Overflow } from '~/core/report/layout';
import type { Scale } from '~/core/report/scales';
import { placesToDraw } from '~/core/tracks';
import {
  arrowhead,
  AXIS_HEIGHT,
  box,
  label,
  legend,
  markerAt,
  path,
  placing,
  smallPrint,
  stacked,
  textWidth,
  xGrid,
  xGuide,
  type Drawn,
  type Place,
  type Shape,
} from './shapes';
import { stretchBand, stretchGround } from './stretches';

const [LEFT, RIGHT, TOP] = [72, 30, 10];
const HEIGHTS = { short: 80, medium: 170, tall: 270 };
const MOST_STRETCHES = 300;

/** Where the data lie in a chart with no label above them, in pixels, for a view that lays something over them. */
export function plotArea(height: keyof typeof HEIGHTS): Record<'left' | 'right' | 'top' | 'height', number> {
  return { left: LEFT, right: RIGHT, top: TOP, height: HEIGHTS[height] };
}

type Frame = Omit<LineChart, 'type' | 'series'>;

/** Draws the axes, the guides and the shading around what `draw` gives. */
function framed(
  frame: Frame,
  scales: { x: Scale; y: Scale },
  width: number,
  above: number,
  draw: (x: Place, y: Place) => Shape[],
): Drawn {
  const { xGuides = [], yGuides = [], shaded = [], stretches = [], height = 'tall' } = frame;
  const top = above + (xGuides.some((guide) => guide.label) ? 2 * TOP : TOP);
  const [right, bottom] = [width - RIGHT, top + HEIGHTS[height]];
  const [x, y] = [placing(scales.x, LEFT, right, frame.x.log), placing(scales.y, bottom, top, frame.y.log)];
  const rule = (value: number): string => path`M${LEFT} ${y(value)}H${right}`;
  const shapes = [
    ...shaded.map(([from, to]) => ({ d: box(x(from), top, x(to), bottom), fill: 'problem', opacity: 0.14 })),
    ...scales.y.ticks.flatMap((tick) => [
      { d: rule(tick), stroke: 'rule' },
      label(tickText(tick, frame.y.unit), LEFT - 8, y(tick) + 4, { anchor: 'end' }),
    ]),
    ...xGrid(scales.x, frame.x.unit, x, top, bottom),
    ...stretchGround(stretches, x, above, bottom),
    ...draw(x, y),
    ...xGuides.flatMap((guide) => xGuide(guide, x, top, bottom)),
    ...yGuides
      .filter(({ value }) => value >= scales.y.domain[0] && value <= scales.y.domain[1])
      .flatMap(({ value, label: text = '', solid }) => [
        { d: rule(value), stroke: 'ink', dashed: !solid },
        label(text, right - 4, Math.max(y(value) - 5, above + 11), { anchor: 'end', fill: 'ink' }),
      ]),
  ];
  return { shapes, bottom: bottom + AXIS_HEIGHT };
}

/** An arrowhead for each, at the edge of the plot. The highest has its figure beside it. */
function overflowShapes(all: readonly Overflow[], unit: Unit, x: Place, y: Place): Shape[] {
  const highest = all.filter(({ isAbove }) => isAbove).sort((a, b) => b.value - a.value)[0];
  const arrows = all.map(({ x: at, value, isAbove }) => ({
    ...arrowhead(isAbove ? 'up' : 'down', x(at), y(value) + (isAbove ? -7 : 0)),
    help: formatValue(value, unit),
  }));
  if (!highest) return arrows;
  // The figure lies on the side that has room, and covers any arrowheads there.
  const side = x(highest.x) < (LEFT + x(Infinity)) / 2 ? 1 : -1;
  const [text, from, top] = [formatValue(highest.value, unit), x(highest.x) + 6 * side, y(highest.value)];
  return [
    ...arrows,
    { d: box(from, top - 8, from + side * textWidth(text), top - 1), fill: 'surface' },
    label(text, from, top - 1, { anchor: side > 0 ? 'start' : 'end', fill: 'ink', bold: true, size: 10 }),
  ];
}

/** Dots always have their ranges. A line has its intervals only if it is `banded`. */
function seriesShapes(series: Series, x: Place, y: Place, banded: boolean): Shape[] {
  const { colour, style, dashed } = series;
  const heights = series.points.map((point) => point.y ?? NaN);
  const points = placesToDraw(heights, MOST_STRETCHES).map((at) => series.points[at]!);
  const line = points.map((point, at) => {
    const before = points[at - 1];
    if (point.y === null) return '';
    const [across, up] = [x(point.x), y(point.y)];
    if (style === 'dots' || !before || before.y === null) return path`M${across} ${up}h0`;
    if (style === 'histogram') return path`H${(x(before.x) + across) / 2}V${up}H${across}`;
    return style === 'steps' ? path`H${across}V${up}` : path`L${across} ${up}`;
  });
  const ranges = points.flatMap(({ x: at, interval }) =>
    interval ? { across: x(at), low: y(interval[0]), high: y(interval[1]) } : [],
  );
  const band = [
    ...ranges.map(({ across, low }, at) => (at === 0 ? 'M' : 'L') + path`${across} ${low}`),
    ...ranges.map(({ across, high }) => path`L${across} ${high}`).reverse(),
  ];
  const strokes = ranges.map(({ across, low, high }) => path`M${across} ${low}V${high}`);
  // A band needs two points to have any width, and dots are not joined at all.
  const intervals =
    ranges.length > 1 && style !== 'dots'
      ? { d: band.join(''), fill: colour, opacity: 0.18 }
      : { d: strokes.join(''), stroke: colour, width: style === 'dots' ? 1 : 7, opacity: 0.3 };
  return [
    ...(banded || style === 'dots' ? [intervals] : []),
    ...(style === 'histogram' ? [{ d: line.join(''), fill: colour, opacity: 0.55 }] : []),
    { d: line.join(''), stroke: colour, width: style === 'dots' ? 3.5 : 1.5, dashed },
    ...points.flatMap((point) =>
      point.y !== null && hasMarker(series, point.x) ? markerAt(series, x(point.x), y(point.y)) : [],
    ),
  ];
}

export function drawLines(chart: LineChart, width: number, top: number): Drawn {
  const { series, ...scales } = lineLayout(chart);
  const keys = distinctKeys(series).filter(({ name }) => name);
  const { stretches = [] } = chart;
  const isBare = stretches.length > 0 && series.length === 0;
  const across = placing(scales.x, isBare ? RIGHT : LEFT, width - RIGHT, chart.x.log);
  const band = stretchBand(stretches, across, width, top);
  if (isBare) {
    const axis = xGrid(scales.x, chart.x.unit, across, band.bottom, band.bottom + 2);
    return { shapes: [...axis, ...band.shapes], bottom: band.bottom + AXIS_HEIGHT };
  }
  // Bands on top of each other are mud, so a chart that cannot be pointed at has that of its first line.
  const [banded, another] = series.filter((each) => each.style !== 'dots' && hasIntervals(each));
  const draw = (x: Place, y: Place): Shape[] => {
    const beyond = series.flatMap((each) => overflowsOf(each.points, scales.y, each === banded));
    return [
      ...series.flatMap((each) => seriesShapes(each, x, y, each === banded)),
      ...overflowShapes(beyond, chart.y.unit, x, y),
    ];
  };
  const note = banded?.name && another ? `The band is the 95% interval of ${banded.name}.` : '';
  return stacked(top, [
    () => band,
    (at) => framed(chart, scales, width, at, draw),
    (at) => legend(keys, width, at),
    (at) => smallPrint(note, width, at),
  ]);
}

export function drawColumns(chart: ColumnChart, width: number, top: number): Drawn {
  const { parts, columns } = chart;
  const below = (values: number[], part: number): number => values.slice(0, part).reduce((a, b) => a + b, 0);
  const tops = columns.map((column) => ({ x: (column.from + column.to) / 2, y: columnTotal(column) }));
  const span: Scale['domain'] = [columns[0]?.from ?? 0, columns.at(-1)?.to ?? 1];
  const across = scaleOf({ domain: span, ...chart.x }, [], 8);
  const ticks = across.ticks.filter((tick) => chart.x.unit !== 'count' || Number.isInteger(tick));
  const scales = { x: { ...across, ticks }, y: columnScale(chart) };
  const draw = (x: Place, y: Place): Shape[] => {
    const boxes = (ends: (values: number[]) => [number, number]): string =>
      columns
        .map(({ from, to, values }) => {
          // A column that is cut short keeps the proportions of its parts.
          const squeeze = Math.min(1, scales.y.domain[1] / below(values, parts.length));
          const [low, high] = ends(values.map((value) => value * squeeze));
          return high > low ? box(x(from), y(high), x(to) - Math.min((x(to) - x(from)) / 6, 2), y(low)) : '';
        })
        .join('');
    return [
      ...parts.map(({ colour }, at) => ({ d: boxes((all) => [below(all, at), below(all, at + 1)]), fill: colour })),
      ...overflowShapes(overflowsOf(tops, scales.y), chart.y.unit, x, y),
    ];
  };
  return stacked(top, [(at) => framed(chart, scales, width, at, draw), (at) => legend(parts, width, at)]);
}
