import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { formatNs } from '~/core/units/format';
import { readSession } from '~/engine/session-file/read';
import { unpackDesktop } from '~/scripts/package/for-tests.mjs';
import { useFolder } from '../support/use-board';
import { answerOf, eventually, start, startLongRun, statusOf } from './support';

const CHARTS = {
  Overview: 'Allocation cost by size',
  Allocation: 'Allocation cost by size',
  Transfer: 'Bandwidth by size',
  Frame: 'Frame time by strategy',
  Launch: 'Launch latency histogram',
};

function shapesOf(app, chart) {
  return app.page
    .getByRole('figure', { name: chart })
    .locator('.recharts-line-curve, .recharts-rectangle, .recharts-area-area');
}

function programsUnder(app) {
  const { pid } = app.electron.process();
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g);
  return children.map((child) => readFileSync(`/proc/${child}/cmdline`, 'utf8').split('\0')[0]);
}

/** Every word, figure and plotted shape of the views. */
async function figuresOf(app, views) {
  const figures = {};
  for (const view of views) {
    await app.show(view);
    await shapesOf(app, CHARTS[view]).first().waitFor({ state: 'attached' });
    figures[view] = {
      text: await app.page.locator('main').locator('h1, table, dl, article, .strategies').allInnerTexts(),
      shapes: await shapesOf(app, CHARTS[view]).evaluateAll((paths) => paths.map((path) => path.getAttribute('d'))),
    };
  }
  return figures;
}

test.each(['child', 'in-process'])('run, stop, save, restart and open, with the %s engine', async (host) => {
  const folder = useFolder();
  const [stoppedPath, wholePath] = [join(folder, 'stopped.clgauge'), join(folder, 'whole.clgauge')];
  const args = ['--engine', host];
  // The default engine is tried in the desktop package, outside the checkout, unless an installed one is named.
  const executable = host === 'child' ? (process.env.CLGAUGE_TEST_APP ?? (await unpackDesktop(folder))) : undefined;
  const app = await start({ args, executable });
  if (executable) expect(programsUnder(app)).toContain(join(dirname(realpathSync(executable)), 'node'));
  expect(await app.page.getByLabel('Device', { exact: true }).innerText()).toMatch(/^CPU: /);

  await startLongRun(app);
  await app.show('Allocation');
  const points = app.page.getByRole('figure', { name: CHARTS.Allocation }).locator('.drawing path');
  await eventually(() => points.count()).toBeGreaterThan(0);
  const early = await points.count();
  await eventually(() => points.count()).toBeGreaterThan(early);
  await app.button('Stop').click();
  await eventually(() => statusOf(app)).toContain('Stopped early');
  expect(await app.title()).toMatch(/^\w+ run \(unsaved\) – clgauge$/);
  expect(await app.page.getByText('Measured in-process').count()).toBe(host === 'in-process' ? 1 : 0);
  const stopped = await figuresOf(app, ['Allocation']);
  await app.save(stoppedPath);
  expect(await app.title()).toBe('stopped.clgauge – clgauge');

  await app.setOptions({ quick: true, sizes: '4K,256K', frame: '320x240:rgba', budget: '30fps' });
  await app.runToEnd();
  expect(await statusOf(app)).toContain('Complete');
  const whole = await figuresOf(app, Object.keys(CHARTS));
  await app.save(wholePath);
  expect(await app.asked()).toEqual([]);
  expect(await app.close()).toBe(0);

  const again = await start({ args: [...args, wholePath], executable });
  await again.waitForFile(wholePath);
  expect(await figuresOf(again, Object.keys(CHARTS))).toEqual(whole);

  const { session } = await readSession(wholePath);
  const copy = session.results.find((r) => r.experiment === 'frame' && r.variant === 'copy' && r.metric === 'total');
  expect(session.host.engine).toBe(host);
  await again.show('Frame');
  expect(await answerOf(again)).toContain(`A 320×240 RGBA frame takes ${formatNs(copy.medianNs)} with copy`);
  expect(await answerOf(again)).toContain('33.3 ms budget');

  await again.open(stoppedPath);
  expect(await figuresOf(again, ['Allocation'])).toEqual(stopped);
});
