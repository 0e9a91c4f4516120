import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { emptyTables } from '~/core/session/tables';
import { readSession } from '~/engine/session-file/read';
import { writeSession } from '~/engine/session-file/write';
import { makeDevice, makeResult, makeSession } from '../support/sessions';
import { alertsOf, answerOf, eventually, start } from './support';

const TRACE = 'engine/session-file/fixtures/format-2-trace.clgauge';
/** Drift is judged from the other cells, so most must stay as they were. */
const CELLS = [
  ...['copy', 'map', 'rect', 'pinned', 'svm', 'image'].flatMap((variant) =>
    ['to-device', 'to-host'].map((metric) => `transfer ${variant} ${metric}`),
  ),
  'alloc plain total',
];
const ROUNDS = 12;

/** A run whose rounds wander by 1%. Its copies take `copyFactor` times as long. */
function makeRun(hour, { copyFactor = 1, allocMethod = 1, ...more }) {
  const tables = emptyTables();
  const results = CELLS.flatMap((key) =>
    [4096, 65536, 1048576].map((bytes) => {
      const [experiment, variant, metric] = key.split(' ');
      const ns = (5000 + bytes / 10) * (key === CELLS[0] ? copyFactor : 1);
      for (let round = 0; round < ROUNDS; round++) {
        const burst = tables.bursts.length;
        tables.bursts.push({
          ...{ burst, experiment, variant, bytes, governor: '', local: '', round, worker: 0, startNs: 0, endNs: 0 },
          ...{ cpu: 0, referenceNs: 1e5, pageFaults: 0, systemNs: 0, userNs: 0, runs: 1 },
        });
        tables.samples.push({ burst, metric, phase: 'warm', ns: ns * (1 + 0.01 * Math.sin(2.4 * burst + hour)) });
      }
      return makeResult(key, bytes, ns, { rounds: ROUNDS });
    }),
  );
  const experiments = Object.entries({ transfer: 1, alloc: allocMethod }).map(([name, method]) => {
    return { name, method, summary: '', slow: false, variants: [] };
  });
  const startedAt = `2026-03-01T${hour}:00:00.000Z`;
  return { session: makeSession({ startedAt, experiments, results, ...more }), tables };
}

/** Its size, and how many of its pixels have exactly this colour. */
function inspectPng(app, path, colour) {
  return app.electron.evaluate(
    ({ nativeImage }, [file, [red, green, blue]]) => {
      const image = nativeImage.createFromPath(file);
      const pixels = new Uint32Array(new Uint8Array(image.toBitmap()).buffer);
      const wanted = 0xff000000 + (red << 16) + (green << 8) + blue;
      return {
        ...image.getSize(),
        opaque: pixels.every((p) => p >>> 24 === 255),
        count: pixels.filter((p) => p === wanted).length,
      };
    },
    [path, colour],
  );
}

test('a set of sessions is compared, and charts and reports are exported', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'clgauge compare é-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const at = (name) => join(folder, name);
  const host = { ...makeSession().host, name: 'secret-host' };
  await writeSession(at('before.clgauge'), makeRun(10, { host }));
  await writeSession(
    at('slow.clgauge'),
    makeRun(11, { copyFactor: 2, title: 'New <driver> & 日本', device: makeDevice({ driver: '3.0' }) }),
  );
  await writeSession(at('newer.clgauge'), makeRun(12, { allocMethod: 2 }));
  writeFileSync(at('empty.clgauge'), '');

  const app = await start({ args: [at('before.clgauge')] });
  const { page } = app;
  const panel = (name) => page.getByRole('region', { name, exact: true });
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const rowsOf = async (name) =>
    (await page.getByRole('table', { name }).locator('tbody tr').allInnerTexts()).map((text) =>
      text.replace(/\s+/g, ' ').trim(),
    );
  await app.waitForFile(at('before.clgauge'));
  await app.menu('theme-light');
  expect(await app.views()).not.toContain('Compare');
  await app.showTab('Start');
  await app.show('Compare');
  expect(await answerOf(app)).toMatch(/^Add two or more sessions/);

  // Each way of adding. What cannot be added says why, and does not stop the rest.
  await app.drop([at('before.clgauge')]);
  await eventually(() => answerOf(app)).toBe('Add another session to compare with before.');
  expect(await page.getByRole('button', { name: 'Add before' }).count()).toBe(0);
  await page.getByRole('button', { name: /^Remove before/ }).click();
  await press('Add before');
  await eventually(() => answerOf(app)).toBe('Add another session to compare with before.');
  await app.drop([at('empty.clgauge'), at('slow.clgauge'), at('before.clgauge')]);
  await eventually(() => alertsOf(app)).toMatch(/empty\.clgauge: .*empty[^]*before\.clgauge is already here/);
  await app.answer({ path: at('newer.clgauge') });
  await press('Add files…');
  await eventually(() => answerOf(app)).toBe(
    'Against before, New <driver> & 日本 is slower in 3 results; newer shows no clear change; the set-ups differ (Driver, Method of alloc).',
  );
  await press('What differs');
  expect(await rowsOf('What differs')).toEqual(['Driver ARM Platform 2.1 ARM Platform 3.0 –', 'Method of alloc 1 – 2']);

  const rows = await rowsOf('Compared results');
  expect(rows[0]).toMatch(
    /^transfer copy to-device.* ↑ slower( \(\d\))? 2× slower \S+× to \S+× slower .*unchanged as fast \S+× faster to \S+× slower$/,
  );
  await page.getByLabel('Verdict', { exact: true }).selectOption('not comparable');
  await page.getByLabel('Filter the results').fill('4 kib');
  await eventually(() => rowsOf('Compared results')).toEqual([
    expect.stringMatching(/^alloc plain total at 4 KiB.*not comparable \(1\) – –$/),
    expect.stringMatching(/64 KiB/),
  ]);
  expect(await page.getByRole('list', { name: 'Results' }).innerText()).toContain('The method of alloc differs');

  // By keyboard alone. The second session's line must be there when another program draws the SVG.
  const saveImage = async (title, type, path) => {
    await app.answer({ path });
    await panel(title).getByRole('button', { name: 'Save as an image' }).press('Enter');
    for (let tabs = type === 'png' ? 1 : 2; tabs > 0; tabs--) await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await eventually(() => panel(title).locator('.image-menu').innerText()).toMatch(/Saved|Cannot/);
    const said = await panel(title).locator('.image-menu').innerText();
    await page.keyboard.press('Escape');
    return said;
  };
  const [violet, computeGreen] = [
    [0x73, 0x26, 0xd6],
    [0x00, 0x9e, 0x73],
  ];
  await saveImage('Cost by size', 'png', at('chart'));
  await saveImage('Cost by size', 'svg', at('chart.svg'));
  const svg = readFileSync(at('chart.svg'), 'utf8');
  expect(svg).not.toMatch(/var\(|light-dark|foreignObject|<image|class=|NaN/);
  for (const text of ['Cost by size', 'transfer · copy · to-device', 'New &#60;driver&#62; &#38; 日本', '64 KiB'])
    expect(svg).toContain(`>${text}<`);
  execFileSync('rsvg-convert', ['--zoom', '2', '-o', at('drawn.png'), at('chart.svg')]);
  const [own, drawn] = [await inspectPng(app, at('chart.png'), violet), await inspectPng(app, at('drawn.png'), violet)];
  expect(drawn).toMatchObject({ width: own.width, height: own.height, opaque: true });
  expect(own.count).toBeGreaterThan(1000);
  expect(drawn.count / own.count).toBeCloseTo(1, 0);
  expect(await saveImage('Cost by size', 'png', at('no/folder.png'))).toContain('Cannot write');

  // The menu's Export goes by the view too.
  await app.menu('export');
  for (const [format, name] of [
    [/^HTML/, 'set.html'],
    [/^Markdown/, 'set.md'],
  ]) {
    await page.getByRole('radio', { name: format }).check();
    await app.answer({ path: at(name) });
    await press('Save…');
    await page.getByText(`Saved as ${at(name)}`).waitFor();
    expect(readFileSync(at(name), 'utf8')).toMatch(/is slower in 3 results; newer shows no clear change[^]*2× slower/);
  }
  expect(readFileSync(at('set.html'), 'utf8')).toMatch(/New &(lt|#60);driver[^]*<svg/);
  await press('Close');

  await page.getByRole('radio', { name: /^New <driver>/ }).click();
  await eventually(() => answerOf(app)).toMatch(
    /^Against New <driver> & 日本, before and newer are faster in 3 results/,
  );
  await app.drop([join(process.cwd(), TRACE)]);
  await eventually(async () => (await rowsOf('Sessions'))[3]).toContain('Cannot compare a run with a trace');
  await press('Remove New <driver> & 日本');
  await eventually(() => answerOf(app)).toMatch(/^Against before, newer shows no clear change/);

  await app.showTab('before');
  await app.menu('export');
  const dialog = page.getByRole('dialog', { name: 'Export' });
  const exportAs = async (format, path) => {
    await dialog.getByRole('radio', { name: format }).check();
    await app.answer({ path });
    await press('Save…');
    await dialog.getByText(`Saved as ${path}`).waitFor();
  };
  await exportAs(/^HTML/, at('report.html'));
  expect(readFileSync(at('report.html'), 'utf8')).not.toContain('secret-host');
  await dialog.getByRole('checkbox', { name: /^Identify/ }).check();
  await exportAs(/^HTML/, at('report.html'));
  expect(readFileSync(at('report.html'), 'utf8')).toMatch(/secret-host[^]*<svg|<svg[^]*secret-host/);
  await dialog.getByRole('checkbox', { name: /^Anonymous/ }).check();
  await exportAs(/^Session file/, at('copy.clgauge'));
  const { session: copy, tables } = await readSession(at('copy.clgauge'));
  expect(JSON.stringify(copy)).not.toContain('secret-host');
  expect([copy.results.length, tables.samples.length]).toEqual([3 * CELLS.length, 3 * CELLS.length * ROUNDS]);
  await dialog.getByRole('radio', { name: /^Markdown/ }).check();
  await press('Copy');
  await dialog.getByText('Copied').waitFor();
  const pasted = await app.electron.evaluate(({ clipboard }) => clipboard.readText());
  expect(pasted).toContain('Mali');
  expect(pasted).not.toContain('secret');
  await press('Close');

  // The timeline is a canvas, and so has no SVG.
  await app.open(join(process.cwd(), TRACE));
  await app.show('Timeline');
  await page.locator('canvas[aria-busy="false"]').waitFor();
  await saveImage('Timeline', 'png', at('timeline.png'));
  expect(await panel('Timeline').locator('.image-menu button').allTextContents()).toEqual(['PNG']);
  expect((await inspectPng(app, at('timeline.png'), computeGreen)).count).toBeGreaterThan(300);
});
