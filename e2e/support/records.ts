// Made-up records, as the tracer writes them, for testing what decodes them.
import { encodeChunk } from '~/features/trace/analysis/records/chunk';
import { RECORD, TAG } from '~/features/trace/analysis/records/format';

export const ORIGIN = 2n ** 55n;

const APIS = {
  clCreateCommandQueue: 'MAKE_QUEUE',
  clCreateBuffer: 'MAKE_BUFFER',
  clCreateSubBuffer: 'MAKE_BUFFER',
  clImportMemoryARM: 'MAKE_BUFFER',
  clRetainMemObject: 'RETAIN',
  clReleaseMemObject: 'RELEASE',
  clEnqueueFillBuffer: 'COMMAND',
  clEnqueueWriteBuffer: 'COMMAND',
  clEnqueueReadBuffer: 'COMMAND',
  clEnqueueMapBuffer: 'MAP',
  clEnqueueUnmapMemObject: 'UNMAP',
  clCreateProgramWithSource: 'MAKE_PROGRAM',
  clBuildProgram: 'PLAIN',
  clReleaseProgram: 'RELEASE',
  clCreateKernel: 'MAKE_KERNEL',
  clCreateKernelsInProgram: 'MAKE_KERNELS',
  clCloneKernel: 'MAKE_KERNEL',
  clReleaseKernel: 'RELEASE',
  clSetKernelArg: 'SET_ARGUMENT',
  clEnqueueNDRangeKernel: 'COMMAND',
  clFinish: 'WAIT',
  clWaitForEvents: 'WAIT',
  clCreateUserEvent: 'MAKE_EVENT',
  clReleaseEvent: 'PLAIN',
  clGetEventProfilingInfo: 'PLAIN',
  clSVMAlloc: 'MAKE_SVM',
  clSVMFree: 'FREE',
};
export type Api = keyof typeof APIS;
export const API_NAMES = Object.keys(APIS) as Api[];
/** A field is text, bytes, or a list of 64-bit numbers. */
export type Given = Partial<Record<keyof typeof TAG, string | Uint8Array | (number | bigint)[]>>;

const SLOTS = 256;

/** Writes one stream. Like the tracer, it writes arguments once for as long as they keep their slot. */
export class Writer {
  /** The end of the last call. */
  clockNs = 0;
  calls = 0;
  private halves: number[] = [];
  private takenWords = 0;
  private slots = new Map<string, number>();
  private nextSlot = 0;
  private site = 0;
  private enterAfterNs = 0;
  private readonly sites: number[] = [];

  constructor(process = 1, tid = process, { parent = 0, forkedNs = 0 } = {}) {
    const TABLE = Object.entries(APIS)
      .map((row) => `${row.join(' ')}\n`)
      .join('');
    const IDENTITY = [process, 100 + process, parent, parent && ORIGIN + BigInt(forkedNs), 8];
    this.record(RECORD.PROCESS, 0, 0, fields({ IDENTITY, NAME: 'app', TABLE }));
    this.record(RECORD.THREAD, 0, 0, fields({ IDENTITY: [tid], NAME: 'main' }));
    this.record(RECORD.CLOCK, 0, 0, halvesOf([ORIGIN]));
  }

  /** The words that have not been taken. */
  get words(): number {
    return this.halves.length / 2;
  }

  call(api: Api, startNs: number, given: Given, results: Given = {}, durationNs = 5): void {
    this.enter(api, startNs, given);
    this.leave(results, durationNs);
  }

  /** A call soon after the last. */
  next(api: Api, given: Given, results: Given = {}, durationNs = 500): void {
    this.call(api, this.clockNs + 100 + this.enterAfterNs, given, results, durationNs);
    this.enterAfterNs = 0;
  }

  enter(api: Api, startNs: number, given: Given): void {
    const slot = this.slotOf(api, given);
    if ((this.sites[slot] ?? 0) !== this.site) this.head(RECORD.SITE, slot, (this.sites[slot] = this.site), 0);
    this.head(RECORD.ENTER, slot, 0, startNs - this.clockNs);
    this.clockNs = startNs;
    this.calls++;
  }

  leave(results: Given = {}, durationNs = 5): void {
    this.results(results);
    this.head(RECORD.LEAVE, 0, 0, durationNs);
    this.clockNs += durationNs;
  }

  /** The next calls have this stack: addresses in one module, innermost first, and perhaps a script's line. */
  stack(module: string, addresses: number[], line?: number): void {
    this.site = (this.site % 1000) + 1;
    this.record(RECORD.MODULE, 0, 2000, fields({ NAME: module, DIGEST: Uint8Array.of(0xab, 1) }));
    const TABLE = addresses.map((address) => (2000n << 48n) | BigInt(address));
    const script = line && { SOURCES: `${String.fromCharCode(line)}\0\0\0step\0/app.py` };
    this.record(RECORD.STACK, 0, this.site, fields({ TABLE, ...script }));
  }

  /** A call that was made before the window. */
  earlier(api: Api, given: Given, results: Given = {}, references = results.MADE ? 1 : 0): void {
    const slot = this.slotOf(api, given);
    this.results(results);
    this.record(RECORD.EARLIER, slot, 0, [references, 0]);
  }

  mark(kind: number, atNs: number, name = new Uint8Array()): void {
    const padded = new Uint32Array(2 * Math.ceil(name.length / 8));
    new Uint8Array(padded.buffer).set(name);
    this.record(RECORD.MARK, kind, name.length, [...halvesOf([ORIGIN + BigInt(atNs)]), ...padded]);
  }

  /** A note of a capture. */
  note(kind: number, ...numbers: (number | bigint)[]): void {
    this.record(RECORD.CAPTURE, kind, 0, halvesOf(numbers));
  }

  /** Contents of a capture, which are whole words. */
  bulk(number: number, words: number[]): void {
    this.record(RECORD.BULK, 0, 0, halvesOf([number, 8 * words.length, ...words]));
  }

  /** The thread sleeps so long before its next call. */
  sleep(ns: number): void {
    this.record(RECORD.SCHEDULING, 0, 0, []);
    this.record(RECORD.GAP, 1, 0, halvesOf([ns, ns, 0, 0, 0, 0]));
    this.enterAfterNs = ns;
  }

  stamps(ticket: number, seenNs: number, stamps: (number | bigint)[]): void {
    this.record(RECORD.STAMPS, 15, 0, halvesOf([ticket, ORIGIN + BigInt(seenNs), ...stamps]));
  }

  /** The next so many words, as a piece of a chunk. */
  take(stream: number, words = Infinity) {
    const bytes = new Uint8Array(Uint32Array.from(this.halves.splice(0, 2 * words)).buffer);
    const firstWord = this.takenWords;
    this.takenWords += bytes.length / 8;
    return { stream, firstWord, more: this.words > 0, bytes };
  }

  private results(results: Given): void {
    const halves = fields(results);
    if (halves.length > 0) this.record(RECORD.RESULTS, 0, 0, halves);
  }

  private slotOf(api: Api, given: Given): number {
    const halves = fields(given);
    const key = `${api} ${halves.join()}`;
    if (!this.slots.has(key)) {
      if (this.nextSlot === SLOTS) [this.slots, this.nextSlot] = [new Map(), 0];
      this.record(RECORD.ARGUMENTS, this.nextSlot, API_NAMES.indexOf(api), halves);
      this.slots.set(key, this.nextSlot++);
    }
    return this.slots.get(key) as number;
  }

  private head(type: number, slot: number, small: number, large: number): void {
    this.halves.push(type + slot * 2 ** 8 + small * 2 ** 16, large);
  }

  private record(type: number, slot: number, small: number, halves: number[]): void {
    this.head(type, slot, small, halves.length / 2);
    for (const half of halves) this.halves.push(half);
  }
}

function halvesOf(values: (number | bigint)[]): number[] {
  const halves = [];
  for (const value of values) {
    if (typeof value === 'number') halves.push(value >>> 0, Math.floor(value / 2 ** 32));
    else halves.push(Number(value & 0xffffffffn), Number(value >> 32n));
  }
  return halves;
}

function fields(given: Given): number[] {
  let halves: number[] = [];
  for (const [name, value] of Object.entries(given)) {
    const tag = TAG[name as keyof typeof TAG];
    if (Array.isArray(value)) {
      halves.push(tag, value.length * 8, ...halvesOf(value));
      continue;
    }
    const bytes = typeof value === 'string' ? new TextEncoder().encode(value) : value;
    const padded = new Uint32Array(2 * Math.ceil(bytes.length / 8));
    new Uint8Array(padded.buffer).set(bytes);
    halves = halves.concat(tag, bytes.length, Array.from(padded));
  }
  return halves;
}

export const STATUS = {
  ...{ readNs: ORIGIN + 10n ** 12n, dropped: 0, stop: 0 },
  ...{ running: 0, programs: 1, libraries: 1, unreadable: 0 },
};

/** Each chunk takes the next so many words of each stream. `status` replaces keys of theirs. */
export function chunksOf(writers: Writer[], shares = [Infinity], status = {}): Uint8Array[] {
  const chunks: Uint8Array[] = [];
  for (let turn = 0; writers.some(({ words }) => words > 0);) {
    const pieces = writers.map((writer, stream) => writer.take(stream, shares[turn++ % shares.length]));
    chunks.push(encodeChunk({ ...STATUS, ...status }, pieces));
  }
  return chunks;
}
