import { join } from 'node:path';
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { writeSession } from '~/engine/session-file/write';
import { makeTrace, TraceBuilder } from '../support/traces';
import { useFolder } from '../support/use-board';
import { eventually, start, violationsOf } from './support';

const saved = (name) => readSession(join(__dirname, `../../outputs/snapshots/sessions/${name}.clgauge`));

/** Saves 60 frames of 10 ms, of which the 21st and the 41st take 40 ms, with 30 other threads and a real board's clocks. */
async function madeTrace(path) {
  const program = new TraceBuilder();
  const kernel = program.kernel('blur', program.program('kernel void blur(global uchar *image, float gain) {}'));
  program.argument(kernel, 0, program.buffer(2 ** 20));
  program.call('clSetKernelArg', 100, { object: kernel, detail: { offset: 1, bytes: 4, value: 0x3fc00000n } });
  for (program.thread = 30; program.thread > 0; program.thread--) program.call('clRetainEvent', 100);
  for (let frame = 1; frame <= 60; frame++) {
    const endNs = program.nowNs + (frame === 21 || frame === 41 ? 40e6 : 10e6);
    program.markFrame();
    program.markRange('filter', () => {
      program.launch(kernel, endNs - program.nowNs - 4e6);
      program.finish();
    });
    program.host(endNs - program.nowNs);
  }
  program.markFrame();
  const { trace, data } = makeTrace(program.build());
  const [{ session }, run] = await Promise.all([saved('trace-map'), saved('run-mali')]);
  const settings = { ...session.settings, budgetNs: 16e6 };
  await writeSession(path, {
    session: { ...session, settings, trace, advice: null, board: run.session.board },
    tables: { ...run.tables, samples: [] },
    trace: data,
  });
}

test('the timeline fills a small screen, and its frames, tracks, totals and details work by keyboard', async () => {
  const path = join(useFolder(), 'made.clgauge');
  await madeTrace(path);
  const app = await start();
  const { page } = app;
  await app.resize(1024, 600);
  await app.open(path);
  await app.show('Timeline');
  await page.evaluate(axe.source);
  const canvas = page.locator('canvas[aria-busy=false]');
  const selection = page.getByRole('group', { name: 'Selection' });
  const title = () => selection.getByRole('heading', { level: 2 }).innerText();
  const button = (name) => page.getByRole('main').getByRole('button', { name, exact: true });
  const topOf = async (name) => (await button(name).boundingBox()).y;

  const [from, to] = (await canvas.getAttribute('data-range')).split(' ').map(Number);
  expect((to - from) / 10e6).toBeCloseTo(3.12, 2);
  await canvas.press('m');
  await eventually(() => selection.innerText()).toMatch(
    /Whole frames\s+3, of 10 ms.*Device busy\s+18\.\d ms.*blur\s+4/s,
  );
  expect((await canvas.boundingBox()).height).toBeGreaterThan(330);
  expect(await page.getByRole('main').evaluate((main) => main.scrollHeight - main.clientHeight)).toBe(0);
  expect(await violationsOf(app)).toEqual([]);

  await button('2 late').waitFor();
  for (const [key, frame] of [
    ['n', 21],
    ['n', 41],
    ['n', 21],
    ['p', 41],
  ]) {
    await canvas.press(key);
    await eventually(title).toBe(`Frame ${frame}: 40 ms`);
  }
  for (const below of ['filter', 'clFinish', 'blur']) {
    await canvas.press('ArrowDown');
    await eventually(title).toBe(below);
  }
  expect(await selection.innerText()).toMatch(/image\s+buffer.*gain\s+1\.5 float.*global_work_size\s+1024/s);
  expect(await violationsOf(app)).toEqual([]);

  const widthOf = async () => Math.round((await selection.boundingBox()).width);
  const [separator, width] = [page.getByRole('separator', { name: 'Size of the details' }), await widthOf()];
  await separator.press('ArrowLeft');
  await eventually(widthOf).toBe(width + 24);
  const grip = await separator.boundingBox();
  await page.mouse.move(grip.x, 400);
  await page.mouse.down();
  await page.mouse.move(grip.x + 50, 400);
  await page.mouse.up();
  await eventually(widthOf).toBe(width - 26);
  await button('Close the details').press('Enter');
  await selection.waitFor({ state: 'detached' });
  await eventually(() => canvas.evaluate((element) => element === document.activeElement)).toBe(true);

  // From the canvas, Tab leads to the first track's button, and the arrows to the queue's pin and to the clocks.
  const framesTop = await topOf('Frames');
  for (const key of ['Tab', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'Enter'])
    await page.keyboard.press(key);
  await eventually(() => topOf('Queue 1')).toBe(framesTop);
  expect(await button('Pin Queue 1').evaluate((element) => element === document.activeElement)).toBe(true);
  const tracksHeight = () => page.locator('.timeline').evaluate((element) => element.scrollHeight);
  const folded = await tracksHeight();
  await button('Clocks').press('Enter');
  await eventually(tracksHeight).toBeGreaterThan(folded);
  await button('30 quiet threads').press('Enter');
  for (let turn = 0; turn < 3; turn++) await canvas.press('PageDown');
  await eventually(() => page.locator('.timeline').evaluate((element) => element.scrollTop)).toBeGreaterThan(500);
  await eventually(() => topOf('Queue 1')).toBe(framesTop);

  // The pinned queue is still under the ruler, and a drag in the ruler adds a range up.
  const box = await canvas.boundingBox();
  await canvas.click({ position: { x: box.width / 2, y: 44 } });
  await eventually(title).toBe('blur');
  await page.mouse.move(box.x + 200, box.y + 10);
  await page.mouse.down();
  await page.mouse.move(box.x + 400, box.y + 10, { steps: 2 });
  await page.mouse.up();
  await eventually(title).toMatch(/^[\d.]+ ms selected$/);
  await page.locator('.strip').click({ position: { x: 2, y: 10 } });
  await eventually(title).toBe('Frame 1: 10 ms');
});
