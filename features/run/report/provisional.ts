// Adds the figures of a stage that is still being measured to an experiment's charts, and to nothing else.
import type { Block, ChartBlock } from '~/core/report/blocks';
import { MARKER_SHAPES, type Chart, type LineChart, type Series } from '~/core/report/chart';
import { logScale } from '~/core/report/scales';
import type { MeasuredSession, Result } from '~/core/session/schema';

/** Gives the session as it would be if the stage ended now, or null if that adds nothing. Only charts may be made of it. */
export function filledIn(session: MeasuredSession, provisional: readonly Result[]): MeasuredSession | null {
  const keyOf = ({ experiment, variant, metric, bytes }: Result): string => [experiment, variant, metric, bytes].join();
  const settled = new Set(session.results.map(keyOf));
  const added = provisional.filter((result) => !settled.has(keyOf(result)));
  return added.length > 0 ? { ...session, results: [...session.results, ...added] } : null;
}

/** A line goes on dashed, to a hollow marker with no interval. */
function continued(line: Series, settled: Series | undefined): Series[] {
  const known = settled?.points ?? [];
  const added = line.points.filter(({ x }) => !known.some((point) => point.x === x));
  if (added.length === 0) return settled ? [settled] : [];
  const points = [...known.slice(-1), ...added].map(({ x, y }) => ({ x, y }));
  const marker = ((line.marker ?? 0) % MARKER_SHAPES) + MARKER_SHAPES;
  const tail = { ...line, points, marker, markedAt: added.map(({ x }) => x), dashed: true, detail: 'so far' };
  return known.length > 0 ? [settled!, tail] : [tail];
}

const isBySize = (chart: Chart): chart is Chart & LineChart => chart.type === 'lines' && chart.x.unit === 'bytes';

/** Gives nothing for a chart that has no way to show a figure as provisional. */
function merged(filling: Chart, settled: Chart | undefined): Chart[] {
  if (isBySize(filling)) {
    const before = settled && isBySize(settled) ? settled : undefined;
    const lineLike = ({ name }: Series): Series | undefined => before?.series.find((line) => line.name === name);
    return [{ ...(before ?? filling), series: filling.series.flatMap((line) => continued(line, lineLike(line))) }];
  }
  if (settled || filling.type !== 'bars') return settled ? [settled] : [];
  const bars = filling.bars.map(({ label, parts, text }) => ({
    label,
    parts: [{ name: 'so far', colour: 'frame', value: parts.reduce((sum, { value }) => sum + value, 0) }],
    text: `${text} so far`,
  }));
  return [{ ...filling, bars }];
}

/** A cost grows no faster than its size, so the smallest size tells how high the axis may have to go. */
function steadied(chart: Chart): Chart {
  if (!isBySize(chart) || !chart.y.log) return chart;
  const points = chart.series.flatMap((line) => line.points).filter(({ y }) => y);
  if (points.length === 0) return chart;
  const smallest = Math.min(...points.map(({ x }) => x));
  const first = points.filter(({ x }) => x === smallest).map(({ y }) => y!);
  const growth = chart.y.unit === 'ns' ? Math.max(smallest, ...(chart.x.ticks ?? [])) / smallest : 1;
  const decades = [...points.map(({ y }) => y!), Math.max(...first) * growth].map(Math.log10);
  const ends = [Math.floor(Math.min(...decades)), Math.ceil(Math.max(...decades))].map((power) => 10 ** power);
  return { ...chart, y: { ...chart.y, ...logScale(ends) } };
}

const isChart = (block: Block): block is ChartBlock => block.kind === 'chart';

/**
 * Gives the blocks of a running experiment. `settled` are those of its results, and `filling` those of `filledIn`,
 * from which no sentence or table is taken.
 */
export function runningBlocks(settled: readonly Block[], filling: readonly Block[] = []): Block[] {
  const fillingCharts = filling.filter(isChart);
  const blocks =
    settled.length === 0
      ? fillingCharts.map((block) => ({
          ...block,
          notes: [],
          charts: block.charts.flatMap((chart) => merged(chart, undefined)),
        }))
      : settled.map((block) => {
          const later = isChart(block) && fillingCharts.find(({ title }) => title === block.title);
          if (!later) return block;
          return { ...block, charts: block.charts.flatMap((chart, at) => merged(later.charts[at] ?? chart, chart)) };
        });
  return blocks.flatMap((block): Block[] =>
    !isChart(block) ? [block] : block.charts.length > 0 ? [{ ...block, charts: block.charts.map(steadied) }] : [],
  );
}
