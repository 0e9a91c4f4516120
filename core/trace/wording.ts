// How a trace's program is spoken of, in the terminal and in the window.
import type { ProgramExit } from './launch';

/** The words as one would type them into a shell. */
export function commandText(command: readonly string[]): string {
  return command.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

/** "exited with status 0". */
export function exitText(exit: ProgramExit | null): string {
  if (!exit) return 'had not ended';
  return exit.signal === null ? `exited with status ${exit.code}` : `was ended by ${exit.signal}`;
}
