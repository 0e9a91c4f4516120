// What `clgauge kernel` does with a saved trace.
import type { Command } from 'commander';
import { stat } from 'node:fs/promises';
import { InputError } from '~/core/errors';
import { masked } from '~/core/session/masked';
import { printable } from '~/core/text';
import { checkWritable } from '~/engine/session-file/output-file';
import { readSession } from '~/engine/session-file/read';
import { reportMeasured, type OutputOptions } from '~/features/run/command/measure';
import { revised } from '~/features/trace/analysis/revise';
import { tuneTrace, type TuneRequest } from '../measure/client';

async function isSameFile(one: string, other: string): Promise<boolean> {
  const [a, b] = await Promise.all([one, other].map((path) => stat(path).catch(() => null)));
  return Boolean(a && b && a.dev === b.dev && a.ino === b.ino);
}

export async function tuneFile(
  file: string,
  request: TuneRequest,
  options: OutputOptions,
  command: Command,
): Promise<void> {
  const saved = masked(revised(await readSession(file)));
  if (!saved.trace) throw new InputError(`${printable(file)} holds no trace. Give a trace, or a file of OpenCL C.`);
  if (options.output !== undefined && (await isSameFile(file, options.output))) {
    throw new InputError(`The sweep would replace the trace in ${printable(file)}. Save it under another name.`);
  }
  if (options.output !== undefined) await checkWritable(options.output);
  await reportMeasured((engine, observer) => tuneTrace(engine, saved, request, observer), options, command);
}
