import { firstWhere } from '../../analysis/numbers';
import { formatMoment } from '../../analysis/timeline/format';
import type { Outline } from '../../analysis/timeline/model';
import { formatNs, formatShare } from '~/core/units/format';
import { drawBackground, drawName, drawOutside, drawRuler } from './draw-frame';
import { formatterOf } from '~/core/tracks';
import { drawCounters } from './draw-counters';
import { drawLanes, pauseTexts } from './draw-lanes';
import { drawBand, drawSelection } from './draw-selection';
import { GUTTER, RULER, tracksBetween } from './layout';
import { spanOf } from './range';
import { fill, fitted, FONT, hair, nsPerPixel, timeAt, xOf, type CanvasPoint, type Scene } from './scene';
import type { TimelineState } from './store';

/** What lies under the pointer, as far as the slice tells. */
function readoutAt(scene: Scene, { x, y }: CanvasPoint): string {
  const { layout, loaded } = scene;
  const timeNs = timeAt(scene, x);
  const moment = formatMoment(timeNs, nsPerPixel(scene));
  if (!loaded || y < RULER) return moment;
  const { request, slice } = loaded;
  const [track] = tracksBetween(layout, scene.scrollTop, y);
  const column = Math.floor((timeNs - request.fromNs) / request.nsPerColumn);

  const readings = (track?.counters ?? []).flatMap(({ index, counter }) => {
    const value = slice.counters[request.counters.indexOf(index)]?.high[column] ?? NaN;
    return Number.isNaN(value) ? [] : `${counter.name} ${formatterOf(counter)(value)}`;
  });
  if (readings.length > 0) return `${readings.join(', ')} at ${moment}`;

  const lane = slice.lanes[request.lanes.indexOf(track?.lanes[0]?.lane ?? -1)];
  if (!lane) return moment;
  const { startNs, endNs, label } = lane.boxes;
  const box = firstWhere(startNs.length, (at) => startNs[at]! > timeNs) - 1;
  if (endNs[box]! >= timeNs) {
    const length = formatNs(endNs[box]! - startNs[box]!);
    return label[box]!.endsWith(length) ? label[box]! : `${label[box]}: ${length}`;
  }
  const pause = slice.pauses.list.find(({ fromNs, toNs }) => fromNs < timeNs && timeNs < toNs);
  if (pause && track?.lanes[0]?.lane === slice.pauses.lane) return pauseTexts(pause)[0]!;
  return lane.busy[column] ? `${formatShare(lane.busy[column] / 255)} busy at ${moment}` : moment;
}

/** Draws a few words in a box, centred on `x` as far as there is room. */
function drawTag(scene: Scene, whole: string, { x, y }: CanvasPoint): void {
  const { pen, palette } = scene;
  const text = fitted(scene, whole, scene.width - GUTTER - 12);
  const width = pen.measureText(text).width + 12;
  const left = Math.max(GUTTER, Math.min(x - width / 2, scene.width - width));
  fill(scene, palette.ink, left, y, width, 18);
  pen.fillStyle = palette.surface;
  pen.fillText(text, left + 6, y + 9);
}

/** Draws the tracks that are pinned, or those that scroll under them. */
function drawPane(whole: Scene, outline: Outline, isPinned: boolean): void {
  const { pen, loaded, width, height, layout } = whole;
  const scene = isPinned ? { ...whole, scrollTop: 0 } : whole;
  const top = isPinned ? RULER : layout.pinnedHeight;
  pen.save();
  pen.clip(new Path2D(`M0 ${top}H${width}V${height}H0z`));
  for (const track of scene.inSight.filter((each) => each.isPinned === isPinned)) {
    if (track.kind === 'frames') drawOutside(scene, outline, track);
    if (loaded) (track.kind === 'clocks' ? drawCounters : drawLanes)(scene, loaded, track);
    drawName(scene, track, top);
  }
  pen.restore();
}

export function draw(
  scene: Scene,
  outline: Outline,
  { selection, marked: kept, dragged }: TimelineState,
  pointer: CanvasPoint | null,
): void {
  const { pen, ratio, range } = scene;
  const marked = dragged ?? kept;
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.font = FONT;
  pen.textBaseline = 'middle';
  drawBackground(scene, outline);
  const band =
    marked ?? (selection?.item.kind === 'frame' || selection?.item.kind === 'range' ? selection.place : null);
  if (band) drawBand(scene, band);
  for (const isPinned of [false, true]) drawPane(scene, outline, isPinned);
  if (selection) drawSelection(scene, selection);
  drawRuler(scene, outline);
  if (marked && marked.toNs >= range.fromNs && marked.fromNs <= range.toNs) {
    drawTag(scene, formatNs(spanOf(marked)), { x: (xOf(scene, marked.fromNs) + xOf(scene, marked.toNs)) / 2, y: 3 });
  }
  if (pointer && pointer.x >= GUTTER) {
    fill(scene, scene.palette.soft, pointer.x, RULER, hair(scene), scene.height);
    drawTag(scene, readoutAt(scene, pointer), { x: pointer.x, y: 3 });
  }
}
