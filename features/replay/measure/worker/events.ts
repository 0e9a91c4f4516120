// The events of a frame's steps, kept in C memory where the driver writes them and wait lists point.
import type { Context } from '~/engine/opencl/context';
import { WORD_BYTES, type Word } from '~/engine/opencl/ffi';
import { libc } from '~/engine/opencl/libc';
import { offset, read, readInt, words } from '~/engine/opencl/memory';
import { check } from '~/engine/opencl/status';
import type { Arena } from './blocks';

const EXECUTION_STATUS = 0x11d3;

/** `gather` copies the events into the list, and must be called before each use. */
export interface WaitList {
  count: number;
  list: Word;
  gather?: () => void;
}

export class StepEvents {
  private readonly places: Map<number, number>;
  private readonly start: Word;
  private readonly all: Uint32Array | BigUint64Array;
  private readonly one = words(0);
  private readonly status: Word;

  constructor(
    private readonly context: Context,
    steps: ReadonlySet<number>,
    private readonly arena: Arena,
  ) {
    this.places = new Map([...steps].map((step, place) => [step, place]));
    this.all = new (WORD_BYTES === 4 ? Uint32Array : BigUint64Array)(steps.size + 1);
    this.start = arena.put(this.all);
    this.status = arena.put(new Int32Array(1));
  }

  /** Gives where a step's event is kept, or 0 if it needs none. */
  cell(step: number): Word {
    const place = this.places.get(step);
    return place === undefined ? 0 : offset(this.start, place * WORD_BYTES);
  }

  at(cell: Word): Word {
    return read(cell, this.one)[0]!;
  }

  listOf(steps: readonly number[]): WaitList {
    const cells = steps.map((step) => this.cell(step));
    if (cells.length < 2) return { count: cells.length, list: cells[0] ?? 0 };
    const list = this.arena.put(new Uint8Array(cells.length * WORD_BYTES));
    const gather = (): void =>
      cells.forEach((cell, at) => libc.memcpy(offset(list, at * WORD_BYTES), cell, WORD_BYTES));
    return { count: cells.length, list, gather };
  }

  hasEnded(step: number): boolean {
    check(
      this.context.cl.clGetEventInfo(this.at(this.cell(step)), EXECUTION_STATUS, 4, this.status, 0),
      'clGetEventInfo',
    );
    return readInt(this.status) <= 0;
  }

  /** Gives one step's event to another, whose own is released. */
  handOver(from: number, to: number): void {
    const old = this.at(this.cell(to));
    if (old) this.context.cl.clReleaseEvent(old);
    libc.memcpy(this.cell(to), this.cell(from), WORD_BYTES);
    libc.memset(this.cell(from), 0, WORD_BYTES);
  }

  /** Releases the events of this step and all later ones. */
  releaseFrom(first: number): void {
    if (this.places.size === 0) return;
    const all = read(this.start, this.all);
    for (const [step, place] of this.places) {
      if (step < first || !all[place]) continue;
      this.context.cl.clReleaseEvent(all[place]);
      all.fill((WORD_BYTES === 4 ? 0 : 0n) as never, place, place + 1);
    }
    libc.copyIn(this.start, all, all.byteLength);
  }
}
