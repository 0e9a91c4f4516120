// Made-up captured frames. A FrameBuilder keeps what each buffer holds, so that the hashes are those of a true run.
import { capturedFrameSchema } from '~/core/session/captured';
import { withCapture } from '~/core/session/captured/recording';
import { TABLE_NAMES } from '~/core/session/tables';
import { hashOf } from '~/engine/session-file/hash';
import { writeSession } from '~/engine/session-file/write';
import { makeSession } from './sessions';
import { makeLoopTrace, makeTrace } from './traces';

const SOURCE = `kernel void add_one(global int *data) { data[get_global_id(0)] += 1; }
kernel void scale(global const int *in, global int *out, int factor) {
  out[get_global_id(0)] = in[get_global_id(0)] * factor;
}
`;

function bytesOf(data) {
  if (typeof data === 'string') return new TextEncoder().encode(data);
  return new Uint8Array(data.buffer.slice(data.byteOffset, data.byteOffset + data.byteLength));
}

const place = (memory, offset = 0) => ({ memory, origin: [offset, 0, 0], rowPitch: 0, slicePitch: 0 });

export const int = (value) => ({ kind: 'value', hex: Buffer.from(Int32Array.of(value).buffer).toString('hex') });

/** A method gives the number of the object or the step that it adds. `more` replaces keys of that. */
export class FrameBuilder {
  objects = [];
  hostArrays = [];
  steps = [];
  omissions = [];
  stored = new Map();
  /** The thread of the next step. */
  thread = 0;
  /** The queue that commands go to unless they name another. */
  queue = this.object({ kind: 'queue', outOfOrder: false });

  private firstStep = 0;
  private gapNs = 0;
  private held = new Map();
  private ownProgram;

  object(object) {
    return this.objects.push(object) - 1;
  }

  /** Stores a text or a typed array, and gives its reference. */
  contents(data) {
    const bytes = bytesOf(data);
    this.stored.set(hashOf(bytes), bytes);
    return { hash: hashOf(bytes), bytes: bytes.length };
  }

  /** Takes a size, which leaves the contents undefined, or a typed array. */
  buffer(data, more = {}) {
    const contents = typeof data === 'number' ? null : this.contents(data);
    const bytes = contents?.bytes ?? data;
    const buffer = this.object({
      kind: 'buffer',
      bytes,
      flags: 1,
      hostAlignment: null,
      imported: false,
      contents,
      ...more,
    });
    this.holds(buffer, contents ? data : new Uint8Array(bytes));
    return buffer;
  }

  /** Says what a buffer holds now, as after a launch of a test's own kernel. */
  holds(buffer, data) {
    this.held.set(buffer, bytesOf(data));
  }

  program(source, options = '', more = {}) {
    const unlinked = { source: null, compiledOnly: false, headers: [], inputs: [] };
    return this.object({
      kind: 'program',
      origin: 'source',
      code: this.contents(source),
      options,
      ...unlinked,
      ...more,
    });
  }

  kernel(program, name) {
    const known = this.objects.findIndex((each) => each.program === program && each.name === name);
    return known < 0 ? this.object({ kind: 'kernel', program, name }) : known;
  }

  arg(object, offset = 0) {
    return { kind: 'object', object, offset };
  }

  /** The steps so far are the lead-in. */
  begin() {
    this.firstStep = this.steps.length;
  }

  host(ns) {
    this.gapNs += ns;
  }

  step(step) {
    const { thread, gapNs, queue } = this;
    this.gapNs = 0;
    return this.steps.push({ call: this.steps.length, thread, gapNs, follows: [], queue, waitsFor: [], ...step }) - 1;
  }

  launch(kernel, args, more) {
    return this.step({ kind: 'launch', kernel, args, local: null, offset: null, ...more });
  }

  addOne(buffer, more = {}) {
    const values = this.ints(buffer);
    values.forEach((value, at) => (values[at] = value + 1));
    return this.launch(this.ownKernel('add_one'), [this.arg(buffer)], { global: [values.length], ...more });
  }

  scale(from, to, factor, more = {}) {
    this.ints(to).set(this.ints(from).map((value) => Math.imul(value, factor)));
    const args = [this.arg(from), this.arg(to), int(factor)];
    return this.launch(this.ownKernel('scale'), args, { global: [this.ints(from).length], ...more });
  }

  write(buffer, data, more = {}) {
    const given = this.contents(data);
    this.held.get(buffer).set(bytesOf(data));
    return this.step({ kind: 'write', to: place(buffer), ...this.transfer(given.bytes), given, ...more });
  }

  read(buffer, more = {}) {
    const got = this.contents(this.held.get(buffer));
    return this.step({ kind: 'read', from: place(buffer), ...this.transfer(got.bytes), got, ...more });
  }

  copy(from, to, more = {}) {
    this.held.get(to).set(this.held.get(from));
    return this.step({
      kind: 'copy',
      from: place(from),
      to: place(to),
      region: this.whole(from),
      isRect: false,
      ...more,
    });
  }

  fill(buffer, hex, more = {}) {
    Buffer.from(this.held.get(buffer).buffer).fill(hex, 'hex');
    return this.step({ kind: 'fill', to: place(buffer), region: this.whole(buffer), hex, ...more });
  }

  /** The flags are 1 to read and 2 to write. */
  map(buffer, flags = 1, more = {}) {
    const got = flags & 1 ? this.contents(this.held.get(buffer)) : null;
    return this.step({
      kind: 'map',
      blocking: true,
      flags,
      from: place(buffer),
      region: this.whole(buffer),
      got,
      ...more,
    });
  }

  unmap(map, data = null, more = {}) {
    if (data) this.holds(this.steps[map].from.memory, data);
    return this.step({ kind: 'unmap', map, given: data && this.contents(data), ...more });
  }

  finish(queue = this.queue) {
    return this.step({ kind: 'finish', queue });
  }

  /** The `Capture`. `results` lists the buffers whose last contents are to be checked. */
  build({ results = [], ...more } = {}) {
    const { objects, hostArrays, steps, firstStep, omissions, gapNs: tailNs } = this;
    const frame = capturedFrameSchema.parse({
      ...{ number: 5, objects, hostArrays, steps, firstStep, tailNs, omissions },
      results: results.map((memory) => ({ memory, got: this.contents(this.held.get(memory)) })),
      ...more,
    });
    return { frame, contents: new Map(this.stored) };
  }

  private ints(buffer) {
    return new Int32Array(this.held.get(buffer).buffer);
  }

  private whole(buffer) {
    return [this.held.get(buffer).length, 1, 1];
  }

  private ownKernel(name) {
    return this.kernel((this.ownProgram ??= this.program(SOURCE)), name);
  }

  private transfer(bytes) {
    const array = this.hostArrays.push({ bytes, alignment: 64 }) - 1;
    return {
      blocking: true,
      region: [bytes, 1, 1],
      isRect: false,
      host: { array, offset: 0, rowPitch: 0, slicePitch: 0 },
    };
  }
}

/** A write, two launches and a read, of so many integers. */
export function makeFrame(count = 4096) {
  const frame = new FrameBuilder();
  const [input, output] = [frame.buffer(4 * count), frame.buffer(4 * count)];
  frame.write(
    input,
    Int32Array.from({ length: count }, (_, at) => at * 7),
  );
  frame.host(100_000);
  frame.addOne(input);
  frame.scale(input, output, 3);
  frame.read(output);
  return frame.build();
}

/** A trace's recording that holds a capture. The trace is not that of the frame, unless `recorded` is. */
export function capturedRecording(capture = makeFrame(), recorded = makeLoopTrace()) {
  const { trace, data } = makeTrace(recorded);
  const tables = Object.fromEntries(TABLE_NAMES.map((name) => [name, []]));
  const session = { ...makeSession({ trace }), trace };
  return withCapture({ session, tables, trace: data }, capture);
}

export function writeCapturedSession(path, capture = makeFrame(), recorded = makeLoopTrace()) {
  return writeSession(path, capturedRecording(capture, recorded));
}
