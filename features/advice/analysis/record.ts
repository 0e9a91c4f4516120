// Joins what the rules see in a trace to its session.
import type { Recording } from '~/core/session/events';
import type { Trace, TraceData } from '~/core/session/trace';
import { sitesToKeep } from '~/features/trace/analysis/sites/kept';
import { RULES } from './list';
import { findPatterns } from './patterns';
import {
  benchmarksOf,
  benchmarkWithId,
  hasRounds,
  type AdviceRecord,
  type BenchmarkRequest,
} from '~/core/session/advice';

const BLANK: AdviceRecord = {
  patterns: {},
  failures: {},
  benchmarkIds: {},
  benchmarks: [],
  cpus: null,
  unmeasured: null,
  durationNs: 0,
};

export function withAdvice(recording: Recording, change: Partial<AdviceRecord>): Recording {
  const { session, trace: data } = recording;
  if (!session.trace) return recording;
  const advice = { ...(session.advice ?? BLANK), ...change };
  const sites = data && change.patterns ? sitesToKeep(data, session.trace, advice.patterns) : session.trace.sites;
  return { ...recording, session: { ...session, trace: { ...session.trace, sites }, advice } };
}

function lacksFrames({ calls, frames, kernels }: Trace): string | null {
  if (calls.length === 0) return 'The trace is empty, so there is nothing to measure.';
  if (frames.loop !== 'none') return null;
  if (kernels.length === 0) return 'No kernel ran, so there is nothing to measure.';
  return 'The program has no loop, so there is no frame to save time in. If it has one, name its kernel with --frame-kernel.';
}

/**
 * A rule that has fewer figures now than it had in `earlier` goes back to its earlier benchmarks, and to the pattern that
 * they were measured for. Both records must be of the same frames.
 */
export function withEarlierFigures(record: AdviceRecord, earlier: AdviceRecord | null | undefined): AdviceRecord {
  if (!earlier) return record;
  const kept = { ...record, patterns: { ...record.patterns }, benchmarkIds: { ...record.benchmarkIds } };
  for (const rule of Object.keys(record.patterns)) {
    const [now, before] = [record, earlier].map((each) => benchmarksOf(each, rule).filter(hasRounds).length);
    if (now! >= before!) continue;
    kept.patterns[rule] = earlier.patterns[rule] ?? null;
    kept.benchmarkIds[rule] = earlier.benchmarkIds[rule]!;
    kept.benchmarks = [...new Set([...kept.benchmarks, ...benchmarksOf(earlier, rule).filter((each) => !!each)])];
  }
  return kept;
}

export function isAskedFor({ benchmarkIds }: AdviceRecord, id: number): boolean {
  return Object.values(benchmarkIds).some((ids) => ids.includes(id));
}

function haveSameFrames({ frames }: TraceData, { frames: others }: TraceData): boolean {
  const isSame = (startNs: number, row: number): boolean =>
    startNs === others.startNs[row] && frames.endNs[row] === others.endNs[row];
  return frames.startNs.length === others.startNs.length && frames.startNs.every(isSame);
}

/**
 * Finds the patterns anew, and keeps the benchmarks that there are. `requests` are those that remain to be measured.
 * `earlierData` has the frames that the session's advice was found in.
 */
export function withPatterns(
  recording: Recording,
  earlierData = recording.trace,
): { recording: Recording; requests: BenchmarkRequest[] } {
  const { session, trace: data } = recording;
  if (!session.trace || !data) return { recording, requests: [] };
  const { requests: all, ...found } = findPatterns(data, session, RULES, recording.tables.clocks);
  const earlier = earlierData && haveSameFrames(data, earlierData) ? session.advice : null;
  const record = withEarlierFigures({ ...(session.advice ?? BLANK), ...found }, earlier);
  const frameless = lacksFrames(session.trace);
  const requests = frameless
    ? []
    : all.filter(({ id }) => isAskedFor(record, id) && !benchmarkWithId(record.benchmarks, id));
  const late = 'These frames were marked after the fixes had been measured.';
  const unmeasured = frameless ?? (requests.length > 0 ? late : null);
  return { recording: withAdvice(recording, { ...record, unmeasured }), requests };
}
