import { Option, type Command } from 'commander';
import { stat } from 'node:fs/promises';
import { InputError } from '../../core/errors';
import { printable } from '../../core/text';
import { withFrameKernel } from '../../core/trace/recording';
import { writeOutput } from '../../engine/session-file/output-file';
import { REPORT_FORMATS } from '../formats';
import { print } from '../output';

interface Options {
  format: keyof typeof REPORT_FORMATS;
  frameKernel?: string;
  output?: string;
}

async function isSameFile(...paths: [string, string]): Promise<boolean> {
  const [a, b] = await Promise.all(paths.map((path) => stat(path).catch(() => null)));
  return Boolean(a && b && a.dev === b.dev && a.ino === b.ino);
}

export function addReport(program: Command): void {
  program
    .command('report')
    .description('print a saved session')
    .argument('<file>', 'a .clgauge file')
    .addOption(new Option('--format <format>', 'what to print').choices(Object.keys(REPORT_FORMATS)).default('text'))
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .option('--frame-kernel <name>', 'analyse a trace anew, with this kernel marking its frames; "" finds the loop')
    .option('-o, --output <file>', 'write the report to a file')
    .addHelpText('after', '\nExample:\n  clgauge report video.clgauge --format json -o video.json')
    .action(async (file: string, { format, output, frameKernel }: Options) => {
      const { readSession } = await import('../../engine/session-file/read');
      const saved = await readSession(file, { traceTables: frameKernel !== undefined });
      const { session } = frameKernel === undefined ? saved : withFrameKernel(saved, frameKernel.trim() || null);
      const report = REPORT_FORMATS[format](session);
      if (output === undefined) return print(report);
      if (await isSameFile(file, output)) {
        throw new InputError(`Cannot write ${printable(output)}: the report would replace the session itself.`);
      }
      await writeOutput(output, `${report}\n`);
    });
}
