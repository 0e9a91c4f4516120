import { describe, expect, test } from 'vitest';
import { judged } from '~/e2e/support/judged';
import { noiseFrom } from '~/e2e/support/noise';
import { makeDevice, makeSession } from '~/e2e/support/sessions';
import { TraceBuilder } from '~/e2e/support/traces';
import { binomialTail, fisherTail, kendallTau, strideOf } from './statistics';

const [US, MS] = [1e3, 1e6];
const seeds = (count) => Array.from({ length: count }, (_, at) => 7919 * (at + 1));

/**
 * Plays a loop on a CPU device that counts its frames in an argument. On a `busy` machine the load wanders, and stalls of
 * any length strike the kernel and the host alike, with nothing to show them for what they are.
 */
function said({ frames = 90, seed = 1, busy = false, periodNs = 0, each = () => ({}), type = 'cpu', ...more }) {
  const program = new TraceBuilder();
  program.readsGaps = !busy || periodNs > 0;
  const noise = noiseFrom(seed);
  const [tone, survey, buffer] = [program.kernel('tone'), program.kernel('survey'), program.buffer(2 ** 20)];
  let [load, dueNs] = [0, program.nowNs];
  const disturbed = (ns) => {
    const stallNs = busy && noise() > 1.6 ? 8 * MS * Math.exp(noise()) : 0;
    return Math.round(ns * (1 + Math.abs(load)) * (1 + 0.03 * Math.abs(noise())) + stallNs);
  };
  for (let frame = 0; frame < frames; frame++) {
    load = busy ? 0.97 * load + 0.15 * noise() : 0;
    const { kernelNs = 2 * MS, hostNs = MS, value = frame, items = 1024, also = undefined } = each(frame);
    program.call('clSetKernelArg', 100, { object: tone, detail: { offset: 1, bytes: 4, value: BigInt(value) } });
    program.launch(tone, disturbed(kernelNs), { global: [items] });
    also?.({ program, survey, buffer });
    program.host(disturbed(US));
    program.transfer('Read', buffer, disturbed(100 * US));
    program.host(disturbed(hostNs));
    dueNs = Math.max(dueNs + periodNs, program.nowNs);
    if (periodNs) program.sleep(dueNs - program.nowNs);
  }
  const header = { devices: [makeDevice({ type })], ...(busy && periodNs > 0 && { scheduling: 'coarse' }) };
  return judged(['stutter', 'slowing'], program, { header, ...more });
}

const every = (stride, what) => (frame) => (frame % stride === stride - 1 ? what : {});
const at = (rows, what) => (frame) => (rows.includes(frame) ? what : {});
const SURVEY = { also: ({ program, survey }) => program.launch(survey, 90 * MS) };
const SCATTERED = [13, 22, 47, 53, 71];

describe('statistics', () => {
  test('agree with worked values', () => {
    expect(binomialTail(8, 10, 0.5)).toBeCloseTo(56 / 1024, 8);
    expect(fisherTail([4, 4], [0, 4])).toBeCloseTo(1 / 70, 8);
    expect(fisherTail([3, 4], [1, 4])).toBeCloseTo(17 / 70, 8);
    expect([kendallTau([1, 2, 3]), kendallTau([3, 2, 1]), kendallTau([1, 1, 1])]).toEqual([1, -1, 0]);
  });

  test('find a stride in random marks no more often than is allowed', () => {
    const noise = noiseFrom(5);
    const found = seeds(500).filter((_, trial) => {
      const marks = Uint8Array.from({ length: 120 }, () => Number(noise() > 0.5 + (trial % 4) / 2));
      const marked = [...marks.keys()].filter((frame) => marks[frame]);
      return strideOf(marks, marked.slice(0, 3), 0.01) !== null;
    });
    expect(found.length).toBeLessThanOrEqual(5);
  });
});

describe('a steady loop', () => {
  test.each([
    [30, 0],
    [100, 0],
    [400, 0],
    [100, 16 * MS],
  ])('of %i frames, paced at %i ns, is not blamed for a busy machine', (frames, periodNs) => {
    const blamed = seeds(60).flatMap((seed) => said({ frames, seed, periodNs, busy: true }).said ?? []);
    expect(blamed).toEqual([]);
  });

  test('is not blamed for its warm-up, for a step in the load, or for being descheduled', () => {
    expect(said({ each: (frame) => ({ kernelNs: 2 * MS + (80 * MS) / 2 ** frame }) }).rules).toEqual([]);
    expect(said({ each: at([0, 1, 2], SURVEY) }).rules).toEqual([]);
    expect(said({ each: (frame) => ({ kernelNs: frame < 40 ? 2 * MS : 9 * MS }) }).rules).toEqual([]);
    const crowded = (frame) => ({ also: ({ program }) => program.sleep(frame * MS, 'descheduledNs') });
    expect(said({ each: crowded }).rules).toEqual([]);
    const starved = { also: ({ program }) => program.sleep(60 * MS, 'descheduledNs') };
    const { rules, checked } = said({ periodNs: 20 * MS, each: every(10, starved) });
    expect([rules, checked[0].reason]).toEqual([[], expect.stringContaining("the machine's doing")]);
  });
});

describe('stutter', () => {
  test("is not the tracer's reading of an upload's source", () => {
    const stalling = (how) => (frame) => ({
      also: ({ program }) => program.sleep(SCATTERED.includes(frame) ? 30 * MS : US, how),
    });
    expect(said({ each: stalling('workingNs') }).finding?.rule).toBe('stutter');
    expect(said({ each: stalling('tracerNs') }).finding).toBeUndefined();
  });

  test('is not a late wake from a short sleep', () => {
    const napping = (frame) => ({
      also: ({ program }) => program.sleep(SCATTERED.includes(frame) ? 30 * MS : 100 * US),
    });
    expect(said({ each: napping }).finding).toBeUndefined();
  });

  test.each([0, 33 * MS])(
    'names the kernel that only late frames run, on a busy machine too, paced at %i ns',
    (periodNs) => {
      for (const seed of seeds(20)) {
        const { finding } = said({ seed, periodNs, busy: true, each: every(10, SURVEY) });
        expect([finding?.kernel, finding?.verdict]).toEqual(['survey', expect.stringContaining('only they run')]);
      }
    },
  );

  test.each([
    ['a kernel', at(SCATTERED, SURVEY), /^5 of 90 frames take 93.* only they run kernel survey/],
    [
      'one build',
      at([50], { also: ({ program }) => program.program('kernel void k', 500 * MS) }),
      /^1 of 90.*clBuildProgram/,
    ],
    [
      'an allocation',
      at(SCATTERED, { also: ({ program }) => program.buffer(2 ** 26, { ns: 30 * MS }) }),
      /clCreateBuffer/,
    ],
    [
      'a transfer',
      at(SCATTERED, { also: ({ program, buffer }) => program.transfer('Write', buffer, 30 * MS) }),
      /clEnqueueWriteBuffer/,
    ],
    [
      'a size',
      at(SCATTERED, { kernelNs: 40 * MS, items: 20480 }),
      /give kernel tone 20,480 work-items, and other frames 1,024/,
    ],
    ['an argument', at(SCATTERED, { kernelNs: 40 * MS, value: 5000 }), /another value of argument 1/],
    ['work on the host', at(SCATTERED, { hostNs: 40 * MS }), /host's code after clEnqueueReadBuffer takes longer/],
    ['a regular long run', every(12, { kernelNs: 40 * MS }), /^One frame in 12 .*kernel tone takes longer/],
  ])('names %s', (_, each, words) => {
    expect(said({ each }).finding?.verdict).toMatch(words);
  });

  test("trusts a GPU's time for a kernel that runs long at no fixed stride, and not a CPU's", () => {
    const each = at(SCATTERED, { kernelNs: 40 * MS });
    expect([said({ each, type: 'gpu' }).rules, said({ each }).rules]).toEqual([['stutter'], []]);
  });

  test('is silent where the pacing hides the longer frames', () => {
    expect(said({ periodNs: 100 * MS, each: every(10, SURVEY) }).rules).toEqual([]);
  });
});

describe('slowing', () => {
  test('names the kernel and its growing argument, on a busy machine too', () => {
    const each = (frame) => ({ kernelNs: (30 + 3 * frame) * 100 * US, value: 30 + 3 * frame });
    expect(said({ each }).said).toMatch(/chiefly in kernel tone.*argument 1 grows with it, from 3\d to 2\d\d/);
    const found = seeds(40).filter((seed) => said({ seed, busy: true, each }).finding?.rule === 'slowing');
    expect(found.length).toBeGreaterThanOrEqual(32);
  });

  test("names a growing size, and growth in the host's code behind the pacing", () => {
    const sized = (frame) => ({ kernelNs: (50 + frame) * 40 * US, items: (50 + frame) * 64, value: 1 });
    expect(said({ each: sized }).said).toMatch(/Its size in a frame grows from 3,\d+ work-items/);
    const hosted = (frame) => ({ hostNs: MS + frame * 100 * US });
    expect(said({ each: hosted, periodNs: 33 * MS }).said).toMatch(
      /busy time grows.*host's code.*Nothing in the calls/,
    );
  });

  test('names a clock that falls', () => {
    const domain = {
      id: 'g',
      kind: 'gpu',
      label: 'GPU',
      cpus: [],
      governor: null,
      governors: null,
      source: 'devfreq',
      reasons: {},
    };
    const steps = { currentHz: 8e8, minHz: 2e8, maxHz: 8e8, stepsHz: [2e8, 8e8], load: null, timeAtSteps: null };
    const board = { ...makeSession().board, domains: [{ ...domain, ...steps }] };
    const clocks = seeds(40).map((_, tick) => ({
      timeNs: tick * 10 * MS,
      source: 'g',
      quantity: 'hz',
      value: tick < 20 ? 8e8 : 4e8,
    }));
    const each = (frame) => ({ kernelNs: 2 * MS + frame * 20 * US, value: 1 });
    expect(said({ each, board, clocks }).said).toContain('The clock of GPU falls from 800 MHz to 400 MHz');
  });
});
