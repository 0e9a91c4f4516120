// The named stretches of a chart's x axis: a band above the plot, under their names.
import type { Stretch } from '~/core/report/chart';
import { box, label, path, textWidth, type Drawn, type Place, type Shape } from './shapes';

const ROW_HEIGHT = 14;
const LEADER_HEIGHT = 7;
const BAND_HEIGHT = 8;
const GAP = 8;

/** Moves the middles of labels apart, in order, until none overlaps another or passes 0 or `width`. */
export function spread(labels: readonly { middle: number; length: number }[], width: number): number[] {
  let edge = 0;
  const pushed = labels.map(({ middle, length }) => (edge = Math.max(edge + length, middle + length / 2)));
  edge = width;
  for (let at = labels.length - 1; at >= 0; at--) {
    const { length } = labels[at]!;
    edge = Math.min(edge, pushed[at]!) - length;
    pushed[at] = edge + length / 2;
  }
  return pushed;
}

/** The number of rows depends on the names and the width alone, so a chart that is filling keeps its height. */
export function stretchBand(stretches: readonly Stretch[], x: Place, width: number, top: number): Drawn {
  const all = stretches.map((stretch) => {
    const [left, right] = [x(stretch.from), x(stretch.to)];
    return { ...stretch, left, right, middle: (left + right) / 2, length: textWidth(stretch.label) + GAP };
  });
  const lengthOf = (labels: typeof all): number => labels.reduce((sum, { length }) => sum + length, 0);
  const dealt = (count: number): (typeof all)[] =>
    Array.from({ length: count }, (_, row) => all.filter((_, at) => at % count === row));
  let rows = dealt(Math.min(all.length, 1));
  while (rows.length < all.length && rows.some((row) => lengthOf(row) > width)) rows = dealt(rows.length + 1);

  const bandTop = top + rows.length * ROW_HEIGHT + LEADER_HEIGHT;
  const shapes = rows.flatMap((row, rowAt) => {
    const [places, baseline] = [spread(row, width), top + (rowAt + 1) * ROW_HEIGHT - 2];
    return row.flatMap(({ label: name, state, help, left, right, middle }, at): Shape[] => {
      const d = box(left, bandTop, Math.max(right - 2, left + 1), bandTop + BAND_HEIGHT);
      const isRunning = state === 'running';
      const look = state === 'ahead' ? { stroke: 'rule-strong' } : { fill: isRunning ? 'accent' : 'host' };
      const fill = state === 'ahead' ? 'soft' : 'ink';
      return [
        { d, ...look, help },
        { d: path`M${places[at]!} ${baseline + 3}L${middle - 1} ${bandTop}`, stroke: 'rule-strong' },
        label(name, places[at]!, baseline, { anchor: 'middle', fill, bold: isRunning, help }),
      ];
    });
  });
  return { shapes, bottom: rows.length > 0 ? bandTop + BAND_HEIGHT : top };
}

/** Carries the stretches down through the plot: the running one is tinted, and a rule begins each that has begun. */
export function stretchGround(stretches: readonly Stretch[], x: Place, top: number, bottom: number): Shape[] {
  return stretches
    .filter(({ state }) => state !== 'ahead')
    .flatMap(({ from, to, state }) => [
      ...(state === 'running' ? [{ d: box(x(from), top, x(to), bottom), fill: 'accent', opacity: 0.1 }] : []),
      { d: path`M${x(from)} ${top}V${bottom}`, stroke: 'rule-strong' },
    ]);
}
