import { describe, expect, test } from 'vitest';
import { makeSession } from '~/e2e/support/sessions';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { emptyTables } from '~/core/session/tables';
import { advise } from '~/features/advice/analysis/advise';
import { traceAnswer } from '../answer';
import { withBudget } from '../recording';
import { busyMachine } from './busy-machine';
import { paceText } from './wording';

const PERIOD_NS = 40e6;
let seed = 1;
const about = (ns, spread = 0.1) =>
  Math.round(ns * (1 + spread * (((seed = (seed * 48271) % 2147483647) / 2147483647) * 2 - 1)));

/** `frame` gets the program, a function that does 3 ms of work on the device, and one that sleeps until the next beat. */
function traced(frame, { frames = 60, header = {} } = {}) {
  const program = new TraceBuilder();
  const [kernel, buffer] = [program.kernel('tone'), program.buffer(2 ** 20)];
  const originNs = program.nowNs;
  program.readsGaps = true;
  const launch = (ns = about(2e6)) => {
    program.transfer('Write', buffer, 5e5);
    program.launch(kernel, ns);
  };
  const read = () => program.transfer('Read', buffer, 5e5);
  for (let number = 0; number < frames; number++) {
    const beat = (how, jitterNs = 1e5) =>
      program.sleep(Math.max(0, originNs + (number + 1) * PERIOD_NS + about(jitterNs, 1) - program.nowNs), how);
    frame({ program, launch, read, work: (ns) => (launch(ns), read()), beat, number });
  }
  program.release(buffer);
  const { trace, data } = makeTrace(program.build(header));
  const { hostNs, partsNs } = trace.frames;
  if (hostNs) expect(hostNs.working + hostNs.sleeping + hostNs.descheduled).toBe(partsNs.host);
  return { trace, data, ...trace.frames };
}

const ms = (ns) => Math.round(ns / 1e6);

describe('a paced loop', () => {
  test.each([
    ['sleeps after its work', ({ program, work, beat }) => (program.host(1e6), work(), beat())],
    ['sleeps before its work', ({ program, work, beat }) => (beat(), program.host(1e6), work())],
    ['has a jittery camera', ({ program, work, beat }) => (beat(undefined, 4e6), program.host(1e6), work())],
    ['has a busy thread beside it', ({ program, work, beat }) => (beat('helpedNs'), program.host(1e6), work())],
  ])('that %s has its rate and its busy time', (_, frame) => {
    const found = traced(frame);
    expect(found).toMatchObject({ paced: true, late: 0, helpedNs: 0 });
    expect([Math.round(found.ratePerSecond), ms(found.busyNs), ms(found.hostNs.working)]).toEqual([25, 4, 1]);
  });

  test('may fetch a result only after the next beat', () => {
    expect(traced(({ launch, read, beat }) => (launch(), beat(), read())).paced).toBe(true);
  });

  test('may sleep for a fixed time', () => {
    const found = traced(({ program, work }) => (work(), program.sleep(about(10e6, 0.01))));
    expect([found.paced, ms(found.busyNs), ms(found.periodNs)]).toEqual([true, 3, 13]);
  });

  test('counts the frames that outlast its period, or a budget', () => {
    const found = traced(
      ({ work, beat, number }) => (work(number % 20 === 9 ? 45e6 : number % 20 === 15 ? 9e6 : 2e6), beat()),
    );
    expect([found.paced, found.late, ms(found.periodNs)]).toEqual([true, 3, 40]);
    expect(paceText(found, null)).toMatch(/every 40 ms, which leaves 37 ms \(92%\) of headroom. 3 frames are late/);
    const recording = { session: makeSession({ trace: found.trace }), tables: emptyTables(), trace: found.data };
    const late = (budgetNs) => withBudget(recording, budgetNs).session.trace.frames.late;
    expect([late(5e6), late(50e6), late(null)]).toEqual([6, 0, 3]);
  });

  test('is explained and advised by its busy time', () => {
    const { trace } = traced(({ work, beat }) => (work(2e6), beat()));
    expect(traceAnswer(trace)).toMatch(
      /^The loop is paced at 25 frames a second, and a frame is busy for 3.* 66% is compute/,
    );
    const { largestParts } = advise(makeSession({ trace }));
    expect(largestParts.map(({ part }) => part)).toEqual(['compute', 'transfer']);
  });
});

describe('a loop is not paced, and has no late frames, if it', () => {
  test.each([
    ['works', ({ program, work }) => (work(), program.host(about(30e6))), 'working'],
    ['joins its threads', ({ program, work }) => (work(), program.sleep(about(30e6, 0.01), 'helpedNs')), 'working'],
    ['waits for a core', ({ program, work }) => (work(), program.sleep(about(30e6), 'descheduledNs')), 'descheduled'],
    [
      'oversleeps a result',
      ({ program, launch, read }) => (launch(), program.sleep(about(30e6, 0.01)), read()),
      'sleeping',
    ],
  ])('%s', (_, frame, name) => {
    const found = traced(frame);
    expect(found).toMatchObject({ paced: false, late: null, busyNs: found.medianNs });
    expect(found.hostNs[name]).toBeGreaterThan(0.95 * found.partsNs.host);
  });

  test('only looks steady, whatever its errors happen to be', () => {
    const oversleeps = ({ program, launch, read }) => (launch(), program.sleep(about(30e6, 0.01)), read());
    expect(
      Array.from({ length: 200 }, () => traced(oversleeps, { frames: 52 })).filter(({ paced }) => paced).length,
    ).toBeLessThanOrEqual(2);
  });

  test('sleeps in few frames', () => {
    expect(traced(({ program, work, number }) => (work(), program.sleep(number % 5 ? 0 : 20e6))).paced).toBe(false);
  });
});

test("the tracer's reading of an upload makes no frame late or worst", () => {
  const found = (how) =>
    traced(({ program, work, beat, number }) => (beat(), work(), program.sleep(number === 20 ? 60e6 : 0, how)));
  expect([found('workingNs').late, ms(found('workingNs').p99Ns) > 60]).toEqual([1, true]);
  const { late, p99Ns, worstNs } = found('tracerNs');
  expect([late, ms(p99Ns), ms(worstNs)]).toEqual([0, 40, 40]);
});

test('long gaps that were not read leave the host undivided', () => {
  const found = traced(({ program, work }) => (work(), (program.nowNs += 30e6)), { header: { scheduling: 'exact' } });
  expect(found).toMatchObject({ hostNs: null, paced: false });
});

test('a wait for a core after a command has ended is descheduled, and warned of', () => {
  const late = (wakeNs) =>
    traced(({ program, launch, read }) => {
      program.wakeNs = 3000;
      launch();
      program.wakeNs += wakeNs;
      program.add('gaps', { call: read(), descheduledInCallNs: wakeNs });
    });
  const [idle, busy] = [late(20e3), late(4e6)];
  expect([ms(busy.hostNs.descheduled), ms(busy.partsNs.transfer), ms(busy.partsNs.compute)]).toEqual([4, 1, 2]);
  expect(busyMachine(busy.trace, busy.data)).toEqual([{ code: 'busy-machine', share: expect.closeTo(4 / 7, 1) }]);
  expect(busyMachine(idle.trace, idle.data)).toEqual([]);
});

test('a second process is called a process', () => {
  const program = new TraceBuilder();
  const [kernel, fromNs] = [program.kernel('tone'), program.nowNs];
  for (const thread of [0, 1]) {
    Object.assign(program, { thread, nowNs: fromNs + 1e4 * thread });
    const queue = program.newQueue();
    for (let frame = 0; frame < 30; frame++) {
      program.launch(kernel, 1e6, { queue });
      program.finish(queue);
    }
  }
  const processes = [100, 200].map((pid) => ({ pid, name: 'app' }));
  const threads = processes.map(({ pid, name }, process) => ({ tid: pid, process, name }));
  const { notes } = makeTrace(program.build({ processes, threads })).trace;
  expect(notes.find(({ kind }) => kind === 'threads').text).toMatch(/those of process [12]00\. .* by 1 other process,/);
});

test('a ticking CPU clock is owned up to', () => {
  const { trace } = traced(({ work, beat }) => (work(), beat()), { header: { scheduling: 'coarse' } });
  expect(trace.notes.find(({ kind }) => kind === 'scheduling').text).toContain('estimated');
});

test("a wait for cores that the program's own threads hold is no busy machine", () => {
  const { trace, data } = traced(({ program, work }) => (work(), program.sleep(5e6, 'descheduledNs')));
  expect(busyMachine(trace, data)).toHaveLength(1);
  data.gaps.crowdedByOwn.fill(1);
  expect(busyMachine(trace, data)).toEqual([]);
});

test('a wait for a user event is no work', () => {
  const program = new TraceBuilder();
  const kernel = program.kernel('tone');
  program.readsGaps = true;
  for (let frame = 0; frame < 20; frame++) {
    const event = program.call('clCreateUserEvent', 1000);
    const setNs = program.nowNs + 10e6;
    program.launch(kernel, 1e6, { events: [event], notBeforeNs: setNs + 5000 });
    program.finish();
    const { nowNs } = program;
    Object.assign(program, { thread: 1, nowNs: setNs });
    program.call('clSetUserEventStatus', 1000, { events: [event] });
    Object.assign(program, { thread: 0, nowNs });
  }
  const { hostNs, paced } = makeTrace(program.build()).trace.frames;
  expect([ms(hostNs.sleeping), ms(hostNs.working), paced]).toEqual([10, 0, false]);
});
