import type { TraceHeader, RecordedTrace } from '~/core/session/trace/header';
import { callFacts, objectFacts, type CallFacts, type ObjectFacts } from '~/core/session/trace/facts';
import {
  NEVER_RETURNED,
  NONE,
  OBJECT_KINDS,
  STILL_RUNNING,
  type ObjectKind,
  type TraceTables,
} from '~/core/session/trace/tables';
import { FactsCache } from './facts-cache';
import { firstWhere, sane } from './numbers';
import { isEnqueue, isTransfer, isWait, meaningOf, Role, type Meaning } from './meanings';

const CL_MAP_READ = 1;
const CL_QUEUE_RECORDABLE_QCOM = 2 ** 30;
const MEMORY_KINDS = (['buffer', 'image', 'pipe', 'svm'] as const).map((kind) => OBJECT_KINDS.indexOf(kind));

/** The calls that made the events which a call names. */
export function eventsOf({ events: { call: named, madeBy } }: TraceTables, call: number): Int32Array {
  const first = firstWhere(named.length, (row) => named[row]! >= call);
  let end = first;
  while (end < named.length && named[end] === call) end++;
  return madeBy.subarray(first, end);
}

/** The row of `commands` that a call enqueued, or NONE if its device times were not asked for. */
export function commandOf({ commands }: TraceTables, call: number): number {
  const row = firstWhere(commands.call.length, (at) => commands.call[at]! >= call);
  return commands.call[row] === call ? row : NONE;
}

/** A trace's tables, with the questions that every step of the analysis asks of a call or an object. */
export class Calls {
  readonly header: TraceHeader;
  readonly tables: TraceTables;
  readonly count: number;
  readonly threadCount: number;
  /** The end of the trace, and of every call. */
  readonly lastNs: number;
  /** What each entry point means, by `calls.api`. */
  readonly meanings: readonly Meaning[];
  /** Each call's Role. A call that failed did nothing, and so is `other`, unless it waited or built. */
  readonly roles: Uint8Array;
  /** The program was already running when the recording began, or ran on after it. */
  readonly beginsMidway: boolean;
  readonly endsMidway: boolean;
  private readonly loopApis: Uint8Array;
  private readonly callTexts = new FactsCache<CallFacts>();
  private readonly objectTexts = new FactsCache<ObjectFacts>();

  constructor({ header, tables }: RecordedTrace) {
    this.header = header;
    this.tables = tables;
    this.beginsMidway = (header.window?.delayNs ?? 0) > 0;
    this.endsMidway = Boolean(header.window ?? header.stoppedBy);
    const { api, status, thread } = tables.calls;
    this.count = api.length;
    this.roles = new Uint8Array(this.count);
    this.meanings = header.apis.map(meaningOf);
    this.loopApis = Uint8Array.from(this.meanings, ({ shapesLoop }) => Number(shapesLoop));
    const roleOfApi = Uint8Array.from(this.meanings, ({ role }) => role);
    let [lastNs, lastThread] = [sane(header.endNs), 0];
    for (let call = 0; call < this.count; call++) {
      const role = roleOfApi[api[call]!] ?? Role.other;
      const didNothing = status[call]! < 0 && !isWait(role) && role !== Role.build;
      this.roles[call] = didNothing ? Role.other : role;
      // Adreno runs nothing on a recordable queue. A launch there only sets a recording up.
      if (this.roles[call] === Role.kernel && this.isRecordable(this.queue(call))) this.roles[call] = Role.argument;
      lastNs = Math.max(lastNs, this.endNs(call));
      lastThread = Math.max(lastThread, thread[call]!);
    }
    this.lastNs = Math.ceil(lastNs);
    this.threadCount = lastThread + 1;
  }

  meaning(call: number): Meaning {
    return this.meanings[this.tables.calls.api[call]!] ?? meaningOf();
  }

  startNs(call: number): number {
    return sane(this.tables.calls.startNs[call]);
  }

  durationNs(call: number): number {
    return sane(this.tables.calls.durationNs[call]);
  }

  endNs(call: number): number {
    return this.startNs(call) + this.durationNs(call);
  }

  /** The first call that starts at or after a time. */
  firstFrom(ns: number): number {
    return firstWhere(this.count, (call) => this.startNs(call) >= ns);
  }

  /** Whether the trace ends before the call returns. */
  neverReturned(call: number): boolean {
    const status = this.tables.calls.status[call];
    return status === NEVER_RETURNED || status === STILL_RUNNING;
  }

  processOf(thread: number): number {
    return this.header.threads[thread]?.process ?? 0;
  }

  /** The queue of an enqueue, a flush or a finish. */
  queue(call: number): number {
    const { calls, details } = this.tables;
    if (!isEnqueue(this.roles[call]!)) return calls.object[call]!;
    return calls.detail[call]! < 0 ? NONE : (details.queue[calls.detail[call]!] ?? NONE);
  }

  /** A copy's source, or a kernel's argument. */
  other(call: number): number {
    const detail = this.tables.calls.detail[call]!;
    return detail < 0 ? NONE : (this.tables.details.other[detail] ?? NONE);
  }

  bytes(call: number): number {
    const detail = this.tables.calls.detail[call]!;
    return detail < 0 ? 0 : sane(this.tables.details.bytes[detail]);
  }

  /** The row of `texts` with the call's facts. */
  text(call: number): number {
    const detail = this.tables.calls.detail[call]!;
    return detail < 0 ? NONE : (this.tables.details.text[detail] ?? NONE);
  }

  /** Whether the call counts in the search for the loop. One that failed, or only recorded a launch, does not. */
  shapesLoop(call: number): boolean {
    const role = this.roles[call];
    return role !== Role.other && role !== Role.argument && this.loopApis[this.tables.calls.api[call]!] === 1;
  }

  /** Whether the program asked the call to wait for commands. */
  blocks(call: number): boolean {
    const role = this.roles[call]!;
    if (isWait(role)) return true;
    return isTransfer(role) && Boolean(this.tables.details.blocking[this.tables.calls.detail[call]!]);
  }

  /** Whether the call brings data to the host. */
  fetches(call: number): boolean {
    const role = this.roles[call];
    if (role !== Role.map) return role === Role.read;
    return this.tables.details.flags[this.tables.calls.detail[call]!] === CL_MAP_READ;
  }

  events(call: number): Int32Array {
    return eventsOf(this.tables, call);
  }

  facts(call: number): CallFacts {
    const text = this.text(call);
    return this.callTexts.get(text) ?? this.callTexts.keep(text, callFacts(this.tables, call));
  }

  objectFacts(object: number): ObjectFacts {
    const text = this.tables.objects.text[object] ?? NONE;
    return this.objectTexts.get(text) ?? this.objectTexts.keep(text, objectFacts(this.tables, object));
  }

  kindOf(object: number): ObjectKind | undefined {
    return OBJECT_KINDS[this.tables.objects.kind[object] ?? NONE];
  }

  isMemory(object: number): boolean {
    return MEMORY_KINDS.includes(this.tables.objects.kind[object] ?? NONE);
  }

  /** The memory that an object holds itself: none for a view of other memory. */
  ownBytes(object: number): number {
    const { parent, bytes } = this.tables.objects;
    return this.isMemory(object) && parent[object] === NONE ? sane(bytes[object]) : 0;
  }

  private isRecordable(queue: number): boolean {
    return queue >= 0 && (this.tables.objects.flags[queue]! & CL_QUEUE_RECORDABLE_QCOM) !== 0;
  }
}
