import axe from 'axe-core';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { writeSession } from '~/engine/session-file/write';
import { startBoard } from '../remote/board';
import { CLI } from '../support/cli';
import { useFolder } from '../support/use-board';
import { program, start as startCommand, stateOf, traced } from '../trace/support';
import { alertsOf, answerOf, closeWindow, eventually, start, statusOf } from './support';

const MARKUP = '<img src=x onerror=alert(1)>';

const loop = () => program('../remote/loop');
const allocLoop = () => program('../../examples/alloc_loop', ['-lOpenCL', '-lm']);
const buttonOf = ({ page }, name) => page.getByRole('button', { name, exact: true });
const fieldOf = ({ page }, name) => page.getByRole('textbox', { name });

/** Other tests have paused programs too, so each is picked by its number. */
async function startPaused(...command) {
  const shell = ['sh', '-c', 'echo "pid $$"; exec "$@"', 'sh'];
  const { prints, done } = startCommand([process.execPath, CLI, 'trace', '--paused', '--', ...shell, ...command]);
  const pid = Number((await prints(/pid (\d+)/))[1]);
  const end = async () => {
    if (stateOf(pid)) process.kill(pid);
    await done;
  };
  onTestFinished(end);
  return { pid, end, prints, rowOf: ({ page }) => page.getByRole('radio', { name: `pid ${pid},` }) };
}

async function record(app, paused, fields) {
  await app.menu('record');
  await paused.rowOf(app).check();
  for (const [name, text] of Object.entries(fields)) await fieldOf(app, name).fill(text);
  await fieldOf(app, 'Duration').press('Enter');
}

async function expectAccessible({ page }) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  expect(await page.$eval('main', (main) => main.scrollWidth - main.clientWidth)).toBe(0);
}

test('a paused program is recorded, recorded again and stopped, and outlives the window', async () => {
  const [first, second, last] = ['first', 'second', 'last'].map((name) => join(useFolder(), `${name}.clgauge`));
  const app = await start();
  const { page } = app;
  await app.resize(1024, 600);
  await buttonOf(app, 'Record a running program').press('Enter');
  const paused = await startPaused(loop(), MARKUP);
  const other = await startPaused(loop());
  await other.rowOf(app).waitFor();
  await paused.rowOf(app).press('Space');
  expect(await page.getByRole('dialog').innerText()).toContain(MARKUP);
  await fieldOf(app, 'Duration').fill('soon');
  await page.getByText(/Cannot read.*"soon"/).waitFor();
  expect(await buttonOf(app, 'Record').isEnabled()).toBe(false);
  await expectAccessible(app);
  await other.end();
  await other.rowOf(app).waitFor({ state: 'detached' });

  await fieldOf(app, 'Frame budget').fill('30fps');
  await fieldOf(app, 'Duration').fill('3s');
  await page.keyboard.press('Enter');
  await page.locator('progress[aria-valuetext$="Recording 3 s"]:not([value="0"])').waitFor();
  await eventually(() => statusOf(app)).toMatch(/\(unsaved\).*\d calls\s+Complete/s);
  expect(await answerOf(app)).toMatch(/^The loop is paced at/);
  await buttonOf(app, 'Program, device and conditions').click();
  expect(await page.locator('main').innerText()).toMatch(/Began\s+.* after the program started/);
  await app.show('Timeline');
  expect(await page.locator('.program').innerText()).toContain('ran on');
  expect(await page.locator('.program-output, main img').count()).toBe(0);
  await expectAccessible(app);
  await app.save(first);
  await app.runToEnd(buttonOf(app, 'Trace again'));
  await eventually(() => answerOf(app)).toMatch(/: .* a frame, from /);
  await app.save(second);
  const [before, after] = await Promise.all([first, second].map(async (path) => (await readSession(path)).session));
  expect(after.trace.window.delayNs).toBeGreaterThan(before.trace.window.delayNs + 3e9);
  expect(after).toMatchObject({ settings: { budgetNs: expect.closeTo(1e9 / 30, -1) }, trace: { exit: null } });

  await record(app, paused, { Duration: '' });
  await eventually(() => statusOf(app)).toMatch(/\d\d+ calls\s+Recording/);
  await app.button('Stop').click();
  await eventually(() => statusOf(app)).toMatch(/\d\d+ calls\s+Complete/);

  await app.answer({ button: "Don't save" });
  await buttonOf(app, 'Trace again').click();
  await eventually(() => statusOf(app)).toMatch(/\d\d+ calls\s+Recording/);
  const question = await app.electron.evaluateHandle(({ dialog }) => {
    const seen = { detail: '' };
    dialog.showMessageBox = async (_window, { detail }) => ((seen.detail = detail), { response: 2 });
    return seen;
  });
  await closeWindow(app);
  await eventually(() => question.evaluate(({ detail }) => detail)).toContain('The program runs on.');
  await app.replaceDialogs();
  await app.answer({ button: 'Save', path: last });
  await closeWindow(app);
  expect(await app.exited).toBe(0);
  expect((await readSession(last)).session.trace.calls.length).toBeGreaterThan(0);
  expect(stateOf(paused.pid)).not.toBe(null);
});

test('a recording that a kill cut short is recovered, and its fixes are measured at a click', async () => {
  const [profile, path] = [useFolder(), join(useFolder(), 'measured.clgauge')];
  const env = { CLGAUGE_ADVICE_SECONDS: '30' };
  const paused = await startPaused(allocLoop(), 'slow', '1000000');
  const killed = await start({ profile, env });
  await record(killed, paused, { Duration: '' });
  await eventually(() => statusOf(killed)).toMatch(/\d calls\s+Recording/);
  await killed.show('Overview');
  await eventually(() => answerOf(killed)).toMatch(/median of \d\d+ frames/);
  killed.electron.process().kill('SIGKILL');
  await killed.exited;

  const app = await start({ profile, env });
  const { page } = app;
  await app.resize(1024, 600);
  await buttonOf(app, 'Recover').click();
  await buttonOf(app, 'Measure').click();
  await eventually(() => app.asked()).toEqual([expect.stringContaining(`(pid ${paused.pid})`)]);
  await expectAccessible(app);
  await paused.end();
  await app.save(path);

  await app.answer({ button: 'Measure anyway' });
  // Stop takes the place of Settings. It is pressed from inside the page, so that it comes before any figure does.
  const watch = await app.button('Settings').evaluateHandle((stop) => {
    const seen = { pressed: false };
    const observer = new MutationObserver(() => {
      observer.disconnect();
      stop.click();
      seen.pressed = true;
    });
    observer.observe(stop, { attributeFilter: ['title'] });
    return seen;
  });
  await buttonOf(app, 'Measure').press('Enter');
  await eventually(() => watch.evaluate(({ pressed }) => pressed)).toBe(true);
  await buttonOf(app, 'Measure').waitFor();
  expect(await statusOf(app)).not.toContain('unsaved');

  await startPaused(loop());
  await app.menu('measure-fixes');
  await page.locator('progress[aria-valuetext$="Measuring advice"]').waitFor();
  const finding = page.locator('article[data-rule=reuse-buffers]');
  await finding.getByText(/^Saves \d/).waitFor({ timeout: 120_000 });
  expect(await statusOf(app)).toContain('measured.clgauge (unsaved)');
  expect(await page.locator('main').innerText()).toMatch(/measured beside a running program.*\s+Measure again/);
  app.electron.process().kill('SIGKILL');
  await app.exited;

  const last = await start({ profile });
  await buttonOf(last, 'Recover').click();
  await eventually(() => statusOf(last)).toContain('measured.clgauge (unsaved)');
  await last.menu('save');
  await last.waitForFile(path);
  const { advice, warnings } = (await readSession(path)).session;
  expect([advice.unmeasured, advice.benchmarks.length > 0]).toEqual([null, true]);
  expect(warnings.map(({ code }) => code)).toContain('program-running');
});

test('fixes are not measured on another machine or device than the program used', async () => {
  const { file } = await traced([], [allocLoop(), 'slow', '12']);
  const saved = await readSession(file);
  const { host, device } = saved.session;
  const app = await start();
  await app.answer({ button: 'Measure anyway' });
  for (const [name, change, error] of [
    ['board', { host: { ...host, remote: 'rock@board' } }, /made on rock@board\. Connect to that board/],
    ['device', { device: { ...device, name: MARKUP } }, `ran on ${MARKUP}, which is not here`],
  ]) {
    const path = resolve(file, `../${name}.clgauge`);
    await writeSession(path, { ...saved, session: { ...saved.session, ...change } });
    await app.open(path);
    await buttonOf(app, 'Measure').click();
    await eventually(() => alertsOf(app)).toMatch(error);
    expect(await statusOf(app)).not.toContain('unsaved');
  }
});

test('on a board a recording pins the clocks, says why it was cut, and notices that its program has gone', async (context) => {
  const board = await startBoard(context);
  const app = await start({ args: ['--remote=board'], env: { ...board.env, DISPLAY: process.env.DISPLAY } });
  const { page } = app;
  await app.resize(1024, 600);
  await eventually(() => app.button('Run').isEnabled()).toBe(true);
  await app.answer({ button: "Don't save" });

  const busy = await startPaused(program('../../examples/tiny_launches', ['-lOpenCL', '-lm']), 'slow', '1000000');
  await record(app, busy, { Duration: '', 'Record up to': '1M' });
  await page.getByText('The recording reached its size limit').waitFor();
  await busy.end();

  const paused = await startPaused(
    'sh',
    '-c',
    'env -i OCL_ICD_VENDORS="$OCL_ICD_VENDORS" timeout 60 "$0" & trap "kill $!; exit" TERM; wait',
    loop(),
  );
  await paused.prints(/pid \d+\npid \d+/);
  await app.menu('trace');
  await buttonOf(app, 'Is it running already?').click();
  await page.getByRole('switch', { name: 'Pin the clocks' }).click();
  await record(app, paused, { 'Record up to': '' });
  await eventually(() => Object.values(board.changes())).toContain('performance');
  await eventually(() => statusOf(app)).toContain('Recording');
  await paused.end();
  await page
    .getByText(/loop \(pid \d+\) ran without the tracer/)
    .first()
    .waitFor();
  expect(await page.locator('main').innerText()).toContain('exited with status 143');
  await eventually(board.changes).toEqual({});

  await buttonOf(app, 'Trace again').click();
  await page.getByRole('dialog', { name: 'Record a running program' }).waitFor();
  board.relay.cut();
  await eventually(() => page.getByRole('dialog').innerText()).toContain('board is not connected');
});
