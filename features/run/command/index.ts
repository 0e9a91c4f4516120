import type { Command } from 'commander';
import { InputError } from '~/core/errors';
import { DEFAULTS, parseRunOptions, type RunOptions } from '~/core/settings';
import { PIXEL_FORMATS } from '~/core/units/frame';
import { CATALOG } from '~/features/experiments';
import { addCaptionFlags } from '~/cli/caption';
import { FULL_OPTION } from '~/cli/formats';
import { measureAndReport, type OutputOptions } from './measure';
import { wrap } from '~/outputs/text/layout';
import { addKernelFlags, kernelOptionsOf, type KernelFlags } from '~/features/kernel/command';

type Options = Omit<RunOptions, 'kernel'> & OutputOptions & KernelFlags & { kernel?: string };

/** Lets a list be given in several options. */
function joined(more: string, sofar: string | undefined): string {
  return sofar === undefined ? more : `${sofar}; ${more}`;
}

function help(): string {
  const experiments = CATALOG.flatMap(({ name, summary, variants }) => [
    `  ${name}: ${summary}`,
    ...variants.map((variant) => `    ${variant.name.padEnd(30)}${variant.summary}`),
  ]);
  return `
Experiments and their variants:
${experiments.join('\n')}

${wrap(`Pixel formats: ${PIXEL_FORMATS.join(', ')}.`, '  ', 80)}

Ctrl-C ends a run early. The results so far are still printed and saved.

Examples:
  clgauge run --quick
  clgauge run alloc --sizes 1M,256M --variants default,reuse
  clgauge run frame --frame 3840x2160:nv12 --budget 30fps -o video.clgauge
  clgauge run frame --kernel blur.cl --frame 1920x1080:gray8
  clgauge run frame dvfs --governor compare`;
}

export function addCommands(program: Command): void {
  const run = program
    .command('run')
    .description('measure a device')
    .argument('[experiment...]', `${CATALOG.map(({ name }) => name).join(', ')} (default: all)`)
    .option(
      '--device <n|name>',
      'a number from "clgauge devices", gpu, cpu, or part of a name (default: the first GPU)',
    )
    .option('--quick', 'fewer samples at fewer sizes, in seconds and not a minute; dvfs only if named')
    .option(
      '--sizes <list>',
      'such as 4K,1.5MB,1920x1080, where K is 1024 (default: 4K to 256M); frames too, without --frame',
      joined,
    )
    .option('--variants <list>', 'only these variants, from all the experiments named', joined)
    .option('--frame <WxH:format>', `the size and pixel format of your frames (default: ${DEFAULTS.frame})`)
    .option('--budget <time>', `the time that a frame may take, such as 33ms or 30fps (default: ${DEFAULTS.budget})`)
    .option('--cpus <big|little|list>', 'the cores to run on, such as 4-7 (default: the big ones on big.LITTLE)')
    .option(
      '--governor <performance|compare>',
      'pin the clocks for this run, or measure with and without in alternating rounds; they are restored afterwards',
    )
    .option('--sustain <time>', 'how long dvfs keeps the device busy, such as 2min to find throttling (default: 3s)')
    .option('--kernel <file>', 'run your own kernel in frame, with the options below; see "clgauge kernel --help"');
  addKernelFlags(run)
    .option('--local <size>', "the kernel's local size (default: the driver's choice)")
    .option(
      '--frame-args <in,out>',
      "the kernel's input and output (default: its first const buffer, and its first other)",
    );
  addCaptionFlags(run)
    .option('-o, --output <file>', 'save the session, raw samples included')
    .option(...FULL_OPTION)
    .option('--json', 'print the report as JSON')
    .addHelpText('after', help)
    .action(async (experiments: string[], options: Options, command: Command) => {
      const { name, global, arg, define, buildOptions, local, frameArgs } = options;
      const kernel = options.kernel === undefined ? undefined : await kernelOptionsOf(options.kernel, options);
      if (!kernel && (name ?? global ?? arg ?? define ?? buildOptions ?? local ?? frameArgs) !== undefined) {
        throw new InputError(
          'Options such as --global and --arg describe your own kernel. Name its file with --kernel.',
        );
      }
      const settings = parseRunOptions({ ...options, experiments, kernel }, CATALOG);
      if (kernel && !settings.experiments.some((each) => each === 'frame' || each === 'kernel')) {
        throw new InputError('Only the frame experiment runs your kernel. Name it, or leave out --kernel.');
      }
      await measureAndReport(settings, options, command);
    });
}
