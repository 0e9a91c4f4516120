// The `fill` and `image` sections of the text report.
import { fillAnswer } from '../../core/analysis/fill';
import {
  byTime,
  NULL_LOCAL,
  shareNote,
  shippedCells,
  shippedSizes,
  widestCell,
  type ShippedCell,
} from '../../core/analysis/fill-and-image';
import { contenders, imageAnswer, listedCells, localAnswer, localsTried, localSweeps } from '../../core/analysis/image';
import type { Session } from '../../core/session/schema';
import { printable } from '../../core/text';
import { formatRate, formatShare } from '../../core/units/format';
import { figure, interval, marked, MISSING } from './figures';
import { paragraph, table } from './layout';

function cellTable(cells: readonly ShippedCell[], widest: ShippedCell): string {
  return table(
    ['variant', 'total', '95% interval', 'compute', 'bandwidth', 'of best', 'work-items'],
    cells.map(({ name, total, compute, kernel, bytesPerSecond }) => [
      marked(name, total),
      figure(total),
      interval(total),
      `${compute?.conditions.onHost ? 'host ' : ''}${figure(compute)}`,
      formatRate(bytesPerSecond),
      formatShare(bytesPerSecond / widest.bytesPerSecond),
      kernel.workItems?.toLocaleString('en-US') ?? MISSING,
    ]),
  );
}

/** A row for each local size, and a column for each variant. */
function localTable(cells: readonly ShippedCell[]): string {
  const sweeps = localSweeps(cells);
  return table(
    ['local size', ...sweeps.map(({ variant }) => variant)],
    [
      [NULL_LOCAL, ...sweeps.map(({ base }) => figure(base.total))],
      ...localsTried(sweeps).map((local) => [
        local,
        ...sweeps.map(({ tried }) => figure(tried.find((cell) => cell.local === local)?.total)),
      ]),
    ],
  );
}

/** The note on bandwidth, and the source of the cell with the lowest median. */
function closing(cells: readonly ShippedCell[], widest: ShippedCell): string[] {
  const [best] = byTime(cells);
  if (!best) return [];
  const lines = best.kernel.source.trimEnd().split('\n');
  return [
    paragraph(shareNote(widest)),
    paragraph(`The source of ${best.name} (the JSON report and the window have every variant's):`),
    lines.map((line) => `  ${printable(line)}`).join('\n'),
  ];
}

export function fillBlocks(session: Session): string[] {
  const widest = widestCell(session);
  if (!widest) return [];
  return [
    ...shippedSizes(session, 'fill').flatMap((bytes) => [
      paragraph(fillAnswer(session, bytes) ?? ''),
      cellTable(shippedCells(session, 'fill', bytes), widest),
    ]),
    ...closing(shippedCells(session, 'fill'), widest),
  ];
}

export function imageBlocks(session: Session): string[] {
  const widest = widestCell(session);
  if (!widest) return [];
  return [
    ...shippedSizes(session, 'image').flatMap((bytes) => {
      const cells = shippedCells(session, 'image', bytes);
      const locals = localAnswer(session, bytes);
      return [
        paragraph(imageAnswer(session, bytes) ?? ''),
        cellTable(listedCells(cells), widest),
        ...(locals ? [paragraph(locals), localTable(cells)] : []),
      ];
    }),
    ...closing(contenders(shippedCells(session, 'image')), widest),
  ];
}
