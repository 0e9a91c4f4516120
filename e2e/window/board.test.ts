import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useBoard, useFolder } from '../support/use-board';
import { alertsOf, answerOf, eventually, start, TINY_RUN } from './support';

test('a board’s clocks are live, are recorded, and are not mixed up with another machine’s', async () => {
  const path = join(useFolder(), 'board.clgauge');
  const root = useBoard('rk3399');
  const app = await start({ env: { CLGAUGE_BOARD_ROOT: root } });
  const liveClocks = (of) => of.page.getByRole('group', { name: 'Live clocks' }).innerText();
  expect(await alertsOf(app)).toContain('GPU is out of reach');
  await eventually(() => liveClocks(app)).toMatch(/GPU\s+200 MHz/);
  writeFileSync(join(root, 'sys/class/devfreq/ff9a0000.gpu/cur_freq'), '594000000\n');
  await eventually(() => liveClocks(app)).toMatch(/GPU\s+594 MHz/);
  await app.show('Board');
  await eventually(() => app.page.getByRole('table', { name: 'Clock domains' }).innerText()).toContain(
    '200 MHz – 594 MHz',
  );
  await app.setOptions({ ...TINY_RUN, cpus: '0' });
  await app.runToEnd();
  await app.save(path);
  await app.close();

  const other = await start({ args: [path], env: { CLGAUGE_BOARD_ROOT: useBoard('empty') } });
  await other.waitForFile(path);
  await other.show('Board');
  expect(await alertsOf(other)).toContain('did not measure the GPU');
  expect(await other.page.locator('.top-bar').innerText()).not.toMatch(/Hz|clocks|Performance/);
  expect(await answerOf(other)).toBe('During the run every clock held steady; the hottest zone reached 47.2 °C.');
  expect(await other.page.getByRole('table', { name: 'Clock domains' }).innerText()).toContain('594 MHz');
  await eventually(() =>
    other.page.getByRole('figure', { name: 'Clocks over time' }).locator('.lane-line').count(),
  ).toBe(4);

  expect(await other.page.getByRole('figure', { name: 'Steps of GPU' }).innerText()).toMatch(/594 MHz\s+100%/);
  expect(await other.page.locator('main').locator('select, [role=switch]').count()).toBe(0);

  await other.page.getByRole('radio', { name: 'This machine, live' }).check();
  expect(await answerOf(other)).toBe('This machine reports no clocks, governors or temperatures.');
  expect(await other.page.locator('main').innerText()).not.toContain('MHz');
  const compare = other.page.getByRole('button', { name: 'Compare governors' });
  expect(await compare.isDisabled()).toBe(true);
  expect(await compare.getAttribute('title')).toContain('no CPU, GPU or memory governor');
  await other.page.getByRole('button', { name: 'What could not be read' }).click();
  await other.page.getByText('neither cpufreq nor devfreq').waitFor();
});

test('a hot board leads with its throttling, and names each cap once', async () => {
  const app = await start({ env: { CLGAUGE_BOARD_ROOT: useBoard('rk3588-hot') } });
  await app.show('Board');
  await eventually(() => answerOf(app)).toMatch(/^This machine is throttling: heat.* 85.9 °C.$/);
  const text = await app.page.locator('main').innerText();
  expect(text).toContain('GPU at 800 MHz of 1 GHz. Let the board cool');
  expect(text.match(/is throttling/g)).toHaveLength(1);
});
