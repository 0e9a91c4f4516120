import { answerIn, chart, type Block } from '~/core/report/blocks';
import { figureOf } from '~/core/report/cells';
import type { Headline } from '~/core/report/feature';
import { captionOf, DOCUMENTS, picked, WINDOW, type Reader } from '~/core/report/reader';
import {
  MEDIAN_FIELD,
  metricField,
  rankedResults,
  resultCell,
  rowResults,
  sibling,
  SIZE_FIELD,
  sizeChart,
  sizePicker,
  sizeTable,
  timeBar,
  TRUST_FIELDS,
  variantFields,
} from '~/core/report/results';
import type { Field } from '~/core/report/table';
import { orderedResults, sizesOf } from '~/core/results/select';
import type { MeasuredSession, Result } from '~/core/session/schema';
import { formatBytes } from '~/core/units/format';
import { experimentReport } from '~/features/run/report/experiment';
import { ALLOC_STEPS, allocAnswers, systemShare } from './analysis';

const METRICS = { total: 'Total', create: 'Create', 'first-use': 'First use', release: 'Release', cold: 'Cold' };

const IN_PROCESS: Block = {
  kind: 'notice',
  only: WINDOW,
  tone: 'warning',
  heading: 'Measured in-process',
  text:
    'The driver shared the memory allocator of the program that ran it. Electron replaces malloc, so a buffer can ' +
    'cost several times what it would in a C program. Open clgauge afresh and measure again before relying on these figures.',
};

/** The steps of a buffer's life, and what Linux did for it. */
function causeFields(session: MeasuredSession): Field<Result>[] {
  const total = (row: Result): Result | undefined => sibling(session, row, 'total');
  const share = (row: Result): number | null => systemShare(total(row) ?? { systemNs: null, userNs: null });
  const faults = (metric: string): Field<Result> => ({
    title: 'faults',
    help: 'Page faults per buffer, in all of the worker’s threads',
    cell: (row) => sibling(session, row, metric)?.pageFaults.toFixed(0),
  });
  return [
    { ...SIZE_FIELD, only: DOCUMENTS },
    ...variantFields(session),
    ...ALLOC_STEPS.map((step) => metricField(session, step, { colour: step })),
    { title: 'total', cell: (row) => resultCell(total(row), 'strong') },
    faults('total'),
    {
      title: 'system',
      only: DOCUMENTS,
      help: 'The share of CPU time in the Linux kernel',
      cell: (row) => figureOf(share(row), 'share'),
    },
    {
      title: 'system time',
      only: WINDOW,
      help: 'CPU time in the Linux kernel per buffer',
      cell: (row) => figureOf(total(row)?.systemNs, 'ns'),
    },
    {
      title: 'user time',
      only: WINDOW,
      help: 'CPU time outside the Linux kernel per buffer',
      cell: (row) => figureOf(total(row)?.userNs, 'ns'),
    },
    metricField(session, 'cold'),
    { ...faults('cold'), only: DOCUMENTS },
  ];
}

function blocks(session: MeasuredSession, reader: Reader): Block[] {
  const totals = rankedResults(session, 'alloc', 'total');
  const size = sizePicker(reader, 'alloc', sizesOf(totals));
  const bytes = Number(size.value);
  const options = Object.entries(METRICS);
  const step = picked(reader, { name: 'alloc-metric', label: 'Step', options, value: 'total', buttons: true });
  const atSize = totals.filter((total) => total.bytes === bytes);
  const bars = atSize.map((total) => {
    const parts = ALLOC_STEPS.map((name) => ({ name, value: sibling(session, total, name)?.medianNs ?? 0 }));
    return timeBar(total.variant, total, parts);
  });
  const rows = reader.output === 'window' ? atSize : rowResults(session, 'alloc', 'total');
  // Linux often cannot tell such brief CPU times, and a column of dashes says nothing.
  const causes = causeFields(session).filter((field) => field.only !== WINDOW || rows.some((row) => field.cell(row)));
  return [
    ...answerIn(reader.output, allocAnswers(session, bytes)),
    ...(session.host.engine === 'in-process' ? [IN_PROCESS] : []),
    ...sizeChart(session, reader, {
      title: 'Cost by size',
      label: 'Allocation cost by size',
      experiment: 'alloc',
      metric: step.value,
      colour: 'allocate',
      guides: reader.output === 'window' && size.options.length > 1 ? [{ value: bytes }] : [],
      pickers: [step],
      notes: ['Both axes are logarithmic.'],
      hint: 'Cold is create and first use of memory never used before.',
    }),
    ...chart(
      `Steps at ${formatBytes(bytes)}`,
      { type: 'bars', label: 'Create, first use and release', unit: 'ns', bars },
      {
        beside: true,
        pickers: [size],
        notes: [
          'Each step is its own median, so they need not add up to the total exactly.',
          'The thin line is the total’s 95% interval.',
        ],
      },
    ),
    sizeTable(rows, causes, {
      title: `Why a ${formatBytes(bytes)} buffer costs what it does`,
      label: 'Allocation steps',
      hint: 'Page faults and CPU times are the total’s, over all threads. A dash means too brief for Linux to tell.',
    }),
    sizeTable(
      rankedResults(session, 'alloc', step.value),
      [SIZE_FIELD, ...variantFields(session), { ...MEDIAN_FIELD, title: captionOf(step) }, ...TRUST_FIELDS],
      { only: WINDOW, folded: true, title: 'Every size', label: 'Allocation results' },
    ),
  ];
}

function headline(session: MeasuredSession): Headline | undefined {
  const totals = orderedResults(session, 'alloc', 'total');
  const largest = totals.filter(({ bytes }) => bytes === totals.at(-1)?.bytes);
  const result = largest.find(({ variant }) => variant === 'default') ?? largest[0];
  if (!result) return undefined;
  const caption = `a ${formatBytes(result.bytes)} buffer, ${result.variant}`;
  return { result, caption, colour: 'allocate', answer: allocAnswers(session)?.brief ?? null };
}

export const report = experimentReport({ name: 'alloc', title: 'Allocation', blocks, headline });
