// A drawing is a flat list of paths and texts, which is written as SVG or painted on a canvas. Lengths are pixels.
import type { Unit } from '~/core/report/cells';
import { MARKER_SHAPES, tickText, type Guide, type Key } from '~/core/report/chart';
import type { Scale } from '~/core/report/scales';

export interface PathShape {
  d: string;
  fill?: string;
  stroke?: string;
  width?: number;
  dashed?: boolean;
  opacity?: number;
  /** A viewer shows this when the pointer rests on the shape. */
  help?: string;
}

export interface TextShape {
  text: string;
  x: number;
  /** The baseline is at this height. */
  y: number;
  fill: string;
  size: number;
  anchor?: 'start' | 'middle' | 'end';
  bold?: boolean;
  help?: string;
}

export type Shape = PathShape | TextShape;

export interface Drawing {
  width: number;
  height: number;
  shapes: Shape[];
}

/** A part of a drawing that was begun at some height, and the height at which the next may begin. */
export interface Drawn {
  shapes: Shape[];
  bottom: number;
}

export const AXIS_HEIGHT = 22;
export const LINE_HEIGHT = 18;

/** A template for path data, which rounds its numbers. */
export function path(parts: TemplateStringsArray, ...numbers: number[]): string {
  return String.raw(parts, ...numbers.map((value) => (Number.isFinite(value) ? Math.round(value * 10) / 10 : 0)));
}

export function box(left: number, top: number, right: number, bottom: number): string {
  return path`M${left} ${top}H${right}V${bottom}H${left}z`;
}

export function label(text: string, x: number, y: number, more?: Partial<TextShape>): TextShape {
  return { text, x, y, fill: 'soft', size: 11.5, ...more };
}

/** The reader's font is unknown, so this is a generous guess that allows for capitals and wide scripts. */
export function textWidth(text: string): number {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return 6.7 * (text.length + 0.3 * count(/[\p{Lu}mw=]/gu) + 0.8 * count(/[\u2e80-\ud7af]/g));
}

export function widest(texts: readonly string[]): number {
  return Math.max(0, ...texts.map(textWidth));
}

export type Place = (value: number) => number;

/** Where a value lies between two ends. One that is off the scale lies at its end. */
export function placing({ domain }: Scale, from: number, to: number, log = false): Place {
  const along = log ? Math.log : Number;
  const [low, high] = [along(domain[0]), along(domain[1])];
  return (value) => from + (to - from) * Math.min(1, Math.max(0, (along(value) - low) / (high - low) || 0));
}

/** Upright grid lines, with as many labels under them as have room. */
export function xGrid({ ticks }: Scale, unit: Unit, x: Place, top: number, bottom: number): Shape[] {
  let freeFrom = -Infinity;
  return ticks.flatMap((tick): Shape[] => {
    const [text, line] = [tickText(tick, unit), { d: path`M${x(tick)} ${top}V${bottom + 4}`, stroke: 'rule' }];
    if (x(tick) - textWidth(text) / 2 < freeFrom) return [line];
    freeFrom = x(tick) + textWidth(text) / 2 + 4;
    return [line, label(text, x(tick), bottom + 16, { anchor: 'middle' })];
  });
}

export function xGuide({ value, label: text }: Guide, x: Place, top: number, bottom: number): Shape[] {
  const line = { d: path`M${x(value)} ${top}V${bottom}`, stroke: text ? 'ink' : 'soft', dashed: true };
  return text ? [line, label(text, x(value), top - 5, { anchor: 'middle', fill: 'ink' })] : [line];
}

/** Each is a path around the pen's position. */
const MARKERS = [
  'm-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0',
  'm-3-3h6v6h-6z',
  'm0-4.5l4 7.5h-8z',
  'm0-4.5l4 4.5l-4 4.5l-4-4.5z',
  'm-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z',
  'm0 4.5l4-7.5h-8z',
  'm0-5l1.5 3.5l3.5 1.5l-3.5 1.5l-1.5 3.5l-1.5-3.5l-3.5-1.5l3.5-1.5z',
];

/** A key's marker at one place, or a square if it has none. */
export function markerAt({ colour, marker }: Omit<Key, 'name'>, x: number, y: number): PathShape {
  if (marker === undefined) return { d: box(x - 4.5, y - 4.5, x + 4.5, y + 4.5), fill: colour };
  const d = path`M${x} ${y}` + MARKERS[marker % MARKER_SHAPES];
  return marker < MARKER_SHAPES ? { d, fill: colour } : { d, fill: 'surface', stroke: colour, width: 1.5 };
}

/** An arrowhead with its tip at one place. It marks what goes on beyond the scale. */
export function arrowhead(to: 'up' | 'down' | 'left' | 'right', x: number, y: number, fill = 'ink'): PathShape {
  const sides = { up: 'l4 6h-8z', down: 'l4-6h-8z', left: 'l6 4v-8z', right: 'l-6 4v-8z' };
  return { d: path`M${x} ${y}` + sides[to], fill };
}

/** Ends an interval at the edge of the scale, under a word on how far it goes on. */
export function offScale(text: string, x: number, y: number): [PathShape, TextShape] {
  return [arrowhead('right', x, y), label(text, x - 8, y - 4, { anchor: 'end', fill: 'ink', size: 10 })];
}

/** A slanted gap across a bar that is cut short, a little before its end at `x`. */
export function barBreak(x: number, y: number, thickness: number): PathShape {
  const height = thickness + 2;
  return { d: path`M${x - 14} ${y - height / 2}h4l-6 ${height}h-4z`, fill: 'surface' };
}

export function legend(keys: readonly Key[], width: number, top: number): Drawn {
  let [x, y] = [0, top + 10];
  const shapes = keys.flatMap((key) => {
    const length = 28 + textWidth(key.name);
    if (x > 0 && x + length > width) [x, y] = [0, y + LINE_HEIGHT];
    x += length;
    return [markerAt(key, x - length + 6, y), label(key.name, x - length + 16, y + 4, { fill: 'ink' })];
  });
  return { shapes, bottom: keys.length > 0 ? y + 10 : top };
}

/** Small print, broken at spaces to fit the width. */
export function smallPrint(text: string, width: number, top: number): Drawn {
  const lines: string[] = [];
  for (const word of text.split(' ').filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  const shapes = lines.map((line, at) => label(line, 0, top + 13 + at * LINE_HEIGHT));
  return { shapes, bottom: top + lines.length * LINE_HEIGHT };
}

/** Draws each part under the one before. */
export function stacked(top: number, parts: readonly ((top: number) => Drawn)[]): Drawn {
  return parts.reduce<Drawn>(
    (above, part) => {
      const { shapes, bottom } = part(above.bottom);
      return { shapes: above.shapes.concat(shapes), bottom };
    },
    { shapes: [], bottom: top },
  );
}
