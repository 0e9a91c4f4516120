import { expect, test } from 'vitest';
import { GapWriter } from './gap-writer';

const READING = { gapNs: 10e6, offNs: 8e6, descheduledNs: 0, othersNs: 0, earlierGapsNs: 0, sleeps: 1 };
const calls = { thread: new Uint16Array(1000), api: new Uint16Array(1000) };

function written(readings, { quality = 0, isCpuDeviceBusy = false } = {}) {
  const writer = new GapWriter(1000);
  writer.addQuality(quality);
  readings.forEach((reading, call) => writer.addGap(call, { ...READING, ...reading }, isCpuDeviceBusy));
  return writer.view(calls);
}

test.each([
  ['an idle sleep', {}, {}, [8e6, 0]],
  ['a join', { othersNs: 15e6 }, {}, [0, 8e6]],
  ["a sleep beside a CPU driver's threads", { othersNs: 15e6 }, { isCpuDeviceBusy: true }, [8e6, 0]],
  ['one sleep beside a little other work', { othersNs: 2e6 }, {}, [8e6, 0]],
  ['a short join and then a sleep', { othersNs: 2e6, sleeps: 2 }, {}, [6e6, 2e6]],
  ['a short gap whose reading covers longer ones', { gapNs: 1e4, earlierGapsNs: 9e4, offNs: 8e4 }, {}, [0, 0]],
])('%s', (_, reading, options, expected) => {
  const { sleepingNs, helpedNs } = written([reading], options);
  expect([sleepingNs[0], helpedNs[0]]).toEqual(expected);
});

test('rows stay in the order of their calls', () => {
  const writer = new GapWriter(1000);
  for (const call of [1, 5, 7]) writer.addGap(call, READING, false);
  for (const call of [3, 5]) writer.addDelay(call, 1e6, 0);
  const { call, descheduledInCallNs, sleepingNs } = writer.view(calls);
  expect([call, descheduledInCallNs, sleepingNs].map((column) => [...column])).toEqual([
    [1, 3, 5, 7],
    [0, 1e6, 1e6, 0],
    [8e6, 0, 8e6, 8e6],
  ]);
});

test('a clock that ticks every 10 ms gives each gap the mean of its like, and no sleep to one that works', () => {
  const sleeping = (gapNs, workNs, count = 200) => {
    const readings = Array.from({ length: count }, (_, at) => {
      const phaseNs = ((at * 0.618) % 1) * 10e6;
      return { gapNs, offNs: gapNs - 10e6 * Math.floor((phaseNs + workNs) / 10e6) };
    });
    return [...new Set(written(readings, { quality: 2 }).sleepingNs)];
  };
  expect(sleeping(33e6, 3e6)).toEqual([expect.closeTo(30e6, -6)]);
  expect(sleeping(3e6, 3e6)).toEqual([0]);
  expect(sleeping(3e6, 3e6, 1)).toEqual([0]);
});
