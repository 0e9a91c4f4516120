// Programs that stay alive side by side and run one at a time, so that each meets the machine in the same state.
// Such a program prints a line when it is ready. Each line that it then reads has a core and some nanoseconds.
// Its main thread runs frames there for so long, and it prints its median and its mean frame. It exits with its input.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { ROOT } from './common.mjs';

/** @typedef {{ medianNs: number, meanNs: number }} Turn */

/** The last core that this process may use. */
const CORE = /^Cpus_allowed_list:.*?(\d+)$/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '0';

/** @param {string[]} command @param {NodeJS.ProcessEnv} env */
function start([program = '', ...args], env) {
  const child = spawn(program, args, { cwd: ROOT, env: { ...process.env, ...env } });
  let errors = '';
  child.stderr.on('data', (data) => (errors += data));
  child.stdin.on('error', () => undefined); // The missing answer reports it.
  const closed = once(child, 'close');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  /** @returns {Promise<string>} */
  const answer = async () => {
    const { done, value } = await lines.next();
    if (!done) return value;
    await closed;
    throw new Error(`${[program, ...args].join(' ')} ended early.\n${errors}`);
  };
  return {
    answer,
    /** @param {number} turnNs @returns {Promise<Turn>} */
    async run(turnNs) {
      child.stdin.write(`${CORE} ${turnNs}\n`);
      const [medianNs = NaN, meanNs = NaN] = (await answer()).split(' ').map(Number);
      return { medianNs, meanNs };
    },
    /** @returns {Promise<unknown>} */
    end() {
      child.stdin.end();
      child.stdout.resume();
      return closed;
    },
  };
}

/** @template Item @param {Item[]} items @returns {Item[]} */
function shuffled(items) {
  return items
    .map((item) => ({ item, place: Math.random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

/**
 * Starts each command, and gives it a turn to warm up and then so many that count, in a new order each time.
 * @param {Record<string, string[]>} commands @param {NodeJS.ProcessEnv} env
 * @param {{ turns: number, turnNs: number }} plan
 * @returns {Promise<Record<string, Turn[]>>}
 */
export async function takeTurns(commands, env, { turns, turnNs }) {
  const contenders = shuffled(Object.entries(commands)).map(([name, command]) => ({ name, ...start(command, env) }));
  /** @type {Record<string, Turn[]>} */
  const results = {};
  try {
    await Promise.all(contenders.map(({ answer }) => answer()));
    for (const { run } of contenders) await run(turnNs);
    for (let turn = 0; turn < turns; turn++) {
      for (const { name, run } of shuffled(contenders)) (results[name] ??= []).push(await run(turnNs));
    }
  } finally {
    await Promise.all(contenders.map(({ end }) => end()));
  }
  return results;
}
