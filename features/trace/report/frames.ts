// How a frame splits into its parts, and how long each frame took.
import { chart, type Block } from '~/core/report/blocks';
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
import { frameBars } from '../analysis/timeline/frame-bars';
import type { FrameBars } from '../analysis/timeline/model';
import { runName } from '../analysis/wording';
import { barsOf } from './charts';

export const MOST_FRAME_BARS = 200;
/** The window's axis stops at this many times the 90th percentile, so that one stall does not flatten the rest. */
const HEADROOM = 2;

/** A column for each frame, or for the slowest of every so many. The window caps the axis, and its note names the guides. */
export function frameTimesChart(
  { trace, settings }: TraceSession,
  thinned: FrameBars,
  isCapped: boolean,
): Extract<Chart, { type: 'columns' }> {
  const { count, warmUp, medianNs, p90Ns, worstNs } = trace.frames;
  const { bars, framesPerBar } = thinned;
  const edge = (bar: number): number => Math.min(warmUp + bar * framesPerBar, count) + 0.5;
  const budget = { value: settings.budgetNs, label: `budget ${formatNs(settings.budgetNs)}` };
  return {
    type: 'columns',
    label:
      framesPerBar > 1
        ? `Frame times: the slowest of every ${withCommas(framesPerBar)} frames`
        : 'The time of each frame, by its number',
    x: { unit: 'count' },
    y: { unit: 'ns', ...(isCapped && linearScale(0, Math.min(worstNs, HEADROOM * p90Ns), 4)) },
    parts: PARTS.map((name) => ({ name, colour: name })),
    columns: bars.map(({ partsNs }, bar) => ({ from: edge(bar), to: edge(bar + 1), values: partsNs })),
    yGuides: isCapped ? [{ value: budget.value }, { value: medianNs, solid: true }] : [budget],
    height: isCapped ? 'medium' : 'tall',
  };
}

interface Split {
  title: string;
  parts: { name: string; value: number; share: number; estimated: boolean }[];
  totalNs: number;
  hasLoop: boolean;
}

/** The parts of a frame, or of the whole trace if it has no loop. */
export function splitOf(trace: Trace): Split {
  const { partsNs, estimates, loop } = trace.frames;
  const totalNs = PARTS.reduce((sum, name) => sum + partsNs[name], 0);
  const parts = PARTS.map((name) => ({
    name,
    value: partsNs[name],
    share: partsNs[name] / (totalNs || 1),
    estimated: estimates.some(({ part }) => part === name),
  }));
  const hasLoop = loop !== 'none';
  return { title: hasLoop ? 'A frame' : `The whole ${runName(trace)}`, parts, totalNs, hasLoop };
}

/** Documents have charts and a table. The window has room for one bar, which its view draws. */
export function frameSplit(session: TraceSession, { output, recording }: Reader): Block[] {
  if (output === 'window') return [{ kind: 'slot', name: 'split' }];
  const { trace } = session;
  const { title, parts, totalNs, hasLoop } = splitOf(trace);
  const shares = parts.map(({ share }) => share);
  const frames = hasLoop && recording?.trace?.frames;
  const times = frames && frameTimesChart(session, frameBars(frames, MOST_FRAME_BARS), false);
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
  ];
}
