import { answer, type Block } from '~/core/report/blocks';
import type { Reader } from '~/core/report/reader';
import { bySize, sizePicker } from '~/core/report/results';
import type { MeasuredSession } from '~/core/session/schema';
import { experimentReport } from '~/features/run/report/experiment';
import { fillAnswer } from '../analysis';
import { shippedCells, shippedSizes, bestBandwidthCell } from '../analysis/fill-and-image';
import { bestOf, cellBlocks, sourceBlocks, sourcePicker } from './shipped';

function blocks(session: MeasuredSession, reader: Reader): Block[] {
  const reference = bestBandwidthCell(session);
  if (!reference) return [];
  const size = sizePicker(reader, 'fill', shippedSizes(session, 'fill'));
  const shown = shippedCells(session, 'fill', Number(size.value));
  const source = sourcePicker(reader, shown);
  return [
    ...bySize(reader, size, (bytes) => [
      ...answer(fillAnswer(session, bytes)),
      ...cellBlocks(shippedCells(session, 'fill', bytes), reference, size, source),
    ]),
    ...sourceBlocks(shown, reference, source),
  ];
}

export const report = experimentReport({
  name: 'fill',
  title: 'Fill',
  blocks,
  headline: (session) => bestOf(shippedCells(session, 'fill'), (sides) => `Filling ${sides} ints`, fillAnswer(session)),
});
