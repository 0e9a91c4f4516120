// Runs the built command line on the emulated ARM board of e2e/rigs/board.sh.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildTracer } from '../../scripts/build-tracer.mjs';
import { PROJECT_ROOT } from '../../scripts/setup/project.mjs';

const execute = promisify(execFile);

/** Outside the checkout, so that a fresh clone need not download a gigabyte again. */
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'clgauge');

const BOOT_LIMIT_S = 1000;

/** For the hook that boots: the first boot downloads the board too. */
export const BOOT_TIMEOUT_MS = (BOOT_LIMIT_S + 600) * 1000;

export type Userland = 'arm64' | 'armhf';

export interface Outcome {
  status: number;
  stdout: string;
  stderr: string;
}

/** npm installs only the host's build of koffi, so the ARM ones are fetched apart from the project. */
async function fetchKoffi(): Promise<string> {
  const { version } = JSON.parse(readFileSync(join(PROJECT_ROOT, 'node_modules/koffi/package.json'), 'utf8'));
  const folder = join(CACHE, `koffi-${version}`);
  if (!existsSync(join(folder, 'done'))) {
    mkdirSync(folder, { recursive: true });
    const names = ['koffi', '@koromix/koffi-linux-arm64', '@koromix/koffi-linux-arm'];
    const options = ['--prefix', folder, '--force', '--ignore-scripts', '--no-audit', '--no-fund'];
    await execute('npm', ['install', ...options, ...names.map((name) => `${name}@${version}`)]);
    writeFileSync(join(folder, 'done'), '');
  }
  return join(folder, 'node_modules');
}

const COMPILERS = { arm64: 'aarch64-linux-gnu-gcc', armhf: 'arm-linux-gnueabihf-gcc' };

/** The tracer, and bin/tiny_launches to trace. The faulty driver's exports stand in for the loader while linking. */
async function crossBuild(folder: string, compiler: string): Promise<void> {
  await buildTracer({ compiler, output: join(folder, 'dist/libclgauge-trace.so') });
  const compile = (...args: string[]) => execute(compiler, args, { cwd: PROJECT_ROOT });
  const loader = join(folder, 'loader.so');
  await compile('-shared', '-fPIC', '-Wl,-soname,libOpenCL.so.1', 'e2e/faulty-driver/forward.c', '-o', loader);
  const options = ['-O2', '-idirafter', '/usr/include', '-Wl,--allow-shlib-undefined'];
  await compile(...options, 'examples/tiny_launches.c', loader, '-o', join(folder, 'bin/tiny_launches'));
}

/** The folder that the board sees as /mnt: the package as it would be installed, and a script for each step. */
async function stage(folder: string, userland: Userland, steps: string[]): Promise<void> {
  for (const name of ['dist', 'package.json'])
    cpSync(join(PROJECT_ROOT, name), join(folder, name), { recursive: true });
  cpSync(await fetchKoffi(), join(folder, 'node_modules'), { recursive: true });
  mkdirSync(join(folder, 'bin'), { recursive: true });
  writeFileSync(join(folder, 'bin/clgauge'), '#!/bin/sh\nexec node /mnt/dist/cli.js "$@"\n', { mode: 0o755 });
  await crossBuild(folder, COMPILERS[userland]);
  steps.forEach((step, index) => writeFileSync(join(folder, `step-${index}`), step));
}

/** The board has one stream out, so each step's two travel on it in base64, with its status. */
function script(count: number): string {
  // The emulator gets only the time that other tests leave, and a starved driver has not hung.
  return `export PATH=/mnt/bin:$PATH CLGAUGE_HANG_SECONDS=600; cd /tmp
    for n in $(seq 0 ${count - 1}); do
      sh -e /mnt/step-$n >/run/stdout 2>/run/stderr; status=$?
      echo "outcome $status,$(base64 -w0 /run/stdout),$(base64 -w0 /run/stderr)"
    done`;
}

/**
 * Boots once, and runs the steps in order: shell scripts, as root, in /tmp, with `clgauge` on the PATH.
 * A step ends at its first failing command, and the next one runs all the same.
 * `settemp DEGREES` heats the board, and `su user -c ...` or `su admin -c ...` gives up root.
 */
export async function runOnBoard<Name extends string>(
  userland: Userland,
  steps: Record<Name, string>,
): Promise<Record<Name, Outcome>> {
  const names = Object.keys(steps);
  const scratch = mkdtempSync(join(tmpdir(), 'clgauge-board-'));
  try {
    // A folder of its own, since the board's users may not enter a private one.
    const cwd = join(scratch, 'mnt');
    await stage(cwd, userland, Object.values(steps));
    const env = { ...process.env, BOARD_ARCH: userland, BOARD_TIMEOUT: String(BOOT_LIMIT_S) };
    const args = [join(PROJECT_ROOT, 'e2e/rigs/board.sh'), join(CACHE, 'board'), script(names.length)];
    const { stdout } = await execute('bash', args, { cwd, env, maxBuffer: 256 << 20 });

    const decode = (text: string) => Buffer.from(text, 'base64').toString();
    const outcomes = [...stdout.matchAll(/^outcome (\d+),(.*),(.*)$/gm)];
    if (outcomes.length !== names.length) throw new Error(`The board did not finish its steps:\n${stdout}`);
    return Object.fromEntries(
      outcomes.map(([, status, out, err], index) => [
        names[index],
        { status: Number(status), stdout: decode(out), stderr: decode(err) },
      ]),
    ) as Record<Name, Outcome>;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** What a step printed, as JSON. A step that failed is an error that shows why. */
export function jsonOf({ status, stdout, stderr }: Outcome) {
  if (status !== 0) throw new Error(`The step ended with ${status}:\n${stderr}\n${stdout}`);
  return JSON.parse(stdout);
}
