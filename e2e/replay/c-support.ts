// Exports, builds and runs C programs, and makes a frame that has every kind of object and step.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { cli } from '../support/cli';
import { pocl } from '../support/drivers';
import { FrameBuilder, int, writeCapturedSession } from '../support/frames';
import { useFolder } from '../support/use-board';

export const STRICT = '-Wall -Wextra -Wpedantic -Werror';

export function shell(command: string, cwd: string, env: object = pocl()) {
  return spawnSync(command, { shell: true, cwd, env: { ...process.env, ...env }, encoding: 'utf8', timeout: 200_000 });
}

/** Gives the folder, in which the program is built as `frame`. */
export async function builtFrom(file: string, flags = STRICT) {
  const folder = join(useFolder(), 'bug report');
  const { status, stderr } = await cli(['report', file, '--format', 'c', '-o', folder]);
  expect(status, stderr).toBe(0);
  expect(shell(`cc ${flags} *.c -lOpenCL -o frame`, folder)).toMatchObject({ stderr: '', status: 0 });
  return folder;
}

export async function savedCapture(capture) {
  const file = join(useFolder(), 'frame.clgauge');
  await writeCapturedSession(file, capture);
  return file;
}

const SOURCE = `#include "my dir/factor.h"
int helper(int value);
kernel void mix_up(global int *data, int add, float half_, local int *scratch, global int *none) {
  scratch[get_local_id(0)] = data[get_global_id(0)];
  data[get_global_id(0)] = helper(scratch[get_local_id(0)]) * FACTOR + add + (half_ != 0.5f) + (none != 0);
}
kernel void sample(read_only image2d_t image, sampler_t sampler, global int *out) {
  out[get_global_id(0)] = read_imagei(image, sampler, (int2)(get_global_id(0) % 4, get_global_id(0) / 4)).x;
}
`;

const COUNT = 16;
const ramp = (first: number, count = COUNT) => Int32Array.from({ length: count }, (_, at) => first + at);
const place = (memory, origin = [0, 0, 0], rowPitch = 0) => ({ memory, origin, rowPitch, slicePitch: 0 });
const mixed = (values, add) => values.map((value) => (value + 1) * 3 + add);

export function everyKind({ hasSvm = true } = {}) {
  const frame = new FrameBuilder();
  const memory = { flags: 1, hostAlignment: null, imported: false, contents: null };
  const host = (bytes, rowPitch = 0) => {
    const array = frame.hostArrays.push({ bytes: bytes + 4, alignment: 64 }) - 1;
    return { array, offset: 4, rowPitch, slicePitch: 0 };
  };
  const transfer = (region, bytes, rowPitch = 0) => ({
    blocking: true,
    region,
    isRect: false,
    host: host(bytes, rowPitch),
  });
  const expectIn = (buffer, values) => (frame.holds(buffer, values), frame.read(buffer));

  const headers = [{ name: 'my dir/factor.h', code: frame.contents('#define FACTOR 3\n') }];
  const inputs = [
    frame.program(SOURCE, '-DUNUSED=1', { compiledOnly: true, headers }),
    frame.program('int helper(int value) { return value + 1; }', '', { compiledOnly: true }),
  ];
  const program = frame.program('', '', { origin: 'linked', code: null, inputs });
  const mix = (data, add, more = {}) => {
    const rest = [int(add), { kind: 'value', hex: '0000003f' }, { kind: 'local', bytes: 16 }, { kind: 'null' }];
    return frame.launch(frame.kernel(program, 'mix_up'), [data, ...rest], { global: [COUNT], local: [4], ...more });
  };
  const other = frame.object({ kind: 'queue', outOfOrder: true });

  // The lead-in changes memory that the host cannot reach, so each run must begin from the captured contents.
  const state = frame.buffer(ramp(5), { flags: 1 | 512 });
  mix(frame.arg(state), 0);
  frame.begin();
  const shared = frame.buffer(ramp(9), { flags: 1 | 8, hostAlignment: 16 });
  frame.step({ kind: 'create', object: shared });
  let values = ramp(9);
  for (const add of [10, 20, 30, 40, 50]) {
    mix(frame.arg(shared), add);
    values = mixed(values, add);
  }
  expectIn(shared, values);
  frame.step({ kind: 'release', object: shared });
  frame.holds(state, mixed(ramp(5), 0));

  const whole = frame.buffer(ramp(0, 512), { flags: 1 | 32 });
  const part = frame.object({ kind: 'sub-buffer', parent: whole, offset: 1024, bytes: 4 * COUNT, flags: 1 });
  const plain = frame.buffer(4 * COUNT);
  frame.holds(part, ramp(256));
  frame.copy(part, plain);
  frame.step({ kind: 'migrate', objects: [plain], flags: 0 });
  frame.read(plain);
  frame.step({ kind: 'release', object: part });

  // Two rows of two integers go into the middle of a square of four, and are copied to its corner.
  frame.fill(plain, '07000000');
  const [middle, square] = [place(plain, [4, 1, 0], 16), [8, 2, 1]];
  frame.step({
    kind: 'write',
    to: middle,
    ...transfer(square, 40, 20),
    isRect: true,
    given: frame.contents(ramp(1, 4)),
  });
  frame.step({ kind: 'copy', from: middle, to: place(whole, [0, 0, 0], 64), region: square, isRect: true });
  const got = frame.contents(ramp(1, 4));
  frame.step({ kind: 'read', from: place(whole, [0, 0, 0], 64), ...transfer(square, 24, 12), isRect: true, got });
  expectIn(plain, Int32Array.of(7, 7, 7, 7, 7, 1, 2, 7, 7, 3, 4, 7, 7, 7, 7, 7));

  const region = [4, 4, 1];
  const format = { kind: 'image', type: 0x10f1, order: 0x10b0, dataType: 0x10d9, pixelBytes: 4, region, slicePitch: 0 };
  const pitched = { flags: 1 | 32, rowPitch: 32, hostAlignment: 64, contents: frame.contents(ramp(100)) };
  const image = frame.object({ ...format, ...memory, parent: null, ...pitched });
  const second = frame.object({ ...format, ...memory, parent: null, rowPitch: 0 });
  const sampler = frame.object({ kind: 'sampler', normalized: false, addressing: 0x1131, filter: 0x1140 });
  const args = [image, sampler, plain].map((object) => frame.arg(object));
  frame.launch(frame.kernel(program, 'sample'), args, { global: [COUNT], local: [4], offset: [0] });
  expectIn(plain, ramp(100));
  frame.step({ kind: 'fill', to: place(second), region, hex: '09000000'.repeat(4) });
  frame.step({ kind: 'read', from: place(second), ...transfer(region, 96, 24), got: frame.contents(ramp(0).fill(9)) });
  frame.step({ kind: 'write', to: place(image), ...transfer(region, 80, 20), given: frame.contents(ramp(200)) });
  frame.step({ kind: 'copy', from: place(image), to: place(second), region, isRect: false });
  const mapped = frame.step({
    kind: 'map',
    blocking: false,
    flags: 3,
    from: place(second),
    region,
    got: frame.contents(ramp(200)),
  });
  frame.step({ kind: 'unmap', map: mapped, given: frame.contents(ramp(300)) });
  frame.step({ kind: 'copy', from: place(second), to: place(plain), region, isRect: false });
  frame.step({ kind: 'copy', from: place(plain), to: place(image), region, isRect: false });
  frame.holds(image, ramp(300));
  frame.unmap(frame.map(plain, 2), ramp(400));

  // This thread waits for a user event, which another signals only later.
  const gate = frame.step({ kind: 'user-event' });
  const marker = frame.step({ kind: 'marker' });
  frame.step({ kind: 'flush' });
  const launch = mix(frame.arg(plain), 1, { queue: other, waitsFor: [gate, marker] });
  frame.step({ kind: 'barrier', queue: other });
  frame.step({ kind: 'wait', waitsFor: [launch] });
  frame.step({ kind: 'signal', event: gate, thread: 1 });
  frame.finish(other);
  frame.holds(plain, mixed(ramp(400), 1));
  frame.map(plain);
  if (!hasSvm) return frame.build({ results: [state, image] });

  const svm = frame.object({ kind: 'svm', bytes: 8 * COUNT, ...memory, contents: frame.contents(ramp(0, 2 * COUNT)) });
  const [half, range] = [place(svm, [4 * COUNT, 0, 0]), [4 * COUNT, 1, 1]];
  mix(frame.arg(svm, 4 * COUNT), 2);
  frame.step({ kind: 'read', from: half, ...transfer(range, 64), got: frame.contents(mixed(ramp(COUNT), 2)) });
  frame.step({ kind: 'write', to: half, ...transfer(range, 64), given: frame.contents(ramp(500)) });
  frame.step({ kind: 'copy', from: half, to: place(svm), region: range, isRect: false });
  frame.step({ kind: 'fill', to: half, region: range, hex: '01000000' });
  const map = frame.step({
    kind: 'map',
    blocking: true,
    flags: 3,
    from: place(svm),
    region: range,
    got: frame.contents(ramp(500)),
  });
  frame.step({ kind: 'unmap', map, given: frame.contents(ramp(600)) });
  frame.holds(svm, Int32Array.from([...ramp(600), ...ramp(0).fill(1)]));
  return frame.build({ results: [state, image, svm] });
}
