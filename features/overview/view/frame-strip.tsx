import type { ReactNode } from 'react';
import { reachOf } from '~/core/report/reach';
import type { TraceSession } from '~/core/session/schema';
import { withCommas } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { guideOf } from '~/features/trace/report/frames';
import { showOnTimeline } from '~/features/trace/view/timeline/store';
import { Panel } from '~/renderer/parts/panel';
import { useQuery } from '~/renderer/use-query';

const MOST_BARS = 60;

/** The frames' times in order, small enough to stand beside their split. */
export function FrameStrip({ session: { trace, settings } }: { session: TraceSession }): ReactNode {
  const { frames } = trace;
  const { bars = [] } = useQuery('frameBars', { limit: MOST_BARS }, trace) ?? {};
  const topNs = reachOf(bars.map(({ totalNs }) => totalNs).filter((ns) => ns > 0)) || 1;
  const deadlineNs = guideOf(frames, settings.budgetNs)?.value ?? Infinity;
  const pathOf = (isDrawn: (ns: number) => boolean): string =>
    bars
      .map(({ totalNs }, at) => (isDrawn(totalNs) ? `M${at} 1V${1 - Math.min(totalNs / topNs, 1)}h.8V1z` : ''))
      .join('');
  const standsOut = (ns: number): boolean => ns > Math.min(topNs, deadlineNs);
  const slowest = bars.reduce((most, bar) => (bar.totalNs > most.totalNs ? bar : most), bars[0]!);
  return (
    <Panel
      title="Frame by frame"
      note="A bar is a frame, or the slowest of several. A red one is late, or runs off the scale."
    >
      <svg className="frame-strip" viewBox={`0 0 ${bars.length || 1} 1`} preserveAspectRatio="none" aria-hidden>
        <path d={pathOf((ns) => !standsOut(ns))} fill="var(--rule-strong)" />
        <path d={pathOf(standsOut)} fill="var(--problem)" />
      </svg>
      <p className="figure-list">
        <button
          className="link"
          title="Show it on the timeline"
          disabled={!slowest}
          onClick={() => void showOnTimeline({ kind: 'frame', row: slowest.frame })}
        >
          Slowest {formatNs(frames.worstNs)}
        </button>
        {frames.late ? <span className="alarm">{withCommas(frames.late)} late</span> : null}
      </p>
    </Panel>
  );
}
