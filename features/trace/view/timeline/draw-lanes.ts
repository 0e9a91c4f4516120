// Draws calls, commands and frames: singly where they are wide enough, and else as columns as tall as they are busy.
import { formatNs } from '~/core/units/format';
import { shortLabel } from '../../analysis/meanings';
import type { LaneSlice, Pause, Slice } from '../../analysis/timeline/model';
import { GUTTER, LANE, type Track } from './layout';
import type { Palette } from './palette';
import { spanOf } from './range';
import { exactX, fill, fitted, hair, snap, xOf, yOf, type Loaded, type Scene } from './scene';

/** A column that holds anything at all is at least this tall. */
const STUB = 3;
const MIN_LABEL_WIDTH = 22;
/** From this height a box has its time under its name. */
const TWO_LINES = 32;

let sheet: { pen: OffscreenCanvasRenderingContext2D; image: ImageData } | null = null;

/** Gives a blank canvas. The last one is used again, since making a canvas costs more than all the drawing. */
function sheetOf(width: number, height: number): NonNullable<typeof sheet> {
  if (sheet?.image.width !== width || sheet.image.height !== height) {
    const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
    sheet = { pen, image: new ImageData(width, height) };
  }
  sheet.image.data.fill(0);
  return sheet;
}

/** Paints the columns as pixels, since a rectangle for each column would take most of a redraw. It paints over its last result. */
export function paintColumns({ lanes }: Slice, columns: number, { tones }: Palette): OffscreenCanvas {
  const { pen, image } = sheetOf(columns, Math.max(1, lanes.length * LANE));
  const pixels = new Uint32Array(image.data.buffer);
  lanes.forEach(({ busy, tone }, lane) => {
    const bottom = ((lane + 1) * LANE - 1) * columns;
    for (let column = 0; column < columns; column++) {
      if (busy[column] === 0) continue;
      const { pixel } = tones[tone[column]!]!;
      const rows = Math.max(STUB, Math.round((busy[column]! * LANE) / 255));
      for (let row = 0, at = bottom + column; row < rows; row++, at -= columns) pixels[at] = pixel;
    }
  });
  pen.putImageData(image, 0, 0);
  return pen.canvas;
}

export function drawLanes(scene: Scene, { request, slice, columns }: Loaded, track: Track): void {
  const { pen } = scene;
  const left = exactX(scene, request.fromNs);
  const width = exactX(scene, request.fromNs + request.columns * request.nsPerColumn) - left;
  pen.imageSmoothingEnabled = false;
  for (const band of track.lanes) {
    const at = request.lanes.indexOf(band.lane);
    if (at < 0) continue;
    const [y, height] = [yOf(scene, band.top), snap(scene, band.height)];
    pen.drawImage(columns, 0, at * LANE, request.columns, LANE, snap(scene, left), y, snap(scene, width), height);
    drawBoxes(scene, slice.lanes[at]!.boxes, y, height);
    if (band.lane !== slice.pauses.lane || track.isFolded) continue;
    for (const pause of slice.pauses.list) drawPause(scene, pause, y + height / 2);
  }
}

export function pauseTexts(pause: Pause): string[] {
  const time = formatNs(spanOf(pause));
  const long = `${time} outside OpenCL`;
  return pause.line ? [`${long}, until ${pause.line}`, `${time} until ${pause.line}`, long, time] : [long, time];
}

/** Draws the longest words that fit, on a line from end to end. */
function drawPause(scene: Scene, pause: Pause, y: number): void {
  const { pen, palette } = scene;
  const [left, right] = [
    Math.max(GUTTER, xOf(scene, pause.fromNs)) + 3,
    Math.min(scene.width, xOf(scene, pause.toNs)) - 3,
  ];
  const text = pauseTexts(pause).find((each) => fitted(scene, each, right - left - 12) === each);
  if (!text) return;
  const side = (right - left - pen.measureText(text).width) / 2;
  for (const x of [left, right - side + 5]) fill(scene, palette['rule-strong'], x, y, side - 5, hair(scene));
  pen.fillStyle = palette.soft;
  pen.fillText(text, left + side, y);
}

function drawBoxes(scene: Scene, boxes: LaneSlice['boxes'], y: number, height: number): void {
  const { pen, palette, range } = scene;
  const gap = hair(scene);
  let tone = -1;
  for (let at = 0; at < boxes.label.length; at++) {
    if (boxes.endNs[at]! < range.fromNs || boxes.startNs[at]! > range.toNs) continue;
    const [left, right] = [xOf(scene, boxes.startNs[at]!), xOf(scene, boxes.endNs[at]!)];
    const colours = palette.tones[boxes.tone[at]!]!;
    if (tone !== boxes.tone[at]) pen.fillStyle = colours.fill;
    tone = boxes.tone[at]!;
    // Two boxes of one colour that touch must still read as two.
    const touches = boxes.tone[at + 1] === tone && xOf(scene, boxes.startNs[at + 1]!) <= right;
    pen.fillRect(left, y, Math.max(gap, right - left - (touches ? gap : 0)), height);

    const textLeft = Math.max(left, GUTTER) + 4;
    const room = Math.min(right, scene.width) - 3 - textLeft;
    if (room < MIN_LABEL_WIDTH || height < LANE - 1) continue;
    pen.fillStyle = colours.ink;
    tone = -1;
    if (height < TWO_LINES) {
      pen.fillText(labelFor(scene, boxes.label[at]!, room), textLeft, y + height / 2);
      continue;
    }
    const time = formatNs(boxes.endNs[at]! - boxes.startNs[at]!);
    pen.fillText(labelFor(scene, boxes.label[at]!.replace(`: ${time}`, ''), room), textLeft, y + height / 2 - 7);
    if (fitted(scene, time, room) === time) pen.fillText(time, textLeft, y + height / 2 + 7);
  }
}

/** Short of room, a name first loses what it shares with its neighbours. */
function labelFor(scene: Scene, label: string, room: number): string {
  if (fitted(scene, label, room) === label) return label;
  const short = shortLabel(label).replace(/^Frame (\d+: )?/, '');
  const text = fitted(scene, short, room);
  // A time without its unit would be misread.
  return text !== short && /^\d/.test(short) ? '' : text;
}
