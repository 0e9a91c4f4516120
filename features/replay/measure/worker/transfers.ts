// The calls that move a frame's data. Each has its arguments laid out beforehand, and gives the driver's status.
import type { Memory, Pitches, Triple } from '~/core/session/captured/layout';
import type { StepOf } from '~/core/session/captured/steps';
import type { EntryPoint } from '~/engine/opencl/api';
import { WORD_BYTES, type Word } from '~/engine/opencl/ffi';
import { libc } from '~/engine/opencl/libc';
import { offset, readInt, readWords, words } from '~/engine/opencl/memory';
import { PACKED, type Arena } from './blocks';
import { hostPitches } from './memory';
import type { FrameObjects, Slot } from './objects';

/** An entry point, and its call with a queue, a wait list and a place for the event. */
export type Command = [entry: EntryPoint, enqueue: (queue: Word, count: number, list: Word, event: Word) => number];

/** Where a map left its region in the host's memory. The address is 0 while it is not mapped. */
export interface Mapping {
  address: Word;
  handle: Word;
  pitches: Pitches;
}

/** A read's or a write's place in the host's memory. */
export interface HostSide extends Pitches {
  address: Word;
}

type Place = StepOf<'copy'>['from'];

export class Transfers {
  private readonly zero: Word;

  constructor(
    private readonly objects: FrameObjects,
    private readonly arena: Arena,
  ) {
    this.zero = this.triple([0, 0, 0]);
  }

  move(step: StepOf<'read' | 'write'>, blocking: number, host: HostSide): Command {
    const { cl } = this.objects.context;
    const isRead = step.kind === 'read';
    const place = isRead ? step.from : step.to;
    const { kind, slot, start } = this.at(place);
    const [bytes] = step.region;
    if (kind === 'svm') {
      return [
        'clEnqueueSVMMemcpy',
        (queue, count, list, event) => {
          const address = offset(slot.handle, start);
          return cl.clEnqueueSVMMemcpy(
            queue,
            blocking,
            isRead ? host.address : address,
            isRead ? address : host.address,
            bytes,
            count,
            list,
            event,
          );
        },
      ];
    }
    if (kind !== 'image' && !step.isRect) {
      const entry = isRead ? 'clEnqueueReadBuffer' : 'clEnqueueWriteBuffer';
      const call = cl[entry];
      return [
        entry,
        (queue, count, list, event) =>
          call(queue, slot.handle, blocking, start, bytes, host.address, count, list, event),
      ];
    }
    const [origin, region] = [this.triple(place.origin), this.triple(step.region)];
    if (kind === 'image') {
      const entry = isRead ? 'clEnqueueReadImage' : 'clEnqueueWriteImage';
      return [
        entry,
        (queue, ...events) =>
          cl[entry](
            queue,
            slot.handle,
            blocking,
            origin,
            region,
            host.rowPitch,
            host.slicePitch,
            host.address,
            ...events,
          ),
      ];
    }
    const entry = isRead ? 'clEnqueueReadBufferRect' : 'clEnqueueWriteBufferRect';
    return [
      entry,
      (queue, ...events) =>
        cl[entry](
          queue,
          slot.handle,
          blocking,
          origin,
          this.zero,
          region,
          place.rowPitch,
          place.slicePitch,
          host.rowPitch,
          host.slicePitch,
          host.address,
          ...events,
        ),
    ];
  }

  copy(step: StepOf<'copy'>): Command {
    const { cl } = this.objects.context;
    const [from, to] = [this.at(step.from), this.at(step.to)];
    const [source, target, region] = [
      this.triple(step.from.origin),
      this.triple(step.to.origin),
      this.triple(step.region),
    ];
    const [bytes] = step.region;
    if (from.kind === 'svm') {
      return [
        'clEnqueueSVMMemcpy',
        (queue, ...events) =>
          cl.clEnqueueSVMMemcpy(
            queue,
            0,
            offset(to.slot.handle, to.start),
            offset(from.slot.handle, from.start),
            bytes,
            ...events,
          ),
      ];
    }
    if (from.kind === 'image' && to.kind === 'image') {
      return [
        'clEnqueueCopyImage',
        (queue, ...events) =>
          cl.clEnqueueCopyImage(queue, from.slot.handle, to.slot.handle, source, target, region, ...events),
      ];
    }
    if (from.kind === 'image') {
      return [
        'clEnqueueCopyImageToBuffer',
        (queue, ...events) =>
          cl.clEnqueueCopyImageToBuffer(queue, from.slot.handle, to.slot.handle, source, region, to.start, ...events),
      ];
    }
    if (to.kind === 'image') {
      return [
        'clEnqueueCopyBufferToImage',
        (queue, ...events) =>
          cl.clEnqueueCopyBufferToImage(queue, from.slot.handle, to.slot.handle, from.start, target, region, ...events),
      ];
    }
    if (!step.isRect) {
      return [
        'clEnqueueCopyBuffer',
        (queue, ...events) =>
          cl.clEnqueueCopyBuffer(queue, from.slot.handle, to.slot.handle, from.start, to.start, bytes, ...events),
      ];
    }
    const pitches = [step.from.rowPitch, step.from.slicePitch, step.to.rowPitch, step.to.slicePitch] as const;
    return [
      'clEnqueueCopyBufferRect',
      (queue, ...events) =>
        cl.clEnqueueCopyBufferRect(
          queue,
          from.slot.handle,
          to.slot.handle,
          source,
          target,
          region,
          ...pitches,
          ...events,
        ),
    ];
  }

  fill(step: StepOf<'fill'>): Command {
    const { cl } = this.objects.context;
    const { kind, slot, start } = this.at(step.to);
    const given = Buffer.from(step.hex, 'hex');
    // A driver may read four channels of an image's colour, whatever the image has.
    const pattern = this.arena.put(Buffer.concat([given, Buffer.alloc(16)]));
    if (kind === 'image') {
      const [origin, region] = [this.triple(step.to.origin), this.triple(step.region)];
      return [
        'clEnqueueFillImage',
        (queue, ...events) => cl.clEnqueueFillImage(queue, slot.handle, pattern, origin, region, ...events),
      ];
    }
    const [bytes] = step.region;
    return kind === 'svm'
      ? [
          'clEnqueueSVMMemFill',
          (queue, ...events) =>
            cl.clEnqueueSVMMemFill(queue, offset(slot.handle, start), pattern, given.length, bytes, ...events),
        ]
      : [
          'clEnqueueFillBuffer',
          (queue, ...events) =>
            cl.clEnqueueFillBuffer(queue, slot.handle, pattern, given.length, start, bytes, ...events),
        ];
  }

  map(step: StepOf<'map'>, blocking: number, mapping: Mapping): Command {
    const { cl, status, device } = this.objects.context;
    const { kind, slot, start } = this.at(step.from);
    const [bytes] = step.region;
    // Before OpenCL 1.2 a map for writing must also fetch the old contents.
    const flags = device.api < 120 && step.flags > 3 ? 2 : step.flags;
    const mapped = (address: Word): number => {
      mapping.address = address;
      mapping.handle = slot.handle;
      return address ? 0 : readInt(status);
    };
    if (kind === 'svm') {
      return [
        'clEnqueueSVMMap',
        (queue, ...events) =>
          cl.clEnqueueSVMMap(queue, blocking, flags, offset(slot.handle, start), bytes, ...events) ||
          mapped(offset(slot.handle, start)),
      ];
    }
    if (kind !== 'image') {
      return [
        'clEnqueueMapBuffer',
        (queue, count, list, event) =>
          mapped(cl.clEnqueueMapBuffer(queue, slot.handle, blocking, flags, start, bytes, count, list, event, status)),
      ];
    }
    const [origin, region, pitches] = [this.triple(step.from.origin), this.triple(step.region), this.triple([0, 0, 0])];
    return [
      'clEnqueueMapImage',
      (queue, ...events) => {
        const address = cl.clEnqueueMapImage(
          queue,
          slot.handle,
          blocking,
          flags,
          origin,
          region,
          pitches,
          offset(pitches, WORD_BYTES),
          ...events,
          status,
        );
        const [rowPitch = 0, slicePitch = 0] = readWords(pitches, 2).map(Number);
        mapping.pitches = hostPitches(this.objects.memoryAt(step.from.memory), { rowPitch, slicePitch });
        return mapped(address);
      },
    ];
  }

  unmap(map: StepOf<'map'>, mapping: Mapping): Command {
    const { cl } = this.objects.context;
    const isSvm = this.at(map.from).kind === 'svm';
    return [
      isSvm ? 'clEnqueueSVMUnmap' : 'clEnqueueUnmapMemObject',
      (queue, count, list, event) => {
        const { address, handle } = mapping;
        mapping.address = 0;
        return isSvm
          ? cl.clEnqueueSVMUnmap(queue, address, count, list, event)
          : cl.clEnqueueUnmapMemObject(queue, handle, address, count, list, event);
      },
    ];
  }

  migrate(step: StepOf<'migrate'>): Command {
    const {
      context: { cl },
      slots,
    } = this.objects;
    const moved = step.objects.filter((at) => this.objects.memoryAt(at).kind !== 'svm').map((at) => slots[at]!);
    if (moved.length === 0) return ['clEnqueueMarkerWithWaitList', cl.clEnqueueMarkerWithWaitList];
    const handles = this.arena.put(new Uint8Array(moved.length * WORD_BYTES));
    return [
      'clEnqueueMigrateMemObjects',
      (queue, ...events) => {
        moved.forEach(({ cell }, at) => libc.memcpy(offset(handles, at * WORD_BYTES), cell, WORD_BYTES));
        return cl.clEnqueueMigrateMemObjects(queue, moved.length, handles, step.flags, ...events);
      },
    ];
  }

  private at({ memory, origin }: Place): { kind: Memory['kind']; slot: Slot; start: number } {
    return { kind: this.objects.memoryAt(memory).kind, slot: this.objects.slots[memory]!, start: origin[0] };
  }

  private triple(values: Triple): Word {
    return this.arena.put(words(...values));
  }
}

export function noMapping(): Mapping {
  return { address: 0, handle: 0, pitches: PACKED };
}
