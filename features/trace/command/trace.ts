import type { Command } from 'commander';
import { InputError, messageOf } from '~/core/errors';
import type { Caption } from '~/core/session/caption';
import { SESSION_EXTENSION } from '~/core/session/file-name';
import { printable, quoted } from '~/core/text';
import { EXAMPLE_MODES, type ProgramExit, type TraceOptions } from '~/core/session/trace/launch';
import { parseTraceOptions, TRACE_DEFAULTS } from '../analysis/options';
import type { Engine } from '~/engine/host/client';
import { connectEngine } from '~/engine/host/connect';
import { checkWritable } from '~/engine/session-file/output-file';
import { EXAMPLES } from '../measure/examples';
import { signalNumber } from '../measure/program/launcher';
import { addCaptionFlags, parseCaption } from '~/cli/caption';
import { engineHost, remoteAddress, remoteEngine } from '~/cli/engine';
import { EXIT } from '~/cli/exit-status';
import { FULL_OPTION } from '~/cli/formats';
import { note } from '~/cli/output';
import { RemoteForeground } from './remote-foreground';
import { newSpool } from '~/features/recovery/command/recovery-file';
import { frameLoopOption } from './frame-loop';
import { checkProgramWords } from './arguments';
import { StatusMessages } from './status-messages';
import { Foreground } from './foreground';
import { abandonSoon, conclude } from './outcome';
import type { SignalHandlers } from './program-signals';
import { inheritedDescriptors } from './started-with';

interface Options extends Omit<TraceOptions, 'command'>, Partial<Caption> {
  output?: string;
  full?: boolean;
  example?: string;
}

function help(): string {
  const examples = EXAMPLES.flatMap(({ name, title, slow, fixed }) => [
    `  ${name.padEnd(15)}${title}`,
    `    slow         ${slow}`,
    `    fixed        ${fixed}`,
  ]);
  return `
The program keeps stdin, stdout, stderr and its signals, and clgauge exits with
its status. The summary goes to stderr.

Programs for --example:
${examples.join('\n')}

Examples:
  clgauge trace -- ./app --input clip.yuv
  clgauge trace -o app.clgauge --frame-kernel denoise -- python3 app.py
  clgauge trace --delay 30s --duration 5s -o app.clgauge -- ./service
  clgauge trace --capture -o app.clgauge -- ./app
  clgauge trace --paused -- ./service
  clgauge trace --example frame_copy
  clgauge trace --example frame_copy -- fixed 300`;
}

/** With an example, the words after "--" are its mode and its number of frames. */
async function exampleCommand(engine: Engine, name: string, [typed = 'slow', ...rest]: string[]): Promise<string[]> {
  const mode = EXAMPLE_MODES.find((each) => each === typed);
  if (!mode || rest.length > 1 || !/^[1-9]\d{0,6}$/.test(rest[0] ?? '1')) {
    throw new InputError('After --example NAME may come slow or fixed, and then a number of frames, but no program.');
  }
  return [...(await engine.call('buildExample', { name, mode })), ...rest];
}

function statusOf({ code, signal }: ProgramExit): number {
  return code ?? EXIT.signal + signalNumber(signal ?? '');
}

/** A session's name among the program's words was probably meant for -o. */
function sayIfMisplaced(words: readonly string[]): void {
  const misplaced = words.find((word) => word.endsWith(`.${SESSION_EXTENSION}`));
  if (misplaced) note(`This trace was not saved: ${quoted(misplaced)} came after "--", so it went to the program.`);
}

/** Bad options are refused before anything is built or started. */
async function check(words: string[], { output, example, ...options }: Options, remote: string | null): Promise<void> {
  if (words.length === 0 && example === undefined) {
    throw new InputError(
      'Name the program, as in "clgauge trace -- ./app", or try "clgauge trace --example frame_copy".',
    );
  }
  parseTraceOptions({ ...options, command: example === undefined ? words : ['example'] });
  if (example === undefined) checkProgramWords(words, remote !== null);
  if (options.paused && (output ?? options.title ?? options.notes) !== undefined) {
    throw new InputError(
      'A paused trace saves nothing by itself, so it takes no -o, --title or --notes. Give those to "clgauge record".',
    );
  }
  if (output !== undefined) await checkWritable(output);
}

async function traceProgram(words: string[], given: Options, command: Command): Promise<void> {
  const descriptors = inheritedDescriptors();
  const { output, example, ...options } = given;
  const address = remoteAddress(command);
  await check(words, given, address);
  const caption = parseCaption(options);
  const spool = await newSpool(output, caption);

  const remote = await remoteEngine(command);
  const messages = new StatusMessages();
  const handlers: SignalHandlers = {
    stop(signal) {
      void engine.stop();
      if (signal === 'SIGINT') abandonSoon(() => messages.isReading, address);
    },
    terminate: () => void (engine.skipsRest = true),
  };
  const foreground = remote ? new RemoteForeground(handlers, remote) : new Foreground(handlers, descriptors);
  // No driver is loaded here, whichever the host, so stdout needs no protection.
  const engine: Engine = remote ?? connectEngine(engineHost(command), __dirname, 'cached-supervisor.js');
  // What saving needs is loaded while the supervisor starts, and not after the program.
  if (output !== undefined) void import('~/engine/session-file/write');
  let programEnd: Promise<ProgramExit | null> = Promise.resolve(null);
  const onProgramEnd = (end: typeof programEnd): void => void (programEnd = end);
  try {
    const program = example === undefined ? words : await exampleCommand(engine, example, words);
    const plan = parseTraceOptions({ ...options, command: program });
    const observer = { ...messages.observer(), ...foreground.takeCharge(messages), onProgramEnd };
    const recording = await spool.trace(engine, plan, observer).finally(() => messages.close());
    if (plan.paused)
      note(
        `clgauge: paused. To record it, run "clgauge ${address ? `--remote ${address} ` : ''}record --duration 5s -o app.clgauge".`,
      );
    // A program here runs on without the supervisor, and has its memory.
    if (!remote) void engine.close();
    const ownStatus = recording ? await conclude(recording, { spool, output, caption, full: options.full }) : 0;
    if (recording && output === undefined) sayIfMisplaced(words);
    if (!recording && !plan.paused)
      note('clgauge: the program ended before its --delay was over, so nothing was recorded.');
    const exit = await programEnd;
    // The program's own failure comes first.
    process.exitCode = exit ? statusOf(exit) || ownStatus : EXIT.device;
    if (!exit && !recording?.session.warnings.some(({ code }) => code === 'engine-lost')) throw await engine.lost;
  } catch (error) {
    if (!remote && messages.hasStarted) {
      // The program may run on for weeks, so this is said now.
      note(`clgauge: the trace has failed, and the program is left alone. ${printable(messageOf(error))}`);
      const exit = await programEnd;
      process.exitCode = (exit && statusOf(exit)) || EXIT.device;
      return;
    }
    if (foreground.interrupted === null) throw error;
    process.exitCode = foreground.interrupted;
    note('clgauge: stopped before the program had started.');
  } finally {
    // Whatever has failed here, a program that runs is left to run.
    if (!remote) await engine.close();
    await programEnd;
    foreground.close();
    await engine.close();
  }
}

export function addTrace(program: Command): void {
  const command = program
    .command('trace')
    .description("show where your own program's frames go")
    .usage('[options] -- <program> [argument...]')
    .argument('[program...]', 'the program and its arguments; no shell sees them')
    .option('-o, --output <file>', 'save the trace, to open in the window or report on later')
    .option(...FULL_OPTION)
    .option(
      '--device-times <auto|sampled|all|off>',
      `which commands the device times: every long one and a sample of the tiny ones, all, or none; auto samples unless that would slow the driver (default: ${TRACE_DEFAULTS.deviceTimes})`,
    )
    .option('--frame-kernel <name>', 'the kernel whose launch marks a frame (default: find the loop)')
    .addOption(frameLoopOption())
    .option('--budget <time>', 'the time that a frame may take, such as 33ms or 30fps')
    .option('--limit <size>', `end the recording, but not the program, at this size (default: ${TRACE_DEFAULTS.limit})`)
    .option('--governor <performance>', 'pin the clocks while the program runs; they are restored afterwards')
    .option('--delay <time>', 'begin the recording this long after the program, such as 30s')
    .option('--duration <time>', 'record for this long, save at once, and let the program run on')
    .option('--paused', 'record nothing until "clgauge record" asks, as often as you like')
    .option('--capture', 'keep one frame with its data, for "clgauge replay" and "clgauge kernel"')
    .option('--example <name>', 'build and trace one of the programs below')
    .option('--no-advice', 'skip the measuring after the program that tells what each fix would save');
  addCaptionFlags(command)
    .showHelpAfterError(`Put "--" before the program if it has options of its own. Add --help to see clgauge's.`)
    .addHelpText('after', help)
    .action(traceProgram);
}
