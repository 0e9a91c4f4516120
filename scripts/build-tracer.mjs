// Compiles the tracer. For another machine: node scripts/build-tracer.mjs aarch64-linux-gnu-gcc OUTPUT.so
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const SCRIPT = fileURLToPath(import.meta.url);
const SOURCES = join(SCRIPT, '../../tracer');
const LIBRARY = join(SCRIPT, '../../dist/libclgauge-trace.so');

const FLAGS = [
  ...['-std=gnu11', '-O2', '-Wall', '-Wextra', '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64'],
  // Newer distributions make time 64 bits wide on armhf, through symbols that older ones lack.
  '-U_TIME_BITS',
  ...['-shared', '-fPIC', '-fvisibility=hidden', '-s', '-Wl,-z,now,-z,defs'],
];

/**
 * @param {{ compiler?: string, output?: string, flags?: string[] }} [options]
 * @returns {Promise<void>}
 */
export async function buildTracer({ compiler = process.env.CC || 'cc', output = LIBRARY, flags = [] } = {}) {
  const sources = readdirSync(SOURCES).filter((name) => name.endsWith('.c'));
  // A running program may have the old file mapped.
  const draft = `${resolve(output)}.${process.pid}`;
  mkdirSync(dirname(draft), { recursive: true });
  const { stderr } = await promisify(execFile)(compiler, [...FLAGS, ...flags, ...sources, '-o', draft], {
    cwd: SOURCES,
    env: { ...process.env, LC_ALL: 'C' },
  });
  process.stderr.write(stderr);
  renameSync(draft, output);
}

/** Builds this machine's tracer if it is out of date. All else works without it. @returns {Promise<void>} */
export async function refreshTracer() {
  const builtMs = statSync(LIBRARY, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const inputs = [SCRIPT, ...readdirSync(SOURCES).map((name) => join(SOURCES, name))];
  if (inputs.every((path) => statSync(path).mtimeMs < builtMs)) return;
  try {
    await buildTracer();
  } catch (error) {
    const { code, stderr = '' } = /** @type {{ code?: unknown, stderr?: string }} */ (error);
    const lacksLibc = /\b(std\w+|string|time|link)\.h\b.*(No such file|not found)|no include path/.test(stderr);
    if (code !== 'ENOENT' && !lacksLibc) throw error;
    const [lack, cure] = lacksLibc
      ? ["The C library's headers are missing", 'libc6-dev']
      : ['There is no C compiler', 'gcc'];
    console.warn(`${lack}, so clgauge is built without its tracer. Install ${cure} and build again.`);
  }
}

if (process.argv[1] === SCRIPT) await buildTracer({ compiler: process.argv[2], output: process.argv[3] });
