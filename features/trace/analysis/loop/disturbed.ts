// The tracer slows the frames in which it captures. They keep their rows and their numbers, but are in no figure.
import type { TraceHeader } from '~/core/session/trace/header';
import type { FrameTable, TraceSummary } from '~/core/session/trace/summary';
import { firstWhere, indexesWhere } from '../numbers';
import type { Loop } from './loop';

export type Disturbed = Pick<TraceSummary['frames'], 'disturbed'>;

/** If every frame is disturbed, none is left out, since there would then be no figure at all. */
export function withDisturbed(loop: Loop, { disturbed: spans = [] }: TraceHeader): Loop {
  const count = loop.edgesNs.length - 1;
  const rows = spans
    .flatMap(({ startNs, endNs }) =>
      [loop.edgesNs, loop.enqueued?.edgesNs ?? loop.edgesNs].map((edgesNs) => ({
        first: firstWhere(count, (row) => edgesNs[row + 1]! > startNs),
        end: firstWhere(count, (row) => edgesNs[row]! >= endNs),
      })),
    )
    .filter(({ first, end }) => first < end)
    .sort((a, b) => a.first - b.first);
  const disturbed: typeof rows = [];
  for (const run of rows) {
    const last = disturbed.at(-1);
    if (last && run.first <= last.end) last.end = Math.max(last.end, run.end);
    else disturbed.push(run);
  }
  return disturbed.length === 0 || disturbedCount({ disturbed }) === count ? loop : { ...loop, disturbed };
}

export function disturbedCount({ disturbed = [] }: Disturbed): number {
  return disturbed.reduce((sum, { first, end }) => sum + end - first, 0);
}

export function isDisturbed({ disturbed }: Disturbed, row: number): boolean {
  return disturbed !== undefined && disturbed.some(({ first, end }) => row >= first && row < end);
}

/** A column with a value for each frame, less those of the disturbed frames. It is the same array if there are none. */
export function undisturbedValues(of: Disturbed, column: Float64Array): Float64Array {
  return of.disturbed ? column.filter((_, row) => !isDisturbed(of, row)) : column;
}

export function undisturbedFrames(of: Disturbed, frames: FrameTable): FrameTable {
  const columns = Object.entries(frames).map(([name, column]) => [name, undisturbedValues(of, column)]);
  return Object.fromEntries(columns) as FrameTable;
}

/** The row in the whole table of each undisturbed frame. */
export function undisturbedRows(of: Disturbed, count: number): Int32Array {
  return indexesWhere(count, (row) => !isDisturbed(of, row));
}
