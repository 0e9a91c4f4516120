import { expect, test } from 'vitest';
import { shownIn } from './blocks';
import { notesOf, rowTexts, table } from './table';

const shown = (output, head, rows) => shownIn(output, [table(head, rows)])[0];
const time = (...marks) => ({ value: 1000, unit: 'ns', marks });
const badges = (...marks) => ({ text: '', marks });

test('the window says a mark of most rows once, and keeps a rare one on its row', () => {
  const rows = [badges('noisy'), badges('noisy', 'throttled'), badges()].map((cell) => ['copy', cell]);
  const once = shown('window', ['variant', 'marks'], rows);
  expect(once.common).toMatchObject([{ mark: 'noisy', where: 'most rows' }]);
  expect(once.rows.map(({ cells }) => cells[1].marks)).toEqual([[], ['throttled'], []]);
});

test('a column with nothing left in it goes', () => {
  const once = shown('window', ['variant', 'marks'], Array(3).fill(['copy', badges('noisy')]));
  expect(once.columns.map(({ title }) => title)).toEqual(['variant']);
});

test.each(['html', 'markdown'])('%s names the noisy columns once, and keeps the sign in the others', (output) => {
  const name = { text: 'copy', marks: ['noisy', 'throttled'] };
  const rows = [time('noisy'), time(), time()].map((compute) => [name, time('noisy'), compute]);
  const once = shown(output, ['variant', 'total', 'compute'], rows);
  expect(rowTexts(once)[0]).toEqual(['copy', '1 µs', '~1 µs']);
  expect(notesOf(once)).toEqual([
    'In every row the board was throttling while it was measured.',
    'Noisy in every row: total.',
  ]);
});
