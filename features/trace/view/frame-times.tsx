import { useEffect, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import type { TraceSession } from '~/core/session/schema';
import type { Trace } from '~/core/session/trace';
import { FRAME_LOOPS, type FrameLoop } from '~/core/session/trace/launch';
import { counted, withCommas } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { plotArea } from '~/outputs/svg/plots';
import { bridge } from '~/renderer/bridge';
import { PlainChart } from '~/renderer/charts/chart';
import { Panel } from '~/renderer/parts/panel';
import { isTracing, useShared } from '~/renderer/shared-state';
import { useQuery } from '~/renderer/use-query';
import type { FrameBars } from '../analysis/timeline/model';
import { frameTimesChart, guideOf, MOST_FRAME_BARS } from '../report/frames';
import { showOnTimeline } from './timeline/store';

/** Lies over the chart's columns, and leads from each to its frame on the timeline. */
function FramePointer({ bars, framesPerBar, count, warmUp }: FrameBars & Trace['frames']): ReactNode {
  const [at, setAt] = useState<number | null>(null);
  const barShare = framesPerBar / (count - warmUp);
  const within = (bar: number): number => Math.min(bars.length - 1, Math.max(0, bar));
  const barAt = ({ clientX, currentTarget }: MouseEvent): number => {
    const box = currentTarget.getBoundingClientRect();
    return within(Math.floor((clientX - box.left) / box.width / barShare));
  };
  const go = (bar: number): void => void showOnTimeline({ kind: 'frame', row: bars[bar]?.frame ?? 0 });
  const onKey = (event: KeyboardEvent): void => {
    const from = at ?? -1;
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: Infinity }[event.key];
    if (event.key === 'Enter') go(at ?? 0);
    if (to === undefined) return;
    event.preventDefault();
    setAt(within(to));
  };
  const pointed = bars[at ?? -1];
  return (
    <div
      role="application"
      aria-label="Frames in order"
      style={plotArea('medium')}
      tabIndex={0}
      onMouseMove={(event) => setAt(barAt(event))}
      onMouseLeave={() => setAt(null)}
      onClick={(event) => go(barAt(event))}
      onKeyDown={onKey}
    >
      {at !== null && <i style={{ left: `${100 * at * barShare}%`, width: `${100 * barShare}%` }} />}
      <span className="hint" aria-live="polite">
        {pointed && `Frame ${warmUp + pointed.frame + 1}: ${formatNs(pointed.totalNs)}`}
      </span>
    </div>
  );
}

/** Kernels are told apart by name here, as on the command line. */
function FrameKernelPicker({ trace }: { trace: Trace }): ReactNode {
  const { frameKernel } = trace.settings;
  const [picked, setPicked] = useState<string | null>(null);
  const live = useShared(isTracing);
  const names = [...new Set([...trace.kernels.map(({ name }) => name), frameKernel ?? ''])].filter(Boolean);
  useEffect(() => {
    if (picked !== null) void bridge.call('frameKernel', { name: picked || null }).finally(() => setPicked(null));
  }, [picked]);
  return (
    <select
      aria-label="The frame’s kernel"
      title="A frame runs from one launch of this kernel to the next"
      disabled={live}
      data-screen-only
      aria-busy={picked !== null}
      value={picked ?? frameKernel ?? ''}
      onChange={({ target }) => setPicked(target.value)}
    >
      <option value="">Find the frame</option>
      {names.map((name) => (
        <option key={name} value={name}>
          A frame for each {name}
        </option>
      ))}
    </select>
  );
}

/** Offers both readings, where two are plausible. */
function FrameLoopPicker({ trace: { frames } }: { trace: Trace }): ReactNode {
  const [picked, setPicked] = useState<FrameLoop | null>(null);
  const live = useShared(isTracing);
  useEffect(() => {
    if (picked) void bridge.call('frameKernel', { name: null, loop: picked }).finally(() => setPicked(null));
  }, [picked]);
  const { other } = frames;
  if (!other) return null;
  return (
    <select
      aria-label="The frame’s loop"
      title="The frame could be either of these loops"
      disabled={live}
      data-screen-only
      aria-busy={picked !== null}
      value={picked ?? FRAME_LOOPS.find((loop) => loop !== other.loop)}
      onChange={() => setPicked(other.loop)}
    >
      {FRAME_LOOPS.map((loop) => {
        const { count, medianNs } = loop === other.loop ? other : frames;
        return (
          <option key={loop} value={loop}>
            The {loop} loop: {counted(count, 'frame')} of {formatNs(medianNs)}
          </option>
        );
      })}
    </select>
  );
}

export function FrameTimes({ session }: { session: TraceSession }): ReactNode {
  const { trace } = session;
  const { frames } = trace;
  const drawn = useQuery('frameBars', { limit: MOST_FRAME_BARS }, trace);
  const percentiles = {
    Median: frames.medianNs,
    '90%': frames.p90Ns,
    '99%': frames.p99Ns,
    Worst: frames.worstNs,
    ...(frames.paced && { Busy: frames.busyNs }),
  };
  const controls = (
    <>
      <FrameLoopPicker trace={trace} />
      <FrameKernelPicker trace={trace} />
    </>
  );
  if (frames.loop === 'none') {
    return (
      <Panel title="Frame times" controls={controls}>
        <p className="soft">
          No repeating frame was found.
          {trace.kernels.length > 0 && ' If the program has one, name a kernel that it launches once in each.'}
        </p>
      </Panel>
    );
  }
  const each =
    drawn && drawn.framesPerBar > 1 ? `A bar is the slowest of ${counted(drawn.framesPerBar, 'frame')}. ` : '';
  const chart = frameTimesChart(session, drawn ?? { bars: [], framesPerBar: 1 }, true);
  const guide = guideOf(frames, session.settings.budgetNs);
  const showsGuide = guide && guide.value <= (chart.y.domain?.[1] ?? Infinity);
  const budget = showsGuide ? `, and the dashed one the ${formatNs(guide.value)} ${guide.name}` : '';
  const busy = frames.paced ? 'A bar is a frame’s busy time. ' : '';
  return (
    <Panel
      chart={{ charts: () => [chart] }}
      title="Frame times"
      controls={controls}
      note={`${busy}${each}The solid line is the median${budget}. A capped bar runs off the scale.`}
    >
      <ul className="figure-list" aria-label="Percentiles">
        {Object.entries(percentiles).map(([name, ns]) => (
          <li key={name}>
            <span className="soft">{name}</span> <strong>{formatNs(ns)}</strong>
          </li>
        ))}
        {frames.late !== null && (
          <li>
            <span className="soft">Late</span>{' '}
            <strong className={frames.late > 0 ? 'alarm' : undefined}>{withCommas(frames.late)}</strong>
          </li>
        )}
      </ul>
      <div className="frame-bars">
        <PlainChart chart={chart} />
        {drawn && <FramePointer {...drawn} {...frames} />}
      </div>
    </Panel>
  );
}
