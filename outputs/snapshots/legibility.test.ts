// What holds of every report of every saved session, in the window and in documents.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { shownIn } from '~/core/report/blocks';
import { variantLook } from '~/core/report/looks';
import { rowTexts } from '~/core/report/table';
import { readSession } from '~/engine/session-file/read';
import { RULES } from '~/features/advice/analysis/list';
import { EXPERIMENTS } from '~/features/experiments';
import { rankingBlocks } from '~/features/kernel/report/ranking';
import { REPORTS } from '~/features/reports';
import { writeMarkdown } from '../markdown';
import { drawCharts } from '../svg/draw';

const FOLDER = join(__dirname, 'sessions');
const recordings = {};
const blocksOf = (recording, output) =>
  REPORTS.flatMap(({ section }) => shownIn(output, section(recording.session, { output, recording })?.blocks ?? []));
const allBlocks = () =>
  Object.values(recordings).flatMap((recording) => ['html', 'window'].flatMap((output) => blocksOf(recording, output)));

beforeAll(async () => {
  for (const file of readdirSync(FOLDER)) recordings[file.split('.')[0]] = await readSession(join(FOLDER, file));
}, 60_000);

test('no ratio is under 1 or "as long", and no heading is jargon or an id', () => {
  const blocks = allBlocks();
  const texts = blocks.flatMap((block) => (block.kind === 'table' ? rowTexts(block).flat() : (block.lines ?? [])));
  const verdicts = blocks.flatMap(({ verdict, evidence = [] }) => [verdict ?? '', ...evidence]);
  expect([...texts, ...verdicts].filter((text) => /\b0\.\d+×|(×|times) as (long|fast)/.test(text))).toEqual([]);
  const headings = [
    ...blocks.flatMap(({ title, caption, columns = [] }) => [title, caption, ...columns.map((each) => each.title)]),
    ...Object.values(recordings).flatMap((each) => [...writeMarkdown(each)].join('').match(/^#.*/gm)),
  ];
  const ids = RULES.map(({ name }) => name).filter((name) => name.includes('-'));
  const jargon = new RegExp(`\\b(cells?|cases?|fate|metric|${ids.join('|')})\\b`);
  expect(headings.filter((heading) => jargon.test(heading ?? ''))).toEqual([]);
});

test.each(['alloc', 'transfer'])('each variant of %s has a colour of its own, whatever it is drawn with', (name) => {
  const names = EXPERIMENTS.find((each) => each.name === name).variants.map((variant) => variant.name);
  const colours = names.map((variant) => variantLook(variant, names).colour);
  expect(new Set(colours).size).toBe(names.length);
  expect(names.map((variant) => variantLook(variant, [variant]).colour)).toEqual(colours);
  expect(colours.slice(1)).not.toContain(variantLook('new', [...names.slice(1), 'new']).colour);
});

test('a chart that cannot be pointed at has one band, and says whose it is', () => {
  const points = [1, 2].map((x) => ({ x, y: x, interval: [x / 2, 2 * x] }));
  const series = ['map', 'copy', 'svm'].map((name, at) => ({ name, colour: `line-${at}`, points }));
  const { shapes } = drawCharts([{ type: 'lines', label: '', x: { unit: 'bytes' }, y: { unit: 'ns' }, series }]);
  expect(shapes.filter(({ fill, opacity }) => fill && opacity).map(({ fill }) => fill)).toEqual(['line-0']);
  expect(shapes.at(-1).text).toBe('The band is the 95% interval of map.');
});

test.each(['html', 'window'])('the fastest variant leads each table and chart of a run, in %s', (output) => {
  const blocks = blocksOf(recordings['run-mali'], output);
  const first = (label) => {
    const table = blocks.find((block) => block.kind === 'table' && block.label === label);
    const drawn = blocks.flatMap(({ charts = [] }) => charts).find((chart) => chart.label === label);
    return table ? table.rows[0].cells[0].text : drawn.bars[0].label;
  };
  expect(['Frame parts', 'Frame time by strategy'].map(first)).toEqual(['pipelined', 'pipelined']);
  expect(['Results of fill', 'Bandwidth of each variant'].map(first)).toEqual(['vstore16', 'vstore16']);
  expect(first('Results of image')).toBe('copy-image');
});

test('the winner of a sweep is row 1, though sizes that were measured only in a quiet moment read faster', () => {
  const session = structuredClone(recordings.sweep.session);
  const { workbench } = session;
  for (const each of workbench.configurations) if (each.fate !== 'finalist' && each.medianNs) each.medianNs /= 1000;
  const [{ rows, columns }] = shownIn('window', rankingBlocks(session, workbench, { output: 'window' }));
  expect(workbench.configurations.some(({ fate }) => fate !== 'finalist')).toBe(true);
  expect(rows[0].cells[columns.findIndex(({ title }) => title === 'configuration')]).toBe(workbench.best.variant);
});
