// The Perfetto export, as a parser that is not ours reads it.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { writePerfetto } from '~/outputs/perfetto';
import { textReader } from '~/core/diagnostics/reader';
import { warningText } from '~/core/diagnostics/warnings';
import { emptyTables } from '~/core/session/tables';
import { readSession } from '~/engine/session-file/read';
import { findElectron } from '~/scripts/setup/electron.mjs';
import { cli } from '../support/cli';
import { makeSession } from '../support/sessions';
import { makeLoopTrace, makeTrace, TraceBuilder } from '../support/traces';

const fixture = (name) => resolve(__dirname, `../../engine/session-file/fixtures/${name}.clgauge`);
const ODD_NAME = '"},\\ </script>\n\u001b[2J\u009b\u202e ядро';
const MS = 1e6;

function recordingOf(recorded) {
  const { trace, data } = makeTrace(recorded);
  return { session: makeSession({ trace }), tables: emptyTables(), trace: data };
}

/** Commands from 0 to 10 ms and from 5 to 15 ms in one queue, perhaps one with unsound stamps, and a callback inside a wait. */
function overlapping({ unsound }) {
  const program = new TraceBuilder();
  const kernel = program.kernel(ODD_NAME);
  const launch = (stamps) => program.add('commands', { call: program.launch(kernel, 0, { timed: false }), ...stamps });
  const at = (startNs, endNs) => ({ queuedNs: startNs, submitNs: startNs, startNs, endNs });
  launch(at(100 * MS, 110 * MS));
  launch(at(105 * MS, 115 * MS));
  if (unsound) launch({ ...at(NaN, NaN), fault: 1 });
  program.call('clFinish', 120 * MS, { object: program.queue });
  program.nowNs -= MS;
  program.call('clSetUserEventStatus', 500, { status: -58 });
  return recordingOf(program.build());
}

const models = {};
const lane = (model, name) => model.lanes.find((each) => each.name === name).slices;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'clgauge-test-'));
  const files = Object.fromEntries(
    ['format-2-trace', 'format-1', 'overlap', 'unsound'].map((name) => [name, join(folder, name)]),
  );
  writeFileSync(files.overlap, [...writePerfetto(overlapping({ unsound: false }))].join(''));
  writeFileSync(files.unsound, [...writePerfetto(overlapping({ unsound: true }))].join(''));
  await cli(['report', fixture('format-1'), '--format', 'perfetto', '-o', files['format-1']]);
  writeFileSync(
    files['format-2-trace'],
    (await cli(['report', fixture('format-2-trace'), '--format', 'perfetto'])).stdout,
  );
  const flags = ['--no-sandbox', '--disable-gpu', `--user-data-dir=${folder}`];
  const env = { ...process.env, TRACE_FILES: JSON.stringify(Object.values(files)) };
  await promisify(execFile)(findElectron(), [...flags, join(__dirname, 'viewer.cjs')], { env });
  for (const [name, path] of Object.entries(files)) models[name] = JSON.parse(readFileSync(`${path}.model`, 'utf8'));
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

test('every call, command, flow, frame and reading of a real trace arrives, to the nanosecond', async () => {
  const { session, trace, tables } = await readSession(fixture('format-2-trace'));
  const model = models['format-2-trace'];
  expect(model.warnings).toEqual([]);
  const times = (slices) => slices.map(({ startNs, endNs }) => [startNs, endNs]);
  const spans = ({ startNs, endNs, durationNs }) =>
    Array.from(startNs, (fromNs, row) => [fromNs, endNs?.[row] ?? fromNs + durationNs[row]].map(Math.round));
  const calls = model.lanes.find(({ tid }) => tid === session.trace.threads[0].tid).slices;
  expect(times(calls)).toEqual(spans(trace.calls));
  expect(times(lane(model, 'Queue 1'))).toEqual(spans(trace.commands));
  expect(times(lane(model, 'Frames'))).toEqual(spans(trace.frames));
  expect(calls.find(({ title }) => title === 'clEnqueueWriteBuffer')).toMatchObject({
    category: 'transfer',
    args: { Blocking: 'Yes', Queue: 'Queue 1' },
  });
  expect(model.flows.map(([call, command]) => [call.startNs, command.startNs]).sort()).toEqual(
    Array.from(trace.commands.call, (call, row) => [
      trace.calls.startNs[call],
      Math.round(trace.commands.startNs[row]),
    ]).sort(),
  );
  expect(model.counters.flatMap(({ values }) => values)).toHaveLength(tables.clocks.length);
  expect(model.counters.map(({ name }) => name)).toContain('GPU load %');
  expect(lane(model, 'Session')[0].args).toMatchObject({
    Device: session.device.name,
    'Caveat 1': warningText(session.warnings[0], textReader()),
  });
});

test('a run gives its bursts, and clock and temperature tracks', async () => {
  const { session, tables } = await readSession(fixture('format-1'));
  const { warnings, lanes, counters } = models['format-1'];
  expect(warnings).toEqual([]);
  const slices = lanes.filter(({ group }) => group === 'Experiments').flatMap(({ slices }) => slices);
  expect(slices).toHaveLength(tables.bursts.length + tables.launches.length);
  const gpu = session.board.domains.find(({ kind }) => kind === 'gpu');
  const readings = tables.clocks.filter(({ source, quantity }) => source === gpu.id && quantity === 'hz');
  expect(counters).toContainEqual({ name: 'GPU clock MHz', values: readings.map(({ value }) => value / 1e6) });
  expect(counters.map(({ name }) => name)).toContain('soc-thermal temperature °C');
});

test('overlapping commands take two lanes and are busy for 15 ms, and a name stays a name', () => {
  const { warnings, lanes, flows } = models.overlap;
  expect(warnings).toEqual([]);
  const queues = lanes.filter(({ group }) => group === 'Device: Mali-G610 r0p0');
  expect(queues).toMatchObject([
    { name: 'Queue 1', slices: [{ title: ODD_NAME, startNs: 100 * MS, endNs: 110 * MS }] },
    { name: 'Queue 1, lane 2', slices: [{ startNs: 105 * MS, endNs: 115 * MS }] },
  ]);
  expect(lane(models.overlap, 'Session')[0].args['Device busy ns']).toBe(15 * MS);
  expect(flows).toHaveLength(2);
  expect(lane(models.overlap, 'app').at(-1)).toMatchObject({
    parent: 'clFinish',
    args: { Status: 'CL_INVALID_EVENT (-58)' },
  });
});

test('a command with unsound stamps is left out, and its queue says so', () => {
  expect(models.unsound.warnings).toEqual([]);
  expect(lane(models.unsound, 'Queue 1 (2 of 3 commands timed)')).toHaveLength(1);
  expect(models.unsound.flows).toHaveLength(2);
});

test('no name can steer a terminal', () => {
  const text = [...writePerfetto(overlapping({ unsound: false }))].join('');
  for (const control of '\u001b\u009b\u202e') expect(text).not.toContain(control);
});

test('a long trace comes in small pieces', () => {
  const lengths = Array.from(writePerfetto(recordingOf(makeLoopTrace(30_000))), ({ length }) => length);
  expect(lengths.length).toBeGreaterThan(10);
  expect(Math.max(...lengths)).toBeLessThan(300_000);
});
