import { CL } from '~/core/opencl-constants';
import type { Api } from './api';
import type { Context } from './context';
import type { Word } from './ffi';
import { readWord } from './memory';
import { check } from './status';

/** Two `size_t[3]` arrays in C memory. */
export interface ImageRegion {
  origin: Word;
  extent: Word;
}

/** The extent's width is in bytes, as are the distances from one row's start to the next. */
interface Rectangle extends ImageRegion {
  bufferPitch: number;
  hostPitch: number;
}

/**
 * An in-order command queue with no properties. Each method is one checked call, so it may sit between two clock reads.
 * `event` is the address at which the driver puts the command's event, or 0 for none.
 */
export class Queue {
  private readonly cl: Api;
  private readonly plainHandle: Word;
  private profilingHandle: Word = 0;
  /** The queue that takes commands now. */
  handle: Word;
  /** Before OpenCL 1.2 a map for writing must also fetch the old contents. */
  private readonly overwrite: number;

  constructor(private readonly context: Context) {
    this.cl = context.cl;
    this.handle = this.plainHandle = context.createQueue(false);
    this.overwrite = context.device.api >= 120 ? CL.MAP_WRITE_INVALIDATE_REGION : CL.MAP_WRITE;
  }

  get profiling(): boolean {
    return this.handle !== this.plainHandle;
  }

  /**
   * Sends the commands of `work` to a profiling queue, after all earlier ones and before all later ones. Take only the
   * device's timestamps there: profiling slows every command, and on Rusticl it waits for the device after each.
   */
  profiled<Value>(work: () => Value): Value {
    if (this.profiling) return work();
    this.finish();
    this.handle = this.profilingHandle ||= this.context.createQueue(true);
    try {
      const value = work();
      this.finish();
      return value;
    } finally {
      this.handle = this.plainHandle;
    }
  }

  write(buffer: Word, blocking: boolean, bytes: number, host: Word, to = 0): void {
    check(
      this.cl.clEnqueueWriteBuffer(this.handle, buffer, +blocking, to, bytes, host, 0, 0, 0),
      'clEnqueueWriteBuffer',
    );
  }

  read(buffer: Word, blocking: boolean, bytes: number, host: Word, event: Word = 0, from = 0): void {
    check(
      this.cl.clEnqueueReadBuffer(this.handle, buffer, +blocking, from, bytes, host, 0, 0, event),
      'clEnqueueReadBuffer',
    );
  }

  moveRectangle(way: 'write' | 'read', buffer: Word, blocking: boolean, rectangle: Rectangle, host: Word): void {
    const name = way === 'write' ? 'clEnqueueWriteBufferRect' : 'clEnqueueReadBufferRect';
    const { origin, extent, bufferPitch, hostPitch } = rectangle;
    check(
      this.cl[name](
        this.handle,
        buffer,
        +blocking,
        origin,
        origin,
        extent,
        bufferPitch,
        0,
        hostPitch,
        0,
        host,
        0,
        0,
        0,
      ),
      name,
    );
  }

  copy(from: Word, to: Word, bytes: number): void {
    check(this.cl.clEnqueueCopyBuffer(this.handle, from, to, 0, 0, bytes, 0, 0, 0), 'clEnqueueCopyBuffer');
  }

  /** This call blocks. */
  writeImage(image: Word, { origin, extent }: ImageRegion, host: Word): void {
    check(
      this.cl.clEnqueueWriteImage(this.handle, image, 1, origin, extent, 0, 0, host, 0, 0, 0),
      'clEnqueueWriteImage',
    );
  }

  /** This call blocks. */
  readImage(image: Word, { origin, extent }: ImageRegion, host: Word): void {
    check(this.cl.clEnqueueReadImage(this.handle, image, 1, origin, extent, 0, 0, host, 0, 0, 0), 'clEnqueueReadImage');
  }

  copyImage(from: Word, to: Word, { origin, extent }: ImageRegion, event: Word): void {
    check(this.cl.clEnqueueCopyImage(this.handle, from, to, origin, origin, extent, 0, 0, event), 'clEnqueueCopyImage');
  }

  /** This call blocks. */
  map(buffer: Word, writing: boolean, bytes: number, event: Word = 0): Word {
    return this.mapWith(buffer, writing ? this.overwrite : CL.MAP_READ, bytes, event);
  }

  /** This call blocks. */
  mapWith(buffer: Word, flags: number, bytes: number, event: Word = 0, from = 0): Word {
    return (
      this.cl.clEnqueueMapBuffer(this.handle, buffer, 1, flags, from, bytes, 0, 0, event, this.context.status) ||
      this.context.fail('clEnqueueMapBuffer')
    );
  }

  unmap(buffer: Word, view: Word, event: Word = 0): void {
    check(this.cl.clEnqueueUnmapMemObject(this.handle, buffer, view, 0, 0, event), 'clEnqueueUnmapMemObject');
  }

  /** This call blocks. */
  mapSvm(address: Word, writing: boolean, bytes: number, event: Word = 0): void {
    const flags = writing ? this.overwrite : CL.MAP_READ;
    check(this.cl.clEnqueueSVMMap(this.handle, 1, flags, address, bytes, 0, 0, event), 'clEnqueueSVMMap');
  }

  unmapSvm(address: Word, event: Word = 0): void {
    check(this.cl.clEnqueueSVMUnmap(this.handle, address, 0, 0, event), 'clEnqueueSVMUnmap');
  }

  fill(buffer: Word, pattern: Word, patternBytes: number, bytes: number, event: Word = 0): void {
    check(
      this.cl.clEnqueueFillBuffer(this.handle, buffer, pattern, patternBytes, 0, bytes, 0, 0, event),
      'clEnqueueFillBuffer',
    );
  }

  fillImage(image: Word, colour: Word, { origin, extent }: ImageRegion): void {
    check(this.cl.clEnqueueFillImage(this.handle, image, colour, origin, extent, 0, 0, 0), 'clEnqueueFillImage');
  }

  fillSvm(address: Word, pattern: Word, patternBytes: number, bytes: number): void {
    check(
      this.cl.clEnqueueSVMMemFill(this.handle, address, pattern, patternBytes, bytes, 0, 0, 0),
      'clEnqueueSVMMemFill',
    );
  }

  /** Launches in one dimension, with the driver's choice of local size. `items` points at the global size. */
  launch(kernel: Word, items: Word, event: Word = 0): void {
    check(this.cl.clEnqueueNDRangeKernel(this.handle, kernel, 1, 0, items, 0, 0, 0, event), 'clEnqueueNDRangeKernel');
  }

  /** Launches likewise, once the command whose event is at `after` is done. It releases that event. */
  launchAfter(kernel: Word, items: Word, after: Word, event: Word = 0): void {
    check(
      this.cl.clEnqueueNDRangeKernel(this.handle, kernel, 1, 0, items, 0, 1, after, event),
      'clEnqueueNDRangeKernel',
    );
    check(this.cl.clReleaseEvent(readWord(after)), 'clReleaseEvent');
  }

  /** `global` and `local` point at `dimensions` sizes each. A `local` of 0 leaves the choice to the driver. */
  launchGrid(kernel: Word, dimensions: number, global: Word, local: Word, event: Word = 0): void {
    check(
      this.cl.clEnqueueNDRangeKernel(this.handle, kernel, dimensions, 0, global, local, 0, 0, event),
      'clEnqueueNDRangeKernel',
    );
  }

  /** Waits for the command whose event is at this address, and releases the event. */
  wait(event: Word): void {
    check(this.cl.clWaitForEvents(1, event), 'clWaitForEvents');
    check(this.cl.clReleaseEvent(readWord(event)), 'clReleaseEvent');
  }

  /** Never rely on a `finish` straight after: that of Mesa 22's Rusticl does not wait for what was already flushed. */
  flush(): void {
    check(this.cl.clFlush(this.handle), 'clFlush');
  }

  finish(): void {
    check(this.cl.clFinish(this.handle), 'clFinish');
  }

  close(): void {
    this.cl.clReleaseCommandQueue(this.plainHandle);
    if (this.profilingHandle) this.cl.clReleaseCommandQueue(this.profilingHandle);
  }
}
