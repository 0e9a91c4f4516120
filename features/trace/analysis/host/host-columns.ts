// Adds up, for each frame, what its threads did in the time that no part but the host's has claimed.
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '../calls';
import { isEnqueue, isWait, Role } from '../meanings';
import { sane } from '../numbers';

const CL_MAP_READ = 1;
/** The tracer reads every longer gap, unless it is confined or in a callback. */
const COARSEST_RESOLUTION_NS = 2e6;
/** With a ticking clock, any gap in which a timed sleep fits is unknown unless it was read. */
const SHORTEST_TIMED_SLEEP_NS = 50_000;

/** Each column has a row for each frame. */
export interface HostColumns {
  sleeping: Float64Array;
  helped: Float64Array;
  descheduled: Float64Array;
  tracer: Float64Array;
  /** The part of `sleeping` that no pause is known to hold, or after which the thread fetched what it had enqueued before. */
  unpaced: Float64Array;
  /** The time in all frames' long gaps that have no reading. */
  unreadNs: number;
}

/** Takes the calls of the loop's own threads, in order. */
export class HostTally {
  readonly columns: HostColumns;
  /** The sleep in the gap that was last read, and how much of it could be pacing in any loop. */
  readonly lastSleep = { asleepNs: 0, idleNs: 0 };
  /** The row of `gaps` for the call that was last moved to, or NONE. */
  private row = NONE;
  private nextRow = 0;
  private frame = 0;
  /** By thread, when its last call ended, and whether it has enqueued a command that it has not waited for. */
  private readonly leftNs: Float64Array;
  private readonly isInFlight: Uint8Array;
  /** By thread, the next call that enqueues or waits, as far as that has been looked for. */
  private readonly nextCommand: Int32Array;
  private readonly unreadFromNs: number;

  constructor(
    private readonly calls: Calls,
    private readonly edgesNs: Float64Array,
  ) {
    const column = (): Float64Array => new Float64Array(Math.max(0, edgesNs.length - 1));
    this.columns = {
      sleeping: column(),
      helped: column(),
      descheduled: column(),
      tracer: column(),
      unpaced: column(),
      unreadNs: 0,
    };
    this.leftNs = new Float64Array(calls.threadCount).fill(NaN);
    this.isInFlight = new Uint8Array(calls.threadCount);
    this.nextCommand = new Int32Array(calls.threadCount).fill(NONE);
    this.unreadFromNs = calls.header.scheduling === 'coarse' ? SHORTEST_TIMED_SLEEP_NS : COARSEST_RESOLUTION_NS;
  }

  /** Moves on to a call, and says whether there is a reading for it. */
  moveTo(call: number): boolean {
    const read = this.calls.tables.gaps.call;
    while (this.nextRow < read.length && read[this.nextRow]! < call) this.nextRow++;
    this.row = this.nextRow < read.length && read[this.nextRow] === call ? this.nextRow : NONE;
    return this.row !== NONE;
  }

  /** How long the thread waited for a core within that call. */
  get descheduledInCallNs(): number {
    return this.row === NONE ? 0 : sane(this.calls.tables.gaps.descheduledInCallNs[this.row]);
  }

  /** Takes in the gap before that call. No own call was under way from `fromNs` on, but other parts claimed `claimedNs`. */
  addGap(call: number, fromNs: number, claimedNs: number): void {
    const { calls, row, columns } = this;
    const thread = calls.tables.calls.thread[call]!;
    const toNs = calls.startNs(call);
    if (row !== NONE) this.lastSleep.asleepNs = this.lastSleep.idleNs = 0;
    // A thread's first reading is taken in its first call.
    if (row !== NONE && this.leftNs[thread]! >= 0) this.addReading(call, Math.min(fromNs, toNs), claimedNs);
    else if (toNs - fromNs >= this.unreadFromNs && toNs > this.edgesNs[0]! && fromNs < this.edgesNs.at(-1)!)
      columns.unreadNs += Math.min(toNs, this.edgesNs.at(-1)!) - Math.max(fromNs, this.edgesNs[0]!);
    this.leftNs[thread] = calls.endNs(call);
    const role = calls.roles[call]!;
    if (role >= Role.finish) this.isInFlight[thread] = Number(!calls.blocks(call));
  }

  /** A wait for a user event or a semaphore is host time in which the thread does no work. */
  addExternalWait(fromNs: number, toNs: number, ns: number): void {
    this.spread(this.columns.sleeping, fromNs, toNs, ns);
    this.spread(this.columns.unpaced, fromNs, toNs, ns);
  }

  addDescheduled(fromNs: number, toNs: number): void {
    this.spread(this.columns.descheduled, fromNs, toNs, toNs - fromNs);
  }

  private addReading(call: number, fromNs: number, claimedNs: number): void {
    const { calls, row, columns } = this;
    const { gaps } = calls.tables;
    const toNs = calls.startNs(call);
    const gapNs = toNs - this.leftNs[calls.tables.calls.thread[call]!]!;
    const share = gapNs > toNs - fromNs ? (toNs - fromNs) / gapNs : 1;
    // What others claimed is a wait for them, so it comes out of the sleep.
    const helpedNs = Math.max(0, share * sane(gaps.helpedNs[row]) - claimedNs);
    const sleepingNs =
      Math.max(0, share * (sane(gaps.sleepingNs[row]) + sane(gaps.helpedNs[row])) - claimedNs) - helpedNs;
    const earlierNs = sane(gaps.earlierSleepNs[row]);
    // The tracer reads a mapping just before its unmap, and any other source just after its call.
    const tracerNs = Math.min(toNs - fromNs, sane(gaps.tracerNs[row]));
    const isUnmap = calls.roles[call] === Role.unmap;
    if (!isUnmap) this.spread(columns.tracer, fromNs, fromNs + tracerNs, tracerNs);
    this.spread(columns.sleeping, fromNs, toNs, sleepingNs + earlierNs);
    this.spread(columns.helped, fromNs, toNs, helpedNs);
    this.spread(columns.descheduled, fromNs, toNs, share * sane(gaps.descheduledNs[row]));
    const awaitedNs = sleepingNs > 0 && this.awaitsResult(call) ? sleepingNs : 0;
    this.spread(columns.unpaced, fromNs, toNs, earlierNs + awaitedNs);
    if (isUnmap) this.spread(columns.tracer, toNs - tracerNs, toNs, tracerNs);
    this.lastSleep.asleepNs = sleepingNs + helpedNs;
    this.lastSleep.idleNs = sleepingNs - awaitedNs;
  }

  /** Whether the thread has a command in flight, and asks for it before it enqueues more work. */
  private awaitsResult(call: number): boolean {
    const { calls } = this;
    const { thread } = calls.tables.calls;
    const own = thread[call]!;
    if (!this.isInFlight[own]) return false;
    const isTelling = (role: number): boolean => isEnqueue(role) || isWait(role) || role === Role.poll;
    let next = Math.max(call, this.nextCommand[own]!);
    while (next < calls.count && !(thread[next] === own && isTelling(calls.roles[next]!))) next++;
    this.nextCommand[own] = next;
    return next < calls.count && (!isEnqueue(calls.roles[next]!) || calls.fetches(next) || this.mapsToRead(next));
  }

  private mapsToRead(call: number): boolean {
    const { calls, details } = this.calls.tables;
    return this.calls.roles[call] === Role.map && (details.flags[calls.detail[call]!]! & CL_MAP_READ) !== 0;
  }

  /** Shares a time out evenly over a stretch. Stretches come in order. */
  private spread(column: Float64Array, fromNs: number, toNs: number, ns: number): void {
    if (!(ns > 0)) return;
    const { edgesNs } = this;
    const startNs = Math.min(fromNs, toNs - 1);
    while (this.frame < column.length && edgesNs[this.frame + 1]! <= startNs) this.frame++;
    for (let frame = this.frame; frame < column.length && edgesNs[frame]! < toNs; frame++) {
      const overlapNs = Math.min(toNs, edgesNs[frame + 1]!) - Math.max(startNs, edgesNs[frame]!);
      column[frame]! += (ns * overlapNs) / (toNs - startNs);
    }
  }
}
