import { describe, expect, test } from 'vitest';
import { makeSession } from '~/e2e/support/sessions';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { anonymousTrace } from '~/outputs/anonymous/trace';
import { emptyTables } from '~/core/session/tables';
import { earlierTraceSchema } from '~/core/session/schema';
import { compareSessions } from './compare';
import { digestOf } from './digest';
import { digestOfEarlier, earlierOf, sketched } from './earlier';
import { gateOf } from './gate';

const PERIOD_NS = 33e6;
let seed = 1;
/** Within a fifth either way. */
const about = (ns) => Math.round(ns * (0.8 + ((seed = (seed * 48271) % 2147483647) / 2147483647) * 0.4));

/** `setUp` makes the kernels, and gives what a frame does between its upload and its download. */
function traceOf(setUp, { frames = 100, isPaced = true, clean = (data) => data, isRead = false } = {}) {
  const program = new TraceBuilder();
  program.readsGaps = isRead;
  const buffer = program.buffer(2 ** 18);
  const work = setUp(program);
  for (let frame = 0; frame < frames; frame++) {
    const dueNs = program.nowNs + PERIOD_NS;
    program.transfer('Write', buffer, about(5e4));
    work(frame);
    program.transfer('Read', buffer, about(5e4));
    if (isPaced) program[isRead ? 'sleep' : 'host'](Math.max(0, dueNs - program.nowNs) + about(5e4));
  }
  const { trace, data } = makeTrace(program.build());
  return digestOf({ session: makeSession({ trace }), tables: emptyTables(), trace: clean(data) });
}

function judge(before, after) {
  const comparison = compareSessions([before], [after]);
  const cell = (label) => comparison.cells.find((each) => each.label === label);
  return { ...comparison, cell, gate: gateOf(comparison, [before], [after], 0.1) };
}

/** One kernel in every frame, and then whatever `more` adds. */
const service =
  (ns, more = undefined, launch = {}) =>
  (program) => {
    const [tone, rest] = [program.kernel('tone'), more?.(program)];
    return (frame) => {
      program.launch(tone, about(ns), launch);
      rest?.(frame);
    };
  };
const everyNth = (nth, ns) => (program) => {
  const survey = program.kernel('survey');
  return (frame) => void (frame % nth === nth - 1 && program.launch(survey, about(ns)));
};

describe('on a machine that is twice as slow for half of each trace', () => {
  const wandering = (ns) =>
    traceOf(
      (program) => {
        const tone = program.kernel('tone');
        return (frame) => program.launch(tone, about(frame % 60 < 30 ? 2 * ns : ns));
      },
      { isPaced: false, frames: 120 },
    );

  test('a frame that is six times faster is called so', () => {
    expect(judge(wandering(12e6), wandering(2e6)).cell('frame total').verdict).toBe('faster');
  });

  test('a frame that has moved only as far as the machine is not', () => {
    expect(judge(wandering(12e6), wandering(6e6)).cell('frame total').verdict).toBe('noisy');
  });
});

describe('a paced loop', () => {
  const read = (hostNs, options = {}) =>
    traceOf(
      service(1e6, (program) => () => program.host(about(hostNs))),
      { isRead: true, ...options },
    );

  test('is compared by its busy time, so slower host work fails the gate', () => {
    const { cell, gate, answer } = judge(read(2e6), read(5e6));
    expect(cell('frame total').before.medianNs).toBeCloseTo(2.1e6, -6);
    expect(cell('frame host').after.medianNs).toBeCloseTo(5e6, -6);
    expect(gate.regressions).toContain('frame total');
    expect(answer).toMatch(/^[\d.]+× slower: [\d.]+ ms of work a frame, from/);
    expect(judge(read(2e6), read(2e6)).gate.outcome).toBe('passed');
  });

  test('is as fast as the same work with no pacing', () => {
    expect(judge(read(2e6, { isPaced: false }), read(2e6)).gate.outcome).toBe('passed');
  });

  test('is compared whole with a trace that cannot tell its pacing', () => {
    const unread = () => read(2e6, { isRead: false });
    for (const { cell, gate, notes } of [judge(unread(), read(2e6)), judge(read(2e6), unread())]) {
      expect([cell('frame total').verdict, gate.outcome]).toEqual(['unchanged', 'passed']);
      expect(notes[0]).toContain('whole frames are compared');
    }
  });

  test('fails a slower kernel that runs while it sleeps', () => {
    const beside = (ns) => {
      const program = new TraceBuilder();
      const [kernel, buffer] = [program.kernel('tone'), program.buffer(2 ** 18)];
      for (let frame = 0; frame < 100; frame++) {
        program.transfer('Write', buffer, about(5e4));
        program.launch(kernel, about(ns));
        program.sleep(PERIOD_NS);
      }
      const { trace, data } = makeTrace(program.build());
      return digestOf({ session: makeSession({ trace }), tables: emptyTables(), trace: data });
    };
    expect(judge(beside(1e6), beside(5e6)).gate.regressions).toContain('kernels total');
  });
});

describe('the gate on a paced loop whose sleep was not read', () => {
  test('passes an unchanged program, but for one time in twenty', () => {
    const outcomes = Array.from({ length: 20 }, () => judge(traceOf(service(1e5)), traceOf(service(1e5))).gate.outcome);
    expect(outcomes.filter((outcome) => outcome !== 'passed').length).toBeLessThanOrEqual(1);
  });

  test.each([40, 60, 100, 300])('fails a new kernel that makes every tenth of %i frames late', (frames) => {
    const { gate, cell, answer } = judge(
      traceOf(service(1e5), { frames }),
      traceOf(service(1e5, everyNth(10, 250e6)), { frames }),
    );
    expect(cell('frame total').verdict).toBe('unchanged');
    expect(gate).toMatchObject({ outcome: 'failed', regressions: expect.arrayContaining(['kernels total']) });
    expect(gate.reasons).toContain('New: kernel survey.');
    if (frames >= 100) expect(gate.regressions).toEqual(expect.arrayContaining(['frame slowest-tenth', 'frame mean']));
    if (frames === 100)
      expect(answer).toMatch(/^Unchanged within 5%: .*, but the slowest tenth of the frames is [6-8][\d.]*× slower/);
  });

  test.each([
    [10, 100, 'frame slowest-tenth'],
    [100, 1000, 'frame slowest-hundredth'],
  ])('fails a host that stalls in every %ith frame', (nth, frames, label) => {
    const stalls = (program) => (frame) => program.host(frame % nth === 3 ? about(1e8) : 0);
    const { gate } = judge(traceOf(service(1e5), { frames }), traceOf(service(1e5, stalls), { frames }));
    expect(gate.regressions).toContain(label);
  });

  test('says how much slower the median frame must be, however noisy the tails are', () => {
    const stutters = () => traceOf(service(1e5, everyNth(10, 250e6)));
    expect(judge(stutters(), stutters()).detectableRatio).toBe(1.05);
  });

  test('passes one stall, of the host or of a kernel', () => {
    const stall = (program) => {
      const tone = program.kernel('tone');
      return (frame) => program.launch(tone, frame === 42 ? 2e9 : about(1e5));
    };
    expect(judge(traceOf(service(1e5)), traceOf(stall)).gate.outcome).toBe('passed');
  });

  test('fails a slower kernel that the pacing hides, with or without device times', () => {
    const timed = judge(traceOf(service(1e5)), traceOf(service(2e6)));
    expect(timed.cell('frame total').verdict).toBe('unchanged');
    expect(timed.gate.regressions).toEqual(expect.arrayContaining(['kernel tone', 'kernels total']));
    const untimed = (ns) => traceOf(service(ns, undefined, { timed: false }));
    expect(judge(untimed(1e5), untimed(2e6)).gate.regressions).toEqual(['frame compute']);
  });

  test('passes time that moves from a transfer into a kernel', () => {
    const copies = (program) => {
      const large = program.buffer(2 ** 24);
      return () => program.transfer('Write', large, about(5e6));
    };
    const { cell, gate } = judge(traceOf(service(1e6, copies)), traceOf(service(4e6)));
    expect([cell('kernels total').verdict, gate.outcome]).toEqual(['slower', 'passed']);
  });

  test('passes two kernels that are fused into a new one, and a slower kernel that is a small part of the work', () => {
    const fused = (program) => {
      const both = program.kernel('both');
      return () => program.launch(both, about(7e6));
    };
    const two = (ns) => traceOf(service(ns, everyNth(1, 5e6)));
    expect(judge(two(5e6), traceOf(fused)).gate.outcome).toBe('passed');
    const minor = judge(two(1e4), two(1e5));
    expect([minor.cell('kernel tone').verdict, minor.gate.outcome]).toEqual(['slower', 'passed']);
  });
});

test('the gate passes work that moves to the device and shortens the frame', () => {
  const onHost = service(1e5, (program) => () => program.host(about(2e7)));
  const { gate, cell } = judge(traceOf(onHost, { isPaced: false }), traceOf(service(3e6), { isPaced: false }));
  expect([cell('kernel tone').verdict, cell('frame total').verdict, gate.outcome]).toEqual([
    'slower',
    'faster',
    'passed',
  ]);
});

test('a trace whose device times slowed its driver is not held against one without them', () => {
  const [before, after] = [traceOf(service(1e5)), traceOf(service(1e5, undefined, { timed: false }))];
  Object.assign(after.session.trace, { untimed: ['serialising'], busy: null });
  expect(judge(before, after)).toMatchObject({
    answer: expect.stringMatching(/^Nothing can be compared. Only one trace had device times/),
    gate: { outcome: 'undecided' },
  });
});

test('a program that now fails, or a new governor, is no finding’s saving', () => {
  const [before, after] = [9e6, 2e6].map((ns) => traceOf(service(ns), { isPaced: false }));
  const verdicts = () => judge(before, after).followUp.findings.map(({ verdict }) => verdict);
  expect(verdicts()).toEqual(['helped']);
  after.session.settings.governor = 'performance';
  expect(verdicts()).toEqual(['still-there']);
  after.session.settings.governor = null;
  after.session.trace.exit = { code: 1, signal: null };
  expect(judge(before, after).answer).toMatch(/× faster: .* But the program now fails\.$/);
  expect(verdicts()).toEqual(['still-there']);
});

test('a trace that another keeps compares as it did itself, and holds nothing of its source', () => {
  const built = (ns, line) => (program) => {
    const facts = { source: `secret();\n${line}` };
    const kernel = program.kernel('k', program.create('clCreateProgramWithSource', 'program', 5000, { facts }));
    return () => program.launch(kernel, about(ns));
  };
  const [before, after] = [built(9e6, 'old'), built(2e6, 'new')].map((each) => traceOf(each, { isRead: true }));
  const saved = JSON.stringify(earlierOf(before));
  expect([JSON.stringify(before).includes('secret'), saved.includes('secret')]).toEqual([true, false]);
  const earlier = earlierTraceSchema.parse(JSON.parse(saved));
  expect(compareSessions([digestOfEarlier(earlier)], [sketched(after)])).toEqual(compareSessions([before], [after]));
  expect(earlierOf({ ...after, session: { ...after.session, earlier } }).session).not.toHaveProperty('earlier');
});

describe('kernels of one name', () => {
  /** Each is [how its program is made, its time, its work size], and they run in the order given. */
  const namesakes =
    (...kernels) =>
    (program) => {
      const made = kernels.map(([{ options = '', fetched = 0n, ...facts }]) => {
        const object = program.create('clCreateProgramWithSource', 'program', 5000, { facts });
        program.call('clBuildProgram', 1e6, { object, detail: { facts: { options } } });
        if (fetched) program.call('clGetProgramInfo', 1000, { object, detail: { value: fetched } });
        return program.kernel('k', object);
      });
      return () => kernels.forEach(([, ns, size], at) => program.launch(made[at], about(ns), size));
    };
  const kernelCells = ({ cells }) => cells.filter(({ variant }) => variant === 'kernel');
  const ratios = (comparison) => kernelCells(comparison).map(({ ratio }) => Math.round(ratio));

  test.each([
    ['source', { source: 'light' }, { source: 'heavy' }],
    ['options', { source: 'k', options: '-D N=1' }, { source: 'k', options: '-D N=60' }],
    ['binary', { digest: '01' }, { digest: '02' }],
  ])('are paired by their %s, in whatever order they run', (_, light, heavy) => {
    const kernels = [
      [light, 1e5],
      [heavy, 6e6],
    ];
    const comparison = judge(traceOf(namesakes(...kernels)), traceOf(namesakes(...kernels.reverse())));
    expect(ratios(comparison)).toEqual([1, 1]);
    expect(comparison).toMatchObject({ unmatched: [], counts: { slower: 0, faster: 0 } });
  });

  const source = (body, fetched = 0n) => ({ source: `kernel void k() {\n${body}\n}\n// ${Math.random()}`, fetched });
  const cached = (number) => ({ digest: String(number).padStart(16, '0') });
  test.each([
    ['a random line in each source', [source('light'), source('heavy')]],
    ['a cache of binaries', [cached(1), cached(2)]],
    ['a cache that holds only one of them', [source('edited'), cached(2)]],
  ])('are paired despite %s', (_, [light, heavy]) => {
    const first = traceOf(namesakes([source('light', 1n), 1e5], [source('heavy', 2n), 6e6]));
    const second = traceOf(namesakes([heavy, 6e6], [light, 1e5]));
    expect([...ratios(judge(first, second)), ...ratios(judge(second, first))]).toEqual([1, 1, 1, 1]);
  });

  test('one that was edited is paired with the one that is gone', () => {
    const kept = [{ source: 'kept' }, 6e6];
    const comparison = judge(
      traceOf(namesakes([{ source: 'old' }, 1e5], kept)),
      traceOf(namesakes(kept, [{ source: 'new' }, 3e5])),
    );
    expect(ratios(comparison)).toEqual([1, 3]);
  });

  test('those that nothing tells apart are not paired, and their total is still judged', () => {
    const kernels = [
      [{ source: 'light' }, 1e5],
      [{ source: 'heavy' }, 6e6],
    ];
    const anonymous = (all) => traceOf(namesakes(...all), { clean: anonymousTrace });
    const comparison = judge(anonymous(kernels), anonymous(kernels.reverse()));
    expect(kernelCells(comparison)).toEqual([]);
    expect(new Set(comparison.unmatched.map(({ label }) => label)).size).toBe(4);
    expect(comparison.cell('kernels total').ratio).toBeCloseTo(1, 1);
  });

  test('work sizes are compared apart, and a tuned local size finds its earlier self', () => {
    const code = { source: 'k' };
    const comparison = judge(
      traceOf(namesakes([code, 1e5, { global: [64] }], [code, 2e6, { global: [4096], local: [64] }])),
      traceOf(namesakes([code, 6e6, { global: [4096], local: [1] }], [code, 1e5, { global: [64] }])),
    );
    expect(kernelCells(comparison).map(({ label }) => label)).toEqual(['kernel k at 4096 in 64', 'kernel k at 64']);
    expect(ratios(comparison)).toEqual([3, 1]);
  });
});
