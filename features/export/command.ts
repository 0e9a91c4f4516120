import { Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { InputError } from '~/core/errors';
import type { ExportFormat } from '~/outputs/format';
import { EXPORT_FORMATS } from '~/outputs/list';
import { hasCapture } from '~/core/session/captured/recording';
import type { Recording } from '~/core/session/events';
import { SESSION_EXTENSION } from '~/core/session/file-name';
import { printable } from '~/core/text';
import { parseBudget } from '~/core/units/parse';
import { withBudget, withFrameKernel } from '~/features/trace/analysis/recording';
import { hasDoubtfulFrames, revised } from '~/features/trace/analysis/revise';
import { frameListingFormat } from '~/features/trace/command/frame-listing';
import { frameLoopOption } from '~/features/trace/command/frame-loop';
import type { FrameLoop } from '~/core/session/trace/launch';
import type { FileKind } from '~/engine/session-file/file-kind';
import { checkWritable, isSameFile, writeOutput } from '~/engine/session-file/output-file';
import { checkFolderWritable, writePrivateFolder } from '~/engine/session-file/output-folder';
import { BUILD_COMMAND, C_FORMAT, checkNotAnonymous, HOLDS_CONTENTS } from '~/outputs/c/format';
import { TEXT_FORMAT } from '~/cli/formats';
import { note, printChunks } from '~/cli/output';

interface Options {
  format?: string;
  identify?: boolean;
  anonymous?: boolean;
  withCapture?: boolean;
  frameKernel?: string;
  frameLoop?: FrameLoop;
  budget?: string;
  frame?: string;
  output?: string;
}

const FORMATS = [TEXT_FORMAT, ...EXPORT_FORMATS];
/** A copy of the session file is not an export format, because the engine writes it. */
const COPY = {
  name: 'session',
  extension: SESSION_EXTENSION,
  summary: 'A copy of the session file, for --anonymous',
} as const;
const FILES = [...FORMATS, COPY];
const CHOICES = [...FILES, C_FORMAT];

function helpLine({ name, extension, summary }: { name: string; extension?: string; summary: string }): string {
  return `  ${name.padEnd(10)}${(extension ? `.${extension}` : 'a folder').padEnd(16)}${summary}`;
}

const HELP = `
Formats:
${CHOICES.map(helpLine).join('\n')}

HTML, Markdown, CSV and Perfetto leave out arguments, environment, host name, folders and
kernel source. Passwords, tokens and keys are masked in every format.

Examples:
  clgauge report video.clgauge --frame 12
  clgauge report video.clgauge -o video.html
  clgauge report video.clgauge --format markdown --identify
  clgauge report video.clgauge --format c -o bug-report
  clgauge report video.clgauge --anonymous -o to-share.clgauge`;

/** The longest extension decides, since that of Perfetto ends in that of JSON. */
function formatOfFile(path: string): string {
  const fitting = FILES.filter(({ extension }) => path.toLowerCase().endsWith(`.${extension}`));
  return (fitting.sort((a, b) => b.extension.length - a.extension.length)[0] ?? TEXT_FORMAT).name;
}

async function checkOutput(file: string, output: string, kind: FileKind): Promise<void> {
  if (await isSameFile(file, output)) {
    throw new InputError(`Cannot write ${printable(output)}: the report would replace the session itself.`);
  }
  await checkWritable(output, kind);
}

async function open(file: string, options: Options, needsTables = false): Promise<Recording> {
  const { frameKernel, frameLoop, budget } = options;
  const isAnew = (frameKernel ?? frameLoop) !== undefined;
  const givenNs = budget === undefined ? undefined : parseBudget(budget);
  const { readSession } = await import('~/engine/session-file/read');
  const traceTables = needsTables || isAnew || givenNs !== undefined;
  const saved = await readSession(file, { traceTables });
  if (!traceTables && saved.session.trace && hasDoubtfulFrames(saved.session.trace)) return open(file, options, true);
  const marked = isAnew ? withFrameKernel(saved, frameKernel?.trim() || null, frameLoop) : revised(saved);
  const { trace, settings } = marked.session;
  const isUncounted = trace?.frames.late === null && trace.frames.loop !== 'none' && settings.budgetNs !== null;
  if (givenNs === undefined && !isUncounted) return marked;
  return traceTables ? withBudget(marked, givenNs ?? settings.budgetNs) : open(file, options, true);
}

async function copy(file: string, options: Options): Promise<void> {
  if (options.output === undefined) throw new InputError('A copy of the session needs a file. Name it with -o.');
  const recording = await open(file, options, true);
  const { anonymised, anonymisedWithCapture } = await import('~/outputs/anonymous');
  const { writeSession } = await import('~/engine/session-file/write');
  const cleaned = options.withCapture ? anonymisedWithCapture : anonymised;
  const copied = options.anonymous ? cleaned(recording) : recording;
  await writeSession(options.output, copied);
  if (hasCapture(copied.session)) note("The copy holds the captured frame, with the program's data and kernel source.");
  else if (hasCapture(recording.session)) note('The captured frame is left out. --with-capture keeps it.');
}

async function write(file: string, format: ExportFormat, options: Options): Promise<void> {
  const { output } = options;
  const { exported } = await import('~/outputs/export');
  const chunks = await exported(format, await open(file, options, format.needsTraceTables), options);
  if (output === undefined) printChunks(chunks);
  else await writeOutput(output, format.name, () => chunks);
}

async function writeC(file: string, options: Options): Promise<void> {
  const { output } = options;
  checkNotAnonymous(options);
  if (options.frame !== undefined)
    throw new InputError('A C program is of the captured frame, so it takes no --frame.');
  if (output === undefined) throw new InputError('A C program needs a folder. Name it with -o.');
  await checkFolderWritable(output);
  const recording = await open(file, options, true);
  const { loadCapture } = await import('~/engine/session-file/capture');
  const { cProgram } = await import('~/outputs/c');
  await writePrivateFolder(output, cProgram(recording, await loadCapture(recording)));
  note(`Wrote ${printable(output)}. ${HOLDS_CONTENTS}`);
  note(`To build and run it there: ${BUILD_COMMAND} && ./frame`);
}

async function report(file: string, options: Options): Promise<void> {
  if (options.format === C_FORMAT.name) return writeC(file, options);
  const { output, anonymous } = options;
  const name = options.format ?? formatOfFile(output ?? '');
  const named = FORMATS.find((each) => each.name === name);
  const format = options.frame === undefined ? named : frameListingFormat(named, options.frame);
  if (format && options.withCapture) throw new InputError('--with-capture is only for a copy of the session.');
  if (output !== undefined) await checkOutput(file, output, format?.name ?? COPY.name);
  if (!format && output !== undefined && options.format === undefined && !anonymous && existsSync(output)) {
    throw new InputError(
      `Cannot write ${printable(output)}: it is another session. Add "--format session" to replace it.`,
    );
  }
  await (format ? write(file, format, options) : copy(file, options));
  if (!anonymous) return;
  const where = options.withCapture ? ' of all but the capture' : '';
  note(`Host name, paths, arguments and kernel source are left out${where}. Kernel names, title and notes stay.`);
}

export function addCommands(program: Command): void {
  program
    .command('report')
    .description('print or export a saved session')
    .argument('<file>', 'a .clgauge file')
    .addOption(
      new Option('--format <format>', 'what to write; else the extension of -o decides, or it is text').choices(
        CHOICES.map(({ name }) => name),
      ),
    )
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .addOption(new Option('--identify', 'keep arguments, host name and folders in an export').conflicts('anonymous'))
    .option('--anonymous', "leave them out of any format, and the program's name too")
    .option('--with-capture', "keep the captured frame, with the program's data and source, in an anonymous copy")
    .option('--frame <n>', "list this frame's commands in order, with each wait and what it waited for")
    .option('--frame-kernel <name>', 'analyse a trace anew, with this kernel marking its frames; "" finds the loop')
    .option('--budget <time>', 'count the frames of a trace that are over this time, such as 33ms or 30fps')
    .addOption(frameLoopOption())
    .option('-o, --output <file>', 'write the report to a file, or a C program to a new folder')
    .addHelpText('after', HELP)
    .action(report);
}
