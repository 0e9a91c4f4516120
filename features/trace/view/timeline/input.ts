// The wheel, the pointer and the keys on the timeline's canvas.
import { GUTTER, RULER } from './layout';
import { shifted, spanOf } from './range';
import { nsPerPixel, timeAt, type CanvasPoint } from './scene';
import {
  clearSelection,
  fitSelection,
  goToFlagged,
  keepSelectionInSight,
  mark,
  pan,
  select,
  showEnd,
  showRange,
  shownRange,
  showTypical,
  useTimeline,
  zoom,
} from './store';
import type { Surface } from './surface';

/** A press that moves no further than this is a click, and a click reaches this far for a narrow span. */
const SLOP = 4;
const ZOOM_PER_WHEEL_PIXEL = 1.004;
const KEY_ZOOM = 1.6;
const KEY_PAN = 0.15;

/** Selects the neighbour in the lane, or the nearest in another lane. With no selection, it takes what is in the middle. */
async function moveSelection(surface: Surface, along: -1 | 0 | 1, across: -1 | 0 | 1): Promise<void> {
  const { selection } = useTimeline.getState();
  const range = shownRange();
  const { fromNs, toNs } = selection?.place ?? range;
  const [first] = surface.lanesAt(RULER, surface.viewport.height);
  const lane = selection && across ? surface.laneBeside(selection.place.lane, across) : first;
  if (lane === undefined) return;
  const target =
    selection && along
      ? { item: selection.item, step: along }
      : { lane, timeNs: (fromNs + toNs) / 2, reachNs: Number.MAX_SAFE_INTEGER };
  if (await select(target)) keepSelectionInSight();
}

function keysOf(surface: Surface): Record<string, () => unknown> {
  const [closer, further] = [() => zoom(1 / KEY_ZOOM, anchor()), () => zoom(KEY_ZOOM, anchor())];
  const [left, right] = [() => pan(-KEY_PAN), () => pan(KEY_PAN)];
  return {
    ...{ '+': closer, '=': closer, w: closer, '-': further, s: further },
    ...{ ArrowLeft: left, a: left, ArrowRight: right, d: right },
    ArrowUp: () => moveSelection(surface, 0, -1),
    ArrowDown: () => moveSelection(surface, 0, 1),
    ',': () => moveSelection(surface, -1, 0),
    '.': () => moveSelection(surface, 1, 0),
    PageUp: () => surface.scrollBy(-surface.viewport.height / 2),
    PageDown: () => surface.scrollBy(surface.viewport.height / 2),
    Home: () => showRange(shifted(shownRange(), -shownRange().fromNs)),
    End: showEnd,
    0: () => showRange({ fromNs: 0, toNs: Number.MAX_SAFE_INTEGER }),
    f: fitSelection,
    t: showTypical,
    n: () => goToFlagged(1),
    p: () => goToFlagged(-1),
    m: () => mark(shownRange()),
    Escape: clearSelection,
  };
}

/** Keys zoom about the selection if it is in sight. */
function anchor(): number {
  const place = useTimeline.getState().selection?.place;
  const range = shownRange();
  const share = place ? ((place.fromNs + place.toNs) / 2 - range.fromNs) / spanOf(range) : NaN;
  return share >= 0 && share <= 1 ? share : 0.5;
}

export function listen(surface: Surface, signal: AbortSignal): void {
  const { canvas } = surface;
  const keys = keysOf(surface);
  const plotWidth = (): number => surface.viewport.width - GUTTER;
  const on = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    act: (event: HTMLElementEventMap[Name]) => void,
  ): void => canvas.addEventListener(name, act, { signal, passive: false });
  let press: { start: CanvasPoint; last: CanvasPoint; dragging: boolean; marking: boolean } | null = null;
  let wasDrag = false;

  const onKey = (event: KeyboardEvent): void => {
    const { key, target } = event;
    const act = keys[key.length === 1 ? key.toLowerCase() : key];
    if (!act || event.ctrlKey || event.altKey || event.metaKey || !(target instanceof Element)) return;
    // Letters also work under the pointer and from the view's buttons, where they mean nothing else.
    const isNear = canvas.matches(':hover') || target.closest('.timeline-view');
    if (target !== canvas && !(key.length === 1 && isNear && !target.closest('input, select, textarea, dialog')))
      return;
    event.preventDefault();
    act();
  };
  addEventListener('keydown', onKey, { signal });
  // Over the names the wheel scrolls, as anywhere else.
  on('wheel', (event) => {
    const { offsetX, deltaX, deltaY } = event;
    if (offsetX < GUTTER) return;
    event.preventDefault();
    if (event.shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) pan((deltaX || deltaY) / plotWidth());
    else zoom(ZOOM_PER_WHEEL_PIXEL ** deltaY, (offsetX - GUTTER) / plotWidth());
  });
  on('pointerdown', ({ button, offsetX: x, offsetY: y, shiftKey, pointerId }) => {
    if (button !== 0 || x < GUTTER) return;
    canvas.setPointerCapture(pointerId);
    wasDrag = false;
    press = { start: { x, y }, last: { x, y }, dragging: false, marking: shiftKey || y < RULER };
  });
  on('pointermove', ({ offsetX: x, offsetY: y }) => {
    if (!press) return surface.hover({ x, y });
    press.dragging ||= Math.hypot(x - press.start.x, y - press.start.y) > SLOP;
    if (!press.dragging) return;
    wasDrag = true;
    surface.hover(null);
    if (press.marking) {
      showRange(shownRange()); // A range that followed the program would slide away under the pointer.
      const ends = [press.start.x, Math.max(GUTTER, Math.min(x, surface.viewport.width))].map((each) =>
        timeAt(surface.viewport, each),
      );
      useTimeline.setState({ dragged: { fromNs: Math.min(...ends), toNs: Math.max(...ends) } });
    } else {
      pan((press.last.x - x) / plotWidth());
      surface.scrollBy(press.last.y - y);
    }
    press.last = { x, y };
  });
  // The first click of two may open the panel and so move the picture, and the second must not select anew.
  on('click', ({ offsetX: x, offsetY: y, detail }) => {
    if (wasDrag || detail > 1 || x < GUTTER) return;
    const { viewport } = surface;
    const [lane] = y < RULER ? [] : surface.lanesAt(y);
    if (lane === undefined) return clearSelection();
    void select({ lane, timeNs: timeAt(viewport, x), reachNs: SLOP * nsPerPixel(viewport) }, { orClear: true });
  });
  on('lostpointercapture', () => {
    const { dragged } = useTimeline.getState();
    if (dragged) mark(dragged);
    press = null;
  });
  on('pointerleave', () => surface.hover(null));
  on('dblclick', fitSelection);
}
