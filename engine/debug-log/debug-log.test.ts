import fc from 'fast-check';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useFolder } from '~/e2e/support/use-board';
import { append, MAX_LOG_BYTES } from './append';
import { describe } from './describe';
import { OpenCalls } from './lines';

test('a long log keeps its start and its end, in whole lines, within its bound', () => {
  const path = join(useFolder(), 'log');
  const descriptor = openSync(path, 'a+');
  const line = (number) => `${number} ${'é'.repeat(2500)}`;
  const count = Math.ceil((2.5 * MAX_LOG_BYTES) / 5000);
  for (let number = 0; number < count; number++) append(descriptor, line(number));
  closeSync(descriptor);
  const bytes = readFileSync(path);
  const lines = bytes.toString().trimEnd().split('\n');
  expect(bytes.length).toBeLessThanOrEqual(MAX_LOG_BYTES);
  expect([lines[0], lines.at(-1)]).toEqual([line(0), line(count - 1)]);
  expect(lines.filter((each) => each !== line(parseInt(each)))).toEqual([expect.stringContaining('left out')]);
});

test('no password, variable, output or source is described, whatever it is', () => {
  const messages = (secret) => [
    { op: 'answer', args: { id: 1, text: secret } },
    { type: 'output', text: secret },
    { op: 'findSources', args: { codes: [{ code: secret }] } },
    { type: 'stdin', bytes: Buffer.from(secret) },
    { settings: { command: ['app', '--password', secret, `--token=${secret}`], environment: { A: secret } } },
    { kernel: { source: secret, options: `-DAPI_KEY=${secret}` }, includes: { headers: { '/a.h': secret } } },
  ];
  const secrets = fc.stringMatching(/^[A-Z][\w!%+]{11}$/);
  fc.assert(
    fc.property(secrets, (secret) => {
      expect(messages(secret).map((each) => describe(each))).toEqual(
        messages('X'.repeat(12)).map((each) => describe(each)),
      );
    }),
    { seed: 1 },
  );
});

test("a worker's place covers each of its threads", () => {
  const calls = new OpenCalls();
  const placeAfter = (line) => (calls.add(`12:00:00.000000 ${line}`), calls.place());
  expect(placeAfter('worker-1 starts {}')).toBe('before its first driver call');
  expect(placeAfter('worker-1 call clFinish(0x1)')).toBe('in clFinish(0x1)');
  expect(placeAfter('worker-1/2 call clFlush(0x2)')).toBe('in clFinish(0x1) and clFlush(0x2)');
  expect(placeAfter('worker-1/2 back clFlush = 0')).toBe('in clFinish(0x1)');
  expect(placeAfter('worker-1 back clFinish = 0')).toBe('after clFlush(0x2) had returned');
});
