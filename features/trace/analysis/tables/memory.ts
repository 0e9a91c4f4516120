// Live memory, and objects that are not given back.
import type { TraceSummary } from '~/core/session/trace/summary';
import { NONE, OBJECT_KINDS } from '~/core/session/trace/tables';
import type { Calls } from '../calls';
import type { Loop } from '../loop/loop';
import { grouped } from '../numbers';
import { eventLeaks } from './event-leaks';

type Leak = TraceSummary['leaks'][number];

const SERIES_SLOTS = 128;
/** Growth is judged at the starts of five frames, spread over the loop. It must show from each to the next. */
const CHECKS = 5;
const MIN_FRAMES = 8;

export function liveMemory(calls: Calls): TraceSummary['memory'] {
  const { createdBy, releasedBy } = calls.tables.objects;
  const objects = createdBy.length;
  // A change is its call's row and its object's, in one number that sorts: twice the call, and one more for a release.
  const changes = new BigInt64Array(2 * objects);
  let [length, bytes, atNs] = [0, 0, 0];
  for (let object = 0; object < objects; object++) {
    const [created, released] = [createdBy[object]!, releasedBy[object]!];
    if (calls.ownBytes(object) === 0) continue;
    if (created === NONE) bytes += calls.ownBytes(object);
    else changes[length++] = (BigInt(2 * created) << 32n) | BigInt(object);
    if (released !== NONE && released >= created)
      changes[length++] = (BigInt(2 * released + 1) << 32n) | BigInt(object);
  }
  const memory: TraceSummary['memory'] = { peakBytes: bytes, peakAtNs: 0, series: bytes > 0 ? [{ atNs, bytes }] : [] };
  const slotNs = length > 2 * SERIES_SLOTS ? calls.lastNs / SERIES_SLOTS : 0;
  // A slot has a point for the most in it, and another for the level that it leaves.
  const closeSlot = (): void => {
    if ((memory.series.at(-1)?.bytes ?? 0) !== bytes) memory.series.push({ atNs, bytes });
  };
  for (const change of changes.subarray(0, length).sort()) {
    const [order, ownBytes] = [Number(change >> 32n), calls.ownBytes(Number(change & 0xffffffffn))];
    const nextNs = Math.max(atNs, calls.startNs(order >> 1));
    const last = memory.series.at(-1);
    const inSlot = last && nextNs - last.atNs <= slotNs;
    if (!inSlot) closeSlot();
    bytes = Math.max(0, order % 2 === 0 ? bytes + ownBytes : bytes - ownBytes);
    atNs = nextNs;
    if (bytes > memory.peakBytes) [memory.peakBytes, memory.peakAtNs] = [bytes, atNs];
    if (inSlot) last.bytes = Math.max(last.bytes, bytes);
    else memory.series.push({ atNs, bytes });
  }
  closeSlot();
  return memory;
}

function leakOf(calls: Calls, type: Leak['type'], objects: Int32Array, frames: number): Leak {
  const object = objects[0]!;
  const [count, bytes] = [objects.length, objects.reduce((sum, each) => sum + calls.ownBytes(each), 0)];
  const call = calls.tables.objects.createdBy[object]!;
  const rates =
    frames > 0
      ? { countPerFrame: count / frames, bytesPerFrame: bytes / frames }
      : { countPerFrame: 0, bytesPerFrame: 0 };
  return { type, kind: calls.kindOf(object)!, object, call, count, bytes, ...rates };
}

/** What is merely unreleased is listed only for a whole run, since the rest of the run may release it. */
export function findLeaks(calls: Calls, { edgesNs, how }: Loop): Leak[] {
  const { header, tables } = calls;
  const { kind, createdBy, releasedBy } = tables.objects;
  const isWhole = header.complete && !header.window && header.dropped + header.damaged === 0;
  const frames = edgesNs.length - 1;
  const checkFrame = (check: number): number => Math.round(1 + ((frames - 2) * check) / (CHECKS - 1));
  const checks =
    how === 'none' || frames < MIN_FRAMES
      ? []
      : Array.from({ length: CHECKS }, (_, check) => calls.firstFrom(edgesNs[checkFrame(check)]!));
  const [firstCall, endCall] = [calls.firstFrom(edgesNs[0]!), calls.firstFrom(edgesNs[frames]!)];
  const isAliveAt = (object: number, call: number): boolean =>
    createdBy[object]! < call && (releasedBy[object] === NONE || releasedBy[object]! >= call);

  const byKind = grouped(kind.length, OBJECT_KINDS.length, (object) =>
    kind[object]! < OBJECT_KINDS.length ? kind[object]! : NONE,
  );
  return byKind
    .flatMap((objects) => {
      const alive = checks.map((call) => objects.reduce((count, object) => count + Number(isAliveAt(object, call)), 0));
      const grows = checks.length > 0 && alive.every((count, check) => check === 0 || count > alive[check - 1]!);
      const outlives = (object: number, fromCall: number): boolean =>
        grows && createdBy[object]! >= fromCall && isAliveAt(object, endCall);
      // What is made once, in the first frame, is no part of the growth.
      const sizes = new Set<number>();
      for (const object of objects) if (outlives(object, checks[0] ?? 0)) sizes.add(calls.ownBytes(object));
      const hasGrown = (object: number): boolean => outlives(object, firstCall) && sizes.has(calls.ownBytes(object));
      const grown = objects.filter(hasGrown);
      const left = objects.filter((object) => isWhole && releasedBy[object] === NONE && !hasGrown(object));
      return [
        ...(grown.length > 0 ? [leakOf(calls, 'growing', grown, frames)] : []),
        ...(left.length > 0 ? [leakOf(calls, 'unreleased', left, 0)] : []),
      ];
    })
    .concat(eventLeaks(calls, checks, [firstCall, endCall], frames, isWhole))
    .sort((a, b) => b.bytesPerFrame - a.bytesPerFrame || b.countPerFrame - a.countPerFrame || b.bytes - a.bytes);
}
