import type { CapturedTrace } from '../capture';
import type { FrameTable, TraceSummary } from '../summary';
import { NONE } from '../tables';
import { partOfRole, roleOf } from './roles';

export interface AnalysisOptions {
  /** The kernel whose launch marks a frame; null to find the loop. */
  frameKernel: string | null;
}

export function analyseTrace(
  { capture, tables }: CapturedTrace,
  options: AnalysisOptions,
): { summary: TraceSummary; frames: FrameTable } {
  void options;
  const partsNs = { host: 0, allocate: 0, transfer: 0, launch: 0, compute: 0 };
  const blank = { count: 0, totalNs: 0, worstNs: 0, worstCall: NONE, failed: 0, countPerFrame: 0, perFrameNs: 0 };
  const calls = capture.apis.map((name) => ({ name, ...blank }));
  tables.calls.api.forEach((api, call) => {
    const row = calls[api];
    if (!row) return;
    row.count++;
    row.totalNs += tables.calls.durationNs[call] ?? 0;
  });
  for (const { name, totalNs } of calls) partsNs[partOfRole(roleOf(name))] += totalNs;
  const { endNs } = capture;
  partsNs.host = Math.max(0, endNs - partsNs.allocate - partsNs.transfer - partsNs.launch);
  const times = { medianNs: endNs, p90Ns: endNs, p99Ns: endNs, worstNs: endNs };
  const one = (value: number): Float64Array => Float64Array.of(value);
  return {
    summary: {
      calls: calls.filter(({ count }) => count > 0).sort((a, b) => b.totalNs - a.totalNs),
      frames: { count: 1, ...times, partsNs, loop: 'none', thread: NONE, worstFrame: 0, estimates: [] },
      ...{ startUp: null, shutDown: null, kernels: [], buffers: [], leaks: [], failures: [], busy: null, notes: [] },
      memory: { peakBytes: 0, peakAtNs: 0, series: [] },
      omitted: { calls: 0, kernels: 0, buffers: 0, leaks: 0, failures: 0 },
    },
    frames: {
      ...{ startNs: one(0), endNs: one(endNs), host: one(partsNs.host), allocate: one(partsNs.allocate) },
      ...{ transfer: one(partsNs.transfer), launch: one(partsNs.launch), compute: one(0) },
    },
  };
}
