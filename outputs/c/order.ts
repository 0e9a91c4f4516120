// Puts the steps of all threads into one order that a single thread can follow without waiting for itself.
import type { CapturedFrame } from '~/core/session/captured';
import type { Step } from '~/core/session/captured/steps';

/** A step of the frame, or the signal of a user event that the frame itself leaves unsignalled. */
export type Turn = { step: number } | { signal: number };

export interface Order {
  lead: Turn[];
  frame: Turn[];
  /** No command of the lead-in waits for a user event at its end, so the device can finish it before the frame. */
  leadCanFinish: boolean;
}

/** Knows which user events hold each command up. */
class Gates {
  readonly closed = new Set<number>();
  private readonly ofStep = new Map<number, number[]>();
  /** For each queue, these hold up some command in it, and these hold up every further one. */
  private readonly ofQueue = new Map<number, { any: number[]; next: number[] }>();

  constructor(private readonly frame: CapturedFrame) {}

  /** The user events for which the host would wait in this step. */
  blocking(step: Step): number[] {
    if (step.kind === 'unmap') return this.stillClosed(this.ofStep.get(step.map) ?? []);
    const blocks = step.kind === 'wait' || step.kind === 'finish' || ('blocking' in step && step.blocking);
    return blocks ? this.holding(step) : [];
  }

  take(number: number): void {
    const step = this.frame.steps[number]!;
    if (step.kind === 'signal') this.closed.delete(step.event);
    if (step.kind === 'user-event') {
      this.closed.add(number);
      this.ofStep.set(number, [number]);
    }
    if (!('queue' in step && 'waitsFor' in step)) return;
    const gates = this.holding(step);
    const { any = [], next = [] } = this.ofQueue.get(step.queue) ?? {};
    const queue = this.frame.objects[step.queue]!;
    const holdsNext = step.kind === 'barrier' || !(queue.kind === 'queue' && queue.outOfOrder);
    this.ofStep.set(number, gates);
    this.ofQueue.set(step.queue, { any: this.stillClosed([...any, ...gates]), next: holdsNext ? gates : next });
  }

  private holding(step: Step): number[] {
    const listed = 'waitsFor' in step ? step.waitsFor : [];
    const queue = 'queue' in step ? this.ofQueue.get(step.queue) : undefined;
    const waitsForAll = ['finish', 'marker', 'barrier'].includes(step.kind) && listed.length === 0;
    const inQueue = (waitsForAll ? queue?.any : queue?.next) ?? [];
    return this.stillClosed([...inQueue, ...listed.flatMap((each) => this.ofStep.get(each) ?? [])]);
  }

  private stillClosed(events: readonly number[]): number[] {
    return [...new Set(events)].filter((event) => this.closed.has(event));
  }
}

function needed(step: Step): number[] {
  const earlier = step.kind === 'unmap' ? [step.map] : step.kind === 'signal' ? [step.event] : [];
  return [...earlier, ...step.follows, ...('waitsFor' in step ? step.waitsFor : [])];
}

/** Steps keep their order, except that a thread which waits for a user event lets the others go first. */
export function orderOf(frame: CapturedFrame): Order {
  const { steps, firstStep } = frame;
  const gates = new Gates(frame);
  const turns: Turn[] = [];
  const taken = new Set<number>();
  /** The steps that each waiting thread has yet to take. */
  const waiting = new Map<number, number[]>();

  const take = (number: number): boolean => {
    const step = steps[number]!;
    if (needed(step).some((each) => !taken.has(each)) || gates.blocking(step).length > 0) return false;
    if (step.kind !== 'signal' || gates.closed.has(step.event)) turns.push({ step: number });
    gates.take(number);
    taken.add(number);
    return true;
  };
  const resume = (): void => {
    for (let before = -1; before !== taken.size;) {
      before = taken.size;
      for (const [thread, rest] of waiting) {
        while (rest.length > 0 && take(rest[0]!)) rest.shift();
        if (rest.length === 0) waiting.delete(thread);
      }
    }
  };

  let [leadTurns, leadCanFinish] = [0, true];
  steps.forEach(({ thread }, number) => {
    if (waiting.has(thread)) waiting.get(thread)!.push(number);
    else if (take(number)) resume();
    else waiting.set(thread, [number]);
    if (number === firstStep - 1) [leadTurns, leadCanFinish] = [turns.length, gates.closed.size === 0];
  });
  // This also meets the events that a resumed thread makes.
  for (const event of gates.closed) {
    turns.push({ signal: event });
    gates.closed.delete(event);
    resume();
  }
  return { lead: turns.slice(0, leadTurns), frame: turns.slice(leadTurns), leadCanFinish };
}
