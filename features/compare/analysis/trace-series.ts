// A trace's figures per frame. Neighbouring frames are alike, so the noise is read from long blocks of them.
import { mean, median } from 'simple-statistics';
import { busyParts } from '~/features/trace/analysis/host/busy';
import { undisturbedFrames, undisturbedRows } from '~/features/trace/analysis/loop/disturbed';
import { busyNsOf } from '~/features/trace/analysis/host/late';
import { Calls } from '~/features/trace/analysis/calls';
import { PARTS, type Part } from '~/core/session/trace/summary';
import type { Trace, TraceData } from '~/core/session/trace';
import { kernelSeries } from './kernel-series';
import { isTime, traceResult, type SampleBlock, type ResultSeries } from './series';

const BLOCKS = 10;
/** A tail is the slowest one in so many frames. Its blocks must be that long, so that each holds some of it. */
const TAILS = { 'slowest-tenth': 10, 'slowest-hundredth': 100 };
const FEWEST_BLOCKS = 3;

/** Where the frames are cut into blocks of like length. */
function rangesOf(frames: number, leastFrames: number): Pick<SampleBlock, 'first' | 'end'>[] {
  const count = Math.min(BLOCKS, Math.floor(frames / leastFrames));
  const edge = (at: number): number => Math.floor((at * frames) / count);
  return Array.from({ length: count }, (_, at) => ({ first: edge(at), end: edge(at + 1) }));
}

/** The mean of the longest share of the values. The last of them counts in part. */
function meanOfLongest(valuesNs: Float64Array, share: number): number {
  const count = share * valuesNs.length;
  const longestFirst = valuesNs.slice().sort().reverse();
  return longestFirst.reduce((sum, ns, at) => sum + ns * Math.max(0, Math.min(1, count - at)), 0) / count;
}

/** What the median frame hides. Each figure is the median block's, so that a cold start or one stall is no change. */
function rateAndTails(lengthsNs: Float64Array): ResultSeries[] {
  const result = (metric: string, leastFrames: number, share: number): ResultSeries[] => {
    const blocksNs = rangesOf(lengthsNs.length, leastFrames)
      .map(({ first, end }) => meanOfLongest(lengthsNs.subarray(first, end), share))
      .filter(isTime);
    return blocksNs.length < FEWEST_BLOCKS ? [] : [traceResult('frame', metric, median(blocksNs), blocksNs)];
  };
  return [
    ...result('mean', TAILS['slowest-tenth'], 1),
    ...Object.entries(TAILS).flatMap(([metric, oneIn]) => result(metric, oneIn, 1 / oneIn)),
  ];
}

/** The frames' totals and parts. They leave pacing out, unless `isWhole`. */
export function frameSeries(trace: Trace, data: TraceData, isWhole = false): ResultSeries[] {
  const frames = undisturbedFrames(trace.frames, data.frames);
  const blocks = rangesOf(frames.startNs.length, 1);
  const lengthsNs = frames.endNs.map((endNs, frame) =>
    isWhole ? endNs - frames.startNs[frame]! : busyNsOf(frames, frame),
  );
  const lengthNs = (frame: number): number => lengthsNs[frame]!;
  const partNs = (part: Part, frame: number): number =>
    frames[part][frame]! - (part === 'host' && !isWhole ? frames.pacing[frame]! : 0);
  const meansNs = isWhole ? trace.frames.partsNs : busyParts(trace.frames);
  const middles = blocks.map(({ first, end }) => {
    const ranked = Array.from({ length: end - first }, (_, at) => first + at).sort((a, b) => lengthNs(a) - lengthNs(b));
    const cut = Math.floor((ranked.length + 1) / 4);
    return ranked.slice(cut, ranked.length - cut);
  });
  const totalsNs = middles.map((middle) => median(middle.map(lengthNs)));
  return [
    traceResult('frame', 'total', isWhole ? trace.frames.medianNs : trace.frames.busyNs, totalsNs),
    ...rateAndTails(lengthsNs),
    ...PARTS.map((part) => {
      const partsNs = middles.map((middle) => mean(middle.map((frame) => partNs(part, frame))));
      return traceResult('frame', part, meansNs[part], partsNs);
    }),
  ].map((each) => ({ ...each, hostTimed: trace.busy === null }));
}

function callSeries(trace: Trace, calls: Calls, blocks: readonly SampleBlock[]): ResultSeries[] {
  const byApi = blocks.map(({ first, end, firstCall, endCall }) => {
    const totalsNs = new Float64Array(trace.apis.length);
    for (let call = firstCall; call < endCall; call++)
      totalsNs[calls.tables.calls.api[call]!]! += calls.durationNs(call);
    return totalsNs.map((ns) => ns / (end - first));
  });
  return trace.calls
    .filter(({ countPerFrame }) => countPerFrame > 0)
    .map(({ name, perFrameNs, countPerFrame }) => {
      const blocksNs = byApi.map((perApi) => perApi[trace.apis.indexOf(name)] ?? NaN);
      return traceResult('call', name, perFrameNs, blocksNs, countPerFrame);
    });
}

export function traceSeries(trace: Trace, data: TraceData): ResultSeries[] {
  const { startNs, endNs } = data.frames;
  if (startNs.length === 0) return [];
  const calls = new Calls({ header: trace, tables: data });
  const rows = undisturbedRows(trace.frames, startNs.length);
  const blocks = rangesOf(rows.length, 1).map((range): SampleBlock => {
    // A block is one run of calls, so it stops at a frame that a capture has disturbed.
    const first = rows[range.first]!;
    const end = Math.min(
      rows[range.end - 1]! + 1,
      trace.frames.disturbed?.find((run) => run.first > first)?.first ?? Infinity,
    );
    return { first, end, firstCall: calls.firstFrom(startNs[first]!), endCall: calls.firstFrom(endNs[end - 1]!) };
  });
  return [...frameSeries(trace, data), ...kernelSeries(trace, calls, blocks), ...callSeries(trace, calls, blocks)];
}
