// The markers that a program may take in, as the tracer records them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { rangeName } from '~/core/session/trace/marks';
import { NONE } from '~/core/session/trace/tables';
import { advised, reportOf } from '../advice/support';
import { PYTHON } from '../cases/support';
import { cli } from '../support/cli';
import { compile, openWindow, prepare, ROOT, run, SCRATCH, trace } from './support';

const STRICT = ['-Wextra', '-pedantic', '-Wshadow', '-Wconversion', '-Wcast-qual', '-lOpenCL'];
const ODD_NAMES = [`a${'é'.repeat(59)}`, '\x1b[31m<b>\ufffd\n', '(no name)'];

/** Each mark in order. A frame is "|", and a range that never ended has "…" after its name. */
function marksOf({ tables }) {
  const { name, durationNs } = tables.marks;
  return Array.from(name, (text, mark) =>
    text === NONE ? '|' : rangeName(tables, mark) + (durationNs[mark] === NONE ? '…' : ''),
  );
}

test.each([
  ['gcc', '-std=c89 -no-pie'],
  ['gcc', '-std=c17 -flto -Wl,-z,now'],
  ['g++', '-std=c++98'],
  ['g++', '-std=c++20 -O0'],
])('the header marks under %s %s, and does nothing untraced', (compiler, flags) => {
  const program = compile('marks.c', 'marks', [...flags.split(' '), ...STRICT], compiler);
  const untraced = run([program], { CLGAUGE_TRACE_SPOOL: '/gone' });
  expect(untraced).toMatchObject({ status: 0, stdout: 'done\n' });
  const traced = trace([program]);
  expect(traced.outcome).toEqual(untraced);
  const frames = Array(12).fill(['|', 'upload', 'never ended…', 'decode']).flat();
  expect(marksOf(traced)).toEqual(['set-up', ...ODD_NAMES, ...frames]);
  expect(traced.header).toMatchObject({ complete: true, threads: { length: 13 } });
});

test('a program that has its own getenv still marks', () => {
  const flags = [join(__dirname, 'programs/own-getenv.c'), '-lOpenCL'];
  expect(marksOf(trace([compile('marks.c', 'own-getenv', flags)]))).toContain('set-up');
});

test('the header can be compiled away', () => {
  expect(marksOf(trace([compile('marks.c', 'unmarked', ['-DCLGAUGE_DISABLE', ...STRICT])]))).toEqual([]);
});

test('marked frames and ranges reach the report and Perfetto, and an anonymous copy has no names', async () => {
  const { report, file, said } = await advised([compile('marks.c', 'marked')], undefined, ['--no-advice']);
  expect(report.trace.frames).toMatchObject({ loop: 'marked', count: 12 });
  const range = (name: string) => report.trace.ranges.find((each) => each.name === name);
  expect(range('upload')).toMatchObject({ count: 12, countPerFrame: 1, unended: 0 });
  expect(range('upload').partsNs.transfer).toBeGreaterThan(0);
  expect(range('decode').partsNs.host).toBe(range('decode').perFrameNs);
  expect(range('never ended')).toMatchObject({ count: 0, unended: 12, totalNs: 0 });
  expect(range('set-up')).toMatchObject({ count: 1, perFrameNs: 0 });

  const { stdout: text } = await cli(['report', file]);
  expect(text).toMatch(/upload +12 /);
  expect(text + said).not.toContain('\x1b[31m<b>');
  const { traceEvents } = JSON.parse((await cli(['report', file, '--format', 'perfetto'])).stdout);
  expect(traceEvents.filter(({ cat, name }) => cat === 'range' && name === 'decode')).toHaveLength(12);

  const copy = join(SCRATCH, 'anonymous.clgauge');
  await cli(['report', file, '--anonymous', '-o', copy]);
  const { ranges } = (await reportOf(copy)).trace;
  expect(ranges.map(({ totalNs }) => totalNs)).toEqual(report.trace.ranges.map(({ totalNs }) => totalNs));
  const shown = JSON.stringify(ranges) + (await cli(['report', copy, '--format', 'perfetto'])).stdout;
  expect(shown).not.toMatch(/upload|decode|set-up/);
  expect(shown).toContain(`"name": "${ranges[0].name}","cat": "range"`);
});

test("the Python module marks a service's windows, and does nothing untraced", async () => {
  const script = join(__dirname, 'programs/marks.py');
  const variables = { PYTHONPATH: join(ROOT, 'markers'), PYTHONDONTWRITEBYTECODE: '1' };
  expect(run(['sh', '-c', `echo | ${PYTHON} ${script}`], variables)).toMatchObject({ stdout: 'plain\nplain\n' });

  const { env, ring } = prepare({ paused: true, env: variables });
  const child = spawn(PYTHON, [script], { env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill());
  const step = () => child.stdin.write('\n') && once(child.stdout, 'data');
  await once(child.stdout, 'data');
  const frame = ['|', 'plain', 'steps', 'task', '404'];
  for (let window = 0; window < 2; window++) {
    await step();
    const drain = openWindow(ring, { window: { delayNs: 1 } });
    await step();
    await step();
    const traced = drain(true);
    expect(marksOf(traced)).toEqual([...frame, 'waiting', ...frame, 'waiting…']);
    const { marks, calls } = traced.tables;
    const isWithin = (call: number, mark: number) =>
      Math.abs(calls.startNs[call] - marks.startNs[mark] - marks.durationNs[mark] / 2) < marks.durationNs[mark] / 2;
    expect([isWithin(0, 2), isWithin(1, 3), traced.header.damaged]).toEqual([true, true, 0]);
  }
});

test.each([
  ['c', 'clgauge.h'],
  ['python', 'clgauge.py'],
])('"clgauge markers %s" prints %s', async (language, file) => {
  expect((await cli(['markers', language])).stdout).toBe(readFileSync(join(ROOT, 'markers', file), 'utf8'));
});
