import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { report } from '.';
import { stretchesOf } from './run-clocks';

test('the running experiment reaches to its expected end, and those to come follow it', () => {
  const spans = [
    { experiment: 'alloc', fromNs: 1, toNs: 4 },
    { experiment: 'transfer', fromNs: 5, toNs: 6 },
  ];
  const ahead = [
    { experiment: 'transfer', ns: 2 },
    { experiment: 'frame', ns: 3 },
  ];
  expect(
    stretchesOf(spans, { elapsedNs: 7, ahead }).map(({ label, from, to, state }) => [label, from, to, state]),
  ).toEqual([
    ['alloc', 1, 4, undefined],
    ['transfer', 5, 9, 'running'],
    ['frame', 9, 12, 'ahead'],
  ]);
});

test('a saved run has its stretches over its clocks and governors, and without clocks has the stretches alone', async () => {
  const recording = await readSession('outputs/snapshots/sessions/run-mali.clgauge');
  const chartOf = (tables) =>
    report.section(recording.session, { output: 'html', recording: { ...recording, tables } }).blocks[0].charts[0];
  const chart = chartOf(recording.tables);
  expect(chart.stretches.map(({ label }) => label)).toEqual(['transfer', 'frame', 'fill', 'image']);
  expect(chart.series.map(({ name }) => name)).toContain('GPU: simple_ondemand');
  expect(chartOf({ ...recording.tables, clocks: [] })).toMatchObject({ stretches: chart.stretches, series: [] });
});
