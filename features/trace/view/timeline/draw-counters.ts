// Draws the board's readings: each in a band of its own, or folded, with all the clocks on one scale under a key.
import type { Counter, CounterSlice } from '../../analysis/timeline/model';
import { formatterOf, startsAtZero } from '~/core/tracks';
import { GUTTER, type Band, type Track } from './layout';
import { fill, fitted, hair, snap, xOf, yOf, type Loaded, type Scene } from './scene';

const MARGIN = 6;
const KEY_HEIGHT = 16;

/** The tracks of these units tell of heat and throttling, and are drawn in the colour of a problem. */
const WARNING_UNITS = ['°C', 'flag'];

/** A temperature gets at least ten degrees, so that noise does not look like an event. */
function extentOf({ unit, low, high }: Counter): [low: number, high: number] {
  return startsAtZero({ unit }) ? [Math.min(low, 0), high || 1] : [low - 2, Math.max(high, low + 8)];
}

/** "400 MHz–1 GHz", or one figure if the ends are alike. */
export function extentText({ unit, low, high }: Omit<Counter, 'name'>): string {
  return [...new Set([low, high].map(formatterOf({ unit })))].join('–');
}

function drawSteps(
  scene: Scene,
  { low, high }: CounterSlice,
  band: Band,
  [least, most]: number[],
  shade: number,
): void {
  const { pen } = scene;
  const { request } = scene.loaded!;
  const floor = yOf(scene, band.top + band.height - MARGIN);
  const level = (value: number): number =>
    snap(scene, floor - ((value - least!) / (most! - least!)) * (band.height - 2 * MARGIN));
  for (let first = 0, end = 1; first < request.columns; first = end++) {
    if (Number.isNaN(low[first])) continue;
    while (low[end] === low[first] && high[end] === high[first]) end++;
    const left = xOf(scene, request.fromNs + first * request.nsPerColumn);
    const width = xOf(scene, request.fromNs + end * request.nsPerColumn) - left;
    const [top, bottom] = [level(high[first]!), level(low[first]!)];
    pen.globalAlpha = shade;
    if (shade > 0) pen.fillRect(left, bottom, width, floor - bottom);
    pen.globalAlpha = 1;
    pen.fillRect(left, top, width, bottom - top + hair(scene));
  }
}

/** Gives what a counter reads in the range on show. A flag is named only while it is raised. */
function keyOf({ name, unit }: Counter, slice: CounterSlice): string {
  const low = slice.low.reduce((least, each) => (each < least ? each : least), Infinity);
  const high = slice.high.reduce((most, each) => (each > most ? each : most), -Infinity);
  if (unit === 'flag') return high > 0 ? name : '';
  return low <= high ? `${name} ${extentText({ unit, low, high })}` : '';
}

export function drawCounters(scene: Scene, { request, slice }: Loaded, track: Track): void {
  const { pen, palette } = scene;
  const fastestHz = Math.max(1, ...track.counters.map(({ counter }) => (counter.unit === 'Hz' ? counter.high : 0)));
  const underKey = { top: track.top + KEY_HEIGHT, height: track.height - KEY_HEIGHT };
  let x = GUTTER + 6;
  // The key has only what fits, so throttling comes first.
  const flagsFirst = [true, false].flatMap((isFlag) =>
    track.counters.filter(({ counter }) => (counter.unit === 'flag') === isFlag),
  );
  for (const { index, counter, ...band } of flagsFirst) {
    const readings = slice.counters[request.counters.indexOf(index)];
    if (!readings) continue;
    const colour = WARNING_UNITS.includes(counter.unit)
      ? palette.problem
      : palette.lines[index % palette.lines.length]!;
    pen.fillStyle = colour;
    if (!track.isFolded) {
      drawSteps(scene, readings, band, extentOf(counter), 0.12);
      continue;
    }
    const isDrawn = counter.unit === 'Hz' || (fastestHz === 1 && index === 0);
    if (isDrawn) drawSteps(scene, readings, underKey, fastestHz > 1 ? [0, fastestHz] : extentOf(counter), 0);
    const [key, y] = [keyOf(counter, readings), yOf(scene, track.top + 11)];
    if (!key || fitted(scene, key, scene.width - x - 14) !== key) continue;
    if (isDrawn) fill(scene, colour, (x += 12) - 12, y - 1, 8, 2);
    pen.fillStyle = counter.unit === 'flag' ? palette.problem : palette.soft;
    pen.fillText(key, x, y);
    x += pen.measureText(key).width + 14;
  }
}
