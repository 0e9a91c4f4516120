// Made-up endless programs, each of which fills another of a trace's tables.
import { encodeChunk } from '~/features/trace/analysis/records/chunk';
import { MARK } from '~/features/trace/analysis/records/marks';
import { STATUS, Writer, type Given } from './records';

const [QUEUE, PROGRAM, KERNEL, BUFFER] = [0x1000, 0x2000, 0x3000, 0x4000];
const LAUNCH = { QUEUE: [QUEUE], OBJECT: [KERNEL], GLOBAL: [1024] };
const SOURCE = 'kernel void add(global int *data, int step) {\n  data[get_global_id(0)] += step;\n}\n';

function int(value: number): Uint8Array {
  return new Uint8Array(Int32Array.of(value).buffer);
}

function set(w: Writer, index: number, VALUE: Uint8Array | number[], kernel = KERNEL): void {
  w.next('clSetKernelArg', {
    OBJECT: [kernel],
    OFFSET: [index],
    BYTES: [Array.isArray(VALUE) ? 8 : VALUE.length],
    VALUE,
  });
}

function launch(w: Writer, timed: boolean, given: Given = {}, results: Given = {}): void {
  const [ticket, startNs] = [w.calls, w.clockNs + 200];
  w.next('clEnqueueNDRangeKernel', { ...LAUNCH, ...given }, { ...results, ...(timed && { TICKET: [ticket] }) });
  if (timed) w.stamps(ticket, w.clockNs, [startNs, startNs + 50, startNs + 100, startNs + 300]);
}

function finish(w: Writer): void {
  w.next('clFinish', { OBJECT: [QUEUE] }, {}, 2000);
}

function range(w: Writer, name: string, body: () => void): void {
  w.mark(MARK.BEGIN, w.clockNs, Buffer.from(name));
  body();
  w.mark(MARK.END, w.clockNs, Buffer.from(name));
}

/** A frame of 200 launches, of which the tracer would time one. */
function frameOf(step: (w: Writer, at: number, timed: boolean) => void) {
  return (w: Writer, frame: number): void => {
    for (let at = 0; at < 200; at++) step(w, frame * 200 + at, at === frame % 200);
    w.next('clEnqueueReadBuffer', { QUEUE: [QUEUE], OBJECT: [BUFFER], BLOCKING: [1], BYTES: [4096] }, {}, 5000);
  };
}

/** Each writes one frame. */
export const RECORD_PROGRAMS: Record<string, (w: Writer, frame: number) => void> = {
  'repeats its calls': frameOf((w, _, timed) => {
    launch(w, timed);
    finish(w);
  }),
  'counts an argument up': frameOf((w, at, timed) => {
    set(w, 1, int(at));
    launch(w, timed);
  }),
  'counts a struct up': frameOf((w, at, timed) => {
    set(w, 1, [at, at, at, at]);
    launch(w, timed);
  }),
  'counts a work size up': frameOf((w, at, timed) => launch(w, timed, { GLOBAL: [at + 1, 2], GLOBAL_OFFSET: [at, 0] })),
  'chains events': frameOf((w, at) => {
    launch(w, true, { WAITS: [0x10000 + 64 * at] }, { EVENT_OUT: [0x10040 + 64 * at] });
    w.next('clReleaseEvent', { EVENT: [0x10000 + 64 * at] });
  }),
  'reads its own stamps': frameOf((w, at) => {
    launch(w, true, {}, { EVENT_OUT: [0x10000] });
    w.next('clWaitForEvents', { WAITS: [0x10000] });
    w.next('clGetEventProfilingInfo', { EVENT: [0x10000], FLAGS: [0x1282] }, { VALUE: [1e12 + at] });
    w.next('clReleaseEvent', { EVENT: [0x10000] });
  }),
  'never repeats a stack': frameOf((w, at, timed) => {
    w.stack('/usr/bin/app', [at, at + 1e6, 7], 1 + (at % 100));
    launch(w, timed);
  }),
  'sleeps in every frame': (w, frame) => {
    if (frame === 0) w.stack('/home/me/app', [1, 2]);
    launch(w, true);
    finish(w);
    w.sleep(1e6);
  },
  'marks every frame': (w) => {
    w.mark(MARK.FRAME, w.clockNs);
    range(w, 'step', () => launch(w, false));
    finish(w);
  },
  'never repeats a range': frameOf((w, at, timed) => range(w, `load ${at}`, () => launch(w, timed))),
  'times every command': frameOf((w) => launch(w, true)),
  'never waits': (w) => launch(w, false),
  'has tiny frames': (w, frame) => {
    w.next('clEnqueueWriteBuffer', { QUEUE: [QUEUE], OBJECT: [BUFFER], BLOCKING: [1], BYTES: [4] });
    if (frame === 0) w.next('clCreateUserEvent', {}, { MADE: [0x10000] });
  },
  'uses many queues': frameOf((w, at, timed) => {
    if (at < 64) w.next('clCreateCommandQueue', { DEVICE: [1] }, { MADE: [QUEUE + 8 * (at + 1)] });
    launch(w, timed, { QUEUE: [QUEUE + 8 * ((at % 64) + 1)] });
  }),
  'makes buffers': (w, frame) => {
    const buffer = 0x10000 + 64 * frame;
    const USAGE = [1, 2, 3, 4, 5, 6].map((each) => each * frame);
    w.next('clCreateBuffer', { FLAGS: [1], BYTES: [2 ** 20 + frame] }, { MADE: [buffer] });
    set(w, 0, [buffer]);
    launch(w, true, {}, { USAGE });
    w.next('clFinish', { OBJECT: [QUEUE] }, { USAGE });
    w.next('clReleaseMemObject', { OBJECT: [buffer] });
  },
  'leaks buffers': frameOf((w, at) => w.next('clCreateBuffer', { BYTES: [64] }, { MADE: [0x10000 + 64 * at] })),
  'makes kernels': frameOf((w, _, timed) => {
    w.next('clCreateKernel', { OTHER: [PROGRAM], NAME: 'add' }, { MADE: [0x10000] });
    set(w, 0, [BUFFER], 0x10000);
    launch(w, timed, { OBJECT: [0x10000] });
    w.next('clReleaseKernel', { OBJECT: [0x10000] });
  }),
  'builds new sources': (w, frame) => {
    w.next('clCreateProgramWithSource', {}, { MADE: [0x10000], SOURCES: `// № ${frame}\n${SOURCE.repeat(50)}` });
    w.next('clBuildProgram', { OBJECT: [0x10000], OPTIONS: `-D FRAME=${frame}` });
    w.next('clCreateKernel', { OTHER: [0x10000], NAME: 'add' }, { MADE: [0x20000] });
    launch(w, true, { OBJECT: [0x20000] });
    finish(w);
    w.next('clReleaseKernel', { OBJECT: [0x20000] });
    w.next('clReleaseProgram', { OBJECT: [0x10000] });
  },
};

/** The program's records without end, a chunk of about so many words at a time, and the calls so far. */
export function* endlessRecords(name: string, words: number) {
  const w = new Writer();
  w.next('clCreateCommandQueue', { DEVICE: [1] }, { MADE: [QUEUE] });
  w.next('clCreateProgramWithSource', {}, { MADE: [PROGRAM], SOURCES: SOURCE });
  w.next('clBuildProgram', { OBJECT: [PROGRAM], OPTIONS: '' });
  w.next('clCreateKernel', { OTHER: [PROGRAM], NAME: 'add' }, { MADE: [KERNEL] });
  w.next('clCreateBuffer', { FLAGS: [1], BYTES: [4096] }, { MADE: [BUFFER] });
  set(w, 0, [BUFFER]);
  for (let frame = 0; ;) {
    while (w.words < words) RECORD_PROGRAMS[name]?.(w, frame++);
    const piece = w.take(0);
    yield { piece, chunk: encodeChunk(STATUS, [piece]), calls: w.calls };
  }
}
