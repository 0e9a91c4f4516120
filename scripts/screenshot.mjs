// Remakes the pictures in docs/, or those of the scenes named: node scripts/screenshot.mjs board. Needs dist/, a display and a quiet machine.
import { build } from 'esbuild';
import { mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchApp } from '../e2e/window/app.mjs';
import { walkThrough } from '../e2e/window/walk-through.mjs';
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

/** @type {Record<string, { height: number, env?: typeof testBoard, play(app: App, take: (name: string) => Promise<void>): Promise<void> }>} */
const SCENES = {
  'walk-through': {
    height: 640,
    async play(app, take) {
      // The folder's name is in the pictures.
      const folder = join(tmpdir(), 'sketch');
      mkdirSync(folder);
      process.on('exit', () => rmSync(folder, { recursive: true }));
      const way = walkThrough(app, folder);
      await way.trace();
      await take('overview');
      await way.showTimeline();
      await take('timeline');
      await way.showLine();
      await take('source');
      const local = await way.tune();
      await take('tune');
      await way.edit(local);
      await way.traceAgain();
      await take('compare');
    },
  },
  run: {
    height: 760,
    env: testBoard,
    async play(app, take) {
      await app.setOptions({ cpus: '0-1' });
      await app.runToEnd();
      await app.page.locator('.recharts-line').first().waitFor();
      await take('run');
    },
  },
  board: {
    height: 860,
    env: testBoard,
    async play(app, take) {
      await app.setOptions({ quick: true, cpus: '0-1' });
      await app.show('Board');
      await app.runToEnd(app.page.getByRole('button', { name: 'Run the DVFS experiment' }));
      await app.page.getByRole('radio', { name: 'from-idle' }).check();
      await app.page.locator('[data-colour=compute] .lane-dots').first().waitFor();
      await take('board');
    },
  },
};

/** @param {App} app @param {string} name */
async function takePicture({ page }, name) {
  await page.mouse.move(0, 0);
  await page.evaluate('document.activeElement.blur(); document.querySelector("main").scrollTo(0, 0)');
  const path = join(PROJECT_ROOT, `docs/pictures/${name}.png`);
  await page.screenshot({ path });
  console.log(`Wrote ${path}`);
}

const names = process.argv.slice(2);
for (const [name, { height, env, play }] of Object.entries(SCENES)) {
  if (names.length > 0 && !names.includes(name)) continue;
  const app = await launchApp({ env: await env?.() });
  try {
    await app.resize(1120, height);
    await app.menu('theme-light');
    await play(app, (picture) => takePicture(app, picture));
  } finally {
    await app.close();
  }
}
