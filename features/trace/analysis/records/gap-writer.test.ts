import { expect, test } from 'vitest';
import { GapWriter } from './gap-writer';

const READING = {
  ...{ gapNs: 10e6, offNs: 8e6, earlierGapsNs: 0, tracerNs: 0, sleeps: 1, preemptions: 0 },
  ...{ othersNs: 0, othersSleeps: 0, othersPreemptions: 0 },
};

/** Each call is a wait of 20 ms, whose own command ends so long before it returns. NaN is a command with no times. */
function tablesOf(tailsNs = []) {
  const column = (valueAt) => Float64Array.from(tailsNs, valueAt);
  const calls = {
    ...{ thread: new Uint16Array(1000), api: new Uint16Array(1000), detail: new Int32Array(1000) },
    ...{ startNs: column((_, at) => 30e6 * at), durationNs: column(() => 20e6) },
  };
  const commands = { call: column((_, at) => at), endNs: column((ns, at) => 30e6 * at + 20e6 - ns) };
  return { calls, commands, details: { queue: Int32Array.of(0), bytes: Float64Array.of(64) } };
}

function written(readings, { quality = 0, isCpuDeviceBusy = false } = {}) {
  const writer = new GapWriter(1000);
  writer.addQuality(quality);
  readings.forEach((reading, call) => writer.addGap(call, { ...READING, ...reading }, isCpuDeviceBusy));
  return writer.view(tablesOf());
}

const STARVED = { gapNs: 140e6, offNs: 140e6, othersNs: 20e6, othersPreemptions: 6 };

test.each([
  ['an idle sleep', {}, {}, [8e6, 0]],
  ['a join', { othersNs: 15e6 }, {}, [0, 8e6]],
  ["a sleep beside a CPU driver's threads", { othersNs: 15e6 }, { isCpuDeviceBusy: true }, [8e6, 0]],
  ['one sleep beside a little other work', { othersNs: 2e6 }, {}, [8e6, 0]],
  ['a join of a thread that is kept off its core', { ...STARVED, othersSleeps: 2 }, {}, [0, 140e6]],
  ['a sleep beside a pool of threads that mostly sleep', { ...STARVED, othersSleeps: 20 }, {}, [140e6, 0]],
  ['a far longer sleep beside such a thread', { ...STARVED, gapNs: 1e9, offNs: 1e9 }, {}, [1e9, 0]],
  ['a short join and then a sleep', { othersNs: 2e6, sleeps: 2 }, {}, [6e6, 2e6]],
  ['a short gap whose reading covers longer ones', { gapNs: 1e4, earlierGapsNs: 9e4, offNs: 8e4 }, {}, [0, 0]],
])('%s', (_, reading, options, expected) => {
  const { sleepingNs, helpedNs } = written([reading], options);
  expect([sleepingNs[0], helpedNs[0]]).toEqual(expected);
});

test('a thread that is off the CPU waits for a core if it does not sleep, and as long each time if it does', () => {
  const { sleepingNs, descheduledNs } = written([{ sleeps: 0, preemptions: 4 }, { preemptions: 1 }, {}]);
  expect([...descheduledNs, ...sleepingNs]).toEqual([8e6, 2e6, 0, 0, 6e6, 8e6]);
});

test('work that keeps losing its core is no sleep, although it holds one', () => {
  const { sleepingNs, descheduledNs } = written([{ gapNs: 40e6, offNs: 20e6, preemptions: 5 }]);
  expect([descheduledNs[0], sleepingNs[0]]).toEqual([20e6, 0]);
});

test.each([
  ['is what outlasts the prompt ones', [1e5, 4.1e6, 3e5, 9.1e6], 20e6, [0, 4e6, 0, 9e6]],
  ["is not a slow driver's own latency", [2e6, 2.1e6, 3e6, 9e6], 20e6, [0, 0, 0, 7e6]],
  ['is no longer than the thread was off the CPU', [1e5, 9e6], 1e6, [0, 1e6]],
  ['is none while a later command runs', [1e5, -15e6, -1e6], 20e6, [0, 0, 0]],
  ['cannot be told without timestamps', [1e5, NaN], 20e6, [0, 0]],
])('a late wake from a wait %s', (_, tailsNs, offNs, expected) => {
  const writer = new GapWriter(1000);
  tailsNs.forEach((_, call) => writer.addDelay(call, true, offNs, 0));
  expect([...writer.view(tablesOf(tailsNs)).descheduledInCallNs]).toEqual(expected);
});

test('rows stay in the order of their calls', () => {
  const writer = new GapWriter(1000);
  for (const call of [1, 5, 7]) writer.addGap(call, READING, false);
  for (const call of [3, 5]) writer.addDelay(call, false, 1e6, 0);
  const { call, descheduledInCallNs, sleepingNs } = writer.view(tablesOf());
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
    return [...new Set(written(readings, { quality: 1 }).sleepingNs)];
  };
  expect(sleeping(33e6, 3e6)).toEqual([expect.closeTo(30e6, -6)]);
  expect(sleeping(3e6, 3e6)).toEqual([0]);
  expect(sleeping(3e6, 3e6, 1)).toEqual([0]);
});
