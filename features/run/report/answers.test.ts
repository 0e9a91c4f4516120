import { expect, test } from 'vitest';
import { makeResult, makeSession } from '~/e2e/support/sessions';
import { allocAnswer, allocAnswers } from '~/features/alloc/analysis';
import { frameAnswer } from '~/features/frame/analysis';
import { launchAnswer, launchAnswers } from '~/features/launch/analysis';
import { skipNotes } from '~/core/results/skipped';
import { transferAnswer, winningRanges } from '~/features/transfer/analysis';

const MIB = 2 ** 20;
const NO_INTERVAL = { ciLowNs: null, ciHighNs: null };
const withResults = (...results) => makeSession({ results });

test('nothing is said without results', () => {
  for (const answer of [allocAnswer, transferAnswer, frameAnswer, launchAnswer])
    expect(answer(makeSession())).toBeNull();
});

test('allocation says why a buffer is dear', () => {
  const session = withResults(
    makeResult('alloc default create', 64 * MIB, 1e6),
    makeResult('alloc default first-use', 64 * MIB, 90e6),
    makeResult('alloc default release', 64 * MIB, 9e6),
    makeResult('alloc default total', 64 * MIB, 100e6, { pageFaults: 16385, systemNs: 80e6, userNs: 20e6 }),
    makeResult('alloc reuse total', 64 * MIB, 10e6),
  );
  expect(allocAnswer(session)).toBe(
    'A fresh 64 MiB buffer costs 100 ms to create, fill and release, against 10 ms for a reused one: ' +
      '90% falls on first use, with 16,385 page faults and 80% of the CPU time spent as system time.',
  );
  expect(allocAnswers(session)).toMatchObject({
    brief: 'A fresh 64 MiB buffer costs 100 ms to create, fill and release, against 10 ms for a reused one.',
    rest: '90% falls on first use, with 16,385 page faults and 80% of the CPU time spent as system time.',
  });
});

test('the brief answer for launches speaks of timestamps only if they are bad', () => {
  const results = Object.entries({ 'finish-each': 90e3, batched: 10e3, 'command-buffer': 4e3 }).map(([variant, ns]) =>
    makeResult(`launch ${variant} round-trip`, 512, ns),
  );
  const answers = (verdict) => launchAnswers({ ...makeSession({ results }), timestamps: { verdict } });
  expect(answers('valid')).toMatchObject({
    brief: 'A launch takes 90 µs with finish-each and 10 µs batched.',
    rest: 'A command buffer helps further (4 µs).',
  });
  expect(answers('invalid').brief).toContain('timestamps are invalid');
});

test('allocation does not let a recycling allocator hide the cold cost', () => {
  const session = withResults(
    makeResult('alloc default total', MIB, 1e5),
    makeResult('alloc default cold', MIB, 1e6, { pageFaults: 256 }),
    makeResult('alloc reuse total', MIB, 1.01e5),
  );
  expect(allocAnswer(session)).toMatch(
    /never used before it costs 1 ms, with 256 page faults. Cannot tell whether reusing/,
  );
});

test('allocation tells noise from no gain', () => {
  const answer = (freshNs, more) =>
    allocAnswer(
      withResults(makeResult('alloc default total', MIB, freshNs, more), makeResult('alloc reuse total', MIB, 20e6)),
    );
  expect(answer(149e6, { ciLowNs: 19e6, ciHighNs: 300e6 })).toMatch(
    /Cannot tell whether reusing helps \(it may add 1.4 ms or save 149 ms\). To find out, make a full run.$/,
  );
  expect(answer(20e6, { ciHighNs: 20.1e6 })).toMatch(/Reusing does not help \(it may add 800 µs or save 500 µs\).$/);
});

const transfers = (times, more = {}) =>
  withResults(
    ...Object.entries(times).flatMap(([variant, row]) =>
      row.map((ns, at) => makeResult(`transfer ${variant} to-device`, MIB << at, ns, more)),
    ),
  );

test('the transfer winner changes only where the intervals part', () => {
  const session = transfers({ copy: [10e3, 20e3, 40e3, 80e3], map: [15e3, 19.9e3, 30e3, 50e3] });
  expect(winningRanges(session, 'to-device')).toEqual([
    { fromBytes: MIB, toBytes: 2 * MIB, leaders: ['copy'], decided: true },
    { fromBytes: 4 * MIB, toBytes: 8 * MIB, leaders: ['map'], decided: true },
  ]);
  expect(transferAnswer(session)).toContain(
    'nothing clearly beats copy from 1 MiB to 2 MiB, then map from 4 MiB to 8 MiB',
  );
});

test('no transfer wins without intervals', () => {
  expect(transferAnswer(transfers({ copy: [9e3], map: [1e3] }, NO_INTERVAL))).toContain(
    'with map; cannot tell whether map in place of copy helps (there were too few rounds). To find out',
  );
});

test('a strategy too slow to have an interval is not among the leaders', () => {
  const session = transfers({ copy: [9e3], svm: [1e3] });
  session.results.push(makeResult('transfer map to-device', MIB, 40e6, NO_INTERVAL));
  expect(transferAnswer(session)).toContain(
    'nothing clearly beats svm at 1 MiB; there were too few rounds to rank map.',
  );
});

const frames = (mapNs) =>
  withResults(
    makeResult('frame copy total', MIB, 20e6),
    makeResult('frame copy transfer', MIB, 12e6),
    makeResult('frame copy compute', MIB, 2e6),
    makeResult('frame map total', MIB, mapNs, { conditions: { inPlace: true } }),
  );

test("a frame's saving comes with its condition and the budget", () => {
  expect(frameAnswer(frames(8e6))).toBe(
    'A 1920×1080 NV12 frame takes 20 ms with copy (60% transfer, 10% compute), over the 16.7 ms budget; ' +
      'map takes 8 ms, which saves 12 ms if your code can work in the shared memory, and is within the budget.',
  );
});

test('no saving is promised within the noise', () => {
  expect(frameAnswer(frames(19.5e6))).toContain('cannot tell whether map helps (it may add 290 µs or save 1.29 ms)');
  expect(frameAnswer(frames(21e6))).toMatch(/no other strategy helps.$/);
  expect(frameAnswer(frames(16.6e6))).toContain('and is perhaps over the budget');
});

test('skipped cells that share a reason share a note, and failures come first', () => {
  const skip = (variant, bytes, kind, reason) => ({ experiment: 'alloc', variant, bytes, kind, reason });
  const skipped = [skip('svm', 4096, 'unsupported', 'None.'), skip('svm', MIB, 'unsupported', 'None.')];
  expect(skipNotes([...skipped, skip('image', MIB, 'failed', 'Crash.')]).map(({ cells }) => cells)).toEqual([
    'alloc image at 1 MiB',
    'alloc svm at 4 KiB and 1 MiB',
  ]);
});
