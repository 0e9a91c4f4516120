import { basename } from 'node:path';
import { expect } from 'vitest';
import type { RecordedTrace } from '~/core/session/trace/header';
import { objectFacts } from '~/core/session/trace/facts';
import { callsOf, compile, run, trace } from './support';

/** A call's frames, innermost first. */
export function framesOf({ tables: { calls, stacks, texts } }: RecordedTrace, call: number) {
  const frames = [];
  for (let row = calls.stack[call]; row >= 0; row = stacks.caller[row])
    frames.push(JSON.parse(texts[stacks.text[row]]));
  return frames;
}

const symbolsByFile = new Map();

/** The function that holds a frame's call, by its module's own symbol table. */
export function functionOf({ module, buildId, address }) {
  const file = `${module} ${buildId}`;
  if (!symbolsByFile.has(file)) {
    const lines = run(['nm', '-S', module]).stdout.matchAll(/^(\w+) (\w+) [tT] (\S+)$/gm);
    const symbols = [...lines].map(([, start, bytes, name]) => [parseInt(start, 16), parseInt(bytes, 16), name]);
    symbolsByFile.set(file, symbols);
  }
  const found = symbolsByFile.get(file).find(([start, bytes]) => address > start && address <= start + bytes);
  return found?.[2] ?? basename(module);
}

/** Runs programs/stacks.c, and gives each call's functions beside those that the program says it has. */
export function traceStacks(flags: string[], compiler = 'gcc', start = (program: string) => [program]) {
  const id = `${compiler}${flags.join('')}`;
  const library = (source: string, name: string, ...more: string[]) =>
    compile(source, `lib${name}-${id}.so`, ['-shared', '-fPIC', ...flags, ...more], compiler);
  const plugins = ['first', 'other'].map((name) => library('stacks-plugin.c', name, `-DNAME=${name}`));
  const program = compile('stacks.c', `stacks-${id}`, [library('null-driver.c', 'null'), '-ldl', ...flags], compiler);
  const traced = trace([...start(program), ...plugins]);
  expect(traced.outcome).toEqual({ status: 0, signal: null, stdout: '', stderr: '' });
  expect(traced.header).toMatchObject({ complete: true, damaged: 0 });
  const calls = callsOf(traced, 'clCreateKernel').map((call) => ({
    said: objectFacts(traced.tables, traced.tables.calls.object[call]).name.split(' '),
    found: [...framesOf(traced, call).map(functionOf), '.'],
  }));
  expect(calls.length).toBe(149);
  return { traced, calls, program };
}

export function checkStacks(...args: Parameters<typeof traceStacks>) {
  const result = traceStacks(...args);
  const { calls } = result;
  expect(calls.map(({ said, found }) => found.slice(0, said.length).join())).toEqual(
    calls.map(({ said }) => said.join()),
  );
  return result;
}

/** Without unwind tables, each call still has its immediate caller, and no frame is made up. */
export function checkCallers(...args: Parameters<typeof traceStacks>) {
  expect(new Set(traceStacks(...args).calls.map(({ found }) => found.join()))).toEqual(new Set(['leaf,.']));
}
