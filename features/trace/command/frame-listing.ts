// "report --frame" writes one frame's commands in place of the report.
import { InputError } from '~/core/errors';
import { jsonText, quoted } from '~/core/text';
import type { ExportFormat } from '~/outputs/format';
import { blocksText } from '~/outputs/text/blocks';
import { listFrame } from '../analysis/frame-listing';
import { frameListingBlocks } from '../report/frame-listing';

/** Gives a format that lists the frame whose number was typed, as text or as JSON. */
export function frameListingFormat(format: ExportFormat | undefined, typed: string): ExportFormat {
  if (!/^0*[1-9]\d*$/.test(typed.trim().replaceAll(',', '')))
    throw new InputError(`${quoted(typed)} is not the number of a frame. The first is 1.`);
  if (format?.name !== 'text' && format?.name !== 'json') throw new InputError('A frame is listed as text or as JSON.');
  return {
    ...format,
    needsTraceTables: true,
    load:
      async () =>
      ({ session: { trace }, trace: data }) => {
        if (!trace || !data) throw new InputError('Only a trace has frames to list.');
        const frame = listFrame(trace, data, Number(typed.replaceAll(',', '')));
        return [`${format.name === 'json' ? jsonText({ frame }) : blocksText(frameListingBlocks(trace, frame))}\n`];
      },
  };
}
