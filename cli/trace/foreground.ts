// Runs the traced program as if clgauge were not there: on its descriptors, and in its process group and terminal.
import { constants } from 'node:os';
import type { Invocation } from '../../core/trace/launch';
import { PROGRAM_SIGNALS } from '../../engine/host/terminal';
import { processState } from '../../engine/trace/processes';
import { sendSignal, spawnProgram, type StartedProgram } from '../../engine/trace/spawn-program';
import { EXIT } from '../exit-status';
import { inheritedStdio } from './descriptors';
import { restoreVariables, wasIgnored } from './started-with';
import { Witness } from './witness';

const RELAYED = [...PROGRAM_SIGNALS, 'SIGTSTP', 'SIGWINCH'] as const;

export class Foreground {
  /** The exit status for a signal that came before the program had started. */
  interrupted: number | null = null;
  private readonly stdio = inheritedStdio();
  private readonly witness = new Witness(RELAYED);
  private phase: 'before' | 'running' | 'after' = 'before';
  private pid = 0;
  /** Ctrl-Z was pressed, and clgauge has yet to stop. */
  private isSuspending = false;
  private relaying = Promise.resolve();

  /** `giveUp` is called for a signal that comes before the start. The handlers stay, so that none cuts saving short. */
  constructor(private readonly giveUp: () => void) {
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
      this.phase = 'after';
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
    if (phase === 'running' || signal === 'SIGWINCH' || wasIgnored(signal)) return;
    if (signal === 'SIGTSTP') return this.suspend();
    if (phase === 'after') return;
    this.interrupted = EXIT.signal + constants.signals[signal];
    this.giveUp();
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
