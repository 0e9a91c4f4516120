// What tabs in the background cost: a window with three traces of a million calls, against one with only the last of them.
/* global document */
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchApp } from '../../e2e/window/app.mjs';
import { interleave, median, output, printTable, verdict } from './common.mjs';
import { recordLaunches } from './large-trace.mjs';
import { coreShare, fieldOf } from './process-fields.mjs';
import { timeRedraws } from './redraws.mjs';

const CALLS = 1e6;
const MOST_ROUNDS = 5;
const SETTLE_MS = 4000;
const IDLE_MS = 8000;
/** A figure is no worse if it is within this share of one tab's, or within the control's own distance from that. */
const TOLERANCE = 0.1;

/** @typedef {import('../../e2e/window/app.mjs').App} App */

/** @param {App} app */
async function showTimeline(app) {
  await app.show('Timeline');
  await app.page.waitForFunction(() => document.querySelector('canvas[data-range]')?.ariaBusy === 'false');
}

/** Leaves a profile whose next window has these files as its tabs. @param {string} profile @param {string[]} files */
async function prepare(profile, files) {
  const app = await launchApp({ profile });
  await app.resize(1920, 1080);
  for (const file of files) await app.open(file);
  await app.close();
}

/** @param {App} app @returns {number} The main process holds the tables. */
function heldMiB(app) {
  return fieldOf(app.electron.process().pid ?? NaN, 'smaps_rollup', 'Pss') / 1024;
}

/** @param {string} profile @param {string} last The file on show. */
async function measure(profile, last) {
  const startedMs = performance.now();
  const app = await launchApp({ profile });
  try {
    await app.waitForFile(last);
    const startMs = performance.now() - startedMs;
    // Each tab is used once, so that it has had its tables.
    for (const name of await app.tabs()) {
      await app.showTab(name);
      await showTimeline(app);
    }
    await sleep(SETTLE_MS);
    const idlePercent = 100 * (await coreShare(app.electron.process().pid ?? NaN, IDLE_MS));
    const mainMiB = heldMiB(app);
    const redrawMs = median((await timeRedraws(app, () => {})).map(({ ms }) => ms));
    await app.showTab('Start');
    await sleep(SETTLE_MS);
    const atStartMiB = heldMiB(app);
    await app.showTab((await app.tabs()).at(-1) ?? '');
    return { startMs, idlePercent, redrawMs, mainMiB, atStartMiB };
  } finally {
    await app.close();
  }
}

const FIGURES = /** @type {const} */ ([
  ['startMs', 'launch until the session shows, ms'],
  ['idlePercent', 'idle, % of a core'],
  ['redrawMs', 'redraw of the timeline, ms'],
  ['mainMiB', 'main process, PSS MiB'],
  ['atStartMiB', 'the same on the Start tab'],
]);

/** @param {import('./common.mjs').Options} options @returns {Promise<void>} */
export async function tabs({ rounds }) {
  const folder = mkdtempSync(join(tmpdir(), 'clgauge-bench-'));
  try {
    const program = join(folder, 'tiny');
    const [first = '', second = '', last = ''] = ['first', 'second', 'last'].map((name) =>
      join(folder, `${name}.clgauge`),
    );
    await output('cc', ['-O2', 'examples/tiny_launches.c', '-o', program, '-lOpenCL']);
    await recordLaunches(program, CALLS, last);
    for (const copy of [first, second]) cpSync(last, copy);
    const [one, three] = [join(folder, 'one'), join(folder, 'three')];
    await prepare(one, [last]);
    await prepare(three, [first, second, last]);
    const results = await interleave(
      { one: () => measure(one, last), three: () => measure(three, last), control: () => measure(one, last) },
      Math.min(rounds, MOST_ROUNDS),
    );
    const rows = FIGURES.map(([key, name]) => {
      const [alone = NaN, beside = NaN, again = NaN] = ['one', 'three', 'control'].map((contender) =>
        median(results[contender]?.map((each) => each[key]) ?? []),
      );
      return { name, alone, beside, ratio: beside / alone, noise: again / alone };
    });
    printTable(
      ['median', 'one tab', 'three tabs', 'ratio', 'control'],
      rows.map(({ name, alone, beside, ratio, noise }) => [
        name,
        ...[alone, beside, ratio, noise].map((figure) => figure.toFixed(2)),
      ]),
    );
    for (const { name, ratio, noise } of rows) {
      verdict(`no worse with three tabs: ${name}`, ratio <= 1 + Math.max(TOLERANCE, Math.abs(noise - 1)));
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
