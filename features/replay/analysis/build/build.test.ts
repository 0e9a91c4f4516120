import { describe, expect, test } from 'vitest';
import { checkCapture } from '~/core/session/captured/check';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { hashOf } from '~/engine/session-file/hash';
import { captureOf, frameFromTrace } from '.';

const BYTES = 64;
const MS = 1e6;
const filled = (value) => new Uint8Array(BYTES).fill(value);

/** A made-up program whose tracer captures some frames, in which the host's work takes ten times as long. */
class Program extends TraceBuilder {
  frame = 0;
  blur = this.kernel('blur');
  stretch = { kind: 'loop', process: 0, startNs: 0, endNs: 0, calls: new Map(), before: [], after: [], failure: null };
  isCaptured = false;

  work(ns) {
    this.host(this.isCaptured ? 10 * ns : ns);
  }

  noted(call, more) {
    if (this.isCaptured) this.stretch.calls.set(call, { ownBeforeNs: 0, ownAfterNs: 0, ...more });
    return call;
  }

  upload(buffer, more = {}) {
    return this.noted(this.transfer('Write', buffer, 10_000, more), { given: filled(this.frame) });
  }

  download(buffer, more = {}) {
    return this.noted(this.transfer('Read', buffer, 10_000, more), { got: filled(100 + this.frame) });
  }

  /** `value` is what its memory holds, if the tracer reads that back. */
  run(buffer, value = undefined, ns = MS) {
    this.argument(this.blur, 0, buffer);
    const call = this.launch(this.blur, ns);
    if (this.isCaptured && value !== undefined)
      this.stretch.before.push({ object: buffer, call, bytes: filled(value) });
    return call;
  }

  loop(body, [first, last] = [4, 5], frames = 20) {
    for (this.frame = 1; this.frame <= frames; this.frame++) {
      this.isCaptured = this.frame >= first && this.frame <= last;
      if (this.frame === first) this.stretch.startNs = this.nowNs;
      body(this.frame);
      if (this.isCaptured) this.stretch.endNs = this.nowNs - 1;
    }
    return this;
  }

  outcome(header = {}) {
    const recorded = this.build(header);
    const records = {
      limitBytes: 1e9,
      stretches: [this.stretch],
      programs: new Map(),
      samplers: new Map(),
      images: new Map(),
    };
    return captureOf(recorded, makeTrace(recorded).trace, () => records, hashOf);
  }

  captured(header = {}) {
    const outcome = this.outcome(header);
    expect(outcome).toEqual({ capture: expect.anything() });
    const { frame, contents } = outcome.capture;
    const own = frame.steps.slice(frame.firstStep);
    const hostNs = own.reduce((sum, { gapNs }) => sum + gapNs, frame.tailNs);
    const valueOf = (stored) => stored && contents.get(stored.hash)[0];
    return { ...frame, own, hostNs, valueOf, kinds: own.map(({ kind }) => kind).join(' ') };
  }
}

function videoLoop(frames = undefined, more = () => {}) {
  const program = new Program();
  const buffer = program.buffer(BYTES);
  program.buffer(BYTES);
  return program.loop((frame) => {
    program.upload(buffer);
    program.call('clSetKernelArg', 100, {
      object: program.blur,
      detail: { offset: 1, bytes: 4, value: BigInt(frame) },
    });
    program.run(buffer);
    more(program, buffer);
    program.download(buffer);
    program.work(2 * MS);
  }, frames);
}

describe('the frame', () => {
  test('has its own arguments and data, and only the objects that it needs', () => {
    const { number, kinds, own, objects, valueOf, omissions } = videoLoop().captured();
    expect([number, kinds, omissions]).toEqual([5, 'write launch read', []]);
    expect(own[1].args[1]).toEqual({ kind: 'value', hex: '05000000' });
    expect([valueOf(own[0].given), valueOf(own[2].got)]).toEqual([5, 105]);
    expect(objects.map(({ kind }) => kind).sort()).toEqual(['buffer', 'kernel', 'program', 'queue']);
  });

  test('is a typical one, though a longer one was captured too', () => {
    const extra = (program, buffer) =>
      program.frame % 5 === 0 && program.transfer('Fill', buffer, 1000, { blocking: false });
    expect(videoLoop([4, 5], extra).captured()).toMatchObject({ number: 4, kinds: 'write launch read' });
  });

  test('is missing, with the cause, unless it lies wholly before a failure', () => {
    const program = videoLoop();
    const [, read] = program.stretch.calls.keys();
    program.stretch.failure = { cause: 'limit', call: read };
    expect(program.outcome()).toEqual({ cause: 'too-large' });
    program.stretch.failure = { cause: 'limit', call: read + 1 };
    expect(program.captured().number).toBe(4);
    expect(videoLoop([30, 31]).outcome()).toEqual({ cause: 'too-short' });
  });

  test('names what it leaves out, and keeps the order that it gave', () => {
    const native = (program) => program.enqueue('clEnqueueNativeKernel', -1, 1000, { queue: program.queue });
    const { kinds, omissions } = videoLoop([4, 5], native).captured({ unrecorded: ['clEnqueueMagicXYZ'] });
    expect(kinds).toBe('write launch marker read');
    expect(omissions.map(({ what }) => what)).toEqual([
      'a command of the kind NativeKernel',
      'any calls of clEnqueueMagicXYZ',
    ]);
  });
});

test("the host's gaps leave out the tracer's work on each call", () => {
  const program = new Program();
  const buffer = program.buffer(BYTES);
  const frame = () => {
    for (let query = 0; query < 1000; query++) {
      program.host(500);
      program.call('clGetDeviceInfo', 100);
    }
    program.upload(buffer);
    program.run(buffer);
    program.download(buffer);
  };
  program.loop(frame, [4, 5], 120);
  const hostNs = (perCallNs) => program.captured({ overhead: { perCallNs, totalNs: 0 } }).hostNs;
  expect(hostNs(0) - hostNs(200)).toBeCloseTo(200_000, -4);
});

describe('the lead-in', () => {
  test('has the earlier frames that wrote its memory after that was read back', () => {
    const program = new Program();
    const sums = program.buffer(BYTES);
    program.loop((frame) => {
      program.run(sums, frame === 4 ? 44 : undefined);
      program.download(sums);
    });
    const { steps, firstStep, objects, valueOf } = program.captured();
    expect(steps.slice(0, firstStep)).toMatchObject([
      { kind: 'launch', gapNs: 0 },
      { kind: 'read', got: null },
    ]);
    expect(valueOf(objects.find(({ kind }) => kind === 'buffer').contents)).toBe(44);
  });

  test('is empty where each frame has new memory', () => {
    const program = new Program();
    program.loop((frame) => {
      const buffer = program.buffer(BYTES);
      program.run(buffer, frame);
      program.download(buffer);
      program.release(buffer);
    });
    expect(program.captured()).toMatchObject({ number: 5, firstStep: 0, kinds: 'create launch read release' });
  });

  test('has the command of the frame before that a pipeline waits for', () => {
    const program = new Program();
    let previous = [];
    program.loop(() => {
      const buffer = program.buffer(BYTES);
      const launch = program.run(buffer);
      program.call('clWaitForEvents', 1000, { events: previous });
      previous = [launch];
      program.work(2 * MS);
    });
    const { steps, firstStep, own } = program.captured();
    const [awaited] = own.find(({ kind }) => kind === 'wait').waitsFor;
    expect([steps[awaited].kind, awaited < firstStep]).toEqual(['launch', true]);
  });

  test('opens a map that was open before the stretch, without invalidating it', () => {
    const program = new Program();
    const buffer = program.buffer(BYTES);
    const detail = { queue: program.queue, flags: 4, bytes: BYTES, hostAddress: 0x7000n };
    const map = () => program.enqueue('clEnqueueMapBuffer', buffer, 1000, { ...detail, blocking: 1 });
    map();
    program.loop(() => {
      program.markFrame();
      program.enqueue('clEnqueueUnmapMemObject', buffer, 1000, detail);
      program.run(buffer, 9);
      map();
    }, [4, 4]);
    const { steps, kinds } = program.captured();
    expect(kinds).toBe('unmap launch map');
    expect(steps.slice(0, 2)).toMatchObject([
      { kind: 'map', flags: 2 },
      { kind: 'unmap', map: 0 },
    ]);
  });

  test('writes what the host put into shared memory behind its back', () => {
    const program = new Program();
    const [shared, sums] = [program.buffer(BYTES, { flags: 8, hostAddress: 0x7040n }), program.buffer(BYTES)];
    program.loop((frame) => {
      program.argument(program.blur, 1, sums);
      program.run(shared, frame);
      program.download(sums);
    });
    const { steps, firstStep, kinds, objects, valueOf } = program.captured();
    const object = objects.find(({ flags }) => flags === 8);
    expect([kinds, object.hostAlignment]).toEqual(['launch read', 64]);
    expect([valueOf(object.contents), valueOf(steps[firstStep - 1].given)]).toEqual([4, 5]);
  });
});

describe("the host's time", () => {
  /** The time in which an argument is set belongs to the gap. */
  const ARGUMENT_NS = 100;

  test('is that of the frames that were not captured', () => {
    expect(videoLoop().captured().hostNs).toBe(2 * MS + 2 * ARGUMENT_NS);
  });

  test('leaves out pacing and the time that other programs took', () => {
    const program = new Program();
    const buffer = program.buffer(BYTES);
    program.loop(() => {
      program.run(buffer);
      program.download(buffer);
      program.work(2 * MS);
      program.sleep(MS, 'descheduledNs');
      program.sleep(30 * MS);
    });
    expect(program.captured().hostNs).toBeCloseTo(2 * MS, -4);
  });

  test.each([
    [50, 'launch wait read'],
    [1, 'launch read'],
  ])('with %i polls in other frames gives the steps %s', (polls, expected) => {
    const program = new Program();
    const buffer = program.buffer(BYTES);
    program.loop(() => {
      program.markFrame();
      const launch = program.run(buffer);
      for (let poll = 0; poll < (program.isCaptured ? 1 : polls); poll++) {
        program.call('clGetEventInfo', 100, { events: [launch], detail: { flags: 0x11d3 } });
        if (poll < polls - 1) program.work(20_000);
      }
      program.download(buffer);
    });
    expect(program.captured()).toMatchObject({ kinds: expected, hostNs: ARGUMENT_NS });
  });

  test('has a wait where the program slept until a callback', () => {
    const program = new Program();
    const buffer = program.buffer(BYTES);
    program.loop(() => {
      program.markFrame();
      program.call('clSetEventCallback', 100, { events: [program.run(buffer, undefined, 5 * MS)] });
      program.sleep(program.waitNs());
      program.download(buffer);
    });
    const { kinds, hostNs } = program.captured();
    expect([kinds, hostNs]).toEqual(['launch wait read', 100 + ARGUMENT_NS]);
  });
});

test('transfers from one array share it, and no address is kept', () => {
  const program = new Program();
  const buffer = program.buffer(BYTES);
  program.loop(() => {
    for (const hostAddress of [0x7f12_3456_7020n, 0x7f12_3456_7000n, 0x7f12_3456_9008n]) {
      const detail = { queue: program.queue, blocking: 1, bytes: BYTES, hostAddress };
      program.noted(program.enqueue('clEnqueueWriteBuffer', buffer, 1000, detail), { given: filled(1) });
    }
    program.run(buffer);
    program.finish();
  });
  const { own, hostArrays } = program.captured();
  expect(hostArrays).toEqual([
    { bytes: 96, alignment: 4096 },
    { bytes: 64, alignment: 8 },
  ]);
  expect(own.slice(0, 3).map(({ host }) => [host.array, host.offset])).toEqual([
    [0, 32],
    [0, 0],
    [1, 0],
  ]);
});

test('a plain trace gives a sound frame with its arguments, and nothing to compare with', () => {
  const recorded = videoLoop([30, 31]).build();
  const launches = [...recorded.tables.calls.api.keys()].filter((call) =>
    recorded.header.apis[recorded.tables.calls.api[call]].includes('NDRange'),
  );
  const capture = frameFromTrace(recorded, makeTrace(recorded).trace, hashOf, launches[6]);
  checkCapture(capture);
  const args = [{ kind: 'object' }, { hex: '07000000' }];
  expect(capture.frame).toMatchObject({
    number: 7,
    steps: [{ kind: 'write' }, { kind: 'launch', args }, { got: null }],
  });
});
