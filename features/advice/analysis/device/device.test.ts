import { expect, test } from 'vitest';
import { makeResult, makeSession } from '~/e2e/support/sessions';
import { advise } from '../advise';
import { RULES } from '../list';

const NAMES = ['mapping-wins', 'fresh-buffer', 'smallest-kernel', 'best-fill', 'best-image-copy'];
const DEVICE_RULES = RULES.filter(({ name }) => NAMES.includes(name));
const M = 2 ** 20;
const UNRANKED = { ciLowNs: null, ciHighNs: null };

function judge(rule, results, more = {}) {
  const { findings, checked } = advise(makeSession({ results, ...more }), DEVICE_RULES);
  return [...findings, ...checked].find((each) => each.rule === rule);
}

const moves = (variant, timesNs) =>
  timesNs.flatMap((ns, at) =>
    ['to-device', 'to-host'].map((way) => makeResult(`transfer ${variant} ${way}`, M * 4 ** at, ns)),
  );
const frames = (timesNs, more = {}) =>
  Object.entries(timesNs).map(([variant, ns]) => makeResult(`frame ${variant} total`, 3110400, ns, more));
const MOVES = [...moves('copy', [100, 400, 1600]), ...moves('map', [150, 300, 1000])];

test('mapping wins only at the sizes where the intervals say so', () => {
  expect(judge('mapping-wins', MOVES).verdict).toContain('from 4 MiB up');
  const broken = [...moves('copy', [100, 400, 1600]), ...moves('map', [50, 399, 1000])];
  expect(judge('mapping-wins', broken).verdict).toContain('at 1 MiB and 16 MiB');
  expect(judge('mapping-wins', [...moves('copy', [100]), ...moves('map', [99])]).unjudged).toBe(true);
  expect(judge('mapping-wins', [...moves('copy', [100, 400]), ...moves('map', [99, 500])])).toEqual({
    rule: 'mapping-wins',
    reason: expect.stringMatching(/does not help .* Cannot tell whether mapping helps at 1 MiB/),
  });
});

test('a whole frame overrules the transfers, and has both figures', () => {
  expect(judge('mapping-wins', [...MOVES, ...frames({ copy: 5e6, map: 7e6 })]).reason).toContain(
    'mapping does not help (it adds',
  );
  expect(judge('mapping-wins', [...MOVES, ...frames({ copy: 5e6, map: 7e6 }, UNRANKED)]).unjudged).toBe(true);
  expect(judge('mapping-wins', frames({ copy: 5e6, map: 2e6, 'map-memcpy': 5.1e6 }))).toMatchObject({
    savingNsPerFrame: 3e6,
    savingRangeNs: [2.86e6, 3.14e6],
    alternative: { saving: null },
  });
});

test('of a comparison, only the present governors count', () => {
  const side = (governor, map) => frames({ copy: 5e6, map }, { conditions: { governor } });
  const settings = { ...makeSession().settings, governor: 'compare' };
  const results = [...side('performance', 1e6), ...side('present', 3e6)];
  expect(judge('mapping-wins', results, { settings }).savingNsPerFrame).toBe(2e6);
});

test('reuse and batching are advised only where they win', () => {
  const alloc = (ns) => [makeResult('alloc default total', M, ns), makeResult('alloc reuse total', M, 1e6)];
  expect(judge('fresh-buffer', alloc(4e6)).verdict).toContain('1 MiB costs 3 ms more');
  expect(judge('fresh-buffer', alloc(0.98e6))).toEqual({
    rule: 'fresh-buffer',
    reason: expect.stringContaining('does not help'),
  });
  expect(judge('fresh-buffer', alloc(4e6).slice(0, 1))).toBeUndefined();

  const launch = (ns) => [
    makeResult('launch finish-each round-trip', 512, 40e3),
    makeResult('launch batched round-trip', 512, ns),
  ];
  expect(judge('smallest-kernel', launch(2e3)).verdict).toMatch(/40 µs if you wait for it, or 2 µs in a batch/);
  expect(judge('smallest-kernel', launch(41e3))).not.toHaveProperty('after');
});

test.each([{ ciLowNs: 19e6, ciHighNs: 300e6 }, UNRANKED])(
  '149 ms fresh against 20 ms reused cannot be told with %j',
  (interval) => {
    const small = [makeResult('alloc default total', 4096, 90), makeResult('alloc reuse total', 4096, 100)];
    const large = [
      makeResult('alloc default total', 64 * M, 149e6, interval),
      makeResult('alloc reuse total', 64 * M, 20e6),
    ];
    expect(judge('fresh-buffer', [...small, ...large])).toMatchObject({
      unjudged: true,
      reason: expect.stringMatching(
        /^Cannot tell whether reusing a buffer of 64 MiB helps .* 149 ms fresh and 20 ms reused/,
      ),
    });
  },
);

test('the row loop is to be replaced only if it loses', () => {
  const fill = (timesNs) => {
    const cells = Object.entries(timesNs);
    const conditions = { frame: '512x512' };
    const kernel = { experiment: 'fill', bytes: M, local: null, workItems: 1, movedBytes: M };
    return judge(
      'best-fill',
      cells.map(([variant, ns]) => makeResult(`fill ${variant} total`, M, ns, { conditions })),
      { kernels: cells.map(([variant]) => ({ ...kernel, variant, source: variant })) },
    );
  };
  expect(fill({ 'row-loop': 900, element: 300 })).toMatchObject({
    verdict: 'The best way to fill 512×512 ints is element, at 300 ns; row-loop is 3× slower.',
    before: 'row-loop',
    after: 'element',
  });
  const tied = fill({ 'row-loop': 301, element: 300, vstore16: 2400 });
  expect(tied.verdict).toMatch(/^Of the ways .*, none clearly beats element/);
  expect(tied).not.toHaveProperty('after');
  expect(fill({ 'row-loop': 301, element: 300 })).toMatchObject({
    unjudged: true,
    reason: expect.stringContaining('from row-loop to element'),
  });
});
