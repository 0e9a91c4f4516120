// Turns each step of a frame into a function that makes its call, and keeps what those calls leave open.
import { regionBytes } from '~/core/session/captured/layout';
import type { Step, StepOf } from '~/core/session/captured/steps';
import { Unsupported } from '~/engine/experiment/support/needs';
import type { EntryPoint } from '~/engine/opencl/api';
import type { Word } from '~/engine/opencl/ffi';
import { words, write } from '~/engine/opencl/memory';
import { check } from '~/engine/opencl/status';
import { jobLimitNs } from '~/engine/worker/job-limit';
import type { Plan } from '../../analysis/plan';
import { addressOf, Arena, copyRegion, PACKED } from './blocks';
import { StepEvents } from './events';
import { HostArrays } from './host-arrays';
import { launchOf } from './launches';
import { inBytes } from './memory';
import type { FrameObjects, Slot } from './objects';
import type { Adapting } from './programs';
import { noMapping, Transfers, type Command, type Mapping } from './transfers';

export interface Action {
  /** The binding's cost is that of this entry point. */
  entry: EntryPoint;
  /** This is the host's work for the call, which is done within the gap before it. */
  prepare?: (() => void) | undefined;
  call(): void;
}

/** An untimed play, which takes care where a timed one takes none. */
export interface Watch {
  /** Memory that the frame makes without contents is filled with this byte. */
  blank: number;
  /** If this is given, it gets a copy of what each read and map gave, by its step. */
  outputs?: { arena: Arena; blocks: Map<number, Word> };
  triesInParts?: boolean;
}

const NEEDS_1_2 = ['fill', 'migrate', 'marker', 'barrier'];
/** What a frame makes and never releases is kept, as in the program, up to this much. */
const MOST_LEAKED_BYTES = 2 ** 28;

export class Actions {
  readonly list: Action[];
  readonly events: StepEvents;
  readonly hostArrays: HostArrays;
  watch: Watch | null = null;
  private readonly transfers: Transfers;
  private readonly mappings = new Map<number, Mapping>();
  private readonly unsignalled = new Set<number>();
  private readonly leaked: { slot: Slot; handle: Word }[] = [];
  private leakedBytes = 0;

  /** `ownQueue` is the worker's, which none of the frame's commands can hold up. */
  constructor(
    private readonly objects: FrameObjects,
    private readonly plan: Plan,
    private readonly arena: Arena,
    private readonly ownQueue: Word,
    private readonly adapting: Adapting,
  ) {
    const { frame, context } = objects;
    const late = context.device.api < 120 && frame.steps.find(({ kind }) => NEEDS_1_2.includes(kind));
    if (late) throw new Unsupported(`The frame has a ${late.kind} command, which needs OpenCL 1.2.`);
    this.events = new StepEvents(context, plan.events, arena);
    this.hostArrays = new HostArrays(frame, arena);
    this.transfers = new Transfers(objects, arena);
    this.list = frame.steps.map((step, at) => this.actionOf(step, at));
    frame.steps.forEach((step, at) => step.kind === 'unmap' && this.placeHostWrite(step, at));
  }

  /** Waits for every command, and lets go those that a user event still holds. */
  drain(): void {
    const { context, frame, slots } = this.objects;
    const { cl, device } = context;
    const hasMarkers = device.api >= 120 && !cl.missing.includes('clEnqueueMarkerWithWaitList');
    for (const step of this.unsignalled) this.signal(step);
    const queues = slots.filter((_, at) => frame.objects[at]!.kind === 'queue').map(({ handle }) => handle);
    if (queues.length > 1) for (const queue of queues) cl.clFlush(queue);
    for (const queue of queues) {
      // Mesa 22's Rusticl does not finish what was already flushed, unless a command follows it.
      if (hasMarkers) check(cl.clEnqueueMarkerWithWaitList(queue, 0, 0, 0), 'clEnqueueMarkerWithWaitList');
      check(cl.clFinish(queue), 'clFinish');
    }
  }

  /** Ends a play, wherever it stands. Its memory objects stay. */
  end(): void {
    this.drain();
    for (const [at, mapping] of this.mappings) {
      if (!mapping.address) continue;
      this.takeMapped(at);
      const [entry, unmap] = this.transfers.unmap(this.objects.frame.steps[at] as StepOf<'map'>, mapping);
      check(unmap(this.ownQueue, 0, 0, 0), entry);
    }
    check(this.objects.context.cl.clFinish(this.ownQueue), 'clFinish');
    this.events.releaseFrom(0);
    this.releaseLeaked();
  }

  /** Makes what the frame left into what the frame expects from the one before it. */
  handOver(): void {
    const { slots, frame } = this.objects;
    const { memory, events, maps } = this.plan.handovers;
    for (const { from, to } of memory) {
      slots[to]!.hold(slots[from]!.handle);
      slots[from]!.handle = 0;
    }
    for (const { from, to } of maps) {
      Object.assign(this.mappings.get(to)!, this.mappings.get(from));
      this.mappings.get(from)!.address = 0;
    }
    for (const { from, to } of events) this.events.handOver(from, to);
    this.events.releaseFrom(frame.firstStep);
    if (this.leakedBytes > MOST_LEAKED_BYTES) this.releaseLeaked();
  }

  private releaseLeaked(): void {
    for (const { slot, handle } of this.leaked.splice(0)) slot.release(handle);
    this.leakedBytes = 0;
  }

  private signal(step: number): void {
    this.unsignalled.delete(step);
    check(
      this.objects.context.cl.clSetUserEventStatus(this.events.at(this.events.cell(step)), 0),
      'clSetUserEventStatus',
    );
  }

  private actionOf(step: Step, at: number): Action {
    const { context, slots } = this.objects;
    const { cl } = context;
    const { transfers, events } = this;
    const isDeferred = this.plan.deferred.has(at);
    const blocking = Number('blocking' in step && step.blocking && !isDeferred);
    switch (step.kind) {
      case 'create':
      case 'release':
        return { entry: 'clReleaseMemObject', call: this[step.kind](step.object) };
      case 'launch':
        return this.launch(step, at);
      case 'write':
        return this.command(
          step,
          at,
          transfers.move(step, blocking, { ...step.host, address: this.hostArrays.of(step) }),
        );
      case 'read':
        return this.read(step, at, blocking);
      case 'copy':
        return this.command(step, at, transfers.copy(step));
      case 'fill':
        return this.command(step, at, transfers.fill(step));
      case 'migrate':
        return this.command(step, at, transfers.migrate(step));
      case 'map':
        this.mappings.set(at, noMapping());
        return this.command(step, at, transfers.map(step, blocking, this.mappings.get(at)!));
      case 'unmap':
        return this.command(
          step,
          at,
          transfers.unmap(this.objects.frame.steps[step.map] as StepOf<'map'>, this.mappings.get(step.map)!),
        );
      case 'marker':
        return this.command(step, at, ['clEnqueueMarkerWithWaitList', cl.clEnqueueMarkerWithWaitList]);
      case 'barrier':
        return this.command(step, at, ['clEnqueueBarrierWithWaitList', cl.clEnqueueBarrierWithWaitList]);
      case 'flush':
      case 'finish': {
        if (isDeferred)
          return this.command({ ...step, waitsFor: [] }, at, [
            'clEnqueueMarkerWithWaitList',
            cl.clEnqueueMarkerWithWaitList,
          ]);
        const [entry, queue] = [step.kind === 'flush' ? 'clFlush' : 'clFinish', slots[step.queue]!] as const;
        return { entry, call: () => check(cl[entry](queue.handle), entry) };
      }
      case 'wait': {
        const { count, list, gather } = events.listOf(step.waitsFor);
        const queues = step.waitsFor
          .map((awaited) => this.objects.frame.steps[awaited]!)
          .flatMap((command) => ('queue' in command ? [slots[command.queue]!] : []));
        if (isDeferred) return { entry: 'clFlush', call: () => queues.forEach(({ handle }) => cl.clFlush(handle)) };
        return {
          entry: 'clWaitForEvents',
          prepare: gather,
          call: () => count > 0 && check(cl.clWaitForEvents(count, list), 'clWaitForEvents'),
        };
      }
      case 'user-event':
        return {
          entry: 'clCreateUserEvent',
          call: () => {
            write(
              events.cell(at),
              words(cl.clCreateUserEvent(context.handle, context.status) || context.fail('clCreateUserEvent')),
            );
            this.unsignalled.add(at);
          },
        };
      case 'signal':
        return {
          entry: 'clSetUserEventStatus',
          call: () => this.unsignalled.has(step.event) && this.signal(step.event),
        };
    }
  }

  private command(step: { queue: number; waitsFor: number[] }, at: number, [entry, enqueue]: Command): Action {
    const { count, list, gather } = this.events.listOf(step.waitsFor);
    const [queue, event] = [this.objects.slots[step.queue]!, this.events.cell(at)];
    const call = (): void => check(enqueue(queue.handle, count, list, event), entry);
    if (!this.plan.deferred.has(at)) return { entry, prepare: gather, call };
    return {
      entry,
      prepare: gather,
      call: () => {
        call();
        this.objects.context.cl.clFlush(queue.handle);
      },
    };
  }

  private launch(step: StepOf<'launch'>, at: number): Action {
    const launch = launchOf(this.objects, step, this.arena, this.adapting);
    const waits = this.events.listOf(step.waitsFor);
    const [queue, event] = [this.objects.slots[step.queue]!, this.events.cell(at)];
    const hasLimit = jobLimitNs(this.objects.context.device) < Infinity;
    return {
      entry: 'clEnqueueNDRangeKernel',
      prepare: () => {
        launch.setArguments();
        waits.gather?.();
        if (!hasLimit || !this.watch?.triesInParts) return;
        this.drain();
        launch.tryInParts(this.ownQueue);
      },
      call: () => launch.enqueue(queue.handle, waits, event),
    };
  }

  private read(step: StepOf<'read'>, at: number, blocking: number): Action {
    const own = { ...step.host, address: this.hostArrays.of(step) };
    const host = { ...own };
    let spare: Word = 0;
    const { entry, prepare, call } = this.command(step, at, this.transfers.move(step, blocking, host));
    const bytes = regionBytes(this.objects.memoryAt(step.from.memory), step.region);
    return {
      entry,
      call,
      prepare: () => {
        prepare?.();
        if (!this.watch) return void (host.address !== own.address && Object.assign(host, own));
        // A watched read must not change the bytes that a later write takes from the same array.
        const { arena, blocks } = this.watch.outputs ?? {};
        Object.assign(host, PACKED, { address: arena?.block(bytes) ?? (spare ||= this.arena.block(bytes)) });
        blocks?.set(at, host.address);
      },
    };
  }

  /** Waits for a map, and copies what it gave if the play keeps its outputs. */
  private takeMapped(at: number): void {
    const [event, step] = [this.events.cell(at), this.objects.frame.steps[at] as StepOf<'map'>];
    if (event && this.events.at(event)) check(this.objects.context.cl.clWaitForEvents(1, event), 'clWaitForEvents');
    const outputs = this.watch?.outputs;
    if (!outputs || !step.got) return;
    const { address, pitches } = this.mappings.get(at)!;
    const block = outputs.arena.block(step.got.bytes);
    copyRegion(block, PACKED, address, pitches, inBytes(this.objects.memoryAt(step.from.memory), step.region));
    outputs.blocks.set(at, block);
  }

  /** The host's work under a map is done in the longest gap while it is mapped, which is where the program did it. */
  private placeHostWrite({ map, given }: StepOf<'unmap'>, unmapAt: number): void {
    const { steps, firstStep } = this.objects.frame;
    const step = steps[map] as StepOf<'map'>;
    const region = inBytes(this.objects.memoryAt(step.from.memory), step.region);
    const mapping = this.mappings.get(map)!;
    let place = unmapAt;
    const earliest = Math.max((this.plan.endsBy.get(map) ?? unmapAt) + 1, unmapAt < firstStep ? 0 : firstStep);
    for (let at = earliest; at < unmapAt; at++) if (steps[at]!.gapNs > steps[place]!.gapNs) place = at;
    const isReady = earliest <= unmapAt;
    const source = given && addressOf(given);
    const action = this.list[place]!;
    const { prepare } = action;
    action.prepare = () => {
      prepare?.();
      if (this.watch ? source || step.got : source && !isReady) this.takeMapped(map);
      if (source) copyRegion(mapping.address, mapping.pitches, source, PACKED, region);
    };
  }

  private create(at: number): () => void {
    const slot = this.objects.slots[at]!;
    const memory = this.objects.memoryAt(at);
    const isLoaded = slot.maker?.isFromHost;
    const hasContents = 'contents' in memory && memory.contents !== null;
    return () => {
      if (slot.handle) {
        this.leaked.push({ slot, handle: slot.handle });
        this.leakedBytes += regionBytes(memory);
        slot.handle = 0;
      }
      slot.hold(slot.make());
      // Imported memory comes with contents that no flag brings.
      if (!isLoaded && (this.watch || hasContents)) this.objects.load(at, this.watch?.blank ?? 0);
    };
  }

  private release(at: number): () => void {
    const slot = this.objects.slots[at]!;
    const isSvm = this.objects.memoryAt(at).kind === 'svm';
    return () => {
      // Shared virtual memory is freed at once, whatever commands are still to use it.
      if (isSvm && this.unsignalled.size === 0) this.drain();
      slot.empty();
    };
  }
}
