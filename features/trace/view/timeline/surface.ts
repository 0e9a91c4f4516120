// Keeps the canvas in step with the store, with at most one picture in each frame of the screen.
import type { Outline, SliceRequest } from '../../analysis/timeline/model';
import { bridge } from '~/renderer/bridge';
import { draw } from './draw';
import { paintColumns } from './draw-lanes';
import { GUTTER, laneBeside, RULER, tracksBetween, type TimelineLayout } from './layout';
import { readPalette } from './palette';
import type { Loaded, CanvasPoint, Viewport } from './scene';
import { orderFor } from './slices';
import { shownRange, useTimeline } from './store';

export class Surface {
  private content: { outline: Outline; layout: TimelineLayout } | null = null;
  private size = { width: 0, height: 0, ratio: 1 };
  private palette = readPalette();
  private pointer: CanvasPoint | null = null;
  private loaded: Loaded | null = null;
  private frame = 0;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly scroller: HTMLElement,
    private readonly ended: AbortSignal,
  ) {
    const observer = new ResizeObserver(([entry]) => entry && this.resize(entry));
    observer.observe(canvas, { box: 'device-pixel-content-box' });
    const unsubscribe = useTimeline.subscribe(({ selection }, before) => {
      if (selection && selection.place.lane !== before.selection?.place.lane) this.scrollToLane(selection.place.lane);
      this.update();
    });
    scroller.addEventListener('scroll', () => this.update(), { signal: ended });
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.recolour(), { signal: ended });
    ended.addEventListener('abort', () => {
      observer.disconnect();
      unsubscribe();
      cancelAnimationFrame(this.frame);
    });
  }

  get viewport(): Viewport {
    return { ...this.size, range: shownRange(), scrollTop: this.scroller.scrollTop };
  }

  show(outline: Outline, layout: TimelineLayout): void {
    this.content = { outline, layout };
    this.loaded = null;
    this.update();
  }

  hover(pointer: CanvasPoint | null): void {
    this.pointer = pointer;
    this.update();
  }

  /** The lanes between two heights of the canvas. */
  lanesAt(top: number, bottom = top): number[] {
    const tracks = this.content ? tracksBetween(this.content.layout, this.scroller.scrollTop, top, bottom) : [];
    return tracks.flatMap(({ lanes }) => lanes.map(({ lane }) => lane));
  }

  laneBeside(lane: number, step: -1 | 1): number | undefined {
    return this.content ? laneBeside(this.content.layout, lane, step) : undefined;
  }

  scrollBy(pixels: number): void {
    this.scroller.scrollTop += pixels;
  }

  scrollToLane(lane: number): void {
    const { lanes = [], pinnedHeight = RULER } = this.content?.layout ?? {};
    const band = lanes[lane];
    if (!band || band.isPinned) return;
    const [top, height] = [band.top - this.scroller.scrollTop, this.scroller.clientHeight];
    if (top < pinnedHeight || top + band.height > height) this.scrollBy(top - (pinnedHeight + height) / 2);
  }

  private resize({ devicePixelContentBoxSize: [box] }: ResizeObserverEntry): void {
    if (!box) return;
    const ratio = devicePixelRatio;
    this.size = { width: box.inlineSize / ratio, height: box.blockSize / ratio, ratio };
    Object.assign(this.canvas, { width: box.inlineSize, height: box.blockSize });
    const { selection } = useTimeline.getState();
    if (selection) this.scrollToLane(selection.place.lane);
    this.paint(); // A canvas is blank once it has been resized.
  }

  private recolour(): void {
    this.palette = readPalette();
    this.loaded = null;
    this.update();
  }

  /**
   * A reply that came later would miss this frame, and double the time from a zoom to its picture. Waiting loses
   * nothing: while the main process is too busy to answer, it passes no input on to the page either.
   */
  private load(request: SliceRequest): Loaded | null {
    if (JSON.stringify(request) === JSON.stringify(this.loaded?.request)) return this.loaded;
    const slice = bridge.callSync('timelineSlice', request);
    return slice && { request, slice, columns: paintColumns(slice, request.columns, this.palette) };
  }

  private update(): void {
    if (!this.ended.aborted) this.frame ||= requestAnimationFrame(() => this.paint());
  }

  private paint(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const pen = this.canvas.getContext('2d', { alpha: false });
    if (!pen || !this.content || this.size.width <= GUTTER) return;
    const { palette, viewport } = this;
    const { outline, layout } = this.content;
    const state = useTimeline.getState();
    const inSight = tracksBetween(layout, viewport.scrollTop, RULER, viewport.height);
    const loaded = (this.loaded = this.load(orderFor(viewport, inSight, state.found?.text ?? '')));
    draw({ ...viewport, pen, palette, layout, inSight, loaded }, outline, state, this.pointer);
    this.canvas.dataset.range = `${Math.round(viewport.range.fromNs)} ${Math.round(viewport.range.toNs)}`;
    this.canvas.ariaBusy = String(!loaded);
  }
}
