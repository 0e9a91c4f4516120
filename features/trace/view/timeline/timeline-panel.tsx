import { useEffect, type ReactNode } from 'react';
import { PARTS } from '~/core/session/trace/summary';
import type { Outline } from '../../analysis/timeline/model';
import type { Trace } from '~/core/session/trace';
import { cssColour, type Key } from '~/core/report/chart';
import { ImageButton } from '~/renderer/export/image-button';
import { holdPaint } from '~/renderer/paint';
import { Tip } from '~/renderer/parts/tip';
import { isTracing, useShared } from '~/renderer/shared-state';
import { runName } from '../../analysis/wording';
import { DetailsPanel } from './details-panel';
import { flaggedWord, FrameStrip } from './frame-strip';
import { TONE_NAMES } from './range-totals';
import { SearchBox } from './search-box';
import { refresh, showEnd, showRange, showTypical, useTimeline } from './store';
import { TimelineCanvas } from './timeline-canvas';
import { isTall, useWindowSize } from '~/renderer/window-size';

const HELP = `The wheel, W and S zoom. A drag, A and D pan.
Shift+drag, or a drag in the ruler, adds up a range. M does that for all on show.
A pale box is a wait. Thin columns are calls too brief to draw singly.`;

function keysOf(outline: Outline | null): Key[] {
  const costs = [...PARTS, 'wait' as const].map((colour) => ({ colour, name: TONE_NAMES[colour] ?? colour }));
  return outline?.frames?.flagged.count ? [...costs, { colour: 'late', name: flaggedWord(outline.frames) }] : costs;
}

function RangeButtons({ trace, outline }: { trace: Trace; outline: Outline | null }): ReactNode {
  const live = useShared(isTracing);
  const following = useTimeline((state) => state.following);
  const loop = outline?.loop;
  return (
    <>
      {live && (
        <button title="End" disabled={following} onClick={showEnd}>
          {following ? 'Following' : 'Follow'}
        </button>
      )}
      {loop && !live && (
        <button title="Three frames near the median (T)" onClick={showTypical}>
          Typical
        </button>
      )}
      {loop && (
        <button title="All the frames" onClick={() => showRange(loop)}>
          Loop
        </button>
      )}
      <button title="0" onClick={() => showRange({ fromNs: 0, toNs: trace.endNs })}>
        Whole {runName(trace)}
      </button>
    </>
  );
}

function waitingText({ settings }: Trace): string {
  return settings.capture
    ? 'With a capture, the calls are drawn when the trace ends, so as not to slow the program.'
    : 'Waiting for the first OpenCL call…';
}

export function TimelinePanel({ trace }: { trace: Trace }): ReactNode {
  const outline = useTimeline((state) => state.outline);
  const live = useShared(isTracing);
  const size = useWindowSize();
  useEffect(() => holdPaint(refresh()), [trace, live]);
  const keys = keysOf(outline);
  return (
    <section className="panel timeline-panel" aria-label="Timeline" data-tall={isTall(size.height)}>
      <header>
        <RangeButtons trace={trace} outline={outline} />
        <ul className="hint timeline-key" aria-label="Colours">
          {keys.map(({ colour, name }) => (
            <li key={colour}>
              <i className="swatch" style={{ background: cssColour(colour) }} />
              {name}
            </li>
          ))}
        </ul>
        <SearchBox />
        <Tip about="the timeline">{HELP}</Tip>
        {outline && outline.laneGroups.length > 0 && <ImageButton title="Timeline" canvasKeys={keys} />}
      </header>
      <div className="timeline-panes">
        <div className="timeline-pane">
          {outline?.frames && <FrameStrip trace={trace} frames={outline.frames} />}
          {outline?.laneGroups.length ? (
            <TimelineCanvas outline={outline} windowHeight={size.height} />
          ) : (
            <p className="timeline-wait soft">
              {live && trace.calls.length === 0 ? waitingText(trace) : 'Indexing the calls…'}
            </p>
          )}
        </div>
        <DetailsPanel window={size} />
      </div>
    </section>
  );
}
