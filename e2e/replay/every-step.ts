// A made-up frame with every kind of object and step.
import { FrameBuilder } from '../support/frames';

const COUNT = 64;
const BYTES = 4 * COUNT;
const [USE_HOST_PTR, COPY_HOST_PTR, HOST_NO_ACCESS] = [1 << 3, 1 << 5, 1 << 9];

const SOURCE = `#include "twice.h"
kernel void sample(read_only image2d_t in, sampler_t how, global int *out, local int *own, global int *none) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  own[get_local_id(0)] = twice(read_imagei(in, how, at).x);
  out[at.y * 4 + at.x] = own[get_local_id(0)];
}`;

export const ramp = (step, count = COUNT) => Int32Array.from({ length: count }, (_, at) => at * step);
const place = (memory, origin = [0, 0, 0], rowPitch = 0) => ({ memory, origin, rowPitch, slicePitch: 0 });

function addImages(frame, rowPitch) {
  const format = { type: 0x10f1, order: 0x10b5, dataType: 0x10d9, pixelBytes: 16, region: [4, 4, 1], parent: null };
  const image = (more = {}) => {
    const memory = { flags: 1, hostAlignment: null, imported: false, contents: null };
    const made = frame.object({ kind: 'image', ...format, rowPitch: 0, slicePitch: 0, ...memory, ...more });
    frame.holds(made, new Uint8Array(BYTES));
    return made;
  };
  const whole = { region: format.region };
  const pitched = image({ flags: 1 | COPY_HOST_PTR, rowPitch, contents: frame.contents(ramp(9)) });
  const [other, flat, sums] = [image(), frame.buffer(BYTES), frame.buffer(BYTES / 4)];
  frame.step({ kind: 'create', object: pitched });
  frame.holds(pitched, ramp(9));
  frame.copy(pitched, other, whole);
  frame.unmap(frame.map(other, 3, whole), ramp(10));
  frame.copy(other, flat, whole);
  frame.read(flat);
  frame.copy(flat, pitched, whole);
  frame.read(pitched, whole);
  frame.fill(other, '07000000'.repeat(4), whole);
  frame.read(other, whole);
  frame.write(other, ramp(11), whole);

  const headers = [{ name: 'twice.h', code: frame.contents('#define twice(x) (2 * (x))\n') }];
  const compiled = frame.program(SOURCE, '', { compiledOnly: true, headers });
  const linked = frame.program('', '', { origin: 'linked', code: null, inputs: [compiled] });
  const sampler = frame.object({ kind: 'sampler', normalized: false, addressing: 0x1131, filter: 0x1140 });
  const kernel = frame.kernel(linked, 'sample');
  const args = [frame.arg(other), frame.arg(sampler), frame.arg(sums), { kind: 'local', bytes: 16 }, { kind: 'null' }];
  frame.launch(kernel, args, { global: [4, 4], local: [4, 1], offset: [0, 0] });
  frame.holds(sums, ramp(88, COUNT / 4));
  frame.read(sums);
  frame.step({ kind: 'release', object: pitched });
}

/** The first two columns of a buffer of 8 by 8 are read into rows with padding, written, and copied. */
function addRectangles(frame) {
  const [grid, other] = [frame.buffer(ramp(1)), frame.buffer(ramp(0))];
  const columns = frame.contents(ramp(1).filter((value) => value % 8 < 2));
  const rect = { region: [8, 8, 1], isRect: true };
  const host = {
    array: frame.hostArrays.push({ bytes: 132, alignment: 4 }) - 1,
    offset: 4,
    rowPitch: 16,
    slicePitch: 0,
  };
  frame.step({ kind: 'read', blocking: true, from: place(grid, [0, 0, 0], 32), ...rect, host, got: columns });
  frame.step({ kind: 'write', blocking: false, to: place(other, [8, 0, 0], 32), ...rect, host, given: columns });
  frame.step({ kind: 'copy', from: place(grid, [0, 0, 0], 32), to: place(other, [0, 0, 0], 32), ...rect });
  frame.holds(
    other,
    ramp(1).map((value) => (value % 8 < 4 ? value - (value & 2) : 0)),
  );
  frame.read(other);
}

function addSvm(frame) {
  const svm = () => frame.buffer(BYTES, { kind: 'svm' });
  const [first, second] = [svm(), svm()];
  frame.write(first, ramp(5));
  frame.addOne(first);
  frame.copy(first, second);
  frame.unmap(frame.map(second, 3), ramp(6));
  frame.read(second);
  frame.fill(first, '2a000000');
  return first;
}

/** One thread waits for a command that only the other's signal lets run. */
function addThreads(frame, buffer) {
  const queue = frame.object({ kind: 'queue', outOfOrder: true });
  const gate = frame.step({ kind: 'user-event' });
  const launch = frame.addOne(buffer, { queue, waitsFor: [gate] });
  const marker = frame.step({ kind: 'marker', queue, waitsFor: [launch, gate] });
  frame.step({ kind: 'barrier', queue });
  frame.step({ kind: 'flush', queue });
  frame.step({ kind: 'wait', waitsFor: [marker] });
  frame.step({ kind: 'signal', event: gate, thread: 1, follows: [gate] });
  frame.read(buffer, { queue });
}

export function everyStep({ hasSvm = true, hasThreads = true, imagePitch = 128 } = {}) {
  const frame = new FrameBuilder();
  const [input, output] = [frame.buffer(BYTES), frame.buffer(BYTES)];
  const hidden = frame.buffer(ramp(2), { flags: 1 | HOST_NO_ACCESS | COPY_HOST_PTR, hostAlignment: 16 });
  const lent = frame.buffer(ramp(3), { flags: 1 | USE_HOST_PTR, hostAlignment: 4096 });
  const part = frame.object({ kind: 'sub-buffer', parent: lent, offset: 128, bytes: 128, flags: 1 });
  frame.fill(output, '01000000');
  frame.begin();

  // One host array is written twice with other bytes, and is then read into.
  const { host } = frame.steps[frame.write(input, ramp(7))];
  frame.scale(input, output, 3);
  frame.read(output, { blocking: false });
  frame.write(input, ramp(8), { host });
  frame.read(input, { host });
  frame.addOne(hidden);
  frame.step({ kind: 'migrate', objects: [hidden, input], flags: 0 });
  for (const object of [lent, part]) frame.step({ kind: 'create', object });
  frame.holds(part, ramp(3).slice(32));
  frame.read(part);
  const map = frame.map(lent, 3, { blocking: false });
  frame.finish();
  frame.unmap(map, ramp(4));
  frame.copy(lent, output);
  for (const object of [part, lent]) frame.step({ kind: 'release', object });
  addRectangles(frame);
  addImages(frame, imagePitch);
  const svm = hasSvm ? [addSvm(frame)] : [];
  frame.finish();
  if (hasThreads) addThreads(frame, input);
  return frame.build({ results: [hidden, output, ...svm] });
}
