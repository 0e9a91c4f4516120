// The board's tracks over time, and the time that each clock spent at each step.
import { groupsOf } from '~/core/groups';
import { chart, type Block } from '~/core/report/blocks';
import type { Chart, LineChart, Point } from '~/core/report/chart';
import { lineLook } from '~/core/report/looks';
import { linearScale, type Scale } from '~/core/report/scales';
import { table } from '~/core/report/table';
import { rangeOf, startsAtZero, thinned, type TrackSeries } from '~/core/tracks';
import { formatHz, formatShare } from '~/core/units/format';
import type { StepTimes } from '../analysis/steps';

/** A document's chart is drawn from about this many stretches of time. */
export const DOCUMENT_BUCKETS = 300;

export function pointsOf({ timeNs, values }: TrackSeries): Point[] {
  return Array.from(values, (value, at) => ({ x: timeNs[at]!, y: Number.isNaN(value) ? null : value }));
}

/** One chart of these series for each quantity, with a line for each track. */
export function quantityCharts(all: readonly TrackSeries[]): Block[] {
  return groupsOf(all, ({ track }) => track.quantity).flatMap((series) => {
    const { quantity, group, unit } = series[0].track;
    const label = `${quantity === 'celsius' ? 'The hottest sensor' : group} over time`;
    const lines = series.map((each, at) => ({
      name: each.track.label,
      ...lineLook(at),
      style: 'steps' as const,
      markedAt: [each.timeNs.at(-1) ?? 0],
      points: pointsOf(thinned(each, DOCUMENT_BUCKETS)),
    }));
    const axes = { x: { unit: 'ns' }, y: { unit: { unit } } } as const;
    return chart(label, { type: 'lines', label, ...axes, series: lines, height: 'medium' });
  });
}

/** A lane spans zero to its track's top. Temperatures share one span, so that they can be compared. */
function laneDomain(series: TrackSeries, all: readonly TrackSeries[]): Scale['domain'] {
  const { track } = series;
  if (startsAtZero(track)) {
    const [least, most] = rangeOf([series]) ?? [0, 0];
    return track.top ? [0, Math.max(track.top, most)] : linearScale(Math.min(least, 0), most).domain;
  }
  const [least, most] = rangeOf(all.filter((each) => each.track.unit === track.unit)) ?? [0, 0];
  return [Math.floor(least / 10) * 10, Math.floor(most / 10) * 10 + 10];
}

export const SHADED_NOTE = 'The board was throttling in the shaded stretches.';

export function throttledSpans(all: readonly TrackSeries[]): [from: number, to: number][] {
  const throttled = all.find(({ track }) => track.quantity === 'throttled');
  const points = throttled ? pointsOf(throttled) : [];
  return points.slice(0, -1).flatMap(({ x, y }, at) => (y === 1 ? [[x, points[at + 1]!.x]] : []));
}

export type TrackChart = LineChart & { label: string; x: Scale; y: Scale };

/** A low chart of one of the series, to be stacked with others over the same time. */
export function laneOf(series: TrackSeries, all: readonly TrackSeries[], time: Scale): TrackChart {
  const domain = laneDomain(series, all);
  return {
    type: 'lines',
    label: series.track.label,
    height: 'short',
    x: { unit: 'ns', ...time },
    y: { unit: { unit: series.track.unit }, domain, ticks: domain },
    shaded: throttledSpans(all),
    series: [{ name: '', colour: 'accent', style: 'steps', points: pointsOf(series) }],
  };
}

/** Each step's share of its domain's time. Domains with no time are left out. */
function stepShares(domains: readonly StepTimes[]): { label: string; steps: { hz: number; share: number }[] }[] {
  return domains.flatMap(({ label, times }) => {
    const totalMs = times.reduce((sum, { ms }) => sum + ms, 0);
    return totalMs > 0 ? { label, steps: times.map(({ hz, ms }) => ({ hz, share: ms / totalMs })) } : [];
  });
}

/** A chart for each domain, with its fastest step on top. */
export function stepCharts(domains: readonly StepTimes[]): (Chart & { type: 'bars' })[] {
  return stepShares(domains).map(({ label, steps }) => ({
    type: 'bars',
    label,
    unit: 'share',
    bars: steps.reverse().map(({ hz, share }) => ({
      label: formatHz(hz),
      parts: [{ name: 'time', colour: 'accent', value: share }],
      text: formatShare(share),
    })),
  }));
}

const BARS = '▁▂▃▄▅▆▇█';
/** So many of a domain's most used steps are named. */
const NAMED_STEPS = 2;

/** A bar for each share from 0 to 1, a dot for none at all, and a gap for what is unknown. */
export function textBars(shares: readonly (number | null)[]): string {
  const bar = (share: number): string => BARS[Math.min(Math.ceil(share * BARS.length), BARS.length) - 1] ?? '·';
  return shares.map((share) => (share === null ? ' ' : bar(share))).join('');
}

/** The terminal's form of `stepCharts`: a row for each domain, with a bar for each step and the most used by name. */
export function stepBlocks(title: string, domains: readonly StepTimes[], notes?: string[]): Block[] {
  const rows = stepShares(domains).map(({ label, steps }) => {
    const most = steps.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share);
    const named = most.slice(0, NAMED_STEPS).map(({ hz, share }) => `${formatShare(share)} at ${formatHz(hz)}`);
    return [label, textBars(steps.map(({ share }) => share)), named.join(', ')];
  });
  return rows.length > 0 ? [table([title, 'slow to fast', 'mostly'], rows, { textColumns: 3, notes })] : [];
}
