import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PARTS } from '~/core/session/trace/summary';
import { followFindings } from '.';
import { changedLines } from './lines';

const MS = 1e6;
const BEFORE = { host: 2, allocate: 4, transfer: 6, launch: 1, compute: 5 };

/** A result whose interval reaches `noise` either way. */
function result(metric, beforeMs, afterMs, noise) {
  const ratio = afterMs / beforeMs;
  const [ratioLow, ratioHigh] = [ratio / (1 + noise), ratio * (1 + noise)];
  const isSame = ratioLow >= 0.95 && ratioHigh <= 1.05;
  const verdict = isSame ? 'unchanged' : ratioHigh < 1 ? 'faster' : ratioLow > 1 ? 'slower' : 'noisy';
  const [before, after] = [beforeMs, afterMs].map((ms) => ({ medianNs: ms * MS }));
  return { metric, before, after, ratio, ratioLow, ratioHigh, verdict };
}

function measuresOf(changes, { noise = 0.02, kernels = {} } = {}) {
  const after = { ...BEFORE, ...changes };
  const total = (parts) => PARTS.reduce((sum, part) => sum + parts[part], 0);
  return {
    frame: result('total', total(BEFORE), total(after), noise),
    parts: PARTS.map((part) => result(part, BEFORE[part], after[part], noise)),
    kernel: (name) => (kernels[name] ? [result(name, ...kernels[name], noise)] : []),
  };
}

const siteAt = (line, name = 'main') => ({
  ...{ file: '/src/app.c', shortFile: 'app.c', function: name, line, address: null },
  ...{ library: null, entry: null, callers: [] },
});
const finding = (rule, more) => ({ rule, sites: [], ...more });
const estimate = (rule, ms, parts, more) =>
  finding(rule, { savingKind: 'estimate', savingNsPerFrame: ms * MS, parts, ...more });
const hot = (kernel, ms) => finding('hot-kernel', { kernel, aboutNs: ms * MS, parts: ['compute'], describes: true });

const MAP = estimate('map-instead-of-copy', 5, ['transfer'], { sites: [siteAt(20)] });
const REUSE = estimate('reuse-buffers', 4, ['allocate']);

function follow(findings, later, measures, doubt = null) {
  const advice = { findings: [], checked: [], ...later };
  return followFindings(findings, advice, measures, { doubt: () => doubt, detail: () => null });
}

/** Each finding's verdict, and the milliseconds that it is credited with. */
const brief = (...args) =>
  follow(...args).map(({ verdict, savedNs }) =>
    savedNs === null ? verdict : `${verdict} ${+(savedNs / MS).toFixed(1)}`,
  );

describe('a finding that is gone', () => {
  test.each([
    [{ transfer: 1 }, 'came-true 5'],
    [{ transfer: 0.1 }, 'came-true 5.9'],
    [{ transfer: 4 }, 'partly 2'],
    [{ transfer: 5.8 }, 'did-not 0.2'],
    [{ transfer: 7 }, 'did-not 0'],
    // Another part's saving is not its own, and nor is time that only moved.
    [{ compute: 0.5 }, 'did-not 0'],
    [{ transfer: 1, compute: 10 }, 'did-not 0'],
    [{ transfer: 1, compute: 8 }, 'partly 2'],
  ])('is judged by its own part: %o', (changes, expected) => {
    expect(brief([MAP], {}, measuresOf(changes))).toEqual([expected]);
  });

  test('cannot be judged in noise, or where something else may be the cause', () => {
    expect(brief([MAP], {}, measuresOf({ transfer: 4 }, { noise: 0.8 }))).toEqual(['cannot-tell']);
    expect(brief([MAP], {}, measuresOf({ transfer: 1, compute: 10 }, { noise: 0.5 }))).toEqual(['cannot-tell']);
    expect(follow([MAP], {}, measuresOf({ transfer: 1 }), 'Another device.')).toMatchObject([
      { verdict: 'cannot-tell', savedNs: null, reason: 'Another device.' },
    ]);
  });

  test('is borne out by the kernel that it names, where the frame and its parts are too noisy', () => {
    const measures = measuresOf({ compute: 1 }, { noise: 9, kernels: { a: [4, 0.04] } });
    const tuned = estimate('local-size', 4, ['compute'], { kernel: 'a' });
    expect(brief([tuned], {}, measures)).toEqual(['came-true 4']);
    expect(brief([{ ...tuned, kernel: 'b' }], {}, measures)).toEqual(['cannot-tell']);
  });

  test('has no saving that could come true if it gave only a bound', () => {
    expect(follow([{ ...MAP, savingKind: 'bound' }], {}, measuresOf({ transfer: 4 }))).toMatchObject([
      { verdict: 'helped', predictedNs: null, boundNs: 5 * MS, savedNs: 2 * MS },
    ]);
  });

  test('is only no longer found if it is not about the time of a frame', () => {
    expect(brief([finding('leak')], {}, measuresOf({ transfer: 1 }))).toEqual(['gone']);
  });
});

describe('a finding that was not fixed', () => {
  test('is still there after an edit has moved its line, though not in another function', () => {
    const at = (site) => ({ findings: [{ ...MAP, sites: [site] }] });
    expect(brief([MAP], at(siteAt(57)), measuresOf({}))).toEqual(['still-there']);
    expect(brief([MAP], at(siteAt(20, 'other')), measuresOf({}))).toEqual(['did-not 0']);
  });

  test('is not fixed by falling under a threshold, or by going unmeasured', () => {
    const checked = (more) => ({ checked: [{ rule: MAP.rule, ...more }] });
    expect(brief([MAP], checked({ savingRangeNs: [0, 4.5 * MS] }), measuresOf({ host: 200 }))).toEqual(['still-there']);
    expect(brief([MAP], checked({ unjudged: true }), measuresOf({}))).toEqual(['cannot-tell']);
    expect(brief([hot('a', 3)], {}, measuresOf({}, { kernels: { a: [3, 3] } }))).toEqual(['still-there']);
  });

  test('gets nothing of what another fix saved in its part', () => {
    const upload = estimate('upload-once', 2, ['transfer']);
    expect(brief([MAP, upload], { findings: [MAP] }, measuresOf({ transfer: 3.5 }))).toEqual([
      'still-there',
      'came-true 2.5',
    ]);
  });

  test('gets what it shrank by', () => {
    const later = { findings: [{ ...MAP, savingNsPerFrame: 2.5 * MS }] };
    expect(brief([MAP], later, measuresOf({ transfer: 3.5 }))).toEqual(['partly 2.5']);
  });
});

describe('of several fixes at once', () => {
  test('each is judged by its own part or kernel', () => {
    const measures = measuresOf({ transfer: 1, allocate: 2, compute: 3 }, { kernels: { a: [2, 2], b: [3, 1] } });
    const slow = { ...hot('b', 3), rule: 'slow-kernel' };
    expect(brief([MAP, REUSE, hot('a', 2), slow], {}, measures)).toEqual([
      ...['came-true 5', 'partly 2', 'still-there', 'helped 2'],
    ]);
  });

  test('two ways to save the same time get it once', () => {
    const overlap = estimate('overlap-transfers', 5.5, ['host', 'transfer', 'launch', 'compute']);
    expect(brief([overlap, MAP], {}, measuresOf({ transfer: 1 }))).toEqual(['cannot-tell', 'came-true 5']);
  });
});

test('whatever was found and measured, the credits fit in what the frame and their parts saved', () => {
  const ms = fc.integer({ min: 1, max: 100 }).map((tenths) => tenths / 10);
  const one = fc.record({
    ms,
    leftMs: ms,
    parts: fc.subarray([...PARTS], { minLength: 1 }),
    savingKind: fc.constantFrom('estimate', 'bound'),
    fate: fc.constantFrom('absent', 'listed', 'small', 'unmeasured'),
  });
  const changes = fc.record(Object.fromEntries(PARTS.map((part) => [part, ms])), { requiredKeys: [] });
  fc.assert(
    fc.property(fc.array(one, { maxLength: 6 }), changes, fc.constantFrom(0.02, 0.3), (all, changed, noise) => {
      const findings = all.map(({ ms, parts, savingKind }, at) => estimate(`${at}`, ms, parts, { savingKind }));
      const later = {
        findings: all.flatMap(({ fate, leftMs }, at) =>
          fate === 'listed' ? { ...findings[at], savingNsPerFrame: leftMs * MS } : [],
        ),
        checked: all.flatMap(
          ({ fate, leftMs }, at) =>
            ({
              small: { rule: `${at}`, savingRangeNs: [0, leftMs * MS] },
              unmeasured: { rule: `${at}`, unjudged: true },
            })[fate] ?? [],
        ),
      };
      const measures = measuresOf(changed, { noise });
      const followed = follow(findings, later, measures);
      const fall = ({ before, after }) => Math.max(0, before.medianNs - after.medianNs);
      expect(followed.reduce((sum, { savedNs }) => sum + savedNs, 0)).toBeLessThanOrEqual(fall(measures.frame) + 1);
      followed.forEach(({ verdict, savedNs, predictedNs }, at) => {
        if (predictedNs === null) {
          expect(['came-true', 'partly']).not.toContain(verdict);
          const own = measures.parts.filter(({ metric }) => all[at].parts.includes(metric));
          expect(savedNs ?? 0).toBeLessThanOrEqual(own.reduce((sum, part) => sum + fall(part), 1));
        }
        if (verdict === 'came-true') expect(savedNs).toBeGreaterThanOrEqual(0.75 * predictedNs);
        if (![measures.frame, ...measures.parts].some((each) => each.verdict === 'faster'))
          expect(['came-true', 'partly', 'helped']).not.toContain(verdict);
      });
    }),
    { seed: 1, numRuns: 1000 },
  );
});

describe('lines', () => {
  const line = (number, part, ms) => ({
    ...{ site: siteAt(number), countPerFrame: 1, perFrameNs: ms * MS },
    partsNs: { ...Object.fromEntries(PARTS.map((each) => [each, 0])), [part]: ms * MS },
  });
  const changed = (before, after, changes) => changedLines(before, after, measuresOf(changes).parts, 0.5 * MS);

  test('are followed through an edit that moves one onto another’s number', () => {
    const before = [line(10, 'allocate', 4), line(11, 'transfer', 6), line(12, 'compute', 5)];
    const after = [line(10, 'transfer', 1), line(11, 'compute', 5)];
    expect(changed(before, after, { allocate: 0.01, transfer: 1 })).toEqual([
      { before: 'app.c:11', after: 'app.c:10', beforeNs: 6 * MS, afterNs: MS },
      { before: 'app.c:10', after: null, beforeNs: 4 * MS, afterNs: 0 },
    ]);
  });

  test('that only moved have not changed, whatever the frame did', () => {
    const rows = fc.array(fc.tuple(fc.constantFrom(...PARTS), fc.integer({ min: 1, max: 9 })), { maxLength: 12 });
    fc.assert(
      fc.property(rows, fc.integer({ min: 0, max: 5 }), (all, by) => {
        const from = (first) => all.map(([part, ms], at) => line(first + at, part, ms));
        expect(changed(from(1), from(1 + by), { transfer: 1, compute: 9 })).toEqual([]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

test('work-groups that no longer fit badly are judged by their kernel, though a capture weighs other sizes', () => {
  const misfit = finding('local-size', { kernel: 'life', aboutNs: 5 * MS, parts: ['compute'] });
  const later = { checked: [{ rule: 'local-size', unjudged: true, savingRangeNs: [0, 2 * MS] }] };
  const after = (ms) => follow([misfit], later, measuresOf({ compute: ms }, { kernels: { life: [5, ms] } }))[0];
  expect(after(1)).toMatchObject({ verdict: 'helped', savedNs: 4 * MS });
  expect(after(14)).toMatchObject({ verdict: 'did-not', reason: 'No longer found, but its time rose.' });
});
