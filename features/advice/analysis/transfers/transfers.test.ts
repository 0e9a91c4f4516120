import { describe, expect, test } from 'vitest';
import { makeDevice, makeSession } from '~/e2e/support/sessions';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { advise } from '../advise';
import { findPatterns } from '../patterns';
import { RULES } from '../list';

const NAMES = [
  'map-instead-of-copy',
  'align-host-pointer',
  'overlap-transfers',
  'needless-round-trip',
  'import-instead-of-copy',
];
const TRANSFER_RULES = RULES.filter(({ name }) => NAMES.includes(name));
const [MS, MIB] = [1e6, 2 ** 20];
const [CAMERA, SCREEN] = [0x10000000n, 0x20000000n];
const [MAP, ALIGN, OVERLAP, TRIP, IMPORT] = TRANSFER_RULES.map(({ name }) => name);

class Program extends TraceBuilder {
  blur = this.kernel('blur');

  move(verb, buffer, ns, hostAddress, { bytes = 4 * MIB, blocking = 1, queue = this.queue, flags = 0 } = {}) {
    return this.enqueue(`clEnqueue${verb}Buffer`, buffer, ns, { queue, blocking, bytes, hostAddress, flags });
  }
}

/** `setUp` gives the function that plays one frame. */
function traced(setUp, header = {}, frames = 30) {
  const program = new Program();
  const frame = setUp(program, program.buffer(4 * MIB), program.buffer(4 * MIB));
  for (let count = 0; count < frames; count++) frame(count);
  const { trace, data } = makeTrace(program.build(header));
  const session = makeSession({ trace });
  const { patterns, failures, benchmarkIds, requests } = findPatterns(data, session, TRANSFER_RULES);
  expect(failures).toEqual({});

  /** `byProxy` gives each variant's metrics in milliseconds. Rounds differ by up to `noise` of them. */
  const judge = (byProxy = {}, noise = 0.005, type = undefined) => {
    const roundsOf = (metrics, at) =>
      Object.fromEntries(
        Object.entries(metrics).map(([metric, ms]) => [
          metric,
          Array.from({ length: 8 }, (_, round) => Number(ms) * MS * (1 + noise * Math.sin(round * (2 + at)))),
        ]),
      );
    const benchmarks = requests
      .filter(({ variants }) => variants.every((variant) => variant in byProxy))
      .map(({ id, proxy, params, variants }) => {
        const rounds = Object.fromEntries(variants.map((variant, at) => [variant, roundsOf(byProxy[variant], at)]));
        return { id, proxy, params, rounds, lacks: {} };
      });
    const advice = { patterns, failures, benchmarkIds, benchmarks, unmeasured: null, durationNs: 0 };
    const devices = [makeDevice({ type: type ?? trace.devices[0]?.type })];
    const { findings, checked } = advise({ ...session, trace: { ...session.trace, devices }, advice }, TRANSFER_RULES);
    return Object.fromEntries([...findings, ...checked].map((said) => [said.rule, said]));
  };
  return { patterns, requests, judge, data };
}

/** A frame of 10 ms: host 2, write 3, kernel 2, read 3. */
const video =
  ({ screen = SCREEN, hostNs = 2 * MS } = {}) =>
  (program, input, output) =>
  () => {
    program.move('Write', input, 3 * MS, CAMERA);
    program.launch(program.blur, 2 * MS);
    program.move('Read', output, 3 * MS, screen);
    program.host(hostNs);
  };

const CYCLE = {
  present: { total: 4.5, host: 1, moving: 3 },
  map: { total: 2.1, host: 1 },
  'map-memcpy': { total: 4.8, host: 1 },
};

describe('map-instead-of-copy', () => {
  test('cites copies of ordinary length, which add up to what the frame spends', () => {
    const uneven = (program, input, output) => (count) => {
      const extraNs = count % 5 === 0 ? MS : count % 5 === 1 ? -MS : 0;
      program.move('Write', input, 3 * MS + extraNs, CAMERA);
      program.launch(program.blur, 2 * MS);
      program.move('Read', output, 3 * MS, SCREEN);
      program.host(2 * MS - extraNs);
    };
    for (const frames of [20, 21, 22, 23, 24, 25]) {
      const { copies } = traced(uneven, {}, frames).patterns[MAP];
      expect((copies[0].ns + copies[1].ns) / MS).toBeCloseTo(6, 1);
    }
  });

  test("takes the share that goes from the proxy, and the copies' time from the trace", () => {
    const { judge, requests, data } = traced(video());
    expect(requests.find(({ proxy }) => proxy === 'cycle').params).toMatchObject({
      buffers: [{ bytes: 4 * MIB, flags: 1, fresh: false }, { bytes: 4 * MIB }],
      passes: [{ sends: [{ by: 'copy', buffer: 0, array: 0 }], fetches: [{ by: 'copy', buffer: 1, array: 1 }] }],
    });
    const finding = judge(CYCLE)[MAP];
    expect(finding).toMatchObject({ savingKind: 'estimate' });
    expect(finding.savingNsPerFrame / MS).toBeCloseTo(4.8, 1);
    expect(finding.savingRangeNs[0] / MS).toBeCloseTo(2.4, 1);
    expect(finding.verdict).toMatch(/8 MiB a frame.* perhaps nothing if the program must still copy/);
    expect(finding.after).toContain('CL_MEM_ALLOC_HOST_PTR');
    expect(data.calls.durationNs[finding.evidence[0].call]).toBeGreaterThan(3 * MS);
    const like = { ...CYCLE, present: { total: 7.5, host: 1, moving: 6 }, 'map-memcpy': { total: 6.5, host: 1 } };
    expect(judge(like)[MAP].alternative.saving.ns / MS).toBeCloseTo(1, 1);
    expect(judge({ ...like, 'map-memcpy': like.present })[MAP]).toMatchObject({
      verdict: expect.stringContaining('or nothing if the program must still copy'),
      alternative: { saving: null },
    });
  });

  test('a proxy whose copies are far dearer than the traced ones gives only the figures that hold either way', () => {
    const { judge } = traced(video());
    const present = { total: 13.5, host: 1, moving: 12 };
    const finding = judge({ present, map: { total: 2, host: 1 }, 'map-memcpy': { total: 8, host: 1 } })[MAP];
    expect(finding.savingKind).toBe('estimate');
    expect(finding.alternative).toBeUndefined();
    expect(finding.verdict).toContain('perhaps nothing if the program must still copy');
    const doubted = judge({ present, map: { total: 8, host: 1 }, 'map-memcpy': present })[MAP];
    expect(doubted).toMatchObject({ savingKind: 'bound', verdict: expect.stringContaining('to save at most') });
    expect(doubted.evidence.at(-1).text).toMatch(/proxy took 12 ms for the transfers and the program 6/);
  });

  test("a saving is a share of the frame without the tracer's own work", () => {
    const overhead = { perCallNs: MS / 3, totalNs: 0 };
    const [long, short] = [120, 30].map((frames) => traced(video(), { overhead }, frames).judge(CYCLE)[MAP]);
    expect(long.verdict).toMatch(/of the 9(\.0\d)? ms frame/);
    expect(long.evidence.at(-1).text).toMatch(/1 ms longer.*tracer's own work/);
    expect(short.verdict).toMatch(/of the 10(\.\d)? ms frame/);
  });

  test.each([
    [4 * MIB, true],
    [MIB, false],
  ])('a rectangle of %i bytes in a buffer of 4 MiB is measured: %s', (bytes, isProxied) => {
    const { patterns } = traced((program, input) => () => {
      program.enqueue('clEnqueueWriteBufferRect', input, 3 * MS, { queue: program.queue, blocking: 1, bytes });
      program.launch(program.blur, MS);
      program.finish();
    });
    expect(MAP in patterns).toBe(isProxied);
  });

  test("places the proxy's arrays in their pages as the program's are", () => {
    const { arrays } = traced(video({ screen: SCREEN + 16n })).patterns[MAP].cycle.script;
    expect(arrays.map(({ pastPageBytes }) => pastPageBytes)).toEqual([0, 16]);
  });

  test("measures the kernels' further passes, and the memory that stays on the device", () => {
    const { requests } = traced((program, input, output) => {
      const [state, table] = [program.buffer(2 * MIB), program.buffer(64 * MIB, { flags: 4 })];
      const second = program.kernel('second');
      [input, output, state].forEach((memory, index) => program.argument(program.blur, index, memory));
      [output, state, table, program.buffer(256)].forEach((memory, index) => program.argument(second, index, memory));
      return () => {
        program.move('Write', input, 3 * MS, CAMERA);
        program.launch(program.blur, MS, { global: [MIB] });
        program.launch(second, MS, { global: [16384] });
        program.move('Read', output, 3 * MS, SCREEN);
      };
    });
    const [cycle, pipeline] = ['cycle', 'pipeline'].map((name) => requests.find(({ proxy }) => proxy === name));
    expect(cycle.params.sweeps).toEqual({
      resident: [2 * MIB, MIB],
      list: [
        { buffer: 2, bytes: 2 * MIB, writes: true },
        { buffer: 1, bytes: MIB, writes: true },
        { buffer: 2, bytes: MIB, writes: true },
        { buffer: 3, bytes: MIB, writes: false },
      ],
      withinNs: expect.closeTo(2 * MS, -5),
    });
    expect(pipeline.params.script.sweeps).toBeUndefined();
  });

  test('takes a view of a moved buffer for no further memory, and cuts a huge one to the limit', () => {
    const { requests } = traced((program, input, output) => {
      const view = program.create('clCreateSubBuffer', 'buffer', 1000, { bytes: MIB, parent: input });
      [view, output, program.buffer(256 * MIB)].forEach((memory, at) => program.argument(program.blur, at, memory));
      return () => {
        program.move('Write', input, 3 * MS, CAMERA);
        program.launch(program.blur, MS, { global: [4 * MIB] });
        program.move('Read', output, 3 * MS, SCREEN);
      };
    });
    expect(requests.find(({ proxy }) => proxy === 'cycle').params.sweeps.resident).toEqual([128 * MIB]);
  });

  test('promises nothing where the cost only moves, within noise, or unmeasured', () => {
    const { judge } = traced(video());
    const like = { ...CYCLE, present: { total: 7.5, host: 1, moving: 6 } };
    const said = (map, noise = undefined, cycle = like) => judge({ ...cycle, map }, noise)[MAP];
    expect(said({ total: 10, host: 1 }).reason).toMatch(/would add/);
    expect(said({ total: 7.4, host: 1 }).reason).toMatch(/under 3%/);
    // What the proxy's host loses, the program's may not. More rounds cannot tell.
    expect(said({ total: 7.4, host: 3.4 }, 0.001).reason).toMatch(/too wide.* make the change/);
    expect(said({ total: 7.2, host: 1 }, 0.2)).toMatchObject({ unjudged: true, cause: 'noise' });
    // The proxy loses, but its mapping is still cheaper than the program's copies.
    expect(said({ total: 5, host: 1 }, undefined, CYCLE)).toMatchObject({
      unjudged: true,
      reason: expect.stringMatching(/too unlike/),
    });
    expect(judge()[MAP].unjudged).toBe(true);
  });

  test.each([
    ['Map', 4096],
    ['Read', 4096],
    ['Read', MIB],
  ])('a long kernel and then a %s of %i bytes get no advice, and no proxy', (verb, bytes) => {
    const { requests, judge } = traced((program, _, output) => () => {
      program.launch(program.blur, 200 * MS);
      program.move(verb, output, 0.2 * MS, SCREEN, { bytes, flags: 1 });
    });
    expect(requests).toEqual([]);
    expect(Object.values(judge()).filter((said) => 'verdict' in said || said.unjudged)).toEqual([]);
  });

  test.each([
    [MS, 'bound'],
    [1000, 'estimate'],
  ])('with %i ns of work after each write that does not block, the figure is a %s', (hostNs, kind) => {
    const { judge } = traced((program, input, output) => () => {
      for (const layer of [CAMERA, 0x30000000n]) {
        program.move('Write', input, 2 * MS, layer, { blocking: 0 });
        program.host(hostNs);
      }
      program.launch(program.blur, MS);
      program.move('Read', output, 2 * MS, SCREEN);
      program.host(MS);
    });
    expect(judge(CYCLE)[MAP].savingKind).toBe(kind);
  });

  test('measures a host array that is a kept mapping as one, and a huge frame smaller', () => {
    const { patterns } = traced((program, input, output) => {
      program.move('Map', output, 1000, CAMERA, { bytes: 256 * MIB, flags: 2 });
      return () => {
        program.move('Write', input, 30 * MS, CAMERA + 64n, { bytes: 128 * MIB });
        program.launch(program.blur, MS);
        program.finish();
      };
    });
    expect(patterns[MAP].cycle.script.arrays).toMatchObject([{ pinned: true }]);
    expect(patterns[MAP].cycle.share).toBeLessThanOrEqual(0.5);
  });
});

describe('align-host-pointer', () => {
  const wrapped =
    (pastPage, kernelMs = 2) =>
    (program) => {
      const buffer = program.buffer(4 * MIB, { flags: 9, hostAddress: CAMERA + pastPage });
      return () => {
        program.launch(program.blur, kernelMs * MS);
        program.move('Map', buffer, 3 * MS, CAMERA + pastPage, { flags: 1 });
        program.host(MS);
        program.enqueue('clEnqueueUnmapMemObject', buffer, 100, { queue: program.queue, bytes: 4 * MIB });
      };
    };

  test('claims a saving only where the device shows one', () => {
    const { judge, requests } = traced(wrapped(32n));
    expect(requests).toMatchObject([{ params: { buffers: [{ pastPageBytes: 32 }] } }]);
    const present = { total: 4.5, host: 1, moving: 3 };
    const finding = judge({ present, aligned: { total: 1.5, host: 1 } })[ALIGN];
    expect(finding.savingNsPerFrame / MS).toBeCloseTo(3, 1);
    expect(finding.evidence[0].text).toContain('32 bytes past a page');
    expect(judge({ present, aligned: present })[ALIGN].reason).toBeDefined();
    expect(traced(wrapped(0n)).patterns).toEqual({});
  });

  test.each(['gpu', 'cpu'])('on a %s, promises no more than the traced transfers, however dear the proxy’s', (type) => {
    const { judge, requests } = traced(wrapped(32n, 200), { devices: [makeDevice({ type })] });
    expect(requests.map(({ proxy }) => proxy)).toEqual(['cycle']);
    const dear = { present: { total: 14, host: 1, moving: 12 }, aligned: { total: 2, host: 1 } };
    expect(judge(dear)[ALIGN]).toMatchObject({
      unjudged: true,
      savingRangeNs: [expect.closeTo(3 * MS, -5), expect.any(Number)],
    });
  });
});

describe('overlap-transfers', () => {
  test("measures the host's and the kernels' time, and names the cost", () => {
    const { judge, requests } = traced(video());
    const { pace } = requests.find(({ proxy }) => proxy === 'pipeline').params;
    expect([pace.hostNs / MS, pace.kernelNs / MS]).toEqual([expect.closeTo(2, 1), expect.closeTo(2, 1)]);
    const finding = judge({ present: { total: 9 }, overlapped: { total: 6.3 } })[OVERLAP];
    expect(finding.savingNsPerFrame / MS).toBeCloseTo(3, 1);
    expect(finding.verdict).toContain('a frame of latency');
    expect(judge({ present: { total: 18 }, overlapped: { total: 12 } })[OVERLAP].savingKind).toBe('bound');
    expect(judge({ present: { total: 9 }, overlapped: { total: 9.5 } })[OVERLAP].reason).toMatch(/would add/);
  });

  test('promises a small gain on a GPU, and nothing on a CPU', () => {
    const { judge } = traced(video());
    const said = (total, type) => judge({ present: { total: 10 }, overlapped: { total } }, 0.005, type)[OVERLAP];
    expect(said(9, 'gpu').savingKind).toBe('estimate');
    expect(said(9, 'cpu').evidence.at(-1).text).toMatch(/may gain nothing/);
    expect([9, 7].map((total) => said(total, 'cpu').savingKind)).toEqual(['bound', 'bound']);
  });

  test("allows for a host that loses twice as much over its arrays as the proxy's", () => {
    const { judge } = traced(video());
    const said = (total, host, type = 'gpu') =>
      judge({ present: { total: 10, host: 1 }, overlapped: { total, host } }, 0.001, type)[OVERLAP];
    expect(said(7, 2).savingRangeNs.map((ns) => ns / MS)).toEqual([expect.closeTo(2, 1), expect.closeTo(4, 1)]);
    expect(said(9, 2)).toMatchObject({ savingKind: 'bound', savingNsPerFrame: expect.closeTo(2 * MS, -5) });
    expect(said(9, 2).evidence.at(-1).text).toMatch(/1 ms longer over its arrays/);
    expect(said(9, 2, 'cpu').savingKind).toBe('bound');
  });

  test('leaves alone a program that already overlaps, whose mapping gets only a bound', () => {
    const { judge } = traced((program, input, output) => {
      const queues = [program.queue, program.newQueue()];
      return (count) => {
        const queue = queues[count % 2];
        program.move('Write', input, 3 * MS, CAMERA, { queue, blocking: 0 });
        program.launch(program.blur, MS, { queue });
        program.move('Read', output, 3 * MS, SCREEN, { queue, blocking: 0 });
        program.finish(queues[1 - (count % 2)]);
        program.host(MS);
      };
    });
    expect(judge(CYCLE)[OVERLAP]).toBeUndefined();
    expect(judge(CYCLE)[MAP].savingKind).toBe('bound');
  });

  test.each(['an upload', 'the host'])('leaves alone a program in which %s goes on beside the kernel', (beside) => {
    const { patterns } = traced((program, input, output) => {
      const queue = program.newQueue();
      return () => {
        if (beside === 'the host') program.move('Write', input, MS, CAMERA);
        program.launch(program.blur, 20 * MS);
        if (beside === 'the host') program.host(10 * MS);
        else program.move('Write', input, MS, CAMERA, { queue });
        program.move('Read', output, 3 * MS, SCREEN);
      };
    });
    expect(Object.keys(patterns)).toEqual([MAP]);
  });

  test('leaves alone a program whose next step needs a result', () => {
    const steered = (program, input, output) => (count) => {
      program.move('Write', input, 3 * MS, CAMERA);
      program.call('clSetKernelArg', 100, { object: program.blur, detail: { bytes: 4, value: BigInt(count) } });
      program.launch(program.blur, 2 * MS);
      program.move('Read', output, 1000, SCREEN, { bytes: 1024 });
    };
    const midFrame = (program, input, output) => {
      const equalise = program.kernel('equalise');
      return () => {
        video()(program, input, output)();
        program.launch(equalise, MS);
        program.finish();
      };
    };
    const twoPasses = (program, input, output) => {
      const second = program.kernel('second');
      return () => {
        video()(program, input, output)();
        program.move('Write', input, 3 * MS, 0x30000000n);
        program.launch(second, 2 * MS);
        program.move('Read', output, 3 * MS, 0x40000000n);
      };
    };
    for (const setUp of [video({ screen: CAMERA }), steered, midFrame, twoPasses]) {
      const { judge, requests } = traced(setUp);
      expect(judge()[OVERLAP].reason).toMatch(/could change its results/);
      expect(requests.map(({ proxy }) => proxy)).not.toContain('pipeline');
    }
  });
});

describe('needless-round-trip', () => {
  const twoStages = (hostNs) => (program, input, output) => {
    const second = program.kernel('second');
    return () => {
      program.launch(program.blur, 2 * MS);
      program.move('Read', output, MS, SCREEN);
      program.host(hostNs);
      program.move('Write', input, MS, SCREEN);
      program.launch(second, 2 * MS);
      program.finish();
    };
  };

  test("is a bound, and weighs the host's time in between", () => {
    const [idle, busy] = [1000, 3 * MS].map((ns) => traced(twoStages(ns)).judge()[TRIP]);
    for (const finding of [idle, busy]) {
      expect(finding.savingKind).toBe('bound');
      expect(finding.savingNsPerFrame / MS).toBeCloseTo(2, 1);
    }
    expect(idle.evidence.at(-1).text).toMatch(/cannot see whether the host changed it.*too little/);
    expect(busy.evidence.at(-1).text).toMatch(/3 ms in between, which is time enough/);
  });

  test('is not raised by stalls in some frames', () => {
    const stalling = (program, input, output) => (count) => {
      program.launch(program.blur, 2 * MS);
      program.move('Read', output, MS, SCREEN);
      program.move('Write', input, count % 3 === 1 ? 9 * MS : MS, SCREEN);
      program.launch(program.blur, 2 * MS, { global: [64] });
      program.finish();
    };
    expect(traced(stalling).judge()[TRIP].savingNsPerFrame / MS).toBeCloseTo(2, 1);
  });

  test('tells state that is carried to the next frame from an array that is filled anew', () => {
    expect(traced(video({ screen: CAMERA, hostNs: 1000 })).judge()[TRIP].savingNsPerFrame / MS).toBeCloseTo(6, 1);
    expect(traced(video({ screen: CAMERA })).judge()[TRIP].reason).toMatch(/fill it anew/);
    expect(traced(video({ hostNs: 1000 })).judge()[TRIP]).toBeUndefined();
  });
});

test.each([false, true])("another device's commands and their cost are left out (data returns: %s)", (returns) => {
  const { patterns } = traced(
    (program, input, output) => {
      const queue = program.create('clCreateCommandQueue', 'queue', 20_000, { facts: { device: 1 } });
      const far = program.buffer(4 * MIB);
      return () => {
        program.launch(program.blur, 5 * MS);
        program.move('Read', output, MS, SCREEN);
        program.move('Write', far, 3 * MS, SCREEN, { queue });
        if (!returns) return;
        program.move('Read', far, 3 * MS, SCREEN, { queue });
        program.move('Write', input, MS, SCREEN);
      };
    },
    { devices: [makeDevice(), makeDevice()] },
  );
  const copies = returns ? 2 : 1;
  expect(Object.keys(patterns)).toEqual([MAP]);
  expect(patterns[MAP].bytes).toBe(copies * 4 * MIB);
  expect(patterns[MAP].cycle.script.buffers).toHaveLength(copies);
  expect(patterns[MAP].copyNs / MS).toBeCloseTo(copies, 0);
});

test('import-instead-of-copy is a bound, and only where the device can import', () => {
  const on = (...extensions) => traced(video(), { devices: [makeDevice({ extensions })] }).judge()[IMPORT];
  expect(on('cl_khr_fp16')).toBeUndefined();
  expect(on('cl_arm_import_memory_dma_buf').savingNsPerFrame / MS).toBeCloseTo(6, 1);
  expect(on('cl_arm_import_memory_host')).toMatchObject({
    savingKind: 'bound',
    after: expect.stringContaining('clImportMemoryARM'),
  });
  expect(on('cl_khr_external_memory_dma_buf').after).toContain('clEnqueueAcquireExternalMemObjectsKHR');
});
