// Calls, commands and frames: singly where they are wide enough, and else as columns as tall as they are busy.
import type { LaneSlice, Slice } from '../../../../core/trace/timeline/model';
import { GUTTER, LANE } from './layout';
import type { Palette } from './palette';
import { exactX, fitted, hair, snap, xOf, yOf, type Loaded, type Scene } from './scene';

/** A column that holds anything at all is at least this tall. */
const STUB = 3;
/** After a leap inwards, the last answer's columns tell nothing. */
const MAX_STRETCH = 100;
const MIN_LABEL_WIDTH = 22;

/** Painted once for each answer, so that a redraw only has to move and stretch it. */
export function paintColumns({ lanes }: Slice, columns: number, { tones }: Palette): OffscreenCanvas {
  const image = new ImageData(columns, Math.max(1, lanes.length * LANE));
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
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

export function drawLanes(scene: Scene, { order, slice, columns }: Loaded): void {
  const { pen, layout } = scene;
  const left = exactX(scene, order.fromNs);
  const width = exactX(scene, order.fromNs + order.columns * order.nsPerColumn) - left;
  pen.imageSmoothingEnabled = false;
  slice.lanes.forEach(({ boxes }, at) => {
    const top = layout.laneTops[order.lanes[at]!];
    if (top === undefined) return;
    const [y, height] = [yOf(scene, top), snap(scene, LANE)];
    if (width < MAX_STRETCH * scene.width)
      pen.drawImage(columns, 0, at * LANE, order.columns, LANE, snap(scene, left), y, snap(scene, width), height);
    drawBoxes(scene, boxes, y, height);
  });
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
    if (room < MIN_LABEL_WIDTH) continue;
    pen.fillStyle = colours.ink;
    pen.fillText(labelFor(scene, boxes.label[at]!, room), textLeft, y + height / 2);
    tone = -1;
  }
}

/** Short of room, a name first loses what it shares with its neighbours. */
function labelFor(scene: Scene, label: string, room: number): string {
  if (fitted(scene, label, room) === label) return label;
  return fitted(scene, label.replace(/^(clEnqueueNDRangeKernel |clEnqueue|cl(?=[A-Z])|Frame \d+: )/, ''), room);
}
