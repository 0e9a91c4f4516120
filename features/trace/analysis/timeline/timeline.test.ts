import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { detailsOf } from './details';
import { formatMoment, rulerLabels } from './format';
import { frameBars } from './frame-bars';
import { BOX_COLUMNS, Lanes } from './lanes';
import { TONES } from './model';
import { Timeline } from './timeline';

fc.configureGlobal({ seed: 1, numRuns: 80 });

const upTo = (count) => [...Array(count).keys()];

function timelineOf(program, { domains = [], tracks = [], clocks = [] } = {}) {
  const { trace, data } = makeTrace(program.build());
  trace.frames.loop = 'none'; // The lanes' numbers must not depend on whether a loop is found.
  return new Timeline(trace, data, { settings: { budgetNs: 16.7e6 }, board: { domains, tracks } }, clocks);
}

/** Mostly one after another, as a thread's calls are, but some step back into those before them. */
const spanLists = fc
  .array(
    fc.record({
      gap: fc.oneof({ weight: 12, arbitrary: fc.nat(6) }, fc.integer({ min: -60, max: 200 })),
      ns: fc.oneof({ weight: 12, arbitrary: fc.nat(8) }, fc.nat(300)),
      tone: fc.nat(2),
      group: fc.constantFrom(0, 0, 0, 0, 0, 2, -1),
    }),
    { maxLength: 900, size: 'max' },
  )
  .map((steps) => {
    let now = 0;
    return steps.map(({ gap, ns, ...rest }) => ({ start: (now += gap), end: (now += ns), ...rest }));
  });

const lanesOf = (list) =>
  new Lanes({
    startNs: Float64Array.from(list, ({ start }) => start),
    untilNs: Float64Array.from(list, ({ end }) => end),
    tones: Uint8Array.from(list, ({ tone }) => tone),
    label: String,
    groups: 3,
    group: (row) => list[row].group ?? 0,
  });

function membersOf(list, lanes) {
  const members = upTo(lanes.count).map(() => []);
  list.forEach((span, row) => members[lanes.laneOf(row)]?.push({ ...span, row }));
  return members.map((lane) => lane.sort((a, b) => a.start - b.start || a.row - b.row));
}

test('every span has a lane of its own group, where it overlaps no other', () => {
  const crowd = fc.array(
    fc.tuple(fc.nat(100), fc.nat(200)).map(([start, ns]) => ({ start, end: start + ns, group: 0 })),
    { maxLength: 200, size: 'max' },
  );
  fc.assert(
    fc.property(fc.oneof(spanLists, crowd), (list) => {
      const lanes = lanesOf(list);
      const members = membersOf(list, lanes);
      expect(members.flat()).toHaveLength(list.filter(({ group }) => group >= 0).length);
      members.forEach((lane, number) => {
        expect(lane.every(({ group }) => group === (number < lanes.lanesIn(0) ? 0 : 2))).toBe(true);
        expect(lane.every(({ start }, at) => at === 0 || lane[at - 1].end <= start)).toBe(true);
        expect(lane.map(({ row }) => lanes.beside(row, 1))).toEqual([...lane.slice(1).map(({ row }) => row), -1]);
      });
    }),
  );
});

test('a slice and a hit agree with a walk over every span', () => {
  const ranges = fc.record({
    fromNs: fc.integer({ min: -200, max: 3000 }),
    nsPerColumn: fc.constantFrom(0.25, 1, 7, 130, 700, 4000),
    columns: fc.integer({ min: 1, max: 30 }),
  });
  fc.assert(
    fc.property(spanLists, ranges, (list, range) => {
      const { fromNs, nsPerColumn, columns } = range;
      const lanes = lanesOf(list);
      const within = (left, right) => (span) => span.start < right && (span.end > left || span.start >= left);
      const isWide = ({ start, end }) => end - start >= BOX_COLUMNS * nsPerColumn;
      membersOf(list, lanes).forEach((lane, number) => {
        const { boxes, busy, tone } = lanes.slice(number, range);
        const shown = lane.filter(within(fromNs, fromNs + columns * nsPerColumn));
        expect(boxes.label).toEqual(shown.filter(isWide).map(({ row }) => String(row)));
        const wrong = upTo(columns).filter((column) => {
          const [left, right] = [fromNs + column * nsPerColumn, fromNs + (column + 1) * nsPerColumn];
          const narrow = shown.filter(within(left, right)).filter((span) => !isWide(span));
          if (narrow.length === 0) return busy[column] !== 0;
          const sums = [0, 0, 0];
          for (const span of narrow) sums[span.tone] += Math.min(span.end, right) - Math.max(span.start, left);
          const share = Math.max(1, Math.round((255 * (sums[0] + sums[1] + sums[2])) / nsPerColumn));
          return busy[column] !== share || sums[tone[column]] !== Math.max(...sums);
        });
        expect(wrong).toEqual([]);

        const distance = ({ start, end }) => Math.max(start - fromNs, fromNs - end, 0);
        const nearest = Math.min(...lane.map(distance));
        const hit = lanes.rowAt(number, fromNs, 20);
        expect(hit < 0 ? null : distance(list[hit])).toBe(nearest > 20 ? null : nearest);
      });
    }),
  );
});

test('overlapping commands and a callback’s calls get lanes of their own, and unsound stamps none', () => {
  const program = new TraceBuilder();
  const kernel = program.kernel('blur');
  const stamps = [
    { startNs: 5, endNs: 15 },
    { startNs: 0, endNs: 10 },
    { startNs: NaN, endNs: NaN, fault: 2 },
  ];
  const calls = stamps.map((stamp) => {
    const call = program.launch(kernel, 10, { timed: false });
    program.add('commands', { call, ...stamp });
    return call;
  });
  program.call('clFinish', 1000, { object: program.queue });
  program.host(-500);
  const nested = program.call('clSetUserEventStatus', 100);
  const timeline = timelineOf(program);
  const { laneGroups, commands } = timeline.outline;
  expect(laneGroups.map(({ kind, lanes }) => [kind, lanes])).toEqual([
    ['thread', 2],
    ['queue', 2],
  ]);
  expect(commands).toEqual({ enqueued: 3, shown: 2 });
  expect(calls.map((row) => timeline.locate({ kind: 'command', row })?.place.lane)).toEqual([3, 2, undefined]);
  expect(timeline.locate({ kind: 'call', row: nested }).place.lane).toBe(1);
  expect(detailsOf(timeline, { item: { kind: 'call', row: calls[2] } }).sections.at(-1).facts).toEqual({
    'Device times': 'Left out: a stamp is zero',
  });
  expect(detailsOf(timeline, { item: { kind: 'call', row: 999 } })).toBeNull();
});

test('hundreds of threads each have a group of lanes', () => {
  const program = new TraceBuilder();
  const kernel = program.kernel('blur');
  const calls = upTo(500).map((thread) => Object.assign(program, { thread }).launch(kernel, 10));
  const timeline = timelineOf(program);
  expect(timeline.outline.laneGroups.map(({ kind }) => kind)).toEqual([...Array(500).fill('thread'), 'queue']);
  for (const item of calls.flatMap((row) => ['call', 'command'].map((kind) => ({ kind, row })))) {
    const { lane, fromNs } = timeline.locate(item).place;
    expect(timeline.resolve({ lane, timeNs: fromNs + 1, reachNs: 0 })).toEqual(item);
  }
});

test('a search counts, steps either way, goes round, and marks its columns', () => {
  const kinds = fc.array(fc.constantFrom(...Array(20).fill('clFlush'), 'fill', 'fill_rows', 'bad'), { size: 'large' });
  const searches = { FILL: ['fill', 'fill_rows'], '"fill"': ['fill'], invalid_val: ['bad'], flush: ['clFlush'] };
  fc.assert(
    fc.property(kinds, fc.nat(), (steps, pick) => {
      const program = new TraceBuilder();
      const kernels = { fill: program.kernel('fill'), fill_rows: program.kernel('fill_rows') };
      const calls = steps.map((step) => {
        if (kernels[step]) return program.launch(kernels[step], 10);
        return step === 'bad' ? program.call('clRetainEvent', 10, { status: -30 }) : program.call(step, 10);
      });
      const timeline = timelineOf(program);
      const { startNs } = timeline.source.data.calls;
      const call = pick % startNs.length;
      for (const [text, names] of Object.entries(searches)) {
        const wanted = calls.filter((_, at) => names.includes(steps[at]));
        const found = (row) => ({
          count: wanted.length,
          match: row === undefined ? null : { call: row, position: wanted.indexOf(row) + 1 },
        });
        const [next, previous] = [wanted.find((row) => row > call), wanted.findLast((row) => row < call)];
        expect(timeline.search({ text, from: { call }, step: 1 })).toEqual(found(next ?? wanted[0]));
        expect(timeline.search({ text, from: { call }, step: -1 })).toEqual(found(previous ?? wanted.at(-1)));
        const order = { fromNs: startNs[call], nsPerColumn: 300, columns: 20, lanes: [], counters: [], search: text };
        const columns = wanted.map((row) => Math.floor((startNs[row] - order.fromNs) / 300));
        expect([...timeline.slice(order).found]).toEqual(upTo(20).map((at) => Number(columns.includes(at))));
      }
    }),
    { numRuns: 25 },
  );
});

test('a selection tells its arguments as they stood, its stamps, and what it waited for', () => {
  const program = new TraceBuilder();
  const [kernel, buffer] = [program.kernel('blur'), program.buffer(2 ** 21, { flags: 17 })];
  const set = (value) => program.call('clSetKernelArg', 9, { object: kernel, detail: { offset: 1, bytes: 4, value } });
  program.argument(kernel, 0, buffer);
  set(3n);
  set(0x3fc00000n);
  const write = program.transfer('Write', buffer, 400, { blocking: false });
  const launch = program.launch(kernel, 2000, { global: [1920, 1080], local: [16, 8], events: [write] });
  set(9n);
  const read = program.transfer('Read', buffer, 400);
  const finish = program.finish();
  const timeline = timelineOf(program);
  const select = (kind, row) => detailsOf(timeline, { item: { kind, row } });
  const linksOf = ({ links }) => links.map(({ relation, title }) => `${relation} ${title}`);

  const command = select('command', launch);
  expect(Object.fromEntries(command.sections.map(({ title, facts }) => [title, facts]))).toMatchObject({
    Command: { 'Ran for': '2 µs', Started: '6 µs after the call began' },
    Call: { Status: 'CL_SUCCESS', Duration: '1 µs' },
    Arguments: {
      global_work_size: '1920×1080',
      local_work_size: '16×8',
      event_wait_list: '1 event',
      command_queue: 'Queue 1',
    },
    'Kernel arguments': {
      0: expect.stringMatching(/^buffer 0x\w+, 2 MiB, READ_WRITE \| ALLOC_HOST_PTR$/),
      1: '1069547520, or 1.5 as a float (4 B)',
    },
  });
  expect(command).toMatchObject({ tone: 'compute', kernel });
  expect(linksOf(command)).toEqual([
    'call clEnqueueNDRangeKernel blur',
    'awaited WriteBuffer 2 MiB',
    'creation clCreateKernel',
  ]);
  expect(linksOf(select('call', finish))[0]).toBe('awaited ReadBuffer 2 MiB');
  expect([select('call', write).tone, select('call', read).tone]).toEqual(['transfer', 'wait']);
  const { lane, fromNs } = command.place;
  expect(timeline.resolve({ lane, timeNs: fromNs + 1, reachNs: 0 })).toEqual(command.item);
  expect(
    TONES[
      timeline.slice({ fromNs, nsPerColumn: 1, columns: 1, lanes: [lane], counters: [], search: '' }).lanes[0].boxes
        .tone[0]
    ],
  ).toBe('compute');
});

test('a long pause of the main thread is in the slice, and leads to the call that ends it', () => {
  const program = new TraceBuilder();
  program.call('clFlush', 10);
  const fromNs = program.nowNs;
  program.host(5000);
  const next = program.call('clFlush', 10);
  program.host(20);
  program.call('clFlush', 10);
  const timeline = timelineOf(program);
  const { pauses } = timeline.slice({ fromNs, nsPerColumn: 10, columns: 600, lanes: [], counters: [], search: '' });
  expect(pauses).toEqual({ lane: 0, list: [{ fromNs, toNs: fromNs + 5000, line: null }] });
  expect(timeline.resolve({ lane: 0, timeNs: fromNs + 100, reachNs: 5 })).toEqual({ kind: 'call', row: next });
});

test('a brief dip of a clock survives, a silent one leaves a gap, and the hottest zone stands for all', () => {
  const hz = [800, 200, 800, null, 800];
  const clocks = hz.flatMap((value, at) => [
    ...(value ? [{ timeNs: 10 * at, source: 'mali', quantity: 'hz', value }] : []),
    { timeNs: 10 * at, source: 'cool', quantity: 'celsius', value: 40 },
    { timeNs: 10 * at, source: 'warm', quantity: 'celsius', value: 50 + at },
    { timeNs: 10 * at, source: 'board', quantity: 'throttled', value: 0 },
  ]);
  const tracks = [
    { id: 'mali', label: 'GPU', quantity: 'hz', unit: 'Hz' },
    ...['cool', 'warm'].map((id) => ({ id, label: id, quantity: 'celsius', unit: '°C' })),
    { id: 'board', label: 'Throttling', quantity: 'throttled', unit: 'flag' },
  ];
  const timeline = timelineOf(new TraceBuilder(), { domains: [{ id: 'mali', kind: 'gpu' }], tracks, clocks });
  expect(timeline.outline.counters.map(({ name, low, high }) => [name, low, high])).toEqual([
    ['GPU', 200, 800],
    ['Hottest zone', 50, 54],
  ]);
  const lows = (nsPerColumn, columns) => [
    ...timeline.slice({ fromNs: -10, nsPerColumn, columns, lanes: [], counters: [0], search: '' }).counters[0].low,
  ];
  expect(lows(10, 6)).toEqual([NaN, 800, 200, 800, NaN, 800]);
  expect(lows(50, 2)).toEqual([200, 800]);
});

test('thinned frame times keep each bar’s slowest frame', () => {
  const startNs = Float64Array.from(upTo(1000), (row) => 100 * row);
  const endNs = startNs.map((ns, row) => ns + (row === 617 ? 90 : 10));
  const parts = { host: startNs, allocate: startNs, transfer: startNs, launch: startNs, compute: startNs };
  const { framesPerBar, bars } = frameBars({ startNs, endNs, pacing: new Float64Array(1000), ...parts }, 7);
  expect([framesPerBar, bars.length]).toEqual([143, 7]);
  expect(bars.filter(({ totalNs }) => totalNs > 10)).toMatchObject([{ frame: 617, totalNs: 90 }]);
});

test('a moment has the digits that its step needs', () => {
  expect([formatMoment(1_204_750_000, 50_000), formatMoment(2e8, 1e8), formatMoment(1500, 1)]).toEqual([
    '1.20475 s',
    '200 ms',
    '1.500 µs',
  ]);
});

test('the ruler has a round base time, and offsets in one unit', () => {
  expect(rulerLabels([1.534e9, 1.5342e9, 1.5344e9], 2e5)).toEqual({
    base: '1.53 s',
    labels: ['+4.0 ms', '+4.2 ms', '+4.4 ms'],
  });
  expect(rulerLabels([2e9, 2.0005e9, 2.001e9], 5e5)).toEqual({ base: '2 s', labels: ['+0', '+0.5 ms', '+1.0 ms'] });
  expect(rulerLabels([0, 5e8, 1e9], 5e8)).toEqual({ base: null, labels: ['0', '0.5 s', '1.0 s'] });
});

test('a thread is quiet only if it neither enqueues nor spends time in calls', () => {
  const program = new TraceBuilder();
  const kernel = program.kernel('k', program.program('kernel void k() {}'));
  program.launch(kernel, 1000);
  program.thread = 1;
  program.call('clReleaseEvent', 100);
  program.thread = 2;
  program.call('clBuildProgram', 1e9);
  const threads = timelineOf(program).outline.laneGroups.filter(({ kind }) => kind === 'thread');
  expect(threads.map(({ isQuiet }) => isQuiet)).toEqual([false, true, false]);
});

test('quiet threads share a track, in which each call is still found', () => {
  const program = new TraceBuilder();
  program.launch(program.kernel('blur'), 1e9);
  program.finish();
  const calls = upTo(60).map((at) => Object.assign(program, { thread: at + 1 }).call('clReleaseEvent', 100));
  const timeline = timelineOf(program);
  const threads = timeline.outline.laneGroups.filter(({ kind }) => kind === 'thread');
  expect(threads.map(({ name, lanes }) => [name, lanes])).toEqual([
    ['Thread 100', 1],
    ['60 quiet threads', 60],
  ]);
  expect(timeline.locate({ kind: 'call', row: calls.at(-1) }).place.lane).toBe(60);
});
