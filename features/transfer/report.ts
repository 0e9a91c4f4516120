import { answer, only, prose, type Block } from '~/core/report/blocks';
import { figureOf, type Cell } from '~/core/report/cells';
import type { Headline } from '~/core/report/feature';
import { DOCUMENTS, picked, WINDOW, type Picker, type Reader } from '~/core/report/reader';
import {
  MEDIAN_FIELD,
  metricField,
  rankedResults,
  rowResults,
  sibling,
  SIZE_FIELD,
  sizeChart,
  sizeTable,
  TRUST_FIELDS,
  variantFields,
} from '~/core/report/results';
import { tableOf, type Field } from '~/core/report/table';
import { fastest, orderedResults } from '~/core/results/select';
import type { MeasuredSession, Result } from '~/core/session/schema';
import { listed } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { experimentReport } from '~/features/run/report/experiment';
import {
  bytesPerSecond,
  DIRECTIONS,
  transferAnswer,
  winningRanges,
  type Direction,
  type WinningRange,
} from './analysis';
import { importFacts } from './analysis/imports';

const WAYS: Record<Direction, string> = { 'to-device': 'To the device', 'to-host': 'To the host' };

const RANGE_FIELDS: Field<WinningRange>[] = [
  {
    title: 'sizes',
    text: true,
    cell: ({ fromBytes, toBytes }) => [...new Set([fromBytes, toBytes])].map(formatBytes).join(' – '),
  },
  {
    title: 'fastest',
    text: true,
    cell: ({ leaders, decided }) =>
      decided ? `${listed(leaders)}${leaders.length > 1 ? ', too close to tell apart' : ''}` : 'None is clearly faster',
  },
];

function bandwidth(result: Result | undefined): Cell {
  return result?.medianNs ? figureOf(bytesPerSecond(result), 'bytes/s') : null;
}

function directionBlocks(session: MeasuredSession, reader: Reader, direction: Direction, picker: Picker): Block[] {
  const results = rankedResults(session, 'transfer', direction);
  const ranges = winningRanges(session, direction);
  // The lead changes hands somewhere between two measured sizes: halfway, on a logarithmic axis.
  const guides = ranges.flatMap(({ toBytes }, index) => {
    const next = ranges[index + 1];
    return next?.decided ? { value: Math.sqrt(toBytes * next.fromBytes) } : [];
  });
  const shared = { experiment: 'transfer', metric: direction, colour: 'transfer', guides };
  const axes = ['Both axes are logarithmic.', ...(guides.length > 0 ? ['The lead changes at each dashed line.'] : [])];
  const time = { title: 'Time by size', label: 'Transfer time by size', pickers: [picker], notes: axes };
  const leaders = tableOf(ranges, RANGE_FIELDS, { title: 'Which strategy leads', label: 'Leaders by size' });
  return [
    ...only(WINDOW, sizeChart(session, reader, { ...shared, ...time })),
    ...sizeChart(session, reader, {
      ...shared,
      title: 'Bandwidth by size',
      label: 'Bandwidth by size',
      detail: WAYS[direction],
      asRate: true,
      beside: true,
      notes: [
        'The size over the time of the whole transfer, including any memcpy.',
        ...(reader.output === 'window' ? [] : axes),
      ],
    }),
    ...only(WINDOW, [
      // The answer names the leader if there is only one.
      ...(ranges.length > 1 ? [leaders] : []),
      sizeTable(
        results,
        [
          SIZE_FIELD,
          ...variantFields(session),
          { ...MEDIAN_FIELD, title: WAYS[direction] },
          { title: 'bandwidth', cell: bandwidth },
          ...TRUST_FIELDS,
        ],
        {
          title: 'Every size',
          folded: true,
          label: 'Transfer results',
          hint: importFacts(session, 'transfer') ?? undefined,
        },
      ),
    ]),
  ];
}

function blocks(session: MeasuredSession, reader: Reader): Block[] {
  const choice = { name: 'transfer-direction', label: 'Direction', options: Object.entries(WAYS), buttons: true };
  const picker = picked(reader, { ...choice, value: 'to-device' });
  const directions = DIRECTIONS.filter((each) => reader.output !== 'window' || each === picker.value);
  const bothWays = DIRECTIONS.flatMap((direction): Field<Result>[] => [
    metricField(session, direction),
    { title: 'bandwidth', cell: (row) => bandwidth(sibling(session, row, direction)) },
  ]);
  return [
    ...answer(...directions.map((direction) => transferAnswer(session, direction))),
    ...directions.flatMap((direction) => directionBlocks(session, reader, direction, picker)),
    ...only(DOCUMENTS, [
      sizeTable(rowResults(session, 'transfer', 'to-device'), [SIZE_FIELD, ...variantFields(session), ...bothWays]),
      ...prose(importFacts(session, 'transfer')),
    ]),
  ];
}

function headline(session: MeasuredSession): Headline | undefined {
  const results = orderedResults(session, 'transfer', 'to-device');
  const result = fastest(results.filter(({ bytes }) => bytes === results.at(-1)?.bytes));
  if (!result) return undefined;
  const caption = `${formatBytes(result.bytes)} to the device, ${result.variant}`;
  return { result, caption, colour: 'transfer', answer: transferAnswer(session) };
}

export const report = experimentReport({ name: 'transfer', title: 'Transfer', blocks, headline });
