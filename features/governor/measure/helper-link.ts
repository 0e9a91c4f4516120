// The caller's end of one running helper.
import { refusal } from '~/core/diagnostics/refusal';
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { closeSync } from 'node:fs';
import { Socket } from 'node:net';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { withCause } from '~/core/diagnostics/causes';
import { DeviceError, InputError } from '~/core/errors';
import { printable } from '~/core/text';
import type { Askpass } from '~/engine/remote/askpass-server';
import type { HelperCommand } from './helper-commands';
import { GREETING, type HelperReply, type HelperRequest, type HelperResult } from './helper/messages';
import { openRealPipe, type Pipe } from './real-pipe';

/** The helper never ran, so nothing has changed. The message says what each way of starting it met with. */
export class NotStartedError extends DeviceError {}

/** The helper was given up on. Whatever ends it, or lets it go on, also puts back what it held. */
export class NoAnswerError extends DeviceError {}

/** The helper limits its own writes and its wait for the lock. This is for all else, such as a read that hangs. */
export const ANSWER_LIMIT_MS = 30_000;

interface Ending {
  status: number | null;
  missing: boolean;
  /** This says how it ended, as in "sudo is not installed". */
  words: string;
}

type Child = ChildProcessByStdio<Writable, Readable | null, Readable>;

export class HelperLink {
  readonly ended: Promise<Ending>;
  /** A request awaits its reply. */
  isBusy = false;
  private readonly child: Child;
  private readonly input: Readable;
  private readonly lines: AsyncIterator<string>;

  private constructor(
    { argv: [program, ...args], inTerminal }: HelperCommand,
    askpass: Askpass | undefined,
    pipe: Pipe | null,
  ) {
    const env = { ...process.env, ...(askpass && { ...askpass.environment, SUDO_ASKPASS: askpass.program }) };
    this.child = spawn(program, args, {
      env,
      detached: !inTerminal,
      stdio: ['pipe', pipe?.writeEnd ?? 'pipe', 'pipe'],
    }) as Child;
    if (pipe) closeSync(pipe.writeEnd);
    this.input = pipe ? new Socket({ fd: pipe.readEnd, readable: true, writable: false }) : this.child.stdout!;
    this.child.stdin.on('error', () => {}); // `ended` tells why.
    this.lines = createInterface({ input: this.input })[Symbol.asyncIterator]();
    let errors = '';
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-1000)));
    const name = program === '/usr/bin/env' ? 'the helper' : basename(program);
    this.ended = new Promise((resolve) => {
      this.child.on('error', ({ code }: NodeJS.ErrnoException) => {
        if (this.child.pid !== undefined) return; // Only a signal was refused.
        const words = code === 'ENOENT' ? `${name} is not installed` : `${name} cannot be run (${code})`;
        resolve({ status: null, missing: true, words });
      });
      this.child.once('close', (status, signal) => {
        const said = printable(errors.trim().replace(/\s+/g, ' ').replace(/\.$/, ''));
        const how = signal ? `was ended by ${signal}` : `exited with status ${status}`;
        resolve({ status, missing: false, words: said ? `${name} said "${said}"` : `${name} ${how}` });
      });
    });
  }

  /** Tries the commands in turn. `signal` gives up on a password prompt. */
  static async start(commands: readonly HelperCommand[], signal: AbortSignal): Promise<HelperLink> {
    const refusals: string[] = [];
    const dismissed = new Promise<null>((resolve) => signal.addEventListener('abort', () => resolve(null)));
    for (const command of commands) {
      const askpass = await command.openAskpass?.();
      // With use_pty, as on Ubuntu 22.04, sudo makes the terminal raw unless it is in a pipeline, and Ctrl-C is lost.
      // A FIFO as its stdout is a sign of one in 1.9.9 and in later versions, which no longer look at stderr.
      const pipe = command.inTerminal ? await openRealPipe() : null;
      const link = new HelperLink(command, askpass, pipe);
      if (await Promise.race([link.greeted(), dismissed]).finally(() => askpass?.close())) return link;
      if (signal.aborted) {
        link.child.stdin.end(); // If the signal is refused and the helper does start, it finds nothing to do.
        link.child.kill();
        throw new DeviceError('The governors were not changed: clgauge was stopped while it waited for permission.');
      }
      const { status, missing, words } = await link.ended;
      refusals.push(words);
      if (!missing && !command.givesWay?.(status)) break;
    }
    throw new NotStartedError(refusals.join(', and '));
  }

  /** Only one request may be under way at a time. */
  async ask(request: HelperRequest): Promise<HelperResult> {
    this.child.stdin.write(`${JSON.stringify(request)}\n`);
    this.isBusy = true;
    const line = await this.inTime(this.nextLine()).finally(() => (this.isBusy = false));
    if (line === null) {
      const { words } = await this.ended;
      throw new DeviceError(`Cannot change the governors: ${words}. What it had changed is put back; try again.`);
    }
    const reply = JSON.parse(line) as HelperReply;
    if ('result' in reply) return reply.result;
    throw withCause(new (reply.failure === 'input' ? InputError : DeviceError)(reply.message), reply.cause);
  }

  /** Settles once the helper has undone what was held. */
  async close(): Promise<void> {
    this.child.stdin.end();
    await this.inTime(this.ended);
  }

  private async inTime<Value>(answer: Promise<Value>): Promise<Value> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        this.abandon();
        const sentence = (inWindow: boolean): string =>
          `The governor helper gave no answer in ${ANSWER_LIMIT_MS / 1000} s, so a driver is probably stuck. ` +
          `What was changed is put back as far as the drivers allow. Check ${inWindow ? 'in the Board view' : 'with "clgauge governor restore"'}, or reboot.`;
        reject(refusal(sentence, NoAnswerError));
      }, ANSWER_LIMIT_MS);
    });
    return Promise.race([answer, late]).finally(() => clearTimeout(timer));
  }

  /** If the signal gets through, the helper's watchdog restores. If root's helper refuses it, the end of its input does. */
  private abandon(): void {
    this.child.kill('SIGKILL');
    for (const stream of [this.child.stdin, this.input, this.child.stderr]) stream.destroy();
    this.child.unref();
  }

  /** sudo's lecture and PAM's notices may come first. */
  private async greeted(): Promise<boolean> {
    for (;;) {
      const line = await this.nextLine();
      if (line === null || line === GREETING) return line !== null;
    }
  }

  private async nextLine(): Promise<string | null> {
    if (this.child.pid === undefined) return null;
    const next = await this.lines.next();
    return next.done ? null : next.value;
  }
}
