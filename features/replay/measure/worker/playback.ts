// Plays a frame's steps from one thread, with the host's gaps as busy waits.
import type { CapturedFrame } from '~/core/session/captured';
import { CallOverheads, floorNs, now } from '~/engine/opencl/clock';
import type { Context } from '~/engine/opencl/context';
import type { Word } from '~/engine/opencl/ffi';
import { check } from '~/engine/opencl/status';
import { jobLimitNs } from '~/engine/worker/job-limit';
import { isBlocking, planOf, rootOf, writtenBy, type Plan } from '../../analysis/plan';
import { Actions, type Action, type Watch } from './actions';
import { Arena } from './blocks';
import { FrameObjects } from './objects';
import type { Adapting } from './programs';

const overheads = new CallOverheads();

/** A step as the loop takes it. Every one has the same keys, which keeps the loop fast. */
interface Turn extends Pick<Action, 'prepare' | 'call'> {
  thread: number;
  gapNs: number;
  overheadNs: number;
  settles: number[];
  isIdle: boolean;
  blocks: boolean;
  isDeferred: boolean;
}

export class Playback {
  readonly objects: FrameObjects;
  readonly plan: Plan;
  /** These memory objects may be changed by a play. */
  readonly written: Set<number>;
  actions!: Actions;
  hasPlayed = false;
  /** This is the time so far by which the worker's own work outlasted gaps while the device had nothing to do. */
  excessNs = 0;
  private readonly arena = new Arena();
  private turns: Turn[] = [];
  /** This is when each thread's last step ended. */
  private readyNs = new Float64Array();
  private readonly waiting = new Map<number, { awaited: number[]; wait(): void }>();
  private readonly pending = new Set<number>();

  constructor(
    readonly context: Context,
    readonly ownQueue: Word,
    readonly frame: CapturedFrame,
    readonly adapting: Adapting,
  ) {
    this.objects = new FrameObjects(context, ownQueue, frame, adapting);
    this.plan = planOf(frame);
    this.written = new Set(frame.steps.flatMap((step) => writtenBy(frame, step)).map((at) => rootOf(frame, at)));
  }

  open(): void {
    const { frame, plan, context } = this;
    this.objects.open();
    const actions = (this.actions = new Actions(this.objects, plan, this.arena, this.ownQueue, this.adapting));
    const threads = [...new Set(frame.steps.map(({ thread }) => thread))];
    // A thread that gives no commands is the driver's, running callbacks. Its gaps are no work of the program's.
    const working = new Set(
      frame.steps.flatMap((step) => ('queue' in step || step.kind === 'signal' ? [step.thread] : [])),
    );
    this.readyNs = new Float64Array(threads.length);
    this.turns = frame.steps.map((step, at) => {
      const { entry, prepare, call } = actions.list[at]!;
      return {
        prepare,
        call,
        thread: threads.indexOf(step.thread),
        gapNs: working.has(step.thread) || threads.length === 1 ? step.gapNs : 0,
        overheadNs: overheads.overheadNs(entry) + floorNs(),
        settles: plan.settles[at]!,
        isIdle: plan.isIdle[at]!,
        blocks: isBlocking(step),
        isDeferred: plan.deferred.has(at),
      };
    });
    for (const at of plan.deferred) {
      const step = frame.steps[at]!;
      const awaited = step.kind === 'wait' ? step.waitsFor : [at];
      const { count, list, gather } = actions.events.listOf(awaited);
      const wait = (): void => {
        gather?.();
        if (count > 0) check(context.cl.clWaitForEvents(count, list), 'clWaitForEvents');
      };
      this.waiting.set(at, { awaited, wait });
    }
    if (jobLimitNs(context.device) < Infinity) this.playTo(frame.steps.length, { blank: 0, triesInParts: true });
  }

  /** Restores the state before the first step, lets `play` take steps, and then ends whatever they left open. */
  session<Value>(watch: Watch | null, play: () => Value): Value {
    const { objects, actions } = this;
    objects.restore(watch?.blank ?? null);
    actions.hostArrays.fill();
    for (const at of this.written) objects.slots[at]!.isChanged = true;
    actions.watch = watch;
    try {
      return play();
    } finally {
      this.pending.clear();
      actions.end();
    }
  }

  /** Plays the steps before `end` without their gaps. The memory objects then hold what they held at that point. */
  playTo(end: number, watch: Watch = { blank: 0 }): void {
    this.session(watch, () => {
      for (const [at, turn] of this.turns.slice(0, end).entries()) {
        this.settle(turn.settles);
        turn.prepare?.();
        turn.call();
        if (turn.isDeferred) this.pending.add(at);
      }
    });
    this.hasPlayed ||= end === this.turns.length;
  }

  /** Plays the steps that lead to the frame. */
  playLeadIn(): void {
    this.playPaced(0, this.frame.firstStep);
  }

  /** Plays the frame and the gap after it. With `repeats`, it also makes ready for another. */
  playFrame(repeats: boolean): void {
    const { frame, plan, turns } = this;
    const debtNs = this.playPaced(frame.firstStep, turns.length);
    if (repeats) this.settle([...this.pending]);
    else this.settle(plan.settles[turns.length]!);
    const dueNs = Math.max(...this.readyNs, 0) + frame.tailNs - debtNs;
    if (repeats) this.actions.handOver();
    const lateNs = now() - dueNs;
    if (lateNs > 0 && plan.isIdle[turns.length] && turns.length > 0) this.excessNs += lateNs;
    while (now() < dueNs);
  }

  close(): void {
    this.objects.close();
    this.arena.free();
  }

  /**
   * Where the worker's own work outlasts a gap, the following gaps are shortened by that debt, until a wait has made it
   * good. Gives the debt that is left.
   */
  private playPaced(from: number, to: number): number {
    const { turns, readyNs, pending } = this;
    let [lastNs, debtNs] = [now(), 0];
    readyNs.fill(lastNs);
    for (let at = from; at < to; at++) {
      const turn = turns[at]!;
      if (turn.settles.length > 0 && this.settle(turn.settles)) lastNs = now();
      const dueNs = Math.max(readyNs[turn.thread]! + turn.gapNs, lastNs) - debtNs;
      turn.prepare?.();
      let timeNs = now();
      debtNs = Math.max(timeNs - dueNs, 0);
      for (; timeNs < dueNs; timeNs = now()) if (pending.size > 0) this.poll();
      if (turn.isIdle) this.excessNs += debtNs;
      if (turn.isIdle || turn.blocks) debtNs = 0;
      turn.call();
      readyNs[turn.thread] = lastNs = now() - turn.overheadNs;
      if (turn.isDeferred) pending.add(at);
    }
    return debtNs;
  }

  /** Notes the threads whose waits have ended, so that their next gaps run beside this one. */
  private poll(): void {
    for (const at of this.pending) {
      if (this.waiting.get(at)!.awaited.every((step) => this.actions.events.hasEnded(step))) this.settle([at]);
    }
  }

  /** Ends deferred waits. Gives whether any was still open. */
  private settle(waits: readonly number[]): boolean {
    let hasWaited = false;
    for (const at of waits) {
      if (!this.pending.delete(at)) continue;
      this.waiting.get(at)!.wait();
      this.readyNs[this.turns[at]!.thread] = now();
      hasWaited = true;
    }
    return hasWaited;
  }
}
