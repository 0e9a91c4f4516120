// Opens real traces of one and ten million calls in the real window, and holds the estimate of a trace's memory to the truth.
// Needs Electron, a display, a C compiler and PoCL.
/* global document */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchApp } from '../../e2e/window/app.mjs';
import { interleave, median, output, printTable, verdict } from './common.mjs';
import { footprint } from './footprint.mjs';
import { fieldOf, treeOf } from './process-fields.mjs';
import { timeRedraws } from './redraws.mjs';

/** tiny_launches, waiting after each launch. */
const CALLS_PER_FRAME = 401;
const MAX_ROUNDS = 5;
/** Reading a large process's PSS takes some milliseconds of a core, so it is not done more often. */
const SAMPLE_MS = 200;
const MIB = 2 ** 20;

/** @param {string} program @param {number} calls @param {string} file */
export async function recordLaunches(program, calls, file) {
  const frames = Math.ceil(calls / CALLS_PER_FRAME);
  const env = { POCL_DEVICES: 'basic', CL_DEVICE: 'cpu' };
  await output(
    process.execPath,
    ['dist/cli.js', 'trace', '--no-advice', '-o', file, '--', program, 'slow', String(frames)],
    env,
  );
  /** @type {{ trace: import('../../core/session/trace').Trace }} */
  const { trace } = JSON.parse(await output(process.execPath, ['dist/cli.js', 'report', file, '--json']));
  const kept = trace.calls.reduce((sum, { count }) => sum + count, 0);
  const launches = trace.calls.find(({ name }) => name === 'clEnqueueNDRangeKernel')?.count;
  const whole = trace.dropped === 0 && launches === frames * 200;
  verdict(`${kept} calls kept and ${trace.dropped} dropped, with ${launches} of ${frames * 200} launches`, whole);
}

/** Keeps the longest gap between two ticks of the main thread. @param {import('../../e2e/window/app.mjs').App} app */
function watchStalls(app) {
  return app.electron.evaluate(() => {
    let [lastMs, longestStallMs] = [performance.now(), 0];
    setInterval(() => {
      longestStallMs = Math.max(longestStallMs, performance.now() - lastMs);
      lastMs = performance.now();
      Object.assign(globalThis, { longestStallMs });
    }, 10);
  });
}

/** @param {string} file */
async function openInWindow(file) {
  const app = await launchApp();
  const pid = app.electron.process().pid ?? NaN;
  const tree = treeOf(pid);
  const pssBytes = () => tree.reduce((sum, each) => sum + 1024 * fieldOf(each, 'smaps_rollup', 'Pss'), 0);
  let peakBytes = 0;
  const sample = () => (peakBytes = Math.max(peakBytes, pssBytes()));
  const sampler = setInterval(sample, SAMPLE_MS);
  try {
    await app.resize(1920, 1080);
    await app.answer({ path: file });
    const emptyBytes = pssBytes();
    await watchStalls(app);
    const startMs = performance.now();
    await app.menu('open');
    await app.show('Timeline');
    await app.page.waitForFunction(() => document.querySelector('canvas')?.ariaBusy === 'false');
    const openMs = performance.now() - startMs;
    clearInterval(sampler);
    sample();
    const redraws = await timeRedraws(app, sample);
    const mainBytes = 1024 * fieldOf(pid, 'status', 'VmHWM');
    await app.page.evaluate(() => Reflect.get(globalThis, 'clgauge').call('frameKernel', { name: null }));
    const stallMs = await app.electron.evaluate(() => Reflect.get(globalThis, 'longestStallMs'));
    return { openMs, emptyBytes, peakBytes, mainBytes, redraws, stallMs };
  } finally {
    clearInterval(sampler);
    await app.close();
  }
}

/** @param {import('./common.mjs').Options} options @returns {Promise<void>} */
export async function largeTrace({ rounds }) {
  const folder = mkdtempSync(join(tmpdir(), 'clgauge-bench-'));
  try {
    const [program, small, large] = [join(folder, 'tiny'), join(folder, '1M.clgauge'), join(folder, '10M.clgauge')];
    await output('cc', ['-O2', 'examples/tiny_launches.c', '-o', program, '-lOpenCL']);
    await recordLaunches(program, 1e6, small);
    await recordLaunches(program, 1e7, large);
    const contenders = {
      '1M': () => openInWindow(small),
      '10M': () => openInWindow(large),
      control: () => openInWindow(small),
    };
    report(await interleave(contenders, Math.min(rounds, MAX_ROUNDS)));
    await footprint(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** @typedef {Awaited<ReturnType<typeof openInWindow>>} Opening @param {Record<string, Opening[]>} openings */
function report({ '1M': small = [], '10M': large = [], control = [] }) {
  /** @type {Record<string, (opening: Opening) => number>} */
  const figures = {
    'open until drawn, ms': ({ openMs }) => openMs,
    'whole app before opening, PSS MiB': ({ emptyBytes }) => emptyBytes / MIB,
    'whole app at its peak, PSS MiB': ({ peakBytes }) => peakBytes / MIB,
    'added by opening, PSS MiB': ({ peakBytes, emptyBytes }) => (peakBytes - emptyBytes) / MIB,
    'main process at its peak, RSS MiB': ({ mainBytes }) => mainBytes / MIB,
  };
  const rows = Object.entries(figures).map(([name, figure]) => {
    const [one, ten, again] = [median(small.map(figure)), median(large.map(figure)), median(control.map(figure))];
    return { name, one, ten, ratio: ten / one, noise: again / one };
  });
  printTable(
    ['median', '1M', '10M', '10M / 1M', 'control / 1M'],
    rows.map(({ name, one, ten, ratio, noise }) => [
      name,
      one.toFixed(0),
      ten.toFixed(0),
      ratio.toFixed(2),
      noise.toFixed(2),
    ]),
  );

  /** @type {(all: Opening[], gesture?: string) => number[]} */
  const times = (all, gesture) =>
    all
      .flatMap(({ redraws }) => redraws)
      .flatMap((each) => ((gesture ?? each.gesture) === each.gesture ? each.ms : []));
  /** @type {(ms: number[]) => string} */
  const spread = (ms) => `${median(ms).toFixed(1)} / ${Math.max(...ms).toFixed(1)}`;
  const gestures = [...new Set(large.flatMap(({ redraws }) => redraws.map(({ gesture }) => gesture)))];
  printTable(
    ['from input until redrawn, median / worst ms', '1M', '10M', 'control'],
    gestures.map((gesture) => [gesture, ...[small, large, control].map((all) => spread(times(all, gesture)))]),
  );

  const stall = (/** @type {Opening[]} */ all) => Math.max(...all.map(({ stallMs }) => stallMs)).toFixed(0);
  printTable(
    ['worst', '1M', '10M', 'control'],
    [['stall of the main thread while opening, drawing and analysing anew, ms', ...[small, large, control].map(stall)]],
  );

  const slowestMs = Math.max(...large.map(({ openMs }) => openMs));
  const mostBytes = Math.max(...large.flatMap(({ peakBytes, mainBytes }) => [peakBytes, mainBytes]));
  const growth = Math.max(...rows.map(({ ratio }) => ratio));
  verdict(`10 million calls open in at most 5 s: ${(slowestMs / 1000).toFixed(2)} s at worst`, slowestMs <= 5000);
  verdict(`and in at most 1 GB: ${(mostBytes / 1e9).toFixed(2)} GB at worst`, mostBytes <= 1e9);
  const all = times(large);
  const late = all.filter((ms) => ms > 33).length;
  verdict(
    `pan and zoom redraw within 33 ms: median / worst ${spread(all)} ms, ${late} of ${all.length} late`,
    late === 0,
  );
  verdict(`time and memory grow no more than linearly: at most ${growth.toFixed(1)}x for 10x the calls`, growth <= 10);
}
