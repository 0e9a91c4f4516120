// The supervisor as a process: it speaks the engine protocol on stdin and stdout.
import { join } from 'node:path';
import { messageOf } from '../../core/errors';
import { helperCommands } from '../governor/helper-commands';
import { PROGRAM_SIGNALS, SHARES_TERMINAL } from '../host/terminal';
import { serve } from './serve';
import { processLauncher } from './worker-process';

const launch = processLauncher(join(__dirname, 'worker.js'));

// It may share its client's terminal, where these are the client's to handle: Ctrl-C keeps a run's cells.
if (process.argv.includes(SHARES_TERMINAL)) for (const signal of PROGRAM_SIGNALS) process.on(signal, () => {});

serve(process.stdin, process.stdout, {
  engine: 'child',
  distDir: __dirname,
  launchWorker: launch,
  launchThrowaway: launch,
  helperCommands: () => helperCommands(__dirname),
}).then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(messageOf(error));
    process.exit(1);
  },
);
