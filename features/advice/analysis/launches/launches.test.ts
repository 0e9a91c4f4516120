import { describe, expect, test } from 'vitest';
import { makeDevice, makeSession } from '~/e2e/support/sessions';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { advise } from '../advise';
import { findPatterns } from '../patterns';
import { RULES } from '../list';

const NAMES = ['reuse-buffers', 'batch-launches', 'build-once', 'pack-pixels', 'slow-kernel'];
const LAUNCH_RULES = RULES.filter(({ name }) => NAMES.includes(name));
const [US, MS, MIB] = [1e3, 1e6, 2 ** 20];
const [USE_HOST_PTR, COPY_HOST_PTR] = [8, 32];

/**
 * Traces 30 frames, and gives what one rule says. `setUp` gives the function that plays a frame.
 * `byProxy` gives each variant's metrics, from the benchmark's parameters; without it nothing is measured.
 */
function said(name, setUp, byProxy = undefined, device = {}) {
  const program = new TraceBuilder();
  const frame = setUp(program);
  for (let count = 0; count < 30; count++) frame(count);
  const { trace, data } = makeTrace(program.build({ devices: [makeDevice(device)] }));
  const rules = LAUNCH_RULES.filter((rule) => rule.name === name);
  const session = makeSession({ trace });
  const { patterns, failures, benchmarkIds, requests } = findPatterns(data, session, rules);
  expect(failures).toEqual({});
  const benchmarks = (byProxy ? requests : []).map(({ id, proxy, params, variants }) => {
    const roundsOf = (variant, at) =>
      Object.entries(byProxy(params)[variant]).map(([metric, ns]) => [
        metric,
        Array.from({ length: 9 }, (_, round) => Number(ns) * (1 + 0.004 * Math.sin(round * (2 + at)))),
      ]);
    const rounds = Object.fromEntries(
      variants.map((variant, at) => [variant, Object.fromEntries(roundsOf(variant, at))]),
    );
    return { id, proxy, params, rounds, lacks: {} };
  });
  const advice = { patterns, failures, benchmarkIds, benchmarks, cpus: null, unmeasured: null, durationNs: 0 };
  const { findings, checked } = advise({ ...session, advice }, rules);
  const apis = findings[0]?.evidence.flatMap(({ call }) =>
    call === undefined ? [] : trace.apis[data.calls.api[call]],
  );
  const [finding, pattern, params] = [findings[0], patterns[name], requests[0]?.params];
  return { finding, checked: checked[0], pattern, params, apis, frameNs: trace.frames.medianNs };
}

function expectSaving({ finding, checked }, ns, within = 0.03) {
  expect(finding, checked?.reason).toBeDefined();
  expect(Math.abs(finding.savingNsPerFrame / ns - 1), `${finding.savingNsPerFrame} for ${ns}`).toBeLessThan(within);
  expect(finding.before).not.toBe(finding.after);
}

describe('reuse-buffers', () => {
  const loop =
    ({ flags = 1, createNs = MS, enqueueNs = US, kernelNs = 2 * MS, released = true, address = undefined } = {}) =>
    (program) => {
      const kernel = program.kernel('stamp');
      return (frame) => {
        const buffer = program.buffer(16 * MIB, { ns: createNs, flags, hostAddress: address?.(frame) });
        program.argument(kernel, 0, buffer);
        program.launch(kernel, kernelNs, { ns: enqueueNs });
        program.finish();
        if (released) program.release(buffer, MS);
      };
    };
  const proxyTimes =
    (fresh = {}, kept = {}) =>
    () => {
      const warm = { total: MS, make: 0, send: 0, enqueue: US, use: MS, faults: 0 };
      return { fresh: { ...warm, ...fresh }, kept: { ...warm, ...kept } };
    };

  test('counts the trace’s own create and release, and points at them', () => {
    const result = said('reuse-buffers', loop(), proxyTimes());
    expectSaving(result, 2 * MS);
    expect(result.apis).toEqual(['clCreateBuffer', 'clEnqueueNDRangeKernel', 'clReleaseMemObject']);
  });

  test('finds what hides in the enqueue, even where the proxy’s allocations are cheap', () => {
    expectSaving(said('reuse-buffers', loop({ enqueueNs: 3 * MS }), proxyTimes()), 5 * MS);
  });

  test('takes what hides in the kernel from the proxy, but never more than the kernel took', () => {
    expectSaving(said('reuse-buffers', loop(), proxyTimes({ use: 2 * MS })), 3 * MS);
    expectSaving(said('reuse-buffers', loop(), proxyTimes({ use: 50 * MS })), 4 * MS);
  });

  test('does not charge a program that has no page faults with those of the proxy', () => {
    const quiet = (program) => {
      const [kernel, readings] = [program.kernel('stamp'), { faultsBefore: 70, faultsAfter: 70 }];
      return () => {
        const buffer = program.buffer(16 * MIB);
        program.argument(kernel, 0, buffer);
        program.add('usage', { call: program.launch(kernel, 2 * MS), ...readings });
        program.add('usage', { call: program.finish(), ...readings });
        program.release(buffer);
      };
    };
    const { finding, checked } = said('reuse-buffers', quiet, proxyTimes({ use: 9 * MS, faults: 4096 }), {
      type: 'cpu',
    });
    expect(finding).toBeUndefined();
    expect(checked.reason).toMatch(/under 3%/);
  });

  test('takes the middle of two readings that agree, and on a CPU without page faults promises neither', () => {
    // A launch on kept memory shows the trace how much of the other is deferred: 1 ms.
    const freshAndKept = (program) => {
      const [kernel, kept] = [program.kernel('stamp'), program.buffer(16 * MIB)];
      return () => {
        const buffer = program.buffer(16 * MIB, { ns: MS });
        program.argument(kernel, 0, buffer);
        program.launch(kernel, 3 * MS);
        program.argument(kernel, 0, kept);
        program.launch(kernel, 2 * MS);
        program.finish();
        program.release(buffer, MS);
      };
    };
    expectSaving(said('reuse-buffers', freshAndKept, proxyTimes()), 3 * MS);
    const middle = said('reuse-buffers', freshAndKept, proxyTimes({ use: 2.6 * MS }));
    expectSaving(middle, 3.3 * MS);
    expect(middle.finding.savingRangeNs).toEqual([expect.closeTo(3 * MS, -5), expect.closeTo(3.6 * MS, -5)]);
    const onCpu = said('reuse-buffers', freshAndKept, proxyTimes({ use: 2.6 * MS }), { type: 'cpu' });
    expectSaving(onCpu, 2 * MS);
    expect(onCpu.finding.savingRangeNs[1]).toBeCloseTo(3.6 * MS, -5);
  });

  test.each([true, false])('measures a first write as it was made (blocking: %s)', (blocking) => {
    const { params, pattern } = said('reuse-buffers', (program) => {
      const kernel = program.kernel('stamp');
      return () => {
        const buffer = program.buffer(MIB);
        program.transfer('Write', buffer, MS, { blocking });
        program.argument(kernel, 0, buffer);
        program.launch(kernel, MS);
        program.finish();
        program.release(buffer);
      };
    });
    expect([params.buffers[0].isSentAhead, pattern.sendNs === null]).toEqual([blocking ? undefined : true, !blocking]);
  });

  test('counts the host’s first pass over a new mapping, and a slower read of new memory', () => {
    const staged = (program) => {
      const kernel = program.kernel('stamp');
      return () => {
        const buffer = program.buffer(16 * MIB);
        program.transfer('Map', buffer, US);
        program.host(5 * MS);
        program.enqueue('clEnqueueUnmapMemObject', buffer, US, { queue: program.queue, bytes: 16 * MIB });
        program.argument(kernel, 0, buffer);
        program.launch(kernel, MS);
        program.transfer('Read', buffer, 2 * MS);
        program.release(buffer);
      };
    };
    const result = said('reuse-buffers', staged, proxyTimes({ use: 5 * MS, read: 4 * MS }, { read: 2 * MS }));
    expect(result.params.buffers).toMatchObject([{ firstUse: 'map', isRead: true }]);
    expectSaving(result, 5 * MS);
  });

  test('gives only a bound where the page faults come after the first use', () => {
    const late = (program) => {
      const kernel = program.kernel('stamp');
      let faults = 0;
      const read = (call) => program.add('usage', { call, faultsBefore: faults, faultsAfter: faults });
      return () => {
        const buffer = program.buffer(16 * MIB);
        program.argument(kernel, 0, buffer);
        read(program.launch(kernel, MS));
        read(program.finish());
        program.host(10 * MS);
        faults += 4096;
        read(program.finish());
        program.release(buffer);
      };
    };
    const { finding } = said('reuse-buffers', late, proxyTimes({ use: 9 * MS, faults: 4096 }), { type: 'cpu' });
    expect(finding).toMatchObject({ savingKind: 'bound', verdict: expect.stringContaining('at most') });
  });

  describe('where some frames get new pages and others do not', () => {
    const fitful =
      ({ flags = 1, enqueueNs = US, faultsIn = (frame) => frame % 3 === 0 } = {}) =>
      (program) => {
        const kernel = program.kernel('stamp');
        let faults = 0;
        return (frame) => {
          const buffer = program.buffer(16 * MIB, { ns: MS, flags });
          program.argument(kernel, 0, buffer);
          const call = program.launch(kernel, 2 * MS, { ns: enqueueNs });
          program.add('usage', { call, faultsBefore: faults, faultsAfter: faults });
          if (faultsIn(frame)) faults += 4096;
          program.add('usage', { call: program.finish(), faultsBefore: faults, faultsAfter: faults });
          program.release(buffer);
        };
      };

    test('gives only a bound', () => {
      const { finding } = said('reuse-buffers', fitful(), proxyTimes(), { type: 'cpu' });
      expect(finding.savingKind).toBe('bound');
      expect(finding.evidence.at(-1).text).toMatch(/new pages in only \d+% of the ordinary frames/);
    });

    test('gives only a bound even if the median frame gets them, unless nearly all do', () => {
      const finding = (faultsIn) => said('reuse-buffers', fitful({ faultsIn }), proxyTimes(), { type: 'cpu' }).finding;
      const mostly = finding((frame) => frame % 10 < 7);
      expect(mostly.savingKind).toBe('bound');
      expect(mostly.evidence.at(-1).text).toMatch(/new pages in only 70% of the frames/);
      expect(finding((frame) => frame !== 5).savingKind).toBe('estimate');
    });

    test('keeps the bound above what only the proxy finds', () => {
      const { finding } = said('reuse-buffers', fitful({ enqueueNs: 3 * MS }), proxyTimes(), { type: 'gpu' });
      expect(finding.savingKind).toBe('bound');
      expect(finding.savingNsPerFrame).toBeGreaterThan(3.9 * MS);
    });

    test('claims no allowance for a refill, and nothing unmeasured', () => {
      const copying = fitful({ flags: COPY_HOST_PTR });
      const { evidence } = said('reuse-buffers', copying, proxyTimes({}, { make: MS / 2 })).finding;
      expect(evidence.map(({ text }) => text).join()).toMatch(/given its data, which takes [\d.]+ µs a frame\./);
      expect(said('reuse-buffers', copying).checked.unjudged).toBe(true);
    });
  });

  test('allows for the write that takes the place of COPY_HOST_PTR', () => {
    const copying = loop({ flags: COPY_HOST_PTR, createNs: 4 * MS });
    const result = said('reuse-buffers', copying, proxyTimes({}, { make: 3 * MS }));
    expectSaving(result, 2 * MS);
    expect(result.finding.after).toContain('clEnqueueWriteBuffer');
    expect(said('reuse-buffers', copying, proxyTimes({}, { make: 6 * MS })).checked.reason).toMatch(/would add/);
  });

  test('leaves alone a leak, and a buffer over memory that never comes again', () => {
    expect(said('reuse-buffers', loop({ released: false })).pattern).toBeUndefined();
    const over = (address) => said('reuse-buffers', loop({ flags: USE_HOST_PTR, address })).pattern;
    expect(over((frame) => BigInt(frame + 1) << 24n)).toBeUndefined();
    expect(over((frame) => BigInt((frame % 3) + 1) << 24n)).toBeDefined();
  });

  test('promises nothing of the memory that it leaves out', () => {
    const mixed = (bytes, ns) => (program) => {
      const kernel = program.kernel('stamp');
      return (frame) => {
        const hostAddress = BigInt(frame + 1) << 24n;
        const wrapped = program.buffer(16 * MIB, { ns: 3 * MS, flags: USE_HOST_PTR, hostAddress });
        const own = program.buffer(bytes, { ns });
        [wrapped, own].forEach((memory, index) => program.argument(kernel, index, memory));
        program.launch(kernel, 2 * MS, { ns: 2 * MS });
        program.finish();
        program.release(wrapped, MS);
        program.release(own, ns);
      };
    };
    const small = said('reuse-buffers', mixed(64, US), proxyTimes());
    expect(small.finding).toBeUndefined();
    expect(small.pattern).toMatchObject({ createNs: US, releaseNs: US });
    // Its own create and release, and half of the slow enqueue.
    expectSaving(said('reuse-buffers', mixed(16 * MIB, MS), proxyTimes()), 3 * MS);
  });

  test('promises nothing unmeasured', () => {
    expect(said('reuse-buffers', loop()).checked.unjudged).toBe(true);
  });
});

describe('batch-launches', () => {
  /** Twenty launches and a read. `after` follows each launch. */
  const loop =
    (after, { kernelNs = US, flags = 1, queueFlags = 0, mapped = false } = {}) =>
    (program) => {
      program.queue = program.newQueue(queueFlags);
      const [kernel, buffer] = [program.kernel('add'), program.buffer(512, { flags })];
      program.argument(kernel, 0, buffer);
      if (mapped) program.transfer('Map', buffer, US);
      return () => {
        for (let step = 0; step < 20; step++) after(program, program.launch(kernel, kernelNs), buffer, step);
        program.transfer('Read', buffer, US);
      };
    };
  const finish = (program) => program.finish();
  /** As the builder's device would run it: a wait costs 9 µs, beside the kernel. */
  const proxyTimes = ({ legs, deviceNs, hostNs }) => ({
    waiting: { total: legs * (9 * US + deviceNs + hostNs) },
    batched: { total: 9 * US + deviceNs + hostNs + (legs - 1) * Math.max(deviceNs, hostNs + US) },
  });
  /** What the builder's device really saves. */
  const expectReal = (after, more = {}, between = undefined) => {
    const waiting = (...given) => (after(...given), between?.(given[0]));
    const result = said('batch-launches', loop(waiting, more), proxyTimes);
    expectSaving(result, result.frameNs - said('batch-launches', loop(between ?? (() => {}), more)).frameNs, 0.1);
    return result;
  };

  test('predicts what the fix saves, with clFinish or with events', () => {
    expect(expectReal(finish).apis).toEqual(['clFinish']);
    const onEvent = (program, event) => program.call('clWaitForEvents', program.waitNs(), { events: [event] });
    expect(expectReal(onEvent).finding.before).toContain('clWaitForEvents');
  });

  test('counts the host’s work that could run beside a kernel, also when the proxy is scaled down', () => {
    expectReal(finish, { kernelNs: 100 * US }, (program) => program.host(60 * US));
    const long = expectReal(finish, { kernelNs: 30 * MS }, (program) => program.host(10 * MS));
    expect(long.params.legs * (long.params.tripNs + long.params.hostNs)).toBeLessThan(20 * MS);
  });

  test.each([
    [0, 0.1, 1],
    [0, 1, 3],
    [60 * US, 0.25, 1],
    [60 * US, 2, 0.5],
  ])(
    'is right with %i ns of host work, a stand-in %f times as long and a wait %f times as dear',
    (ns, longer, dearer) => {
      const unlike = ({ legs, deviceNs: tracedNs, hostNs }) => {
        const [deviceNs, waitNs] = [longer * tracedNs, dearer * 9 * US];
        return {
          waiting: { total: legs * (waitNs + deviceNs + hostNs), device: deviceNs },
          batched: { total: waitNs + deviceNs + hostNs + (legs - 1) * Math.max(deviceNs, hostNs) },
        };
      };
      const waiting = loop((program) => (program.finish(), program.host(ns)), { kernelNs: 40 * US });
      expectSaving(said('batch-launches', waiting, unlike), 19 * (9 * US + Math.min(ns, 40 * US)), 0.12);
    },
  );

  test.each([
    [{ type: 'cpu', computeUnits: 2 }, 'bound'],
    [{ type: 'cpu', computeUnits: 8 }, 'bound'],
    [{ type: 'gpu', computeUnits: 2 }, 'estimate'],
  ])('beside a second thread on %o, the figure is a %s', (device, savingKind) => {
    const twoThreads = (program) => {
      const [frame, queue, other] = [loop(finish)(program), program.newQueue(), program.kernel('other')];
      return () => {
        frame();
        program.thread = 1;
        program.launch(other, US, { queue });
        program.thread = 0;
      };
    };
    const { finding, pattern } = said('batch-launches', twoThreads, proxyTimes, device);
    expect(finding).toMatchObject({ savingKind });
    expect(finding.savingNsPerFrame).toBeLessThan(Math.max(...pattern.legsNs) - 0.9 * pattern.waits * US);
  });

  describe('beside a thread that runs the same code', () => {
    const twoThreads =
      (waitsEach, items = [1024, 1024]) =>
      (program) => {
        const [kernel, buffer, fromNs] = [program.kernel('add'), program.buffer(512), program.nowNs];
        const queues = [program.queue, program.newQueue()];
        const clocks = [fromNs + 10 * US, fromNs + 13 * US];
        return () =>
          queues.forEach((queue, thread) => {
            Object.assign(program, { thread, nowNs: clocks[thread] });
            for (let step = 0; step < 20; step++) {
              program.launch(kernel, 10 * US, { queue, global: [items[thread]] });
              if (thread === 0 || waitsEach) program.finish(queue);
              else program.host(12 * US);
            }
            program.transfer('Read', buffer, US, { queue });
            clocks[thread] = program.nowNs;
          });
      };

    test('measures it too, and gives an estimate for the change in both', () => {
      const result = said('batch-launches', twoThreads(true), proxyTimes);
      expect(result.params.twins).toBe(1);
      expect(result.finding.savingKind).toBe('estimate');
      expectSaving(result, 19 * 9 * US, 0.15);
      expect(result.finding.evidence.at(-1).text).toContain('2 threads launch these kernels');
    });

    test('keeps to a bound on a CPU device, where the proxy runs alone', () => {
      const { finding, params } = said('batch-launches', twoThreads(true), proxyTimes, { type: 'cpu' });
      expect([finding.savingKind, params.twins]).toEqual(['bound', undefined]);
    });

    test('keeps to a bound where the proxy is far quicker than the trace', () => {
      const quick = ({ legs }) => ({ waiting: { total: legs * 4 * US }, batched: { total: legs * US } });
      const { finding } = said('batch-launches', twoThreads(true), quick, { type: 'gpu' });
      expect(finding.savingKind).toBe('bound');
      expect(finding.evidence.at(-1).text).toContain('other threads’ kernels');
    });

    test.each([
      ['never waits', twoThreads(false)],
      ['has far more work-items', twoThreads(true, [256, 16384])],
    ])('does not take a thread that %s for an identical one', (_, program) => {
      const { params, pattern } = said('batch-launches', program, proxyTimes);
      expect([pattern.rivals, params.twins]).toEqual([1, undefined]);
    });
  });

  test('saves no more than the traced waits took, though the proxy’s stamps leave its own no time', () => {
    const blurred = ({ legs, deviceNs }) => ({
      waiting: { total: legs * (9 * US + deviceNs), device: 9 * US + deviceNs },
      batched: { total: 9 * US + legs * deviceNs },
    });
    expectSaving(said('batch-launches', loop(finish, { kernelNs: 40 * US }), blurred), 19 * 9 * US, 0.12);
  });

  test('says that it would not help between long kernels', () => {
    expect(said('batch-launches', loop(finish, { kernelNs: 30 * MS }), proxyTimes).checked.reason).toMatch(
      /under 3%|noise/,
    );
  });

  test.each([
    ['is batched', () => {}, {}],
    ['reads each result', (program, _, buffer) => (program.finish(), program.transfer('Read', buffer, US)), {}],
    [
      'waits for a read',
      (program, _, buffer) => (program.transfer('Read', buffer, US, { blocking: false }), program.finish()),
      {},
    ],
    [
      'waits for a write',
      (program, _, buffer) => (program.transfer('Write', buffer, US, { blocking: false }), program.finish()),
      {},
    ],
    ['times each kernel', (program) => (program.finish(), program.call('clGetEventProfilingInfo', 100)), {}],
    [
      'waits on an earlier event',
      (program, event) => program.call('clWaitForEvents', 200, { events: [event - 2] }),
      {},
    ],
    ['shares its own memory', finish, { flags: USE_HOST_PTR }],
    ['keeps the buffer mapped', finish, { mapped: true }],
    ['has a queue out of order', finish, { queueFlags: 1 }],
  ])('leaves alone a program that %s', (_, after, more) => {
    expect(said('batch-launches', loop(after, more)).pattern).toBeUndefined();
  });

  test('keeps the wait that orders two queues', () => {
    const twoQueues = (program) => {
      const [kernel, queues] = [program.kernel('add'), [program.queue, program.newQueue()]];
      return () => queues.forEach((queue) => (program.launch(kernel, US, { queue }), program.finish(queue)));
    };
    expect(said('batch-launches', twoQueues).pattern).toBeUndefined();
  });

  test('keeps a wait whose memory another queue uses later', () => {
    const reading = (name) => (program) => {
      const [second, x] = [program.newQueue(), program.buffer(512)];
      const view = program.create('clCreateSubBuffer', 'buffer', US, { bytes: 64, parent: x });
      const memory = { x, view, y: program.buffer(512) };
      const [a, b] = [program.kernel('a'), program.kernel('b')];
      program.argument(a, 0, x);
      program.argument(b, 0, program.buffer(512));
      return () => {
        program.launch(a, US);
        program.finish();
        program.launch(b, US);
        program.transfer('Read', memory[name], US, { queue: second });
      };
    };
    expect(said('batch-launches', reading('x')).pattern).toBeUndefined();
    expect(said('batch-launches', reading('view')).pattern).toBeUndefined();
    expect(said('batch-launches', reading('y')).pattern).toBeDefined();
  });

  test.each(['clImportMemoryARM', 'clCreateFromGLBuffer', 'clCreateBufferWithProperties', 'clCreateBuffer'])(
    'keeps the waits on memory from %s, and on views of it, only if it may be external',
    (api) => {
      for (const views of [0, 1, 2]) {
        const stepping = (program) => {
          let memory = program.create(api, 'buffer', US, { bytes: 512 });
          for (let view = 0; view < views; view++)
            memory = program.create('clCreateSubBuffer', 'buffer', US, { bytes: 512, parent: memory });
          const kernel = program.kernel('add');
          program.argument(kernel, 0, memory);
          return () => (program.launch(kernel, US), program.finish());
        };
        expect(said('batch-launches', stepping).pattern === undefined).toBe(api !== 'clCreateBuffer');
      }
    },
  );

  test('looks across frames of one tiny launch, but not of one real kernel', () => {
    const bare = (kernelNs, global) => (program) => {
      const kernel = program.kernel('add');
      return () => (program.launch(kernel, kernelNs, { global }), program.finish());
    };
    expectSaving(said('batch-launches', bare(US, [128]), proxyTimes), 9 * US);
    expect(said('batch-launches', bare(30 * US, [16384])).pattern).toBeUndefined();
  });
});

describe('build-once', () => {
  const loop =
    ({ source = undefined, options = undefined, firstNs = US } = {}) =>
    (program) =>
    (frame) => {
      const facts = { origin: 'source', source: source?.(frame) ?? 'kernel void k() {}' };
      const object = program.create('clCreateProgramWithSource', 'program', 5 * US, { facts });
      program.call('clBuildProgram', 10 * MS, { object, detail: { facts: { options: options?.(frame) ?? '' } } });
      const kernel = program.kernel('k', object);
      program.launch(kernel, 4 * MS, { ns: firstNs });
      program.finish();
      program.release(kernel, US, 'clReleaseKernel');
      program.release(object, MS, 'clReleaseProgram');
    };

  test('counts the build and the release from the trace alone', () => {
    const result = said('build-once', loop());
    expectSaving(result, 11 * MS);
    expect(result.params).toBeUndefined();
    expect(result.apis).toEqual(['clBuildProgram', 'clCreateKernel']);
  });

  test('adds what the first launch takes beyond an ordinary one', () => {
    expectSaving(
      said('build-once', loop({ firstNs: 6 * MS }), () => ({ empty: { total: MS } })),
      16 * MS,
    );
  });

  test('leaves alone a program whose source or options change in more than their values', () => {
    expect(said('build-once', loop({ source: (frame) => `kernel void k() { f${frame}(); }` })).pattern).toBeUndefined();
    expect(said('build-once', loop({ options: (frame) => `-DN${frame}` })).pattern).toBeUndefined();
  });

  test.each([
    [{ options: (frame) => `-D T=float -D N=${frame}` }, /option -D N changes: passing that as an argument/],
    [{ options: (frame) => `-DT=type${frame}` }, /option -DT changes: keeping a program/],
    [{ source: (frame) => `kernel void k() {\n float4 v = ${frame - 9}.5e-3f; }` }, /number in line 2 of its source/],
  ])('names the value that changes', (changing, words) => {
    const { finding } = said('build-once', loop(changing));
    expect(finding.verdict).toMatch(words);
    expect(finding.savingNsPerFrame).toBeCloseTo(11 * MS, -6);
  });

  test('shows no secret among the options that change', () => {
    const { pattern } = said('build-once', loop({ options: (frame) => `-DAPI_KEY=hunter${frame}x` }));
    expect(pattern.change.forms).toEqual(['-DAPI_KEY=***', '-DAPI_KEY=***']);
  });

  test('weighs a queue or a kernel that is made again by what it costs', () => {
    const remaking = (queueNs) => (program) => {
      const built = program.program('kernel void k() {}');
      return () => {
        const queue = program.create('clCreateCommandQueue', 'queue', queueNs, { facts: { device: 0 } });
        program.launch(program.kernel('k', built), 4 * MS, { queue });
        program.finish(queue);
        program.release(queue, US, 'clReleaseCommandQueue');
      };
    };
    expectSaving(said('build-once', remaking(MS)), MS);
    expect(said('build-once', remaking(US)).checked.reason).toMatch(/under 3%/);
  });
});

describe('pack-pixels', () => {
  const loop =
    ({
      kernelNs = 4 * MS,
      order = 0x10b0,
      dataType = 0x10da,
      global = [1920, 1088],
      alsoScaled = false,
      widths = [1920, 1920],
    } = {}) =>
    (program) => {
      const [kernel, scale, bytes] = [program.kernel('plane'), program.kernel('scale'), 1920 * 1080];
      const image = { type: 0x10f1, order, dataType, height: 1080, depth: 0 };
      const [from, to] = widths.map((width) =>
        program.create('clCreateImage', 'image', US, { bytes, facts: { image: { ...image, width } } }),
      );
      [from, to].forEach((memory, index) => program.argument(kernel, index, memory));
      program.argument(scale, 0, to);
      const detail = { queue: program.queue, blocking: 1, bytes };
      return () => {
        program.enqueue('clEnqueueWriteImage', from, MS, detail);
        program.launch(kernel, kernelNs, { global });
        if (alsoScaled) program.launch(scale, MS, { global: [640, 360] });
        program.enqueue('clEnqueueReadImage', to, MS, detail);
      };
    };
  const proxyTimes =
    (kernel, write = MS) =>
    ({ height }) => {
      const sized = (metrics) =>
        Object.fromEntries(Object.entries(metrics).map(([key, ns]) => [key, (Number(ns) * height) / 1080]));
      return {
        single: sized({ total: MS, write: MS, kernel: 4 * MS, read: MS }),
        packed: sized({ total: MS, write, kernel, read: MS }),
      };
    };

  test('promises what the proxy shows, transfers included', () => {
    expectSaving(said('pack-pixels', loop(), proxyTimes(MS)), 3 * MS);
    expectSaving(said('pack-pixels', loop(), proxyTimes(MS, 2 * MS)), 2 * MS);
    expect(said('pack-pixels', loop(), proxyTimes(4 * MS)).finding).toBeUndefined();
  });

  test('takes a small difference between the transfers for luck', () => {
    expect(said('pack-pixels', loop(), proxyTimes(4 * MS, 0.75 * MS)).finding).toBeUndefined();
    expectSaving(said('pack-pixels', loop(), proxyTimes(4 * MS, 0.5 * MS)), 0.5 * MS);
  });

  test('gives the row pitch where the width is no multiple of four', () => {
    const after = (width) => said('pack-pixels', loop({ widths: [width, width] }), proxyTimes(MS)).finding.after;
    expect(after(1918)).toMatch(/from 1918 to 1920 bytes.*row pitch/);
    expect(after(1920)).not.toContain('row pitch');
  });

  test('counts half of what a kernel’s arithmetic may gain, and gives only a bound where that is most of it', () => {
    const light = said('pack-pixels', loop({ kernelNs: 6 * MS }), proxyTimes(MS));
    expectSaving(light, 3.75 * MS);
    expect(light.finding.savingRangeNs.map((ns) => ns / MS)).toEqual([expect.closeTo(3, 1), expect.closeTo(4.5, 1)]);
    const heavy = loop({ kernelNs: 40 * MS });
    expect(said('pack-pixels', heavy, proxyTimes(MS)).finding).toMatchObject({
      savingKind: 'bound',
      aboutNs: expect.closeTo(3 * MS, -6),
    });
    expect(said('pack-pixels', heavy, proxyTimes(4 * MS)).finding).toBeUndefined();
  });

  test.each([
    { order: 0x10b5 },
    { dataType: 0x10de },
    { global: [480, 1080] },
    { alsoScaled: true },
    { widths: [1760, 1920] },
  ])('leaves alone %o', (more) => {
    expect(said('pack-pixels', loop(more)).pattern).toBeUndefined();
  });
});

describe('slow-kernel', () => {
  const loop =
    ({ kernelNs = 10 * MS, hostNs = 0, global = [16384], local = undefined } = {}) =>
    (program) => {
      const kernel = program.kernel('zero\x1b');
      program.argument(kernel, 0, program.buffer(4 * MIB));
      return () => (program.launch(kernel, kernelNs, { global, local }), program.finish(), program.host(hostNs));
    };
  const proxyTimes = (_, fillNs = MS) => ({
    copy: { total: MS + 50 * US },
    empty: { total: 50 * US },
    fill: { total: fillNs },
  });

  test.each([
    [MS, 'helps'],
    [10 * MS, 'does not help'],
    [60 * MS, 'does not help: it takes 60 ms'],
  ])('says that a fill of %i ns %s', (fillNs, outcome) => {
    const { evidence } = said('slow-kernel', loop(), (params) => proxyTimes(params, fillNs)).finding;
    expect(evidence.map(({ text }) => text).join()).toContain(`clEnqueueFillBuffer ${outcome}`);
  });

  test('gives a ceiling, says what it cannot see, and leads to the workbench', () => {
    const result = said('slow-kernel', loop(), proxyTimes);
    expectSaving(result, 9 * MS);
    expect(result.finding).toMatchObject({ savingKind: 'bound', next: { to: 'workbench' } });
    expect(result.finding.verdict).toMatch(/zero\\x1b runs far below .* at most .* perhaps nothing/);
  });

  test('cannot tell for a kernel near the pace of memory, unless it is at that pace or leaves the device idle', () => {
    const checked = (kernelNs) => said('slow-kernel', loop({ kernelNs }), proxyTimes).checked;
    expect(checked(2 * MS)).toMatchObject({
      unjudged: true,
      reason: expect.stringMatching(/up to 1 ms.*clgauge kernel/),
    });
    expect(checked(MS)).not.toHaveProperty('unjudged');
    const verdict = (sizes) => said('slow-kernel', loop({ kernelNs: 2 * MS, ...sizes }), proxyTimes).finding.verdict;
    expect(verdict({ global: [8] })).toContain('only 8 work-items for 4 compute units');
    expect(verdict({ global: [256], local: [256] })).toContain('only 1 work-group');
  });

  test('judges each work size of a kernel by its own launches', () => {
    const twoSizes = (program) => {
      const kernel = program.kernel('zero');
      program.argument(kernel, 0, program.buffer(4 * MIB));
      return () => {
        program.launch(kernel, 10 * MS, { global: [4096] });
        program.launch(kernel, MS, { global: [65536] });
        program.finish();
      };
    };
    const result = said('slow-kernel', twoSizes, proxyTimes);
    expect(result.finding.verdict).toMatch(/^Kernel zero at 4096 runs far below/);
    expectSaving(result, 9 * MS);
  });

  test('is silent on a small part of the frame, and on a kernel no longer than its launch', () => {
    expect(said('slow-kernel', loop({ hostNs: 100 * MS })).pattern).toBeUndefined();
    expect(said('slow-kernel', loop({ kernelNs: 60 * US, global: [8] }), proxyTimes)).toMatchObject({
      finding: undefined,
      checked: undefined,
    });
  });
});

test.each(LAUNCH_RULES.map(({ name }) => name))('%s requests no benchmark for another device’s commands', (name) => {
  const wasteful = (device) => (program) => {
    program.queue = program.create('clCreateCommandQueue', 'queue', US, { facts: { device } });
    const image = { type: 0x10f1, order: 0x10b0, dataType: 0x10da, width: 640, height: 480, depth: 0 };
    const planes = [0, 1].map(() =>
      program.create('clCreateImage', 'image', US, { bytes: 640 * 480, facts: { image } }),
    );
    return () => {
      const [kernel, buffer] = [program.kernel('plane'), program.buffer(MIB)];
      planes.forEach((memory, index) => program.argument(kernel, index, memory));
      program.launch(kernel, 4 * MS, { global: [640, 480], ns: MS });
      program.finish();
      program.launch(kernel, 4 * MS, { global: [640, 480] });
      program.transfer('Read', buffer, US);
      program.release(buffer);
    };
  };
  expect(said(name, wasteful(0)).params).toBeDefined();
  expect(said(name, wasteful(1)).params).toBeUndefined();
});
