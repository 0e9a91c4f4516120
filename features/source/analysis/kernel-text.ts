// A launched kernel's source, as the trace has it.
import type { Capture } from '~/core/session/captured';
import type { RecordedTrace } from '~/core/session/trace/header';
import { NONE } from '~/core/session/trace/tables';
import { unitsOf } from '~/features/trace/analysis/program-sources';
import type { LaunchedKernel } from './call-groups';
import { definitionLines } from './definition';
import { withPlainBreaks } from './text';

/** `isFromCache` says that the program came as a binary, whose source a capture found in a library's cache. */
export type KernelText = { text: string; lines: number[]; isFromCache?: true } | { reason: string };

const NO_SOURCE: Record<string, string> = {
  binary: 'Its program came as a binary, with no source. For OpenCV and PyOpenCL, “Capture a frame” finds it.',
  il: 'Its program came as SPIR-V, so the trace has no source.',
  'built-in': 'It is built into the driver, and has no source.',
};

export function kernelText({ header, tables }: RecordedTrace, kernel: LaunchedKernel): KernelText {
  if (header.anonymous) return { reason: 'Its source was left out of this copy.' };
  const units = unitsOf(tables, tables.objects.parent[kernel.object] ?? NONE);
  const text = withPlainBreaks(units.flatMap(({ source }) => source ?? []).join('\n'));
  const lines = definitionLines(text, kernel.name, kernel.buildOptions);
  const lacking = units.find(({ source }) => !source);
  if (!lacking || lines.length > 0) return { text, lines };
  return { reason: NO_SOURCE[lacking.origin ?? ''] ?? 'Its source is not in the trace.' };
}

/** Gives the sources that a capture has found for binaries, by the rows of `calls` that launched their kernels. */
export function cachedSources({ frame: { steps, objects }, contents }: Capture): Map<number, string> {
  const texts = objects.map((object) => {
    const bytes = object.kind === 'program' && object.source && contents.get(object.source.hash);
    return bytes ? withPlainBreaks(new TextDecoder().decode(bytes)) : undefined;
  });
  return new Map(
    steps.flatMap((step): [number, string][] => {
      const kernel = step.kind === 'launch' ? objects[step.kernel] : undefined;
      const text = kernel?.kind === 'kernel' ? texts[kernel.program] : undefined;
      return text === undefined ? [] : [[step.call, text]];
    }),
  );
}
