// Node cannot tell a signal that was sent to it alone from one that its whole process group got, as with Ctrl-C.
// A second process in the group can: it only ever gets the second kind.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

/** It prints each signal's name, and an empty line for every line that it reads. A signal also ends `read`. */
function script(signals: readonly NodeJS.Signals[]): string {
  const traps = signals.map((signal) => `trap 'echo ${signal}; hit=1' ${signal.slice('SIG'.length)}`);
  const loop = 'while :; do hit=; if read -r _; then echo; elif [ -z "$hit" ]; then exit; fi; done';
  return [...traps, "trap '' TTIN TTOU", loop].join('\n');
}

export class Witness {
  private readonly child;
  private readonly seen = new Set<string>();
  private readonly waiting: (() => void)[] = [];
  private isGone = false;

  constructor(signals: readonly NodeJS.Signals[]) {
    this.child = spawn('/bin/sh', ['-c', script(signals)], { stdio: ['pipe', 'pipe', 'ignore'], env: {} });
    for (const each of [this.child, this.child.stdin]) each.on('error', () => {});
    createInterface(this.child.stdout)
      .on('line', (line) => (line === '' ? this.waiting.shift()?.() : this.seen.add(line)))
      .on('close', () => {
        this.isGone = true;
        for (const answer of this.waiting.splice(0)) answer();
      });
  }

  /** Settles once it has reported every signal that it has had so far. */
  async settled(): Promise<void> {
    if (this.isGone) return;
    this.child.stdin.write('\n');
    await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  /** Whether the group has had this signal since the last time of asking. */
  async saw(signal: NodeJS.Signals): Promise<boolean> {
    await this.settled();
    return this.seen.delete(signal);
  }

  close(): void {
    this.child.kill('SIGKILL');
  }
}
