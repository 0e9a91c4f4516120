import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { expect } from 'vitest';
import { cli, startCli } from '../support/cli';
import { pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';

const ROOT = resolve(__dirname, '../..');
const CACHE = join(ROOT, '.cache/advice');
const built = new Set();

/** Compiles a C file, named from the repository's root, once for each test file. `driver` stands before the real one. */
export function compiled(source: string, driver?: string) {
  const file = join(CACHE, `${basename(source, '.c')}${driver ? '-faulty' : ''}`);
  if (!built.has(file)) {
    const libraries = [...(driver ? [driver] : []), '-lOpenCL', '-pthread', '-lm'];
    mkdirSync(CACHE, { recursive: true });
    execFileSync('gcc', ['-O2', '-g', join(ROOT, source), '-o', `${file}.${process.pid}`, ...libraries]);
    renameSync(`${file}.${process.pid}`, file);
    built.add(file);
  }
  return file;
}

export async function reportOf(file: string, ...options: string[]) {
  return JSON.parse((await cli(['report', file, '--json', ...options])).stdout);
}

/** Starts a trace with time to spare for its measuring, so that load cannot fail a test. */
export function startAdvised(command: string[], env: object = pocl(), options: string[] = []) {
  const file = join(useFolder(), 'advised.clgauge');
  const run = startCli(['trace', '-o', file, ...options, '--', ...command], { CLGAUGE_ADVICE_SECONDS: '60', ...env });
  const done = run.done.then(async (ended) => {
    expect(ended.stderr).toContain('Saved');
    const report = await reportOf(file);
    const finding = (name: string) => report.findings.find(({ rule }) => rule === name);
    const checked = (name: string) => report.checked.find(({ rule }) => rule === name);
    return { ...ended, file, report, finding, checked, said: ended.stderr.replace(/\s+/g, ' ') };
  });
  return { ...run, done };
}

/** Traces, measures, and gives the JSON report of what was saved. */
export function advised(command: string[], env?: object, options?: string[]) {
  return startAdvised(command, env, options).done;
}
