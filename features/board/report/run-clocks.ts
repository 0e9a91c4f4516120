// A run's clocks over its whole length, under the stretch of each experiment.
import type { Chart, Stretch } from '~/core/report/chart';
import { lineLook } from '~/core/report/looks';
import { linearScale } from '~/core/report/scales';
import type { Outlook } from '~/core/session/events';
import type { MeasuredSession } from '~/core/session/schema';
import { rangeOf, thinned, type TrackSeries } from '~/core/tracks';
import { formatNs } from '~/core/units/format';
import { isComparison } from '~/features/governor/analysis';
import type { ExperimentSpan } from '../analysis/stretches';
import { DOCUMENT_BUCKETS, pointsOf } from './charts';

/** With an outlook, its first experiment is running and the others follow for as long as they are expected to take. */
export function stretchesOf(spans: readonly ExperimentSpan[], outlook?: Outlook): Stretch[] {
  const [running] = outlook?.ahead ?? [];
  const stretches = spans
    .filter(({ experiment }) => experiment !== running?.experiment)
    .map(({ experiment, fromNs, toNs }): Stretch => {
      return { label: experiment, from: fromNs, to: toNs, help: `${experiment} took ${formatNs(toNs - fromNs)}` };
    });
  let nowNs = outlook?.elapsedNs ?? 0;
  for (const { experiment, ns } of outlook?.ahead ?? []) {
    const state = experiment === running?.experiment ? 'running' : 'ahead';
    const from = spans.find((span) => span.experiment === experiment)?.fromNs ?? nowNs;
    nowNs += ns;
    const help = `${experiment} is ${state === 'running' ? 'running' : 'still to come'}`;
    stretches.push({ label: experiment, from, to: nowNs, state, help });
  }
  return stretches;
}

function lineName(session: MeasuredSession, { track }: TrackSeries): string {
  const governor = session.board.domains.find(({ id }) => id === track.id)?.governor;
  if (!governor) return track.label;
  const isSwitched = isComparison(session) && governor !== 'performance';
  return `${track.label}: ${governor}${isSwitched ? ' / performance' : ''}`;
}

/** Without `clocks` the chart has only the stretches. Its axis reaches `endNs` at least. */
export function runClocksChart(
  session: MeasuredSession,
  clocks: readonly TrackSeries[],
  stretches: Stretch[],
  endNs = 0,
): Chart & { type: 'lines' } {
  const lastNs = Math.max(endNs, ...stretches.map(({ to }) => to), ...clocks.map(({ timeNs }) => timeNs.at(-1) ?? 0));
  // The top clock is known from the start, so the axis stays as it is when a clock rises.
  const topHz = Math.max(rangeOf(clocks)?.[1] ?? 0, ...clocks.map(({ track }) => track.top ?? 0));
  return {
    type: 'lines',
    label: clocks.length > 0 ? 'Clocks over time' : 'Experiments over time',
    x: { unit: 'ns', domain: [0, lastNs || 1] },
    y: { unit: { unit: 'Hz' }, ...linearScale(0, topHz, 3) },
    stretches,
    height: 'medium',
    series: clocks.map((each, at) => ({
      name: lineName(session, each),
      ...lineLook(at),
      style: 'steps',
      markedAt: [each.timeNs.at(-1) ?? 0],
      points: pointsOf(thinned(each, DOCUMENT_BUCKETS)),
    })),
  };
}
