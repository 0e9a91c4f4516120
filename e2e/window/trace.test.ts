import { execFileSync } from 'node:child_process';
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { useBoard, useFolder } from '../support/use-board';
import { alertsOf, answerOf, closeWindow, eventually, start, statusOf } from './support';

function timelineOf({ page }) {
  const canvas = page.locator('canvas');
  const selection = page.getByRole('group', { name: 'Selection' });
  const range = async () => (await canvas.getAttribute('data-range'))?.split(' ').map(Number) ?? [0, 0];
  return {
    canvas,
    selection,
    range,
    span: () => range().then(([from, to]) => to - from),
    selected: () => selection.getByRole('heading', { level: 2 }).innerText(),
    /** How many of the canvas's pixels have a colour of the theme, once it is up to date. */
    async pixelsOf(name) {
      await page.locator('canvas[aria-busy=false]').waitFor();
      return canvas.evaluate((element, variable) => {
        element.style.color = `var(--${variable})`;
        const [red, green, blue] = getComputedStyle(element).color.match(/\d+/g).map(Number);
        const copy = new OffscreenCanvas(element.width, element.height).getContext('2d');
        copy.drawImage(element, 0, 0);
        const { data } = copy.getImageData(0, 0, element.width, element.height);
        return data.filter(
          (_, at) => at % 4 === 0 && data[at] === red && data[at + 1] === green && data[at + 2] === blue,
        ).length;
      }, name);
    },
  };
}

test('an example is traced in one click, explored, saved and opened again', async () => {
  const path = join(useFolder(), 'example.clgauge');
  const app = await start({ env: { CLGAUGE_BOARD_ROOT: useBoard('rk3588') } });
  const { page } = app;
  const { canvas, selection, range, span, selected, pixelsOf } = timelineOf(app);
  await app.resize(1024, 600);
  await page.getByRole('button', { name: 'Trace a program' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Trace frame_copy, slow' }).click();
  await eventually(() => statusOf(app)).toMatch(/\(unsaved\).*\d calls\s+Complete/s);
  await page.getByRole('tabpanel', { name: 'Overview' }).waitFor();
  await app.show('Timeline');
  expect(await page.locator('.program').innerText()).toContain('exited with status 0');
  await eventually(() => canvas.getAttribute('aria-label')).toMatch(/1 thread, 1 queue, GPU, .*Hottest zone/);
  await page.getByRole('button', { name: 'Its output' }).click();
  await page.getByRole('tabpanel', { name: 'Tables' }).waitFor();
  expect(await answerOf(app)).toMatch(/^A frame takes .* the median of \d+ frames/);
  expect(await page.locator('.program-output').innerText()).toMatch(/^\d+/);

  // A bar of the frame times leads to its frame, where both the transfers and the kernel are drawn.
  await page.getByRole('application', { name: 'Frames in order' }).click();
  await eventually(selected).toMatch(/^Frame \d+/);
  await eventually(() => pixelsOf('transfer')).toBeGreaterThan(0);
  await eventually(() => pixelsOf('compute')).toBeGreaterThan(0);

  const [from, frame] = [(await range())[0], await span()];
  await page.keyboard.press('w');
  await eventually(span).toBeLessThan(0.7 * frame);
  await canvas.hover();
  await page.mouse.wheel(0, 400);
  await eventually(span).toBeGreaterThan(2 * frame);
  await page.mouse.down();
  await page.mouse.move(690, 300, { steps: 2 });
  await page.mouse.up();
  await eventually(async () => (await range())[1]).toBeLessThan(from + frame);

  await page.keyboard.press('Control+f');
  await page.keyboard.type('ndrange');
  await eventually(() => page.getByRole('search').innerText()).toMatch(/\d{2,} found/);
  await page.keyboard.press('Enter');
  await eventually(selected).toMatch(/^clEnqueueNDRangeKernel \w+$/);
  const kernel = (await selected()).split(' ')[1];
  expect(await selection.innerText()).toMatch(
    /Kernel arguments\s+[a-z]\w*\s+buffer.*global_work_size.*CL_SUCCESS.*Queued.*Ended/s,
  );
  expect(await selection.innerText()).toMatch(/s at\s+(frame_copy\.c|common\.h):\d+ in \w+.*Kernel arguments/s);
  await selection.getByText('Stack', { exact: true }).click();
  expect(await selection.getByRole('listitem').allInnerTexts()).toContainEqual(
    expect.stringMatching(/^frame_copy\.c:\d+ in main$/),
  );
  await selection.getByRole('button', { name: /^Its command/ }).click();
  await eventually(selected).toBe(kernel);
  await page.keyboard.press('Escape');
  await selection.waitFor({ state: 'detached' });
  // The top lane is the frames', and below it are the thread's and the queue's.
  await canvas.click({ position: { x: (await canvas.boundingBox()).width * 0.6, y: 44 } });
  await eventually(selected).toMatch(/^Frame/);
  await page.keyboard.press('ArrowDown');
  await eventually(selected).toMatch(/^cl/);
  await page.keyboard.press('ArrowDown');
  await eventually(() => selection.innerText()).toContain('Enqueued by');

  await selection.locator('.own-line button').first().click();
  await page.getByRole('tabpanel', { name: 'Source' }).waitFor();

  await app.show('Tables');
  const line = page.getByRole('table', { name: 'By line' }).locator('tbody button').first();
  const [place] = (await line.innerText()).split(' ');
  await line.click();
  await eventually(() => selection.innerText()).toContain(place);

  await app.show('Tables');
  const calls = page.getByRole('table', { name: 'Calls' });
  await calls.getByRole('button', { name: 'Call', exact: true }).click();
  const names = await calls.locator('tbody button').allInnerTexts();
  expect(names).toEqual([...names].sort((a, b) => a.localeCompare(b, 'en')));
  await calls.getByRole('button', { name: 'clBuildProgram' }).click();
  await eventually(() => selection.innerText()).toMatch(/^clBuildProgram.*Start-up/s);
  expect(await page.$$eval('html, main', (all) => all.filter((box) => box.scrollWidth > box.clientWidth).length)).toBe(
    0,
  );

  await app.save(path);
  await app.show('Tables');
  await page.getByLabel('The frame’s kernel').selectOption(kernel);
  await eventually(() => app.title()).toBe('example.clgauge (unsaved) – clgauge');
  await app.save(path);
  const answer = await answerOf(app);
  await app.menu('close-tab');
  await eventually(() => app.tabs()).toEqual([]);
  await app.open(path);
  await app.show('Tables');
  expect(await page.locator('.program-output').count()).toBe(0);
  expect(await page.getByLabel('The frame’s kernel').inputValue()).toBe(kernel);
  await app.show('Timeline');
  await page.getByRole('button', { name: 'Loop', exact: true }).click();
  await eventually(() => pixelsOf('transfer')).toBeGreaterThan(0);
  await app.show('Tables');
  expect(await answerOf(app)).toBe(answer);
  for (const view of await app.views()) {
    await app.show(view);
    expect(await alertsOf(app)).not.toContain('cannot draw');
  }
});

test('a program gets what the form says, is followed live, and is stopped; its output stays text', async () => {
  const folder = realpathSync(useFolder());
  const path = join(folder, 'stopped.clgauge');
  execFileSync('cc', [resolve(__dirname, '../../examples/frame_copy.c'), '-o', join(folder, 'loop'), '-lOpenCL']);
  const script = String.raw`#!/bin/sh
echo ran >> runs
yes | head -c 100000
printf '[%s]' "$@" "$GREETING" "$PWD"
printf '<img src=x onerror=alert(1)>\033[2J\n' >&2
exec ./loop slow 1000000
`;
  writeFileSync(join(folder, 'wrapper'), script, { mode: 0o755 });
  const app = await start();
  const { page } = app;
  const { canvas, range } = timelineOf(app);
  const dialog = page.getByRole('dialog');
  const field = (name) => dialog.getByRole('textbox', { name, exact: true });
  const trace = dialog.getByRole('button', { name: 'Trace', exact: true });

  await app.menu('trace');
  await field('Program').fill('./no-such-program');
  await trace.click();
  await eventually(() => alertsOf(app)).toMatch(/Could not trace the program.*no-such-program/);

  await app.menu('trace');
  await app.answer({ path: join(folder, 'wrapper') });
  await dialog.getByRole('button', { name: 'Choose the program' }).click();
  await field('Arguments').fill('a; b');
  expect(await dialog.innerText()).toContain('No shell runs the program');
  expect(await trace.isDisabled()).toBe(true);
  await field('Arguments').fill(`"a; b" $HOME *`);
  await field('Folder').fill(folder);
  await field('Environment').fill('GREETING=x=y z');
  await trace.click();

  await eventually(() => statusOf(app)).toMatch(/[1-9]\d* calls\s+Tracing/);
  await page.locator('canvas[aria-busy=false]').waitFor();
  const [, end] = await range();
  await eventually(async () => (await range())[1]).toBeGreaterThan(end);

  await canvas.press('w');
  await canvas.press('ArrowLeft');
  await page.getByRole('button', { name: 'Follow', exact: true }).waitFor();
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const [held, status] = [await range(), await statusOf(app)];
  await eventually(() => statusOf(app)).not.toBe(status);
  expect(await range()).toEqual(held);

  await closeWindow(app);
  await eventually(() => app.asked()).toEqual(['Save the results before closing?']);
  await app.button('Stop').click();
  await eventually(() => statusOf(app)).toContain('Stopped early');
  // The timeline has been touched, and so stays on show.
  expect(await page.locator('.program').innerText()).toContain('was ended by SIGTERM');
  await page.getByRole('button', { name: 'Its output' }).click();
  const output = () => page.locator('.program-output').innerText();
  await eventually(output).toContain(`[a; b][$HOME][*][x=y z][${folder}]`);
  await eventually(output).toContain('<img src=x onerror=alert(1)>\\x1b[2J');
  expect((await output()).length).toBeLessThan(33_000);

  await app.save(path);
  await app.menu('close-tab');
  await eventually(() => app.tabs()).toEqual([]);
  await app.open(path);
  await app.show('Tables');
  expect(await page.locator('.program-output').count()).toBe(0);
  expect(await answerOf(app)).toMatch(/^A frame takes/);
  expect(readFileSync(join(folder, 'runs'), 'utf8')).toBe('ran\n');
});
