import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { everyStep } from '../replay/every-step';
import { cli } from '../support/cli';
import { writeCapturedSession } from '../support/frames';
import { useFolder } from '../support/use-board';

test('Oclgrind finds no fault in the replay of every kind of step that it has', async () => {
  const [path, log] = ['app.clgauge', 'log'].map((name) => join(useFolder(), name));
  // It has no shared virtual memory, ignores a new image's pitch, and runs commands only within a wait.
  await writeCapturedSession(path, everyStep({ hasSvm: false, hasThreads: false, imagePitch: 0 }));
  const env = {
    CLGAUGE_OPENCL_LIBRARY: '/usr/lib/oclgrind/liboclgrind-rt.so',
    OCLGRIND_DATA_RACES: '1',
    OCLGRIND_LOG: log,
  };
  const { status, stdout, stderr } = await cli(['replay', path, '--json', '--seconds', '0.1'], env);
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout).replay).toMatchObject({ output: 'identical', isTracedDevice: false });
  expect(existsSync(log) && readFileSync(log, 'utf8')).toBe('');
});
