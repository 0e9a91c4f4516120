import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { pocl } from '../support/drivers';
import { compile, ROOT, SCRATCH } from '../tracer/support';

const CLI = join(ROOT, 'dist/cli.js');
const env = { ...process.env, ...pocl() };
const clgauge = (...words: string[]) => promisify(execFile)(process.execPath, [CLI, ...words], { env });

test('a paused program is captured, with a binary that it loaded long before, and replays the same', async () => {
  const program = [compile('../../replay/everything.c', 'everything'), '100000000', 'maps', 'binary'];
  const paused = spawn(process.execPath, [CLI, 'trace', '--paused', '--', ...program], { env });
  onTestFinished(() => void paused.kill());
  let said = '';
  paused.stderr.on('data', (text) => (said += text));
  await once(paused.stdout.resume(), 'data');
  await expect.poll(() => said, { timeout: 60_000 }).toContain('paused');
  const file = join(SCRATCH, 'window.clgauge');
  await clgauge('record', '--pid', String(paused.pid), '--duration', '1s', '--capture', '-o', file);
  paused.kill();
  expect((await clgauge('replay', file, '--seconds', '0.1')).stdout).toMatch(/output is identical/);
});

test('a paused trace refuses --capture, and says where it belongs', async () => {
  await expect(clgauge('trace', '--paused', '--capture', '--', 'true')).rejects.toMatchObject({
    stderr: expect.stringContaining('Give --capture to "clgauge record"'),
  });
});
