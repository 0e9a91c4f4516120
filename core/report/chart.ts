// Charts as data. A colour is a name in outputs/svg/palette.ts, or one of the steps below.
import { startsAtZero } from '../tracks';
import { formatValue, type Interval, type Unit, type Words } from './cells';
import { linearScale, logScale, ratioScale, type Scale } from './scales';

export interface Axis extends Partial<Scale> {
  unit: Unit;
  log?: boolean;
}

/** A line across the chart. It is dashed, unless it is a solid one across columns. */
export interface Guide {
  value: number;
  label?: string;
  solid?: boolean;
}

/** How a line, a span or a part looks, and its name in the legend. */
export interface Key {
  name: string;
  colour: string;
  /** This numbers the marker's shape. Beyond the seventh, the shapes come again as outlines. */
  marker?: number;
}

export interface Point {
  x: number;
  /** Null breaks the line. */
  y: number | null;
  interval?: Interval;
  /** The tooltip is headed with this, in place of x. */
  label?: string;
}

export interface Series extends Key {
  /** The points ascend by x. */
  points: Point[];
  /** With "steps" a value holds until the next. A "histogram" is filled, and steps halfway between its points. */
  style?: 'steps' | 'histogram' | 'dots';
  dashed?: boolean;
  /** Only the points at these places have markers. */
  markedAt?: number[];
  /** The tooltip shows this beside each value that has no interval. */
  detail?: string;
}

/** A named stretch of x. One without a state is over. */
export interface Stretch {
  label: string;
  from: number;
  to: number;
  state?: 'running' | 'ahead';
  help?: string;
}

export interface LineChart {
  type: 'lines';
  x: Axis;
  y: Axis;
  series: Series[];
  xGuides?: Guide[];
  yGuides?: Guide[];
  /** These stretches of x are shaded as a warning. */
  shaded?: [from: number, to: number][];
  /** These are named above the plot, and are drawn even if there is no series. Only outputs/svg draws them. */
  stretches?: Stretch[];
  height?: 'short' | 'medium' | 'tall';
}

export interface Bar {
  label: string;
  /** The parts are stacked from `start`. A part's colour is by default that of its name. */
  parts: { name: string; value: number; colour?: string }[];
  start?: number;
  interval?: Interval;
  /** This is written beside the bar. */
  text: string;
  /** The tooltip ends with these lines. */
  details?: { name: string; value: string; detail?: string }[];
}

export interface BarChart {
  type: 'bars';
  unit: Unit;
  bars: Bar[];
  guide?: Guide;
  /** How far the longest bar leads is the answer, as among the parts of a whole, so it is never cut short. */
  keepsLongest?: boolean;
  /** This explains a sign in the labels, and is always in sight. */
  footnote?: string;
}

/** Upright columns, each stacked from one value for each part. */
export interface ColumnChart {
  type: 'columns';
  x: Axis;
  /** A column that passes the end of its domain is cut short and marked. */
  y: Axis;
  parts: Key[];
  columns: { from: number; to: number; values: number[] }[];
  yGuides?: Guide[];
  height?: LineChart['height'];
}

export interface IntervalSpan extends Key {
  value: number;
  /** An interval may run off the axis. */
  interval: Interval;
  text: string;
  verdict?: Words;
}

/** A marker on its interval for each span, in labelled groups. */
export interface IntervalChart {
  type: 'intervals';
  x: Axis;
  groups: { label: string; spans: IntervalSpan[] }[];
  /** This stretch is shaded. */
  band?: [from: number, to: number];
  guide?: Guide;
}

export interface HeatMap {
  type: 'heat';
  columns: string[];
  /** A cell's heat runs from 0 to 1, and is null where it has no shade. */
  rows: { label: string; cells: ({ text: string; heat: number | null; help?: string } | null)[] }[];
}

/** The label names the chart for screen readers, and heads it where an image has several. */
export type Chart = (LineChart | BarChart | ColumnChart | IntervalChart | HeatMap) & { label: string };

/** A cost's steps are shades of its colour. */
const STEP_COLOURS: Record<string, string> = {
  create: 'allocate-pale',
  'first-use': 'allocate',
  release: 'allocate-deep',
  'queued-to-submit': 'launch-pale',
  'submit-to-start': 'launch',
  'start-to-end': 'compute',
};

export function paletteName(colour: string): string {
  return STEP_COLOURS[colour] ?? colour;
}

/** A step is known by its metric's name, and is shown in words: "first use". */
export function partName(name: string): string {
  return name in STEP_COLOURS ? name.replaceAll('-', ' ') : name;
}

export function cssColour(colour: string): string {
  return `var(--${paletteName(colour)})`;
}

export const MARKER_SHAPES = 7;

/** The axis's own domain and ticks, or round ones that enclose the values. A linear axis includes zero. */
export function scaleOf({ unit, log, domain, ticks }: Axis, values: readonly number[], steps = 5): Scale {
  const shown = domain ?? values.filter(Number.isFinite);
  const [low, high] = [shown.reduce((a, b) => Math.min(a, b), 0), shown.reduce((a, b) => Math.max(a, b), 0)];
  // Sizes are round in powers of 1024.
  const step = unit === 'bytes' && high >= 1 ? 1024 ** Math.floor(Math.log2(high) / 10) : 1;
  const linear = linearScale(low / step, high / step, steps).ticks.map((tick) => tick * step);
  const round = log ? (unit === 'ratio' ? ratioScale : logScale)(shown).ticks : linear;
  const [from, to] = domain ?? [round[0] ?? 0, round.at(-1) ?? 1];
  return { domain: [from, to], ticks: ticks ?? round.filter((tick) => tick >= from && tick <= to) };
}

export function tickText(tick: number, unit: Unit): string {
  const isPlainZero = typeof unit === 'string' || (startsAtZero(unit) && unit.unit !== 'flag');
  return tick === 0 && isPlainZero ? '0' : formatValue(tick, unit);
}

export function barEnd({ start = 0, parts }: Bar): number {
  return parts.reduce((sum, { value }) => sum + value, start);
}

export function distinctKeys<Each extends Key>(keys: readonly Each[]): Each[] {
  return keys.filter(
    (key, at) => at === keys.findIndex(({ name, colour }) => name === key.name && colour === key.colour),
  );
}

const MOST_MARKED_POINTS = 24;

export function hasMarker({ points, style, marker, markedAt }: Series, x: number): boolean {
  return marker !== undefined && (markedAt?.includes(x) ?? (!style && points.length <= MOST_MARKED_POINTS));
}
