// The charts of a comparison, in which each session keeps one colour and marker.
import { gathered } from '~/core/groups';
import { chart, folded, type Block, type ChartBlock } from '~/core/report/blocks';
import { intervalOf, intervalText } from '~/core/report/cells';
import type { Axis, Bar, Chart, IntervalSpan, Key, Series } from '~/core/report/chart';
import { picked, type Picker, type Reader } from '~/core/report/reader';
import { logScale, ratioScale } from '~/core/report/scales';
import { counted, listed } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { formatSpeed } from '~/core/units/ratio';
import { FRAME_PARTS } from '~/features/frame/analysis';
import type { ComparedSession } from '../analysis/comparison-set';
import { atSize, sizeText } from '../analysis/pairing';
import {
  changesFirst,
  distinct,
  isNews,
  variantOf,
  type ResultRow,
  type Row,
  type SideBySide,
} from '../analysis/side-by-side';
import type { Figure } from '../analysis/types';
import { formatPercent } from '../analysis/wording';
import { SIGNS, verdictCell } from './results';

/** One wild interval must not flatten the rest, so beyond this factor of its ratio it runs off the edge. */
const INTERVAL_REACH = 2;
/** The end sizes stand this factor in from the edges of their axis. */
const SIZE_MARGIN = 1.5;

export function sessionKey({ name, slot }: ComparedSession): Key {
  return { name, colour: `session-${slot}`, marker: slot };
}

/** Plots are as tall as this many groups allow, whatever the number of sessions. */
function groupsThatFit(sessions: number): number {
  return Math.min(13, Math.floor(Math.max(20 / sessions, 4)));
}

function intervalIn({ ciLowNs, ciHighNs }: Figure): IntervalSpan['interval'] {
  return intervalOf(ciLowNs, ciHighNs);
}

/** The window shows pickers. A page has none, so its caption says what they are set to. */
function choices({ output }: Reader, pickers: Picker[]): Partial<ChartBlock> {
  return output === 'window' ? { pickers } : { detail: pickers.map(({ value }) => value).join(' · ') };
}

/** Figures that lie on one chart look comparable, so it must say where they are not. */
function unlikeNotes({ others }: SideBySide, rows: readonly Row[]): string[] {
  const unlike = others.filter(({ slot }) =>
    rows.some(({ figures, outcomes }) => figures.has(slot) && outcomes.get(slot)?.verdict === 'incomparable'),
  );
  return unlike.length > 0 ? [`Not all of these can be compared for ${listed(unlike.map(({ name }) => name))}.`] : [];
}

/** One picker, and the rows that it lets through. Until the user picks, it follows `first`, or else the greatest change. */
function narrowed(
  reader: Reader,
  label: string,
  rows: readonly ResultRow[],
  valueOf: (row: ResultRow) => string,
  first = changesFirst([...rows].sort((a, b) => Number(a.isPart) - Number(b.isPart)))[0],
): [Picker, ResultRow[]] {
  const options = distinct(rows, valueOf).map((value): [string, string] => [value, value]);
  const picker = picked(reader, { name: `compare-${label}`, label, options, value: first ? valueOf(first) : '' });
  return [picker, rows.filter((row) => valueOf(row) === picker.value)];
}

function costBySize({ sessions }: SideBySide, rows: readonly ResultRow[]): Chart {
  const sorted = [...rows].sort((a, b) => a.bytes - b.bytes);
  const ticks = distinct(sorted, ({ bytes }) => bytes);
  const series = sessions.map((session) => ({
    ...sessionKey(session),
    points: sorted.flatMap(({ bytes, figures }) => {
      const figure = figures.get(session.slot);
      return figure ? { x: bytes, y: figure.medianNs, interval: intervalIn(figure) } : [];
    }),
  }));
  const domain: [number, number] = [ticks[0]! / SIZE_MARGIN, ticks.at(-1)! * SIZE_MARGIN];
  const x = { unit: 'bytes', log: true, ticks, domain } as const;
  return {
    type: 'lines',
    label: 'Cost by size in each session',
    height: 'medium',
    x,
    y: { unit: 'ns', log: true },
    series,
  };
}

function costByVariant({ sessions }: SideBySide, rows: readonly ResultRow[]): Chart {
  const groups = rows.map((row) => ({
    label: variantOf(row),
    spans: sessions.flatMap((session) => {
      const figure = row.figures.get(session.slot);
      if (!figure?.medianNs) return [];
      return {
        ...sessionKey(session),
        value: figure.medianNs,
        interval: intervalIn(figure),
        text: formatNs(figure.medianNs),
      };
    }),
  }));
  return { type: 'intervals', label: 'Cost by variant in each session', x: { unit: 'ns', log: true }, groups };
}

/** The figures themselves: a line for each session where there are several sizes, and else the variants. */
function costChart(compared: SideBySide, reader: Reader, results: readonly ResultRow[]): Block[] {
  const [experiment, ofExperiment] = narrowed(reader, 'Experiment', results, (row) => row.experiment);
  const [metric, ofMetric] = narrowed(reader, 'Metric', ofExperiment, (row) => row.metric);
  const [variant, ofVariant] = narrowed(reader, 'Variant', ofMetric, variantOf);
  if (ofMetric.length === 0) return [];
  const about = (pickers: Picker[], note: string, rows: readonly Row[]): Partial<ChartBlock> => ({
    ...choices(reader, pickers),
    source: '',
    notes: [note, ...unlikeNotes(compared, rows)],
  });
  if (distinct(ofMetric, ({ bytes }) => bytes).length > 1) {
    const note = 'Both axes are logarithmic, and bands are 95% intervals within a session.';
    return chart(
      'Cost by size',
      costBySize(compared, ofVariant),
      about([experiment, variant, metric], note, ofVariant),
    );
  }
  const leastNs = ({ figures }: Row): number => Math.min(...[...figures.values()].map(({ medianNs }) => medianNs));
  const rows = [...ofMetric].sort((a, b) => leastNs(a) - leastNs(b)).slice(0, groupsThatFit(compared.sessions.length));
  const which =
    rows.length < ofMetric.length ? `The fastest ${rows.length} of ${counted(ofMetric.length, 'variant')}. ` : '';
  const note = `${which}The axis is logarithmic, and lines are 95% intervals within a session; with too few rounds there is none.`;
  return chart(
    atSize('Cost by variant', rows[0]!),
    costByVariant(compared, rows),
    about([experiment, metric], note, rows),
  );
}

/** Where a frame's time goes in each session: a trace's own frame, or one strategy of a run's `frame`. */
function partsChart(compared: SideBySide, reader: Reader): Block[] {
  const frames = compared.results.filter(
    (row) => (row.experiment === 'trace' ? row.variant : row.experiment) === 'frame',
  );
  const usual = frames.find((row) => variantOf(row) === 'copy') ?? frames[0];
  const [strategy, ofStrategy] = narrowed(reader, 'Strategy', frames, variantOf, usual);
  const ascending = [...ofStrategy].sort((a, b) => a.bytes - b.bytes);
  const [size, rows] = narrowed(reader, 'Size', ascending, sizeText, ascending.at(-1));
  const bars = compared.sessions.flatMap(({ name, slot }): Bar[] => {
    const figureOf = (metric: string): Figure | undefined =>
      rows.find((row) => row.metric === metric && row.figures.has(slot))?.figures.get(slot);
    const total = figureOf('total');
    if (!total) return [];
    const parts = FRAME_PARTS.map((part) => ({ name: part, value: figureOf(part)?.medianNs ?? 0 }));
    const [text, interval] = [formatNs(total.medianNs), intervalIn(total)];
    const details = [{ name: 'total', value: text, detail: intervalText(interval, 'ns') }];
    return [{ label: name, parts, interval, text, details }];
  });
  return chart(
    `Where a ${size.value && `${size.value} `}frame’s time goes`,
    { type: 'bars', label: 'Frame time in each session', unit: 'ns', bars },
    {
      ...(size.value && choices(reader, [strategy, size])),
      source: '',
      notes: ['The thin line is the total’s 95% interval within its session.', ...unlikeNotes(compared, rows)],
    },
  );
}

/** Each session's frames from the fastest to the slowest, so that a tail shows as well as the middle. */
function spreadChart({ sessions }: SideBySide): Block[] {
  const series = sessions.flatMap(({ frames }, at): Series[] => {
    if (!frames) return [];
    const points = frames.percentilesNs.map((ns, percent) => ({
      x: percent / 100,
      y: Math.max(1, ns),
      label: percent === 0 ? 'The fastest frame' : `${percent}% of frames take at most`,
    }));
    return [
      { ...sessionKey(sessions[at]!), points, markedAt: [0.1, 0.5, 0.9], detail: counted(frames.count, 'frame') },
    ];
  });
  const y = logScale(series.flatMap(({ points }) => points.map((point) => point.y!)));
  // The curves may cross a budget anywhere, so the legend names it, and no label on the plot.
  const budgets = distinct(sessions, ({ frames }) => frames?.budgetNs ?? 0)
    .filter((ns) => ns > y.domain[0] && ns < y.domain[1])
    .map((ns): Series => {
      const points = series[0]?.points.map(({ x }) => ({ x, y: ns })) ?? [];
      return { name: `${formatNs(ns)} budget`, colour: 'soft', dashed: true, points };
    });
  const x: Axis = { unit: 'share', domain: [0, 1], ticks: [0, 0.1, 0.25, 0.5, 0.75, 0.9, 1] };
  const note =
    'Frames from the fastest to the slowest, on a logarithmic axis. A flat line is steady; a rise at the right is stutter.';
  return chart(
    'Frame times',
    {
      type: 'lines',
      label: 'Distribution of frame times',
      x,
      height: 'medium',
      y: { unit: 'ns', log: true, ...y },
      series: [...series, ...budgets],
    },
    { source: '', notes: [note] },
  );
}

/** Takes from the experiments by turns, so that the slowest does not fill the plot. Totals come before parts. */
function costliestOfEach(rows: readonly Row[], slot: number): Row[] {
  const costNs = ({ figures }: Row): number => figures.get(slot)?.medianNs ?? 0;
  const sorted = [...rows].sort((a, b) => Number(a.isPart) - Number(b.isPart) || costNs(b) - costNs(a));
  return [...gathered(sorted, ({ experiment }) => experiment).values()]
    .flatMap((group) => group.map((row, turn) => ({ row, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ row }) => row);
}

/** A forest plot of the ratios. */
function ratioChart({ baseline, others, results, pools }: SideBySide, reader: Reader): Block[] {
  const spansOf = ({ outcomes }: Row): IntervalSpan[] =>
    others.flatMap((session) => {
      const { ratio, ratioLow = null, ratioHigh = null, verdict = 'noisy' } = outcomes.get(session.slot) ?? {};
      const interval = intervalOf(ratioLow, ratioHigh);
      // With no interval, a marker would look like the most precise of all.
      if (!ratio || !interval) return [];
      return {
        ...sessionKey(session),
        value: ratio,
        interval,
        text: formatSpeed(ratio),
        verdict: verdictCell(verdict, SIGNS[verdict]),
      };
    });
  const changed = pools.filter(({ outcomes }) => [...outcomes.values()].some(isNews));
  const judged = [...changed, ...results].filter((row) => spansOf(row).length > 0);
  const names = distinct(judged, (row) => row.experiment).map((name): [string, string] => [name, name]);
  const options: Picker['options'] = names.length > 1 ? [['', 'All experiments'], ...names] : [];
  const picker = picked(reader, { name: 'compare-ratios', label: 'Ratios of', options, value: '' });
  const wanted = judged.filter((row) => !picker.value || row.experiment === picker.value);
  const groups = changesFirst(costliestOfEach(wanted, baseline.slot))
    .slice(0, groupsThatFit(others.length))
    .map((row) => ({ label: row.label, spans: spansOf(row) }));

  const { tolerance } = others[0]!.comparison;
  const band: [number, number] = [1 / (1 + tolerance), 1 + tolerance];
  const ends = groups
    .flatMap(({ spans }) => spans)
    .flatMap(({ value, interval }) => [
      Math.max(interval![0], value / INTERVAL_REACH),
      Math.min(interval![1], value * INTERVAL_REACH),
    ]);
  const x = { unit: 'ratio', log: true, ...ratioScale([...ends, ...band]) } as const;
  const which = groups.length < wanted.length ? `${groups.length} of ${wanted.length}: real` : 'Real';
  const note = `${which} changes first, then the costliest. Lines are intervals; one within the shaded ${formatPercent(tolerance)} means unchanged.`;
  return chart(
    'Faster or slower',
    { type: 'intervals', label: 'Ratios to the baseline', x, groups, band, guide: { value: 1 } },
    { pickers: [picker], source: `Against ${baseline.name}`, notes: [note] },
  );
}

/** `followUp` goes under the first chart of traces, and then the other charts are folded. */
export function chartBlocks(compared: SideBySide, reader: Reader, followUp: Block[]): Block[] {
  if (reader.output === 'text' || reader.output === 'markdown') return followUp;
  const [parts, ratios] = [partsChart(compared, reader), ratioChart(compared, reader)];
  if (compared.others[0]!.comparison.kind === 'trace') {
    const others = [...spreadChart(compared), ...ratios];
    return [...parts, ...followUp, ...(followUp.length > 0 ? folded(others) : others)];
  }
  if (reader.output === 'window') return [...costChart(compared, reader, compared.results), ...ratios, ...parts];
  // A page has no pickers, so each experiment gets a chart of its own.
  const experiments = [...gathered(compared.results, ({ experiment }) => experiment).values()];
  return [...ratios, ...experiments.flatMap((results) => costChart(compared, reader, results)), ...parts];
}
