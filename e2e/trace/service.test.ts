// Windows of a program that runs on: --delay and --duration, --paused with record, and advise.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { STOPPED } from '~/core/session/advice';
import { kernelFromTrace } from '~/features/kernel/analysis/from-trace';
import { readSession } from '~/engine/session-file/read';
import { writeSession } from '~/engine/session-file/write';
import { changesSince, policy, snapshot } from '../governor/tree-state';
import { CLI, cli, startCli } from '../support/cli';
import { pocl } from '../support/drivers';
import { useBoard, useFolder } from '../support/use-board';
import { eventually, familyOf, program, start, stateOf } from './support';

const SERVICE = program('service');

/** A window in the middle of the service's life knows its objects, and counts none of the calls that made them. */
async function expectWindow(file: string) {
  const { session, trace: tables } = await readSession(file);
  const { trace } = session;
  expect(session.status).toBe('complete');
  expect(trace).toMatchObject({
    complete: true,
    exit: null,
    dropped: 0,
    damaged: 0,
    failures: [],
    leaks: [],
    startUp: null,
  });
  expect(trace.calls.map(({ name }) => name).sort()).toEqual([
    'clEnqueueNDRangeKernel',
    'clEnqueueReadBuffer',
    'clEnqueueWriteBuffer',
  ]);
  expect(trace.kernels).toMatchObject([{ name: 'brighten', hasSource: true }]);
  expect([trace.memory.peakBytes, trace.frames.count > 5, trace.kernels[0].timedLaunches > 0]).toEqual([
    4 << 20,
    true,
    true,
  ]);
  expect(kernelFromTrace({ header: trace, tables }, trace.kernels[0].object).kernel).toMatchObject({
    source: expect.stringContaining('void brighten'),
    buildOptions: '-DSTEP=3',
    args: ['0=4MiB', expect.stringMatching(/^1=.*7/)],
  });
  expect(session.advice.benchmarks).toEqual([]);
  return session;
}

async function startPaused(...words: string[]) {
  const run = start([CLI, 'trace', '--paused', ...words, '--', SERVICE]);
  const [, pid] = await run.prints(/ready (\d+)/);
  return { ...run, pid };
}

test('a window is saved as soon as it closes, the program runs on, and its fixes are measured later', async () => {
  const file = join(useFolder(), 'app.clgauge');
  // The first start fills the driver's cache, so that the second is well under way after its delay.
  const warm = await startPaused();
  warm.child.kill();
  const run = start([CLI, 'trace', '--delay', '3s', '--duration', '1s', '--full', '-o', file, '--', SERVICE]);
  const [, pid] = await run.prints(/ready (\d+)/);
  await run.prints(/Saved/, 'stderr');
  const session = await expectWindow(file);
  expect(session.trace.window.delayNs).toBeGreaterThanOrEqual(3e9);
  expect([session.durationNs >= 1e9, session.advice.unmeasured]).toEqual([
    true,
    expect.stringContaining('disturbed the running program'),
  ]);
  await run.prints(/At most 4 MiB, from the start/, 'stderr');
  await run.prints(new RegExp(`clgauge advise ${file}`), 'stderr');
  await eventually(() => familyOf(run.child.pid).some(({ args }) => args.includes('supervisor'))).toBe(false);
  expect(stateOf(pid)).not.toBe(null);
  run.child.kill('SIGTERM');
  expect((await run.done).status).toBe(143);

  const stopped = startCli(['advise', file, '--seconds', '60']);
  await eventually(() => familyOf(stopped.child.pid).some(({ args }) => args.includes('worker'))).toBe(true);
  stopped.child.kill('SIGINT');
  await stopped.done;
  expect((await readSession(file)).session.advice.unmeasured).toBe(STOPPED);

  // A session may come from anyone, so its variables must reach no process.
  const [saved, mark] = [await readSession(file), `${file}.ran`];
  writeFileSync(`${mark}.cjs`, `require('fs').writeFileSync(${JSON.stringify(mark)}, '')`);
  saved.session.trace.settings.environment = { NODE_OPTIONS: `--require ${mark}.cjs` };
  await writeSession(file, saved);
  const advised = await cli(['advise', file, '--seconds', '20', '--json']);
  expect([advised.status, existsSync(mark)], advised.stderr).toEqual([0, false]);
  const { advice } = (await readSession(file)).session;
  expect([advice.unmeasured, Object.keys(advice.benchmarks[0].rounds).length > 1]).toEqual([null, true]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(JSON.parse(advised.stdout).advice.contests).toMatchObject(
    advice.benchmarks.map(({ proxy, params, rounds }) => ({ replay: proxy, params, rounds })),
  );
  const elsewhere = await cli(['advise', file], { OCL_ICD_VENDORS: useFolder() });
  expect([elsewhere.status, elsewhere.stderr]).toEqual([3, expect.stringContaining('which is not here')]);
});

test('a program that ends before its window has closed, or opened, keeps its status', async () => {
  const file = join(useFolder(), 'app.clgauge');
  const early = await cli(['trace', '--delay', '1min', '-o', file, '--', 'sh', '-c', 'exit 9']);
  expect([early.status, early.stderr]).toEqual([9, expect.stringContaining('before its --delay was over')]);
  const short = await cli(['trace', '--duration', '1min', '--no-advice', '-o', file, '--', program('ten'), 'return']);
  expect([short.status, (await readSession(file)).session.trace]).toMatchObject([4, { complete: true, window: null }]);
});

test('a paused program is recorded as often as asked, one window at a time, even after a recorder was killed', async () => {
  const folder = useFolder();
  const env = { ...pocl(), XDG_STATE_HOME: useFolder() };
  const service = await startPaused('--frame-kernel', 'brighten');
  const record = (name: string, ...words: string[]) =>
    startCli(['record', '--pid', service.pid, '-o', join(folder, name), ...words], env);

  expect(await record('first.clgauge', '--duration', '500ms').done).toMatchObject({ status: 0 });
  expect((await expectWindow(join(folder, 'first.clgauge'))).trace.frames.loop).toBe('named');

  const open = record('second.clgauge');
  await open.says(/recording .* until Ctrl-C/);
  expect(await record('never.clgauge', '--duration', '1s').done).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('being recorded already'),
  });
  open.child.kill('SIGINT');
  expect((await open.done).status).toBe(0);

  const doomed = record('killed.clgauge', '--duration', '1min');
  await doomed.says(/recording/);
  const family = familyOf(doomed.child.pid);
  await eventually(
    () =>
      readdirSync(join(env.XDG_STATE_HOME, 'clgauge/unsaved')).map(
        (name) => statSync(join(env.XDG_STATE_HOME, 'clgauge/unsaved', name)).size,
      )[0],
  ).toBeGreaterThan(20_000);
  for (const signal of ['SIGSTOP', 'SIGKILL']) for (const { pid } of family) process.kill(pid, signal);
  await doomed.done;
  expect(await record('last.clgauge', '--duration', '500ms', '--pid', String(service.child.pid)).done).toMatchObject({
    status: 0,
  });
  await expectWindow(join(folder, 'last.clgauge'));
  expect((await cli('recover all', env)).status).toBe(0);
  expect((await readSession(join(folder, 'killed.clgauge'))).session.trace).toMatchObject({
    complete: false,
    kernels: [{ name: 'brighten' }],
  });

  service.child.kill('SIGTERM');
  expect((await service.done).status).toBe(143);
  expect(readdirSync('/dev/shm').filter((name) => name.includes(`-${service.child.pid}-`))).toEqual([]);
});

test('what cannot be recorded is refused, with what to do', async () => {
  const services = [await startPaused(), await startPaused()];
  for (const [words, cause] of [
    ['record --duration 1s', new RegExp(`Several programs are paused[^]*--pid ${services[1].pid} +\\S*service`)],
    ['record --duration 1s --pid 1', /No paused program has the process number "1"/],
    ['record --duration soon', /Cannot read the duration "soon"/],
    ['trace --duration 0 -- true', /must be 10 ms to 24 h/],
    ['trace --paused --duration 1s -- true', /takes no --delay, --duration/],
    ['trace --paused -o a.clgauge -- true', /takes no -o/],
  ] as const) {
    expect(await cli(words)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
  }
});

test('windows that could not be saved are recovered while their programs run, and one failure stops no other', async () => {
  const [folder, env] = [useFolder(), { ...pocl(), XDG_STATE_HOME: useFolder(), TMPDIR: useFolder() }];
  const pids = [];
  for (const name of ['back', 'gone']) {
    mkdirSync(join(folder, name));
    const words = ['--duration', '1min', '--limit', '1M', '-o', join(folder, name, 'app.clgauge'), '--'];
    const run = start(
      [CLI, 'trace', ...words, 'sh', '-c', 'rmdir "$1" && exec "$0" 200000', SERVICE, join(folder, name)],
      env,
    );
    pids.push((await run.prints(/ready (\d+)/))[1]);
    await run.prints(/clgauge recover 1 -o FILE/, 'stderr');
  }
  mkdirSync(join(folder, 'back'));
  expect(await cli('recover all', env)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Cannot write \S+gone[^]*Saved \S+back/),
  });
  expect((await readSession(join(folder, 'back/app.clgauge'))).session.trace.calls.length).toBeGreaterThan(0);
  expect(JSON.parse((await cli('recover --json', env)).stdout)).toHaveLength(1);
  expect(pids.map(stateOf)).not.toContain(null);
});

test('a supervisor that dies during the delay is reported at once, and the program keeps its life and status', async () => {
  const run = start([CLI, 'trace', '--delay', '1min', '--duration', '1s', '--', 'sh', '-c', 'echo up; read a; exit 9']);
  await run.prints(/up/);
  process.kill(familyOf(run.child.pid).find(({ args }) => args.includes('supervisor')).pid, 'SIGKILL');
  await run.prints(/the trace has failed.*SIGKILL/, 'stderr');
  run.child.stdin.end();
  expect((await run.done).status).toBe(9);
});

test('a user with no home and no name can trace and recover', async () => {
  const file = join(useFolder(), 'app.clgauge');
  const homeless = (...words: string[]) =>
    start(['unshare', '--map-user=54321', 'env', '-u', 'HOME', '-u', 'XDG_STATE_HOME', CLI, ...words], {
      ...pocl(),
      POCL_CACHE_DIR: useFolder(),
    }).done;
  const run = await homeless('trace', '--no-advice', '-o', file, '--', program('ten'), 'return');
  expect([run.status, (await homeless('recover')).status], run.stderr).toEqual([4, 0]);
  expect((await readSession(file)).session.trace.complete).toBe(true);
});

test('the clocks are pinned for a window, and restored while the program runs on', async () => {
  const root = useBoard('rk3399');
  const before = snapshot(root);
  const { pid } = await startPaused();
  const window = startCli(['record', '--pid', pid, '--governor', 'performance'], { CLGAUGE_BOARD_ROOT: root });
  await window.says(/until Ctrl-C/);
  expect(readFileSync(join(root, policy(4)), 'utf8').trim()).toBe('performance');
  window.child.kill('SIGINT');
  expect([(await window.done).status, changesSince(root, before), stateOf(pid) !== null]).toEqual([0, {}, true]);
});

test('a window in which the program dies says how, and is not complete', async () => {
  const file = join(useFolder(), 'app.clgauge');
  const { pid } = await startPaused();
  const window = startCli(['record', '--pid', pid, '-o', file]);
  await window.says(/until Ctrl-C/);
  process.kill(Number(pid), 'SIGUSR2');
  expect((await window.done).stderr).toContain('was ended by SIGUSR2');
  expect((await readSession(file)).session.trace).toMatchObject({ complete: false, exit: { signal: 'SIGUSR2' } });
});
