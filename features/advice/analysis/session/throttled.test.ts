import { expect, test } from 'vitest';
import { makeDevice, makeSession } from '~/e2e/support/sessions';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { capped } from '../rules/capped';
import { throttled, throttledInTrace } from '../rules/throttled';

const domain = (label, kind, maxHz, cpus = []) => ({ id: label, label, kind, cpus, maxHz, topHz: 1e9 });
const DOMAINS = [domain('CPU 0', 'cpu', 6e8, [0]), domain('CPU 1', 'cpu', 1e9, [1]), domain('GPU', 'gpu', 8e8)];

function sessionOn(board, type = 'gpu', cpus = null) {
  const session = makeSession({ device: makeDevice({ type }) });
  return { ...session, host: { ...session.host, cpus }, board: { ...session.board, domains: DOMAINS, ...board } };
}

test('a cap is a finding only on a clock that the session uses', () => {
  const caps = (...use) => capped.judge(sessionOn({}, ...use))?.evidence[0].text;
  expect(caps('gpu', null)).toMatch(/^CPU 0 is capped at 600 MHz of 1.* GHz; GPU at 800 MHz of/);
  expect(caps('gpu', [1])).toMatch(/^GPU is capped/);
  expect(caps('cpu', [1])).toBeUndefined();
  expect(throttled.judge(sessionOn({}))).toBeNull();
});

test('a board that was throttling from the start gets one finding, with its limits and its cure', () => {
  const session = sessionOn({ throttled: true, throttledBy: ['voltage'] });
  expect(capped.judge(session)).toBeNull();
  expect(throttled.judge(session)).toMatchObject({
    verdict: expect.stringContaining('stronger power supply'),
    evidence: [{ text: expect.stringMatching(/from the start.*GPU at 800 MHz/) }],
  });
});

test('where throttling has no readings until a limit falls, the time before that counts', () => {
  const program = new TraceBuilder();
  const kernel = program.kernel('blur');
  while (program.nowNs < 1e9) {
    program.launch(kernel, program.nowNs > 8e8 ? 18e6 : 8e6);
    program.finish();
    program.host(2e6);
  }
  const clocks = Array.from({ length: 10 }, (_, at) => (at + 0.5) * 1e8).flatMap((timeNs) => [
    { timeNs, source: 'GPU', quantity: 'hz', value: 8e8 },
    ...(timeNs > 8e8 ? [{ timeNs, source: 'board', quantity: 'throttled', value: 1 }] : []),
  ]);
  const { trace, data } = makeTrace(program.build());
  const { share, coolNs, hotNs } = throttledInTrace.find(data, makeSession({ trace }), clocks);
  expect([share, hotNs / coolNs]).toEqual([0.2, expect.closeTo(2, 1)]);
});
