// Fetches what the canvas draws. One question is out at a time, so that answers never queue up behind a fast wheel.
import { MAX_COLUMNS, MAX_SLICE_LANES, type Slice, type SliceOrder } from '../../../../core/trace/timeline/model';
import { bridge } from '../../../bridge';
import { holdPaint } from '../../../paint';
import { gaugesBetween, GUTTER, lanesBetween, RULER, type Layout } from './layout';
import { hair, nsPerPixel, type Viewport } from './scene';

/** Once the range has rested this long, half a width more is fetched on either side, so that a pan need not wait. */
const REST_MS = 30;

export function orderFor(view: Viewport, layout: Layout, search: string): SliceOrder {
  const { range, width, height, scrollTop } = view;
  const columnWidth = Math.max(hair(view), (width - GUTTER) / (MAX_COLUMNS / 2 - 2));
  // Columns keep to one grid while the range is panned, or they would shimmer.
  const nsPerColumn = Number((nsPerPixel(view) * columnWidth).toPrecision(6));
  return {
    fromNs: Math.floor(range.fromNs / nsPerColumn) * nsPerColumn,
    nsPerColumn,
    columns: Math.ceil((width - GUTTER) / columnWidth) + 1,
    lanes: lanesBetween(layout, scrollTop + RULER, scrollTop + height).slice(0, MAX_SLICE_LANES),
    gauges: gaugesBetween(layout, scrollTop, scrollTop + height),
    search,
  };
}

/** With this share of its width added on either side. */
function widened(order: SliceOrder, share: number): SliceOrder {
  const more = Math.floor(share * order.columns);
  return { ...order, fromNs: order.fromNs - more * order.nsPerColumn, columns: order.columns + 2 * more };
}

function covers(held: SliceOrder | null, wanted: SliceOrder): boolean {
  if (held?.nsPerColumn !== wanted.nsPerColumn || held.search !== wanted.search) return false;
  const first = Math.round((wanted.fromNs - held.fromNs) / held.nsPerColumn);
  return (
    first >= 0 &&
    first + wanted.columns <= held.columns &&
    wanted.lanes.every((lane) => held.lanes.includes(lane)) &&
    wanted.gauges.every((gauge) => held.gauges.includes(gauge))
  );
}

export class Slices {
  /** The order last answered; null if the trace has changed since. */
  private held: SliceOrder | null = null;
  private revision = 0;
  private asking = false;
  private timer: number | undefined;

  constructor(private readonly onSlice: (order: SliceOrder, slice: Slice) => void) {}

  holds(order: SliceOrder): boolean {
    return covers(this.held, order);
  }

  forget(): void {
    this.held = null;
    this.revision++;
  }

  /** Call it again after each answer. `ahead` is false while the range follows a running program. */
  want(order: SliceOrder, { ahead }: { ahead: boolean }): void {
    window.clearTimeout(this.timer);
    if (this.asking) return;
    if (!this.holds(order)) return void this.ask(order);
    if (!ahead || this.holds(widened(order, 0.25))) return;
    this.timer = window.setTimeout(() => void this.ask(widened(order, 0.5)), REST_MS);
  }

  private async ask(order: SliceOrder): Promise<void> {
    const { revision } = this;
    this.asking = true;
    const reply = bridge.call('timelineSlice', order).finally(() => (this.asking = false));
    holdPaint(reply);
    const slice = await reply;
    if (!slice) return;
    this.held = revision === this.revision ? order : null;
    this.onSlice(order, slice);
  }
}
