// Charts with a labelled row for each thing: bars, intervals and heat maps.
import { distinctKeys, scaleOf, type BarChart, type HeatMap, type IntervalChart } from '~/core/report/chart';
import { barLayout } from '~/core/report/layout';
import { withNearEnds } from '~/core/report/reach';
import { clipped } from '~/core/text';
import {
  arrowhead,
  AXIS_HEIGHT,
  barBreak,
  box,
  label,
  legend,
  markerAt,
  offScale,
  path,
  placing,
  smallPrint,
  stacked,
  textWidth,
  widest,
  xGrid,
  xGuide,
  type Drawn,
  type Shape,
} from './shapes';

const [BAR_ROW, BAR_THICKNESS, SPAN_ROW, HEAT_ROW] = [24, 14, 17, 22];
const GUIDE_ROOM = 18;
const NAME_SHARE = 0.36;

/** The rows' names take at most their share of the width. Gives that width, and a way to draw each name. */
function names(texts: readonly string[], width: number): [number, (text: string, y: number) => Shape] {
  const room = Math.min(widest(texts), width * NAME_SHARE);
  const fitted = (text: string): string =>
    textWidth(text) > room ? clipped(text, Math.floor((text.length * room) / textWidth(text)) - 1) : text;
  return [room + 12, (text, y) => label(fitted(text), room + 4, y + 4, { anchor: 'end', fill: 'ink', help: text })];
}

export function drawBars(chart: BarChart, width: number, above: number): Drawn {
  const { unit } = chart;
  const { x: scale, bars, guide, keys, notes } = barLayout(chart);
  const labels = bars.map((bar) => bar.label);
  const [left, nameAt] = names(labels, width);
  const x = placing(scale, left, width - Math.max(widest(bars.map(({ text }) => text)) + 20, 60));
  const top = above + (guide ? GUIDE_ROOM : 2);
  const bottom = top + bars.length * BAR_ROW;
  const rows = bars.flatMap((bar, row): Shape[] => {
    const y = top + (row + 0.5) * BAR_ROW;
    const { edges, whisker, runsOff, isCut } = bar;
    const parts = bar.parts.map(({ name, colour = name }, at) => ({
      d: box(x(edges[at]!), y - BAR_THICKNESS / 2, x(edges[at + 1]!), y + BAR_THICKNESS / 2),
      fill: colour,
    }));
    const line = whisker && path`M${x(whisker[0])} ${y - 3}v6v-3H${x(whisker[1])}` + (runsOff ? '' : 'v-3v6');
    const end = x(scale.domain[1]);
    return [
      nameAt(bar.label, y),
      ...parts,
      ...(line ? [{ d: line, stroke: 'ink' }] : []),
      ...(isCut ? [barBreak(end, y, BAR_THICKNESS)] : []),
      ...(runsOff ? offScale(runsOff, end, y) : []),
      label(bar.text, width - 2, y + 4, { anchor: 'end', fill: 'ink', bold: true }),
    ];
  });
  const shapes = [...xGrid(scale, unit, x, top, bottom), ...rows, ...(guide ? xGuide(guide, x, top, bottom) : [])];
  return stacked(above, [
    () => ({ shapes, bottom: bottom + AXIS_HEIGHT }),
    (at) => legend(keys, width, at),
    (at) => smallPrint(notes.join(' '), width, at),
  ]);
}

export function drawIntervals({ x: axis, groups, band, guide }: IntervalChart, width: number, above: number): Drawn {
  const all = groups.flatMap(({ spans }) => spans);
  const ends = withNearEnds(
    all.map(({ value }) => value),
    all.flatMap(({ interval }) => interval ?? []),
    axis.log,
  );
  const scale = scaleOf(axis, [...ends, ...(band ?? [])], 8);
  const labels = groups.map((group) => group.label);
  const [left, nameAt] = names(labels, width);
  const verdictsFrom = width - widest(all.map(({ verdict }) => verdict?.text ?? '')) - 2;
  const x = placing(scale, left + 6, verdictsFrom - widest(all.map(({ text }) => text)) - 30, axis.log);
  const top = above + (guide?.label ? GUIDE_ROOM : 2);
  let bottom = top;
  const rows = groups.flatMap((group): Shape[] => {
    const from = bottom;
    bottom += Math.max(group.spans.length, 1) * SPAN_ROW + 7;
    const spans = group.spans.flatMap((span, at): Shape[] => {
      const { name, colour, value, interval, text, verdict } = span;
      const y = from + 3.5 + (at + 0.5) * SPAN_ROW;
      const isOff = (end: number): boolean => end < scale.domain[0] || end > scale.domain[1];
      const cap = (end: number): string => (isOff(end) ? '' : path`M${x(end)} ${y - 3}v6`);
      const arrows = (interval ?? [])
        .filter(isOff)
        .map((end) => arrowhead(end < scale.domain[0] ? 'left' : 'right', x(end), y, colour));
      const line = interval && path`M${x(interval[0])} ${y}H${x(interval[1])}` + interval.map(cap).join('');
      const tone = verdict?.tone === 'strong' ? 'ink' : (verdict?.tone ?? 'soft');
      return [
        ...(line ? [{ d: line, stroke: colour, width: 1.5 }] : []),
        ...arrows,
        markerAt(span, x(value), y),
        label(text, verdictsFrom - 10, y + 4, { anchor: 'end', fill: 'ink', bold: true, help: name }),
        ...(verdict ? [label(verdict.text, verdictsFrom, y + 4, { fill: tone, help: verdict.help })] : []),
      ];
    });
    return [nameAt(group.label, (from + bottom) / 2), { d: path`M0 ${bottom}H${width}`, stroke: 'rule' }, ...spans];
  });
  const shapes = [
    ...(band ? [{ d: box(x(band[0]), top, x(band[1]), bottom), fill: 'soft', opacity: 0.12 }] : []),
    ...xGrid(scale, axis.unit, x, top, bottom),
    ...(guide ? xGuide(guide, x, top, bottom) : []),
    ...rows,
  ];
  const keys = distinctKeys(all).filter(({ name }) => name);
  return stacked(above, [() => ({ shapes, bottom: bottom + AXIS_HEIGHT }), (at) => legend(keys, width, at)]);
}

const WIDEST_HEAT_CELL = 64;
/** Ink stays legible on a cell up to this opacity. */
const HOTTEST = 0.6;

export function drawHeat({ columns, rows }: HeatMap, width: number, top: number): Drawn {
  const labels = rows.map((row) => row.label);
  const [left, nameAt] = names(labels, width);
  const step = Math.min((width - left) / columns.length, WIDEST_HEAT_CELL);
  const centred = (text: string, column: number, y: number, fill: string): Shape =>
    label(text, left + (column + 0.5) * step, y + 15, { anchor: 'middle', fill, size: Math.min(11.5, step / 2.6) });
  const body = rows.flatMap((row, at): Shape[] => {
    const y = top + (at + 1) * HEAT_ROW;
    const cells = row.cells.flatMap((cell, column): Shape[] => {
      if (!cell) return [];
      const d = box(left + column * step + 1, y + 1, left + (column + 1) * step - 1, y + HEAT_ROW - 1);
      const paint = cell.heat === null ? { fill: 'page' } : { fill: 'compute', opacity: 0.05 + HOTTEST * cell.heat };
      return [{ d, ...paint, help: cell.help }, centred(cell.text, column, y, 'ink')];
    });
    return [nameAt(row.label, y + HEAT_ROW / 2), ...cells];
  });
  const head = columns.map((text, column) => centred(text, column, top, 'soft'));
  return { shapes: [...head, ...body], bottom: top + (rows.length + 1) * HEAT_ROW + 4 };
}
