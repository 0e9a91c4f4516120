import { describe, expect, it } from 'vitest';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { NEVER_RETURNED } from '~/core/session/trace/tables';
import { traceAnswer } from '../answer';

const MS = 1e6;
const MIB = 2 ** 20;

/** Plays a frame twenty times. `prepare` gets the program, a kernel and a buffer, and gives the frame. */
function play(prepare, header = {}) {
  const p = new TraceBuilder();
  const frame = prepare(p, p.kernel('slow'), p.buffer(8 * MIB));
  for (let at = 0; at < 20; at++) frame(at);
  return makeTrace(p.build(header)).trace;
}

/** Each part, in milliseconds, to within a fiftieth of the frame. A part that is not named is 0. */
function expectParts({ frames }, expected) {
  for (const [part, ns] of Object.entries(frames.partsNs)) {
    expect(Math.abs(ns - (expected[part] ?? 0) * MS), `${part} is ${ns} ns`).toBeLessThan(frames.medianNs / 50);
  }
}

const estimated = ({ frames }) => [...new Set(frames.estimates.map(({ part }) => part))].sort();
const noted = ({ notes }) => notes.map(({ kind }) => kind);

describe('time spent blocked', () => {
  const WAITS = {
    'a small map': (p, buffer) => p.transfer('Map', buffer, 1000, { bytes: 4096 }),
    'a finish': (p) => p.finish(),
    'an event': (p, _, event) => p.call('clWaitForEvents', p.waitNs(), { events: [event] }),
    'a release': (p) => p.release(p.buffer(64), p.waitNs()),
    'a read on another queue': (p, buffer, event) =>
      p.transfer('Read', buffer, 1000, {
        bytes: 4,
        queue: p.second,
        events: [event],
        notBeforeNs: p.nowNs + p.waitNs(),
      }),
    'a spin': (p, _, event) => {
      for (const untilNs = p.nowNs + p.waitNs(); p.nowNs < untilNs; p.host(1e6))
        p.call('clGetEventInfo', 200, { events: [event] });
      p.call('clGetEventInfo', 200, { events: [event] });
    },
  };
  const waitingIn = (name, timed) =>
    play((p, kernel, buffer) => {
      p.second = p.newQueue();
      return () => (WAITS[name](p, buffer, p.launch(kernel, 200 * MS, { timed })), p.host(20 * MS));
    });

  it.each(Object.keys(WAITS))('in %s is the compute of the kernel that it waits for', (name) => {
    const trace = waitingIn(name, true);
    expectParts(trace, { compute: 200, host: 20 });
    expect(estimated(trace)).toEqual([]);
    expect(traceAnswer(trace)).toMatch(
      /^A frame takes 22\d ms, the median of \d+ frames: 9\d% is compute in kernel slow\.$/,
    );
  });

  it.each(['a small map', 'a finish', 'an event', 'a spin'])('in %s is compute without device times too', (name) => {
    const trace = waitingIn(name, false);
    expectParts(trace, { compute: 200, host: 20 });
    expect(estimated(trace)).toEqual(['compute', 'launch']);
    expect(trace.kernels[0]).toMatchObject({ deviceNs: null, timedLaunches: 0 });
  });

  it('is only the part of a kernel that host work does not hide', () => {
    const trace = play((p, kernel) => () => (p.launch(kernel, 10 * MS), p.host(6 * MS), p.finish()));
    expectParts(trace, { host: 6, compute: 4 });
    expect(trace.kernels[0].perFrameNs).toBe(10 * MS);
  });

  it.each([true, false])('is told apart in a write, a kernel and a read (timed: %s)', (timed) => {
    const trace = play((p, kernel, buffer) => () => {
      p.transfer('Write', buffer, 2 * MS, { timed });
      p.launch(kernel, 3 * MS, { timed });
      p.transfer('Read', buffer, 2 * MS, { timed });
      p.host(MS);
    });
    expectParts(trace, { host: 1, transfer: 4, compute: 3 });
    expect(noted(trace)).toEqual(timed ? [] : ['no-device-times']);
    expect(trace.busy).toEqual(timed ? { totalNs: 140 * MS, perFrameNs: 7 * MS, estimated: false } : null);
  });

  it('in a batch of tiny launches is not called compute without device times', () => {
    const trace = play((p, kernel) => () => {
      for (let at = 0; at < 200; at++) p.launch(kernel, 8000, { timed: false, global: [128] });
      p.finish();
    });
    expectParts(trace, { launch: 1.61 });
    expect(traceAnswer(trace)).toMatch(/: about 100% is launching and running short kernels\.$/);
  });

  it.each(['kernels', 'work sizes'])(
    'is put down to no kernel if several %s share a wait and none is timed',
    (kind) => {
      const trace = play((p, kernel) => {
        const [quick, items] = kind === 'kernels' ? [p.kernel('quick'), 65536] : [kernel, 4096];
        return () => {
          for (let at = 0; at < 3; at++) p.launch(quick, 0.1 * MS, { timed: false, global: [items] });
          p.launch(kernel, 20 * MS, { timed: false, global: [65536] });
          p.finish();
        };
      });
      expectParts(trace, { compute: 20.3 });
      expect(trace.kernels.map(({ waitedPerFrameNs }) => waitedPerFrameNs)).toEqual([0, 0]);
      expect(noted(trace)).toEqual(['no-device-times', 'shared-waits']);
      expect(traceAnswer(trace)).toMatch(/% is compute\.$/);
    },
  );

  it('behind a semaphore is a wait on the host, or else a note says where it went', () => {
    const [timed, untimed] = [true, false].map((timed) =>
      play((p, kernel) => () => {
        p.call('clEnqueueWaitSemaphoresKHR', 1000, { detail: { queue: p.queue } });
        p.launch(kernel, 2 * MS, { timed, notBeforeNs: p.nowNs + 30 * MS });
        p.finish();
      }),
    );
    expectParts(timed, { host: 30, compute: 2 });
    expect(untimed.notes.at(-1).text).toMatch(/semaphore counts as part of the commands that follow/);
  });

  it('goes to the awaited queue where two overlap, and busy time counts the overlap once', () => {
    const trace = play((p, kernel, buffer) => {
      const queue = p.newQueue();
      Object.assign(p, { latencyNs: 0, enqueueNs: 0 });
      return () => {
        p.launch(kernel, 10 * MS);
        p.host(5 * MS);
        p.transfer('Read', buffer, 10 * MS, { queue });
      };
    });
    expectParts(trace, { host: 5, transfer: 10 });
    expect(trace.busy.perFrameNs).toBe(15 * MS);
  });

  it('behind a user event is not launch overhead', () => {
    const trace = play((p, kernel) => () => {
      const events = [p.call('clCreateUserEvent', 500)];
      const opensNs = p.nowNs + 8 * MS;
      p.launch(kernel, MS, { events, notBeforeNs: opensNs + 5000 });
      p.launch(kernel, MS);
      p.finish();
      const { nowNs } = p;
      Object.assign(p, { thread: 1, nowNs: opensNs });
      p.call('clSetUserEventStatus', 500, { events });
      Object.assign(p, { thread: 0, nowNs });
    });
    expectParts(trace, { host: 8, compute: 2 });
    expect(noted(trace)).toEqual(['gated']);
  });

  it.each([
    ['goes on at once', 0, { compute: 10, host: 2 }, ['compute', 'host']],
    ['is still at work', 8 * MS, { host: 20 }, []],
  ])('outside OpenCL is told by a callback, if the program %s', (_, lateNs, parts, estimates) => {
    const trace = play((p, kernel) => () => {
      const events = [p.launch(kernel, 10 * MS)];
      p.call('clSetEventCallback', 500, { events });
      p.call('clFlush', 500, { object: p.queue });
      p.host(p.waitNs() + lateNs);
      p.call('clReleaseEvent', 500, { events });
      p.host(2 * MS);
    });
    expectParts(trace, parts);
    expect(estimated(trace)).toEqual(estimates);
  });

  it('is little of the device time of queued tiny kernels, and a note says why', () => {
    const trace = play((p, kernel) => () => {
      for (let launch = 0; launch < 200; launch++) p.launch(kernel, 5000, { ns: 5500 });
      p.finish();
    });
    expectParts(trace, { launch: 1.1 });
    expect(trace.notes).toEqual([
      { kind: 'tiny-kernels', text: expect.stringMatching(/"slow".* 1 ms of a frame.*Only the [\d.]+ µs/) },
    ]);
  });

  it('in a helping thread counts while the loop waits for that thread', () => {
    const trace = play((p, kernel, buffer) => {
      const queue = p.newQueue();
      return () => {
        p.thread = 1;
        p.transfer('Write', buffer, 3 * MS, { queue });
        p.thread = 0;
        p.launch(kernel, 2 * MS);
        p.finish();
      };
    });
    expectParts(trace, { transfer: 3, compute: 2 });
  });

  it('in a call that never returned is the kernel that hung', () => {
    const p = new TraceBuilder();
    const kernel = p.kernel('hangs');
    p.launch(kernel, MS);
    p.finish();
    p.launch(kernel, MS, { timed: false });
    p.call('clFinish', 1000 * MS, { object: p.queue, status: NEVER_RETURNED });
    const { trace } = makeTrace(p.build({ complete: false }));
    expectParts(trace, { compute: 1000 });
    expect(trace.failures).toEqual([]);
  });
});

describe('sampled commands', () => {
  const BODIES = {
    'each waited for': (p, kernel, timed) => (p.launch(kernel, 4000, { timed }), p.finish()),
    queued: (p, kernel, timed) => p.launch(kernel, 4000, { timed }),
    'run inside the enqueue': (p, kernel, timed) => {
      const queuedNs = p.nowNs;
      const call = p.call('clEnqueueNDRangeKernel', 6000, { object: kernel, detail: { queue: p.queue } });
      if (timed)
        p.add('commands', { call, queuedNs, submitNs: queuedNs, startNs: queuedNs + 1500, endNs: queuedNs + 5500 });
      p.host(3000);
    },
  };

  it.each(Object.keys(BODIES))('split as timed ones do, in frames with none timed too: %s', (name) => {
    const [all, sampled] = [1, 37].map((stride) => {
      let launches = 0;
      return play((p, kernel, buffer) => () => {
        for (let at = 0; at < 10; at++) BODIES[name](p, kernel, launches++ % stride === 0);
        p.transfer('Read', buffer, 1000, { bytes: 4 });
      });
    });
    expect(all.frames.partsNs.compute).toBeGreaterThan(30_000);
    for (const [part, ns] of Object.entries(all.frames.partsNs)) {
      expect(Math.abs(sampled.frames.partsNs[part] - ns), part).toBeLessThan(all.frames.medianNs / 20);
    }
    expect(estimated(sampled)).toEqual(['compute', 'launch']);
    expect(sampled.kernels[0]).toMatchObject({ launches: 200, timedLaunches: 6, estimated: true });
    expect(sampled.kernels[0].meanNs).toBeCloseTo(4000);
  });
});

describe('cost deferred to first use', () => {
  /** A new buffer, a kernel on it, a small read and a release. `use` launches, and gives the call. */
  const anew = (use, after = () => {}) =>
    play((p, kernel) => () => {
      const buffer = p.buffer(64 * MIB, { ns: MS });
      p.argument(kernel, 0, buffer);
      const launch = use(p, kernel);
      after(p, launch, p.transfer('Read', buffer, 1000, { bytes: 4 }));
      p.release(buffer, 2 * MS);
    });
  const fresh = ({ buffers }) => buffers.find(({ bytes }) => bytes === 64 * MIB);

  it.each(
    Object.entries({
      'the kernel': (p, kernel) => p.launch(kernel, 13 * MS),
      'the enqueue': (p, kernel) => p.launch(kernel, 3 * MS, { ns: 10 * MS }),
      'the wait to start': (p, kernel) => p.launch(kernel, 3 * MS, { notBeforeNs: p.nowNs + 10 * MS }),
    }),
  )('in %s is told from a warm launch', (_, cold) => {
    const trace = anew((p, kernel) => (cold(p, kernel), p.finish(), p.launch(kernel, 3 * MS)));
    expectParts(trace, { allocate: 13, compute: 6 });
    expect(estimated(trace)).toContain('allocate');
    expect(fresh(trace)).toMatchObject({ count: 20, createdPerFrame: 1, createNs: 20 * MS, releaseNs: 40 * MS });
    expect(fresh(trace).firstUseNs / 20 / MS).toBeCloseTo(9.8, 0);
  });

  it('is told from page faults and system time where every launch is a first use', () => {
    const totals = { faults: 0, userNs: 0, systemNs: 0 };
    const reading = (p, call, more = {}) => {
      const { faults: faultsBefore, userNs: userBeforeNs, systemNs: systemBeforeNs } = totals;
      for (const name in more) totals[name] += more[name];
      const { faults: faultsAfter, userNs: userAfterNs, systemNs: systemAfterNs } = totals;
      p.add('usage', { call, faultsBefore, userBeforeNs, systemBeforeNs, faultsAfter, userAfterNs, systemAfterNs });
    };
    const trace = anew(
      (p, kernel) => p.launch(kernel, 13 * MS),
      (p, launch, read) => (
        reading(p, launch),
        reading(p, read, { faults: 16384, userNs: 12 * MS, systemNs: 40 * MS })
      ),
    );
    expectParts(trace, { allocate: 13, compute: 3 });
    expect(trace.kernels[0].estimated).toBe(true);
    expect(trace.kernels[0].meanNs / MS).toBeCloseTo(3, 1);
    expect(noted(trace)).toEqual([]);
  });

  it('is told from the work that a launch does before its command is queued', () => {
    const trace = anew(
      (p, kernel) => {
        const queuedNs = p.nowNs + 10 * MS;
        const call = p.launch(kernel, 3 * MS, { ns: 10 * MS, timed: false });
        p.add('commands', { call, queuedNs, submitNs: queuedNs, startNs: queuedNs, endNs: queuedNs + 3 * MS });
        return call;
      },
      (p, launch, read) => (p.add('usage', { call: launch, userAfterNs: 10 * MS }), p.add('usage', { call: read })),
    );
    expectParts(trace, { allocate: 13, compute: 3 });
    expect(noted(trace)).toEqual(['first-use']);
  });

  it.each([
    // Linux's scaling leaves a sliver in any call.
    [50_000, null],
    [MS, 1],
    [10 * MS, 10],
  ])('with no page faults, a tick in one launch and %i ns of system time in the rest is %s ms', (ns, ms) => {
    let launches = 0;
    const trace = anew(
      (p, kernel) => {
        const [queuedNs, startNs] = [p.nowNs, p.nowNs + 10 * MS];
        const call = p.launch(kernel, 3 * MS, { ns: 10 * MS, timed: false });
        p.add('commands', { call, queuedNs, submitNs: queuedNs, startNs, endNs: startNs + 3 * MS });
        return call;
      },
      (p, launch, read) => {
        p.add('usage', { call: launch, systemAfterNs: ++launches === 20 ? 25 * MS : ns });
        p.add('usage', { call: read });
      },
    );
    const { firstUseNs } = fresh(trace);
    // It is the sum over all launches but the kernel's first.
    expect(firstUseNs && Math.round(firstUseNs / 19 / MS)).toBe(ms);
  });

  it('is not made up where the trace cannot tell', () => {
    const trace = anew((p, kernel) => p.launch(kernel, 13 * MS));
    expectParts(trace, { allocate: 3, compute: 13 });
    expect(fresh(trace).firstUseNs).toBeNull();
    expect(estimated(trace)).toEqual(['allocate', 'compute']);
    expect(noted(trace)).toEqual(['first-use']);
  });

  it("leaves out the compiling of a kernel's first launch", () => {
    const trace = play((p, kernel, buffer) => {
      p.argument(kernel, 0, buffer);
      return (frame) => (p.launch(kernel, MS, { notBeforeNs: frame === 0 ? 300 * MS : 0 }), p.finish());
    });
    expect(trace.buffers[0].firstUseNs).toBe(0);
  });
});
