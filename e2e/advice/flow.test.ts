// The measuring that follows a trace. The faults strike clgauge's worker alone: the program has the real driver.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { USUAL_SECONDS } from '~/features/advice/analysis/measure-fixes';
import { changesSince, policy, read, snapshot } from '../governor/tree-state';
import { makeBoardTree } from '../support/board-trees';
import { cli } from '../support/cli';
import { faulty, pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';
import { advised, compiled, reportOf, startAdvised } from './support';

const MAP = 'map-instead-of-copy';
const QUICK = ['--device-times', 'off'];
const flow = (frames = 40, status = 0) => [compiled('e2e/advice/flow.c'), String(frames), String(status)];
const driver = (FAULT, FAULT_CALL = 'clEnqueueMapBuffer') => faulty({ FAULT, FAULT_CALL });

test('a measured finding leads the summary and every report, on the kind of core that was traced', async () => {
  // Here the program has the faulty driver too, since a proxy that is unlike the trace gives no estimate.
  const dear = faulty({ FAULT: '', SLOW_MOVES: 'blocking' });
  const env = { ...dear, CLGAUGE_BOARD_ROOT: makeBoardTree('rk3399') };
  const program = compiled('e2e/advice/flow.c', dear.CLGAUGE_OPENCL_LIBRARY);
  const { status, said, file, report, finding } = await advised(['taskset', '-c', '0', program, '12', '7'], env);
  expect(status).toBe(7);
  expect(said).toMatch(
    /measuring what would help.*A frame takes.* 1\. .*\[map-instead-of-copy\].*Next: clgauge report/,
  );
  const { savingNsPerFrame, savingKind, savingRangeNs } = finding(MAP);
  expect(savingKind).toBe('estimate');
  expect([savingRangeNs[0], savingNsPerFrame, report.combinedSavingNsPerFrame, report.trace.frames.medianNs]).toSatisfy(
    (all) => all.every((ns, at) => ns > 0 && ns >= (all[at - 1] ?? 0)),
  );
  expect(report.advice.unmeasured).toBe(null);
  expect(report.advice.cpus).toSatisfy((cpus) => cpus.includes(0) && cpus.every((cpu) => cpu < 4));

  const [text, marked, again] = await Promise.all([
    cli(['report', file]),
    reportOf(file, '--frame-kernel', 'mark'),
    reportOf(file, '--frame-kernel', ''),
  ]);
  for (const shown of [said, text.stdout.replace(/\s+/g, ' ')]) expect(shown).toContain(finding(MAP).verdict);
  expect(again.findings).toEqual(report.findings);
  expect(marked.trace.frames.loop).toBe('named');
  expect(marked.findings.find(({ rule }) => rule === MAP).savingKind).toBe('estimate');
});

test('Ctrl-C ends an endless program, the governors hold for the measuring, and Ctrl-C again skips that', async () => {
  const root = makeBoardTree('rk3399');
  const before = snapshot(root);
  const hung = join(useFolder(), 'hung');
  const env = { ...driver('hang'), CLGAUGE_HANG_SECONDS: '600', CLGAUGE_BOARD_ROOT: root, FAULT_HUNG_FILE: hung };
  const run = startAdvised(flow(1e9), env, [...QUICK, '--governor', 'performance']);
  await run.says(/under way/);
  process.kill(-run.child.pid, 'SIGINT');
  await run.says(/measuring what would help/);
  expect(read(root, policy(4))).toBe('performance');
  await expect.poll(() => existsSync(hung), { timeout: 60_000, interval: 20 }).toBe(true);
  process.kill(-run.child.pid, 'SIGINT');
  const { status, report, checked } = await run.done;
  expect(status).toBe(130);
  expect(report.trace.frames.count).toBeGreaterThan(10);
  expect(checked(MAP)).toMatchObject({ unjudged: true, reason: expect.stringContaining('was stopped') });
  expect(changesSince(root, before)).toEqual({});
});

test('SIGTERM starts no measuring', async () => {
  const run = startAdvised(flow(1e9), pocl(), QUICK);
  await run.says(/under way/);
  run.child.kill('SIGTERM');
  const { status, report } = await run.done;
  expect(status).toBe(143);
  expect(report.advice).toMatchObject({ contests: [], unmeasured: expect.stringContaining('was stopped') });
});

test.each([
  ['a crash', () => [flow(), driver('crash', 'clEnqueueWriteBuffer'), QUICK], /The driver crashed/],
  ['a refusal', () => [flow(), driver('refuse', 'clCreateContext'), QUICK], /Cannot open .*CL_DEVICE_NOT_AVAILABLE/],
  [
    'a driver that only the program finds',
    () => [['env', `OCL_ICD_VENDORS=${pocl().OCL_ICD_VENDORS}`, ...flow()], { OCL_ICD_VENDORS: useFolder() }],
    /clgauge cannot open .* which the program used/,
  ],
  ['--no-advice', () => [flow(), pocl(), [...QUICK, '--no-advice']], /switched off/],
])('%s gives no estimate, says why, and costs nothing else', async (_, setting, reason) => {
  const [command, env, options = []] = setting();
  const { status, said, report, checked } = await advised(command, env, [...options, '--full']);
  expect([status, report.trace.frames.count]).toEqual([0, 40]);
  expect(checked(MAP)).toMatchObject({ unjudged: true, reason: expect.stringMatching(reason) });
  expect(said).toContain(`${MAP}: ${checked(MAP).reason}`);
  expect(report.findings.filter(({ savingKind }) => savingKind === 'estimate')).toEqual([]);
  expect(report).not.toHaveProperty('combinedSavingNsPerFrame');
});

test('a program without a loop starts no measuring', async () => {
  const { said, report } = await advised(flow(1), pocl(), QUICK);
  expect(report.advice).toMatchObject({ contests: [], unmeasured: expect.stringContaining('no loop') });
  expect(said).toContain(report.advice.unmeasured);
  expect(said).not.toContain('measuring what');
});

test('a device too slow for the usual time still gets its figures, and a limit that the user gives is kept', async () => {
  // Each copy takes 30 ms, so the fewest rounds take longer than the usual time.
  const env = { ...faulty({ FAULT: '', KNOWN_DELAYS: '0 0 0 30000 0 0' }), CLGAUGE_ADVICE_SECONDS: '' };
  const program = compiled('e2e/advice/flow.c', env.CLGAUGE_OPENCL_LIBRARY);
  const { file, report, finding } = await advised([program, '6', '0'], env);
  expect(finding(MAP).savingKind).toBe('estimate');
  expect(finding(MAP).savingNsPerFrame / 60e6).toBeCloseTo(1, 0);
  expect(report.advice.durationNs).toBeGreaterThan(USUAL_SECONDS * 1e9);
  expect(report.advice.contests.map(({ lacks }) => lacks)).toEqual([{}, {}]);

  const limited = JSON.parse((await cli(['advise', file, '--seconds', '1', '--json'], env)).stdout);
  expect(limited.advice.durationNs).toBeLessThan(report.advice.durationNs / 2);
  expect(limited.findings).toEqual(report.findings);
});
