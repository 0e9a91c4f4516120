import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { makeDevice, makeSession } from '~/e2e/support/sessions';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { advise } from '../advise';
import { RULES } from '../list';
import { findPatterns } from '../patterns';
import { bestGroupItems, idleShare, mentionsGroups } from './work-groups';

const NAMES = ['hot-kernel', 'fuse-kernels', 'local-size', 'slow-kernel'];
const KERNEL_RULES = RULES.filter(({ name }) => NAMES.includes(name));
const [US, MS, MIB] = [1e3, 1e6, 2 ** 20];

/** Traces 12 frames. `setUp` gives the function that plays one. A device that is measured copies 8 MiB a millisecond. */
function said(setUp, { measured = true, device = {}, warnings = [] } = {}) {
  const program = new TraceBuilder();
  const frame = setUp(program);
  for (let count = 0; count < 12; count++) frame(count);
  const { trace, data } = makeTrace(program.build({ devices: [makeDevice(device)] }));
  const session = makeSession({ trace, warnings });
  const { requests, ...found } = findPatterns(data, session, KERNEL_RULES);
  expect(found.failures).toEqual({});
  const total = (ns) => ({ total: Array.from({ length: 9 }, (_, round) => 20 * US + ns * (1 + round / 1000)) });
  const benchmarks = (measured ? requests : []).map(({ id, proxy, params }) => {
    const copy = total((MS * params.bytes) / (8 * MIB));
    return { id, proxy, params, rounds: { copy, fill: copy, empty: total(0) }, lacks: {} };
  });
  const advice = { ...found, benchmarks, cpus: null, unmeasured: null, durationNs: 0 };
  const { findings, checked } = advise({ ...session, advice }, KERNEL_RULES);
  return {
    rules: findings.map(({ rule }) => rule),
    finding: (name) => findings.find(({ rule }) => rule === name),
    checked: (name) => checked.find(({ rule }) => rule === name),
    trace,
  };
}

function kernelOf(program, name, { body = '', source = `kernel void ${name}() { ${body} }`, ...resources } = {}) {
  const facts = {
    name,
    resources: { call: 0, preferredMultiple: 32, mostGroupItems: 256, localBytes: 0, ...resources },
  };
  return program.create('clCreateKernel', 'kernel', US, { parent: program.program(source), facts });
}

function launchOn(program, kernel, buffers, ns, options = {}) {
  buffers.forEach((buffer, index) => program.argument(kernel, index, buffer));
  program.launch(kernel, ns, { global: [MIB], ...options });
}

describe('hot-kernel', () => {
  const loop =
    (times, { hostNs = 0, besideNs = 0, timed = true, waitsForEach = false, ...resources } = {}) =>
    (program) => {
      const kernels = Object.keys(times).map((name) => [kernelOf(program, name, resources), times[name]]);
      return () => {
        for (const [kernel, ns] of kernels) {
          program.launch(kernel, ns, { global: [MIB], timed });
          if (waitsForEach) program.finish();
        }
        program.host(besideNs);
        program.finish();
        program.host(hostNs);
      };
    };

  test.each([
    [0.5 * MS, false],
    [12 * MS, true],
  ])('in a loop paced at 33 ms, finds a kernel of %d ns hot: %s', (ns, isHot) => {
    const { rules, trace } = said((program) => {
      const frame = loop({ blur: ns })(program);
      return () => (frame(), program.sleep(33 * MS - ns));
    });
    expect([trace.frames.paced, rules.includes('hot-kernel')]).toEqual([true, isHot]);
  });

  test('names the kernels that fill the frame, the largest first, with their launches', () => {
    const { finding, trace } = said(loop({ small: 0.5 * MS, edge: 2 * MS, blur: 7 * MS }));
    expect(finding('hot-kernel')).toMatchObject({ kernel: 'blur', next: { to: 'workbench' } });
    expect(finding('hot-kernel').verdict).toMatch(/^Kernels blur and edge take 9 ms/);
    expect(finding('hot-kernel').evidence.map(({ call }) => call)).toEqual(
      trace.kernels.slice(0, 2).map(({ call }) => call),
    );
  });

  test('is silent on a small share, and on a kernel that the program hardly waits for', () => {
    expect(said(loop({ blur: 2 * MS }, { hostNs: 8 * MS })).rules).toEqual([]);
    expect(said(loop({ blur: 9 * MS }, { besideNs: 8.5 * MS })).rules).toEqual([]);
  });

  test('needs no device times where a wait is for one kernel', () => {
    const times = { edge: 0.3 * MS, blur: 9 * MS };
    const { verdict } = said(loop(times, { timed: false, waitsForEach: true })).finding('hot-kernel');
    expect(verdict).toMatch(/^Kernel blur takes about/);
    expect(said(loop(times, { timed: false })).rules).toEqual([]);
  });

  test('tells of spills', () => {
    const device = { platform: 'rusticl', name: 'Mali-G52 (Panfrost)' };
    const { evidence } = said(loop({ blur: 9 * MS }, { privateBytes: 96 }), { device }).finding('hot-kernel');
    expect(evidence[1].text).toMatch(/^blur spills: each work-item keeps 96 B/);
  });

  test('leads over a kernel’s low bandwidth, which is found on new buffers too, but not over its row loop', () => {
    const fresh = (items) => (program) => {
      const kernel = kernelOf(program, 'blur');
      return () => {
        const buffer = program.buffer(4 * MIB);
        launchOn(program, kernel, [buffer], 20 * MS, { global: [items] });
        program.finish();
        program.release(buffer);
      };
    };
    const onNew = said(fresh(MIB));
    expect(onNew.rules[0]).toBe('hot-kernel');
    expect(onNew.finding('slow-kernel')?.verdict ?? onNew.checked('slow-kernel').reason).toMatch(/far below/);
    const kept = (items) => (program) => {
      const [kernel, buffer] = [kernelOf(program, 'zero'), program.buffer(4 * MIB)];
      return () => (launchOn(program, kernel, [buffer], 20 * MS, { global: [items] }), program.finish());
    };
    expect(said(kept(4096)).rules).toEqual(['slow-kernel', 'hot-kernel']);
    expect(said(kept(MIB)).rules).toEqual(['hot-kernel', 'slow-kernel']);
    expect(said(kept(MIB)).finding('slow-kernel').before).toBeUndefined();
  });
});

describe('local-size', () => {
  const loop =
    ({ global = [MIB], local = undefined, ns = 9 * MS, ...resources }) =>
    (program) => {
      const [kernel, buffer] = [kernelOf(program, 'damp', resources), program.buffer(4 * MIB)];
      return () => (launchOn(program, kernel, [buffer], ns, { global, local }), program.finish());
    };

  test.each([
    { local: [1] },
    { local: [8] },
    { global: [48 * 1024], local: [48] },
    { global: [1920, 1080], local: [1, 1] },
    { global: [1048573] },
    { global: [2 * 524287] },
    { global: [1021, 769] },
    { local: [1], preferredMultiple: undefined },
    { local: [1], source: 'kernel void sum(local int *t) { barrier(0); } kernel void damp() {}' },
  ])('alone explains %o', (launch) => {
    const { rules, finding } = said(loop(launch));
    expect(rules).toEqual(['local-size']);
    expect(finding('local-size')).toMatchObject({ kernel: 'damp', after: expect.stringContaining('global, NULL') });
  });

  test.each([
    {},
    { local: [64] },
    { global: [250 * 1024], local: [250] },
    { global: [1021, 1024] },
    { local: [1], requiredLocal: [1, 1, 1] },
    { local: [1], preferredMultiple: 1 },
    { local: [1], ns: 10 * US },
    { global: [16], local: [1] },
  ])('leaves alone %o', (launch) => {
    expect(said(loop(launch)).rules).not.toContain('local-size');
  });

  test.each([{ localBytes: 64 }, { body: 'int row = get_group_id(0);' }])('cannot tell for %o', (kernel) => {
    const { rules, checked } = said(loop({ local: [8], ...kernel }));
    expect([rules, checked('local-size').unjudged]).toEqual([['hot-kernel'], true]);
  });

  test('does not hold a CPU to the large groups that its driver prefers', () => {
    const rules = (local) => said(loop({ local, preferredMultiple: 128 }), { device: { type: 'cpu' } }).rules;
    expect([rules([16]).includes('local-size'), rules([2])]).toEqual([false, ['local-size']]);
  });

  test('rounds a global size up to a multiple', () => {
    expect(said(loop({ global: [1021, 769] })).finding('local-size').after).toMatch(/\(0\) >= 1021.*\{1024, 769\}/s);
  });

  test('finds a group that is as good as any other that divides the global size', () => {
    const side = fc.integer({ min: 1, max: 300 });
    const property = fc.property(side, side, fc.constantFrom(4, 16, 32), (width, height, lanes) => {
      const divisors = (of) => Array.from({ length: of }, (_, at) => at + 1).filter((by) => of % by === 0);
      const all = divisors(width).flatMap((x) => divisors(height).map((y) => x * y));
      const least = Math.min(...all.filter((items) => items <= 64).map((items) => idleShare(items, lanes)));
      expect(idleShare(bestGroupItems([width, height], lanes, 64), lanes)).toBe(least);
    });
    fc.assert(property, { seed: 1 });
  });

  test('reads helpers and macros, but not comments or other kernels', () => {
    expect(mentionsGroups('#define ME get_local_id(0)\nkernel void a() { ME; }', 'a')).toBe(true);
    expect(mentionsGroups('kernel void b() {} int f() { return get_group_id(0); } kernel void a() {}', 'a')).toBe(true);
    expect(mentionsGroups('kernel void b() { { barrier(0); } } /* local */ kernel void a() {} // barrier', 'a')).toBe(
      false,
    );
  });
});

describe('fuse-kernels', () => {
  const chain =
    ({
      times = [MS, MS, MS],
      kept = false,
      readsEach = false,
      items = MIB,
      names = ['scale', 'shift', 'clamp'],
    } = {}) =>
    (program) => {
      const [input, output] = [program.buffer(4 * MIB), program.buffer(4 * MIB)];
      program.transfer('Write', input, MS);
      const made = new Map(names.map((name) => [name, kernelOf(program, name)]));
      const make = () => times.slice(1).map(() => program.buffer(4 * MIB));
      const own = kept && make();
      return () => {
        const buffers = [input, ...(own || make()), output];
        times.forEach((ns, at) => {
          launchOn(program, made.get(names[at]), buffers.slice(at, at + 2), ns, { global: [items] });
          if (readsEach) program.transfer('Read', output, US, { bytes: 4 });
        });
        program.transfer('Read', output, US, { bytes: 4 });
        if (!own) buffers.slice(1, -1).forEach((buffer) => program.release(buffer));
      };
    };

  test.each([
    [{}, true],
    [{ kept: true }, true],
    [{}, false],
  ])('bounds a chain of %o, measured: %s', (options, measured) => {
    const { rules, finding, trace } = said(chain(options), { measured });
    expect(rules).toEqual(['fuse-kernels', 'hot-kernel']);
    expect(finding('fuse-kernels').verdict).toMatch(/scale, shift and clamp hand on 2 temporary buffers \(8 MiB\)/);
    expect(finding('fuse-kernels').savingKind).toBe('bound');
    expect(finding('fuse-kernels').savingNsPerFrame).toBeLessThanOrEqual(trace.frames.medianNs);
  });

  test.each([
    ['stride through memory', { items: 8192 }, {}],
    ['ran on a busy CPU', {}, { device: { type: 'cpu' }, warnings: [{ code: 'busy-machine', share: 0.2 }] }],
  ])('bounds kernels of an even pace that %s, however quick the copy is', (_, options, setting) => {
    const rules = (times, measured) => said(chain({ ...options, times }), { ...setting, measured }).rules;
    for (const measured of [true, false]) {
      expect(rules([150 * MS, 70 * MS, 100 * MS], measured)).toContain('fuse-kernels');
      expect(rules([70 * MS, 900 * MS, 70 * MS], measured)).not.toContain('fuse-kernels');
    }
  });

  test.each([
    { times: [30 * MS, 30 * MS, 30 * MS] },
    { times: [MS, 30 * MS, MS] },
    { readsEach: true },
    { kept: true, names: ['relax', 'relax', 'relax'] },
  ])('leaves alone %o', (options) => {
    expect(said(chain(options)).rules).not.toContain('fuse-kernels');
  });

  const many =
    ({ count = 300, ns = 2 * US, between = () => {} }) =>
    (program) => {
      const [kernel, buffer] = [kernelOf(program, 'cell'), program.buffer(1024)];
      return () => {
        program.transfer('Write', buffer, US);
        for (let at = 0; at < count; at++) {
          program.launch(kernel, ns, { global: [64], ns: 5 * US });
          between(program, buffer);
        }
        program.transfer('Read', buffer, US);
      };
    };

  test('bounds hundreds of tiny launches', () => {
    const { rules, finding } = said(many({}));
    expect(rules).toEqual(['fuse-kernels']);
    expect(finding('fuse-kernels')).toMatchObject({
      kernel: 'cell',
      verdict: expect.stringMatching(/300 tiny launches/),
    });
  });

  test.each([
    ['few launches', { count: 40 }],
    ['long launches', { ns: 200 * US }],
    ['launches with waits between', { between: (program) => program.finish() }],
    ['launches whose results the host reads', { between: (program, buffer) => program.transfer('Read', buffer, US) }],
  ])('leaves alone %s', (_, options) => {
    expect(said(many(options)).rules).not.toContain('fuse-kernels');
  });
});
