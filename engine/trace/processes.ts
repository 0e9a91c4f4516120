// What /proc says of a traced program and its children. They are real even when the board is a fixture.
import { readdirSync, readFileSync } from 'node:fs';

export interface ProcessState {
  pid: number;
  name: string;
  isStopped: boolean;
  group: number;
}

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** Null once it has gone. */
export function processState(pid: number): ProcessState | null {
  const [, name, state, group] = /^\d+ \((.*)\) (\S) \d+ (\d+) /s.exec(read(pid, 'stat')) ?? [];
  return name === undefined ? null : { pid, name, isStopped: state === 'T', group: Number(group) };
}

/** The processes that were started with the tracer's variables for this spool, whoever their parent is now. */
export function tracedProcesses(spoolFolder: string): ProcessState[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && read(pid, 'environ').includes(spoolFolder))
    .flatMap((pid) => processState(pid) ?? []);
}
