// The cells, tables and charts that the reports of all experiments are made from.
import { resultOf, resultsOf, sizesOf, variantsOf } from '../results/select';
import { capitalised } from '../results/verdict-text';
import { MARKS, type Mark, type MeasuredSession, type Result } from '../session/schema';
import { formatBytes, formatNs, formatRate } from '../units/format';
import { chart, minor, type Block, type ChartBlock } from './blocks';
import {
  figureOf,
  MARK_SIGNS,
  type Cell,
  intervalOf,
  intervalText,
  type Figure,
  type Interval,
  type Tone,
  type Unit,
} from './cells';
import type { Bar, Chart, Guide, Series } from './chart';
import { variantLook } from './looks';
import { DOCUMENTS, picked, WINDOW, type Picker, type Reader } from './reader';
import { tableOf, type Field, type Table } from './table';

type Timed = Pick<Result, 'medianNs' | 'ciLowNs' | 'ciHighNs'>;

export function intervalNs({ ciLowNs, ciHighNs }: Omit<Timed, 'medianNs'>): Interval {
  return intervalOf(ciLowNs, ciHighNs);
}

/** A result's median, with its interval and marks. */
export function resultCell(result: Result | undefined, tone?: Tone): Figure | null {
  return figureOf(result?.medianNs, 'ns', result && { interval: intervalNs(result), marks: result.marks, tone });
}

/** The variant's name. Documents follow it with the marks of `metric`, or of all its metrics, and the window explains it. */
export function variantFields(session: MeasuredSession, metric?: string): Field<Result>[] {
  const marksOf = ({ experiment, variant, bytes }: Result): Result['marks'] => [
    ...new Set(
      resultsOf(session, { experiment, variant, bytes, ...(metric && { metric }) }).flatMap(({ marks }) => marks),
    ),
  ];
  const summaryOf = ({ experiment, variant }: Result): string | undefined =>
    session.experiments.find(({ name }) => name === experiment)?.variants.find(({ name }) => name === variant)?.summary;
  const column = { title: 'variant', text: true };
  return [
    { ...column, only: DOCUMENTS, cell: (result) => ({ text: result.variant, marks: marksOf(result) }) },
    { ...column, only: WINDOW, cell: (result) => ({ text: result.variant, help: summaryOf(result) }) },
  ];
}

/** Another metric of the same variant at the same size. */
export function sibling(session: MeasuredSession, result: Result, metric: string): Result | undefined {
  return resultOf(session, { experiment: result.experiment, variant: result.variant, bytes: result.bytes, metric });
}

export function experimentTitle(name: string): string {
  return { alloc: 'Allocation', dvfs: 'DVFS' }[name] ?? capitalised(name);
}

/** "first use", "queued to submit". */
export function metricName(metric: string): string {
  return metric.replaceAll('-', ' ');
}

export function metricField(session: MeasuredSession, metric: string, more?: Partial<Field<Result>>): Field<Result> {
  return { title: metricName(metric), cell: (row) => resultCell(sibling(session, row, metric)), ...more };
}

export const SIZE_FIELD: Field<Result> = {
  title: 'size',
  text: true,
  oncePerGroup: true,
  cell: ({ bytes }) => figureOf(bytes, 'bytes'),
};

export const MEDIAN_FIELD: Field<Result> = { title: 'median', cell: (result) => resultCell(result, 'strong') };

export function intervalCell(result: Result | undefined): Cell {
  return (result && intervalNs(result))?.map(formatNs).join(' to ') ?? null;
}

export const INTERVAL_FIELD: Field<Result> = { title: '95% interval', only: DOCUMENTS, cell: intervalCell };

/** These tell how far a figure can be trusted. Every table of results in the window ends with them. */
export const TRUST_FIELDS = (
  [
    { title: '95% interval', cell: (result) => ({ text: intervalText(intervalNs(result), 'ns'), tone: 'soft' }) },
    {
      title: 'first run',
      help: 'The very first run, which is no part of the figure',
      cell: ({ firstNs }) => figureOf(firstNs, 'ns'),
    },
    { title: 'samples', cell: ({ n }) => figureOf(n, 'count') },
    { title: 'marks', text: true, cell: ({ marks }) => ({ text: '', marks }) },
  ] satisfies Field<Result>[]
).map((field): Field<Result> => ({ ...field, only: WINDOW }));

/** One metric's results by size, and within a size from the fastest. */
export function rankedResults(session: MeasuredSession, experiment: string, metric: string): Result[] {
  return resultsOf(session, { experiment, metric }).sort((a, b) => a.bytes - b.bytes || a.medianNs - b.medianNs);
}

/** One result for each variant at each size, in the order of a table's rows: by `metric` from the fastest, if one is given. */
export function rowResults(session: MeasuredSession, experiment: string, metric = ''): Result[] {
  const timeOf = (row: Result): number => sibling(session, row, metric)?.medianNs ?? Number.MAX_VALUE;
  return sizesOf(resultsOf(session, { experiment })).flatMap((bytes) =>
    variantsOf(session, experiment)
      .flatMap((variant) => resultsOf(session, { experiment, variant, bytes })[0] ?? [])
      .sort((a, b) => timeOf(a) - timeOf(b)),
  );
}

/** A row for each result, grouped by size. A short report shows the largest size. */
export function sizeTable(rows: Result[], fields: Field<Result>[], more?: Partial<Block & Table>): Table {
  const headline = rows.filter(({ bytes }) => bytes === rows.at(-1)?.bytes);
  return tableOf(rows, fields, { ...more, headline, groupOf: ({ bytes }) => bytes });
}

/** Picks among the sizes, and starts at the largest. */
export function sizePicker(reader: Reader, experiment: string, sizes: readonly number[]): Picker {
  const options = sizes.map((bytes): [string, string] => [String(bytes), formatBytes(bytes)]);
  return picked(reader, { name: `${experiment}-size`, label: 'Size', options, value: String(sizes.at(-1) ?? 0) });
}

/** The window has the blocks of the picked size. Documents have those of every size, and a short one the largest. */
export function bySize(reader: Reader, { options, value }: Picker, blocksAt: (bytes: number) => Block[]): Block[] {
  if (reader.output === 'window') return blocksAt(Number(value));
  return options.flatMap(([bytes]) => (bytes === value ? blocksAt(Number(bytes)) : minor(blocksAt(Number(bytes)))));
}

/** A bar of a total and its interval. It is split into the parts, if any are given. */
export function timeBar(label: string, total: Timed, parts: string | Bar['parts']): Bar {
  const [text, ends] = [formatNs(total.medianNs), intervalNs(total)];
  return {
    label,
    parts: typeof parts === 'string' ? [{ name: parts, value: total.medianNs }] : parts,
    interval: ends,
    text,
    details: [{ name: 'total', value: text, detail: intervalText(ends, 'ns') }],
  };
}

function pointOf({ bytes, medianNs, ciLowNs, ciHighNs }: Result, asRate = false): Series['points'][number] {
  const shown = (ns: number | null): number | null => ns && (asRate ? (bytes / ns) * 1e9 : ns);
  return { x: bytes, y: shown(medianNs), interval: intervalOf(shown(ciLowNs), shown(ciHighNs)) };
}

function rateBar(result: Result, colour: string): Bar {
  const { y, interval } = pointOf(result, true);
  return { label: result.variant, parts: [{ name: colour, value: y ?? 0 }], interval, text: y ? formatRate(y) : '–' };
}

interface SizeChart extends Partial<ChartBlock> {
  /** In the title and the label, "by size" gives way to the size where there is only one. */
  title: string;
  label: string;
  experiment: string;
  metric: string;
  /** The colour is that of the bars which stand in place of lines where there is only one size. */
  colour: string;
  /** The chart shows bandwidth in place of time. */
  asRate?: boolean;
  guides?: Guide[];
}

/** A log-log line for each variant, with its 95% intervals. The fastest at the largest size is first. */
export function sizeChart(session: MeasuredSession, reader: Reader, options: SizeChart): Block[] {
  const { title, label, experiment, metric, colour, asRate, guides, ...block } = options;
  const results = rankedResults(session, experiment, metric);
  // While a run fills the chart in, the axis already spans all that is to come.
  const sizes = session.status === 'running' ? session.settings.sizes : sizesOf(results);
  const unit: Unit = asRate ? 'bytes/s' : 'ns';
  const atSize = `at ${formatBytes(sizes[0] ?? 0)}`;
  if (sizes.length === 1 && reader.output !== 'window') {
    const bars = results.map((result) => timeBar(result.variant, result, colour));
    const drawn: Chart = { type: 'bars', label, unit: 'ns', bars };
    return chart(`Time ${atSize}, with 95% intervals`, drawn, { ...block, notes: [] });
  }
  if (sizes.length === 1 && results.length > 0) {
    const bars = results.map((result) => (asRate ? rateBar(result, colour) : timeBar(result.variant, result, colour)));
    const drawn: Chart = { type: 'bars', label: label.replace('by size', atSize), unit, bars };
    return chart(title.replace('by size', atSize), drawn, { ...block, notes: ['The thin line is the 95% interval.'] });
  }
  const declared = session.experiments.find(({ name }) => name === experiment)?.variants.map(({ name }) => name) ?? [];
  const names = [...new Set([...declared, ...variantsOf(session, experiment)])];
  // The legend keeps still while a run fills the chart in.
  const ranking = session.status === 'running' ? [] : [...results].sort((a, b) => b.bytes - a.bytes);
  const series = [...new Set([...ranking.map(({ variant }) => variant), ...names])].map((name) => ({
    name,
    ...variantLook(name, names),
    points: results.filter(({ variant }) => variant === name).map((result) => pointOf(result, asRate)),
  }));
  const domain: [number, number] = [Math.min(...sizes) / 1.5, Math.max(...sizes) * 1.5];
  const x = { unit: 'bytes', log: true, ticks: sizes, domain } as const;
  const lines: Chart = { type: 'lines', label, x, y: { unit, log: true }, series, xGuides: guides };
  const hint = ['Point at a line, or at its name, for its 95% interval.', block.hint].filter(Boolean).join(' ');
  // The window keeps an empty chart's panel, whose picker leads back to one with results.
  return reader.output === 'window'
    ? [{ kind: 'chart', title, charts: [lines], ...block, hint }]
    : chart(title, lines, block);
}

/** Explains the signs that documents give these results. */
export function marksLegend(results: readonly Result[]): string[] {
  const used = (Object.keys(MARKS) as Mark[]).filter((mark) => results.some(({ marks }) => marks.includes(mark)));
  return used.map(
    (mark) => `${(mark === 'noisy' ? MARK_SIGNS[mark] : `[${MARK_SIGNS[mark]}]`).padEnd(3)} ${MARKS[mark]}`,
  );
}
