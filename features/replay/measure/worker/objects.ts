// A frame's objects on the device. Those that last through a frame are shared by all the variants that have them.
import { CL } from '~/core/opencl-constants';
import type { CapturedFrame } from '~/core/session/captured';
import { isMemory, parentOf, regionBytes, type Memory } from '~/core/session/captured/layout';
import { Unsupported } from '~/engine/experiment/support/needs';
import type { Context } from '~/engine/opencl/context';
import type { Word } from '~/engine/opencl/ffi';
import { libc } from '~/engine/opencl/libc';
import { cString, words, write } from '~/engine/opencl/memory';
import { addressOf, Arena, withArena } from './blocks';
import { MemoryMaker, moveWhole } from './memory';
import { buildProgram, type Adapting } from './programs';

let lastToken = 0;

/** Gives a number that nothing else has, by which a kernel's argument is known to be set already. */
export function newToken(): number {
  return ++lastToken;
}

/** One object of a frame, whose handle changes as the frame makes and releases it. */
export class Slot {
  readonly arena = new Arena();
  /** C finds the handle here. */
  readonly cell = this.arena.put(words(0));
  handle: Word = 0;
  token = 0;
  /** For a kernel, these are the tokens of its arguments. */
  args: number[] = [];
  /** A memory object may no longer hold its captured contents. */
  isChanged = true;
  maker: MemoryMaker | undefined;
  make!: () => Word;
  release!: (handle: Word) => void;
  readonly adaptations = new Set<string>();
  users = 0;

  hold(handle: Word): void {
    this.handle = handle;
    this.token = newToken();
    this.args = [];
    write(this.cell, words(handle));
  }

  empty(): void {
    if (this.handle) this.release(this.handle);
    this.handle = 0;
  }
}

/** The slots by their keys. Each comes after those that it is made of. */
const shared = new Map<string, Slot>();

export function freeUnusedObjects(): void {
  for (const [key, slot] of [...shared].reverse()) {
    if (slot.users > 0) continue;
    slot.empty();
    slot.arena.free();
    shared.delete(key);
  }
}

export class FrameObjects {
  readonly slots: Slot[] = [];
  /** These are the memory objects that the frame makes or releases, and their children. */
  readonly passing = new Set<number>();
  readonly keys: string[] = [];
  private readonly made = new Set<number>();

  /** `queue` is the worker's own, for moving contents. Call `open` next, and `close` even if that fails. */
  constructor(
    readonly context: Context,
    private readonly queue: Word,
    readonly frame: CapturedFrame,
    private readonly adapting: Adapting,
  ) {
    for (const step of frame.steps) {
      if (step.kind === 'create') this.made.add(step.object);
      if ('object' in step) this.passing.add(step.object);
    }
    const own = newToken();
    for (const [at, object] of frame.objects.entries()) {
      if (this.passing.has(parentOf(object) ?? -1)) this.passing.add(at);
      const parts =
        object.kind === 'program' ? object.inputs : [object.kind === 'kernel' ? object.program : parentOf(object)];
      const place = object.kind === 'program' ? adapting.adapts : object.kind === 'kernel' ? 0 : at;
      this.keys.push(
        JSON.stringify([this.passing.has(at) && own, place, object, parts.map((part) => this.keys[part ?? -1])]),
      );
    }
  }

  /** The memory that opening would add to what other variants hold. */
  get newBytes(): number {
    const isNew = (at: number): boolean => !this.passing.has(at) && !shared.has(this.keys[at]!);
    return this.frame.objects.reduce(
      (sum, object, at) => sum + (isMemory(object) && parentOf(object) === null && isNew(at) ? regionBytes(object) : 0),
      0,
    );
  }

  open(): void {
    for (const [at, key] of this.keys.entries()) {
      const slot = shared.get(key) ?? new Slot();
      shared.set(key, slot);
      slot.users++;
      this.slots.push(slot);
      if (!slot.handle) {
        this.equip(slot, at);
        if (!this.passing.has(at)) slot.hold(slot.make());
      }
      for (const adaptation of slot.adaptations) this.adapting.adaptations.add(adaptation);
    }
  }

  memoryAt(at: number): Memory {
    return this.frame.objects[at] as Memory;
  }

  /** Brings memory to what it was before the first step. With `blank` null, what nothing has changed or defined is left. */
  restore(blank: number | null): void {
    for (const at of [...this.passing].sort((a, b) => b - a)) this.slots[at]!.empty();
    for (const [at, slot] of this.slots.entries()) {
      if (!slot.maker) continue;
      if (this.passing.has(at)) {
        slot.maker.fillHost(blank ?? 0);
        if (this.made.has(at)) continue;
        slot.hold(slot.make());
      } else if (blank === null && !slot.isChanged) continue;
      this.load(at, blank ?? 0);
      slot.isChanged = false;
    }
  }

  /** Gives a memory object its captured contents, or else the byte `blank`. */
  load(at: number, blank: number): void {
    const memory = this.memoryAt(at);
    if (memory.kind === 'sub-buffer' || parentOf(memory) !== null) return;
    if (memory.contents) return this.move('write', at, addressOf(memory.contents));
    withArena((arena) => {
      const block = arena.block(regionBytes(memory));
      if (blank !== 0) libc.memset(block, blank, regionBytes(memory));
      this.move('write', at, block);
    });
  }

  move(way: 'read' | 'write', at: number, host: Word): void {
    const { handle } = this.slots[at]!;
    if (!handle) throw new Unsupported(`Memory object ${at} does not exist at that step.`);
    moveWhole(this.context, this.queue, way, this.memoryAt(at), handle, host);
  }

  /** Gives a copy of what a memory object holds. */
  copyOf(at: number, arena: Arena): Word {
    const block = arena.block(regionBytes(this.memoryAt(at)));
    this.move('read', at, block);
    return block;
  }

  close(): void {
    for (const slot of this.slots.splice(0)) slot.users--;
  }

  private equip(slot: Slot, at: number): void {
    const { context, frame } = this;
    const { cl, handle, deviceId, status } = context;
    const object = frame.objects[at]!;
    // A slot may outlive this variant, and so may those that it is made of.
    const slots = this.slots.slice(0, object.kind === 'program' ? at : 0);
    if (isMemory(object)) {
      const maker = (slot.maker = new MemoryMaker(context, object, slot.arena));
      const parent = this.slots[parentOf(object) ?? -1];
      slot.make = () => maker.make(parent?.handle ?? 0);
      slot.release = (memory) => maker.release(memory);
    } else if (object.kind === 'queue') {
      slot.make = () => {
        const queue =
          object.outOfOrder &&
          cl.clCreateCommandQueue(handle, deviceId, CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, status);
        if (object.outOfOrder && !queue)
          slot.adaptations.add('The device has no out-of-order queue, so commands ran in order.');
        return queue || context.createQueue(false);
      };
      slot.release = cl.clReleaseCommandQueue;
    } else if (object.kind === 'sampler') {
      slot.make = () =>
        cl.clCreateSampler(handle, +object.normalized, object.addressing, object.filter, status) ||
        context.fail('clCreateSampler');
      slot.release = cl.clReleaseSampler;
    } else if (object.kind === 'program') {
      const adapting = { ...this.adapting, adaptations: slot.adaptations };
      slot.make = () =>
        buildProgram(
          context,
          frame,
          at,
          object.inputs.map((input) => slots[input]!.handle),
          adapting,
        );
      slot.release = cl.clReleaseProgram;
    } else {
      const [program, name] = [this.slots[object.program]!, slot.arena.put(cString(object.name))];
      slot.make = () => {
        const kernel = cl.clCreateKernel(program.handle, name, status);
        if (!kernel) throw new Unsupported(`As built on this device, its program has no kernel ${object.name}.`);
        return kernel;
      };
      slot.release = cl.clReleaseKernel;
    }
  }
}
