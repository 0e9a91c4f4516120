// Runs C programs under the tracer alone, with no command line or engine around it.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll } from 'vitest';
import type { CapturedTrace } from '../../core/trace/capture';
import { TraceBuilder } from '../../core/trace/records/builder';
import { tracerEnvironment, type TracerSettings } from '../../engine/trace-spool/environment';
import { SpoolReader } from '../../engine/trace-spool/reader';
import { pocl } from '../support/drivers';

export const ROOT = resolve(__dirname, '../..');
export const LIBRARY = join(ROOT, 'dist/libclgauge-trace.so');
export const SCRATCH = mkdtempSync(join(tmpdir(), 'clgauge-tracer-'));
afterAll(() => rmSync(SCRATCH, { recursive: true, force: true }));

/** Compiles a file of programs/ into the scratch folder. */
export function compile(source: string, name: string, flags = ['-lOpenCL'], compiler = 'gcc') {
  const output = join(SCRATCH, name);
  const options = ['-O2', '-Wall', '-Werror', '-Wno-deprecated-declarations', '-pthread', `-I${ROOT}/examples`];
  execFileSync(compiler, [
    ...options,
    '-idirafter',
    '/usr/include',
    resolve(__dirname, 'programs', source),
    '-o',
    output,
    ...flags,
  ]);
  return output;
}

type Options = Partial<TracerSettings> & { env?: Record<string, string> };

export function run([program, ...args]: string[], env: Record<string, string> = {}) {
  const { status, signal, stdout, stderr } = spawnSync(program, args, {
    env: { ...process.env, ...pocl(), ...env },
    encoding: 'utf8',
    timeout: 120_000,
    killSignal: 'SIGKILL',
  });
  return { status, signal, stdout, stderr };
}

export function prepare({ env: given, ...options }: Options = {}) {
  const folder = options.folder ?? mkdtempSync(join(SCRATCH, 'spool-'));
  const settings: TracerSettings = {
    library: LIBRARY,
    deviceTimes: 'sampled',
    limitBytes: 2 ** 30,
    ...options,
    folder,
  };
  const env = { ...given, ...tracerEnvironment(settings, { ...process.env, ...given }) };
  const reader = new SpoolReader(folder);
  const builder = new TraceBuilder(process.hrtime.bigint());
  const drain = (ended: boolean) => {
    for (let chunk = reader.read(ended); chunk; chunk = reader.read(ended)) builder.push(chunk);
    return ended ? builder.finish() : builder.snapshot();
  };
  return { env, drain };
}

export function trace(command: string[], options: Options = {}) {
  const { env, drain } = prepare(options);
  const outcome = run(command, env);
  return { outcome, ...drain(true) };
}

export function names({ capture, tables }: CapturedTrace) {
  return Array.from(tables.calls.api, (api) => capture.apis[api]);
}

/** The rows of the calls of one entry point. */
export function callsOf(captured: CapturedTrace, name: string) {
  return names(captured).flatMap((each, call) => (each === name ? [call] : []));
}
