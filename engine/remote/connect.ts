// Connects to the engine at an address: ssh's login, the search for clgauge on the board, and the offer to copy it there.
import { refusal } from '~/core/diagnostics/refusal';
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { DeviceError, messageOf } from '~/core/errors';
import { parseAddress } from '~/core/remote/address';
import { IDENTITY, parseSilenceSeconds } from '~/core/remote/link';
import type { Ask, Question } from '~/core/remote/question';
import { printable } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { openAskpass, type Askpass, type Prompt } from './askpass-server';
import { boardCommand, COPY_FOLDER } from './board-script';
import { RemoteEngine } from './remote-engine';
import { Ssh, SSH_FAILED } from './ssh';
import { lastWords, sshFailure } from './ssh-failure';
import { sshLink } from './ssh-link';
import { openTarball, tarballFor, type Tarball } from './tarball';

export interface ConnectOptions {
  distDir: string;
  /** Null where there is nobody to ask. ssh then has the user's own SSH_ASKPASS, if any. */
  ask: Ask | null;
  /** Whether clgauge may be copied to the board without asking. */
  mayInstall?: boolean;
  tarball?: string;
  /** Gives up on the connection. It has no effect once that is made. */
  signal: AbortSignal;
  /** What is being waited for, as a sentence. */
  onStatus(text: string): void;
}

/** The user said no, and need not be told why there is no connection. */
export class DeclinedError extends DeviceError {}

/** A step with no sign of life fails after this long. The time that a user takes to answer is not counted. */
const STEP_LIMIT_SECONDS = 60;
/** After this long the user is told what is being waited for. */
const NOTICE_SECONDS = 3;
const MAX_OTHERS = 3;

function questionOf({ text, hint, isRepeated }: Prompt): Question {
  const isConsent = hint === 'confirm' || /\(yes\/no[^)]*\)\? *$/.test(text);
  const lines = text
    .replace(/ \(yes\/no[^)]*\)\? *$/, '?')
    .trim()
    .split(/\r?\n/);
  const wants = hint === 'none' ? 'nothing' : isConsent ? 'consent' : 'secret';
  return { from: 'ssh', wants, text: lines.map(printable).join('\n'), isRepeated };
}

class Connection {
  private readonly givenUp = new AbortController();
  private idleSeconds = 0;
  private openQuestions = 0;
  private status = '';

  constructor(
    private readonly address: string,
    private readonly options: ConnectOptions,
  ) {}

  async open(): Promise<RemoteEngine> {
    const { address, options, givenUp } = this;
    const { distDir, ask, signal } = options;
    const silenceSeconds = parseSilenceSeconds(process.env.CLGAUGE_LINK_SECONDS);
    const named = options.tarball === undefined ? null : openTarball(options.tarball);
    const cancel = (): void => givenUp.abort(new DeclinedError(`Did not connect to ${address}: it was cancelled.`));
    signal.addEventListener('abort', cancel);
    const askpass = ask && (await openAskpass(distDir, (prompt, withdrawn) => this.answer(prompt, withdrawn, cancel)));
    let ticker: NodeJS.Timeout | undefined;
    try {
      const ssh = await Ssh.start(parseAddress(address), boardCommand(silenceSeconds), environmentFor(askpass));
      if (givenUp.signal.aborted) ssh.kill();
      givenUp.signal.addEventListener('abort', () => ssh.kill());
      ticker = setInterval(() => this.tick(ssh, Math.max(STEP_LIMIT_SECONDS, silenceSeconds)), 1000);
      await this.reachSupervisor(ssh, named);
      const engine = new RemoteEngine(sshLink(ssh, { address, distDir, silenceSeconds }), address, ask);
      await engine.catalog;
      return engine;
    } catch (error) {
      givenUp.abort(error); // The first reason stays.
      throw givenUp.signal.reason;
    } finally {
      signal.removeEventListener('abort', cancel);
      clearInterval(ticker);
      askpass?.close();
    }
  }

  private async reachSupervisor(ssh: Ssh, named: Tarball | null): Promise<void> {
    const { address } = this;
    const others = new Set<string>();
    let hasCopied = false;
    for (let report; (report = await ssh.report());) {
      this.idleSeconds = Math.min(this.idleSeconds, NOTICE_SECONDS); // A slow board starts Node for each step.
      const text = printable(report.bytes.toString().trim().slice(0, 300));
      if (report.word === 'serving') return;
      if (report.word === 'other' && others.size < MAX_OTHERS) others.add(text);
      if (report.word === 'unfit')
        throw new DeviceError(
          `The tarball is not ${IDENTITY} for ${address}, so it was not kept. There it said: ${text}`,
        );
      if (report.word !== 'lacking' || hasCopied) continue;
      const lack =
        others.size === 0
          ? `${address} has no clgauge.`
          : `This is ${IDENTITY}, and ${address} has only ${[...others].join('; ')}.`;
      this.copy(ssh, await this.offer(lack, report.bytes, named));
      hasCopied = true;
    }
    const status = await ssh.status();
    if (status === SSH_FAILED)
      throw refusal((inWindow) => `Cannot connect to ${address}: ${sshFailure(ssh.errors, inWindow)}`, DeviceError);
    const said = lastWords(ssh.errors) || `its shell ended with status ${status}`;
    throw new DeviceError(
      hasCopied
        ? `Cannot copy clgauge to ${address}, so nothing was kept there: ${said}`
        : `Cannot start clgauge on ${address}, whose login must allow commands: ${said}`,
    );
  }

  private async offer(lack: string, elfHead: Buffer, named: Tarball | null): Promise<Tarball> {
    const { ask, mayInstall, distDir } = this.options;
    let tarball: Tarball;
    try {
      tarball = tarballFor(elfHead, named, distDir);
    } catch (error) {
      throw new DeviceError(`${lack} ${messageOf(error)}`);
    }
    if (mayInstall || named) return tarball;
    const what = `${printable(tarball.path)} (${formatBytes(tarball.bytes)}) to ${COPY_FOLDER} there`;
    if (!ask) throw new DeviceError(`${lack} Add --install to copy ${what}.`);
    const text = `${lack}\nCopy ${what}? It needs no root.`;
    const question: Question = { from: 'install', wants: 'consent', text, isRepeated: false };
    if ((await this.ask(question, this.givenUp.signal)) !== null) return tarball;
    throw new DeclinedError(`${lack} Nothing was copied.`);
  }

  /** This does not wait for the copy: the board's next report tells how it went, and may come early. */
  private copy(ssh: Ssh, { path, bytes }: Tarball): void {
    const progress = (sentBytes: number): void =>
      this.tell(
        `Copying ${printable(basename(path))} to ${this.address}: ${Math.floor((10 * sentBytes) / bytes) * 10}%`,
      );
    const file = createReadStream(path, { end: bytes - 1 });
    ssh.child.stdin.write(`${bytes}\n`);
    file.on('error', (error) =>
      this.givenUp.abort(new DeviceError(`Cannot read ${printable(path)}: ${error.message}`)),
    );
    file.pipe(ssh.child.stdin, { end: false });
    this.givenUp.signal.addEventListener('abort', () => file.destroy());
    file.on('data', () => {
      this.idleSeconds = NOTICE_SECONDS;
      progress(file.bytesRead);
    });
  }

  /** ssh would take a refusal for an empty password, and try that. */
  private async answer(prompt: Prompt, withdrawn: AbortSignal, cancel: () => void): Promise<string | null> {
    const question = questionOf(prompt);
    const text = await this.ask(question, withdrawn);
    if (text !== null) return question.wants === 'consent' ? 'yes' : text;
    if (!withdrawn.aborted) cancel();
    return null;
  }

  private async ask(question: Question, withdrawn: AbortSignal): Promise<string | null> {
    this.openQuestions++;
    const text = (await this.options.ask?.(question, withdrawn)) ?? null;
    this.openQuestions--;
    this.idleSeconds = 0;
    return text;
  }

  private tell(status: string): void {
    if (status !== this.status) this.options.onStatus((this.status = status));
  }

  private tick(ssh: Ssh, limitSeconds: number): void {
    const { address } = this;
    if (this.openQuestions > 0) return;
    // A server's banner may say what it is waiting for.
    if (++this.idleSeconds === NOTICE_SECONDS) this.tell(`Waiting for ${address}. ${lastWords(ssh.errors)}`.trim());
    if (this.idleSeconds < limitSeconds) return;
    const advice = (inWindow: boolean): string =>
      inWindow
        ? 'Check that its login waits for no input.'
        : `Check that "ssh ${parseAddress(address).destination} true" ends by itself.`;
    this.givenUp.abort(
      refusal(
        (inWindow) => `Cannot connect to ${address}: it gave no answer in ${limitSeconds} s. ${advice(inWindow)}`,
        DeviceError,
      ),
    );
  }
}

/** Before OpenSSH 8.4, askpass is used only if there seems to be a display. */
function environmentFor(askpass: Askpass | null): Record<string, string> {
  if (!askpass) return {};
  const { program, environment } = askpass;
  return { ...environment, SSH_ASKPASS: program, SSH_ASKPASS_REQUIRE: 'force', DISPLAY: process.env.DISPLAY || 'none' };
}

/** Settles once the board's supervisor has answered. */
export function connectBoard(address: string, options: ConnectOptions): Promise<RemoteEngine> {
  return new Connection(parseAddress(address).text, options).open();
}
