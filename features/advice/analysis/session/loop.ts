// A trace's frames beside the board's readings.
import { median } from 'simple-statistics';
import * as z from 'zod';
import { busyNsOf } from '~/features/trace/analysis/host/late';
import type { Reading } from '~/core/board';
import type { Row } from '~/core/session/tables';
import { firstWhere } from '~/features/trace/analysis/numbers';
import type { FrameTable } from '~/core/session/trace/summary';

export type Clocks = readonly Row<'clocks'>[];

export const spanSchema = z.object({ startNs: z.number(), endNs: z.number() });
export type Span = z.infer<typeof spanSchema>;

/** A median needs at least this many frames. */
const MIN_FRAMES = 3;

export function loopSpan({ startNs, endNs }: FrameTable): Span {
  return { startNs: startNs[0] ?? 0, endNs: endNs.at(-1) ?? 0 };
}

export function readingsIn(clocks: Clocks, span: Span, quantity: Reading['quantity'], source?: string): Clocks {
  return clocks.filter(
    (row) =>
      row.quantity === quantity &&
      (source === undefined || row.source === source) &&
      row.timeNs >= span.startNs &&
      row.timeNs <= span.endNs,
  );
}

export function medianFrameNs(lengthsNs: readonly number[]): number | null {
  return lengthsNs.length < MIN_FRAMES ? null : median([...lengthsNs]);
}

/** The median busy time of the frames that start in a span. */
export function frameNsIn(frames: FrameTable, span: Span): number | null {
  const { startNs, endNs } = frames;
  const rowAt = (ns: number): number => firstWhere(startNs.length, (row) => startNs[row]! >= ns);
  const first = rowAt(span.startNs);
  const sortedNs = endNs
    .subarray(first, rowAt(span.endNs))
    .map((_, at) => busyNsOf(frames, first + at))
    .sort();
  const count = sortedNs.length;
  return count < MIN_FRAMES ? null : (sortedNs[(count - 1) >> 1]! + sortedNs[count >> 1]!) / 2;
}
