// The sampling rules, on a pretend worker and clock that give exact times.
import { expect, test } from 'vitest';
import { judged } from '~/features/governor/analysis';
import { verdictBetween } from '~/core/stats/verdict';
import { noiseFrom } from '~/e2e/support/noise';
import { Cell } from '~/engine/sampler/cell';
import { effortFor } from '~/engine/sampler/effort';
import { compareGovernors } from './comparison';
import { decisionsOf } from './decisions';
import { sampleStage } from '~/engine/sampler/sample-stage';
import { EXPERIMENTS } from '~/features/experiments';

const MS = 1e6;
const EFFORT = {
  sliceNs: MS,
  softNs: 20 * MS,
  leastRounds: 6,
  stopsWhenPrecise: true,
  hardNs: 600 * MS,
  maxRounds: 50,
  warmUps: 1,
  furtherNs: 0,
  refines: true,
};

/** Each variant is a function from its turn's number to the time of a run. */
async function sample(variants, { signal = new AbortController().signal, modes = [undefined], ...more } = {}) {
  const { experiment = 'x', metric = 'time' } = more;
  const effort = { ...EFFORT, ...more.effort };
  let mode;
  let nowNs = 0;
  const bursts = [];
  const turns = {};
  const worker = {
    async call(op, order) {
      if (op === 'reference') return nowNs;
      const turn = (turns[order.variant] = (turns[order.variant] ?? -1) + 1);
      const ns = variants[order.variant](turn, mode);
      const runs = order.runs ?? 2 + turn;
      nowNs += ns * runs;
      return {
        ...{
          first: turn === 0 ? { [metric]: 1e9 } : null,
          samples: { [metric]: Array(runs).fill(ns) },
          runs,
          setUpNs: 0,
        },
        ...{ bindingNs: {}, conditions: {}, stamps: [], pageFaults: 3 * runs, systemNs: 0, userNs: 0 },
      };
    },
  };
  const pool = { number: 0, ready: async () => worker, retire: async () => void pool.number++ };
  const journal = { elapsedNs: () => nowNs, addBurst: (key, place) => bursts.push({ ...key, ...place }) };
  const stage = { kind: 'repeated', bytes: 64 };
  const cells = modes.flatMap((side) =>
    Object.keys(variants).map(
      (variant) => new Cell({ experiment, variant, bytes: 64, local: '', governor: side }, stage, effort),
    ),
  );
  const enter = async (side) => void (mode = side);
  const planned = { stage, cells, decision: EXPERIMENTS.find(({ name }) => name === experiment)?.decision };
  const undecided = decisionsOf([planned], modes.length > 1).get(planned);
  await sampleStage(cells, effort, {
    undecided,
    pool,
    journal,
    signal,
    enter,
    betweenRounds: async () => {},
    onHang() {},
  });
  const outcomes = cells.map((cell) => cell.outcome([], { usable: true, reason: '' }));
  return {
    bursts,
    comparisons: compareGovernors(cells.map((cell, at) => ({ cell, outcome: outcomes[at] }))),
    results: outcomes.flatMap((each) => each.results),
    skipped: outcomes.flatMap((each) => each.skipped),
  };
}

test('measuring longer gives more rounds to quick and to slow cells, precise or not', async () => {
  const roundsAt = async (effort, ns) => {
    const given = effortFor({ kind: 'repeated', bytes: 64 }, { quick: false, governor: null, effort });
    return (await sample({ a: () => ns }, { effort: given })).results[0].rounds;
  };
  for (const ns of [1000, 50 * MS]) {
    expect(await roundsAt(undefined, ns)).toBe(6);
    expect(await roundsAt(4, ns)).toBeGreaterThanOrEqual(24);
    expect(await roundsAt(16, ns)).toBeGreaterThanOrEqual(96);
  }
});

test('steady cells stop at the first interval, with the first run apart', async () => {
  const { results } = await sample({ a: () => 1000, b: () => 2000 });
  expect(results).toMatchObject([
    { variant: 'a', rounds: 6, n: 12, medianNs: 1000, ciLowNs: 1000, ciHighNs: 1000, firstNs: 1e9, marks: [] },
    { variant: 'b', rounds: 6, medianNs: 2000, pageFaults: 3, systemNs: null },
  ]);
});

test('variants take turns in a changing order, and each round has one reference time', async () => {
  const { bursts } = await sample({ a: () => 10, b: () => 10, c: () => 10 });
  const rounds = [0, 1, 2, 3, 4, 5].map((round) => bursts.filter((burst) => burst.round === round));
  const orders = rounds.map((round) => round.map(({ variant }) => variant).join(''));
  expect(new Set(orders).size).toBe(6);
  expect(bursts.map(({ round }) => round)).toEqual(rounds.flatMap((_, round) => [round, round, round]));
  expect(rounds.map((round) => new Set(round.map(({ referenceNs }) => referenceNs)).size)).toEqual(Array(6).fill(1));
  expect(new Set(bursts.map(({ referenceNs }) => referenceNs)).size).toBe(6);
});

test('a cell that never settles is marked noisy when its time is up, and a steady rival stays in with it', async () => {
  const { results } = await sample({ jumpy: (turn) => (turn % 2 ? 0.4 : 0.6) * MS, steady: () => 1000 });
  expect(results).toMatchObject([
    { rounds: 20, marks: ['noisy'] },
    { rounds: 20, marks: [] },
  ]);
});

test('one outlying round only takes more rounds', async () => {
  const { results } = await sample({ a: (turn) => (turn === 2 ? 9000 : 1000) });
  expect(results).toMatchObject([{ rounds: 9, ciHighNs: 1000, marks: [] }]);
});

test('a cell too slow for six rounds gives up warm, with no interval', async () => {
  const { results } = await sample({ slow: () => 70 * MS, fits: () => 45 * MS });
  expect(results).toMatchObject([
    { rounds: 2, ciLowNs: null, ciHighNs: null, marks: ['noisy'] },
    { rounds: 6, marks: [] },
  ]);
});

test('a failure voids its cell alone, and the rest go on in a new worker', async () => {
  const failing = (turn) => {
    if (turn === 3) throw new Error('Wrong output.');
    return 1000;
  };
  const { results, skipped, bursts } = await sample({ failing, sound: () => 1000 });
  expect(skipped).toEqual([
    { experiment: 'x', variant: 'failing', bytes: 64, kind: 'failed', reason: 'Wrong output.' },
  ]);
  expect(results).toMatchObject([{ variant: 'sound', rounds: 6 }]);
  expect([bursts[0].worker, bursts.at(-1).worker]).toEqual([0, 1]);
});

test('stopping keeps the samples so far, and blames no cell', async () => {
  const stop = new AbortController();
  const stopping = (turn) => {
    if (turn < 2) return 1000;
    stop.abort();
    throw new Error('The worker was closed.');
  };
  const { results, skipped } = await sample({ stopping }, { signal: stop.signal });
  expect(results).toMatchObject([{ rounds: 2, ciLowNs: null }]);
  expect(skipped).toEqual([]);
});

const GOVERNOR_MODES = { modes: ['present', 'performance'] };

test('the sides of a comparison alternate, and each runs under its own governors', async () => {
  const { bursts, results, comparisons } = await sample(
    { a: (_, mode) => (mode === 'present' ? 3000 : 1000) },
    GOVERNOR_MODES,
  );
  expect(bursts.map(({ governor }) => (governor === 'present' ? 'A' : 'B')).join('')).toBe('ABBAABBAABBA');
  expect(results.map(({ conditions }) => conditions.governor)).toEqual(GOVERNOR_MODES.modes);
  expect(comparisons).toMatchObject([
    { presentNs: 3000, performanceNs: 1000, savingNs: 2000, ciLowNs: 2000, rounds: 6 },
  ]);
});

test('a machine that keeps slowing down makes no difference between equal sides', async () => {
  const { comparisons } = await sample({ a: (turn) => 1e5 + 5e3 * turn }, GOVERNOR_MODES);
  expect(comparisons[0].ciLowNs).toBeLessThan(0);
  expect(comparisons[0].ciHighNs).toBeGreaterThan(0);
});

const longer = (furtherNs, more = {}) => ({
  experiment: 'alloc',
  metric: 'total',
  effort: { softNs: 0, hardNs: Infinity, furtherNs, ...more },
});

test('a decision that hangs on one wild round is measured for longer, within its limit, and nothing else is', async () => {
  const variants = {
    default: () => 149 * MS,
    reuse: (turn) => (turn === 2 ? 160 : 20) * MS,
    svm: (turn) => (200 + 50 * turn) * MS,
  };
  const outcome = async (furtherNs) => {
    const { results } = await sample(variants, longer(furtherNs));
    return [verdictBetween(results[0], results[1]), ...results.map(({ rounds }) => rounds)];
  };
  expect(await outcome(500 * MS)).toEqual(['cannot tell', 6, 6, 6]);
  expect(await outcome(1500 * MS)).toEqual(['helps', 10, 10, 6]);
  expect(await outcome(Infinity)).toEqual(['helps', 24, 24, 6]);
});

test('there are two further looks at most, and a quick run spends none on precise cells', async () => {
  const variants = { default: (turn) => 1000 + 30 * (turn % 2), reuse: (turn) => 1000 - 30 * (turn % 2) };
  const rounds = async (refines) => (await sample(variants, longer(Infinity, { refines }))).results[0].rounds;
  expect([await rounds(true), await rounds(false)]).toEqual([96, 6]);
});

test('no governor saves more than the time under the present ones', async () => {
  const wild = (turn, mode) => (turn === 4 || turn === 5 ? (mode === 'present' ? 4.6 : 1.31) : 1.3) * MS;
  expect((await sample({ a: wild }, GOVERNOR_MODES)).comparisons[0].ciHighNs).toBeLessThanOrEqual(1.3 * MS);
});

test.each([
  ['variants', 0, 'helps'],
  ['governors', 0.03, 'does not help'],
])('further looks at %s that truly save %d say "%s" at most 3.5 times in 100', async (kind, share, falseVerdict) => {
  const noise = noiseFrom(1);
  const time = (isChanged) => 1e5 * ((isChanged ? 1 - share : 1) + 0.1 * noise());
  const verdict = async () => {
    if (kind === 'governors') {
      const { comparisons } = await sample(
        { default: (_, mode) => time(mode === 'performance') },
        { ...longer(Infinity), ...GOVERNOR_MODES },
      );
      return judged(comparisons[0]).verdict;
    }
    const { results } = await sample({ default: () => time(false), reuse: () => time(true) }, longer(Infinity));
    return verdictBetween(results[0], results[1]);
  };
  let wrong = 0;
  for (let trial = 0; trial < 400; trial++) wrong += Number((await verdict()) === falseVerdict);
  expect(wrong / 400).toBeLessThanOrEqual(0.035);
});
