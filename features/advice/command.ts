import type { Command } from 'commander';
import { InputError } from '~/core/errors';
import { DISTURBED, wasDisturbed } from './analysis/measure-fixes';
import { masked } from '~/core/session/masked';
import { printable, quoted } from '~/core/text';
import { parseSpan } from '~/core/units/parse';
import { checkWritable } from '~/engine/session-file/output-file';
import { openEngine, remoteAddress } from '~/cli/engine';
import { note, print, warn } from '~/cli/output';
import { ProgressDisplay } from '~/cli/progress';
import { saveSession } from '~/cli/save';
import { closingReport } from '~/cli/formats';

interface Options {
  seconds?: string;
  output?: string;
  json?: boolean;
}

const HELP = `
It measures on the device that the program used, so run it on that machine, or with
--remote, at a time when the program is not running.

Examples:
  clgauge advise app.clgauge
  clgauge advise app.clgauge --seconds 30 -o longer.clgauge`;

async function advise(file: string, options: Options, command: Command): Promise<void> {
  const { output = file, json } = options;
  const seconds = options.seconds === undefined ? undefined : parseSpan(options.seconds, 'time', 1e9, 3600e9) / 1e9;
  const { readSession } = await import('~/engine/session-file/read');
  const { revised } = await import('~/features/trace/analysis/revise');
  const { adviseLater } = await import('./measure/later');
  const saved = masked(revised(await readSession(file)));
  if (!saved.trace) throw new InputError(`${printable(file)} holds no trace, and only a trace has fixes to measure.`);
  const { remote } = saved.session.host;
  if (remote && remoteAddress(command) === null)
    throw new InputError(
      `This trace was made on a board, and its fixes are measured there. Add --remote ${quoted(remote)}.`,
    );
  await checkWritable(output);

  const engine = await openEngine(command);
  const progress = new ProgressDisplay();
  // Ctrl-C keeps what has been measured.
  let isStopped = false;
  const stop = (): void => {
    isStopped = true;
    void engine.stop();
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  const recording = await adviseLater(saved, engine, {
    seconds,
    isStopped: () => isStopped,
    // A signal that came while the device was being looked for found nothing to stop yet.
    onProgress: (each) => (isStopped ? stop() : progress.show(each)),
  })
    .finally(() => engine.close())
    .finally(() => progress.clear());
  if (wasDisturbed(recording.session)) warn(DISTURBED);
  try {
    print(closingReport(recording.session, { output, json }));
  } finally {
    if (recording !== saved || output !== file) await saveSession(output, recording);
    else note(`There was nothing to measure, so ${printable(file)} is left as it was.`);
  }
}

export function addCommands(program: Command): void {
  program
    .command('advise')
    .description("measure what a saved trace's fixes would save, or measure that for longer")
    .argument('<file>', 'a .clgauge file that holds a trace')
    .option('--seconds <number>', 'the most time to measure for (default: about 5, and more on a slow or noisy device)')
    .option('-o, --output <file>', 'save the trace with its measurements here (default: in its own file)')
    .option('--json', 'print the JSON report')
    .addHelpText('after', HELP)
    .action(advise);
}
