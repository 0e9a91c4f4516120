// Fills the tables from the entries and returns of calls, which must come in the order of their times.
import type { RawStamps } from '~/core/timestamps';
import {
  ENQUEUE_NAME,
  UNTIMED_CAUSES,
  type TraceHeader,
  type RecordedTrace,
  type StopCause,
} from '~/core/session/trace/header';
import { NEVER_RETURNED, NONE, TRACE_COLUMNS } from '~/core/session/trace/tables';
import { kernelResources, programHeaders } from './amendments';
import { Resolver, type Slot } from './arguments';
import { countsOfCalls } from './call-counts';
import { Commands } from './commands';
import { costOf, mostRows, type Counts, type Room } from '~/core/session/trace/costs';
import { Details } from './details';
import type { Fields } from './fields';
import { TAG, type TracedEntryPoint } from './format';
import { GrowingTable, SMALL_ROWS, Texts } from './containers';
import { Marks } from './marks';
import { GapWriter } from './gap-writer';
import { Objects } from './objects';
import type { Process } from './process';
import { StackTree } from './stacks';
import type { RecordStream } from './stream';

/** A session file holds no larger table. */
const MAX_ROWS = 30_000_000;
/** The cost is worked out again after so many rows. */
const ROWS_PER_CHECK = 1024;
/** Later threads share the last row. */
const MAX_THREADS = 2 ** 16;
/** All of Khronos's headers have fewer functions that enqueue. */
const MAX_UNRECORDED = 128;

export interface Thread {
  process: Process;
  tid: number;
  name: string;
  /** Its row of the trace's `threads`, once it has made a call. */
  row: number;
}

type HeaderFacts = Pick<
  TraceHeader,
  | 'apis'
  | 'processes'
  | 'threads'
  | 'devices'
  | 'invalidTimestamps'
  | 'profilingRefused'
  | 'untimed'
  | 'unrecorded'
  | 'scheduling'
>;

export class TableWriter {
  readonly table: GrowingTable<typeof TRACE_COLUMNS.calls>;
  readonly gaps: GapWriter;
  /** Why no more rows are added. */
  overflow: StopCause | null = null;
  private readonly events: GrowingTable<typeof TRACE_COLUMNS.events>;
  private readonly usage: GrowingTable<typeof TRACE_COLUMNS.usage>;
  private readonly marks: Marks;
  private readonly texts = new Texts();
  readonly stacks = new StackTree(this.texts);
  private readonly details: Details;
  private readonly objects: Objects;
  private readonly commands: Commands;
  private readonly resolver: Resolver;
  private readonly apis = new Map<string, number>();
  private readonly callsByApi: number[] = [];
  private handles = 0;
  private nextCheck = 0;
  private readonly processes: TraceHeader['processes'] = [];
  private readonly threads: TraceHeader['threads'] = [];
  private readonly untimed = new Set<number>();
  private readonly unrecorded = new Set<string>();

  constructor(private readonly room: Room) {
    const most = (name: keyof Counts): number => Math.min(MAX_ROWS, mostRows(name, room.memoryBytes)) + SMALL_ROWS;
    this.table = new GrowingTable(TRACE_COLUMNS.calls, most('calls'));
    this.events = new GrowingTable(TRACE_COLUMNS.events, most('events'));
    this.usage = new GrowingTable(TRACE_COLUMNS.usage, most('usage'));
    this.gaps = new GapWriter(most('gaps'));
    this.details = new Details(most('details'));
    this.objects = new Objects(this.texts, most('objects'));
    this.commands = new Commands(most('commands'));
    this.marks = new Marks(this.texts, most('marks'));
    this.resolver = new Resolver(this.objects, this.details, this.texts);
  }

  /** Whether another call may be added. Once it may not, it never may again. */
  hasRoom(): boolean {
    if (this.overflow) return false;
    const { table, events, details, objects, texts } = this;
    const marks = this.marks.table.count;
    const size =
      marks +
      table.count +
      events.count +
      details.table.count +
      objects.table.count +
      this.stacks.table.count +
      (texts.length >> 5);
    if (size < this.nextCheck && !texts.full) return true;
    this.nextCheck = size + ROWS_PER_CHECK;
    const { memoryBytes, savedBytes } = costOf(this.counts);
    if (memoryBytes > this.room.memoryBytes) this.overflow = 'memory';
    else if (savedBytes > this.room.savedBytes) this.overflow = 'save';
    else if (texts.full) this.overflow = 'text';
    else if (Math.max(marks, table.count, events.count, details.table.count, objects.table.count) >= MAX_ROWS) {
      this.overflow = 'rows';
    }
    return !this.overflow;
  }

  /** What only analysis can count is left at 0, so that none is above what a Footprint counts. */
  get counts(): Counts {
    return {
      ...countsOfCalls([...this.apis].map(([name, api]) => [name, this.callsByApi[api] ?? 0] as const)),
      details: this.details.table.count,
      commands: this.commands.count,
      events: this.events.count,
      stacks: this.stacks.table.count,
      stackNumbers: 0,
      usage: this.usage.count,
      gaps: this.gaps.count,
      objects: this.objects.table.count,
      marks: this.marks.table.count,
      handles: this.handles,
      texts: this.texts.all.length,
      textBytes: this.texts.length,
      kernels: 0,
      liveKernels: 0,
      earlierCalls: 0,
      processes: this.processes.length,
      threads: this.threads.length,
      slots: 0,
    };
  }

  /** Takes in a call that was made before a window opened, and still matters. It gets no row. */
  addEarlier(process: Process, entry: TracedEntryPoint, slot: Slot, results: Fields | null, references: number): void {
    const { objects } = this;
    const { given } = slot;
    if (entry.action === 'GET_FUNCTION') return this.addUnrecorded(given);
    if (entry.action.startsWith('MAKE_')) {
      // What a child that was forked within the window lists, it has inherited.
      if (!results || (process.forkedNs > 0 && objects.isInherited(process, results.key(TAG.MADE)))) return;
      return void objects.make({ process, entry, call: NONE, atNs: -Infinity, references, given }, results);
    }
    this.resolver.resolve(process, entry, slot);
    const facts = objects.isInherited(process, given.key(TAG.OBJECT))
      ? undefined
      : objects.earlier.toAmend(slot.object);
    if (entry.action === 'MAP') {
      const address = given.has(TAG.SVM) ? given.key(TAG.SVM) : (results?.key(TAG.MADE) ?? 0);
      const detail = results?.has(TAG.MADE) ? this.resolver.amend(slot.detail, entry, results, NONE) : slot.detail;
      process.mappings.set(address, detail);
      if (facts) (facts.openMaps ??= []).push(detail);
    } else if (facts && entry.action === 'SET_ARGUMENT') {
      (facts.earlierArguments ??= []).push({ detail: slot.detail, svm: given.has(TAG.OTHER_SVM) });
    } else if (facts) {
      facts.options = given.text(TAG.OPTIONS);
      if (given.has(TAG.NAME)) this.addHeaders(process, slot);
    }
  }

  /** Gives the call's row. Until it leaves, it has never returned. */
  enter(thread: Thread, entry: TracedEntryPoint, slot: Slot, core: number, startNs: number, stack: number): number {
    const { process } = thread;
    if (slot.epoch !== process.epoch) this.resolver.resolve(process, entry, slot);
    if (slot.api === NONE) slot.api = this.apiOf(entry.name);
    if (slot.device) slot.device.enqueues++;
    if (thread.row === NONE) this.addThread(thread);
    this.callsByApi[slot.api] = (this.callsByApi[slot.api] ?? 0) + 1;
    const call = this.table.add();
    const { columns } = this.table;
    columns.startNs[call] = startNs;
    columns.api[call] = slot.api;
    columns.thread[call] = thread.row;
    columns.core[call] = Math.max(core, -1);
    columns.status[call] = NEVER_RETURNED;
    columns.object[call] = slot.object;
    columns.detail[call] = slot.detail;
    columns.stack[call] = stack;

    const { given } = slot;
    if (given.has(TAG.WAITS) || given.has(TAG.EVENT)) this.addEvents(process, call, given);
    const { operation } = entry.meaning;
    if (operation === 'retain-event' || operation === 'release-event')
      this.countEventReference(process.events.get(given.key(TAG.EVENT)), operation === 'retain-event' ? 1 : -1);
    // These count at once, since another thread may get the same handle before this call returns.
    if (entry.action === 'RELEASE') this.objects.countReference(process, given.key(TAG.OBJECT), -1, call);
    else if (entry.action === 'RETAIN') this.objects.countReference(process, given.key(TAG.OBJECT), 1, call);
    else if (entry.action === 'FREE') this.freeSvm(process, call, given);
    else if (entry.action === 'MAP' && given.has(TAG.SVM)) process.mappings.set(given.key(TAG.SVM), slot.detail);
    else if (entry.action === 'PLAIN' && given.has(TAG.NAME)) this.addHeaders(process, slot);
    return call;
  }

  leave(call: number, status: number, endNs: number): void {
    const { columns } = this.table;
    columns.status[call] = status;
    columns.durationNs[call] = Math.max(endNs - (columns.startNs[call] as number), 0);
  }

  addResults(
    process: Process,
    entry: TracedEntryPoint,
    call: number,
    given: Fields,
    results: Fields,
    atNs: number,
  ): void {
    if (results.has(TAG.EVENT_OUT)) this.addEvent(process, results.key(TAG.EVENT_OUT), call);
    if (results.has(TAG.TICKET)) process.tickets.set(results.number(TAG.TICKET), call);
    if (results.has(TAG.USAGE)) this.addUsage(call, results);
    if (results.has(TAG.UNTIMED)) this.untimed.add(results.low(TAG.UNTIMED) & 0xff);
    const { object, detail } = this.table.columns;
    if (entry.meaning.takesBuildOptions && results.has(TAG.INFO))
      detail[call] = this.resolver.withLog(detail[call] as number, given, results);
    if (results.has(TAG.CONTENTS)) detail[call] = this.resolver.withContents(detail[call] as number, given, results);
    if (entry.meaning.launchesKernel && results.has(TAG.INFO))
      this.objects.amend(object[call] as number, kernelResources(call, results));
    if (!results.has(TAG.MADE) && !results.has(TAG.VALUE)) return;

    if (entry.action === 'GET_FUNCTION') return this.addUnrecorded(given);
    if (entry.action === 'MAKE_EVENT') return this.addEvent(process, results.key(TAG.MADE), call);
    const made = this.objects.make({ process, entry, call, atNs, references: 1, given }, results);
    if (made !== NONE && entry.action !== 'MAKE_KERNELS') object[call] = made;
    const amended = (detail[call] = this.resolver.amend(detail[call] as number, entry, results, made));
    if (entry.action === 'MAP') process.mappings.set(results.key(TAG.MADE), amended);
  }

  addMark(thread: Thread, records: RecordStream, atNs: number): void {
    if (thread.row === NONE) this.addThread(thread);
    this.marks.add(thread, records, atNs);
  }

  addStamps(process: Process, ticket: number, stamps: RawStamps, seenNs: number): void {
    const call = process.tickets.get(ticket);
    if (call === undefined) return;
    process.tickets.delete(ticket);
    const { detail, startNs } = this.table.columns;
    const device = this.objects.queueDevices.get(this.details.table.columns.queue[detail[call] as number] as number);
    this.commands.add(process, device, call, stamps, { startNs: startNs[call] as number, endNs: seenNs });
  }

  view(): { facts: HeaderFacts; tables: RecordedTrace['tables'] } {
    this.objects.earlier.write(this.texts, this.objects.table.columns.text);
    const { commands, invalid } = this.commands.aligned();
    const { devices, texts } = this.objects.devices.ranked();
    const untimed = UNTIMED_CAUSES.filter((_, at) => this.untimed.has(at + 1));
    return {
      facts: {
        apis: [...this.apis.keys()],
        processes: [...this.processes],
        threads: [...this.threads],
        devices,
        invalidTimestamps: invalid,
        profilingRefused: untimed.includes('refused'),
        untimed: untimed.filter((cause) => cause !== 'refused'),
        unrecorded: [...this.unrecorded],
        ...(this.gaps.quality && { scheduling: this.gaps.quality }),
      },
      tables: {
        calls: this.table.view(),
        stacks: this.stacks.table.view(),
        gaps: this.gaps.view({ calls: this.table.view(), details: this.details.table.view(), commands }),
        marks: this.marks.table.view(),
        details: this.details.table.view(),
        commands,
        events: this.events.view(),
        usage: this.usage.view(),
        objects: this.objects.table.view(),
        texts,
      },
    };
  }

  private apiOf(name: string): number {
    if (!this.apis.has(name)) this.apis.set(name, this.apis.size);
    return this.apis.get(name) as number;
  }

  /** The tracer records what a request for a function gave only if that enqueues and has no stand-in. */
  private addUnrecorded(given: Fields): void {
    const name = given.text(TAG.NAME) ?? '';
    if (ENQUEUE_NAME.test(name) && this.unrecorded.size < MAX_UNRECORDED) this.unrecorded.add(name);
  }

  private addHeaders(process: Process, { given, object }: Slot): void {
    const { objects } = this;
    objects.amend(object, { headers: programHeaders(given, (key) => objects.sourceText(objects.find(process, key))) });
  }

  private addThread(thread: Thread): void {
    const { process, tid, name } = thread;
    if (process.row === NONE) process.row = this.processes.push({ pid: process.pid, name: process.name }) - 1;
    if (this.threads.length < MAX_THREADS - 1) this.threads.push({ tid, process: process.row, name });
    else this.threads[MAX_THREADS - 1] ??= { tid, process: process.row, name: 'all later threads' };
    thread.row = this.threads.length - 1;
  }

  private addEvent({ events }: Process, key: number, call: number): void {
    const [before, last] = [events.count, events.get(key)];
    // A driver uses a handle again only once its event is gone.
    if (last !== NONE) this.table.columns.eventReferences[last] = 0;
    events.set(key, call);
    this.handles += events.count - before;
    this.table.columns.eventReferences[call] = 1;
  }

  /** A count that outgrows its byte stops there, so its event may seem released, but never wrongly leaked. */
  private countEventReference(madeBy: number, change: 1 | -1): void {
    const { eventReferences } = this.table.columns;
    if (madeBy !== NONE) eventReferences[madeBy] = Math.min(Math.max(eventReferences[madeBy]! + change, 0), 255);
  }

  private addEvents(process: Process, call: number, given: Fields): void {
    const tag = given.has(TAG.WAITS) ? TAG.WAITS : TAG.EVENT;
    for (let at = 0; at < given.count(tag); at++) {
      const row = this.events.add();
      this.events.columns.call[row] = call;
      this.events.columns.madeBy[row] = process.events.get(given.key(tag, at));
    }
  }

  private freeSvm(process: Process, call: number, given: Fields): void {
    const tag = given.has(TAG.SVM) ? TAG.SVM : TAG.SVMS;
    for (let at = 0; at < given.count(tag); at++) this.objects.freeSvm(process, given.key(tag, at), call);
  }

  private addUsage(call: number, results: Fields): void {
    const row = this.usage.add();
    const { columns } = this.usage;
    columns.call[row] = call;
    const names = [
      'faultsBefore',
      'userBeforeNs',
      'systemBeforeNs',
      'faultsAfter',
      'userAfterNs',
      'systemAfterNs',
    ] as const;
    names.forEach((name, at) => (columns[name][row] = results.number(TAG.USAGE, at)));
    this.usage.settleLast('call');
  }
}
