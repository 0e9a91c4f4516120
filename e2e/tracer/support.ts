// Runs C programs under the tracer alone, with no command line or engine around it.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll } from 'vitest';
import type { RecordedTrace } from '~/core/session/trace/header';
import { TraceBuilder } from '~/features/trace/analysis/records/builder';
import { tracerEnvironment } from '~/features/trace/measure/ring/environment';
import { BLOCK_BYTES, CAPTURES } from '~/features/trace/measure/ring/format';
import { RingReader } from '~/features/trace/measure/ring/reader';
import { Ring } from '~/features/trace/measure/ring/ring';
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

export function run([program, ...args]: string[], env: Record<string, string> = {}) {
  const { status, signal, stdout, stderr } = spawnSync(program, args, {
    env: { ...process.env, ...pocl(), ...env },
    encoding: 'utf8',
    timeout: 120_000,
    killSignal: 'SIGKILL',
  });
  return { status, signal, stdout, stderr };
}

/** Opens a window of a ring, and gives what reads it. */
export function openWindow(ring, { limitBytes = 2 ** 30, window = null, captureBytes = 0 } = {}) {
  const number = ring.prepareWindow();
  const reader = new RingReader(ring, number);
  const builder = new TraceBuilder(process.hrtime.bigint(), { window });
  ring.set({ limitBlocks: limitBytes / BLOCK_BYTES, grantedBlocks: 2 ** 30 });
  ring.set({ captureKib: captureBytes / 1024, captureFlags: window ? 0 : CAPTURES.opening });
  ring.openWindow(number, null);
  const drain = (ended: boolean) => {
    if (ended) ring.set({ window: 0 });
    reader.read((chunk) => builder.push(chunk), ended ? () => true : undefined);
    ring.heartbeat();
    return ended
      ? { ...builder.finish(), ...(captureBytes > 0 && { captured: builder.captured() }) }
      : builder.snapshot();
  };
  return drain;
}

export function prepare({ env: given = {}, library = LIBRARY, folder = SCRATCH, paused = false, ...options } = {}) {
  const path = join(mkdtempSync(join(folder, 'ring-')), 'ring');
  const keepsObjects = paused || options.captureBytes > 0;
  const ring = Ring.create(path, { deviceTimes: 'sampled', bytes: 2 ** 24, keepsObjects, ...options });
  const env = { ...given, ...tracerEnvironment({ library, ring: path }, { ...process.env, ...given }) };
  return { env, ring, drain: paused ? null : openWindow(ring, options) };
}

export function trace(command: string[], options = {}) {
  const { env, drain, ring } = prepare(options);
  const outcome = run(command, env);
  const traced = { outcome, streams: ring.head().streams, ...drain(true) };
  ring.close();
  rmSync(ring.path);
  return traced;
}

export function names({ header, tables }: RecordedTrace) {
  return Array.from(tables.calls.api, (api) => header.apis[api]);
}

/** The rows of the calls of one entry point. */
export function callsOf(recorded: RecordedTrace, name: string) {
  return names(recorded).flatMap((each, call) => (each === name ? [call] : []));
}
