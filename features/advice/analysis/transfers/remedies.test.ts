import { describe, expect, test } from 'vitest';
import { makeSession } from '~/e2e/support/sessions';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { analyseTrace } from '~/features/trace/analysis';
import { advise } from '../advise';
import { RULES } from '../list';
import { findPatterns } from '../patterns';

const [MERGE, UPLOAD, AVOID, IMPORT] = ['merge-transfers', 'upload-once', 'avoid-use-host-ptr', 'import-once'];
const [MAP, REUSE] = ['map-instead-of-copy', 'reuse-buffers'];
const OWN_RULES = RULES.filter(({ name }) => [MERGE, UPLOAD, AVOID, IMPORT, MAP, REUSE].includes(name));
const [US, MS, MIB] = [1e3, 1e6, 2 ** 20];
const [ARRAY, OTHER, SCREEN] = [0x10000000, 0x20000000, 0x30000000];
const [READ_ONLY, USE_HOST_PTR, COPY_HOST_PTR] = [4, 8, 32];
const SOURCE = 'kernel void step(global int *in, global int *out, int n) { out[n] = in[n]; }';

class Program extends TraceBuilder {
  step;
  input = this.buffer(8 * MIB);
  output = this.buffer(8 * MIB);

  constructor(source) {
    super();
    this.step = this.kernel('step', this.program(source));
    this.argument(this.step, 0, this.input);
    this.argument(this.step, 1, this.output);
  }

  move(
    verb,
    buffer,
    bytes,
    address,
    { offset = 0, facts = undefined, flags = 0, api = `clEnqueue${verb}Buffer` } = {},
  ) {
    const detail = { queue: this.queue, blocking: 1, bytes, offset, flags, facts, hostAddress: BigInt(address) };
    return this.enqueue(api, buffer, 500 + Math.round(bytes / 4), detail);
  }

  /** Makes memory by a call whose details the tracer fills. */
  make(api, bytes, { flags = 1, address = 0, facts = undefined, ns = MS }) {
    const object = this.create(api, 'buffer', ns, { bytes, flags, hostAddress: BigInt(address) });
    const detail = this.add('details', { bytes, hostAddress: BigInt(address), text: this['text'](facts) });
    this['rows'].calls.columns.detail[this['rows'].calls.count - 1] = detail;
    return object;
  }

  run(ns = 2 * US, value = 0) {
    this.call('clSetKernelArg', 100, { object: this.step, detail: { offset: 2, bytes: 4, value: BigInt(value) } });
    this.launch(this.step, ns);
  }

  result() {
    this.move('Read', this.output, 100_000, SCREEN);
  }
}

function times(count, each) {
  for (let at = 0; at < count; at++) each(at);
}

/** Every frame starts with a kernel of its own, so that these tests do not depend on how frames are found. */
function traced(frame, { source = SOURCE, setUp = () => undefined } = {}) {
  const program = new Program(source);
  const [begin, own] = [program.kernel('begin'), setUp(program)];
  times(21, (count) => {
    program.launch(begin, US);
    program.finish();
    frame(program, count, own);
    program.finish();
  });
  const recorded = program.build();
  const { summary, frames } = analyseTrace(recorded, { frameKernel: 'begin' });
  const [{ trace }, data] = [makeTrace(recorded, summary), { ...recorded.tables, frames }];
  const session = makeSession({ trace });
  const { patterns, failures, benchmarkIds, requests } = findPatterns(data, session, OWN_RULES);
  expect(failures).toEqual({});

  /** `byProxy` gives each variant's metrics in nanoseconds, or why it has none. */
  const judge = (byProxy = {}) => {
    const benchmarks = requests
      .filter(({ variants }) => variants.every((variant) => variant in byProxy))
      .map(({ id, proxy, params, variants }) => {
        const roundsOf = (metrics) =>
          Object.fromEntries(Object.entries(metrics).map(([name, ns]) => [name, new Array(8).fill(ns)]));
        const rounds = Object.fromEntries(variants.map((variant) => [variant, roundsOf(byProxy[variant])]));
        return { id, proxy, params, rounds, lacks: {} };
      });
    const advice = { patterns, failures, benchmarkIds, benchmarks, unmeasured: null, durationNs: 0 };
    const { findings, checked, combinedSavingNsPerFrame } = advise({ ...session, advice }, OWN_RULES);
    return {
      ...Object.fromEntries([...findings, ...checked].map((said) => [said.rule, said])),
      combinedSavingNsPerFrame,
    };
  };
  return { patterns, requests, judge, frameNs: trace.frames.medianNs };
}

describe(MERGE, () => {
  const shapes = (frame, options) => traced(frame, options).patterns[MERGE]?.groups.map(({ shape }) => shape);
  const writes = (offsetOf, addressOf) => (program) => {
    times(30, (at) => program.move('Write', program.input, 100, ARRAY + addressOf(at), { offset: offsetOf(at) }));
    program.run();
    program.result();
  };
  const every = (pitch) => (at) => at * pitch;
  const uneven = (at) => at * at * 100;

  test.each([
    ['join', every(100), every(100)],
    ['rectangle', every(128), every(100)],
    ['rectangle', every(100), every(4000)],
    ['pack', every(100), every(0)],
    ['pack', every(100), uneven],
    ['scatter', uneven, every(100)],
  ])('pieces of one buffer get the remedy that their places allow: %s', (remedy, offsetOf, addressOf) => {
    expect(shapes(writes(offsetOf, addressOf))).toMatchObject([
      { remedy, way: 'write', pieces: 30, bytes: 100, steps: 1 },
    ]);
  });

  test('takes the share that goes from the proxy, and the time from the trace', () => {
    const { judge, frameNs } = traced(writes(every(128), every(160)));
    const finding = judge({ present: { total: 300 * US }, merged: { total: 60 * US } })[MERGE];
    expect(finding.savingKind).toBe('estimate');
    expect(finding.savingNsPerFrame).toBeGreaterThan(0.75 * 30 * 9.5 * US);
    expect(finding.savingNsPerFrame).toBeLessThan(0.8 * frameNs);
    expect(finding.after).toMatch(/\{100, 30, 1\}[^]*128, 0, 160, 0/);
    expect(judge({ present: { total: 300 * US }, merged: { total: 400 * US } })[MERGE].reason).toMatch(/would add/);
    expect(judge()[MERGE]).toMatchObject({ cause: 'unmeasured' });
  });

  test('rows of an image are a rectangle, and pieces that are mapped need one map', () => {
    const rows = (program) => {
      const row = (y) => ({ api: 'clEnqueueWriteImage', facts: { origin: [0, y, 0], region: [25, 1, 1] } });
      times(30, (y) => program.move('Write', program.input, 100, ARRAY + 128 * y, row(y)));
      program.run();
      times(30, (at) => program.move('Map', program.output, 8, OTHER + 8 * at, { offset: 8 * at, flags: 1 }));
    };
    const found = shapes(rows).map(({ remedy, way, by }) => [remedy, way, by].join());
    expect(found.sort()).toEqual(['join,read,map', 'rectangle,write,copy']);
  });

  const small = (count, bytes) => ({ setUp: (program) => Array.from({ length: count }, () => program.buffer(bytes)) });
  const parameters =
    (index, bytes) =>
    (program, _, [buffer]) => {
      program.argument(program.step, index, buffer);
      times(12, () => (program.move('Write', buffer, bytes, ARRAY), program.run()));
      program.result();
    };

  test('a small buffer could be an argument, unless it is too large or the kernel writes it', () => {
    expect(shapes(parameters(0, 48), small(1, 48))).toMatchObject([{ remedy: 'arguments', steps: 12, pieces: 1 }]);
    expect(shapes(parameters(0, 2000), small(1, 2000))).toMatchObject([{ remedy: 'batch' }]);
    expect(shapes(parameters(1, 48), small(1, 48))).toMatchObject([{ remedy: 'batch' }]);
  });

  test('many small buffers could be one, but a few inputs and one small read are left alone', () => {
    const inputs = (program, _, buffers) => {
      buffers.forEach((buffer, at) => program.move('Write', buffer, 1000, ARRAY + 5000 * at));
      program.run();
      program.move('Read', program.output, 4, SCREEN);
    };
    expect(shapes(inputs, small(20, 1000))).toMatchObject([{ remedy: 'one-buffer', pieces: 20 }]);
    expect(shapes(inputs, small(4, 1000))).toBeUndefined();
  });

  const solver =
    ({ every = 1, passes = 200, clears = false, stride = 0, fetches = true }) =>
    (program, _, [flag]) => {
      times(passes, (pass) => {
        if (clears) program.move('Write', flag, 4, OTHER);
        program.run();
        if ((pass + 1) % every === 0) program.move('Read', flag, 4, OTHER + stride * pass);
      });
      if (fetches) program.result();
    };

  test('a flag is to be read less often, unless it already is, however many passes there are', () => {
    expect(shapes(solver({}), small(1, 4))).toMatchObject([{ remedy: 'ask-less', steps: 200, clears: false }]);
    expect(shapes(solver({ clears: true }), small(1, 4))).toMatchObject([{ remedy: 'ask-less', clears: true }]);
    expect(shapes(solver({ every: 10 }), small(1, 4))).toBeUndefined();
  });

  test('values that fill an array are results to collect, and reads that are all that a frame gives may be', () => {
    expect(shapes(solver({ stride: 4 }), small(1, 4))).toMatchObject([{ remedy: 'batch', way: 'read' }]);
    const { judge, requests } = traced(solver({ fetches: false }), small(1, 4));
    expect(requests).toEqual([]);
    expect(judge()[MERGE]).toMatchObject({ unjudged: true, reason: expect.stringContaining('reads nothing else') });
  });
});

describe(UPLOAD, () => {
  const weights =
    ({ isSame = () => true, address = () => ARRAY, into = 'input', kernelNs = 100 * US, varies = true } = {}) =>
    (program, count) => {
      program.move('Write', program[into], 8 * MIB, address(count), { facts: { unchanged: isSame(count) } });
      program.run(kernelNs, varies ? count : 0);
      program.result();
    };
  const PROXY = { present: { total: 2.1 * MS }, once: { total: 0.1 * MS }, copied: { total: 0.6 * MS } };

  test('takes the place of mapping for bytes that do not change', () => {
    const { judge, patterns } = traced(weights());
    expect(judge(PROXY)[UPLOAD]).toMatchObject({
      savingKind: 'estimate',
      verdict: expect.stringMatching(/^Upload once the 8 MiB/),
    });
    expect(judge(PROXY)[UPLOAD].savingNsPerFrame / MS).toBeCloseTo(2.1, 1);
    expect(patterns[MAP].bytes).toBe(100_000);
  });

  test.each([
    ['changes in one frame', { isSame: (count) => count !== 17 }],
    ['was never compared', { isSame: () => undefined }],
    ['is one of two that take turns', { address: (count) => (count % 2 ? ARRAY : OTHER) }],
    ['also takes the result', { address: () => SCREEN }],
  ])('leaves to mapping an array that %s', (_, settings) => {
    const { patterns } = traced(weights(settings));
    expect(patterns[UPLOAD]).toBeUndefined();
    expect(patterns[MAP].bytes).toBeGreaterThan(8 * MIB);
  });

  test('a buffer that a kernel overwrites is to be reset by a copy on the device, if that is faster', () => {
    const { judge } = traced(weights(), { source: SOURCE.replace('out[n] =', 'out[n] = ++') });
    expect(judge(PROXY)[UPLOAD].after).toContain('clEnqueueCopyBuffer');
    expect(judge(PROXY)[UPLOAD].savingNsPerFrame / MS).toBeCloseTo(0.75 * 2.1, 1);
    expect(judge({ ...PROXY, copied: PROXY.present })[UPLOAD]).toMatchObject({
      reason: expect.stringContaining('would save'),
    });
  });

  test('without a source the finding has a condition, and a buffer that is read back counts as overwritten', () => {
    expect(traced(weights(), { source: null }).judge(PROXY)[UPLOAD].verdict).toContain('no kernel writes them');
    expect(traced(weights({ into: 'output' }), { source: null }).patterns[UPLOAD].resets).toBe(true);
  });

  test('the one picture of a benchmark cannot be told from weights, unless sending it is the main cost', () => {
    expect(traced(weights({ varies: false, kernelNs: 5 * MS })).judge(PROXY)[UPLOAD].reason).toContain('test picture');
    expect(traced(weights({ varies: false })).judge(PROXY)[UPLOAD].savingKind).toBe('estimate');
  });

  test('a buffer that is made only to be written the same bytes goes with them', () => {
    const { patterns } = traced((program, count) => {
      const buffer = program.buffer(8 * MIB, { ns: MS });
      program.move('Write', buffer, 8 * MIB, ARRAY, { facts: { unchanged: true } });
      program.argument(program.step, 0, buffer);
      program.run(100 * US, count);
      program.result();
      program.release(buffer, MS);
    });
    expect(patterns[UPLOAD].costNs / MS).toBeCloseTo(4.1, 1);
    expect(patterns[UPLOAD].replay.uploads).toMatchObject([{ by: 'copy', fresh: true }]);
  });

  test('a new buffer over the same bytes counts, and its time counts once beside reusing buffers', () => {
    const { judge } = traced((program, count) => {
      const given = { flags: READ_ONLY | COPY_HOST_PTR, address: ARRAY, facts: { unchanged: true }, ns: 2 * MS };
      const buffer = program.make('clCreateBuffer', 8 * MIB, given);
      program.argument(program.step, 0, buffer);
      program.run(2 * MS, count);
      program.result();
      program.release(buffer);
    });
    const metrics = { send: 0, enqueue: US, use: 2 * MS, read: 0, faults: 0 };
    const said = judge({
      ...PROXY,
      fresh: { total: 4 * MS, make: 2 * MS, ...metrics },
      kept: { total: 3 * MS, make: MS, ...metrics },
    });
    expect([said[UPLOAD].savingKind, said[REUSE].savingKind]).toEqual(['estimate', 'estimate']);
    expect(said[UPLOAD].savingNsPerFrame / MS).toBeCloseTo(2, 1);
    expect(said.combinedSavingNsPerFrame).toBe(said[UPLOAD].savingNsPerFrame);
  });
});

describe(AVOID, () => {
  const wrapping = (pastPageBytes) =>
    traced(
      (program, _, buffer) => {
        program.run(MS);
        program.move('Map', buffer, 8 * MIB, ARRAY, { flags: 1 });
      },
      {
        setUp: (program) =>
          program.buffer(8 * MIB, { flags: USE_HOST_PTR, hostAddress: BigInt(ARRAY + pastPageBytes) }),
      },
    );
  const present = { total: 3.1 * MS, host: 0.1 * MS, moving: 2 * MS };
  const fast = { total: 1.2 * MS, host: 0.1 * MS };

  test.each([0, 16])('helps where the driver copies, %d bytes past a page', (past) => {
    const finding = wrapping(past).judge({ present, aligned: present, allocated: { ...fast, inPlace: 0 } })[AVOID];
    expect(finding.savingNsPerFrame / MS).toBeCloseTo(2, 0);
  });

  test('does not help where aligning does as much, or the device works in place and the gain is only luck', () => {
    const cured = wrapping(16).judge({ present, aligned: fast, allocated: { ...fast, inPlace: 0 } })[AVOID];
    expect(cured.reason).toMatch(/in place of aligned memory would save nothing/);
    const lucky = wrapping(0).judge({ present, allocated: { ...fast, inPlace: 1 } })[AVOID];
    expect(lucky).toEqual({ rule: AVOID, reason: expect.stringContaining('no copy') });
  });
});

describe(IMPORT, () => {
  const importing = (api, settings) =>
    traced((program, count) => {
      const buffer = program.make(api, 4 * MIB, settings(count));
      program.argument(program.step, 0, buffer);
      program.run(3 * MS);
      program.result();
      program.release(buffer, 0.5 * MS);
    });

  test.each([
    ['clImportMemoryARM', { facts: { imports: 'handle' } }],
    ['clCreateBufferWithProperties', { facts: { imports: 'handle' } }],
    ['clCreateFromGLBuffer', {}],
    ['clCreateFromEGLImageKHR', {}],
    ['clCreateBuffer', { flags: USE_HOST_PTR | (1 << 29), address: ARRAY }],
  ])(
    '%s in every frame is bounded by its calls where it cannot be measured, and is no buffer to reuse',
    (api, settings) => {
      const said = importing(api, () => settings).judge();
      expect(said[IMPORT]).toMatchObject({ savingKind: 'bound', savingNsPerFrame: 1.5 * MS });
      expect([said[REUSE], said[AVOID]]).toEqual([undefined, undefined]);
    },
  );

  test('cheap calls are no verdict until the first launch has been measured', () => {
    const { judge } = traced((program) => {
      const buffer = program.make('clImportMemoryARM', MIB, { facts: { imports: 'handle' }, ns: US });
      program.argument(program.step, 0, buffer);
      program.run(3 * MS);
      program.finish();
      program.release(buffer);
    });
    expect(judge()[IMPORT]).toMatchObject({ unjudged: true, cause: 'unmeasured' });
  });

  test('an estimate adds what the driver defers to the first launch', () => {
    const { judge } = importing('clImportMemoryARM', (count) => ({
      address: ARRAY * (1 + (count % 3)),
      facts: { imports: 'host' },
    }));
    const finding = judge({ present: { total: 2.6 * MS, use: 1.1 * MS }, kept: { total: 0.1 * MS, use: 0.1 * MS } })[
      IMPORT
    ];
    expect(finding).toMatchObject({ savingKind: 'estimate', savingNsPerFrame: 2.5 * MS });
  });

  test('arrays that never come round cannot be kept, and properties alone import nothing', () => {
    const ever = importing('clImportMemoryARM', (count) => ({
      address: ARRAY * (1 + count),
      facts: { imports: 'host' },
    }));
    expect(Object.keys(ever.patterns)).toEqual([MAP]);
    const plain = importing('clCreateBufferWithProperties', () => ({ facts: { imports: 'nothing' } }));
    expect(Object.keys(plain.patterns)).toEqual([MAP, REUSE]);
  });
});
