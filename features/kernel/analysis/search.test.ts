import { expect, test } from 'vitest';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { howToFindOut, workbenchAnswer } from './answer';
import { randomStream } from './contents';
import { Search } from './search';
import { legalLocalSizes } from './local-sizes';
import { variantName } from '~/core/session/workbench';

const LIMITS = { maxItems: 1024, maxSides: [1024, 1024, 64], required: null, freeLocalBytes: 0 };

/** A device whose clock moves only by what is launched. `timeOf` gives a configuration's true time. */
async function race(
  global,
  timeOf,
  { seed = 0, noise = 0.1, exhaustive = false, longer = 0, stopAt = Infinity, wrong = '' } = {},
) {
  const random = randomStream(seed);
  const entries = [null, ...legalLocalSizes({ global, limits: LIMITS, args: [] })].map((local) => {
    return {
      variant: variantName({ local, defines: {} }),
      local,
      defines: {},
      fate: 'untried',
      reason: null,
      medianNs: null,
    };
  });
  const spent = new Map();
  const finalRounds = new Map();
  let [nowNs, bursts] = [0, 0];
  const best = await new Search(entries, entries.slice(0, 1), {
    async admit(entry) {
      nowNs += 2e6 + timeOf(entry.local);
      if (entry.variant === wrong) Object.assign(entry, { fate: 'wrong-output', reason: 'It differs.' });
      return entry.variant !== wrong;
    },
    async burst(entry, pace) {
      const ns = timeOf(entry.local) * (1 + noise * (random() - 0.5)) * (random() < 0.05 ? 3 : 1);
      const costNs = (pace === 'brief' ? 2 : 8) * ns;
      [nowNs, bursts] = [nowNs + costNs, bursts + 1];
      spent.set(entry, [...(spent.get(entry) ?? []), costNs]);
      if (pace === 'confirming') finalRounds.set(entry, (finalRounds.get(entry) ?? 0) + 1);
      return [ns];
    },
    standing: (entry) => ({ hasTime: spent.get(entry).length < 6, isPrecise: false }),
    report: async () => {},
    state: () => (bursts >= stopAt ? 'stopped' : 'running'),
    elapsedNs: () => nowNs,
  }).run(exhaustive, longer);
  const workbench = { kernel: 'k', global, args: [], configurations: entries, best, unwritten: [], notes: [] };
  const answer = workbenchAnswer({ workbench, status: 'complete' });
  const nextStep = howToFindOut({ workbench, settings: { governor: null } });
  return {
    entries,
    best,
    nextStep,
    nowNs,
    finalRounds,
    answer,
    pick: entries.find(({ variant }) => variant === best?.variant),
  };
}

/** Warps of 32 that must be full, rows that should be long, and groups that should be neither tiny nor huge. */
function gpu(local) {
  if (!local) return 1.5e6;
  const items = local[0] * local[1];
  const lanes = (Math.ceil(items / 32) * 32) / items;
  return 1e6 * lanes * (1 + 2 / local[0] + (local[0] % 16 ? 0.1 : 0)) * (1 + 0.03 * Math.log2(items / 192) ** 2);
}

test('in a large space the pick is within 5% of the best, in a quarter of the time', async () => {
  const all = await race([1920, 1080], gpu, { exhaustive: true });
  expect(new Set(all.entries.map(({ fate }) => fate))).toEqual(new Set(['measured', 'finalist']));
  const bestNs = Math.min(...all.entries.map(({ local }) => gpu(local)));
  for (let seed = 0; seed < 10; seed++) {
    const { pick, nowNs, best, answer } = await race([1920, 1080], gpu, { seed });
    expect(gpu(pick.local) / bestNs).toBeLessThan(1.05);
    expect(nowNs / all.nowNs).toBeLessThan(0.25);
    expect(best.speedUp / (gpu(null) / gpu(pick.local))).toBeCloseTo(1, 0.6);
    expect(answer).toMatch(/^k takes .* at best, with local size \d+x\d+/);
  }
});

test('among equals, luck seldom makes a winner', async () => {
  let claims = 0;
  for (let seed = 0; seed < 200; seed++) {
    const { best, entries } = await race([4096], () => 1e6, { seed, noise: 0.3 });
    expect(entries.filter(({ medianNs }) => medianNs === null)).toEqual([]);
    if (best.verdict === 'helps') claims++;
  }
  expect(claims).toBeLessThanOrEqual(10);
});

test('among equals it does not help if the whole interval is small, and otherwise it cannot tell', async () => {
  const steady = await race([4096], () => 1e6, { noise: 0.01 });
  expect([steady.best.verdict, steady.nextStep]).toEqual(['does not help', null]);
  expect(steady.answer).toMatch(/^Nothing that was tried runs k even 3% faster than the driver's choice/);

  for (let seed = 0; seed < 10; seed++) {
    const { best, answer, nextStep } = await race([4096], () => 1e6, { seed, noise: 1 });
    expect([best.verdict, best.atMost > 1.03]).toEqual(['cannot tell', true]);
    expect(answer).toMatch(/^Cannot tell whether .*\d×/);
    expect(nextStep).toMatch(/--governor performance .* --local [\d,]+ and --exhaustive/);
  }
});

test('a gain that noise hides at first is measured longer, and one that is plain is not', async () => {
  const gaining = (share) => (local) => (local ? 1 - share : 1) * 1e6;
  const roundsOf = ({ finalRounds }) => Math.max(...finalRounds.values());
  expect(roundsOf(await race([4096], gaining(0.9), { noise: 0 }))).toBeLessThan(16);
  const undecided = await race([2], () => 1e6, { noise: 1 });
  expect([undecided.best.verdict, roundsOf(undecided) >= 32]).toEqual(['cannot tell', true]);
  let found = 0;
  for (let seed = 0; seed < 20; seed++) {
    const { best } = await race([4096], gaining(0.1), { seed, noise: 0.3, exhaustive: true });
    expect(best.verdict).not.toBe('does not help');
    if (best.verdict === 'helps') found++;
  }
  expect(found).toBeGreaterThanOrEqual(19);
});

test('wrong output cannot win, losers get no final, and the baseline always does', async () => {
  const timeOf = (local) => (local ? 1e6 * (1 + Math.abs(Math.log2(local[0] / 64))) : 50e6);
  const { best, entries, finalRounds, answer } = await race([4096], timeOf, { wrong: '64' });
  expect(['32', '128']).toContain(best.variant);
  expect(best).toMatchObject({ baseline: 'NULL', ciLow: expect.toSatisfy((low) => low > 5 && low <= best.speedUp) });
  expect(entries.find(({ variant }) => variant === '1').fate).toBe('dropped');
  expect([...finalRounds.keys()].map(({ variant }) => variant).sort()).toEqual(['128', '16', '256', '32', 'NULL']);
  expect(answer).toMatch(/× faster than the driver's choice .* 1 configuration gave different output\.$/);
});

test('a stop keeps the figures so far, and claims no winner', async () => {
  const { best, entries, answer } = await race([1920, 1080], gpu, { stopAt: 7 });
  expect([best, entries.filter(({ medianNs }) => medianNs !== null).length]).toEqual([null, 7]);
  expect(answer).toMatch(/^After 7 of .* that is not confirmed\.$/);
});

test('a sweep that cannot tell takes more rounds each time that it is asked to measure longer', async () => {
  // The gain lies at the very edge of what counts, so no number of rounds decides it.
  const timeOf = (local) => (local ? 1e6 * (1 - LEAST_SHARE) : 1e6);
  const rounds = [];
  for (const longer of [0, 1, 2]) {
    const { best, finalRounds } = await race([2], timeOf, { noise: 1, longer });
    expect(best.verdict).toBe('cannot tell');
    rounds.push(Math.max(...finalRounds.values()));
  }
  expect(rounds).toEqual([32, 384, 1536]);
});
