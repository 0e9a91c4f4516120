// What every output draws a chart with: its scales, what runs off them, its legend and its caveats.
import { lastWhere } from '../groups';
import { listed } from '../text';
import { formatValue, type Unit } from './cells';
import {
  barEnd,
  distinctKeys,
  partName,
  scaleOf,
  type Bar,
  type BarChart,
  type ColumnChart,
  type Guide,
  type Key,
  type LineChart,
  type Point,
  type Series,
} from './chart';
import { barReachOf, reachOf, withNearEnds } from './reach';
import type { Scale } from './scales';

/** A guide further off than this would squeeze the bars until their parts could not be read. */
const GUIDE_REACH = 4;
/** What runs off the scale is still drawn so many times as long as any bar or column that does not. */
const CUT_LEAD = 1.2;

export interface LaidBar extends Bar {
  /** Each part is drawn between two of these. A bar that is cut short keeps the proportions of its parts. */
  edges: number[];
  isCut: boolean;
  /** This much of the interval is on the scale. */
  whisker?: [low: number, high: number];
  /** This says where an interval ends that goes on beyond the scale. */
  runsOff?: string;
}

function laid(bar: Bar, limit: number, unit: Unit): LaidBar {
  const { parts, interval } = bar;
  const isCut = barEnd(bar) > limit;
  const squeeze = isCut ? limit / barEnd(bar) : 1;
  const edges = [0, ...parts.map((_, at) => at + 1)].map((count) => barEnd({ ...bar, parts: parts.slice(0, count) }));
  const whisker = interval && !isCut ? ([interval[0], Math.min(interval[1], limit)] as [number, number]) : undefined;
  const runsOff = interval && !isCut && interval[1] > limit ? `to ${formatValue(interval[1], unit)}` : undefined;
  return { ...bar, edges: edges.map((edge) => Math.min(edge * squeeze, limit)), isCut, whisker, runsOff };
}

interface BarLayout {
  x: Scale;
  bars: LaidBar[];
  /** A guide that is far off is left out. */
  guide?: Guide;
  keys: Key[];
  notes: string[];
}

export function barLayout({ unit, bars: given, guide, keepsLongest, footnote }: BarChart): BarLayout {
  const ends = given.map(barEnd);
  // Among rates the longest bar is the winner.
  const reach = unit === 'ns' && !keepsLongest ? barReachOf(ends) : Math.max(0, ...ends);
  const shown = given.filter((bar) => barEnd(bar) <= reach);
  const near = guide && reach * GUIDE_REACH >= guide.value ? guide : undefined;
  const intervalEnds = shown.flatMap(({ interval }) => interval ?? []);
  const spanned = withNearEnds(shown.map(barEnd), intervalEnds);
  const isClipped = shown.length < given.length || spanned.length < shown.length + intervalEnds.length;
  const lead = isClipped ? reach * CUT_LEAD : 0;
  const x = scaleOf({ unit }, [...spanned, lead, (near?.value ?? 0) * 1.02], 6);
  // Rounding may leave the longest bar a hair beyond the last tick.
  const bars = given.map((bar) => laid(bar, Math.max(x.domain[1], reach), unit));
  const parts = bars.some((bar) => bar.parts.length > 1) ? bars.flatMap((bar) => bar.parts) : [];
  // Without a word, a bar with no interval would look like the most precise of all.
  const unsure = bars.filter(({ interval }) => interval === null).map(({ label }) => label);
  const which = unsure.length === bars.length ? 'Too few rounds for intervals.' : undefined;
  return {
    x,
    bars,
    guide: near,
    keys: distinctKeys(parts.map(({ name, colour = name }) => ({ name: partName(name), colour }))),
    notes: [
      ...(footnote ? [footnote] : []),
      ...(guide && !near ? [`The ${guide.label} is off the scale.`] : []),
      ...(unsure.length > 0 ? [which ?? `Too few rounds for an interval: ${listed(unsure)}.`] : []),
    ],
  };
}

/** The lines that have something to draw, and their scales. Zero has no place on a logarithmic axis. */
export function lineLayout(chart: LineChart): { x: Scale; y: Scale; series: Series[] } {
  const { log } = chart.y;
  const fits = (y: number | null): y is number => Number.isFinite(y) && (!log || Number(y) > 0);
  const drawable = (point: Point): Point => ({
    ...point,
    y: fits(point.y) ? point.y : null,
    interval: point.interval && (point.interval.every(fits) ? point.interval : null),
  });
  const series = chart.series
    .map((each) => ({ ...each, points: each.points.map(drawable) }))
    .filter(({ points }) => points.some(({ y }) => y !== null));
  const points = series.flatMap((each) => each.points);
  const xs = points.map(({ x }) => x);
  const ys = points.flatMap(({ y }) => y ?? []);
  // A clock's highest step, the peak of memory and a histogram's mode are what such charts are read for.
  const keepsPeaks = log || series.some(({ style }) => style === 'steps' || style === 'histogram');
  const reach = keepsPeaks ? Infinity : reachOf(ys);
  const ends = points.flatMap(({ y, interval }) => (y === null ? [] : (interval ?? [])));
  const spanned = withNearEnds(
    ys.filter((y) => y <= reach),
    ends,
    log,
  );
  return { x: scaleOf(chart.x, xs, 8), y: scaleOf(chart.y, spanned, chart.height === 'short' ? 3 : 5), series };
}

/** An arrowhead marks where something leaves the top or the bottom of the scale. */
export interface Overflow {
  x: number;
  value: number;
  isAbove: boolean;
}

/** The points that are off the scale, and with `intervals` the ends of intervals too. */
export function overflowsOf(points: readonly Point[], { domain }: Scale, intervals = false): Overflow[] {
  const slack = 1e-9 * Math.abs(domain[1]);
  return points.flatMap(({ x, y, interval }) => {
    if (y === null) return [];
    const [low, high] = intervals && interval ? interval : [y, y];
    return [
      ...(high > domain[1] + slack ? [{ x, value: high, isAbove: true }] : []),
      ...(low < domain[0] - 1e-9 * Math.abs(domain[0]) ? [{ x, value: low, isAbove: false }] : []),
    ];
  });
}

export function hasIntervals({ points }: Series): boolean {
  return points.some(({ interval }) => interval);
}

/** The line that passes nearest to a place, which is given as shares of the plot from its bottom left. */
export function lineNear(chart: LineChart, across: number, up: number): Series | undefined {
  const { x, y, series } = lineLayout(chart);
  const share = (value: number, { domain }: Scale, log?: boolean): number => {
    const along = log ? Math.log : Number;
    return (along(value) - along(domain[0])) / (along(domain[1]) - along(domain[0]));
  };
  const distance = ({ points }: Series): number => {
    const places = points.flatMap((point) =>
      point.y === null ? [] : { across: share(point.x, x, chart.x.log), up: share(point.y, y, chart.y.log) },
    );
    const [before, after] = [lastWhere(places, (at) => at.across <= across), places.find((at) => at.across > across)];
    if (!before || !after) return Math.hypot((before ?? after)!.across - across, (before ?? after)!.up - up);
    const part = (across - before.across) / (after.across - before.across);
    return Math.abs(before.up + part * (after.up - before.up) - up);
  };
  return series.map((line) => ({ line, far: distance(line) })).sort((a, b) => a.far - b.far)[0]?.line;
}

export function columnTotal({ values }: ColumnChart['columns'][number]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** The chart's own scale, unless a wild column has stretched that too. A guide stays in sight if it is near. */
export function columnScale({ y, columns, yGuides = [] }: ColumnChart): Scale {
  const totals = columns.map(columnTotal);
  const reach = reachOf(totals);
  const isCut = totals.some((total) => total > reach);
  const guides = yGuides.map(({ value }) => value).filter((value) => value <= GUIDE_REACH * reach);
  const own = scaleOf({ unit: y.unit }, [isCut ? reach * CUT_LEAD : reach, ...guides]);
  return y.domain && (!isCut || y.domain[1] <= own.domain[1]) ? scaleOf(y, totals) : own;
}
