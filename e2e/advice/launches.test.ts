// The rules about allocating, launching and computing, on real programs. The faulty driver enlarges the small savings.
import { expect, test } from 'vitest';
import { MOST_APART } from '~/features/advice/analysis/likeness';
import { faulty, pocl } from '../support/drivers';
import { advised, compiled } from './support';

const PAIRS = 'examples/pairs/launches';
/** Patterns are found all the same, so a rule that saw one would be listed. */
const UNMEASURED = ['--no-advice'];

function slowIn(call: string) {
  return faulty({ FAULT: 'delay', FAULT_CALL: call });
}

/** The pairs link the real loader, so the faulty driver has to be put before it. */
function onDriver(env, command: string[]) {
  return ['env', `LD_PRELOAD=${env.CLGAUGE_OPENCL_LIBRARY}`, ...command];
}

function expectEstimate({ finding, checked, report }, rule: string) {
  expect(finding(rule), checked(rule)?.reason).toMatchObject({ savingKind: 'estimate' });
  expect(finding(rule).savingNsPerFrame).toBeLessThanOrEqual(report.trace.frames.medianNs);
}

function expectSilence({ finding, checked }, rule: string) {
  expect(finding(rule) ?? checked(rule)).toBeUndefined();
}

/** Checks that a benchmark ran to the end, with its output checked, whatever it showed. */
function expectJudged({ finding, checked }, rule: string) {
  expect(finding(rule) ?? checked(rule)).toBeDefined();
  expect(checked(rule)?.cause, checked(rule)?.reason).not.toBe('unmeasured');
}

test('a 64 MiB buffer made in each of 50 frames should be reused, and the fixed program is left alone', async () => {
  const program = compiled('examples/alloc_loop.c');
  const env = pocl();
  const slow = await advised([program, 'slow', '50'], env);
  expectEstimate(slow, 'reuse-buffers');
  expect(slow.said).toMatch(/Creating takes .* to first use.* Releasing takes/);
  expectSilence(await advised([program, 'fixed', '50'], env, UNMEASURED), 'reuse-buffers');
});

test('a buffer made with COPY_HOST_PTR still needs its write', async () => {
  const env = { ...slowIn('clCreateBuffer'), COPY: '1', ITEMS: '16384', STAGES: '2' };
  const slow = await advised(onDriver(env, [compiled(`${PAIRS}/temporaries.c`), 'slow', '12']), env);
  expectEstimate(slow, 'reuse-buffers');
  expect(slow.finding('reuse-buffers').after).toContain('clEnqueueWriteBuffer');
});

test('2,000 tiny kernels with a wait after each should be batched, unless the host reads each result', async () => {
  const command = [compiled(`${PAIRS}/solver.c`), 'slow', '1'];
  const env = { ...pocl(), STEPS: '2000', ITEMS: '128' };
  expectEstimate(await advised(command, env), 'batch-launches');
  expectSilence(await advised(command, { ...env, READ_EACH: '1' }, UNMEASURED), 'batch-launches');
});

test('waits on events count too, and a second thread that runs the same code is measured as well', async () => {
  const env = { ...slowIn('clWaitForEvents'), FAULT: 'delay,gpu', STEPS: '8', ITEMS: '128', EVENTS: '1', THREADS: '2' };
  const slow = await advised(onDriver(env, [compiled(`${PAIRS}/solver.c`), 'slow', '10']), env);
  expectEstimate(slow, 'batch-launches');
  const { params, lacks } = slow.report.advice.contests.find(({ replay }) => replay === 'legs');
  expect([params.twins, lacks]).toEqual([1, {}]);
  expect(slow.finding('batch-launches').before).toContain('clWaitForEvents');
});

test('a program built in every frame should be built once, and an option that changes is named', async () => {
  const command = [compiled(`${PAIRS}/rebuild.c`), 'slow', '4'];
  const env = { ...pocl(), ITEMS: '256' };
  expectEstimate(await advised(command, env, UNMEASURED), 'build-once');
  const varying = await advised(command, { ...env, VARY: '1' }, UNMEASURED);
  expect(varying.finding('build-once').verdict).toMatch(/since the option -D.* changes/);
});

test('an 8-bit plane is measured packed, and its kernel is set against the pace of memory', async () => {
  const program = compiled(`${PAIRS}/tone.c`);
  const env = { ...pocl(), WIDTH: '640', HEIGHT: '360' };
  const slow = await advised([program, 'slow', '40'], env);
  // The kernel takes little more than a copy, unless the machine's pace changed between the trace and the proxy.
  const [{ launches, computeNs }] = slow.report.advice.patterns['pack-pixels'];
  const copiesNs = slow.report.advice.contests.find(({ rounds }) => rounds.single).rounds.single.kernel;
  if (computeNs <= MOST_APART * launches * Math.min(...copiesNs)) expectEstimate(slow, 'pack-pixels');
  else expectJudged(slow, 'pack-pixels');
  expectJudged(slow, 'slow-kernel');
  expectSilence(await advised([program, 'fixed', '10'], env, UNMEASURED), 'pack-pixels');
});

test('nothing is promised for the row loop', async () => {
  const { report } = await advised([compiled('examples/row_fill.c'), 'slow', '40']);
  expect(report.findings.filter(({ savingKind }) => savingKind === 'estimate')).toEqual([]);
  expect(report.checked.filter(({ cause }) => cause === 'unmeasured')).toEqual([]);
});

test('a slow fill is timed in part, and scaled to the whole buffer', async () => {
  const env = faulty({ FAULT: '', SLOW_MOVES: 'fill' });
  const { report } = await advised([compiled('examples/row_fill.c', env.CLGAUGE_OPENCL_LIBRARY), 'slow', '40'], env);
  const { params, rounds, lacks } = report.advice.contests.find(({ replay }) => replay === 'stream');
  expect(lacks).toEqual({});
  expect(Math.min(...rounds.fill.total)).toBeGreaterThan((0.5 * 10e6 * params.bytes) / 2 ** 18);
});
