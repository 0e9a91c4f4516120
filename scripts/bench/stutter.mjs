// Whether "compare --fail-over 10%" fails a paced service that stutters, or whose kernel slows down behind the pacing.
//   COMPARE_TRIALS and COMPARE_FOLDER are as in compare.mjs.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { output, printTable, verdict } from './common.mjs';
import { gate, readTrials } from './compare.mjs';

/** @type {Record<string, { mode: string, TURNS?: string }>} */
const CASES = { steady: { mode: 'fixed' }, stutter: { mode: 'slow' }, hidden: { mode: 'fixed', TURNS: '100' } };

/** @param {import('./common.mjs').Options} options @returns {Promise<void>} */
export async function stutter({ device }) {
  const trials = readTrials();
  const scratch = mkdtempSync(join(tmpdir(), 'clgauge-bench-'));
  const [folder, program] = [resolve(process.env.COMPARE_FOLDER ?? scratch), join(scratch, 'stutter')];
  /** @param {string} name @param {number} round @returns {string} */
  const file = (name, round) => join(folder, `${name}-${round}.clgauge`);
  try {
    mkdirSync(folder, { recursive: true });
    await output('cc', ['-O2', 'e2e/cases/programs/stutter.c', '-o', program, '-lOpenCL']);
    // A round is a baseline and each case. One more baseline closes the last round.
    for (let round = 1; round <= trials + 1; round++) {
      console.error(`  round ${round}`);
      for (const [name, { mode, ...env }] of Object.entries(CASES).slice(0, round > trials ? 1 : undefined)) {
        const words = ['dist/cli.js', 'trace', '--no-advice', '-o', file(name, round), '--', program, mode];
        if (!existsSync(file(name, round))) await output(process.execPath, words, { ...env, CL_DEVICE: device });
      }
    }
    /** @type {Record<string, number>} */
    const failed = {};
    for (const name of Object.keys(CASES)) {
      let count = 0;
      for (let round = 1; round <= trials; round++) {
        const { outcome, reasons } = await gate(file('steady', round), file(name, round + Number(name === 'steady')));
        if (outcome === 'failed') count++;
        if ((outcome === 'passed') !== (name === 'steady'))
          console.log(`  round ${round}, ${name}: ${reasons.join(' ')}`);
      }
      failed[name] = count;
    }
    printTable(
      ['against the steady service', 'comparisons', 'failed'],
      Object.entries(failed).map(([name, count]) => [name, `${trials}`, `${count}`]),
    );
    for (const [name, count] of Object.entries(failed)) {
      if (name === 'steady') verdict(`at most 1 false alarm in 20: ${count} in ${trials}`, count / trials <= 1 / 20);
      else verdict(`${name} fails 19 times in 20: ${count} in ${trials}`, count / trials >= 19 / 20);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
