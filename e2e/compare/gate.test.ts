import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { compareSessions } from '~/features/compare/analysis/compare';
import { digestOf } from '~/features/compare/analysis/digest';
import { gateOf } from '~/features/compare/analysis/gate';
import { readSession } from '~/engine/session-file/read';
import { writeSession } from '~/engine/session-file/write';
import { cli } from '../support/cli';
import { faulty } from '../support/drivers';
import { useFolder } from '../support/use-board';

const fixture = (name: string) => resolve(__dirname, `../../engine/session-file/fixtures/${name}.clgauge`);

test('the gate fails on a driver whose writes have become slow, and names the cause', async () => {
  const folder = useFolder();
  const [before, after, cut] = ['before', 'after ü', 'cut'].map((name) => join(folder, `${name}.clgauge`));
  // So large a slowdown that a loaded machine cannot hide it.
  for (const [file, STRETCH_FACTOR] of [
    [before, '1'],
    [after, '100'],
  ]) {
    const args = ['run', 'transfer', '--quick', '--sizes', '4K,8K,16K,32K,64K', '-o', file];
    expect((await cli(args, faulty({ FAULT: '', STRETCH_FACTOR }))).status).toBe(0);
  }
  const stopped = await readSession(before);
  Object.assign(stopped.session, { status: 'stopped' }).device.name = 'Mali\x1b[2J';
  await writeSession(cut, stopped);

  const [slower, same, undecided, mixed] = await Promise.all([
    cli(['compare', before, after, '--fail-over', '10%', '--json']),
    cli(['compare', before, before, '--fail-over', '10%', '--all']),
    cli(['compare', before, cut, '--fail-over', '10%']),
    cli(['compare', before, fixture('format-2-trace')]),
  ]);
  expect([slower, same, undecided, mixed].map(({ status }) => status)).toEqual([1, 0, 2, 2]);
  const report = JSON.parse(slower.stdout);
  expect(report).toMatchObject({ format: 1, kind: 'run', files: { before: [before] }, gate: { outcome: 'failed' } });
  expect(report.gate.regressions).toContainEqual(expect.stringMatching(/^transfer copy to-device/));
  expect(same.stdout).toMatch(/^No clear change[^]*transfer map to-host at 64 KiB .* as fast[^]*--fail-over 10% passed/);
  expect(undecided.stdout).toMatch(/Device: .*\s+Mali\\x1b\[2J[^]*CANNOT DECIDE. The session after was cut short/);
  expect(mixed.stderr).toMatch(/Cannot compare a run with a trace/);
});

test('each format is picked by its extension, replaces only its own kind, and leaves the status to the gate', async () => {
  const folder = useFolder();
  const at = (name: string) => join(folder, name);
  const recording = await readSession(fixture('format-2-trace'));
  const { session } = recording;
  session.host.name = 'secret-host';
  session.title = '<b> on secret-host';
  await writeSession(at('before.clgauge'), recording);
  session.trace.settings.command.push('/home/secret-user/clip.mp4');
  session.trace.exit.code = 1;
  await writeSession(at('after.clgauge'), recording);
  writeFileSync(at('notes.txt'), 'My notes.\n');

  const compare = (...args) =>
    cli(['compare', at('before.clgauge'), at('after.clgauge'), '--fail-over', '10%', ...args]);
  const starts = {
    'c.html': /^<!doctype html>[^]*<svg/,
    'c.md': /^# Comparison/,
    'c.json': /^\{/,
    'c.txt': /^[\w %]+: .* a frame, from /,
  };
  for (const [name, start] of Object.entries(starts)) {
    const ends = [await compare('-o', at(name)), await compare('-o', at(name))];
    expect(ends, name).toMatchObject(Array(2).fill({ status: 1, stdout: '', stderr: '' }));
    const text = readFileSync(at(name), 'utf8');
    expect(text).toMatch(start);
    expect(text).toContain('The program now ends in failure.');
    expect(text.includes('secret'), name).toBe(name === 'c.json' || name === 'c.txt');
  }
  expect(readFileSync(at('c.html'), 'utf8')).not.toContain('<b>');
  expect(await compare('--format', 'markdown', '--identify')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/secret-host[^]*secret-user/),
  });
  for (const name of ['notes.txt', 'before.clgauge', 'c.html']) {
    const refused = await compare('--format', 'text', '-o', at(name));
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('would replace') });
  }
});

test('every released kind of session can be compared, and is no different from itself', async () => {
  for (const name of ['format-1', 'format-2', 'format-2-sweep', 'format-2-trace']) {
    const digest = digestOf(await readSession(fixture(name)));
    const { cells, counts, differences, unmatched } = compareSessions([digest], [digest]);
    expect({ counts, differences, unmatched }).toMatchObject({
      counts: { slower: 0, faster: 0, incomparable: 0 },
      differences: [],
      unmatched: [],
    });
    expect(cells.filter(({ ratioLow }) => ratioLow !== null).length, name).toBeGreaterThan(0);
    if (digest.kind === 'trace') continue;
    expect(cells.map(({ before }) => before.rounds)).toEqual(digest.session.results.map(({ rounds }) => rounds));
  }
});

test('a trace gives its frame, parts, kernels and calls, unless its settings differ', async () => {
  const before = digestOf(await readSession(fixture('format-2-trace')));
  const { kernels, frames } = before.session.trace;
  const after = structuredClone(before);
  for (const cell of after.cells) {
    cell.figure.medianNs *= 10;
    cell.roundsNs = cell.roundsNs.map((ns) => 10 * ns);
  }
  const comparison = compareSessions([before], [after]);
  expect(comparison.answer).toMatch(/^10× slower: .* a frame, from /);
  expect(comparison.cells[0].before).toMatchObject({ medianNs: frames.medianNs, rounds: Math.min(10, frames.count) });
  expect(comparison.cells.map(({ label }) => label)).toEqual(
    expect.arrayContaining([
      'frame total',
      'frame compute',
      `kernel ${kernels[0].label}`,
      'call clEnqueueNDRangeKernel',
    ]),
  );
  expect(gateOf(comparison, [before], [after], 0.1).regressions[0]).toBe('frame total');

  after.session.trace.settings.deviceTimes = 'off';
  const wholeFrames = comparison.cells.filter(({ partOf }) => partOf === null).length;
  expect(compareSessions([before], [after]).counts).toMatchObject({
    slower: wholeFrames,
    incomparable: comparison.cells.length - wholeFrames,
  });
  after.session.trace.frames.loop = 'none';
  expect(compareSessions([before], [after]).answer).toMatch(/^Nothing can be compared. Only one trace has a loop/);
});
