import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { workbenchAnswer } from '~/features/kernel/analysis/answer';
import { readSession } from '~/engine/session-file/read';
import { anonymised } from '~/outputs/anonymous';
import { cli } from '../support/cli';
import { useBoard, useFolder } from '../support/use-board';
import { alertsOf, answerOf, eventually, start, statusOf } from './support';

/** It leaves a column unwritten, and is wrong at one local size. */
const SOURCE = `/* Größe: <b>any</b> */
kernel void spare(global int *data) { data[0] = 1; }
kernel void scale(global const int *in, global int *out, int width) {
  int x = get_global_id(0), at = get_global_id(1) * width + x;
  if (x > 0) out[at] = get_local_size(0) == 3 ? -1 : in[at] * oops;
}
`;

/** Says whether a click on it would reach it, with nothing lying over it and no edge cutting it off. */
function isInSight(locator) {
  return locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [1, height - 1].every((down) => element.getRootNode().elementFromPoint(x + width / 2, y + down) === element);
  });
}

function benchOf({ page, electron }) {
  const field = (name) => page.getByRole('textbox', { name, exact: true });
  const editor = field('Kernel source');
  return {
    field,
    editor,
    button: (name) => page.getByRole('tabpanel').getByRole('button', { name, exact: true }),
    source: async () => (await editor.locator('.cm-line').allTextContents()).join('\n'),
    status: () => page.getByRole('status', { name: 'Build status' }).innerText(),
    async paste(text) {
      await electron.evaluate(({ clipboard }, given) => clipboard.writeText(given), text);
      await editor.press('Control+a');
      await editor.press('Control+v');
    },
    figures: async () => ({
      text: await page.locator('h1, [role=alert], .sweep-results, table').allInnerTexts(),
      // Not outerHTML: attributes stand in the order in which a live sweep gave them.
      cells: await page.getByRole('gridcell', { name: ':' }).evaluateAll((cells) =>
        cells.map((cell) => ({
          attributes: Object.fromEntries([...cell.attributes].map(({ name, value }) => [name, value])),
          content: cell.innerHTML,
        })),
      ),
    }),
  };
}

test('a kernel is pasted, mended, swept and saved, and opening it again builds nothing', async () => {
  const [folder, cache] = [useFolder(), useFolder()];
  const path = join(folder, 'scale.clgauge');
  const app = await start({ env: { CLGAUGE_BOARD_ROOT: useBoard('empty') } });
  const { page } = app;
  const { field, editor, button, source, status, paste, figures } = benchOf(app);
  await app.resize(1024, 600);
  await app.show('Workbench');
  expect(await status()).toBe('Not built');

  // The cursor ends far below the error.
  const long = SOURCE + '\n'.repeat(80);
  await paste(long.replaceAll('\n', '\r\n'));
  await eventually(status).toBe('1 error');
  expect(await page.getByLabel('Build messages').innerText()).toMatch(/Line 5\s+use of undeclared identifier 'oops'/);
  await button('Line 5').click();
  await eventually(() => isInSight(editor.locator('.cm-lintRange-error'))).toBe(true);
  expect(await editor.locator('.cm-lintRange-error').innerText()).toBe('oops');
  await page.keyboard.press('Control+Shift+ArrowRight');
  await page.keyboard.type('GAIN');
  await page.keyboard.press('Tab');
  expect(await page.locator('.editor:focus-within').count()).toBe(0);
  await field('-D values').fill('GAIN=2,2u');
  await field('Global size').fill('48x8');
  await page.getByRole('combobox', { name: 'Kernel' }).selectOption('scale');
  await eventually(() => field('width').getAttribute('placeholder')).toBe('48');
  await field('width').fill('8MiB');
  expect(await field('width').getAttribute('aria-invalid')).toBe('true');
  expect(await button('Sweep').isDisabled()).toBe(true);
  await field('width').fill('48');
  await field('Local sizes').fill('16xROWS');
  expect(await field('Local sizes').getAttribute('aria-invalid')).toBe('true');
  await field('Local sizes').fill('16xGAIN');
  expect(await field('Local sizes').getAttribute('aria-invalid')).toBe('false');
  await field('Local sizes').fill('16x1,16x4,3x1');
  const data = join(folder, 'In.bin');
  writeFileSync(data, new Int32Array(48 * 8).fill(7));
  await app.answer({ path: data });
  await button('File… for in').click();
  await eventually(() => field('in').inputValue()).toBe(`file:${data}`);
  const mended = long.replace('oops', 'GAIN');
  await app.show('Board');
  await app.show('Workbench');
  expect((await source()).trim()).toBe(mended.trim());

  await app.runToEnd(button('Sweep'));
  expect(await alertsOf(app)).toMatch(/never wrote 32 B .* of out.*\n2 configurations gave wrong output\. 3x1 GAIN=2/);
  expect(await app.views()).toEqual(['Workbench']);
  const swept = await figures();
  expect(swept.cells).toHaveLength(4);
  await page.getByRole('gridcell', { name: /^NULL/ }).press('ArrowRight');
  expect(await page.locator('.heat-readout').innerText()).toMatch(/^3x1 GAIN=\S+: wrong output/);
  await button('Copy').click();
  await eventually(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toContain('{48, 8}');
  await app.save(path);
  expect(await app.close()).toBe(0);
  const { session } = await readSession(path);
  expect(session.settings.kernel).toMatchObject({
    source: mended,
    name: 'scale',
    args: [`in=file:${data}`, 'width=48'],
  });
  expect(swept.text[0]).toBe(workbenchAnswer(session));

  // PoCL leaves every program that it builds in its cache.
  const builds = () => readdirSync(cache, { recursive: true }).filter((name) => name.endsWith('program.bc')).length;
  const again = await start({ args: [path], env: { POCL_CACHE_DIR: cache } });
  const bench = benchOf(again);
  await again.waitForFile(path);
  await again.resize(1024, 600);
  await again.page.clock.install();
  expect((await bench.source()).trim()).toBe(mended.trim());
  expect(await bench.field('width').inputValue()).toBe('48');
  expect(await bench.figures()).toEqual(swept);
  await again.page.clock.runFor(1500);
  expect([await bench.status(), builds()]).toEqual(['Not built', 0]);
  const mine = `${mended.trim()}// mine`;
  await bench.paste(mine);
  await again.page.getByText('no longer match the editor').waitFor();
  await eventually(bench.status).toBe('Built');
  expect(builds()).toBeGreaterThan(0);
  expect(await bench.field('width').inputValue()).toBe('48');

  // Neither a file that cannot be read nor one that can costs what was typed.
  const file = join(folder, 'other.cl');
  await again.answer({ path: file });
  await bench.button('Open…').click();
  await eventually(() => alertsOf(again)).toContain(`Cannot read ${file}`);
  writeFileSync(file, '\ufeffkernel void other() {}');
  await bench.button('Open…').click();
  await eventually(() => again.asked()).toEqual(['Replace the kernel that you edited?']);
  expect(await bench.source()).toBe(mine);
  await again.answer({ button: 'Replace' });
  await bench.button('Open…').click();
  await eventually(bench.source).toBe('kernel void other() {}');
});

async function kill(app) {
  process.kill(await app.electron.evaluate(() => process.pid), 'SIGKILL');
  await app.exited;
}

test('each tab’s edit outlives a kill, Save keeps it beside what was swept, and governors are compared on that', async () => {
  const [profile, folder] = [useFolder(), useFolder()];
  const path = join(folder, 'sweep.clgauge');
  copyFileSync(resolve(__dirname, '../../engine/session-file/fixtures/format-3-sweep.clgauge'), path);
  const before = (await readSession(path)).session;
  const state = join(profile, 'state/clgauge');
  const isOnDisk = (text) =>
    readdirSync(state, { recursive: true, withFileTypes: true }).some(
      (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'latin1').includes(text),
    );
  const [typed, edited] = ['kernel void typed() {}', `${before.settings.kernel.source}// edited`];

  const first = await start({ profile, args: [path] });
  await first.waitForFile(path);
  await benchOf(first).paste(edited);
  await benchOf(first).field('Build options').fill('-D NEVER_SWEPT');
  await eventually(() => first.tabs()).toEqual([expect.stringContaining('(unsaved)')]);
  await first.showTab('Start');
  await first.show('Workbench');
  expect(await benchOf(first).source()).toContain('Replace this with your own kernel');
  await benchOf(first).paste(typed);
  await eventually(() => ['void typed', 'NEVER_SWEPT'].every(isOnDisk)).toBe(true);
  await kill(first);

  const second = await start({ profile, env: { CLGAUGE_BOARD_ROOT: useBoard('rk3588') } });
  const bench = benchOf(second);
  await second.show('Workbench');
  expect(await bench.source()).toBe(typed);
  await second.answer({ path: join(folder, 'typed.cl') });
  await second.button('Save').click();
  await eventually(() => readFileSync(join(folder, 'typed.cl'), 'utf8')).toBe(typed);
  await second.page.getByRole('button', { name: 'Recover', exact: true }).click();
  await eventually(bench.source).toBe(edited);
  await second.page.getByText('no longer match the editor').waitFor();
  await second.button('Save').click();
  await eventually(() => second.tabs()).toEqual([expect.not.stringContaining('(unsaved)')]);
  const saved = await readSession(path);
  expect(saved.session).toEqual({
    ...before,
    draft: expect.objectContaining({ source: edited, buildOptions: '-D NEVER_SWEPT' }),
  });
  expect(JSON.stringify(anonymised(saved).session)).not.toMatch(/draft|edited|NEVER_SWEPT/);

  await second.show('Board');
  await second.page.getByRole('button', { name: 'Compare governors' }).first().click();
  await eventually(() => second.tabs()).toHaveLength(2);
  await second.menu('stop');
  await eventually(() => second.button('Run').isEnabled()).toBe(true);
  await second.save(join(folder, 'compared.clgauge'));
  expect((await readSession(join(folder, 'compared.clgauge'))).session.settings).toMatchObject({
    experiments: ['frame'],
    governor: 'compare',
    kernel: { source: before.settings.kernel.source },
  });
});

test('a traced kernel opens in the workbench, is swept, and goes into a frame', async () => {
  const app = await start();
  const { page } = app;
  const { field, button, source, status } = benchOf(app);
  await app.menu('trace');
  await page.getByRole('switch', { name: 'Advice' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Trace frame_copy, slow' }).click();
  await eventually(() => statusOf(app)).toMatch(/\(unsaved\).*Complete/s);
  expect(await app.views()).not.toContain('Workbench');
  await app.show('Tables');
  await page.getByRole('radio', { name: 'Kernels' }).check();
  await page.getByRole('cell').getByRole('button', { name: 'Tune' }).click();
  await eventually(status).toBe('Built');
  expect(await source()).toContain('kernel void');
  expect(await page.getByRole('note').innerText()).toMatch(/are made up[^]*Trace again with a capture/);
  await eventually(() => page.getByText('made-up data').count()).toBe(2);
  await eventually(() => field('in').inputValue()).toBe('12150KiB');

  await field('Local sizes').fill('32');
  await app.setOptions({ quick: true, frame: '320x240' });
  await app.runToEnd(button('Sweep'));
  expect(await app.tabs()).toEqual([expect.stringMatching(/^Trace of/), expect.stringMatching(/^Sweep of/)]);
  expect(await page.getByRole('gridcell').count()).toBe(2);
  expect(await alertsOf(app)).toBe('');

  for (const name of ['Global size', 'in', 'out']) await field(name).clear();
  await app.runToEnd(button('Measure a frame'));
  expect(await answerOf(app)).toMatch(/frame through \w+ takes/);
  expect(await alertsOf(app)).toBe('');

  await app.showTab(/^Sweep of/);
  await button('Trace again with a capture').click();
  await eventually(() => answerOf(app)).toMatch(/^Sweep \w+ on its captured data/);
  expect(await app.tabs()).toHaveLength(4);
});

const TWO_SIZES = `#include "common.h"
int main(void) {
  open_device(0);
  cl_kernel kernel = build_kernel("kernel void mark(global int *out, int edge) { if (get_global_id(0) < edge) out[get_global_id(0)] = 1; }", "mark");
  set_memory(kernel, 0, new_buffer(CL_MEM_READ_WRITE, 16384));
  for (int launch = 0; launch < 30; launch++) {
    size_t global = launch % 3 ? 4096 : 256;
    cl_int edge = global;
    CHECK(clSetKernelArg(kernel, 1, sizeof edge, &edge));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
    CHECK(clFinish(queue));
  }
}`;

test('each row of a kernel opens its own launch, and a guess that leaves no work gets no verdict', async () => {
  const [program, path] = ['two-sizes', 'two-sizes.clgauge'].map((name) => join(useFolder(), name));
  execFileSync('cc', ['-xc', '-', '-I', resolve(__dirname, '../../examples'), '-o', program, '-lOpenCL'], {
    input: TWO_SIZES,
  });
  expect((await cli(['trace', '--no-advice', '-o', path, '--', program])).status).toBe(0);
  const app = await start({ args: [path] });
  const { page } = app;
  const { field, button, paste } = benchOf(app);
  await app.waitForFile(path);
  for (const size of ['4096', '256']) {
    await app.show('Tables');
    await page.getByRole('radio', { name: 'Kernels' }).check();
    const row = page.getByRole('row').filter({ has: page.getByRole('cell', { name: size, exact: true }) });
    await row.getByRole('button', { name: 'Tune', exact: true }).click();
    await eventually(() => field('edge').inputValue()).toBe(size);
    expect(await field('Global size').inputValue()).toBe(size);
  }

  await paste('kernel void other(global int *out, int edge) { out[0] = edge; }');
  await eventually(() => field('edge').inputValue()).toBe('');
  expect(await field('Global size').inputValue()).toBe('');
  expect(await page.getByRole('tabpanel').innerText()).not.toContain('made up');
  await page.keyboard.press('Control+z');
  await eventually(() => field('edge').inputValue()).toBe('256');

  await field('edge').clear();
  await app.runToEnd(button('Sweep'));
  expect(await answerOf(app)).toMatch(/^No verdict: most work-items of mark did nothing/);
  expect(await page.getByRole('tabpanel').innerText()).toMatch(/edge .*under “Arguments”/);
  expect(await page.getByRole('gridcell').count()).toBe(0);
});
