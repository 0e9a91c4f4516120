// How a trace's program is spoken of, in the terminal and in the window.
import { statusName } from '~/core/opencl-status';
import { counted, listed, printable, shellWord } from '~/core/text';
import type { TraceHeader } from '~/core/session/trace/header';
import type { ProgramExit } from '~/core/session/trace/launch';
import type { TraceSummary } from '~/core/session/trace/summary';
import { NEVER_RETURNED, STILL_RUNNING } from '~/core/session/trace/tables';

const NAMES_LISTED = 8;

/** Lists the first few names, and counts the rest. */
export function someOf(names: readonly string[]): string {
  const more = names.length - NAMES_LISTED;
  return listed(more > 0 ? [...names.slice(0, NAMES_LISTED), counted(more, 'other')] : names);
}

/** The words as one would type them into a shell. */
export function commandText(command: readonly string[]): string {
  return command.map(shellWord).join(' ');
}

/** The command with its control characters shown. */
export function commandLine(command: readonly string[]): string {
  return printable(commandText(command));
}

/** The command without the program's folder. */
export function shortCommandLine([program = '', ...words]: readonly string[]): string {
  return commandLine([program.replace(/^\/.*\//, ''), ...words]);
}

/** What a trace covers: a program's whole run, or only a recording of a part of it. */
export function runName({ window }: Pick<TraceHeader, 'window'>): string {
  return window ? 'recording' : 'run';
}

/** Says how a program ended, as in "exited with status 0". */
export function exitText(exit: ProgramExit | null, window: TraceHeader['window'] = null): string {
  if (!exit) return window ? 'was recorded as it ran' : 'had not ended';
  return exit.signal === null ? `exited with status ${exit.code}` : `was ended by ${exit.signal}`;
}

/** How a call ended, from `calls.status`. */
export function statusText(status: number): string {
  if (status === NEVER_RETURNED) return 'It never returned';
  if (status === STILL_RUNNING) return 'It was still running when the recording ended';
  return status === 0 ? 'CL_SUCCESS' : statusName(status);
}

/** What the time on either side of the frames is called. Where the recording cut into a frame, it is neither of the usual. */
export function outsideNames({
  startUp,
  shutDown,
}: Pick<TraceSummary, 'startUp' | 'shutDown'>): Record<'before' | 'after', string> {
  return {
    before: startUp ? 'Start-up' : 'Before the first whole frame',
    after: shutDown ? 'After the loop' : 'After the last whole frame',
  };
}
