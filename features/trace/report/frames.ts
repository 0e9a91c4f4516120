// How a frame splits into its parts, and how long each frame took.
import { chart, prose, type Block } from '~/core/report/blocks';
import { figureOf } from '~/core/report/cells';
import type { Chart } from '~/core/report/chart';
import type { Reader } from '~/core/report/reader';
import { linearScale } from '~/core/report/scales';
import { table } from '~/core/report/table';
import type { TraceSession } from '~/core/session/schema';
import type { Trace } from '~/core/session/trace';
import { PARTS } from '~/core/session/trace/summary';
import { withCommas } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { busyParts } from '../analysis/host/busy';
import { deadlineNs } from '../analysis/host/late';
import { hostText } from '../analysis/host/wording';
import { frameBars } from '../analysis/timeline/frame-bars';
import type { FrameBars } from '../analysis/timeline/model';
import { runName } from '../analysis/wording';
import { barsOf } from './charts';

export const MOST_FRAME_BARS = 200;
/** The window's axis stops at this many times the 90th percentile, so that one stall does not flatten the rest. */
const HEADROOM = 2;

/** The line that frames are held against, if there is one. */
export function guideOf(
  frames: Trace['frames'],
  budgetNs: number | null,
): { value: number; name: string; label: string } | null {
  const value = deadlineNs(frames, budgetNs);
  const name = budgetNs === null ? 'period' : 'budget';
  return value === null ? null : { value, name, label: `${name} ${formatNs(value)}` };
}

/** A column for each frame, or for the slowest of every so many. The window caps the axis, and its note names the guides. */
export function frameTimesChart(
  { trace, settings }: TraceSession,
  thinned: FrameBars,
  isCapped: boolean,
): Extract<Chart, { type: 'columns' }> {
  const { count, warmUp, busyNs, p90Ns, worstNs, paced } = trace.frames;
  const { bars, framesPerBar } = thinned;
  const edge = (bar: number): number => Math.min(warmUp + bar * framesPerBar, count) + 0.5;
  const guide = guideOf(trace.frames, settings.budgetNs);
  const guides = guide ? [{ value: guide.value, label: guide.label }] : [];
  return {
    type: 'columns',
    label:
      framesPerBar > 1
        ? `${paced ? 'Busy' : 'Frame'} times: the slowest of every ${withCommas(framesPerBar)} frames`
        : `The ${paced ? 'busy ' : ''}time of each frame, by its number`,
    x: { unit: 'count' },
    y: { unit: 'ns', ...(isCapped && linearScale(0, Math.min(worstNs, HEADROOM * p90Ns), 4)) },
    parts: PARTS.map((name) => ({ name, colour: name })),
    columns: bars.map(({ partsNs }, bar) => ({ from: edge(bar), to: edge(bar + 1), values: partsNs })),
    yGuides: isCapped ? [...guides.map(({ value }) => ({ value })), { value: busyNs, solid: true }] : guides,
    height: isCapped ? 'medium' : 'tall',
  };
}

interface Split {
  title: string;
  parts: { name: string; value: number; share: number; estimated: boolean }[];
  totalNs: number;
  hasLoop: boolean;
}

/** The parts of a frame, or of the whole trace if it has no loop. Those of a paced frame are its busy time's. */
export function splitOf(trace: Trace): Split {
  const { estimates, loop, paced } = trace.frames;
  const partsNs = busyParts(trace.frames);
  const totalNs = PARTS.reduce((sum, name) => sum + partsNs[name], 0);
  const parts = PARTS.map((name) => ({
    name,
    value: partsNs[name],
    share: partsNs[name] / (totalNs || 1),
    estimated: estimates.some(({ part }) => part === name),
  }));
  const hasLoop = loop !== 'none';
  const title = paced ? 'A frame’s busy time' : hasLoop ? 'A frame' : `The whole ${runName(trace)}`;
  return { title, parts, totalNs, hasLoop };
}

/** Documents have charts and a table. The window has one bar in their place, on its Overview. */
export function frameSplit(session: TraceSession, { output, recording }: Reader): Block[] {
  if (output === 'window') return [];
  const { trace } = session;
  const { title, parts, totalNs, hasLoop } = splitOf(trace);
  const shares = parts.map(({ share }) => share);
  const frames = hasLoop && recording?.trace?.frames;
  const times = frames && frameTimesChart(session, frameBars(frames, MOST_FRAME_BARS, trace.frames), false);
  const rows = parts.map(({ name, value, share, estimated }) => [
    name,
    figureOf(value, 'ns', { estimated }),
    figureOf(share, 'share'),
  ]);
  const head = ['Part', hasLoop ? title : `Whole ${runName(trace)}`, 'Share'];
  return [
    ...(times ? chart(times.label, times) : []),
    ...barsOf(hasLoop ? `${title}: the mean of the middle half` : title, parts),
    table(head, [...rows, ['total', figureOf(totalNs, 'ns'), '']], { shares }),
    ...prose(hostText(trace.frames)),
  ];
}

const LEAST_TOLD = 0.05;

/** Parts and lines add up to the mean of the middle half of the frames. Where that is far from the median, it is said. */
export function isUnlikeMedian({ loop, busyNs }: Trace['frames'], totalNs: number): boolean {
  return loop !== 'none' && Math.abs(totalNs - busyNs) > LEAST_TOLD * busyNs;
}
