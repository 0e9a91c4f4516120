import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FrameBuilder } from '~/e2e/support/frames';
import { checkCapture } from '.';
import { capturedFrameSchema } from '..';

const place = (memory, origin = [0, 0, 0], rowPitch = 0) => ({ memory, origin, rowPitch, slicePitch: 0 });

/** It has each kind of object and of step. `at` gives their numbers by name. */
function soundFrame() {
  const frame = new FrameBuilder();
  const at = { a: frame.buffer(new Int32Array(64)), b: frame.buffer(256), fresh: frame.buffer(256) };
  const memory = { flags: 1, hostAlignment: null, imported: false, contents: null };
  const shape = { type: 0x10f1, order: 0x10b5, dataType: 0x10da, pixelBytes: 4, region: [4, 8, 1] };
  at.part = frame.object({ kind: 'sub-buffer', parent: at.a, offset: 128, bytes: 128, flags: 0 });
  at.image = frame.object({ kind: 'image', ...shape, rowPitch: 32, slicePitch: 0, parent: at.b, ...memory });
  at.svm = frame.object({ kind: 'svm', bytes: 64, ...memory });
  at.sampler = frame.object({ kind: 'sampler', normalized: false, addressing: 0x1131, filter: 0x1140 });
  at.create = frame.step({ kind: 'create', object: at.fresh });
  at.event = frame.step({ kind: 'user-event' });
  at.write = frame.write(at.a, new Int32Array(64).fill(3), { blocking: false, waitsFor: [at.event] });
  at.signal = frame.step({ kind: 'signal', event: at.event });
  at.launch = frame.scale(at.a, at.fresh, 2, { local: [8] });
  at.kernel = frame.steps[at.launch].kernel;
  at.other = frame.launch(at.kernel, [frame.arg(at.svm, 16), frame.arg(at.sampler), frame.arg(at.part)], {
    global: [4],
  });
  at.release = frame.step({ kind: 'release', object: at.fresh });
  at.rect = frame.step({
    kind: 'copy',
    from: place(at.a, [8, 1, 0], 64),
    to: place(at.b),
    region: [56, 3, 1],
    isRect: true,
  });
  at.toImage = frame.step({
    kind: 'copy',
    from: place(at.part),
    to: place(at.image),
    region: [4, 8, 1],
    isRect: false,
  });
  at.fill = frame.fill(at.b, 'ff000000');
  at.map = frame.map(at.a, 3);
  at.unmap = frame.unmap(at.map, new Int32Array(64).fill(5));
  at.wait = frame.step({ kind: 'wait', waitsFor: [at.unmap], thread: 1, follows: [at.unmap] });
  at.read = frame.read(at.a);
  return { capture: frame.build({ results: [at.a] }), at };
}

const { capture, at } = soundFrame();

function checkChanged(change) {
  const frame = structuredClone(capture.frame);
  change(frame);
  checkCapture({ ...capture, frame: capturedFrameSchema.parse(frame) });
  return frame;
}

test('a frame with every kind of object and step passes', () => {
  expect(checkChanged(() => {})).toEqual(capture.frame);
});

test.each([
  ['overruns its parent', ({ objects }) => objects[at.part].offset++],
  ['overruns its parent', ({ objects }) => (objects[at.image].rowPitch = 36)],
  ['comes before its parent', ({ objects }) => (objects[at.part].parent = at.part)],
  ['has pixels of another size', ({ objects }) => (objects[at.image].dataType = 0x10de)],
  ['has contents of another size', ({ objects }) => (objects[at.a].bytes = 512)],
  ['has a name that no kernel can have', ({ objects }) => (objects[at.kernel].name = 'a", system("x')],
  ['is a sampler of no known mode', ({ objects }) => (objects[at.sampler].filter = 7)],
  [
    'before it is made',
    ({ steps }) => steps.push(...steps.splice(at.create, 1, { ...steps[at.create], kind: 'finish', queue: 0 })),
  ],
  ['after its release', ({ steps }) => (steps[at.fill].to.memory = at.fresh)],
  ['after its release', ({ results }) => (results[0].memory = at.fresh)],
  ['which has given no event', ({ steps }) => (steps[at.write].waitsFor = [at.launch])],
  ['which has given no event', ({ steps }) => (steps[at.wait].waitsFor = [at.release])],
  ['follows a later step', ({ steps }) => (steps[at.wait].follows = [at.read])],
  ['never completes a user event', ({ steps }) => Object.assign(steps[at.signal], { kind: 'flush', queue: 0 })],
  ['which is no kernel', ({ steps }) => (steps[at.launch].kernel = at.a)],
  ['which is no memory', ({ steps }) => (steps[at.launch].args[0].object = at.kernel)],
  ['has sizes of different dimensions', ({ steps }) => (steps[at.launch].local = [8, 1])],
  ['outside its memory', ({ steps }) => (steps[at.other].args[0].offset = 65)],
  ['reaches outside its buffer', ({ steps }) => steps[at.rect].from.origin[0]++],
  ['has rows that overlap', ({ steps }) => (steps[at.rect].from.rowPitch = 55)],
  ['reaches outside its buffer', ({ steps }) => steps[at.toImage].from.origin[0]++],
  ['reaches outside its image', ({ steps }) => steps[at.toImage].to.origin[1]++],
  ['has no sound pattern', ({ steps }) => (steps[at.fill].hex = '"); x(")')],
  ["reaches outside the host's array", ({ steps }) => steps[at.read].host.offset++],
  ['has no open map', ({ steps }) => (steps[at.unmap].map = at.fill)],
  ['writes to a map that is only for reading', ({ steps }) => (steps[at.map].flags = 1)],
  ['over an hour', ({ steps }) => (steps[at.read].gapNs = 1e18)],
  ['the frame has no steps', (frame) => (frame.firstStep = frame.steps.length)],
])('a fault is named: %s', (fault, change) => {
  expect(() => checkChanged(change)).toThrow(fault);
});

function numberPaths(value, path = []) {
  if (typeof value === 'number') return [path];
  return Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, each]) =>
    numberPaths(each, [...path, key]),
  );
}

/** Goes through a transfer row by row, as a driver does, and gives the end of the furthest. */
function reach(start, { rowPitch, slicePitch }, rowBytes, [, rows, slices], [x, y, z] = [0, 0, 0]) {
  const row = rowPitch || rowBytes;
  return start + x + (y + rows - 1) * row + (z + slices - 1) * (slicePitch || row * rows) + rowBytes;
}

test('whatever numbers are changed, a frame is refused with its fault or keeps within its memory', () => {
  const number = fc.oneof(fc.nat(20), fc.nat(300), fc.constantFrom(2 ** 31, 2 ** 32, 2 ** 53 - 1));
  const changes = fc.array(fc.tuple(fc.constantFrom(...numberPaths(capture.frame)), number), {
    minLength: 1,
    maxLength: 3,
  });
  const counts = { refused: 0, passed: 0 };
  const property = fc.property(changes, (all) => {
    let frame;
    try {
      frame = checkChanged((changed) => {
        for (const [path, value] of all)
          path.slice(0, -1).reduce((part, key) => part[key], changed)[path.at(-1)] = value;
      });
    } catch (error) {
      counts.refused++;
      if (error.name !== 'ZodError')
        expect(error.message).toMatch(/^(object|step|host array|result|the frame|some contents) /);
      return void expect(error.message).not.toMatch(/undefined|NaN|is not a function/);
    }
    counts.passed++;
    for (const { from, to, region, host, given } of frame.steps.filter((step) => step.region)) {
      const sides = [from, to].filter(Boolean).map((side) => ({ side, object: frame.objects[side.memory] }));
      const rowBytes = region[0] * (sides.find(({ object }) => object.pixelBytes)?.object.pixelBytes ?? 1);
      for (const { side, object } of sides.filter((each) => each.object.kind !== 'image')) {
        expect(reach(0, side, rowBytes, region, side.origin)).toBeLessThanOrEqual(object.bytes);
      }
      if (host)
        expect(reach(host.offset, host, rowBytes, region)).toBeLessThanOrEqual(frame.hostArrays[host.array].bytes);
      if (given) expect(capture.contents.get(given.hash)).toHaveLength(rowBytes * region[1] * region[2]);
    }
  });
  fc.assert(property, { seed: 19, numRuns: 1000 });
  expect(Math.min(counts.refused, counts.passed)).toBeGreaterThan(100);
});
