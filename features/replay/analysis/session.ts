// Makes a replay's figures and findings into the parts of a session.
import { tracedFrameNs } from '~/core/session/captured/recording';
import { gathered } from '~/core/groups';
import type { CapturedFrame } from '~/core/session/captured';
import type { Recording } from '~/core/session/events';
import type { Replay } from '~/core/session/replay';
import type { Comparison, ExperimentInfo, GovernorMode, Mark, Result } from '~/core/session/schema';
import { emptyTables, type Tables } from '~/core/session/tables';
import type { Site } from '~/core/session/trace/sites';
import { estimateDifference, estimateMedian, isPrecise } from '~/core/stats/estimate';
import { siteOf } from '~/features/trace/analysis/sites';
import { rootOf, writtenBy } from './plan';
import type { Mismatch, OutputCheck } from './played';

export const EXPERIMENT: ExperimentInfo = {
  name: 'replay',
  method: 1,
  summary: "A program's captured frame",
  slow: false,
  variants: [{ name: 'frame', summary: "Its commands and the host's gaps, less any pacing" }],
};

const KEY = { experiment: EXPERIMENT.name, variant: 'frame', bytes: 0 };

/** One side's turn in a round. */
export interface Burst {
  mode: GovernorMode | undefined;
  round: number;
  startNs: number;
  endNs: number;
  frameNs: number[];
  marks: Mark[];
}

function resultOf(bursts: Burst[]): Result {
  const { mode } = bursts[0]!;
  const rounds = bursts.map(({ frameNs }) => frameNs);
  const estimate = estimateMedian(rounds);
  return {
    ...KEY,
    metric: 'total',
    conditions: mode ? { governor: mode } : {},
    n: rounds.flat().length,
    ...estimate,
    estimator: 'median',
    rounds: rounds.length,
    firstNs: null,
    bindingNs: 0,
    pageFaults: 0,
    systemNs: null,
    userNs: null,
    marks: [...(isPrecise(estimate) ? [] : (['noisy'] as const)), ...new Set(bursts.flatMap(({ marks }) => marks))],
  };
}

/** In a comparison, the first result is that of the present governors. */
export function figuresOf(bursts: Burst[]): { results: Result[]; comparisons: Comparison[]; tables: Tables } {
  const sides = [...gathered(bursts, ({ mode }) => mode).values()].sort(([first]) =>
    first!.mode === 'present' ? -1 : 1,
  );
  const results = sides.map(resultOf);
  const comparisons: Comparison[] = [];
  if (sides.length === 2) {
    const [presentNs, performanceNs] = results.map(({ medianNs }) => medianNs) as [number, number];
    const [present, pinned] = sides.map((side) => side.map(({ frameNs }) => frameNs)) as [number[][], number[][]];
    const { medianNs: savingNs, ciLowNs, ciHighNs } = estimateDifference(presentNs - performanceNs, present, pinned);
    comparisons.push({
      ...KEY,
      metric: 'total',
      presentNs,
      performanceNs,
      savingNs,
      ciLowNs,
      ciHighNs,
      rounds: present.length,
    });
  }
  const unmeasured = { local: '', worker: 0, cpu: -1, referenceNs: 0, pageFaults: 0, systemNs: 0, userNs: 0 };
  const tables = {
    ...emptyTables(),
    bursts: bursts.map(({ mode = '', round, startNs, endNs, frameNs }, burst) => ({
      burst,
      ...KEY,
      governor: mode,
      round,
      startNs,
      endNs,
      runs: frameNs.length,
      ...unmeasured,
    })),
    samples: bursts.flatMap(({ frameNs }, burst) =>
      frameNs.map((ns) => ({ burst, metric: 'total', phase: 'warm', ns })),
    ),
  };
  return { results, comparisons, tables };
}

/** Follows copies back from an output to the last launch that could have written it. */
function lastWriter(frame: CapturedFrame, { step, memory }: Mismatch): number | null {
  let root = rootOf(frame, memory);
  for (let at = (step ?? frame.steps.length) - 1; at >= 0; at--) {
    const earlier = frame.steps[at]!;
    if (!writtenBy(frame, earlier).some((written) => rootOf(frame, written) === root)) continue;
    if (earlier.kind === 'launch') return at;
    if (earlier.kind === 'copy') root = rootOf(frame, earlier.from.memory);
  }
  return null;
}

function described({ session, trace }: Recording, frame: CapturedFrame, mismatch: Mismatch): Replay['first'] {
  const [output, writer] = [frame.steps[mismatch.step ?? -1], frame.steps[lastWriter(frame, mismatch) ?? -1]];
  const kernel = writer?.kind === 'launch' ? frame.objects[writer.kernel] : undefined;
  const siteAt = (call: number | undefined): Site | null =>
    trace && call !== undefined && call < trace.calls.api.length ? siteOf(trace, call) : null;
  return {
    ...mismatch,
    command: (output && session.trace?.apis[trace?.calls.api[output.call] ?? -1]) ?? output?.kind ?? null,
    site: siteAt(output?.call),
    kernel: kernel?.kind === 'kernel' ? kernel.name : null,
    kernelSite: siteAt(writer?.call),
  };
}

type Found = Pick<Replay, 'frameNs' | 'isTracedDevice' | 'adaptations'> & { check: OutputCheck };

export function replayOf(
  recording: Recording,
  frame: CapturedFrame,
  { check, frameNs, isTracedDevice, adaptations }: Found,
): Replay {
  const { trace, device } = recording.session;
  const first = check.mismatches.find(({ cause }) => cause === 'different') ?? check.mismatches[0];
  const commands = frame.steps.slice(frame.firstStep).filter((step) => 'queue' in step && 'waitsFor' in step);
  return {
    trace: recording.session.startedAt,
    frame: frame.number,
    commands: commands.length,
    frameNs,
    tracedFrameNs: trace ? tracedFrameNs(trace) : 0,
    isPaced: Boolean(trace?.frames.paced),
    hasLoop: trace?.frames.loop !== 'none',
    tracedDevice: device?.name ?? '',
    isTracedDevice,
    threads: new Set(commands.map(({ thread }) => thread)).size,
    output: check.outputs > 0 ? check.verdict : null,
    outputs: check.outputs,
    mismatches: check.mismatches.length,
    first: first ? described(recording, frame, first) : null,
    adaptations,
    omissions: [...new Set(frame.omissions.map(({ what }) => what))],
  };
}
