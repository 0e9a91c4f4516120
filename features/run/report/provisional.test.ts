import { expect, test } from 'vitest';
import { MARKER_SHAPES } from '~/core/report/chart';
import { readSession } from '~/engine/session-file/read';
import { REPORTS } from '~/features/reports';
import { filledIn, runningBlocks } from './provisional';

const { session: whole } = await readSession('outputs/snapshots/sessions/run-mali.clgauge');
const READER = { output: 'window', choices: {} };
const MIB = 2 ** 20;
const reportOf = (name) => REPORTS.find(({ experiment }) => experiment?.name === name).experiment;
const own = (name) => whole.results.filter(({ experiment }) => experiment === name);
const running = (results) => ({
  ...whole,
  status: 'running',
  settings: { ...whole.settings, sizes: [MIB, 4 * MIB, 16 * MIB] },
  results,
});
const transfers = (times) =>
  own('transfer').map((result) => ({ ...result, bytes: times * MIB, medianNs: times * result.medianNs }));

function blocksOf(name, results, provisional) {
  const { blocks } = reportOf(name);
  const settled = results.length > 0 ? blocks(running(results), READER) : [];
  const filling = filledIn(running(results), provisional);
  return runningBlocks(settled, filling ? blocks(filling, READER) : []);
}
const firstChart = (blocks) => blocks.find(({ kind }) => kind === 'chart').charts[0];

test('provisional figures reach no sentence and no table, and are hollow points on a dashed line', () => {
  const [before, after] = [[], transfers(4)].map((provisional) => blocksOf('transfer', transfers(1), provisional));
  const words = (blocks) => blocks.filter(({ kind }) => kind !== 'chart');
  expect(words(after)).toEqual(words(before));
  const [settled, tail] = firstChart(after).series.filter(({ name }) => name === 'copy');
  expect(settled).toEqual(firstChart(before).series.find(({ name }) => name === 'copy'));
  expect(tail).toMatchObject({ dashed: true, markedAt: [4 * MIB], colour: settled.colour });
  expect(tail.marker).toBeGreaterThanOrEqual(MARKER_SHAPES);
  expect(tail.points.map(({ x, interval }) => [x, interval])).toEqual([[MIB], [4 * MIB]].map(([x]) => [x, undefined]));
});

test.each(['transfer', 'frame', 'fill', 'image'])('before its first result, %s has only provisional charts', (name) => {
  const blocks = blocksOf(name, [], own(name));
  expect(new Set(blocks.map(({ kind }) => kind))).toEqual(new Set(['chart']));
  const marks = blocks.flatMap(({ charts }) => charts).flatMap((chart) => chart.bars ?? chart.series);
  expect(marks.length).toBeGreaterThan(0);
  expect(marks.filter((mark) => !(mark.text ?? mark.detail).endsWith('so far'))).toEqual([]);
});

test('a figure that has become a result is not provisional any more', () => {
  expect(filledIn(running(transfers(1)), transfers(1))).toBeNull();
});

test('the axes stay as they are while costs grow with their sizes', () => {
  const axes = (results) => (({ x, y }) => [x, y.domain])(firstChart(blocksOf('transfer', results, [])));
  expect(axes([...transfers(1), ...transfers(4), ...transfers(16)])).toEqual(axes(transfers(1)));
});
