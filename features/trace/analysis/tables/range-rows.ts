// The time in the ranges that a program named, and how it divides.
import { isEndedRange, rangeName } from '~/core/session/trace/marks';
import { PARTS, type FrameTable, type PartTimes, type TraceSummary } from '~/core/session/trace/summary';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '../calls';
import type { Loop } from '../loop/loop';
import type { LoopRange } from '../loop/range';
import { firstWhere, grouped } from '../numbers';

type RangeRow = TraceSummary['ranges'][number];
type Split = (stretches: Loop) => FrameTable;

/** Splitting takes a pass over the calls, so only so many threads outside the loop get one. */
const MAX_SPLIT_THREADS = 8;

/** Gives each thread's group: 0 for the loop's threads and those that mark frames, and else 1 more than its row. */
function threadGroups({ header, tables: { marks } }: Calls, loop: Loop): Int32Array {
  const groups = Int32Array.from(header.threads, (_, thread) => thread + 1);
  for (const thread of loop.threads) groups[thread] = 0;
  const others = new Set(loop.otherLoopThreads);
  marks.name.forEach((name, mark) => {
    if (name === NONE && !others.has(marks.thread[mark]!)) groups[marks.thread[mark]!] = 0;
  });
  return groups;
}

/** Adds the parts of stretches to their rows. `timesNs` has the start and the end of each in turn. */
function addParts(rows: RangeRow[], timesNs: Float64Array, split: (edgesNs: Float64Array) => FrameTable): void {
  const edgesNs = timesNs.slice().sort();
  const pieces = split(edgesNs);
  const places = Int32Array.from(timesNs, (ns) => firstWhere(edgesNs.length, (at) => edgesNs[at]! >= ns));
  const beforeNs = new Float64Array(edgesNs.length);
  for (const part of PARTS) {
    for (let at = 1; at < edgesNs.length; at++) beforeNs[at] = beforeNs[at - 1]! + pieces[part][at - 1]!;
    rows.forEach(({ partsNs }, at) => {
      if (partsNs) partsNs[part] += beforeNs[places[2 * at + 1]!]! - beforeNs[places[2 * at]!]!;
    });
  }
}

function newRow(calls: Calls, mark: number): RangeRow {
  const partsNs = Object.fromEntries(PARTS.map((part) => [part, 0])) as PartTimes;
  const sums = { count: 0, unended: 0, totalNs: 0, countPerFrame: 0, perFrameNs: 0 };
  return { name: rangeName(calls.tables, mark), text: calls.tables.marks.name[mark]!, mark: NONE, ...sums, partsNs };
}

/** Counts the ranges by name. Gives the rows of `marks` whose time counts: one within another of its name does not. */
function countRanges(calls: Calls, range: LoopRange, rows: Map<number, RangeRow>): Uint8Array {
  const { startNs, durationNs, thread, name } = calls.tables.marks;
  const counts = new Uint8Array(name.length);
  const coveredUntilNs = new Map<number, number>();
  for (let mark = 0; mark < name.length; mark++) {
    if (name[mark] === NONE) continue;
    let row = rows.get(name[mark]!);
    if (!row) rows.set(name[mark]!, (row = newRow(calls, mark)));
    if (!isEndedRange(calls.tables, mark)) {
      row.unended++;
      continue;
    }
    row.count++;
    if (range.hostSpansNs.some(([fromNs, toNs]) => startNs[mark]! >= fromNs && startNs[mark]! < toNs))
      row.countPerFrame++;
    if (row.mark === NONE || durationNs[mark]! > durationNs[row.mark]!) row.mark = mark;
    const key = name[mark]! * calls.header.threads.length + thread[mark]!;
    if (startNs[mark]! < (coveredUntilNs.get(key) ?? -Infinity)) continue;
    coveredUntilNs.set(key, startNs[mark]! + durationNs[mark]!);
    row.totalNs += durationNs[mark]!;
    counts[mark] = 1;
  }
  return counts;
}

/** A range in the loop is split as the frames are. One on another thread is split by that thread's own calls. */
export function rangeRows(calls: Calls, loop: Loop, range: LoopRange, split: Split): RangeRow[] {
  const { startNs, durationNs, thread, name } = calls.tables.marks;
  if (name.length === 0) return [];
  const rows = new Map<number, RangeRow>();
  const counts = countRanges(calls, range, rows);
  const groups = threadGroups(calls, loop);
  const within = (ns: number, span: [number, number]): number => Math.min(Math.max(Math.floor(ns), span[0]), span[1]);
  const spansOf = (mark: number): [number, number][] =>
    range.hostSpansNs.filter((span) => within(startNs[mark]!, span) < within(startNs[mark]! + durationNs[mark]!, span));
  const makesCalls = new Uint8Array(groups.length);
  for (let call = 0; call < calls.count; call++) makesCalls[calls.tables.calls.thread[call]!] = 1;

  let passes = 0;
  grouped(name.length, groups.length + 1, (mark) =>
    counts[mark] && spansOf(mark).length > 0 ? groups[thread[mark]!]! : -1,
  ).forEach((marks, group) => {
    if (marks.length === 0) return;
    const [own, isHost] = [group - 1, group > 0 && !makesCalls[group - 1]];
    const isSplit = !isHost && (group === 0 || passes++ < MAX_SPLIT_THREADS);
    const timesNs = new Float64Array(2 * marks.reduce((sum, mark) => sum + spansOf(mark).length, 0));
    const owners: RangeRow[] = [];
    for (const mark of marks) {
      const row = rows.get(name[mark]!)!;
      for (const span of spansOf(mark)) {
        const fromNs = (timesNs[2 * owners.length] = within(startNs[mark]!, span));
        const ns = (timesNs[2 * owners.length + 1] = within(startNs[mark]! + durationNs[mark]!, span)) - fromNs;
        row.perFrameNs += ns;
        if (isHost && row.partsNs) row.partsNs.host += ns;
        else if (!isSplit) row.partsNs = null;
        owners.push(row);
      }
    }
    if (!isSplit) return;
    const { threads, otherLoopThreads } =
      group === 0 ? loop : { threads: [own], otherLoopThreads: [...groups.keys()].filter((each) => each !== own) };
    addParts(owners, timesNs, (edgesNs) => split({ how: 'marked', edgesNs, threads, otherLoopThreads }));
  });

  for (const row of rows.values()) {
    row.countPerFrame = range.perFrame(row.countPerFrame);
    row.perFrameNs = range.perFrame(row.perFrameNs);
    for (const part of PARTS) if (row.partsNs) row.partsNs[part] = range.perFrame(row.partsNs[part]);
  }
  return [...rows.values()].sort((a, b) => b.perFrameNs - a.perFrameNs || b.totalNs - a.totalNs);
}
