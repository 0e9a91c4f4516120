// What the benchmarks share. They need no npm package, so that they run on a machine that has only Node and gcc.
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/**
 * @typedef {object} Options
 * @property {number} rounds
 * @property {'gpu' | 'cpu' | undefined} device
 * @property {boolean} allVariants
 */

/** @param {string} program @param {string[]} args @param {NodeJS.ProcessEnv} [env] @returns {Promise<string>} */
export async function output(program, args, env = {}) {
  const options = { cwd: ROOT, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** @param {string[]} args @param {Options} options @returns {Promise<import('../../outputs/json').JsonReport>} */
export async function runCli(args, { device }) {
  const chosen = device ? ['--device', device] : [];
  return JSON.parse(await output(process.execPath, ['dist/cli.js', 'run', '--json', ...chosen, ...args]));
}

/** @param {number[]} values @returns {number} */
export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

/** @param {number[]} values @returns {number} */
export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/**
 * Runs each contender once a round, starting with a different one each time.
 * @template Value
 * @param {Record<string, () => Promise<Value>>} contenders @param {number} rounds
 * @param {(soFar: Record<string, Value[]>) => void} [afterRound]
 * @returns {Promise<Record<string, Value[]>>}
 */
export async function interleave(contenders, rounds, afterRound) {
  const entries = Object.entries(contenders);
  /** @type {Record<string, Value[]>} */
  const values = {};
  for (let round = 0; round < rounds; round++) {
    console.error(`  round ${round + 1} of ${rounds}`);
    const shift = round % entries.length;
    for (const [name, run] of [...entries.slice(shift), ...entries.slice(0, shift)]) {
      (values[name] ??= []).push(await run());
    }
    afterRound?.(values);
  }
  return values;
}

/** @param {string[]} head @param {string[][]} rows @returns {void} */
export function printTable(head, rows) {
  const widths = head.map((title, at) => Math.max(title.length, ...rows.map((row) => row[at]?.length ?? 0)));
  for (const row of [head, ...rows]) {
    console.log(row.map((cell, at) => cell[at === 0 ? 'padEnd' : 'padStart'](widths[at] ?? 0)).join('  '));
  }
}

/** Prints a target's outcome, and makes a miss the exit status. @param {string} text @param {boolean} met */
export function verdict(text, met) {
  console.log(`${met ? 'met   ' : 'MISSED'}  ${text}`);
  if (!met) process.exitCode = 1;
}

/** Debian's modules are for its own Python, which need not be the first in PATH. @param {string} module @returns {Promise<string>} */
export async function pythonWith(module) {
  for (const python of ['python3', '/usr/bin/python3']) {
    if (await output(python, ['-c', `import ${module}; print(1)`]).catch(() => '')) return python;
  }
  throw new Error(`No Python has the module ${module}.`);
}
