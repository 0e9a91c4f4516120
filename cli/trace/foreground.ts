// Runs the traced program as if clgauge were not there: on its descriptors, and in its process group and terminal.
import { constants } from 'node:os';
import { performance } from 'node:perf_hooks';
import type { Invocation } from '../../core/trace/launch';
import { PROGRAM_SIGNALS } from '../../engine/host/terminal';
import { processState } from '../../engine/trace/processes';
import { sendSignal, spawnProgram, type StartedProgram } from '../../engine/trace/spawn-program';
import { EXIT } from '../exit-status';
import { inheritedStdio } from './descriptors';
import { restoreVariables, wasIgnored } from './started-with';
import { Witness } from './witness';

const RELAYED = [...PROGRAM_SIGNALS, 'SIGTSTP', 'SIGWINCH'] as const;

/** A Ctrl-C that ends the program may reach clgauge just after it, and npm sends a second for every first. */
const ECHO_MS = 100;

interface Reactions {
  /** For a signal that comes before the program has started, or after it has ended. */
  stop(): void;
  /** For one that asks clgauge itself to end while the program runs. Ctrl-C is merely how a video loop is ended. */
  hurry(): void;
}

export class Foreground {
  /** The exit status for a signal that came before the program had started. */
  interrupted: number | null = null;
  private readonly stdio = inheritedStdio();
  private readonly witness = new Witness(RELAYED);
  private phase: 'before' | 'running' | 'after' = 'before';
  private pid = 0;
  private endedMs = 0;
  /** Ctrl-Z was pressed, and clgauge has yet to stop. */
  private isSuspending = false;
  private relaying = Promise.resolve();

  /** The handlers stay, so that no signal cuts saving short. */
  constructor(private readonly reactions: Reactions) {
    for (const signal of RELAYED) process.on(signal, () => this.receive(signal));
    process.on('SIGCHLD', () => this.stopWithProgram());
    process.on('SIGCONT', () => {
      this.isSuspending = false;
      if (this.phase === 'running' && processState(this.pid)?.isStopped) sendSignal(this.pid, 'SIGCONT');
    });
  }

  async start(invocation: Invocation): Promise<StartedProgram> {
    await this.witness.settled();
    if (this.interrupted !== null) throw new Error('The trace was stopped before the program had started.');
    restoreVariables();
    const program = await spawnProgram(invocation, { stdio: this.stdio });
    [this.pid, this.phase] = [program.pid, 'running'];
    const exit = program.exit.finally(() => {
      [this.phase, this.endedMs] = ['after', performance.now()];
      // The program ignored Ctrl-Z, and the supervisor did not.
      if (this.isSuspending) sendSignal(0, 'SIGCONT');
    });
    return { ...program, exit };
  }

  close(): void {
    this.witness.close();
  }

  private receive(signal: (typeof RELAYED)[number]): void {
    const phase = this.phase;
    this.relaying = this.relaying.then(async () => {
      const groupHadIt = await this.witness.saw(signal);
      if (phase === 'running') this.relay(signal, groupHadIt);
    });
    if (signal === 'SIGWINCH' || wasIgnored(signal)) return;
    if (signal === 'SIGTERM' || signal === 'SIGHUP') this.reactions.hurry();
    if (phase === 'running') return;
    if (signal === 'SIGTSTP') return this.suspend();
    if (phase === 'before') this.interrupted = EXIT.signal + constants.signals[signal];
    if (phase === 'before' || performance.now() - this.endedMs > ECHO_MS) this.reactions.stop();
  }

  private relay(signal: NodeJS.Signals, groupHadIt: boolean): void {
    const program = this.phase === 'running' ? processState(this.pid) : null;
    if (!program) return;
    // One that has made a group of its own, as `timeout` does, would have led the shell's job without clgauge.
    if (program.group === this.pid) sendSignal(groupHadIt ? -this.pid : this.pid, signal);
    else if (!groupHadIt) sendSignal(this.pid, signal);
    if (signal !== 'SIGTSTP') return;
    this.isSuspending = true;
    this.stopWithProgram();
  }

  /** The shell takes the terminal back when clgauge stops, so clgauge waits for the program to stop first. */
  private stopWithProgram(): void {
    if (this.isSuspending && this.phase === 'running' && processState(this.pid)?.isStopped) this.suspend();
  }

  private suspend(): void {
    this.isSuspending = false;
    process.removeAllListeners('SIGTSTP');
    process.kill(process.pid, 'SIGTSTP');
    process.on('SIGTSTP', () => this.receive('SIGTSTP'));
  }
}
