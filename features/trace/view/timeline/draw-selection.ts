import type { Details, Place, TimeRange } from '../../analysis/timeline/model';
import { GUTTER, RULER, type Band } from './layout';
import { fill, hair, snap, xOf, yOf, type CanvasPoint, type Scene } from './scene';

const ARROW = 4;

/** Marks a stretch of time through every lane. */
export function drawBand(scene: Scene, { fromNs, toNs }: TimeRange): void {
  const { pen, palette, height } = scene;
  const [left, right] = [xOf(scene, fromNs), xOf(scene, toNs)];
  pen.globalAlpha = 0.07;
  if (right > GUTTER) fill(scene, palette.focus, Math.max(GUTTER, left), RULER, right - Math.max(GUTTER, left), height);
  pen.globalAlpha = 0.7;
  for (const x of [left, right]) if (x >= GUTTER) fill(scene, palette.focus, x, RULER, hair(scene), height);
  pen.globalAlpha = 1;
}

/** A lane that has scrolled under the pinned ones is put above the canvas. */
function bandOf(scene: Scene, { lane }: Place): Band {
  const { top = 0, height = 0, isPinned = false } = scene.layout.lanes[lane] ?? {};
  if (isPinned) return { top: snap(scene, top), height };
  return { top: yOf(scene, top) + height / 2 < scene.layout.pinnedHeight ? -height : yOf(scene, top), height };
}

function outline(scene: Scene, place: Place, thickness: number): void {
  const { pen, palette } = scene;
  const [left, right] = [xOf(scene, place.fromNs), xOf(scene, place.toNs)];
  const edge = thickness * hair(scene);
  const width = Math.max(right - left, 2 * hair(scene));
  pen.strokeStyle = palette.ink;
  pen.lineWidth = edge;
  const { top, height } = bandOf(scene, place);
  pen.strokeRect(left - edge / 2, top - edge / 2, width + edge, snap(scene, height) + edge);
}

/** Draws an arrow that leaves one box at a moment, runs along the edge of the other's lane, and points into that at another moment. */
function arrow(scene: Scene, from: Place, fromNs: number, to: Place, toNs: number, dashed: boolean): void {
  const { pen, palette } = scene;
  const half = hair(scene) / 2;
  const [tail, head] = [bandOf(scene, from), bandOf(scene, to)];
  const down = tail.top <= head.top;
  const start = { x: xOf(scene, fromNs) + half, y: tail.top + (tail.top < head.top ? tail.height : 0) };
  const tip: CanvasPoint = { x: xOf(scene, toNs) + half, y: head.top + (down ? 0 : head.height) };
  const back = down ? -1 : 1;
  const level = snap(scene, tip.y + back * (ARROW + 4)) + half;
  pen.strokeStyle = pen.fillStyle = palette.ink;
  pen.lineWidth = hair(scene);
  pen.setLineDash(dashed ? [3, 2] : []);
  pen.stroke(new Path2D(`M${start.x} ${start.y}V${level}H${tip.x}V${tip.y}`));
  pen.setLineDash([]);
  pen.fill(new Path2D(`M${tip.x} ${tip.y}l${ARROW - 0.5} ${back * (ARROW + 1)}h${1 - 2 * ARROW}z`));
}

export function drawSelection(scene: Scene, { item, place, links }: Details): void {
  scene.pen.save();
  scene.pen.clip(new Path2D(`M${GUTTER} ${RULER}H${scene.width}V${scene.height}H${GUTTER}z`));
  // A wait list holds the command back, and a wait holds the call's return back.
  const command = item.kind === 'command' ? place : links.find(({ relation }) => relation === 'command')?.place;
  for (const { relation, place: other } of links) {
    if (relation === 'creation') continue;
    outline(scene, other, 1);
    if (relation === 'command') arrow(scene, place, place.fromNs, other, other.fromNs, false);
    else if (relation === 'call') arrow(scene, other, other.fromNs, place, place.fromNs, false);
    else arrow(scene, other, other.toNs, command ?? place, command?.fromNs ?? place.toNs, true);
  }
  outline(scene, place, 2);
  scene.pen.restore();
}
