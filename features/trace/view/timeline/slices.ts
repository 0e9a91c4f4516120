// Which slice of the trace a picture needs.
import { MAX_COLUMNS, MAX_SLICE_LANES, type SliceRequest } from '../../analysis/timeline/model';
import { GUTTER, type Track } from './layout';
import { hair, nsPerPixel, type Viewport } from './scene';

export function orderFor(view: Viewport, inSight: readonly Track[], search: string): SliceRequest {
  const { range, width } = view;
  const columnWidth = Math.max(hair(view), (width - GUTTER) / (MAX_COLUMNS - 2));
  // Columns keep to one grid while the range is panned, or they would shimmer.
  const nsPerColumn = Number((nsPerPixel(view) * columnWidth).toPrecision(6));
  return {
    fromNs: Math.floor(range.fromNs / nsPerColumn) * nsPerColumn,
    nsPerColumn,
    columns: Math.ceil((width - GUTTER) / columnWidth) + 1,
    lanes: inSight.flatMap(({ lanes }) => lanes.map(({ lane }) => lane)).slice(0, MAX_SLICE_LANES),
    counters: inSight.flatMap(({ counters }) => counters.map(({ index }) => index)).slice(0, MAX_SLICE_LANES),
    search,
  };
}
