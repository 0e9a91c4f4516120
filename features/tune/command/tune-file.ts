// What `clgauge kernel` does with a saved trace.
import type { Command } from 'commander';
import { InputError } from '~/core/errors';
import { masked } from '~/core/session/masked';
import { printable } from '~/core/text';
import { checkWritable, isSameFile } from '~/engine/session-file/output-file';
import { readSession } from '~/engine/session-file/read';
import { reportMeasured, type OutputOptions } from '~/features/run/command/measure';
import { revised } from '~/features/trace/analysis/revise';
import { tuneTrace, type TuneRequest } from '../measure/client';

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
  await reportMeasured(
    (engine, observer) => tuneTrace(engine, saved, request, observer),
    { ...options, trace: file },
    command,
  );
}
