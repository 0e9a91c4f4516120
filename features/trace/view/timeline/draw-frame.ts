// What surrounds the lanes: the ruler, the grid, the names, and the shading outside the loop.
import { rulerLabels } from '../../analysis/timeline/format';
import type { Outline } from '../../analysis/timeline/model';
import { formatNs } from '~/core/units/format';
import { linearScale } from '~/core/report/scales';
import { extentText } from './draw-counters';
import { GUTTER, HEAD, RULER, type Track } from './layout';
import { fill, fitted, hair, xOf, yOf, type Loaded, type Scene } from './scene';

const TICK_SPACING = 100;
/** A name lies between its track's two buttons. */
const [NAME_LEFT, NAME_ROOM] = [24, GUTTER - 48];

function ticksOf({ range, width }: Scene): { ticks: number[]; stepNs: number } {
  const { ticks } = linearScale(range.fromNs, range.toNs, Math.max(1, Math.floor((width - GUTTER) / TICK_SPACING)));
  return { ticks, stepNs: Math.round(ticks[1]! - ticks[0]!) };
}

function outsideOf(
  scene: Scene,
  { loop, outside, endNs }: Outline,
): { texts: string[]; left: number; right: number }[] {
  if (!loop) return [];
  return [
    { name: outside.before, fromNs: 0, toNs: loop.fromNs },
    { name: outside.after, fromNs: loop.toNs, toNs: endNs },
  ].map(({ name, fromNs, toNs }) => ({
    texts: [`${name}: ${formatNs(toNs - fromNs)}`, name],
    left: Math.max(GUTTER, xOf(scene, fromNs)),
    right: Math.min(scene.width, xOf(scene, toNs)),
  }));
}

export function drawBackground(scene: Scene, outline: Outline): void {
  const { palette, width, height } = scene;
  fill(scene, palette.surface, 0, 0, width, height);
  for (const { left, right } of outsideOf(scene, outline)) {
    fill(scene, palette.page, left, RULER, Math.max(0, right - left), height);
  }
  for (const x of ticksOf(scene).ticks.map((tick) => xOf(scene, tick))) {
    if (x >= GUTTER) fill(scene, palette.rule, x, RULER, hair(scene), height);
  }
}

/** Names the time before and after the loop, in the frames' track. */
export function drawOutside(scene: Scene, outline: Outline, { top, height }: Track): void {
  scene.pen.fillStyle = scene.palette.soft;
  for (const { texts, left, right } of outsideOf(scene, outline)) {
    const text = texts.find((each) => fitted(scene, each, right - left - 10) === each) ?? '';
    scene.pen.fillText(text, left + 6, yOf(scene, top + height / 2));
  }
}

export function drawName(scene: Scene, track: Track, paneTop: number): void {
  const { pen, palette } = scene;
  const write = (name: string, detail: string, y: number, room: number): void => {
    pen.fillStyle = palette.ink;
    pen.fillText(fitted(scene, name, room), NAME_LEFT, y + HEAD / 2);
    pen.fillStyle = palette.soft;
    pen.fillText(fitted(scene, detail, GUTTER - NAME_LEFT - 6), NAME_LEFT, y + HEAD / 2 + 14);
  };
  const [y, bottom] = [yOf(scene, track.top), yOf(scene, track.top + track.height)];
  fill(scene, palette.surface, 0, y, GUTTER, track.height);
  // A tall track of lanes keeps its name in sight.
  const nameY = track.kind === 'clocks' ? y : Math.max(y, Math.min(paneTop, bottom - HEAD - 12));
  write(track.name, track.isFolded ? '' : track.detail, nameY, NAME_ROOM);
  for (const { top, counter } of track.isFolded ? [] : track.counters) {
    fill(scene, palette.rule, NAME_LEFT, yOf(scene, top), scene.width, hair(scene));
    write(counter.name, counter.unit === 'flag' ? '' : extentText(counter), yOf(scene, top), GUTTER - NAME_LEFT - 6);
  }
  const isLastPinned = track.isPinned && track.top + track.height === scene.layout.pinnedHeight;
  fill(scene, isLastPinned ? palette.soft : palette.rule, 0, bottom - hair(scene), scene.width, hair(scene));
}

function drawMarks(scene: Scene, { request }: Loaded, marks: Uint8Array, colour: string): void {
  for (let first = marks.indexOf(1); first >= 0;) {
    const end = (marks.indexOf(0, first) + 1 || marks.length + 1) - 1;
    const left = xOf(scene, request.fromNs + first * request.nsPerColumn);
    fill(scene, colour, left, RULER - 6, Math.max(2, xOf(scene, request.fromNs + end * request.nsPerColumn) - left), 5);
    first = marks.indexOf(1, end);
  }
}

export function drawRuler(scene: Scene, { endNs, frames }: Outline): void {
  const { pen, palette, width, range, loaded } = scene;
  const { ticks, stepNs } = ticksOf(scene);
  const { base, labels } = rulerLabels(ticks, stepNs);
  fill(scene, palette.surface, 0, 0, width, RULER);
  ticks.forEach((tick, at) => {
    const [x, text] = [xOf(scene, tick), labels[at]!];
    fill(scene, palette['rule-strong'], x, 6, hair(scene), RULER - 6);
    pen.fillStyle = palette.soft;
    if (x >= GUTTER && fitted(scene, text, width - x - 4) === text) pen.fillText(text, x + 4, 12);
  });
  if (loaded) {
    drawMarks(scene, loaded, loaded.slice.found, palette.focus);
    drawMarks(scene, loaded, loaded.slice.failed, palette.problem);
  }
  fill(scene, palette.surface, 0, 0, GUTTER, RULER);
  fill(scene, palette['rule-strong'], 0, RULER - hair(scene), width, hair(scene));
  fill(scene, palette['rule-strong'], GUTTER - hair(scene), 0, hair(scene), scene.height);
  pen.fillStyle = palette.ink;
  if (base) pen.fillText(base, GUTTER - 8 - pen.measureText(base).width, 12);

  // With no strip of frames above it, the ruler shows where the range on show lies in the whole trace.
  const share = Math.min(1, (range.toNs - range.fromNs) / endNs);
  if (frames || share === 1) return;
  const thumb = Math.max(6, share * (width - GUTTER));
  const left = GUTTER + (range.fromNs / (endNs * (1 - share))) * (width - GUTTER - thumb);
  fill(scene, palette.rule, GUTTER, 0, width, 3);
  fill(scene, palette.accent, left, 0, thumb, 3);
}
