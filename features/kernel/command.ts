import type { Command } from 'commander';
import { stat } from 'node:fs/promises';
import { InputError } from '~/core/errors';
import { checkKind } from '~/engine/session-file/file-kind';
import { checkKernelOptions } from './analysis/check';
import type { KernelOptions } from '~/core/session/kernel-options';
import { parseRunOptions, type RunOptions } from '~/core/settings';
import { CATALOG } from '~/features/experiments';
import { withAbsolutePaths } from './measure/data-files';
import { readKernelFile } from './measure/kernel-file';
import { addCaptionFlags } from '~/cli/caption';
import { measureAndReport, type OutputOptions } from '~/features/run/command/measure';

/** The flags that describe a kernel, by commander's names for them. */
export interface KernelFlags extends Omit<KernelOptions, 'source' | 'path' | 'args' | 'defines'> {
  arg?: string[];
  define?: string[];
}

const HELP = `
Arguments get defaults from the signature. --arg NAME=VALUE overrides one, by name or index:
  buffer          8MiB, 4096B, 1000el or 4/item, and :random :zeros :ramp :0..255 or :all=1
                  null, or @NAME for the same buffer as another argument
                  file:PATH for raw or .npy data
  scalar, vector  1.5, 1,2,3,4 or hex:0000803f; a struct takes a number for each field
  image           image:1920x1080:rgba:unorm_int8, with :file:PATH for data; or file:PATH.npy
  local memory    local:4096B, local:256el or local:2/item
  sampler         sampler:normalized:repeat:linear

Given a trace, it takes the kernel that --name gives, or each that has over 3% of the frame.
After "trace --capture" they run on their real data, and are judged by the whole frame.

Ctrl-C ends a sweep early. The figures so far are still printed and saved.

Examples:
  clgauge kernel blur.cl --global 1920x1080
  clgauge kernel zero.cl --global 16384 --arg data=75/item
  clgauge kernel gemm.cl --global 512x512 -D TX=8,16 -D TY=4,8 --local TXxTY --arg a=file:a.npy
  clgauge kernel scale.cl --name scale --global 1920/VECx1080 -D VEC=2,4,8 -o scale.clgauge
  clgauge kernel app.clgauge
  clgauge kernel app.clgauge --name blur --source blur.cl`;

function collect(more: string, sofar: string[] = []): string[] {
  return [...sofar, more];
}

/** Adds the flags that `run --kernel` has too. */
export function addKernelFlags(command: Command): Command {
  return command
    .option('--name <kernel>', 'the kernel to run, where the file has several')
    .option('--global <size>', 'the global size, such as 4096, 1920x1080 or 1920/VECx1080')
    .option('--arg <name=value>', "override an argument's default; repeat it for each", collect)
    .option('-D, --define <name=values>', 'define a macro, such as TILE=4,8,16; repeat it for each', collect)
    .option('--build-options <options>', 'more options for the compiler, such as "-cl-fast-relaxed-math"');
}

function flagOptions(flags: KernelFlags): Omit<KernelOptions, 'source' | 'path'> {
  const { name, global, buildOptions, local, alsoLocal, unchecked, frameArgs, exhaustive, fastMaths } = flags;
  const [args, defines] = [withAbsolutePaths(flags.arg), flags.define];
  return { name, global, args, defines, buildOptions, local, alsoLocal, unchecked, frameArgs, exhaustive, fastMaths };
}

/** Reads the file, and refuses what needs no driver to be found wrong. */
export async function kernelOptionsOf(file: string, flags: KernelFlags): Promise<KernelOptions> {
  const kernel = { ...(await readKernelFile(file)), ...flagOptions(flags) };
  checkKernelOptions(kernel);
  return kernel;
}

/** A pipe can be read only once, so only a regular file is looked into. */
async function isSessionFile(file: string): Promise<boolean> {
  const found = await stat(file).catch(() => null);
  if (file.endsWith('.clgauge') || !found?.isFile() || found.size === 0) return file.endsWith('.clgauge');
  return checkKind(file, 'session').then(
    () => true,
    () => false,
  );
}

export function addCommands(program: Command): void {
  const command = program
    .command('kernel')
    .description('find the fastest local size and -D values for your own kernel')
    .argument('<file>', 'OpenCL C source, or a saved trace whose kernels to tune');
  addKernelFlags(command)
    .option(
      '--local <list>',
      "only these local sizes and the driver's choice, such as 8x8,16x4; or TXxTY to follow -D values",
      (more, sofar?: string) => (sofar ? `${sofar},${more}` : more),
    )
    .option('--source <file>', "for a trace: your edit of the kernel's source, to check and time in its place")
    .option('--also-local <size>', 'the local size that you use now: it runs first, and is measured in full')
    .option('--unchecked <name>', 'an output that may rightly differ between configurations', collect)
    .option('--fast-maths', "also try the compiler's options for faster maths, and say how the output changes")
    .option('--exhaustive', 'measure every configuration in full, and drop none early')
    .option(
      '--device <n|name>',
      'a number from "clgauge devices", gpu, cpu, or part of a name (default: the first GPU)',
    )
    .option('--cpus <big|little|list>', 'the cores to run on, such as 4-7 (default: the big ones on big.LITTLE)')
    .option('--governor <performance>', 'pin the clocks for this sweep; they are restored afterwards');
  addCaptionFlags(command)
    .option('-o, --output <file>', 'save the session, source and raw samples included')
    .option('--json', 'print the report as JSON')
    .option('--full', 'for a trace: print the whole report, and not only its summary')
    .addHelpText('after', HELP)
    .action(
      async (
        file: string,
        options: KernelFlags & OutputOptions & Pick<RunOptions, 'device' | 'cpus' | 'governor'> & { source?: string },
      ) => {
        const { device, cpus, governor } = options;
        if (await isSessionFile(file)) {
          const edited = options.source === undefined ? {} : await readKernelFile(options.source);
          const { tuneFile } = await import('~/features/tune/command/tune-file');
          return tuneFile(
            file,
            { kernel: { ...edited, ...flagOptions(options) }, device, cpus, governor },
            options,
            command,
          );
        }
        if (options.source !== undefined)
          throw new InputError('--source is for a trace. To sweep a file, name that file alone.');
        const kernel = await kernelOptionsOf(file, options);
        await measureAndReport(
          parseRunOptions({ experiments: ['kernel'], kernel, device, cpus, governor }, CATALOG),
          options,
          command,
        );
      },
    );
}
