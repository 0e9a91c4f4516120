// The rules that rest on evidence alone, and those of a device run, from the command line.
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { quickRun } from '../support/cli';
import { faulty, pocl } from '../support/drivers';
import { useBoard } from '../support/use-board';
import { advised, compiled, reportOf } from './support';

const rulesOf = (list) => list.map(({ rule }) => rule);

test('a leaking loop on the little cores of a hot board with a sleepy GPU is told of each', async () => {
  const root = useBoard('rk3399', {
    'sys/class/devfreq/ff9a0000.gpu/load': '90@200000000Hz',
    'sys/class/thermal/cooling_device0/cur_state': '2',
  });
  const command = ['taskset', '-c', '0', compiled('e2e/advice/evidence-leak.c')];
  const { findings } = (await advised(command, { ...pocl(), CLGAUGE_BOARD_ROOT: root }, ['--no-advice'])).report;
  // Beside other tests the loop may truly slow down or stutter.
  const unpriced = findings.filter(({ rule, savingKind }) => !savingKind && !['slowing', 'stutter'].includes(rule));
  expect(rulesOf(unpriced)).toEqual(['leak', 'slow-clock', 'throttled', 'little-core', 'cpu-device']);
  expect(unpriced[0].verdict).toContain('64 KiB a frame');
  expect(unpriced[1].evidence[0]).toMatchObject({ text: expect.stringContaining('200 MHz'), span: {} });
  expect(unpriced[3].verdict).toContain('taskset -c 4,5');
});

test('a run does not advise mapping where the next kernel pays for it, and names bad timestamps', async () => {
  const driver = faulty({ FAULT: 'slow-after-unmap,mali-stamps' });
  const { report } = await quickRun('transfer frame --variants copy,map --sizes 64K', driver);
  expect(rulesOf(report.findings)).toEqual(['bad-timestamps', 'cpu-device']);
  expect(rulesOf(report.checked)).toEqual(['mapping-wins']);
});

test('a governor comparison of format 1 is judged too', async () => {
  const file = resolve(__dirname, '../../engine/session-file/fixtures/format-1.clgauge');
  const { findings, checked } = await reportOf(file);
  expect(rulesOf(findings)).toEqual(['cpu-device']);
  const reason = expect.stringMatching(/takes 3.77 ms under the present.* Cannot tell .* save 3.77 ms/);
  expect(checked).toEqual([{ rule: 'slow-clock', reason, unjudged: true, cause: 'noise' }]);
});
