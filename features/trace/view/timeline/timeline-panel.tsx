import { useEffect, type ReactNode } from 'react';
import { counted } from '~/core/text';
import { untimedCauses } from '~/core/session/trace/header';
import { PARTS } from '~/core/session/trace/summary';
import type { Outline } from '../../analysis/timeline/model';
import type { Trace } from '~/core/session/trace';
import { cssColour } from '~/core/report/chart';
import { holdPaint } from '~/renderer/paint';
import { Panel } from '~/renderer/parts/panel';
import { isTracing, useShared } from '~/renderer/shared-state';
import { runName } from '../../analysis/wording';
import { SearchBox } from './search-box';
import { SelectionDetails } from './selection-details';
import { refresh, showEnd, showOnTimeline, showRange, useTimeline } from './store';
import { TimelineCanvas } from './timeline-canvas';

const LEGEND = { ...Object.fromEntries(PARTS.map((part) => [part, part])), wait: 'waiting' };

function missingCommands(trace: Trace, { commands: { enqueued, shown } }: Outline): string {
  const { settings } = trace;
  if (shown === enqueued) return '';
  if (settings.deviceTimes === 'off') return 'Device times were off, so there are no queue lanes.';
  if (shown === 0) return 'There are no device times, so there are no queue lanes.';
  const why =
    settings.deviceTimes === 'sampled' && untimedCauses(trace).length === 0
      ? 'tiny ones are only sampled, so a gap'
      : 'the rest have no sound times, so a gap';
  return `The queues show ${shown.toLocaleString('en-US')} of ${counted(enqueued, 'command')}: ${why} need not be idle.`;
}

function Controls({ trace, outline }: { trace: Trace; outline: Outline | null }): ReactNode {
  const live = useShared(isTracing);
  const following = useTimeline((state) => state.following);
  const loop = outline?.loop;
  return (
    <div className="row timeline-controls">
      <button title="0" onClick={() => showRange({ fromNs: 0, toNs: trace.endNs })}>
        Whole {runName(trace)}
      </button>
      {loop && <button onClick={() => showRange(loop)}>Loop</button>}
      {loop && (
        <button onClick={() => void showOnTimeline({ kind: 'frame', row: trace.frames.worstFrame })}>
          Slowest frame
        </button>
      )}
      {live && (
        <button title="End" disabled={following} onClick={showEnd}>
          {following ? 'Following' : 'Follow'}
        </button>
      )}
      <span className="spacer" />
      <SearchBox />
    </div>
  );
}

export function TimelinePanel({ trace }: { trace: Trace }): ReactNode {
  const outline = useTimeline((state) => state.outline);
  const selection = useTimeline((state) => state.selection);
  useEffect(() => holdPaint(refresh()), [trace]);
  const names = Object.entries({ ...LEGEND, ...(outline?.loop && trace.frames.late !== null && { late: 'late' }) });
  const keys = names.map(([colour, name]) => ({ colour, name }));
  return (
    <Panel
      chart={outline !== null && { canvasKeys: keys }}
      title="Timeline"
      controls={<Controls trace={trace} outline={outline} />}
    >
      {outline ? <TimelineCanvas outline={outline} /> : <p className="timeline-wait soft">Indexing the calls…</p>}
      <div className="row hint timeline-key">
        {keys.map(({ colour, name }) => (
          <span key={colour}>
            <i className="swatch" style={{ background: cssColour(colour) }} />
            {name}
          </span>
        ))}
        <span>{outline && missingCommands(trace, outline)}</span>
        <span className="spacer" />
        <span>Wheel or W S zooms, drag or A D pans, Shift+drag measures, ↑ ↓ , . select</span>
      </div>
      {selection && <SelectionDetails details={selection} />}
    </Panel>
  );
}
