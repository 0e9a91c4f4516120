// Says what each moment inside a call was spent on. Time spent blocked belongs to what was waited for.
import { PARTS } from '~/core/session/trace/summary';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '../calls';
import { isEnqueue, isTransfer, partOfRole, Role } from '../meanings';
import { COMPUTE, Doubt, LAUNCH, TRANSFER, type PartTotals } from './part-totals';
import { LARGE_BYTES } from './deferred-allocation';
import type { RunOrder, RunOrders } from './run-order';
import type { Schedule } from './schedule';

/** A call that was not asked to wait is suspected of it from this length up. */
const LONG_CALL_NS = 100_000;
/** Between two polls this close, the host does nothing else. */
const SPIN_GAP_NS = 20_000;

const PART_OF_ROLE = Object.values(Role).map((role) => PARTS.indexOf(partOfRole(role)));

export class Attributor {
  constructor(
    private readonly calls: Calls,
    private readonly schedule: Schedule,
    private readonly orders: RunOrders,
  ) {}

  /** Attributes a stretch of one call. It begins before the call in a spin of polls, and in a wait for a callback. */
  attribute(totals: PartTotals, call: number, fromNs: number, toNs: number): void {
    const { calls } = this;
    const role = calls.roles[call]!;
    if (role !== Role.poll && fromNs < calls.startNs(call)) {
      const resumedNs = Math.min(toNs, calls.startNs(call));
      totals.doubt(Doubt.callback, COMPUTE, this.attributeBusy(totals, fromNs, resumedNs));
      if (resumedNs < toNs) this.attribute(totals, call, resumedNs, toNs);
    } else if (role === Role.poll)
      this.attributeWait(totals, call, fromNs, toNs, calls.startNs(call) - fromNs < SPIN_GAP_NS);
    else if (role === Role.build) totals.buildNs += toNs - fromNs;
    else if (calls.blocks(call)) this.attributeWait(totals, call, fromNs, toNs, true);
    else if (role !== Role.other)
      this.attributeOwn(totals, call, toNs - fromNs - this.attributeHidden(totals, call, fromNs, toNs));
  }

  /** How long a call went on after the last command that ran during it, and after `fromNs`. */
  idleTailNs(call: number, fromNs: number): number {
    const { calls, schedule } = this;
    const { all } = this.orders;
    const callEndNs = calls.endNs(call);
    const next = all.firstAfter(callEndNs);
    if (next < all.commands.length && schedule.startNs[all.commands[next]!]! < callEndNs) return 0;
    const doneNs = next > 0 ? schedule.endNs[all.commands[next - 1]!]! : 0;
    return Math.max(0, callEndNs - Math.max(doneNs, fromNs, calls.startNs(call)));
  }

  /** A wait is attributed to the commands of its queue, then to those of others, and the rest to the driver's latency. */
  private attributeWait(totals: PartTotals, call: number, fromNs: number, toNs: number, attributesIdle: boolean): void {
    const { startNs, endNs } = this.schedule;
    const order = this.orders.byQueue.get(this.awaitedQueue(call));
    const callEndNs = this.calls.endNs(call);
    let atNs = fromNs;
    let last = NONE;
    if (order) {
      let place = order.firstAfter(fromNs);
      for (; place < order.commands.length && atNs < toNs; place++) {
        const command = order.commands[place]!;
        if (startNs[command]! >= callEndNs && command !== call) break;
        const idleNs = this.attributeIdle(totals, call, order, atNs, Math.min(toNs, startNs[command]!));
        if (attributesIdle) this.attributeLag(totals, command, idleNs);
        this.attributeRun(totals, command, Math.min(toNs, endNs[command]!) - Math.max(atNs, startNs[command]!));
        atNs = Math.max(atNs, endNs[command]!);
        last = command;
      }
    }
    const idleNs = this.attributeIdle(totals, call, order, atNs, toNs);
    if (isEnqueue(this.calls.roles[call]!)) this.attributeOwn(totals, call, idleNs);
    else if (attributesIdle) totals.add(last >= 0 && isTransfer(this.calls.roles[last]!) ? TRANSFER : LAUNCH, idleNs);
  }

  /** Where a call waits for several events, the queue is that of the last to end. */
  private awaitedQueue(call: number): number {
    const role = this.calls.roles[call];
    if (role !== Role.wait && role !== Role.poll) return this.calls.queue(call);
    const { endNs } = this.schedule;
    let last = NONE;
    for (const event of this.calls.events(call))
      if (event >= 0 && (last < 0 || endNs[event]! >= endNs[last]!)) last = event;
    return last < 0 ? NONE : this.calls.queue(last);
  }

  /** Attributes a stretch in which the awaited queue ran nothing. Returns the time that neither a command nor an external wait explains. */
  private attributeIdle(
    totals: PartTotals,
    call: number,
    own: RunOrder | undefined,
    fromNs: number,
    toNs: number,
  ): number {
    if (toNs <= fromNs) return 0;
    const openNs = Math.min(toNs, Math.max(fromNs, this.schedule.heldUntilNs(call)));
    if (own === this.orders.all) {
      totals.externalWaitNs += openNs - fromNs;
      return toNs - openNs;
    }
    totals.externalWaitNs += openNs - fromNs - this.attributeBusy(totals, fromNs, openNs);
    return toNs - openNs - this.attributeBusy(totals, openNs, toNs);
  }

  /** Attributes whatever ran in a stretch, on any queue, and returns that time. */
  private attributeBusy(totals: PartTotals, fromNs: number, toNs: number): number {
    if (toNs <= fromNs) return 0;
    const { startNs, endNs } = this.schedule;
    const { all } = this.orders;
    let atNs = fromNs;
    let busyNs = 0;
    for (let place = all.firstAfter(fromNs); place < all.commands.length && atNs < toNs; place++) {
      const command = all.commands[place]!;
      const ns = Math.min(toNs, endNs[command]!) - Math.max(atNs, startNs[command]!);
      this.attributeRun(totals, command, ns);
      busyNs += Math.max(0, ns);
      atNs = endNs[command]!;
    }
    return busyNs;
  }

  /** Attributes the waiting that a call did without being asked to, and returns that time. */
  private attributeHidden(totals: PartTotals, call: number, fromNs: number, toNs: number): number {
    const { calls, schedule } = this;
    const role = calls.roles[call]!;
    const isCommand = schedule.kinds.ofCall[call] !== NONE;
    const callEndNs = calls.endNs(call);
    if (calls.durationNs(call) < LONG_CALL_NS) {
      // Some drivers run a command inside its enqueue.
      if (!isCommand || schedule.endNs[call]! > callEndNs) return 0;
      const ns = Math.min(toNs, schedule.endNs[call]!) - Math.max(fromNs, schedule.startNs[call]!);
      this.attributeRun(totals, call, ns);
      return Math.max(0, ns);
    }
    if (isCommand && schedule.startNs[call]! < callEndNs) return this.attributeBusy(totals, fromNs, toNs);
    // A full queue holds an enqueue or a flush until a command ends. A release is held until the device is done.
    const { all } = this.orders;
    const next = all.firstAfter(callEndNs);
    const isDone = next === all.commands.length || schedule.startNs[all.commands[next]!]! >= callEndNs;
    const mayBeHeld = role === Role.kernel || role === Role.flush || (role === Role.release && isDone);
    if (!mayBeHeld || next === 0) return 0;
    return this.attributeBusy(totals, fromNs, Math.min(toNs, schedule.endNs[all.commands[next - 1]!]!));
  }

  private attributeOwn(totals: PartTotals, call: number, ns: number): void {
    if (ns <= 0) return;
    totals.add(PART_OF_ROLE[this.calls.roles[call]!]!, ns, this.schedule.kindOf(call)?.deferred?.call ?? 0);
  }

  /** The wait for a command to start is part of a transfer, and overhead of a launch. */
  private attributeLag(totals: PartTotals, command: number, ns: number): void {
    const kind = this.schedule.kindOf(command)!;
    totals.add(kind.role === Role.kernel ? LAUNCH : TRANSFER, ns, kind.deferred?.lag ?? 0);
  }

  private attributeRun(totals: PartTotals, command: number, ns: number): void {
    if (ns <= 0) return;
    const kind = this.schedule.kindOf(command)!;
    const part = kind.role === Role.kernel ? COMPUTE : TRANSFER;
    const share = kind.deferred?.run ?? 0;
    totals.add(part, ns, share);
    if (this.schedule.sharesWait[command]) totals.sharedNs += ns * (1 - share);
    else if (part === COMPUTE) totals.kernelsNs[kind.sizedKernel]! += ns * (1 - share);
    if (!this.schedule.timed[command]) totals.doubt(kind.basis === 'sample' ? Doubt.sampled : Doubt.guessed, part, ns);
    if ((!kind.deferred || kind.deferred.callOnly) && kind.freshBytes >= LARGE_BYTES)
      totals.doubt(Doubt.unknownFirstUse, part, ns);
  }
}
