// Saved sessions of every kind, each against its whole report. After a change that is meant, "vitest -u" writes them anew.
// The traces are of the programs in examples/ on PoCL, most of them through the test driver, which calls itself a GPU.
// Those named "released" were saved by 0.2.0.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { TEXT_FORMAT } from '~/cli/formats';
import { jsonText } from '~/core/text';
import { readSession } from '~/engine/session-file/read';
import { compareSessions } from '~/features/compare/analysis/compare';
import { digestOf } from '~/features/compare/analysis/digest';
import { gateOf } from '~/features/compare/analysis/gate';
import { pairAsSet } from '~/features/compare/analysis/comparison-set';
import { comparisonDocument, unidentifiedSet } from '~/features/compare/export';
import { exported } from '../export';
import { EXPORT_FORMATS } from '../list';
import { textSummary } from '../text/summary';

const FORMATS = [TEXT_FORMAT, ...EXPORT_FORMATS.filter(({ name }) => name === 'markdown' || name === 'json')];
const PATHS = Object.fromEntries(
  [join(__dirname, 'sessions'), join(__dirname, '../../engine/session-file/fixtures')].flatMap((folder) =>
    readdirSync(folder).map((name) => [basename(name, '.clgauge'), join(folder, name)]),
  ),
);

test.each(Object.keys(PATHS))('%s gives the reports that it gave before', async (name) => {
  const recording = await readSession(PATHS[name]);
  // The fixtures of format 3 are those of format 2, saved anew.
  const original = name.replace('format-3', 'format-2');
  for (const format of FORMATS) {
    const text = [...(await exported(format, recording))].join('');
    await expect.soft(text).toMatchFileSnapshot(`expected/${original}.${format.extension}`);
  }
});

test('every summary fits a screen, and is what it was before', async () => {
  const summaries = [];
  for (const name of Object.keys(PATHS).filter((each) => !/format-3|sweep/.test(each))) {
    const summary = textSummary((await readSession(PATHS[name])).session, `${name}.clgauge`);
    expect.soft(summary.split('\n').length, name).toBeLessThanOrEqual(35);
    expect.soft(summary, name).not.toContain('[cpu-device]');
    summaries.push(summary);
  }
  await expect(summaries.join(`\n\n${'='.repeat(100)}\n\n`)).toMatchFileSnapshot('expected/summaries.txt');
});

test.each([
  ['format-1', 'format-2'],
  ['trace-map', 'trace-map-fixed'],
  ['format-2-sweep', 'format-2-sweep'],
])('%s against %s gives the comparison that it gave before', async (first, second) => {
  const [before, after] = [[digestOf(await readSession(PATHS[first]))], [digestOf(await readSession(PATHS[second]))]];
  const comparison = compareSessions(before, after, { tolerance: 0.05 });
  const gate = gateOf(comparison, before, after, 0.1);
  const set = pairAsSet(before[0], after[0], comparison);
  const text = comparisonDocument(set, 'text', { gate, all: true }).trimEnd();
  const markdown = comparisonDocument(
    unidentifiedSet(set, (slot) => (slot ? after : before)),
    'markdown',
    { gate },
  );
  await expect.soft(text).toMatchFileSnapshot(`expected/compare-${first}.txt`);
  await expect.soft(markdown).toMatchFileSnapshot(`expected/compare-${first}.md`);
  await expect.soft(jsonText({ ...comparison, gate })).toMatchFileSnapshot(`expected/compare-${first}.json`);
});
