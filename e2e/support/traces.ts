// Made-up traces, for testing what reads them. A TraceBuilder plays a program on a device with in-order queues.
import { analyseTrace } from '~/features/trace/analysis';
import { NONE, OBJECT_KINDS, REFERENCES, TRACE_COLUMNS } from '~/core/session/trace/tables';
import { traceSchema } from '~/core/session/trace';
import { makeDevice } from './sessions';

/** A table that grows. A column that a row leaves out is NONE if it refers to a row, else 0. */
class Rows {
  count = 0;
  columns = {};

  constructor(private name) {
    for (const [column, Type] of Object.entries(TRACE_COLUMNS[name])) this.columns[column] = new Type(0);
  }

  /** Makes room for a row, and gives its number. */
  next() {
    if (this.count === this.room) this.grow();
    return this.count++;
  }

  add(values) {
    const row = this.next();
    for (const column in values) if (values[column] !== undefined) this.columns[column][row] = values[column];
    return row;
  }

  table() {
    return Object.fromEntries(Object.entries(this.columns).map(([name, all]) => [name, all.slice(0, this.count)]));
  }

  private room = 0;

  private grow() {
    this.room = Math.max(64, this.room * 2);
    for (const [column, old] of Object.entries(this.columns)) {
      const grown = new old.constructor(this.room);
      if (REFERENCES[this.name][column]) grown.fill(NONE);
      grown.set(old);
      this.columns[column] = grown;
    }
  }
}

/** Every method that makes a call gives its row, or the row of the object that it makes. An event is its call's row. */
export class TraceBuilder {
  /** The clock and the thread of the next call. Set both to play another thread: `build` sorts the calls. */
  nowNs = 0;
  thread = 0;
  /** From the end of an enqueue to its start on an idle device, and from the device's end to the end of a wait. */
  latencyNs = 5000;
  wakeNs = 3000;
  /** What an enqueue costs the host. */
  enqueueNs = 1000;

  private rows = Object.fromEntries(Object.keys(TRACE_COLUMNS).map((name) => [name, new Rows(name)]));
  private apis = new Map();
  private texts = new Map();
  private details = new Map();
  private idleAtNs = new Map();
  private threads = 1;

  /** The queue that commands go to unless they name another. */
  queue;

  constructor() {
    this.create('clCreateContext', 'context', 50_000);
    this.queue = this.newQueue();
  }

  /** Whether gaps are read, as they are from the first `sleep` on. */
  readsGaps = false;
  private gaps = new Map();

  /** The thread works. */
  host(ns) {
    this.sleep(ns, 'workingNs', this.readsGaps);
  }

  /** The thread sleeps. `how` may also be "helpedNs", "descheduledNs" or "tracerNs". */
  sleep(ns, how = 'sleepingNs', readsGaps = true) {
    this.nowNs += ns;
    this.readsGaps = readsGaps;
    if (!readsGaps) return;
    const gap = this.gaps.get(this.thread) ?? {};
    this.gaps.set(this.thread, { ...gap, [how]: (gap[how] ?? 0) + ns });
  }

  /** `detail` is a row of `details`, as an object with `facts` for its text; reuse one object where speed matters. */
  call(api, ns, { object = NONE, status = 0, detail = undefined, events = undefined } = {}) {
    const row = this.rows.calls.next();
    const calls = this.rows.calls.columns;
    if (!this.apis.has(api)) this.apis.set(api, this.apis.size);
    if (detail && !this.details.has(detail)) {
      const { facts, ...columns } = detail;
      this.details.set(detail, this.rows.details.add({ ...columns, text: this.text(facts) }));
    }
    calls.startNs[row] = this.nowNs;
    calls.durationNs[row] = ns;
    calls.api[row] = this.apis.get(api);
    calls.thread[row] = this.thread;
    calls.status[row] = status;
    calls.object[row] = object;
    calls.detail[row] = detail ? this.details.get(detail) : NONE;
    if (this.readsGaps && this.gaps.has(this.thread)) {
      this.add('gaps', { ...this.gaps.get(this.thread), workingNs: undefined, call: row });
      this.gaps.delete(this.thread);
    }
    if (events) for (const madeBy of events) this.add('events', { call: row, madeBy });
    this.threads = Math.max(this.threads, this.thread + 1);
    this.nowNs += ns;
    return row;
  }

  markFrame() {
    this.threads = Math.max(this.threads, this.thread + 1);
    return this.add('marks', { startNs: this.nowNs, thread: this.thread });
  }

  markRange(name, body) {
    const [mark, startNs] = [this.markFrame(), this.nowNs];
    body();
    this.rows.marks.columns.name[mark] = this.text({ range: name });
    this.rows.marks.columns.durationNs[mark] = this.nowNs - startNs;
  }

  /** A row of any table, as given. */
  add(table, values) {
    return this.rows[table].add(values);
  }

  create(api, kind, ns, { facts = undefined, ...columns } = {}) {
    const object = this.rows.objects.count;
    const createdBy = this.call(api, ns, { object });
    const handle = BigInt(0x1000 + 64 * object);
    return this.add('objects', {
      kind: OBJECT_KINDS.indexOf(kind),
      handle,
      createdBy,
      text: this.text(facts),
      ...columns,
    });
  }

  newQueue(flags = 0) {
    return this.create('clCreateCommandQueue', 'queue', 20_000, { flags, facts: { device: 0 } });
  }

  /** With no source, it comes from a binary. */
  program(source = null, buildNs = 1e6) {
    const [api, facts] = source
      ? ['clCreateProgramWithSource', { origin: 'source', source }]
      : ['clCreateProgramWithBinary', { origin: 'binary' }];
    const object = this.create(api, 'program', 5000, { facts });
    this.call('clBuildProgram', buildNs, { object, detail: { facts: { options: '' } } });
    return object;
  }

  kernel(name, program = this.program(`kernel void ${name}(global int *data) { data[get_global_id(0)]++; }`)) {
    return this.create('clCreateKernel', 'kernel', 5000, { parent: program, facts: { name } });
  }

  buffer(bytes, { ns = 2000, flags = 1, hostAddress = 0n } = {}) {
    return this.create('clCreateBuffer', 'buffer', ns, { bytes, flags, hostAddress });
  }

  release(object, ns = 2000, api = 'clReleaseMemObject') {
    return (this.rows.objects.columns.releasedBy[object] = this.call(api, ns, { object }));
  }

  argument(kernel, index, memory) {
    return this.call('clSetKernelArg', 100, { object: kernel, detail: { offset: index, bytes: 8, other: memory } });
  }

  /** A command that runs for `deviceNs`, no sooner than `notBeforeNs`. The call blocks if `detail.blocking`. */
  enqueue(
    api,
    object,
    deviceNs,
    detail,
    { timed = true, events = undefined, notBeforeNs = 0, ns = this.enqueueNs } = {},
  ) {
    const queuedNs = this.nowNs;
    const startNs = Math.max(queuedNs + ns + this.latencyNs, this.idleAtNs.get(detail.queue) ?? 0, notBeforeNs);
    const endNs = startNs + deviceNs;
    this.idleAtNs.set(detail.queue, endNs);
    const call = this.call(api, detail.blocking ? endNs + this.wakeNs - queuedNs : ns, { object, detail, events });
    if (timed) this.add('commands', { call, queuedNs, submitNs: queuedNs + ns, startNs, endNs });
    return call;
  }

  launch(kernel, deviceNs, { queue = this.queue, global = [1024], local = undefined, ...more } = {}) {
    return this.enqueue('clEnqueueNDRangeKernel', kernel, deviceNs, { queue, facts: { global, local } }, more);
  }

  /** `verb` is "Write", "Read", "Map", "Fill" or "Copy". It covers the whole buffer unless `bytes` says less. */
  transfer(verb, buffer, deviceNs, { queue = this.queue, blocking = true, bytes = undefined, ...more } = {}) {
    const detail = { queue, blocking: Number(blocking), bytes: bytes ?? this.rows.objects.columns.bytes[buffer] };
    return this.enqueue(`clEnqueue${verb}Buffer`, buffer, deviceNs, detail, more);
  }

  /** How long a wait for all of a queue's commands would take now. */
  waitNs(queue = this.queue) {
    return Math.max(200, (this.idleAtNs.get(queue) ?? 0) + this.wakeNs - this.nowNs);
  }

  finish(queue = this.queue) {
    return this.call('clFinish', this.waitNs(queue), { object: queue });
  }

  /** The RecordedTrace. `header` replaces keys of its header. */
  build(header = {}) {
    const tables = Object.fromEntries(Object.entries(this.rows).map(([name, rows]) => [name, rows.table()]));
    if (this.threads > 1) sortCalls(tables);
    const { startNs, durationNs } = tables.calls;
    return {
      header: {
        ...{ complete: true, dropped: 0, invalidTimestamps: 0, apis: [...this.apis.keys()] },
        ...{ stoppedBy: null, damaged: 0, profilingRefused: false, loaded: { programs: 1, libraries: 1 } },
        ...{ untraced: [], window: null, untimed: [], unrecorded: [] },
        endNs: startNs.reduce((last, at, call) => Math.max(last, at + durationNs[call]), this.nowNs),
        processes: [{ pid: 100, name: 'app' }],
        threads: Array.from({ length: this.threads }, (_, at) => ({ tid: 100 + at, process: 0, name: 'app' })),
        devices: [makeDevice({ index: -1 })],
        overhead: { perCallNs: 80, totalNs: 80 * startNs.length },
        ...(this.readsGaps && { scheduling: 'exact' }),
        ...header,
      },
      tables: { ...tables, texts: [...this.texts.keys()] },
    };
  }

  private text(facts) {
    if (!facts) return NONE;
    const text = JSON.stringify(facts);
    if (!this.texts.has(text)) this.texts.set(text, this.texts.size);
    return this.texts.get(text);
  }
}

/** Puts a table in order of one column, and gives each old row's new number. */
function sortBy(table, column) {
  const keys = table[column];
  const order = Int32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b] || a - b);
  for (const [name, old] of Object.entries(table)) table[name] = old.map((_, row) => old[order[row]]);
  const moved = new Int32Array(order.length);
  order.forEach((old, row) => (moved[old] = row));
  return moved;
}

function sortCalls(tables) {
  const moved = sortBy(tables.calls, 'startNs');
  for (const [name, references] of Object.entries(REFERENCES)) {
    for (const [column, target] of Object.entries(references)) {
      if (target === 'calls') tables[name][column] = tables[name][column].map((call) => moved[call] ?? NONE);
    }
    if (references.call) sortBy(tables[name], 'call');
  }
}

/** A video loop of about `calls` calls: a frame is host work, a write, 200 tiny launches, a long one and a read. */
export function makeLoopTrace(calls = 5000) {
  const program = new TraceBuilder();
  const [tiny, blur] = [program.kernel('add'), program.kernel('blur')];
  const [input, output] = [program.buffer(2 ** 21), program.buffer(2 ** 21)];
  program.argument(blur, 0, input);
  program.argument(tiny, 0, output);
  const launch = { queue: program.queue, facts: { global: [128] } };
  const argument = { object: tiny, detail: { offset: 1, bytes: 4, value: 7n } };
  const [sampled, untimed] = [{ timed: true }, { timed: false }];
  let seed = 1;
  const about = (ns) => Math.round(ns * (0.9 + (seed = (seed * 48271) % 2147483647) / 2147483647 / 5));
  for (let frame = 0, launches = 0; frame < calls / 403; frame++) {
    program.host(about(frame % 50 === 49 ? 4e6 : 1e6));
    program.transfer('Write', input, about(400_000));
    for (let step = 0; step < 200; step++) {
      program.call('clSetKernelArg', about(100), argument);
      program.enqueue('clEnqueueNDRangeKernel', tiny, about(600), launch, launches++ % 17 === 0 ? sampled : untimed);
      program.host(50);
    }
    program.launch(blur, about(2e6), { global: [1920, 1080], local: [16, 8] });
    program.transfer('Read', output, about(400_000));
  }
  program.release(input);
  return program.build();
}

/** A session's `trace`, and the bulk that goes with it. `more` replaces keys of the former. */
export function makeTrace(recorded = makeLoopTrace(), more = {}) {
  const { summary, frames } = analyseTrace(recorded, { frameKernel: null });
  const settings = {
    ...{ command: ['./app'], folder: null, environment: {} },
    ...{ deviceTimes: 'sampled', frameKernel: null, limitBytes: 2 ** 30 },
  };
  const exit = { code: 0, signal: null };
  const trace = traceSchema.parse({ settings, exit, capture: null, ...recorded.header, ...summary, ...more });
  return { trace, data: { ...recorded.tables, frames } };
}
