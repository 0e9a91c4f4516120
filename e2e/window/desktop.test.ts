import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { useFolder } from '../support/use-board';
import { alertsOf, eventually, start, startLongRun, statusOf } from './support';

const FIXTURES = join(__dirname, '../../engine/session-file/fixtures');

const offerOf = (app) => app.page.getByRole('region', { name: 'Unsaved work' });
const buttonOf = (app, name) => app.page.getByRole('button', { name, exact: true });
const fieldOf = (app, name) => app.page.getByRole('textbox', { name, exact: true });
const resultsOf = async (app) => Number(/(\d+) results?/.exec(await statusOf(app))[1]);

function looksOf(app) {
  return app.electron.evaluate(({ BrowserWindow, nativeTheme }) => {
    const [window] = BrowserWindow.getAllWindows();
    return { ...window.getBounds(), zoom: window.webContents.getZoomLevel(), theme: nativeTheme.themeSource };
  });
}

async function kill(app) {
  process.kill(await app.electron.evaluate(() => process.pid), 'SIGKILL');
  await app.exited;
}

test('the window remembers, takes dropped files, and recovers a run and an edit after a kill', async () => {
  const [folder, profile] = [useFolder(), useFolder()];
  const [old, gone, kept] = ['старый run', 'gone', 'kept'].map((name) => join(folder, `${name}.clgauge`));
  const [kernel, picture] = [join(folder, 'dropped.cl'), join(folder, 'cat.png')];
  for (const path of [old, gone]) copyFileSync(join(FIXTURES, 'format-2.clgauge'), path);
  writeFileSync(kernel, 'kernel void dropped(global int *out) { out[0] = 1; }');
  writeFileSync(picture, '');
  const spools = () => readdirSync(join(profile, 'state/clgauge/unsaved'));

  const first = await start({ profile, args: [pathToFileURL(gone).href] });
  await first.waitForFile(gone);
  const address = first.page.url();
  await first.drop([picture]);
  await eventually(() => alertsOf(first)).toContain('"cat.png" is neither a session nor a kernel');
  await first.page.evaluate((path) => window.clgauge.drop([new File([], path)], false), old);
  await eventually(() => alertsOf(first)).toContain('not a file on this machine');
  await first.drop([old]);
  await first.waitForFile(old);
  await first.drop([kernel]);
  await eventually(() => fieldOf(first, 'Kernel source').innerText()).toContain('void dropped');
  expect(first.page.url()).toBe(address);

  await first.resize(1100, 700);
  for (const id of ['theme-dark', 'zoom-out', 'trace']) await first.menu(id);
  await fieldOf(first, 'Program').fill('./camera');
  await fieldOf(first, 'Environment').fill('TOKEN=hunter2');
  await first.page.keyboard.press('Escape');
  const looks = await looksOf(first);
  await startLongRun(first);
  const settings = () => readFileSync(join(profile, 'config/clgauge/settings.json'), 'utf8');
  await eventually(settings).toContain('4K,16K');
  const early = await resultsOf(first);
  // The next pause begins only once the last one's results are on disk.
  await eventually(() => resultsOf(first)).toBeGreaterThan(early);
  await kill(first);
  expect(settings()).not.toContain('hunter2');

  rmSync(gone);
  const second = await start({ profile });
  expect(await looksOf(second)).toEqual({ ...looks, theme: 'dark', zoom: -0.5, width: 1100 });
  expect(await second.tabs()).toEqual(['gone', 'старый run']);
  await second.page.getByText('Full, custom').waitFor();
  const recent = second.page.getByRole('region', { name: 'Recent sessions' }).getByRole('listitem');
  await eventually(() => recent.allInnerTexts()).toEqual([
    expect.stringMatching(/старый run\.clgauge\s+\w+ run on /),
    expect.stringMatching(/gone\.clgauge\s+missing/),
  ]);
  await second.menu('recent-1');
  await eventually(() => alertsOf(second)).toContain('gone.clgauge: no such file');
  await buttonOf(second, 'Remove gone.clgauge from the list').click();
  await eventually(() => recent.count()).toBe(1);
  await second.menu('trace');
  expect(await fieldOf(second, 'Program').inputValue()).toBe('./camera');
  await second.page.getByText('Last time you set TOKEN.').waitFor();
  await second.menu('shortcuts');
  await eventually(() => second.page.getByRole('dialog').innerText()).toMatch(/Save As\s+Ctrl\+Shift\+S/);
  await second.page.keyboard.press('Escape');

  await buttonOf(second, 'Discard…').click();
  await eventually(() => second.asked()).toEqual(['Discard this unsaved work?']);
  await buttonOf(second, 'Later').click();
  await offerOf(second).waitFor({ state: 'detached' });
  await second.menu('recover');
  await buttonOf(second, 'Recover').click();
  await eventually(() => statusOf(second)).toMatch(/\(unsaved\)[^]*recovered/);
  await offerOf(second).waitFor({ state: 'detached' });
  expect(await resultsOf(second)).toBeGreaterThanOrEqual(early);
  await second.save(kept);
  expect(spools()).toEqual([]);
  await second.menu('caption');
  await fieldOf(second, 'Title').fill('With a <b>fan</b>');
  await fieldOf(second, 'Notes').fill('Two\nlines');
  await eventually(() => second.title()).toBe('With a <b>fan</b> – kept.clgauge (unsaved) – clgauge');
  await eventually(() => second.page.locator('.caption').innerText()).toMatch(/<b>fan<\/b>[^]*Two\nlines/);
  await kill(second);

  const third = await start({ profile });
  await eventually(() => offerOf(third).innerText()).toContain('Changes to kept.clgauge');
  await buttonOf(third, 'Recover').click();
  await eventually(() => third.tabs()).toEqual(['gone', 'старый run', 'With a <b>fan</b> (unsaved)']);
  await third.menu('save');
  await third.waitForFile(kept);
  expect((await readSession(kept)).session).toMatchObject({ title: 'With a <b>fan</b>', notes: 'Two\nlines' });
  await third.menu('clear-recent');
  expect(JSON.parse(settings()).recent).toEqual([]);

  await third.menu('caption');
  await fieldOf(third, 'Title').fill('Not worth keeping');
  await eventually(spools).toHaveLength(1);
  expect(await third.close()).toBe(0);
  expect(spools()).toEqual([]);
});
