// The blocks that the reports of `fill` and `image` share.
import { chart, minor, only, prose, type Block } from '~/core/report/blocks';
import { cellText, figureOf, intervalOf, type Cell } from '~/core/report/cells';
import type { Bar } from '~/core/report/chart';
import type { Headline } from '~/core/report/feature';
import { DOCUMENTS, picked, WINDOW, type Picker, type Reader } from '~/core/report/reader';
import { INTERVAL_FIELD, resultCell, timeBar, TRUST_FIELDS } from '~/core/report/results';
import { tableOf, type Field } from '~/core/report/table';
import type { Result } from '~/core/session/schema';
import { formatRate, formatShare } from '~/core/units/format';
import { byTime, shareNote, sidesOf, type ShippedCell } from '../analysis/fill-and-image';

/** Picks the cell whose source is shown. It starts at the fastest of the `leading` ones. */
export function sourcePicker(reader: Reader, cells: readonly ShippedCell[], leading = cells): Picker {
  const [best] = byTime(leading);
  const options = cells.map(({ name }): [string, string] => [name, name]);
  const name = `${best?.total.experiment}-source`;
  return picked(reader, { name, label: 'Variant', options, value: best?.name ?? '' });
}

export function showsSource({ name }: ShippedCell): { picks: string; help: string } {
  return { picks: name, help: `Show the source of ${name}.` };
}

/** Times here can differ a hundredfold, and bars of time would hide the differences among the fastest. */
function bandwidthBar({ name, total, bytesPerSecond }: ShippedCell, best: number): Bar {
  const rate = (ns: number | null): number | null => (ns ? (bytesPerSecond * total.medianNs) / ns : null);
  const bar = timeBar(name, total, [{ name: total.conditions.onHost ? 'host' : 'compute', value: bytesPerSecond }]);
  const share = { name: 'bandwidth', value: formatRate(bytesPerSecond), detail: formatShare(bytesPerSecond / best) };
  const interval = intervalOf(rate(total.ciLowNs), rate(total.ciHighNs));
  return { ...bar, interval, details: [share, ...(bar.details ?? [])] };
}

function computeCell({ compute }: ShippedCell): Cell {
  const cell = resultCell(compute);
  return cell && compute?.conditions.onHost ? { ...cell, text: `host ${cellText(cell)}` } : cell;
}

function ofTotal(field: Field<Result>): Field<ShippedCell> {
  return { ...field, cell: ({ total }) => field.cell(total) };
}

/** The chart and the table of the cells at one size. Shares are of the bandwidth of `reference`. */
export function cellBlocks(
  cells: readonly ShippedCell[],
  reference: ShippedCell,
  size: Picker,
  source: Picker,
): Block[] {
  const best = reference.bytesPerSecond;
  const bars = byTime(cells).map((cell) => bandwidthBar(cell, best));
  const guide = { value: best, label: 'best in this session' };
  const trust = (wanted: string): Field<ShippedCell>[] =>
    TRUST_FIELDS.filter(({ title }) => title === wanted).map(ofTotal);
  const fields: Field<ShippedCell>[] = [
    { title: 'variant', text: true, only: DOCUMENTS, cell: ({ name, total }) => ({ text: name, marks: total.marks }) },
    { title: 'variant', text: true, only: WINDOW, cell: (cell) => ({ text: cell.name, ...showsSource(cell) }) },
    { title: 'total', help: 'From the call until clFinish returns', cell: ({ total }) => resultCell(total, 'strong') },
    ofTotal(INTERVAL_FIELD),
    ...trust('95% interval'),
    {
      title: 'compute',
      help: 'The command’s END − START, or where the host does the work, its memset',
      cell: computeCell,
    },
    { title: 'bandwidth', cell: ({ bytesPerSecond }) => figureOf(bytesPerSecond, 'bytes/s') },
    { title: 'of best', cell: ({ bytesPerSecond }) => figureOf(bytesPerSecond / best, 'share') },
    { title: 'work-items', cell: ({ kernel }) => figureOf(kernel.workItems, 'count') },
    ...trust('marks'),
  ];
  return [
    ...chart(
      'Bandwidth and time',
      { type: 'bars', label: 'Bandwidth of each variant', unit: 'bytes/s', bars, guide },
      {
        pickers: [size],
        detail: cells[0] && sidesOf(cells[0].total),
        notes: ['A longer bar is faster. The thin line is its 95% interval.'],
      },
    ),
    tableOf(byTime(cells), fields, {
      title: 'Every variant',
      label: `Results of ${cells[0]?.total.experiment}`,
      hint: shareNote(reference),
      choice: source,
    }),
  ];
}

/** The note on bandwidth, and the picked cell's source. */
export function sourceBlocks(
  cells: readonly ShippedCell[],
  reference: ShippedCell,
  source: Picker,
  beside = false,
): Block[] {
  const code = cells.find(({ name }) => name === source.value)?.kernel.source;
  if (code === undefined) return [];
  const opening = `The source of ${source.value} (the JSON report and the window have every variant's):`;
  return [
    ...only(
      DOCUMENTS,
      minor([...prose(shareNote(reference)), ...prose(opening), { kind: 'code', code: code.trimEnd() }]),
    ),
    {
      kind: 'code',
      only: WINDOW,
      title: 'Source',
      label: `Source of ${source.value}`,
      code,
      pickers: [source],
      beside,
    },
  ];
}

/** The fastest of the cells. `work` words what they do to a plane of the given sides. */
export function bestOf(
  cells: readonly ShippedCell[],
  work: (sides: string) => string,
  answer: string | null,
): Headline | undefined {
  const [best] = byTime(cells);
  return (
    best && { result: best.total, caption: `${work(sidesOf(best.total))}, ${best.name}`, colour: 'compute', answer }
  );
}
