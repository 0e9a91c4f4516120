// The present governors against performance.
import { groupsOf } from '~/core/groups';
import { answer, chart, list, only, prose, type Block } from '~/core/report/blocks';
import { figureOf, formatValue, intervalOf, MISSING, type Cell, type Unit, type Words } from '~/core/report/cells';
import type { Chart } from '~/core/report/chart';
import type { FeatureReport } from '~/core/report/feature';
import { picked, WINDOW, type Reader } from '~/core/report/reader';
import { experimentTitle, sizePicker } from '~/core/report/results';
import { linearScale } from '~/core/report/scales';
import { tableOf, type Field } from '~/core/report/table';
import type { Energy, MeasuredSession } from '~/core/session/schema';
import { formatShare } from '~/core/units/format';
import { dvfsVerdict } from '~/features/dvfs/analysis';
import {
  underMode,
  comparisonAnswer,
  comparisonLabel,
  effectOf,
  energyAnswer,
  headlineComparisons,
  type JudgedComparison,
} from './analysis';

/** On a narrower axis, noise would look like a great difference. */
const LEAST_SHARE = 0.1;
const TONES = { faster: 'ok', slower: 'problem', neither: undefined } as const;

const CHART_HINT =
  'As a share of the time under the present governors. The thin line is the 95% interval. Performance helps if ' +
  'it saves 3% and that line is clear of zero, and does not help if the whole line is under 3%.';

function intervalCell(low: number | null, high: number | null, unit: Unit): Cell {
  const ends = intervalOf(low, high)?.map((end) => formatValue(end, unit));
  return ends ? { text: ends.join(' to '), tone: 'soft' } : { text: MISSING, tone: 'soft', help: 'Too few rounds' };
}

function verdictCell(comparison: JudgedComparison): Words {
  return { text: comparison.verdict, badge: true, tone: TONES[effectOf(comparison)] };
}

const COMPARISON_FIELDS: Field<JudgedComparison>[] = [
  { title: 'measurement', text: true, cell: comparisonLabel },
  { title: 'verdict', text: true, cell: verdictCell },
  { title: 'present', cell: ({ presentNs }) => figureOf(presentNs, 'ns') },
  { title: 'performance', cell: ({ performanceNs }) => figureOf(performanceNs, 'ns') },
  { title: 'saving', cell: ({ savingNs }) => figureOf(savingNs, 'ns', { tone: 'strong' }) },
  { title: '95% interval', cell: ({ ciLowNs, ciHighNs }) => intervalCell(ciLowNs, ciHighNs, 'ns') },
  { title: 'rounds', only: WINDOW, cell: ({ rounds }) => figureOf(rounds, 'count') },
];

const ENERGY_FIELDS: Field<Energy>[] = [
  { title: 'frame', text: true, cell: ({ variant }) => variant },
  { title: 'governors', text: true, cell: ({ governor }) => governor },
  { title: 'period', cell: ({ periodNs }) => figureOf(periodNs, 'ns') },
  { title: 'power', cell: ({ watts }) => figureOf(watts, 'watts') },
  {
    title: 'energy',
    help: 'All that the meter covers, the idle time between frames included',
    cell: ({ joulesPerFrame }) => figureOf(joulesPerFrame, 'joules', { tone: 'strong' }),
  },
  { title: '95% interval', cell: ({ ciLowJoules, ciHighJoules }) => intervalCell(ciLowJoules, ciHighJoules, 'joules') },
  { title: 'rounds', only: WINDOW, cell: ({ rounds }) => figureOf(rounds, 'count') },
  {
    title: 'marks',
    text: true,
    only: WINDOW,
    cell: ({ stale }) => (stale ? { text: 'slow meter', badge: true, tone: 'warning' } : ''),
  },
];

function groupOf({ experiment, metric, bytes }: JudgedComparison): string {
  return `${experiment} ${metric} ${bytes}`;
}

/** In each group of like measurements, those that are sure to gain come first, the greatest gain on top. */
function greatestFirst(rows: readonly JudgedComparison[]): JudgedComparison[] {
  const helps = ({ verdict }: JudgedComparison): number => Number(verdict === 'helps');
  const share = ({ savingNs, presentNs }: JudgedComparison): number => savingNs / (presentNs || 1);
  return groupsOf(rows, groupOf).flatMap((group) => group.sort((a, b) => helps(b) - helps(a) || share(b) - share(a)));
}

/** Each saving as a share of the present time. One wild interval must not flatten the rest, so it runs off the axis. */
function savingChart(comparisons: readonly JudgedComparison[]): Chart {
  const groups = greatestFirst(comparisons).map((each) => {
    const share = (ns: number | null): number | null => ns && ns / (each.presentNs || 1);
    const [value, verdict] = [share(each.savingNs) ?? 0, verdictCell(each)];
    const interval = intervalOf(share(each.ciLowNs), share(each.ciHighNs));
    const span = { name: '', colour: verdict.tone ?? 'host', value, interval, text: formatShare(value), verdict };
    return { label: comparisonLabel(each), spans: [span] };
  });
  const ends = groups.flatMap(({ spans }) => spans.flatMap(({ value, interval }) => [value, ...(interval ?? [])]));
  const [low, high] = [Math.min(-LEAST_SHARE, ...ends), Math.max(LEAST_SHARE, ...ends)];
  const x = { unit: 'share', ...linearScale(Math.max(low, -1), Math.min(high, 1), 8) } as const;
  return { type: 'intervals', label: 'Time saved by performance', x, groups, guide: { value: 0 } };
}

function comparisonTable(rows: readonly JudgedComparison[]): Block {
  return tableOf(greatestFirst(rows), COMPARISON_FIELDS, {
    title: 'Differences',
    label: 'Governor comparison',
    groupOf,
  });
}

/** The window shows one experiment at a time, and charts one size of it. */
function pickedBlocks(all: readonly JudgedComparison[], reader: Reader): Block[] {
  const options = [...new Set(all.map(({ experiment }) => experiment))].map((name): [string, string] => [
    name,
    experimentTitle(name),
  ]);
  const choice = { name: 'comparison-experiment', label: 'Experiment', options, buttons: options.length > 1 };
  const experiment = picked(reader, { ...choice, value: options[0]?.[0] ?? '' });
  const rows = all.filter((each) => each.experiment === experiment.value).sort((a, b) => a.bytes - b.bytes);
  const size = sizePicker(reader, 'comparison', [...new Set(rows.map(({ bytes }) => bytes))]);
  const drawn = savingChart(rows.filter(({ bytes }) => bytes === Number(size.value)));
  return [...chart(drawn.label, drawn, { pickers: [size, experiment], hint: CHART_HINT }), comparisonTable(rows)];
}

/** A document lists every comparison, and charts the largest size of each experiment. */
function documentBlocks(all: readonly JudgedComparison[]): Block[] {
  const largest = all.filter(
    (one) => !all.some(({ experiment, bytes }) => experiment === one.experiment && bytes > one.bytes),
  );
  const title = 'What performance saves, as a share of the present time, with 95% intervals';
  return [...chart(title, { ...savingChart(largest), label: title }), comparisonTable(all)];
}

function energyBlocks(session: MeasuredSession, { output }: Reader): Block[] {
  const [title, sentence] = ['Energy per frame', energyAnswer(session)];
  if (!sentence) {
    const lines = ['Not measured. It takes a power meter on the board, and the frame experiment.'];
    return only(WINDOW, [{ kind: 'text', title, lines, folded: true }]);
  }
  // The two sides of each case stand together.
  const caseOf = ({ variant, bytes }: Energy): string => `${variant} ${bytes}`;
  const cases = session.energy.map(caseOf);
  const paired = [...session.energy].sort((a, b) => cases.indexOf(caseOf(a)) - cases.indexOf(caseOf(b)));
  return [
    { kind: 'text', title, lines: [sentence], isAnswer: output !== 'window' },
    tableOf(paired, ENERGY_FIELDS, { title, groupOf: caseOf }),
  ];
}

/** A session that compared no governors has no blocks. */
export function comparisonBlocks(session: MeasuredSession, reader: Reader): Block[] {
  const sentence = comparisonAnswer(session);
  if (!sentence) return [];
  const all = headlineComparisons(session);
  const pinned = dvfsVerdict(underMode(session, 'performance'));
  return [
    ...answer(sentence),
    { kind: 'slot', name: 'warnings' },
    ...(reader.output === 'window' ? pickedBlocks(all, reader) : documentBlocks(all)),
    ...list(all.length > 10 ? ['Among so many rows, one in forty may seem to help by luck alone.'] : []),
    ...prose(pinned && `Under performance. ${pinned.reason}`),
    ...energyBlocks(session, reader),
  ];
}

export const report: FeatureReport = {
  section: (session, reader) =>
    session.trace
      ? null
      : { title: 'Present governors against performance', blocks: comparisonBlocks(session, reader) },
};
