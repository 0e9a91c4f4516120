import type { Command } from 'commander';
import { InputError } from '~/core/errors';
import type { Caption } from '~/core/session/caption';
import { printable, quoted } from '~/core/text';
import type { PausedProgram, WindowOptions } from '~/core/session/trace/launch';
import { parseDuration, parseWindowOptions } from '../analysis/options';
import { commandLine } from '../analysis/wording';
import { formatSpan } from '~/core/units/format';
import { checkWritable } from '~/engine/session-file/output-file';
import { addCaptionFlags, parseCaption } from '~/cli/caption';
import { openEngine, remoteAddress } from '~/cli/engine';
import { EXIT } from '~/cli/exit-status';
import { FULL_OPTION } from '~/cli/formats';
import { note } from '~/cli/output';
import { warnBeforeSummary } from './status-messages';
import { newSpool } from '~/features/recovery/command/recovery-file';
import { frameLoopOption } from './frame-loop';
import { abandonSoon, conclude } from './outcome';

interface Options extends WindowOptions, Partial<Caption> {
  output?: string;
  full?: boolean;
  pid?: string;
}

const HELP = `
The program must have been started as "clgauge trace --paused -- PROGRAM", by you
or, if you are root, by anyone. It runs on, and can be recorded again.

Examples:
  clgauge record --duration 5s -o app.clgauge
  clgauge record --duration 5s -o app.clgauge --pid 4242
  clgauge --remote rock@board record --duration 5s -o app.clgauge`;

function pick(programs: readonly PausedProgram[], pid: string | undefined): PausedProgram {
  const [only, other] = programs.filter(
    (each) => pid === undefined || [each.pid, each.clgaugePid].includes(Number(pid)),
  );
  if (only && !other) return only;
  if (programs.length === 0) {
    throw new InputError(
      'No program of yours runs under "clgauge trace --paused". Start it as "clgauge trace --paused -- PROGRAM". ' +
        "To record another user's service, run this as that user or as root.",
    );
  }
  const problem = only
    ? 'Several programs are paused'
    : `No paused program has the process number ${quoted(pid ?? '')}`;
  const lines = programs.map((each) => `  --pid ${each.pid}  ${commandLine(each.settings.command)}`);
  throw new InputError([`${problem}. Choose one:`, ...lines].join('\n'));
}

async function record({ output, pid, ...options }: Options, command: Command): Promise<void> {
  const caption = parseCaption(options);
  if (options.duration !== undefined) parseDuration(options.duration);
  if (output !== undefined) await checkWritable(output);
  const spool = await newSpool(output, caption);
  const engine = await openEngine(command);
  let phase: 'before' | 'recording' | 'reading' | 'saving' = 'before';
  let interrupted = false;
  // The handlers stay, so that no signal cuts saving short.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      interrupted = true;
      void engine.stop();
      if (signal === 'SIGINT' && phase === 'reading') abandonSoon(() => phase === 'reading', remoteAddress(command));
    });
  }
  try {
    const program = pick(await engine.call('pausedPrograms', null), pid);
    if (interrupted) throw new InputError('Stopped.');
    const plan = parseWindowOptions(program, options);
    const length = plan.durationNs === undefined ? 'until Ctrl-C' : `for ${formatSpan(plan.durationNs)}`;
    const recording = await spool.trace(engine, plan, {
      onWarning: warnBeforeSummary,
      onMessage(message) {
        if (message.type === 'session' && message.event.type === 'finished') phase = 'reading';
        if (message.type !== 'running') return;
        phase = 'recording';
        note(`clgauge: recording ${printable(program.settings.command[0] ?? '')} (${program.pid}) ${length}.`);
      },
    });
    phase = 'saving';
    process.exitCode = recording
      ? await conclude(recording, { spool, output, caption, full: options.full })
      : EXIT.device;
    if (output === undefined) note('To keep a recording and see its timeline, add "-o app.clgauge".');
  } catch (error) {
    if (!interrupted || phase !== 'before') throw error;
    process.exitCode = EXIT.signal + 2;
    note('clgauge: stopped before the recording had begun.');
  } finally {
    await engine.close();
  }
}

export function addRecord(program: Command): void {
  const command = program
    .command('record')
    .description('record a few seconds of a program that runs under "trace --paused"')
    .option('--duration <time>', 'how long to record, such as 5s (default: until Ctrl-C)')
    .option('-o, --output <file>', 'save the trace, to open in the window or report on later')
    .option(...FULL_OPTION)
    .option('--pid <number>', "which program, if several are paused: its own number, or its clgauge's")
    .option('--frame-kernel <name>', 'the kernel whose launch marks a frame')
    .addOption(frameLoopOption())
    .option('--budget <time>', 'the time that a frame may take, such as 33ms or 30fps')
    .option('--limit <size>', 'end the recording early at this size')
    .option('--capture', 'keep one frame with its data, for "clgauge replay" and "clgauge kernel"')
    .option('--governor <performance>', 'pin the clocks during the recording; they are restored afterwards');
  addCaptionFlags(command).addHelpText('after', HELP).action(record);
}
