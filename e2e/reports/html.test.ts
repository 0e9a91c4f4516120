// The HTML report in Debian's Chromium, offline.
import axe from 'axe-core';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { PALETTE } from '~/outputs/svg/palette';
import { emptyTables } from '~/core/session/tables';
import { makeSession } from '../support/sessions';
import { useFolder } from '../support/use-board';
import { exportOf, fixtures, infested } from './support';

const real = await fixtures();
const HOSTILE = '"><img src=x.png onerror="document.title=1"></text></svg></title><script>document.title=1</script>';

const CHARTS = {
  run: [
    /^Cost by size|^Time at/,
    /^Steps at/,
    /To the device/,
    /To the host/,
    /frame’s time/,
    /^Cost per launch/,
    /^Bandwidth and time/,
  ],
  governors: [/^paced: each launch/, /^What performance saves/],
  sweep: [/^The fastest configurations/, /^Clocks/],
  trace: [/^The time of each frame/, /^A frame:/, /costliest calls/, /^Memory held/, /^Clocks/, /hottest sensor/],
};

test("the colours are the window's", () => {
  const theme = readFileSync(resolve(__dirname, '../../renderer/styles/theme.css'), 'utf8');
  for (const [name, [light, dark]] of Object.entries(PALETTE))
    expect(theme).toContain(`--${name}: ${dark ? `light-dark(${light}, ${dark})` : light};`);
});

test('a million frames make a small file that keeps the one hitch, and an empty session a whole one', async () => {
  const column = (ns) => new Float64Array(1e6).fill(ns);
  const frames = { startNs: column(0), endNs: column(1e6), host: column(1e6) };
  for (const part of ['allocate', 'transfer', 'launch', 'compute', 'sleeping', 'descheduled', 'pacing'])
    frames[part] = column(0);
  frames.endNs[777_777] = frames.host[777_777] = 5e9;
  const html = await exportOf('html', { ...real.trace, trace: { ...real.trace.trace, frames } });
  expect(html).toMatch(/the slowest of every 5,000 frames[^]*>5 s</);
  expect(html.length).toBeLessThan(100_000);
  expect(await exportOf('html', { session: makeSession(), tables: emptyTables() })).toContain('Nothing was measured.');
});

test('every kind of session shows offline, in light, dark and print, and asks for nothing', async () => {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium || { echo Install chromium. >&2; exit 1; }'], {
    encoding: 'utf8',
  }).trim();
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true, viewport: { width: 1024, height: 600 } });
  const [requests, complaints, opened] = [[], [], []];
  page.on('request', (request) => requests.push(request.url()));
  page.on('console', (message) => complaints.push(message.text()));
  const folder = useFolder();
  const show = async (recording) => {
    const path = join(folder, `отчёт ${opened.length}.html`);
    writeFileSync(path, await exportOf('html', recording, { identify: true }));
    opened.push(pathToFileURL(path).href);
    await page.goto(opened.at(-1));
  };
  const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

  for (const [kind, charts] of Object.entries(CHARTS)) {
    await show(real[kind]);
    const seen = await page.evaluate(() => ({
      first: document.querySelector('h2').textContent,
      charts: [...document.querySelectorAll('svg[role=img]')].map((svg) => svg.ariaLabel),
      outside: [...document.querySelectorAll('svg[role=img] > *')]
        .filter((shape) => {
          const [box, frame] = [shape.getBBox(), shape.ownerSVGElement.viewBox.baseVal];
          return (
            box.x < -1 || box.y < -1 || box.x + box.width > frame.width + 1 || box.y + box.height > frame.height + 1
          );
        })
        .map((shape) => shape.outerHTML),
      nonsense: /NaN|undefined|Infinity|\[object/.exec(document.body.innerHTML)?.[0],
    }));
    expect(seen).toEqual({
      first: 'Findings',
      charts: expect.arrayContaining(charts.map((title) => expect.stringMatching(title))),
      outside: [],
      nonsense: undefined,
    });
    expect(await fits()).toBe(true);
  }

  // The trace is on show. Its bars are as long as its parts.
  const { partsNs } = real.trace.session.trace.frames;
  const bar = (part) => page.locator(`svg[aria-label^="A frame:"] path[fill="var(--${part})"]`).first();
  const widthOf = async (part) => (await bar(part).boundingBox()).width;
  expect((await widthOf('transfer')) / (await widthOf('compute'))).toBeCloseTo(partsNs.transfer / partsNs.compute, 1);
  expect(await page.locator('article').first().innerText()).toMatch(
    /Saves 5 ms a frame \(4.27 ms to 6.49 ms\)[^]*Before[^]*After/,
  );
  await page.evaluate(axe.source);
  expect(
    await page.evaluate(async () => (await window.axe.run('header, article')).violations.map(({ id }) => id)),
  ).toEqual([]);
  const fills = [];
  for (const media of [{ colorScheme: 'light' }, { colorScheme: 'dark' }, { media: 'print' }]) {
    await page.emulateMedia(media);
    fills.push(await bar('transfer').evaluate((rect) => getComputedStyle(rect).fill));
  }
  expect(fills).toEqual(['rgb(0, 114, 178)', 'rgb(86, 180, 233)', 'rgb(0, 114, 178)']);
  await page.emulateMedia({ media: 'screen' });

  await page.setViewportSize({ width: 380, height: 700 });
  await show(infested(real.trace, HOSTILE));
  expect([await page.title(), await page.locator('script, img').count(), await fits()]).toEqual([HOSTILE, 0, true]);
  expect([requests, complaints]).toEqual([opened, []]);
  await expect(page.addScriptTag({ content: 'document.title = 1' })).rejects.toThrow(/Content Security Policy/);
});
