import { refusal } from '~/core/diagnostics/refusal';
import { spawn } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { DeviceError } from '~/core/errors';
import { isRunnable } from '../machine/processes';
import type { Link } from './client';
import { canPromptInTerminal } from './terminal';
import { userEnvironment } from './user-environment';

/** Without this flag V8 compiles and collects on other threads while the worker's next burst is being timed. */
export const QUIET_V8 = '--single-threaded';

/** Electron replaces `malloc`, even when it runs as Node, and drivers allocate through it. */
function plainNode(distDir: string): string {
  if (!process.versions.electron) return process.execPath;
  const onPath = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const embedded = join(distDir, '../node');
  const found = [process.env.CLGAUGE_NODE ?? '', embedded, ...onPath.map((folder) => join(folder, 'node'))].find(
    isRunnable,
  );
  if (found) return found;
  throw refusal(
    (inWindow) =>
      inWindow
        ? 'Cannot start the engine without Node.js. Install version 18 or later.'
        : 'Cannot start the engine: there is no "node" on the PATH. Install Node.js 18 or later, name it in CLGAUGE_NODE, ' +
          'or start clgauge with --engine in-process.',
    DeviceError,
  );
}

/** The default host: the supervisor is a child process on plain Node. */
export function childLink(distDir: string, bundle = 'supervisor.js'): Link {
  // It ends when its stdin does, so it cannot outlive its client. A session of its own keeps Ctrl-C from it, but
  // also takes away the terminal, so it goes without one where sudo may have to ask for a password.
  // A small young heap makes V8 free the buffers of a trace's records soon after they have passed through.
  const args = [QUIET_V8, '--max-semi-space-size=1', join(distDir, bundle)];
  const child = spawn(plainNode(distDir), args, { detached: !canPromptInTerminal(), env: userEnvironment() });
  let errors = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-500)));
  return {
    incoming: child.stdout,
    outgoing: child.stdin,
    ended: new Promise((resolve) => {
      child.on('error', (error) => resolve(`could not start: ${error.message}`));
      child.once('close', (code, signal) => {
        const how = signal ? `was killed (${signal})` : `exited with status ${code}`;
        resolve(errors.trim() ? `${how}: ${errors.trim()}` : how);
      });
    }),
  };
}
