// What cli/start.sh noted before Node ran. It has noted nothing if clgauge was started as "node cli.js".
import { constants } from 'node:os';

/** The tracer reads the same variable, and has the program ignore these signals again. */
export function wasIgnored(signal: NodeJS.Signals): boolean {
  const [, digits = '0'] = /([0-9a-f]{8})$/.exec(process.env.CLGAUGE_TRACE_IGNORED ?? '') ?? [];
  return (parseInt(digits, 16) & (1 << (constants.signals[signal] - 1))) !== 0;
}

/** Puts back the variables that the shell dropped. */
export function restoreVariables(): void {
  const entries = Buffer.from(process.env.CLGAUGE_TRACE_VARIABLES ?? '', 'base64').toString();
  delete process.env.CLGAUGE_TRACE_VARIABLES;
  for (const entry of entries.split('\0').slice(0, -1)) {
    const at = entry.indexOf('=');
    if (at > 0) process.env[entry.slice(0, at)] = entry.slice(at + 1);
  }
}
