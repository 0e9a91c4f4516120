// The times of all frames in a strip above the timeline, with the buttons that lead to the late ones.
import { useEffect, useMemo, useRef, type MouseEvent, type ReactNode } from 'react';
import type { Trace } from '~/core/session/trace';
import { withCommas } from '~/core/text';
import { formatNs } from '~/core/units/format';
import type { FrameOutline } from '../../analysis/timeline/model';
import { shifted, spanOf } from './range';
import { goToFlagged, showOnTimeline, shownRange, showRange, useTimeline } from './store';
import { barAt, momentAt, shareAt } from './strip';

/** The scale stops at so many times the usual frame, so that one stall does not flatten the rest. */
const HEADROOM = 3;
/** A press that moves no further than this is a click. */
const SLOP = 3;

export function flaggedWord({ flagged }: FrameOutline): string {
  return flagged.why === 'outlier' ? 'slow' : 'late';
}

function FlaggedButtons({ trace, frames }: Props): ReactNode {
  const { why, limitNs, count } = frames.flagged;
  const word = flaggedWord(frames);
  const limit = why === 'outlier' ? `${formatNs(limitNs)}, far above the usual` : `the ${formatNs(limitNs)} ${why}`;
  const stepper = (step: -1 | 1, name: string, key: string): ReactNode =>
    count > 0 && (
      <button
        aria-label={`${name} ${word} frame`}
        title={`${name} ${word} frame (${key})`}
        onClick={() => void goToFlagged(step)}
      >
        {step > 0 ? '›' : '‹'}
      </button>
    );
  return (
    <div className="flagged">
      {stepper(-1, 'Previous', 'P')}
      <button
        className={count > 0 && word === 'late' ? 'alarm' : undefined}
        title={count > 0 ? `Frames over ${limit}. Shows the slowest.` : `No frame is ${word}.`}
        onClick={() => void showOnTimeline({ kind: 'frame', row: trace.frames.worstFrame })}
      >
        {count > 0 ? `${withCommas(count)} ${word}` : 'Slowest frame'}
      </button>
      {stepper(1, 'Next', 'N')}
    </div>
  );
}

function Bars({ trace, frames: { bars, flagged } }: Props): ReactNode {
  const tallestNs = Math.max(...bars.map(({ busyNs }) => busyNs));
  const topNs = 1.1 * Math.min(tallestNs, HEADROOM * trace.frames.busyNs) || 1;
  const width = bars.length <= 150 ? 0.85 : 1;
  const path = (isWanted: boolean): string =>
    bars
      .map(({ busyNs, isFlagged }, at) =>
        isFlagged === isWanted ? `M${at} 1h${width}v${-Math.min(1, busyNs / topNs).toFixed(3)}h${-width}z` : '',
      )
      .join('');
  return (
    <svg viewBox={`0 0 ${bars.length} 1`} preserveAspectRatio="none">
      <path d={path(false)} fill="var(--frame)" />
      <path d={path(true)} fill="var(--problem)" opacity={0.6} />
      {flagged.why !== 'outlier' && <path className="limit" d={`M0 ${1 - flagged.limitNs / topNs}H${bars.length}`} />}
    </svg>
  );
}

interface Props {
  trace: Trace;
  frames: FrameOutline;
}

export function FrameStrip({ trace, frames }: Props): ReactNode {
  const { bars } = frames;
  const lens = useRef<HTMLElement>(null);
  const press = useRef({ x: 0, isDrag: false });
  const drawn = useMemo(() => <Bars trace={trace} frames={frames} />, [trace, frames]);
  useEffect(() => {
    const place = (): void => {
      const { fromNs, toNs } = shownRange();
      const [left, right] = [shareAt(bars, fromNs), shareAt(bars, toNs)];
      Object.assign(lens.current?.style ?? {}, { left: `${100 * left}%`, width: `${100 * (right - left)}%` });
    };
    place();
    return useTimeline.subscribe(place);
  }, [bars, trace]);

  const shareOf = ({ clientX, currentTarget }: MouseEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return (clientX - left) / width;
  };
  const drag = (share: number): void => {
    const shown = shownRange();
    // A range that holds all the frames has nowhere to go.
    const range = spanOf(shown) < bars.at(-1)!.toNs - bars[0]!.fromNs ? shown : frames.typical;
    showRange(shifted(range, momentAt(bars, share) - (range.fromNs + range.toNs) / 2));
  };
  return (
    <div className="frame-strip">
      <FlaggedButtons trace={trace} frames={frames} />
      {/* The keyboard has the same reach through the timeline's own keys. */}
      <div
        className="strip"
        aria-hidden
        onPointerDown={({ currentTarget, pointerId, clientX }) => {
          currentTarget.setPointerCapture(pointerId);
          press.current = { x: clientX, isDrag: false };
        }}
        onPointerMove={(event) => {
          const { currentTarget, pointerId, clientX } = event;
          const { frame, busyNs } = bars[barAt(bars, shareOf(event))]!;
          currentTarget.title = `Frame ${trace.frames.warmUp + frame + 1}: ${busyNs ? formatNs(busyNs) : 'slowed by a capture'}`;
          if (!currentTarget.hasPointerCapture(pointerId)) return;
          press.current.isDrag ||= Math.abs(clientX - press.current.x) > SLOP;
          if (press.current.isDrag) drag(shareOf(event));
        }}
        onClick={(event) => {
          const { frame } = bars[barAt(bars, shareOf(event))]!;
          if (press.current.isDrag) useTimeline.setState({ summoned: true });
          else void showOnTimeline({ kind: 'frame', row: frame });
        }}
      >
        {drawn}
        <i ref={lens} />
      </div>
    </div>
  );
}
