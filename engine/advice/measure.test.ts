import { expect, test, vi } from 'vitest';
import { makeDevice } from '../../e2e/support/sessions';
import { useBoard } from '../../e2e/support/use-board';
import { measureAdvice } from './measure';

test('a hang costs one contest, and the next gets a new worker like the first', async () => {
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
      else if (args?.replay !== 'hangs') answer({ samples: { total: [100] }, runs: 1 });
    };
    answer(null);
    return { send, onReply: (listener) => (reply = listener), ended, kill, output: () => '' };
  };
  const orders = ['hangs', 'works'].map((replay) => ({ replay, params: null, variants: ['a'], bytes: 1, stakeNs: 1 }));
  const access = { library: '', environment: { DRIVER: 'mine' } };
  const { contests, cpus } = await measureAdvice(
    { orders, device: makeDevice(), access, callsByCore: [9, 0, 0, 0, 5, 5], governor: null },
    launch,
    { send() {}, signal: new AbortController().signal },
    { state: async () => ({ held: {}, outcomes: [], warnings: [] }) },
  );
  expect(contests).toMatchObject([
    { lacks: { a: expect.stringMatching(/hung/) } },
    { rounds: { a: { total: Array(9).fill(100) } } },
  ]);
  expect(cpus).toEqual([4, 5]);
  expect(workers).toMatchObject(Array(2).fill({ environment: { DRIVER: 'mine' }, cpus, isGone: true }));
});
