import { constants } from 'node:os';
import { Option, type Command } from 'commander';
import { openEngine } from '~/cli/engine';
import { EXIT } from '~/cli/exit-status';
import { closingReport, FULL_OPTION, type ReportOptions } from '~/cli/formats';
import { note, print, warn } from '~/cli/output';
import { ProgressDisplay } from '~/cli/progress';
import { saveSession } from '~/cli/save';
import { InputError } from '~/core/errors';
import { printable } from '~/core/text';
import { checkWritable, isSameFile } from '~/engine/session-file/output-file';
import type { ReplayOptions } from './measure/replay';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const HELP = `
This runs the kernels in the file, so replay only files that you trust. The exit status
is 0 whatever the output, unless --check is given, and 3 if the device cannot play the frame.

Examples:
  clgauge trace --capture -o app.clgauge -- ./app
  clgauge replay app.clgauge
  clgauge replay app.clgauge --remote rock@board -o board.clgauge`;

async function replayFile(
  file: string,
  options: ReplayOptions & ReportOptions & { check?: boolean },
  command: Command,
): Promise<void> {
  const { output } = options;
  const { readSession } = await import('~/engine/session-file/read');
  const { loadCapture } = await import('~/engine/session-file/capture');
  const { replay, StoppedError } = await import('./measure/replay');
  const saved = await readSession(file);
  const recording = { ...saved, capture: await loadCapture(saved) };
  if (output !== undefined) {
    if (await isSameFile(file, output))
      throw new InputError(`The replay would replace the trace in ${printable(file)}. Give -o another file.`);
    await checkWritable(output);
  }

  const engine = await openEngine(command);
  const progress = new ProgressDisplay();
  // Ctrl-C keeps what has been measured.
  let stoppedBy: NodeJS.Signals | undefined;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      stoppedBy ??= signal;
      void engine.stop();
    });
  }
  const played = await replay(engine, recording, options, (each) => {
    // A signal that came while the device was being looked for found nothing to stop yet.
    if (stoppedBy) setImmediate(() => void engine.stop());
    else progress.show(each);
  })
    .finally(() => engine.close())
    .finally(() => progress.clear())
    .catch((error) => (error instanceof StoppedError ? note(error.message) : Promise.reject(error)));
  if (stoppedBy) process.exitCode = EXIT.signal + constants.signals[stoppedBy];
  else if (options.check && played?.session.replay?.output === 'different') process.exitCode = EXIT.regression;
  if (!played) return;
  played.session.warnings.forEach(warn);
  try {
    print(closingReport(played.session, { ...options, trace: file }));
  } finally {
    if (output !== undefined) await saveSession(output, played);
  }
}

export function addCommands(program: Command): void {
  const governor = new Option(
    '--governor <mode>',
    'play under the performance governor, or compare that with the present ones',
  );
  program
    .command('replay')
    .description("play a trace's captured frame on any device, check its output and time it")
    .argument('<file>', 'a .clgauge file from "trace --capture"')
    .option('-d, --device <device>', 'a number, a type or part of a name (default: the traced device, if it is here)')
    .addOption(governor.choices(['performance', 'compare']))
    .option('--seconds <number>', 'how long to time the frame for (default: 1.5, and up to 6 in noise)')
    .option('--check', 'exit with status 1 if the output is different')
    .option('-o, --output <file>', 'save the replay as a session')
    .option('--json', 'print the JSON report')
    .option(...FULL_OPTION)
    .addHelpText('after', HELP)
    .action(replayFile);
}
