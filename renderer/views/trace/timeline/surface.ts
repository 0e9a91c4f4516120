// Keeps the canvas in step with the store. It draws at once with what it has, and again when the slice for that is in.
import { MAX_COLUMNS, MAX_SLICE_LANES, type Outline, type SliceOrder } from '../../../../core/trace/timeline/model';
import { bridge } from '../../../bridge';
import { draw } from './draw';
import { paintColumns } from './draw-lanes';
import { gaugesBetween, GUTTER, lanesBetween, RULER, LANE, type Layout } from './layout';
import { readPalette } from './palette';
import { hair, nsPerPixel, type Loaded, type Point, type Viewport } from './scene';
import { shownRange, useTimeline } from './store';

export class Surface {
  private content: { outline: Outline; layout: Layout } | null = null;
  private size = { width: 0, height: 0, ratio: 1 };
  private palette = readPalette();
  private pointer: Point | null = null;
  private loaded: Loaded | null = null;
  /** The order that `loaded` answers, as text; empty once the trace has changed. */
  private answered = '';
  private asking = false;
  private frame = 0;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly scroller: HTMLElement,
    private readonly ended: AbortSignal,
  ) {
    const observer = new ResizeObserver(([entry]) => entry && this.resize(entry));
    observer.observe(canvas, { box: 'device-pixel-content-box' });
    const unsubscribe = useTimeline.subscribe(({ selection }, before) => {
      if (selection && selection.item.row !== before.selection?.item.row) this.scrollToLane(selection.place.lane);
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

  show(outline: Outline, layout: Layout): void {
    this.content = { outline, layout };
    this.answered = '';
    this.update();
  }

  hover(pointer: Point | null): void {
    this.pointer = pointer;
    this.update();
  }

  /** The lanes between two heights of the canvas. */
  lanesAt(top: number, bottom = top): number[] {
    const { scrollTop } = this.scroller;
    return this.content ? lanesBetween(this.content.layout, scrollTop + top, scrollTop + bottom) : [];
  }

  scrollBy(pixels: number): void {
    this.scroller.scrollTop += pixels;
  }

  scrollToLane(lane: number): void {
    const top = (this.content?.layout.laneTops[lane] ?? NaN) - this.scroller.scrollTop;
    const height = this.scroller.clientHeight;
    if (top < RULER || top + LANE > height) this.scrollBy(top - height / 2);
  }

  private resize({ devicePixelContentBoxSize: [box] }: ResizeObserverEntry): void {
    if (!box) return;
    const ratio = devicePixelRatio;
    this.size = { width: box.inlineSize / ratio, height: box.blockSize / ratio, ratio };
    Object.assign(this.canvas, { width: box.inlineSize, height: box.blockSize });
    this.update();
    this.paint(); // A canvas is blank once it has been resized.
  }

  private recolour(): void {
    this.palette = readPalette();
    this.answered = '';
    this.update();
  }

  private order(): SliceOrder | null {
    const view = this.viewport;
    if (!this.content || view.width <= GUTTER) return null;
    const plot = view.width - GUTTER;
    const columnWidth = Math.max(hair(view), plot / (MAX_COLUMNS - 2));
    // Columns keep to one grid while the range is panned, or they would shimmer.
    const nsPerColumn = Number((nsPerPixel(view) * columnWidth).toPrecision(9));
    return {
      fromNs: Math.floor(view.range.fromNs / nsPerColumn) * nsPerColumn,
      nsPerColumn,
      columns: Math.min(MAX_COLUMNS, Math.ceil(plot / columnWidth) + 1),
      lanes: this.lanesAt(RULER, view.height).slice(0, MAX_SLICE_LANES),
      gauges: gaugesBetween(this.content.layout, view.scrollTop, view.scrollTop + view.height),
      search: useTimeline.getState().found?.text ?? '',
    };
  }

  private update(): void {
    void this.ask();
    this.frame ||= requestAnimationFrame(() => this.paint());
  }

  /** One question is out at a time, so that answers never queue up behind a fast wheel. */
  private async ask(): Promise<void> {
    const { content } = this;
    const order = this.order();
    if (!order || this.asking || JSON.stringify(order) === this.answered) return;
    this.asking = true;
    const slice = await bridge.call('timelineSlice', order).finally(() => (this.asking = false));
    if (!slice || this.ended.aborted) return;
    this.loaded = { order, slice, columns: paintColumns(slice, order.columns, this.palette) };
    this.answered = content === this.content ? JSON.stringify(order) : '';
    this.update();
  }

  private paint(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const pen = this.canvas.getContext('2d', { alpha: false });
    if (!pen || !this.content) return;
    const { palette, loaded, viewport } = this;
    const { outline, layout } = this.content;
    draw({ ...viewport, pen, palette, layout, loaded }, outline, useTimeline.getState(), this.pointer);
    this.canvas.dataset.range = `${Math.round(viewport.range.fromNs)} ${Math.round(viewport.range.toNs)}`;
    this.canvas.ariaBusy = String(JSON.stringify(this.order()) !== this.answered);
  }
}
