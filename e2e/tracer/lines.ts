// Runs programs/lines.c on the null driver, and resolves its stacks as the end of a trace does.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { siteOf } from '~/features/trace/analysis/sites';
import { unresolvedModules, withPlaces } from '~/features/trace/analysis/sites/places';
import { siteText } from '~/features/trace/analysis/sites/wording';
import { resolveAddresses } from '~/features/trace/measure/symbols';
import { callsOf, compile, run, trace } from './support';

export function lineOf(path: string, word: string) {
  return (
    readFileSync(path, 'utf8')
      .split('\n')
      .findIndex((line) => line.endsWith(`/* ${word} */`) || line.endsWith(`// ${word}`)) + 1
  );
}

const at = (word: string) => `lines.c:${lineOf(join(__dirname, 'programs/lines.c'), word)}`;

export const WITH_LINES = [
  `${at('inlined')} in inlined, from ${at('first')}`,
  `${at('inlined')} in inlined, from ${at('second')}`,
  `${at('hidden')} in hidden`,
  `${at('exported')} in exported`,
];

/** These are the sites where there are no lines, and each has this function or none. */
export function withOffsets(...names: (string | null)[]) {
  return names.map((name) => expect.stringMatching(new RegExp(`\\+0x[\\da-f]+${name ? ` in ${name}` : ''}$`)));
}

export function compileLines(name: string, flags: string[], compiler = 'gcc') {
  const driver = compile('null-driver.c', `libnull-lines-${compiler}.so`, ['-shared', '-fPIC'], compiler);
  return compile('lines.c', name, [...flags, driver], compiler);
}

/** Traces a command, and gives what resolves that trace's calls from the files as they are by then. */
export function traceLines(command: string[]) {
  const startedMs = Date.now();
  const traced = trace(command);
  expect(traced.outcome.status).toBe(0);
  return async (setting = {}) => {
    const resolved = await resolveAddresses({ modules: unresolvedModules(traced.tables), startedMs }, setting);
    const tables = withPlaces(traced.tables, resolved);
    return { sites: callsOf(traced, 'clFinish').map((call) => siteText(siteOf(tables, call))), lacks: resolved.lacks };
  };
}

/** `target` is the prefix of the tools of another architecture. */
export async function checkLines(target = '', start = (program: string) => [program]) {
  const program = compileLines(`lines-${target}`, ['-g', '-rdynamic'], `${target}gcc`);
  const resolve = traceLines(start(program));
  const binutils = { addr2line: `/usr/bin/${target}addr2line`, demangler: null };
  for (const setting of [{}, { tools: binutils }])
    expect(await resolve(setting)).toEqual({ sites: WITH_LINES, lacks: [] });
  run([`${target}strip`, program]);
  expect(await resolve()).toEqual({ sites: withOffsets('main', 'main', null, 'exported'), lacks: [] });
}
