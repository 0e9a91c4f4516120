import { expect, test, vi } from 'vitest';
import { makeDevice } from '~/e2e/support/sessions';
import { useBoard } from '~/e2e/support/use-board';
import { limitsOf } from './limits';
import { measureAdvice } from './measure';

test('the time follows the device unless the user gives a limit, which further looks keep too', () => {
  vi.stubEnv('CLGAUGE_ADVICE_SECONDS', '');
  const seconds = (order) => [limitsOf(order).usualMs, limitsOf(order).mostMs].map((ms) => Math.round(ms / 1000));
  const after = (first, spent = first) => ({ firstMs: first * 1000, spentMs: spent * 1000 });
  expect([seconds({}), seconds({ seconds: 2 }), seconds({ seconds: 30 })]).toEqual([
    [5, 120],
    [2, 2],
    [30, 30],
  ]);
  const further = [
    { earlier: after(1) },
    { earlier: after(1, 4) },
    { earlier: after(30) },
    { earlier: after(100) },
    { earlier: after(2), seconds: 3 },
  ];
  expect(further.map((order) => seconds(order)[1])).toEqual([5, 2, 30, 20, 1]);
});

test('a hang costs one benchmark, and the next gets a new worker like the first', async () => {
  useBoard('rk3399');
  vi.stubEnv('CLGAUGE_ADVICE_SECONDS', '2');
  const workers = [];
  const launch = (environment) => {
    const worker = { environment, cpus: null, isGone: false };
    workers.push(worker);
    let reply, kill;
    const ended = new Promise((resolve) => (kill = () => resolve((worker.isGone = true))));
    const answer = (value) => queueMicrotask(() => reply({ value }));
    const send = ({ op, args }) => {
      if (op === 'close') kill();
      else if (op === 'open') answer((worker.cpus = args.cpus));
      else if (args?.proxy !== 'hangs') answer({ samples: { total: [100] }, runs: 1 });
    };
    answer(null);
    return { send, onReply: (listener) => (reply = listener), ended, kill, output: () => '' };
  };
  const requests = ['hangs', 'works'].map((proxy) => ({
    proxy,
    params: null,
    variants: ['a'],
    bytes: 1,
    upperBoundNs: 1,
  }));
  const access = { library: '', environment: { DRIVER: 'mine' } };
  const { benchmarks, cpus } = await measureAdvice(
    { requests, device: makeDevice(), access, callsByCore: [9, 0, 0, 0, 5, 5], governor: null },
    launch,
    { send() {}, signal: new AbortController().signal },
    { state: async () => ({ held: {}, outcomes: [], warnings: [] }) },
  );
  expect(benchmarks).toMatchObject([
    { lacks: { a: expect.stringMatching(/hung/) } },
    { rounds: { a: { total: Array(9).fill(100) } } },
  ]);
  expect(cpus).toEqual([4, 5]);
  expect(workers).toMatchObject(Array(2).fill({ environment: { DRIVER: 'mine' }, cpus, isGone: true }));
});
