// From the addresses that the tracer records to functions and lines, whatever has become of the program's files.
import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveAddresses } from '~/features/trace/measure/symbols';
import { checkLines, compileLines, traceLines, WITH_LINES, withOffsets } from './lines';
import { run, SCRATCH } from './support';

const FOUND = { sites: WITH_LINES, lacks: [] };
const NAMED = withOffsets('main', 'main', 'hidden', 'exported');
const NAMELESS = withOffsets(null, null, null, null);

function withDebugFile(name: string, flags: string[] = []) {
  const program = compileLines(name, ['-g', ...flags]);
  const debug = `${program}.symbols`;
  run(['objcopy', '--only-keep-debug', '--compress-debug-sections', program, debug]);
  run(['objcopy', '--strip-all', `--add-gnu-debuglink=${debug}`, program]);
  return { program, debug };
}

function buildIdOf(program: string) {
  return /Build ID: (\w+)/.exec(run(['readelf', '-n', program]).stdout)[1];
}

test('inlined calls get their lines, and a stripped program only the names that are true', () => checkLines());

test.each([
  ['fixed-address', ['-no-pie']],
  ['unoptimised', ['-O0', '-gdwarf-4']],
  ['no-build-id', ['-Wl,--build-id=none']],
  ['@ -e "é\n$(x)', []],
])('a program called %j gets its lines', async (name, flags) => {
  expect(await traceLines([compileLines(name, ['-g', ...flags])])()).toEqual(FOUND);
});

test('a program without debug information gets its functions', async () => {
  expect(await traceLines([compileLines('plain', [])])()).toEqual({ sites: NAMED, lacks: [] });
});

test.each([
  ['build id', []],
  ['checksum', ['-Wl,--build-id=none']],
])('a linked debug file is used only if its %s fits', async (name, flags) => {
  const { program, debug } = withDebugFile(name, flags);
  const resolve = traceLines([program]);
  for (const setting of [{}, { tools: { addr2line: '/usr/bin/addr2line', demangler: null } }])
    expect(await resolve(setting)).toEqual(FOUND);
  copyFileSync(withDebugFile('other', [...flags, '-O0']).debug, debug);
  expect(await resolve()).toEqual({ sites: NAMELESS, lacks: [] });
});

test("a debug file in the system's folder serves even once the program has gone", async () => {
  const { program, debug } = withDebugFile('packaged');
  const [id, debugFolder] = [buildIdOf(program), join(SCRATCH, 'debug')];
  mkdirSync(join(debugFolder, '.build-id', id.slice(0, 2)), { recursive: true });
  renameSync(debug, join(debugFolder, '.build-id', id.slice(0, 2), `${id.slice(2)}.debug`));
  const resolve = traceLines([program]);
  rmSync(program);
  expect(await resolve({ debugFolder })).toEqual(FOUND);
});

test.each([[[]], [['-Wl,--build-id=none']]])('a rebuilt program gives no line and no name, with %j', async (flags) => {
  const resolve = traceLines([compileLines('rebuilt', ['-g', ...flags])]);
  const program = compileLines('rebuilt', ['-g', '-O0', ...flags]);
  expect(await resolve()).toEqual({ sites: NAMELESS, lacks: ['changed'] });
  rmSync(program);
  run(['mkfifo', program]);
  expect(await resolve()).toEqual({ sites: NAMELESS, lacks: ['changed'] });
  rmSync(program);
});

test('a tool that is missing, fails or hangs costs only the lines, and hears of no debuginfod server', async () => {
  const resolve = traceLines([compileLines('tools', ['-g'])]);
  const tool = join(SCRATCH, 'tool');
  const withTool = (body: string, timeoutMs?: number) => {
    writeFileSync(tool, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    return resolve({ tools: { addr2line: tool, demangler: null }, timeoutMs });
  };
  expect(await resolve({ tools: { addr2line: null, demangler: null } })).toEqual({ sites: NAMED, lacks: ['no-tool'] });
  expect(await withTool('exec sleep 100', 200)).toEqual({ sites: NAMED, lacks: ['timeout'] });
  process.env.DEBUGINFOD_URLS = `file://${SCRATCH}`;
  expect(await withTool(`env > '${tool}.environment'; exit 1`)).toEqual({ sites: NAMED, lacks: ['failed'] });
  delete process.env.DEBUGINFOD_URLS;
  expect(readFileSync(`${tool}.environment`, 'utf8')).not.toContain('DEBUGINFOD');
});

test('a damaged file never fails a trace', async () => {
  const program = compileLines('whole', []);
  const [whole, path] = [readFileSync(program), join(SCRATCH, 'damaged')];
  const modules = [{ path, buildId: buildIdOf(program), addresses: [0x1100] }];
  // The file's header is at its start, and its sections' headers are at its end.
  const change = fc.tuple(fc.integer({ min: -2100, max: 63 }), fc.nat(255));
  const holds = async (changes) => {
    const bytes = Buffer.from(whole);
    for (const [at, value] of changes) bytes[(at + bytes.length) % bytes.length] = value;
    writeFileSync(path, bytes);
    expect((await resolveAddresses({ modules, startedMs: 0 })).modules).toHaveLength(1);
  };
  await fc.assert(fc.asyncProperty(fc.array(change, { maxLength: 300, size: 'max' }), holds), { seed: 1 });
});
