import type { TraceSummary } from '~/core/session/trace/summary';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '../calls';
import { memoryFlagNames } from '../opencl-names';
import { sane } from '../numbers';
import { isTransfer, Role } from '../meanings';
import { deferredNs } from '../split/deferred-allocation';
import type { Schedule } from '../split/schedule';
import type { LoopRange } from '../loop/range';

type Row = TraceSummary['buffers'][number];

const PAGE_BYTES = 4096;
/** Past so many rows, sizes are told apart by their power of two alone, and a row's size is its first object's. */
const EXACT_ROWS = 10_000;

function alignmentOf(address: bigint): number | null {
  if (address === 0n) return null;
  const offset = Number(address % BigInt(PAGE_BYTES));
  return offset === 0 ? PAGE_BYTES : offset & -offset;
}

/** For each object, its row if it is memory. */
function groupObjects(calls: Calls, range: LoopRange): (Row | undefined)[] {
  const { objects } = calls.tables;
  const rows = new Map<string, Row>();
  return Array.from({ length: objects.createdBy.length }, (_, object) => {
    const call = objects.createdBy[object]!;
    if (!calls.isMemory(object)) return undefined;
    const [kind, bytes, flags] = [calls.kindOf(object)!, sane(objects.bytes[object]), sane(objects.flags[object])];
    const [hostAlignment, view] = [alignmentOf(objects.hostAddress[object]!), objects.parent[object] !== NONE];
    const earlier = call === NONE;
    const shape = `${kind} ${flags} ${hostAlignment} ${view} ${earlier} ${objects.text[object]}`;
    const exact = `${shape} ${bytes}`;
    const key = rows.size < EXACT_ROWS || rows.has(exact) ? exact : `${shape} ~${Math.round(Math.log2(bytes))}`;
    let row = rows.get(key);
    if (!row) {
      row = {
        ...{ kind, object, call, count: 0, createdPerFrame: 0, bytes, flags, flagNames: memoryFlagNames(flags) },
        ...{ hostAlignment, view, earlier, createNs: 0, firstUseNs: earlier ? null : 0, releaseNs: 0 },
        ...{ writtenBytes: 0, readBytes: 0, mappedBytes: 0, copiedBytes: 0, unreleased: 0 },
      };
      rows.set(key, row);
    }
    row.count++;
    row.createNs += calls.durationNs(call);
    if (range.has(call)) row.createdPerFrame++;
    if (objects.releasedBy[object] !== NONE) row.releaseNs += calls.durationNs(objects.releasedBy[object]!);
    else if (!calls.header.window) row.unreleased++;
    return row;
  });
}

/** A command's deferred cost is shared among its new objects by size. A row has a figure if half of its uses have one. */
function addFirstUses(calls: Calls, schedule: Schedule, rowOf: (Row | undefined)[]): void {
  const { uses } = schedule;
  const balance = new Map<Row, number>();
  for (let first = 0, end = 0; first < uses.calls.length; first = end) {
    let bytes = 0;
    while (uses.calls[end] === uses.calls[first]) bytes += calls.ownBytes(uses.objects[end++]!);
    const ns = deferredNs(calls, schedule, uses.calls[first]!);
    for (let use = first; use < end; use++) {
      const row = rowOf[uses.objects[use]!]!;
      row.firstUseNs! += ((ns ?? 0) * calls.ownBytes(uses.objects[use]!)) / bytes;
      balance.set(row, (balance.get(row) ?? 0) + (ns === null ? -1 : 1));
    }
  }
  for (const [row, known] of balance) if (known < 0) row.firstUseNs = null;
}

export function bufferRows(calls: Calls, schedule: Schedule, range: LoopRange): Row[] {
  const rowOf = groupObjects(calls, range);
  addFirstUses(calls, schedule, rowOf);
  for (let call = 0; call < calls.count; call++) {
    const role = calls.roles[call]!;
    const row = isTransfer(role) ? rowOf[calls.tables.calls.object[call]!] : undefined;
    if (!row) continue;
    if (role === Role.write) row.writtenBytes += calls.bytes(call);
    else if (role === Role.read) row.readBytes += calls.bytes(call);
    else if (role === Role.map) row.mappedBytes += calls.bytes(call);
    else if (role === Role.copy) row.copiedBytes += calls.bytes(call);
  }
  const rows = [...new Set(rowOf)].filter((row) => row !== undefined);
  for (const row of rows) row.createdPerFrame = range.perFrame(row.createdPerFrame);
  const weight = (row: Row): number =>
    row.count * row.bytes + row.writtenBytes + row.readBytes + row.mappedBytes + row.copiedBytes;
  return rows.sort((a, b) => weight(b) - weight(a));
}
