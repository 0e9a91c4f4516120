import { statusName } from '~/core/opencl-status';
import type { TraceSummary } from '~/core/session/trace/summary';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '../calls';
import type { LoopRange } from '../loop/range';

export function entryPointRows(calls: Calls, range: LoopRange): TraceSummary['calls'] {
  const { api, status } = calls.tables.calls;
  const blank = { count: 0, totalNs: 0, worstNs: 0, worstCall: NONE, failed: 0, countPerFrame: 0, perFrameNs: 0 };
  const rows = calls.header.apis.map((name) => ({ name, ...blank }));
  const disturbed: number[] = [];
  for (let call = 0; call < calls.count; call++) {
    const row = rows[api[call]!];
    const ns = calls.durationNs(call);
    if (!row) continue;
    row.count++;
    if (status[call]! < 0) row.failed++;
    if (range.isDisturbed(call)) {
      disturbed.push(call);
      continue;
    }
    if (row.worstCall === NONE || ns > row.worstNs) {
      row.worstNs = ns;
      row.worstCall = call;
    }
    row.totalNs += ns;
    if (!range.has(call)) continue;
    row.countPerFrame++;
    row.perFrameNs += ns;
  }
  // A call that a capture has disturbed counts as a mean one of the other frames, if they have any.
  for (const call of disturbed) {
    const row = rows[api[call]!]!;
    const ns = row.countPerFrame > 0 ? Math.round(row.perFrameNs / row.countPerFrame) : calls.durationNs(call);
    row.totalNs += ns;
    if (row.worstCall === NONE || ns > row.worstNs) [row.worstNs, row.worstCall] = [ns, call];
  }
  return rows
    .filter(({ count }) => count > 0)
    .map((row) => ({
      ...row,
      countPerFrame: range.perFrame(row.countPerFrame),
      perFrameNs: range.perFrame(row.perFrameNs),
    }))
    .sort((a, b) => b.totalNs - a.totalNs);
}

export function failureRows(calls: Calls): TraceSummary['failures'] {
  const { api, status: statuses } = calls.tables.calls;
  const rows = new Map<number, TraceSummary['failures'][number]>();
  for (let call = 0; call < calls.count; call++) {
    const status = statuses[call]!;
    if (status >= 0) continue;
    const key = api[call]! * 2 ** 16 - status;
    const row = rows.get(key);
    if (row) row.count++;
    else
      rows.set(key, { name: calls.header.apis[api[call]!] ?? '', status, error: statusName(status), count: 1, call });
  }
  return [...rows.values()].sort((a, b) => b.count - a.count);
}
