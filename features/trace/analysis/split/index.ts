// Goes through the run once, giving each moment to at most one call, and adds the parts up by frame.
// The loop's own threads come first. Another thread's call counts only while none of theirs is under way.
import { PARTS, type FrameTable, type PartTimes, type TraceSummary } from '~/core/session/trace/summary';
import type { Calls } from '../calls';
import { HostTally, type HostColumns } from '../host/host-columns';
import type { Loop } from '../loop/loop';
import { isDisturbed, type Disturbed } from '../loop/disturbed';
import { Role } from '../meanings';
import { PartTotals, HOST } from './part-totals';
import { CallbackWaits } from './callback-waits';
import { Attributor } from './attribution';
import type { RunOrders } from './run-order';
import type { Schedule } from './schedule';
import { SiteTimes } from './site-times';

/** Polls no further apart than this are one wait: a sleep of a millisecond between them is usual. */
const POLL_GAP_NS = 2e6;

export interface TimeSplit {
  frames: FrameTable;
  startUp: NonNullable<TraceSummary['startUp']>;
  shutDown: NonNullable<TraceSummary['shutDown']>;
  /** The totals of all the frames together. */
  loop: PartTotals;
  /** It is null if the trace has no stacks. */
  sites: SiteTimes | null;
  host: HostColumns;
}

/** Fills in a row for each period of the run in turn: start-up, each frame, and shut-down. */
class Periods {
  readonly columns: Float64Array[];
  /** They are of start-up, the frames, shut-down, and the frames that a capture has disturbed. */
  readonly allTotals: [PartTotals, PartTotals, PartTotals, PartTotals];
  /** All time before this moment has been attributed. */
  atNs = 0;
  private row = 0;
  private period: 0 | 1 | 2 | 3 = 0;

  constructor(
    private readonly edgesNs: Float64Array,
    private readonly lastNs: number,
    kernels: number,
    private readonly loop: Disturbed,
  ) {
    this.columns = PARTS.map(() => new Float64Array(edgesNs.length + 1));
    this.allTotals = [
      new PartTotals(kernels),
      new PartTotals(kernels),
      new PartTotals(kernels),
      new PartTotals(kernels),
    ];
  }

  get totals(): PartTotals {
    return this.allTotals[this.period];
  }

  get isInFrame(): boolean {
    return this.period === 1 || this.period === 3;
  }

  /** All the time that parts other than the host have been given so far. */
  get claimedNs(): number {
    return (
      this.allTotals[0].claimedNs +
      this.allTotals[1].claimedNs +
      this.allTotals[2].claimedNs +
      this.allTotals[3].claimedNs
    );
  }

  /** Moves on to a moment, and gives the end of the period that it lies in. */
  moveTo(ns: number): number {
    while (this.row < this.edgesNs.length && ns >= this.endOf(this.row)) this.close();
    return this.endOf(this.row);
  }

  /** Ends the present period. Its parts are rounded to whole nanoseconds, which add up exactly. */
  close(): void {
    const { partsNs } = this.totals;
    const lengthNs = this.endOf(this.row) - this.startOf(this.row);
    let leftNs = lengthNs;
    // Allocation comes last, since its estimates alone can claim more than there is.
    for (let part = PARTS.length - 1; part > HOST; part--) {
      const ns = Math.max(0, Math.min(leftNs, Math.round(partsNs[part]!)));
      this.columns[part]![this.row] = ns;
      leftNs -= ns;
    }
    this.totals.endFrame(lengthNs);
    this.columns[HOST]![this.row++] = leftNs;
    this.period = this.row >= this.edgesNs.length ? 2 : isDisturbed(this.loop, this.row - 1) ? 3 : 1;
  }

  phase(row: number, { buildNs }: PartTotals): TimeSplit['startUp'] {
    const partsNs = Object.fromEntries(PARTS.map((name, part) => [name, this.columns[part]![row]!])) as PartTimes;
    return {
      startNs: this.startOf(row),
      endNs: this.endOf(row),
      partsNs,
      buildNs: Math.min(buildNs, partsNs.host),
    };
  }

  private startOf(row: number): number {
    return row === 0 ? 0 : this.edgesNs[row - 1]!;
  }

  private endOf(row: number): number {
    return row < this.edgesNs.length ? this.edgesNs[row]! : this.lastNs;
  }
}

/** Hands out the calls of some threads in order, each with the moment from which it counts. */
class CallCursor {
  call = -1;
  fromNs = 0;
  toNs = 0;
  /** Each thread's last call other than a flush. */
  private readonly previous: Int32Array;

  constructor(
    private readonly calls: Calls,
    private readonly takes: Uint8Array,
    private readonly callbacks: CallbackWaits,
  ) {
    this.previous = new Int32Array(calls.threadCount).fill(-1);
    if (takes.includes(1)) this.advance();
    else this.fromNs = this.toNs = Infinity;
  }

  advance(): void {
    const { calls } = this;
    const { thread } = calls.tables.calls;
    let call = this.call + 1;
    while (call < calls.count && !this.takes[thread[call]!]) call++;
    this.call = call;
    if (call === calls.count) {
      this.fromNs = this.toNs = Infinity;
      return;
    }
    this.fromNs = calls.startNs(call);
    this.toNs = calls.endNs(call);
    const before = this.previous[thread[call]!]!;
    const spins = calls.roles[call] === Role.poll && before >= 0 && calls.roles[before] === Role.poll;
    if (this.callbacks.endsWait(before, call) || (spins && this.fromNs - calls.endNs(before) < POLL_GAP_NS))
      this.fromNs = Math.min(this.fromNs, calls.endNs(before));
    if (calls.roles[call] !== Role.flush) this.previous[thread[call]!] = call;
  }
}

export function splitTime(calls: Calls, schedule: Schedule, orders: RunOrders, loop: Loop, kernels: number): TimeSplit {
  const attributor = new Attributor(calls, schedule, orders);
  const periods = new Periods(loop.edgesNs, calls.lastNs, kernels, loop);
  const [isOwn, isOther, hasOwnLoop] = [0, 1, 0].map((value) => new Uint8Array(calls.threadCount).fill(value));
  for (const thread of loop.threads) [isOwn![thread], isOther![thread]] = [1, 0];
  for (const thread of loop.otherLoopThreads) hasOwnLoop![thread] = 1;
  const callbacks = new CallbackWaits(calls, schedule);
  const [own, others] = [new CallCursor(calls, isOwn!, callbacks), new CallCursor(calls, isOther!, callbacks)];
  const { thread } = calls.tables.calls;

  const tally = new HostTally(calls, loop.edgesNs);
  const sites = calls.tables.stacks.text.length > 0 ? new SiteTimes(calls.tables, loop.edgesNs, loop) : null;

  const give = (call: number, fromNs: number, toNs: number): void => {
    for (let atNs = Math.max(fromNs, periods.atNs); atNs < toNs; atNs = periods.atNs) {
      periods.atNs = Math.min(toNs, periods.moveTo(atNs));
      if (hasOwnLoop![thread[call]!] && periods.isInFrame) continue;
      attributor.attribute(periods.totals, call, atNs, periods.atNs);
      sites?.leadUpTo(own.call, atNs);
      if (atNs === fromNs) sites?.count(call);
      sites?.spend(call, periods.atNs, periods.totals.partsNs);
    }
  };
  for (let gapFromNs = 0; ; own.advance()) {
    const isRead = tally.moveTo(own.call);
    const claimedBeforeNs = isRead ? periods.claimedNs : 0;
    for (; others.fromNs < own.fromNs; others.advance()) {
      give(others.call, others.fromNs, Math.min(others.toNs, own.fromNs));
      if (others.toNs > own.fromNs) break;
    }
    if (own.fromNs === Infinity) break;
    if (isRead) give(own.call, own.fromNs, calls.startNs(own.call));
    tally.addGap(own.call, gapFromNs, isRead ? periods.claimedNs - claimedBeforeNs : 0);
    if (isRead) sites?.sleepUpTo(own.call, calls.startNs(own.call), tally.lastSleep);
    // Once the device has finished, a thread that waits for a core is the host's delay, and no cost of the call.
    const lateNs = isRead ? Math.min(tally.descheduledInCallNs, attributor.idleTailNs(own.call, gapFromNs)) : 0;
    const heldNs = Math.min(schedule.heldUntilNs(own.call), own.toNs);
    const waitedBeforeNs = heldNs > 0 ? periods.allTotals[1].externalWaitNs : 0;
    give(own.call, own.fromNs, own.toNs - (calls.roles[own.call] === Role.build ? 0 : lateNs));
    if (heldNs > 0) {
      const fromNs = Math.max(calls.startNs(own.call), gapFromNs, loop.edgesNs[0]!);
      tally.addExternalWait(fromNs, heldNs, periods.allTotals[1].externalWaitNs - waitedBeforeNs);
    }
    if (lateNs > 0) tally.addDescheduled(own.toNs - lateNs, own.toNs);
    gapFromNs = Math.max(gapFromNs, own.toNs);
    const touchNs = calls.roles[own.call] === Role.map ? schedule.kindOf(own.call)?.deferred?.touchNs : 0;
    if (touchNs) periods.totals.add(HOST, touchNs, 1);
  }
  sites?.leadUpTo(own.call, Infinity);
  periods.moveTo(Infinity);
  periods.close();

  const count = loop.edgesNs.length - 1;
  const parts = PARTS.map((name, part) => [name, periods.columns[part]!.subarray(1, count + 1)] as const);
  return {
    frames: {
      startNs: loop.edgesNs.subarray(0, count),
      endNs: loop.edgesNs.subarray(1),
      ...Object.fromEntries(parts),
      sleeping: tally.columns.sleeping,
      descheduled: tally.columns.descheduled,
      pacing: new Float64Array(count),
      tracer: tally.columns.tracer,
    } as FrameTable,
    startUp: periods.phase(0, periods.allTotals[0]),
    shutDown: periods.phase(count + 1, periods.allTotals[2]),
    loop: periods.allTotals[1],
    sites,
    host: tally.columns,
  };
}
