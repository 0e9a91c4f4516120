// Puts a frame's steps in order, with their events, their maps and the order among their threads.
import { lastWhere } from '~/core/groups';
import { CL } from '~/core/opencl-constants';
import type { CapturedFrame } from '~/core/session/captured';
import type { Step, StepOf } from '~/core/session/captured/steps';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '~/features/trace/analysis/calls';
import { commandName, Role } from '~/features/trace/analysis/meanings';
import type { Snapshot } from '~/features/trace/analysis/records/captured';
import { isCommand, type Action } from './actions';
import type { Body, Commands } from './commands';
import type { HostGap } from './host-time';
import type { ObjectTable } from './objects';
import { OMISSIONS, Uncapturable } from './omissions';
import type { Uses } from './uses';

interface Thread {
  number: number;
  /** The host's time that its next step is to have. */
  owedNs: number;
  steps: number[];
  /** By another thread, the last of its steps that this one has followed. */
  followed: Map<Thread, number>;
}

export class StepList {
  readonly steps: Step[] = [];
  readonly omissions: CapturedFrame['omissions'] = [];
  /** This is set once the lead-in is over. */
  isInFrame = false;
  private readonly threads = new Map<number, Thread>();
  /** By the call that gave an event, its step. */
  private readonly events = new Map<number, number>();
  private readonly unsignalled = new Set<number>();
  private readonly openMaps = new Map<string, number[]>();

  constructor(
    private readonly calls: Calls,
    private readonly parts: { objects: ObjectTable; commands: Commands; uses: Uses },
    loopThread: number,
  ) {
    this.threadOf(loopThread);
  }

  /** The host's time on the loop's thread since its last step. */
  get tailNs(): number {
    return Math.round([...this.threads.values()][0]!.owedNs);
  }

  /** Spends a gap on a thread, just before a call or after the last. */
  pause(thread: number, call: number, { beforeNs, waitsFor, afterNs }: HostGap): void {
    const own = this.threadOf(thread);
    own.owedNs += beforeNs;
    const steps = this.stepsOf(waitsFor);
    // A program may look at a command that it holds back itself, but cannot wait for it.
    if (steps.length > 0 && this.unsignalled.size === 0) this.push(call, { kind: 'wait' }, { waitsFor: steps }, own);
    own.owedNs += afterNs;
  }

  add(call: number, action: Exclude<Action, 'poll'>): void {
    const { calls } = this;
    try {
      if (isCommand(calls, call)) this.addCommand(call, action);
      else this.addOther(call, action);
    } catch (error) {
      if (!(error instanceof Uncapturable)) throw error;
      if (!isCommand(calls, call)) return;
      this.omissions.push({ call, what: error.message });
      // Later commands may wait for its event.
      if (calls.kindOf(calls.queue(call)) === 'queue') this.enqueue(call, { kind: 'marker' });
    }
  }

  /** Writes what the host has put into memory that it shares, on the queue of the command that uses it next. */
  refresh(snapshot: Snapshot): void {
    const queue = this.parts.objects.numberOf(this.calls.queue(snapshot.call));
    this.push(snapshot.call, this.parts.commands.refresh(snapshot), { queue, waitsFor: [] });
  }

  /** Makes anew the maps that were open before the call `from`, and that these later calls end. */
  reopenMaps(from: number, later: readonly [number, Action][]): void {
    const { calls } = this;
    const open = new Map<string, number>();
    for (const [call, action] of later) {
      if (action !== 'map' && action !== 'unmap') continue;
      const key = this.mapKey(call);
      open.set(key, (open.get(key) ?? 0) + (action === 'map' ? 1 : -1));
      if (open.get(key)! >= 0) continue;
      open.set(key, 0);
      const { object } = calls.tables.calls;
      const isItsMap = (each: number): boolean =>
        calls.roles[each] === Role.map && object[each] === object[call] && this.mapKey(each) === key;
      let map = from - 1;
      while (map >= 0 && !isItsMap(map)) map--;
      if (map === NONE || object[call] === NONE) continue;
      this.add(map, 'map');
      const step = this.steps.at(-1);
      // The memory already has what the host wrote there, and must keep it.
      if (step?.kind === 'map' && step.flags & CL.MAP_WRITE_INVALIDATE_REGION) step.flags = CL.MAP_WRITE;
    }
  }

  /** Completes the user events that only a later frame does, or else their commands would never end. */
  end(lastCall: number): void {
    for (const event of this.unsignalled)
      this.push(lastCall, { kind: 'signal', event }, {}, [...this.threads.values()][0]);
  }

  isMapped(root: number): boolean {
    const { uses } = this.parts;
    return [...this.openMaps].some(([key, maps]) => maps.length > 0 && uses.rootOf(parseInt(key)) === root);
  }

  private threadOf(thread: number): Thread {
    const known = this.threads.get(thread) ?? { number: this.threads.size, owedNs: 0, steps: [], followed: new Map() };
    this.threads.set(thread, known);
    return known;
  }

  private stepsOf(makers: Iterable<number>): number[] {
    return [...new Set([...makers].flatMap((maker) => this.events.get(maker) ?? []))];
  }

  private mapKey(call: number): string {
    const { calls, details } = this.calls.tables;
    return `${calls.object[call]} ${details.hostAddress[calls.detail[call]!]}`;
  }

  private follows(own: Thread, call: number): number[] {
    const { calls, steps } = this;
    return [...this.threads.values()].flatMap((other) => {
      const last = lastWhere(other.steps, (step) => calls.endNs(steps[step]!.call) <= calls.startNs(call));
      if (other === own || last === undefined || last <= (own.followed.get(other) ?? NONE)) return [];
      own.followed.set(other, last);
      return last;
    });
  }

  private push(
    call: number,
    body: Body,
    more: object,
    own = this.threadOf(this.calls.tables.calls.thread[call]!),
  ): number {
    const common = { call, thread: own.number, gapNs: Math.round(own.owedNs), follows: this.follows(own, call) };
    own.owedNs = 0;
    own.steps.push(this.steps.length);
    return this.steps.push({ ...body, ...common, ...more } as Step) - 1;
  }

  private enqueue(call: number, body: Body): number {
    const queue = this.parts.objects.numberOf(this.calls.queue(call));
    const step = this.push(call, body, { queue, waitsFor: this.stepsOf(this.calls.events(call)) });
    this.events.set(call, step);
    return step;
  }

  private addCommand(call: number, action: Action): void {
    const { calls } = this;
    const { commands, objects, uses } = this.parts;
    const { calls: table, details } = calls.tables;
    if (calls.kindOf(calls.queue(call)) !== 'queue') throw new Uncapturable(OMISSIONS.unknown);
    if (calls.meaning(call).operation === 'wait-for-semaphores') throw new Uncapturable(OMISSIONS.semaphore);
    const isEmpty = ['write', 'read', 'copy', 'fill'].includes(action) && calls.bytes(call) === 0;
    switch (isEmpty ? 'marker' : action) {
      case 'launch':
        return void this.enqueue(call, commands.launch(call, uses.argumentsAt.get(call)!));
      case 'write':
        return void this.enqueue(call, commands.write(call));
      case 'read':
        return void this.enqueue(call, commands.read(call, this.isInFrame));
      case 'copy': {
        const step = this.enqueue(call, commands.copy(call));
        // Only a copy within shared virtual memory can block.
        return void (calls.blocks(call) && this.push(call, { kind: 'wait' }, { waitsFor: [step] }));
      }
      case 'fill':
        return void this.enqueue(call, commands.fill(call));
      case 'map': {
        const [step, key] = [this.enqueue(call, commands.map(call, this.isInFrame)), this.mapKey(call)];
        return void this.openMaps.set(key, [...(this.openMaps.get(key) ?? []), step]);
      }
      case 'unmap': {
        const map = this.openMaps.get(this.mapKey(call))?.pop();
        const body: Body =
          map === undefined ? { kind: 'marker' } : commands.unmap(call, map, this.steps[map] as StepOf<'map'>);
        return void this.enqueue(call, body);
      }
      case 'migrate': {
        const [memory, { kind }] = objects.memory(table.object[call]!);
        const flags = details.flags[table.detail[call]!]!;
        return void this.enqueue(
          call,
          kind === 'svm' ? { kind: 'marker' } : { kind: 'migrate', objects: [memory], flags },
        );
      }
      case 'foreign':
        throw new Uncapturable(`a command of the kind ${commandName(calls.header.apis[table.api[call]!]!)}`);
      default:
        this.enqueue(call, { kind: action === 'barrier' ? 'barrier' : 'marker' });
    }
  }

  /** A driver may keep memory alive for a program that uses it after its release. */
  private isLastUse(row: number, call: number): boolean {
    const { uses } = this.parts;
    const { releasedBy, parent, createdBy } = this.calls.tables.objects;
    const later = uses.within(uses.rootOf(row), { from: call, to: Infinity });
    return (
      releasedBy[row] === call &&
      !later.some(({ object }) => object === row || (parent[object] === row && createdBy[object]! > call))
    );
  }

  private addOther(call: number, action: Action): void {
    const { calls, unsignalled } = this;
    const { objects } = this.parts;
    const row = calls.tables.calls.object[call]!;
    const waitsFor = this.stepsOf(calls.events(call));
    if (action === 'create' || (action === 'release' && this.isLastUse(row, call))) {
      this.push(call, { kind: action, object: objects.memory(row)[0] }, {});
    } else if ((action === 'flush' || action === 'finish') && calls.kindOf(row) === 'queue') {
      this.push(call, { kind: action }, { queue: objects.numberOf(row) });
    } else if (action === 'wait' && waitsFor.length > 0) {
      this.push(call, { kind: 'wait' }, { waitsFor });
    } else if (action === 'user-event') {
      this.events.set(call, this.push(call, { kind: 'user-event' }, {}));
      unsignalled.add(this.events.get(call)!);
    } else if (action === 'signal' && unsignalled.delete(waitsFor[0]!)) {
      this.push(call, { kind: 'signal', event: waitsFor[0]! }, {});
    }
  }
}
