import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dvfsAnswer } from '~/features/dvfs/analysis';
import { comparisonAnswer } from '~/features/governor/analysis';
import { formatNs } from '~/core/units/format';
import { withoutRerun } from '~/core/results/verdict-text';
import { readSession } from '~/engine/session-file/read';
import { devfreq, read } from '../governor/tree-state';
import { faulty } from '../support/drivers';
import { useBoard, useFolder } from '../support/use-board';
import { answerOf, eventually, start } from './support';

const GPU = 'ff9a0000.gpu';
const pageButton = (app, name) => app.page.locator('main').getByRole('button', { name });
const unfold = (app, name) => app.page.locator('main').getByRole('button', { name, exact: true }).click();
const tableOf = (app, name) => app.page.getByRole('table', { name }).innerText();

test('the DVFS experiment finds a ramp, and draws it over the clock', async () => {
  const path = join(useFolder(), 'dvfs.clgauge');
  const root = useBoard('rk3399');
  const driver = faulty({ FAULT: 'gpu,governor', FAULT_DEVFREQ: join(root, 'sys/class/devfreq', GPU) });
  const app = await start({ env: { ...driver, CLGAUGE_BOARD_ROOT: root } });
  await app.setOptions({ quick: true, cpus: '0-1', sustain: '1s' });
  await app.show('Board');
  await app.runToEnd(pageButton(app, 'Run the DVFS experiment'));
  await app.save(path);
  const { session } = await readSession(path);
  expect(session.settings).toMatchObject({ experiments: ['dvfs'], sustainNs: 1e9 });
  expect(await answerOf(app)).toBe(dvfsAnswer(session));
  expect(await answerOf(app)).toContain('after idle a launch is');

  const chart = app.page.getByRole('figure', { name: 'Time per launch over the clocks' });
  const heights = async (line) => [...(await line.getAttribute('d')).matchAll(/[ V](-?[\d.]+)/g)].map(([, y]) => -y);
  const drawn = new Set();
  await unfold(app, 'Per launch');
  for (const name of ['sustained', 'paced', 'from-idle']) {
    await app.page.getByRole('radio', { name }).check();
    drawn.add(await chart.locator('[data-colour=compute] .lane-dots').getAttribute('d'));
    expect(await tableOf(app, 'DVFS results')).toContain(name);
  }
  expect(drawn.size).toBe(3);
  const launches = await heights(chart.locator('[data-colour=compute] .lane-dots'));
  const clock = await heights(chart.getByRole('img', { name: 'GPU', exact: true }).locator('.lane-line'));
  expect(launches[0]).toBeGreaterThan(Math.min(...launches.slice(-10)));
  expect(new Set(clock).size).toBeGreaterThan(1);

  await app.show('Overview');
  expect(await answerOf(app)).toBe(dvfsAnswer(session));
});

test('a clock stuck at its lowest step offers a comparison, which is saved and reopened with both sides', async () => {
  const path = join(useFolder(), 'compared.clgauge');
  const root = useBoard('rk3399');
  const app = await start({ env: { ...faulty({ FAULT: 'gpu' }), CLGAUGE_BOARD_ROOT: root } });
  await app.setOptions({
    quick: true,
    experiments: ['launch', 'dvfs'],
    variants: ['finish-each', 'sustained'],
    sustain: '1s',
    cpus: '0-1',
  });
  await app.runToEnd();
  const warning = app.page.locator('article[data-rule=slow-clock]').filter({ hasText: 'lowest step' });
  await app.setOptions({ experiments: ['launch'] });
  await app.runToEnd(warning.getByRole('button', { name: 'Compare governors' }));
  expect(read(root, devfreq(GPU))).toBe('simple_ondemand');
  await app.save(path);
  const { session } = await readSession(path);
  const answer = withoutRerun(comparisonAnswer(session), session);
  expect(await answerOf(app)).toBe(answer);
  const table = await tableOf(app, 'Governor comparison');
  expect(table).toContain('launch finish-each');
  await app.close();

  const again = await start({ args: [path], env: { CLGAUGE_BOARD_ROOT: useBoard('empty') } });
  await again.waitForFile(path);
  expect(await answerOf(again)).toBe(answer);
  for (const fold of ['Device and conditions', 'Each experiment in short']) await pageButton(again, fold).click();
  expect(await again.page.getByRole('region', { name: 'Conditions', exact: true }).innerText()).toContain(
    'GPU: simple_ondemand → performance',
  );
  await pageButton(again, 'Show the differences').click();
  expect(await tableOf(again, 'Governor comparison')).toBe(table);
  const savings = again.page.getByRole('figure', { name: 'Time saved' });
  expect(await savings.locator('text', { hasText: 'launch finish-each' }).count()).toBe(1);
  expect(await savings.locator('path[stroke-width="1.5"]').count()).toBeGreaterThan(0);

  await again.show('Launch');
  await unfold(again, 'Per launch');
  const histograms = new Set();
  for (const [side, name] of Object.entries({ performance: 'Performance', present: 'Present governors' })) {
    await again.page.getByRole('radio', { name }).check();
    const result = session.results.find((r) => r.metric === 'round-trip' && r.conditions.governor === side);
    const rows = again.page.getByRole('table', { name: 'Launch results' }).getByRole('row', { name: 'round trip' });
    await eventually(() => rows.allInnerTexts()).toEqual([expect.stringContaining(formatNs(result.medianNs))]);
    histograms.add(await again.page.locator('.recharts-area-area').getAttribute('d'));
  }
  expect(histograms.size).toBe(2);
});
