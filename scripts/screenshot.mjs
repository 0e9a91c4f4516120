// Remakes the pictures in docs/, or those named: node scripts/screenshot.mjs board. Needs dist/, a display and a quiet machine.
import { build } from 'esbuild';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { launchApp } from '../e2e/window/app.mjs';
import { PROJECT_ROOT } from './setup/project.mjs';

/** @typedef {import('../e2e/window/app.mjs').App} App */
/** @typedef {typeof import('../e2e/support/board-trees') & typeof import('../e2e/support/drivers')} Support */

/** A test board, whose driver follows a simulated governor. The tests' support for it is TypeScript. */
async function testBoard() {
  const resolveDir = join(PROJECT_ROOT, 'e2e/support');
  // As deep in the project as its sources, which find the root from their own place.
  const outfile = join(PROJECT_ROOT, '.cache/screenshot/support.mjs');
  const stdin = { contents: "export * from './board-trees'; export * from './drivers';", resolveDir };
  const define = { __dirname: JSON.stringify(resolveDir) };
  await build({ stdin, define, outfile, bundle: true, platform: 'node', format: 'esm' });
  /** @type {Support} */
  const { makeBoardTree, faulty } = await import(outfile);
  const root = makeBoardTree('rk3588');
  process.on('exit', () => rmSync(root, { recursive: true }));
  const node = join(root, 'sys/class/devfreq/fb000000.gpu');
  return { ...faulty({ FAULT: 'gpu,governor', FAULT_DEVFREQ: node }), CLGAUGE_BOARD_ROOT: root };
}

/** @type {Record<string, { height: number, env?: typeof testBoard, stage(app: App): Promise<void> }>} */
const PICTURES = {
  screenshot: {
    height: 860,
    async stage(app) {
      await app.runToEnd();
      await app.show('Allocation');
      await app.page.locator('.recharts-line').first().waitFor();
    },
  },
  trace: {
    height: 1000,
    async stage(app) {
      const { page } = app;
      await app.runToEnd(page.getByRole('button', { name: 'Trace frame_copy, slow' }));
      await app.show('Timeline');
      await page.getByRole('group', { name: 'Selection' }).waitFor();
      await page.getByLabel('Search the timeline').fill('clEnqueueNDRangeKernel');
      await page.getByText(/\d+ found/).waitFor();
      await page.keyboard.press('Enter');
      await page.getByText('Kernel arguments').waitFor();
    },
  },
  board: {
    height: 860,
    env: testBoard,
    async stage(app) {
      await app.setOptions({ quick: true, cpus: '0-1' });
      await app.show('Board');
      await app.runToEnd(app.page.getByRole('button', { name: 'Run the DVFS experiment' }));
      await app.page.getByRole('radio', { name: 'from-idle' }).check();
      await app.page.locator('[data-colour=compute] .lane-dots').first().waitFor();
    },
  },
};

const names = process.argv.slice(2);
for (const [name, { height, env, stage }] of Object.entries(PICTURES)) {
  if (names.length > 0 && !names.includes(name)) continue;
  const app = await launchApp({ env: await env?.() });
  try {
    await app.resize(1280, height);
    await app.menu('theme-light');
    await stage(app);
    await app.page.mouse.move(0, 0);
    await app.page.evaluate('document.activeElement.blur(); document.querySelector("main").scrollTo(0, 0)');
    const path = join(PROJECT_ROOT, `docs/${name}.png`);
    await app.page.screenshot({ path });
    console.log(`Wrote ${path}`);
  } finally {
    await app.close();
  }
}
