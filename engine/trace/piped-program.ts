// A program that the supervisor starts itself, for a client with no terminal to give it.
import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, unlinkSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Invocation, OutputStream } from '../../core/trace/launch';
import type { OutputBuffer } from './output-buffer';
import { spawnProgram, type StartedProgram } from './spawn-program';

/** A child that outlives the program keeps the pipes open. */
const LAST_WORDS_MS = 200;

/** A real pipe. Node's own are sockets, on which a script's "> /dev/stderr" fails. */
function openPipe(path: string): { reader: Socket; writer: number } {
  execFileSync('mkfifo', [path], { env: { PATH: process.env.PATH } });
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY);
  unlinkSync(path);
  return { reader: new Socket({ fd, writable: false }), writer };
}

/** Starts it in a session of its own, with no input. `scratch` is a private folder. */
export async function startPiped(
  invocation: Invocation,
  scratch: string,
  output: OutputBuffer,
): Promise<StartedProgram> {
  const pipes = (['stdout', 'stderr'] satisfies OutputStream[]).map((stream) => {
    const { reader, writer } = openPipe(join(scratch, stream));
    reader.setEncoding('utf8').on('data', (text: string) => output.add(stream, text));
    return { reader, writer, closed: new Promise((resolve) => reader.on('error', resolve).on('close', resolve)) };
  });
  const writers = pipes.map(({ writer }) => writer);
  const program = await spawnProgram(invocation, { stdio: ['ignore', ...writers], detached: true }).finally(() =>
    writers.forEach((writer) => closeSync(writer)),
  );
  const exit = program.exit.finally(async () => {
    await Promise.race([Promise.all(pipes.map(({ closed }) => closed)), sleep(LAST_WORDS_MS)]);
    for (const { reader } of pipes) reader.destroy();
  });
  return { ...program, exit };
}
