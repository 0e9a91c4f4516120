// What was captured of a trace, and what to do with it.
import type { Fact } from '~/core/report/blocks';
import type { SummaryParts } from '~/core/report/feature';
import type { Output } from '~/core/report/reader';
import { noCaptureReason, type CaptureSummary } from '~/core/session/captured/summary';
import { counted, withCommas } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { commandText } from '../analysis/wording';

type Captured = Extract<CaptureSummary, { state: 'captured' }>;

function contentsText({ frame, commands, kernels, bytes }: Captured): string {
  const held = `${counted(commands, 'command')}, ${counted(kernels, 'kernel')} and ${formatBytes(bytes)} of data`;
  return `Frame ${withCommas(frame)} was captured, with ${held}.`;
}

/** How a replay will differ from the program. */
function caveatsOf(summary: CaptureSummary): string[] {
  if (summary.state === 'none') {
    return [
      `There is no captured frame: ${noCaptureReason(summary.cause)}${summary.fault ? ` (${summary.fault})` : ''}.`,
    ];
  }
  const { omissions, imported, binaries, formerFrameNs } = summary;
  const leftOut = omissions.map(({ what, count }) => (count > 1 ? `${what} (${withCommas(count)} times)` : what));
  return [
    formerFrameNs !== undefined && 'The frames have been marked in another way since.',
    leftOut.length > 0 && `A replay leaves out ${leftOut.join('; ')}.`,
    imported > 0 && `A replay has plain memory in place of ${counted(imported, 'imported object')}.`,
    binaries > 0 &&
      `The capture has ${counted(binaries, 'program')} only as a binary, which other drivers refuse and no sweep can ` +
        "rebuild. If that came from the program's cache, empty the cache and capture again.",
  ].filter((text) => text !== false);
}

function nextCommands(file: string): Fact[] {
  return [
    [commandText(['clgauge', 'replay', file]), 'play the frame here, or on another device'],
    [commandText(['clgauge', 'kernel', file]), 'tune its kernels on their real data'],
  ];
}

export function captureText(summary: CaptureSummary | null, output: Output): string | null {
  if (summary?.state !== 'captured') return summary && caveatsOf(summary).join(' ');
  const next =
    output === 'window' ? [] : ['"clgauge replay FILE" plays it, and "clgauge kernel FILE" tunes its kernels.'];
  return [contentsText(summary), ...caveatsOf(summary), ...next].join(' ');
}

/** `file` holds the session, if it is saved. */
export function captureSummary(
  summary: CaptureSummary | null,
  file?: string,
): Required<Pick<SummaryParts, 'caveats' | 'next'>> {
  if (summary?.state !== 'captured') return { caveats: summary ? caveatsOf(summary) : [], next: [] };
  const unsaved = file === undefined ? ['Without -o, it is not kept.'] : [];
  return {
    caveats: [[contentsText(summary), ...caveatsOf(summary), ...unsaved].join(' ')],
    next: file === undefined ? [] : nextCommands(file),
  };
}
