// The checks of a frame's steps, which follow what is alive, mapped and signalled.
import type { CapturedFrame } from '..';
import { originBytes, parentOf, regionBytes, type Memory, type Triple } from '../layout';
import type { CapturedObject, Contents } from '../objects';
import type { KernelArgument, Step, StepOf } from '../steps';
import { checkedSpan, expect, memoryAt, objectAt } from './objects';

type Place = StepOf<'copy'>['from'];

const MAP_WRITES = 2 | 4;
const PATTERN_BYTES = [1, 2, 4, 8, 16, 32, 64, 128];
/** A depth image's colour is one float, and any other's is four numbers. */
const COLOUR_BYTES = [4, 16];

export class StepChecker {
  private readonly objects: readonly CapturedObject[];
  private readonly unmade: Set<number>;
  private readonly released = new Set<number>();
  private readonly openMaps = new Set<number>();
  private readonly unsignalled = new Set<number>();

  constructor(private readonly frame: CapturedFrame) {
    this.objects = frame.objects;
    this.unmade = new Set(frame.steps.flatMap((step) => (step.kind === 'create' ? step.object : [])));
  }

  check(step: Step, at: number): void {
    const { objects, frame } = this;
    expect(step.thread < frame.steps.length, 'is of a thread that has no steps');
    for (const earlier of step.follows) expect(earlier < at, 'follows a later step');
    if ('queue' in step) objectAt(objects, step.queue, 'queue');
    for (const earlier of 'waitsFor' in step ? step.waitsFor : []) {
      const maker = earlier < at ? frame.steps[earlier]! : null;
      const hasEvent = maker !== null && (maker.kind === 'user-event' || ('queue' in maker && 'waitsFor' in maker));
      expect(hasEvent, `waits for step ${earlier}, which has given no event`);
    }
    switch (step.kind) {
      case 'create':
        return this.checkCreate(step.object);
      case 'release':
        this.expectAlive(step.object);
        return void this.released.add(step.object);
      case 'launch':
        return this.checkLaunch(step);
      case 'write':
        return this.checkTransfer(step, step.to, step.given);
      case 'read':
        return this.checkTransfer(step, step.from, step.got);
      case 'copy':
        return this.checkCopy(step);
      case 'fill':
        return this.checkFill(step);
      case 'map':
        expect(step.flags < 8, 'has flags that no map has');
        this.expectSize(step.got, this.checkPlace(step.from, step.region, false), step.region);
        return void this.openMaps.add(at);
      case 'unmap':
        return this.checkUnmap(step);
      case 'migrate':
        expect(step.objects.length > 0, 'moves nothing');
        return step.objects.forEach((object) => this.expectAlive(object));
      case 'wait':
        return expect(step.waitsFor.length > 0, 'waits for nothing');
      case 'user-event':
        return void this.unsignalled.add(at);
      case 'signal':
        return expect(this.unsignalled.delete(step.event), 'has no user event to complete');
    }
  }

  checkEnd(): void {
    expect(this.unsignalled.size === 0, 'never completes a user event');
    const { objects, frame } = this;
    const made = new Set(frame.steps.flatMap((step) => (step.kind === 'create' ? step.object : [])));
    const isOrphan = (object: CapturedObject, at: number): boolean => !made.has(at) && made.has(parentOf(object) ?? -1);
    expect(!objects.some(isOrphan), 'has memory that is there before its parent');
  }

  expectAlive(object: number): Memory {
    const memory = memoryAt(this.objects, object);
    expect(!this.unmade.has(object), `uses object ${object} before it is made`);
    expect(!this.released.has(object), `uses object ${object} after its release`);
    return memory;
  }

  private checkCreate(object: number): void {
    const parent = parentOf(memoryAt(this.objects, object));
    if (parent !== null) this.expectAlive(parent);
    expect(this.unmade.delete(object), `makes object ${object} again`);
  }

  private checkArgument(argument: KernelArgument): void {
    if (argument.kind === 'local') return expect(argument.bytes > 0, 'has local memory of no size');
    if (argument.kind !== 'object' || this.objects[argument.object]?.kind === 'sampler') return;
    const memory = this.expectAlive(argument.object);
    expect(argument.offset <= (memory.kind === 'svm' ? memory.bytes : 0), 'has a pointer that is outside its memory');
  }

  private checkLaunch({ kernel, args, global, local, offset }: StepOf<'launch'>): void {
    objectAt(this.objects, kernel, 'kernel');
    for (const argument of args) this.checkArgument(argument);
    expect(
      [local, offset].every((sizes) => !sizes || sizes.length === global.length),
      'has sizes of different dimensions',
    );
    expect(!local?.includes(0), 'has an empty work-group');
  }

  private checkPlace(place: Place, region: Triple, isRect: boolean): Memory {
    const memory = this.expectAlive(place.memory);
    const { origin, rowPitch, slicePitch } = place;
    const span = checkedSpan(memory, region, place);
    if (memory.kind === 'image') {
      const fits = memory.region.every((side, at) => origin[at]! + region[at]! <= side);
      expect(fits && rowPitch + slicePitch === 0, 'reaches outside its image');
      return memory;
    }
    const isRange = region[1] * region[2] === 1 && origin[1] + origin[2] + rowPitch + slicePitch === 0;
    expect(isRect ? memory.kind !== 'svm' : isRange, 'has a rectangle where only a range can be');
    expect(originBytes(place, region[0], region[1], origin) + span <= memory.bytes, 'reaches outside its buffer');
    return memory;
  }

  private expectSize(contents: Contents | null, memory: Memory, region: Triple): void {
    expect(!contents || contents.bytes === regionBytes(memory, region), 'has contents of another size than its region');
  }

  private checkTransfer(step: StepOf<'write' | 'read'>, place: Place, contents: Contents | null): void {
    const { host, region, isRect } = step;
    const memory = this.checkPlace(place, region, isRect);
    this.expectSize(contents, memory, region);
    const end = host.offset + checkedSpan(memory, region, host);
    expect(end <= (this.frame.hostArrays[host.array]?.bytes ?? 0), "reaches outside the host's array");
  }

  /** Between an image and a buffer, the region is the image's, and the buffer has it as a plain range. */
  private checkCopy({ from, to, region, isRect }: StepOf<'copy'>): void {
    const ends = [from, to].map((place) => ({ place, memory: this.expectAlive(place.memory) }));
    const [first, second] = ends.flatMap(({ memory }) => (memory.kind === 'image' ? memory : []));
    expect(!first || !second || first.pixelBytes === second.pixelBytes, 'copies between images of two formats');
    expect(ends.filter(({ memory }) => memory.kind === 'svm').length !== 1, 'copies between two kinds of memory');
    for (const { place, memory } of ends) {
      if (first && memory.kind !== 'image') this.checkPlace(place, [regionBytes(first, region), 1, 1], false);
      else this.checkPlace(place, region, isRect);
    }
  }

  private checkFill({ to, region, hex }: StepOf<'fill'>): void {
    const isImage = this.checkPlace(to, region, false).kind === 'image';
    const bytes = hex.length / 2;
    expect(/^[0-9a-f]*$/.test(hex) && (isImage ? COLOUR_BYTES : PATTERN_BYTES).includes(bytes), 'has no sound pattern');
    expect(isImage || (region[0] % bytes) + (to.origin[0] % bytes) === 0, 'fills a part of its pattern');
  }

  private checkUnmap({ map, given }: StepOf<'unmap'>): void {
    expect(this.openMaps.delete(map), 'has no open map');
    const { from, region, flags } = this.frame.steps[map] as StepOf<'map'>;
    this.expectSize(given, this.expectAlive(from.memory), region);
    expect(!given || flags === 0 || (flags & MAP_WRITES) !== 0, 'writes to a map that is only for reading');
  }
}
