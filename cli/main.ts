import { Command, CommanderError } from 'commander';
import { InputError, messageOf } from '~/core/errors';
import { printable } from '~/core/text';
import { VERSION } from '~/core/version';
import { openDebugLog } from '~/engine/debug-log/client-log';
import { exitIfThreadsAreStuck } from '~/engine/host/exit';
import { FEATURE_COMMANDS } from '~/features/commands';
import { addDevices } from './commands/devices';
import { addServe } from './commands/serve';
import { addWindow } from './commands/window';
import { addEngineOptions } from './engine';
import { EXIT } from './exit-status';
import { note, printChunks } from './output';

/** The help begins with these, in the order of a user's steps. The others follow in the order of the features. */
const FIRST_IN_HELP = ['devices', 'run', 'trace', 'record', 'advise', 'kernel', 'report', 'compare', 'recover'];

const AFTERWORD = `
Start with:
  clgauge run --quick          measure the default device in a few seconds
  clgauge trace -- ./app       see where your own program's frames go
  clgauge                      do the same in the window
  clgauge --remote user@board  the same on a headless board; it goes with every command that measures

Exit status: 0 done, 1 a regression found by "compare --fail-over" or another output in "replay --check",
2 a usage or input error, 3 a device or permission failure.
"trace" exits with the program's own status.

Environment:
  CLGAUGE_OPENCL_LIBRARY       the OpenCL library to load
  CLGAUGE_BOARD_ROOT           a folder that stands for / in /sys, /proc and /dev
  CLGAUGE_DEBUG_LOG            the same as --debug-log
  CLGAUGE_HANG_SECONDS         how long a silent driver is waited for
  CLGAUGE_LINK_SECONDS         how long a silent link to a board is waited for (default: 30)
  CLGAUGE_START_CACHE          the folder for what lets the next trace start quickly
  CLGAUGE_TARBALLS             a folder of tarballs to copy to boards`;

function addAllCommands(program: Command): void {
  for (const { addCommands } of FEATURE_COMMANDS) addCommands(program);
  for (const add of [addDevices, addServe, addWindow]) add(program);
  const rank = (command: Command): number => FIRST_IN_HELP.indexOf(command.name()) + 1 || FIRST_IN_HELP.length + 1;
  (program.commands as Command[]).sort((a, b) => rank(a) - rank(b));
}

async function main(): Promise<void> {
  const program = new Command('clgauge')
    .description("Shows where an OpenCL frame's time goes on this device. With no command, it opens the window.")
    .version(VERSION)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => printChunks([text]) })
    .helpCommand(true)
    .showHelpAfterError('Add --help to see the options.')
    .exitOverride();
  addEngineOptions(program);
  program
    .option('--debug-log <file>', "log clgauge's messages and its calls to the driver; this disturbs the figures")
    .hook('preAction', () => openDebugLog(program.opts().debugLog));
  addAllCommands(program);
  program.addHelpText('after', AFTERWORD);

  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT.input;
    } else {
      note(`clgauge: ${messageOf(error).split('\n').map(printable).join('\n')}`);
      process.exitCode = error instanceof InputError ? EXIT.input : EXIT.device;
    }
  }
  exitIfThreadsAreStuck(Number(process.exitCode ?? 0));
}

// A terminal or a reader that has gone away must not stop a session from being saved.
process.stderr.on('error', () => {});
void main();
