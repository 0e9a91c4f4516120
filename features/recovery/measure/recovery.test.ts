import fc from 'fast-check';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { emptyTables } from '~/core/session/tables';
import { makeResult, makeSession } from '~/e2e/support/sessions';
import { useFolder } from '~/e2e/support/use-board';
import { readSession } from '~/engine/session-file/read';
import { writeSession } from '~/engine/session-file/write';
import { discardLost, listLost } from './lost';
import { spoolFolder } from '~/engine/session-file/state-folder';
import { recover } from './recover';
import { Spool } from './spool';

const warn = vi.fn();
const CELLS = 4;

beforeEach(() => {
  warn.mockClear();
  vi.stubEnv('XDG_STATE_HOME', join(useFolder(), 'моё state'));
});
afterEach(() => vi.unstubAllEnvs());

const spools = () =>
  (fs.existsSync(spoolFolder()) ? fs.readdirSync(spoolFolder()) : []).map((name) => join(spoolFolder(), name));
const spooledBytes = () => spools().reduce((sum, path) => sum + fs.statSync(path).size, 0);

/** Gives the spools to an earlier process of this one's number. */
function die() {
  for (const path of spools()) fs.renameSync(path, path.replace(/-\d+(-\d+\.spool)$/, '-1$1'));
}

/** Plays a run of a few cells, with a pause after each. */
function engine({ beforePause = () => {}, afterPause = () => {} } = {}) {
  let say, resume;
  return {
    address: null,
    job: (listener, work) => ((say = listener), work()),
    tell: () => resume(),
    async call() {
      const tell = (event) => say({ type: 'session', event });
      tell({ type: 'started', session: makeSession({ status: 'running' }) });
      for (let burst = 0; burst < CELLS; burst++) {
        say({ type: 'rows', rows: { samples: [{ burst, metric: 'total', phase: 'warm', ns: 1000 + burst }] } });
        const results = [makeResult('alloc default total', 4096 << burst, 1000 + burst)];
        tell({ type: 'cells', results, skipped: [], elapsedNs: burst });
        beforePause();
        await new Promise((resolve) => ((resume = resolve), say({ type: 'pause' })));
        afterPause();
      }
      tell({ type: 'finished', status: 'complete', elapsedNs: 9 });
    },
  };
}

async function recoverOnly() {
  const lost = await listLost();
  expect(lost).toHaveLength(1);
  return recover(lost[0].id, warn);
}

test('a run is written only in its pauses, privately, and comes back with its edits, even after a second crash', async () => {
  const spool = new Spool({ warn });
  let pausedBytes = 0;
  const beforePause = () => {
    spool.edit(makeSession({ title: 'typed in mid-run' }));
    expect(spooledBytes()).toBe(pausedBytes);
  };
  const original = await spool.run(engine({ beforePause, afterPause: () => (pausedBytes = spooledBytes()) }), {});
  expect([spoolFolder(), ...spools()].map((path) => fs.statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(await listLost(), 'its process lives').toEqual([]);

  fs.appendFileSync(spools()[0], 'a torn end');
  die();
  const [{ id, ...listed }] = await listLost();
  expect(listed).toMatchObject({ kind: 'run', subject: 'Mali-G610 r0p0', destination: null });
  const rivals = await Promise.allSettled([recover(id, warn), recover(id, warn)]);
  expect(rivals.flatMap(({ reason }) => reason?.message ?? [])).toEqual([expect.stringContaining('already')]);
  const first = rivals.find(({ value }) => value).value;
  expect(first.recording).toEqual({ ...original, session: { ...original.session, title: 'typed in mid-run' } });
  expect(await listLost(), 'it has a new owner').toEqual([]);

  first.spool.edit({ ...original.session, title: 'плата', notes: 'with a fan' });
  die();
  const second = await recoverOnly();
  expect(second.recording.session).toEqual({ ...original.session, title: 'плата', notes: 'with a fan' });
  second.spool.discard();
  second.spool.edit(original.session);
  expect([spools(), warn.mock.calls]).toEqual([[], []]);
});

test('a spool that is cut at any byte, or torn by a power cut, gives every whole piece and is marked', async () => {
  const pauses = [];
  const original = await new Spool({ warn }).run(engine({ afterPause: () => pauses.push(spooledBytes()) }), {});
  die();
  const [path] = spools();
  const whole = fs.readFileSync(path);
  const tails = fc.oneof(
    fc.constant(Buffer.alloc(0)),
    fc.constant(Buffer.alloc(4096)),
    fc.uint8Array({ size: 'large' }),
  );
  const cuts = fc.oneof(fc.nat(whole.length - 2), fc.constantFrom(...pauses, ...pauses.map((at) => at - 2)));
  await fc.assert(
    fc.asyncProperty(cuts, tails, async (at, tail) => {
      for (const each of spools()) fs.rmSync(each);
      fs.writeFileSync(path, Buffer.concat([whole.subarray(0, at), tail]));
      const cells = pauses.filter((end) => end <= at).length;
      const [lost] = await listLost();
      const found =
        lost &&
        (await recover(lost.id, warn).catch((error) => void expect(error.message).toContain('before anything')));
      if (!found) return void expect(cells).toBe(0);
      const { session, tables } = found.recording;
      expect(session).toMatchObject({ status: 'failed', warnings: [{ code: 'recovered' }] });
      expect(session.results).toEqual(original.session.results.slice(0, cells));
      expect(tables.samples.slice(0, cells)).toEqual(original.tables.samples.slice(0, cells));
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('of an opened file only the edits are kept, and they are never put on another session', async () => {
  const path = join(useFolder(), 'saved.clgauge');
  fs.copyFileSync(join(__dirname, '../../../engine/session-file/fixtures/format-2-trace.clgauge'), path);
  const saved = await readSession(path);
  const spool = Spool.ofFile(path, saved.session, warn);
  expect(spools()).toEqual([]);
  const { trace } = saved.session;
  spool.edit({
    ...saved.session,
    notes: 'later',
    trace: { ...trace, settings: { ...trace.settings, frameKernel: 'pass' } },
  });
  die();
  const { recording } = await recoverOnly();
  expect(recording.session).toMatchObject({ notes: 'later', status: 'complete', trace: { frames: { loop: 'named' } } });

  die();
  await writeSession(path, { session: makeSession(), tables: emptyTables() });
  await expect(recoverOnly()).rejects.toThrow('now holds another session');
  discardLost((await listLost())[0].id);
  expect(spools()).toEqual([]);
});

test('a spool that cannot be written warns once, and the run goes on', async () => {
  fs.writeFileSync(process.env.XDG_STATE_HOME, 'a file, where a folder should be');
  const spool = new Spool({ warn });
  expect((await spool.run(engine(), {})).session.results).toHaveLength(CELLS);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/^Cannot keep a spare copy in .*not a folder/)]]);
  expect([spool.isWhole, await listLost()]).toEqual([false, []]);
});
