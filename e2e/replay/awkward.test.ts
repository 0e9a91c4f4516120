// A capture harms no program, whatever its habits, and leaves its data nowhere but in the session.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compiled } from '../advice/support';
import { cli, startCli } from '../support/cli';
import { importing, pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';
import { CACHE, traced } from '../trace/support';

const awkward = (habit: string, frames: number) => [compiled('e2e/replay/programs/awkward.c'), habit, String(frames)];
const cached = () => ({ ...pocl(), XDG_CACHE_HOME: CACHE });

async function replayed(file) {
  const { status, stdout, stderr } = await cli(['replay', file, '--json', '--seconds', '0.1'], cached());
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout).replay.output;
}

async function unharmed([program, ...words]) {
  const run = await traced(['--capture'], [program, ...words]);
  const alone = execFileSync(program, words, { env: { ...process.env, ...cached() }, encoding: 'utf8' });
  expect([run.status, run.stdout]).toEqual([0, alone]);
  return run;
}

test.each([
  ['marked', 8, 3],
  ['gated', 12, 2],
  ['after_maps', 20, 1],
  ['refused', 6, 1],
])('a loop that is %s prints the same, and replays the same', async (habit, frames, launches) => {
  const { file, trace } = await unharmed(awkward(habit, frames));
  expect(trace.capture).toMatchObject({ state: 'captured', launches });
  expect(await replayed(file)).toBe('identical');
});

test("the pages behind a buffer may go as soon as the program's commands have finished", async () => {
  await unharmed(awkward('borrowed', 4));
});

test('imported memory is marked, and replays on a driver that imports nothing', async () => {
  const env = importing(useFolder(), { FAULT_IMPORTS: 'arm-host' });
  const ring = compiled('e2e/cases/programs/camera_ring.c', env.CLGAUGE_OPENCL_LIBRARY);
  const { file, trace } = await traced(['--capture'], [ring, 'slow', '12'], env);
  expect(trace.capture.imported).toBeGreaterThan(0);
  expect(await replayed(file)).toBe('identical');
});

test('a frame of many rounds and a pause is captured whole', async () => {
  const { trace } = await traced(['--capture'], [compiled('e2e/cases/programs/nested.c'), 'slow', '16']);
  expect(trace.capture).toMatchObject({ state: 'captured', launches: 3200 / trace.frames.count });
});

test("a killed trace's data is its user's alone, is recovered, outlasts advice, and is then nowhere else", async () => {
  const [folder, file] = [useFolder(), join(useFolder(), 'app.clgauge')];
  const env = { ...cached(), XDG_STATE_HOME: folder, TMPDIR: folder };
  const holders = () =>
    readdirSync(folder, { recursive: true })
      .map((name) => join(folder, name))
      .filter((path) => statSync(path).isFile() && readFileSync(path).includes('a private picture'));
  const command = ['sh', '-c', '"$@"; sleep 1; echo done >&2; exec sleep 600', 'sh', ...awkward('plain', 10)];
  const run = startCli(['trace', '--capture', '-o', file, '--', ...command], env);
  await run.says(/done/);
  await expect.poll(holders, { timeout: 30_000 }).not.toEqual([]);
  process.kill(-run.child.pid, 'SIGKILL');
  await run.done;
  expect(holders().filter((path) => statSync(path).mode & 0o77)).toEqual([]);

  await expect.poll(async () => (await cli('recover', env)).stdout, { timeout: 30_000 }).toContain('Trace');
  expect((await cli('recover all', env)).status).toBe(0);
  const advised = await cli(['advise', file, '--seconds', '1', '--debug-log', join(folder, 'log')], env);
  expect(advised.status, advised.stderr).toBe(0);
  expect([await replayed(file), holders()]).toEqual(['identical', []]);
});
