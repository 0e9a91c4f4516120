import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { InputError } from '../../core/errors';
import { quoted } from '../../core/text';
import type { Invocation, ProgramExit } from '../../core/trace/launch';
import { causeOf } from '../session-file/file-errors';

export interface StartedProgram {
  pid: number;
  /** The monotonic clock as it was started: the zero of the trace's time. */
  originNs: bigint;
  exit: Promise<ProgramExit>;
}

/** The file itself was found a moment ago, so what is missing is something that it names. */
const CAUSES: Record<string, string> = {
  ENOENT: 'the interpreter on its first line, or its dynamic linker, does not exist',
  ETXTBSY: 'it is still being written',
  E2BIG: 'its arguments and environment are too long',
};

/** A negative number names a process group. One that has gone is no error. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended.
  }
}

/** Kills the target if this process ends, even by SIGKILL, before it has called the function that it is given. */
function guard(target: number): () => void {
  const watcher = spawn('/bin/sh', ['-c', 'read -r _ || kill -s KILL -- "$0"', String(target)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    env: {},
  });
  for (const each of [watcher, watcher.stdin]) each.on('error', () => {});
  return () => void watcher.stdin.end('\n');
}

/** Starts a program that cannot outlive this process. If it is `detached`, nor can the rest of its process group. */
export async function spawnProgram(
  { file, command: [argv0 = file, ...args], folder, environment }: Invocation,
  options: Pick<SpawnOptions, 'stdio' | 'detached'>,
): Promise<StartedProgram> {
  try {
    const env = { ...process.env, ...environment };
    const originNs = process.hrtime.bigint();
    const child = spawn(file, args, { ...options, argv0, env, cwd: folder ?? undefined });
    const { pid } = child;
    if (pid === undefined) throw (await once(child, 'error'))[0];
    const release = guard(options.detached ? -pid : pid);
    const exit = new Promise<ProgramExit>((resolve) => child.once('exit', (code, signal) => resolve({ code, signal })));
    return { pid, originNs, exit: exit.finally(release) };
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? causeOf(error);
    throw new InputError(`Cannot run ${quoted(argv0)}: ${cause}.`);
  }
}
