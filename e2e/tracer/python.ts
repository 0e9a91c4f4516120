// What must hold for every CPython that the tracer reads.
import { join } from 'node:path';
import { expect } from 'vitest';
import { stackFrames } from '~/features/trace/analysis/sites';
import { callsOf, run, trace } from './support';

export const LINES = [join(__dirname, 'programs/lines.py'), 'libOpenCL.so.1'];
const MOST_FRAMES = 32;

/** For each call, the places of its script, the innermost first. */
export function scriptPlaces(traced) {
  return callsOf(traced, 'clUnloadCompiler').map((call) =>
    stackFrames(traced.tables, traced.tables.calls.stack[call]).flatMap(({ script, places }) => (script ? places : [])),
  );
}

export function expectPythonsOwnLines(python: string[], options = {}) {
  const traced = trace([...python, ...LINES], options);
  expect(traced.outcome).toMatchObject({ status: 0, stdout: run([...python, ...LINES], options.env).stdout });
  const expected = traced.outcome.stdout.trim().split('\n');
  expect(expected.length).toBeGreaterThan(130);
  expect(scriptPlaces(traced)).toEqual(expected.map((line) => JSON.parse(line).slice(0, MOST_FRAMES)));
}

/** The interpreter frees those threads' frames. With these variables it also overwrites them. */
export function expectDaemonsUnharmed(python: string[], runs: number) {
  for (let at = 0; at < runs; at++) {
    const traced = trace([...python, ...LINES, 'daemons'], { env: { PYTHONMALLOC: 'debug' }, limitBytes: 2 ** 22 });
    expect(traced.outcome).toMatchObject({ status: 0, stderr: '' });
    const stacks = new Set(traced.tables.calls.stack);
    const lines = [...stacks].map((stack) => stackFrames(traced.tables, stack).find(({ script }) => script));
    expect(new Set(lines.flatMap((frame) => frame?.places[0].function ?? []))).toEqual(new Set(['sort']));
  }
}
