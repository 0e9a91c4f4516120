// The dvfs verdict, from timing alone: none of these runs has a clock to read, but for the last.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dvfsEpisodes } from '~/features/dvfs/analysis';
import { readSession } from '~/engine/session-file/read';
import { makeBoardTree } from '../support/board-trees';
import { cli, quickRun } from '../support/cli';
import { faulty, pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';

const silent = (env) => ({ ...env, CLGAUGE_BOARD_ROOT: makeBoardTree('empty') });

test('a simulated governor is found to ramp, and to sleep through a frame rate', async () => {
  const { report, find } = await quickRun('dvfs', silent(faulty({ FAULT: 'governor' })));
  expect(report.skipped).toEqual([]);
  expect(report.dvfs.reason).toMatch(/after idle a launch is .* slower, .* to settle/);
  expect(report.dvfs.reason).toContain('at 60 frames a second');
  // Three polls of 40 ms must pass before it reaches its top step.
  expect(find('from-idle', 'ramp').medianNs).toBeGreaterThan(100e6);
  expect(new Set(report.results.map(({ conditions }) => conditions.passes)).size).toBe(1);
  for (const variant of ['from-idle', 'paced', 'sustained']) {
    for (const metric of ['first', 'settled', 'ramp']) expect(find(variant, metric)).toBeDefined();
  }
});

test.each([
  ['steady PoCL', () => pocl()],
  ['caches that warm up', () => faulty({ FAULT: 'cache-warm-up' })],
])('no ramp is found in %s', async (_, env) => {
  const { report } = await quickRun('dvfs --variants from-idle', silent(env()));
  expect(report.dvfs.verdict).toBe('steady');
});

test('a device that slows under sustained load is throttling', async () => {
  const { status, stdout } = await cli(
    'run dvfs --variants sustained --sustain 2s',
    silent(faulty({ FAULT: 'throttle' })),
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(/^DVFS: +The device is throttling: after 2 s of full load/m);
});

test('a kernel that did not run voids the cell', async () => {
  const { status, stderr } = await cli('run dvfs --variants paced', silent(faulty({ FAULT: 'corrupt-read' })));
  expect(status).toBe(3);
  expect(stderr).toContain('Wrong output');
});

test('the launches are saved on the same clock as the readings', async () => {
  const file = join(useFolder(), 'ramp.clgauge');
  const root = makeBoardTree('rk3399');
  const env = faulty({ FAULT: 'gpu,governor', FAULT_DEVFREQ: join(root, 'sys/class/devfreq/ff9a0000.gpu') });
  const { report, find } = await quickRun(['dvfs', '--variants', 'from-idle', '-o', file], {
    ...env,
    CLGAUGE_BOARD_ROOT: root,
  });
  expect(report.dvfs.verdict).toBe('ramping');
  const episodes = dvfsEpisodes((await readSession(file)).tables, find('from-idle', 'ramp'));
  expect(episodes).toHaveLength(6);
  const gpu = episodes.flatMap(({ clocks }) =>
    clocks.filter((row) => row.source === 'ff9a0000.gpu' && row.quantity === 'hz'),
  );
  const rising = gpu.filter(({ timeNs }) => timeNs > 15e6 && timeNs < 115e6);
  expect(rising.length).toBeGreaterThan(0);
  expect(rising.filter(({ value }) => value === 800e6)).toEqual([]);
  expect(gpu.some(({ timeNs, value }) => timeNs > 120e6 && value === 800e6)).toBe(true);
});
