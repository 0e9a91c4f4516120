// All that one picture of the timeline is drawn from.
import type { Slice, SliceRequest, TimeRange } from '../../analysis/timeline/model';
import { GUTTER, type TimelineLayout, type Track } from './layout';
import type { Palette } from './palette';
import { spanOf } from './range';

/** The main process's answer for the range on show. */
export interface Loaded {
  request: SliceRequest;
  slice: Slice;
  /** Its lanes' columns, painted one lane above another. */
  columns: OffscreenCanvas;
}

export interface CanvasPoint {
  x: number;
  y: number;
}

export interface Viewport {
  range: TimeRange;
  /** Sizes are in CSS pixels, of which each is `ratio` of the screen's. */
  width: number;
  height: number;
  ratio: number;
  scrollTop: number;
}

export interface Scene extends Viewport {
  pen: CanvasRenderingContext2D;
  palette: Palette;
  layout: TimelineLayout;
  inSight: Track[];
  loaded: Loaded | null;
}

export const FONT = '11px Inter, system-ui, sans-serif';

/** Rounds to a whole pixel of the screen, so that edges are sharp at any ratio. */
export function snap({ ratio }: Viewport, css: number): number {
  return Math.round(css * ratio) / ratio;
}

/** The width of a thin line, and of a column: a whole number of the screen's pixels. */
export function hair({ ratio }: Viewport): number {
  return Math.max(1, Math.floor(ratio)) / ratio;
}

export function nsPerPixel({ range, width }: Viewport): number {
  return spanOf(range) / Math.max(1, width - GUTTER);
}

export function exactX(view: Viewport, timeNs: number): number {
  return GUTTER + (timeNs - view.range.fromNs) / nsPerPixel(view);
}

/** What lies far out of sight is held just beyond the edge. */
export function xOf(view: Viewport, timeNs: number): number {
  return snap(view, Math.min(Math.max(exactX(view, timeNs), GUTTER - 20), view.width + 20));
}

export function timeAt(view: Viewport, x: number): number {
  return view.range.fromNs + (x - GUTTER) * nsPerPixel(view);
}

export function yOf(view: Viewport, top: number): number {
  return snap(view, top - view.scrollTop);
}

export function fill(scene: Scene, colour: string, x: number, y: number, width: number, height: number): void {
  const [left, top] = [snap(scene, x), snap(scene, y)];
  scene.pen.fillStyle = colour;
  scene.pen.fillRect(left, top, snap(scene, x + width) - left, snap(scene, y + height) - top);
}

const characterWidths = new Map<string, number>();

/** As much of the text as fits, with an ellipsis. Measuring whole strings would take most of a redraw. */
export function fitted({ pen }: Scene, text: string, room: number): string {
  const ELLIPSIS = 10;
  let [used, fits] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at]!;
    if (!characterWidths.has(character)) characterWidths.set(character, pen.measureText(character).width);
    used += characterWidths.get(character)!;
    if (used > room) return fits < 3 ? '' : `${text.slice(0, fits)}…`;
    if (used <= room - ELLIPSIS) fits = at + 1;
  }
  return text;
}
