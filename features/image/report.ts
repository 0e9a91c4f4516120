import { answer, minor, prose, type Block } from '~/core/report/blocks';
import type { Picker, Reader } from '~/core/report/reader';
import { bySize, resultCell, sizePicker } from '~/core/report/results';
import { tableOf, type Field } from '~/core/report/table';
import type { MeasuredSession } from '~/core/session/schema';
import { NULL_LOCAL } from '~/core/session/local-size';
import {
  shippedCells,
  shippedSizes,
  bestBandwidthCell,
  type ShippedCell,
} from '~/features/fill/analysis/fill-and-image';
import { bestOf, cellBlocks, showsSource, sourceBlocks, sourcePicker } from '~/features/fill/report/shipped';
import { experimentReport } from '~/features/run/report/experiment';
import { bestOfEachVariant, imageAnswer, listedCells, localAnswer, localsTried, localSizeGroups } from './analysis';

const LOCALS_TITLE = 'Local sizes';

/** A row for each local size, and a column for each variant. */
function localTable(cells: readonly ShippedCell[], source: Picker): Block {
  const groups = localSizeGroups(cells);
  const variants = groups.map(({ variant, base, tried, faster }): Field<string | null> => ({
    title: variant,
    verbatim: true,
    cell(local) {
      const cell = [base, ...tried].find((each) => each.local === local);
      const time = cell && resultCell(cell.total, faster.includes(cell) ? 'strong' : undefined);
      return cell && time && { ...time, ...showsSource(cell) };
    },
  }));
  const size: Field<string | null> = { title: 'local size', text: true, cell: (local) => local ?? NULL_LOCAL };
  return tableOf([null, ...localsTried(groups)], [size, ...variants], {
    title: LOCALS_TITLE,
    label: 'Time by local size',
    hint: 'Times in bold beat NULL by their 95% intervals. Choose one to see its source.',
    groupOf: (local) => Number(local === null),
    choice: source,
  });
}

function blocks(session: MeasuredSession, reader: Reader): Block[] {
  const reference = bestBandwidthCell(session);
  if (!reference) return [];
  const size = sizePicker(reader, 'image', shippedSizes(session, 'image'));
  const shown = shippedCells(session, 'image', Number(size.value));
  const source = sourcePicker(reader, shown, bestOfEachVariant(shown));
  return [
    ...bySize(reader, size, (bytes) => {
      const cells = shippedCells(session, 'image', bytes);
      const locals = prose(localAnswer(session, bytes)).map((block) => ({ ...block, title: LOCALS_TITLE }));
      return [
        ...answer(imageAnswer(session, bytes)),
        ...cellBlocks(listedCells(cells), reference, size, source),
        ...(locals.length > 0 ? [...locals, ...minor([localTable(cells, source)])] : []),
      ];
    }),
    ...sourceBlocks(shown, reference, source, localSizeGroups(shown).length > 0),
  ];
}

export const report = experimentReport({
  name: 'image',
  title: 'Image',
  blocks,
  headline: (session) =>
    bestOf(
      bestOfEachVariant(shippedCells(session, 'image')),
      (sides) => `Copying a ${sides} plane`,
      imageAnswer(session),
    ),
});
