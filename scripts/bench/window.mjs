// The benchmarks' use of the real window. Needs Electron and a display.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchApp } from '../../e2e/window/app.mjs';
import { interleave, median, output, printTable, verdict } from './common.mjs';
import { loadKit } from './kit.mjs';
import { coreShare } from './process-fields.mjs';
import { cellsOf, SAME_CELLS } from './yardstick.mjs';

const SETTLE_MS = 4000;
const IDLE_MS = 15_000;
const IDLE_ROUNDS = 3;

/**
 * Measures the yardstick's cells with Run in the window, while its Overview's charts fill in.
 * @param {import('./common.mjs').Options} options @returns {Promise<import('./yardstick.mjs').Cells>}
 */
export async function cellsInWindow({ allVariants }) {
  const folder = mkdtempSync(join(tmpdir(), 'clgauge-bench-'));
  const file = join(folder, 'window.clgauge');
  const app = await launchApp();
  try {
    const { experiments, sizes, variants } = SAME_CELLS;
    await app.setOptions({ experiments, sizes, quick: false, ...(!allVariants && { variants: variants.split(',') }) });
    await app.runToEnd();
    await app.save(file);
    return cellsOf(JSON.parse(await output(process.execPath, ['dist/cli.js', 'report', file, '--json'])).results);
  } finally {
    await app.close();
    rmSync(folder, { recursive: true });
  }
}

/**
 * @param {(app: import('../../e2e/window/app.mjs').App) => Promise<void>} prepare @param {Record<string, string>} [env]
 * @returns {Promise<number>} The share of one core that the whole app uses at rest.
 */
async function idleShare(prepare, env = {}) {
  const app = await launchApp({ env });
  try {
    await prepare(app);
    await sleep(SETTLE_MS);
    return await coreShare(app.electron.process().pid ?? NaN, IDLE_MS);
  } finally {
    await app.close();
  }
}

/** @returns {Promise<number>} The same for the live Board view, on a tree whose clocks and temperatures keep changing. */
async function idleShareOnBoard() {
  const root = (await loadKit()).makeBoardTree('rk3588');
  let tick = 0;
  const changes = setInterval(() => {
    tick++;
    for (const cpu of [0, 4, 6]) {
      const megahertz = [408, 816, 1200, 1608, 1800][(tick * tick + cpu) % 5] ?? 0;
      writeFileSync(join(root, `sys/devices/system/cpu/cpufreq/policy${cpu}/scaling_cur_freq`), `${megahertz}000\n`);
    }
    writeFileSync(join(root, 'sys/class/devfreq/fb000000.gpu/cur_freq'), `${3 + (tick % 7)}00000000\n`);
    for (const zone of [0, 1, 2]) {
      writeFileSync(join(root, `sys/class/thermal/thermal_zone${zone}/temp`), `${42000 + ((tick * 1700) % 6000)}\n`);
    }
  }, 1000);
  try {
    return await idleShare((app) => app.show('Board'), { CLGAUGE_BOARD_ROOT: root });
  } finally {
    clearInterval(changes);
    rmSync(root, { recursive: true });
  }
}

/** @returns {Promise<void>} */
export async function idle() {
  const empty = () => idleShare(async () => {});
  const withResults = () =>
    idleShare(async (app) => {
      await app.setOptions({ quick: true });
      await app.runToEnd();
      await app.show('Allocation');
    });
  const shares = await interleave(
    { empty, 'with results': withResults, control: empty, 'live Board view': idleShareOnBoard },
    IDLE_ROUNDS,
  );
  /** @type {(share: number) => string} */
  const percent = (share) => `${(share * 100).toFixed(2)}%`;
  printTable(
    ['window', 'share of a core'],
    Object.entries(shares).map(([name, all]) => [name, all.map(percent).join(' ')]),
  );
  const busiest = Math.max(...Object.values(shares).map(median));
  verdict(`the idle window under 2% of a core: ${percent(busiest)}`, busiest < 0.02);
}
