// The saving that a tuned work size is predicted to give, against the real one with that size put into the program.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { interleave, median, output, printTable, verdict } from './common.mjs';

const CASES = ['scale', 'odd', 'levels', 'smooth', 'strides'];
const MOST_ERROR = 0.15;
/** A run's frames take this long in all, within these numbers of frames. */
const RUN_NS = 500e6;
const FRAMES = { fewest: 40, most: 2000 };
/** The median of so many traces' predictions is judged. */
const TRACES = 3;

/**
 * Gives the variables that put the best change of a trace's tuning into e2e/replay/programs/tuned.c.
 * @param {import('../../outputs/json').JsonReport} report @returns {Record<string, string> | null}
 */
export function advisedVariables({ advice }) {
  const { global = [], best } = advice?.tuning?.kernels[0] ?? {};
  if (!best) return null;
  const { change } = best;
  const outside = global.map((side, at) => `get_global_id(${at}) >= ${side}`).join(' || ');
  return {
    LOCAL: change.local?.join('x') ?? 'NULL',
    GUARD: change.fit === 'guarded' ? `if (${outside}) return;` : '',
    ...(change.fit === 'split' ? { SPLIT: '1' } : change.fit !== 'same' && { GLOBAL: change.global.join('x') }),
  };
}

/**
 * @param {string} name @param {{ program: string, folder: string, env: NodeJS.ProcessEnv, rounds: number }} setting
 * @returns {Promise<{ name: string, cells: string[], error: number | null, isRight: boolean }>}
 */
async function runCase(name, { program, folder, env, rounds }) {
  const frameNs = parseFloat(await output(program, [name, '5'], env));
  const frames = String(Math.max(FRAMES.fewest, Math.min(Math.round(RUN_NS / frameNs), FRAMES.most)));
  const file = join(folder, `${name}.clgauge`);
  /** @type {Record<string, () => Promise<string>>} */
  const contenders = {};
  const run = (/** @type {object} */ more) => () => output(program, [name, frames], { ...env, ...more });
  /** @type {{ ns: number, key: string, size: string }[]} */
  const predictions = [];
  for (let at = 0; at < Math.min(TRACES, rounds); at++) {
    await output(process.execPath, ['dist/cli.js', 'trace', '--capture', '-o', file, '--', program, name, frames], env);
    /** @type {import('../../outputs/json').JsonReport} */
    const report = JSON.parse(await output(process.execPath, ['dist/cli.js', 'report', file, '--json']));
    const variables = advisedVariables(report);
    const finding = report.findings.find(({ rule, savingKind }) => rule === 'local-size' && savingKind === 'estimate');
    if (!variables || !finding) continue;
    const key = JSON.stringify(variables);
    contenders[key] = run(variables);
    const ns = finding.savingNsPerFrame ?? NaN;
    predictions.push({ ns, key, size: [variables.LOCAL, variables.GLOBAL].filter(Boolean).join(' of ') });
  }
  if (predictions.length === 0)
    return { name, cells: ['none advised', '', '', '', '', ''], error: null, isRight: true };

  const runs = await interleave({ slow: run({}), control: run({}), ...contenders }, rounds);
  const timesOf = (/** @type {string} */ key) => (runs[key] ?? []).map((line) => parseFloat(line));
  const savingOf = (/** @type {string} */ key) =>
    median(timesOf('slow').map((ns, at) => ns - (timesOf(key)[at] ?? NaN)));
  const error = median(predictions.map(({ ns, key }) => ns / savingOf(key) - 1));
  const sums = new Set(Object.values(runs).flatMap((lines) => lines.map((line) => line.split(' ')[1])));
  const times = [
    median(timesOf('slow')),
    median(predictions.map(({ ns }) => ns)),
    median(predictions.map(({ key }) => savingOf(key))),
    savingOf('control'),
  ];
  const sizes = [...new Set(predictions.map(({ size }) => size))].join(', ');
  const cells = [sizes, ...times.map((ns) => `${(ns / 1e6).toFixed(3)} ms`), `${(100 * error).toFixed(1)}%`];
  return { name, cells, error, isRight: sums.size === 1 };
}

/** @param {import('./common.mjs').Options} options @returns {Promise<void>} */
export async function tunedSize({ rounds, device }) {
  const folder = mkdtempSync(join(tmpdir(), 'clgauge-tuned-'));
  try {
    const program = join(folder, 'tuned');
    await output('gcc', ['-O2', '-g', 'e2e/replay/programs/tuned.c', '-o', program, '-lOpenCL']);
    // A GPU needs more data for a frame that is not all launching.
    const env = { ...(device && { CL_DEVICE: device }), ...(device === 'gpu' && { SIDE: '2048' }) };
    const results = [];
    for (const name of CASES) results.push(await runCase(name, { program, folder, env, rounds }));
    printTable(
      ['program', 'advised size', 'frame', 'predicted', 'real saving', 'control', 'error'],
      results.map(({ name, cells }) => [name, ...cells]),
    );
    const errors = results.flatMap(({ error }) => (error === null ? [] : Math.abs(error)));
    verdict(
      `A size was advised for ${errors.length} of ${results.length} programs`,
      errors.length > results.length / 2,
    );
    verdict(
      'Every advised size leaves the output as it was',
      results.every(({ isRight }) => isRight),
    );
    const worst = Math.max(0, ...errors);
    verdict(
      `Each prediction is within ${100 * MOST_ERROR}% of the real saving: the worst is off by ${(100 * worst).toFixed(1)}%`,
      worst <= MOST_ERROR,
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
