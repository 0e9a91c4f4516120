// A program on the board, and what becomes of it, the governors and the data when the link fails.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { cli } from '../support/cli';
import { program, stateOf } from '../trace/support';
import { startBoard } from './board';
import { inTerminal, startClgauge, until } from './support';

const SILENCE_SECONDS = 4;
const IMPATIENT = { CLGAUGE_LINK_SECONDS: String(SILENCE_SECONDS) };
const TRACE = ['trace', '--remote', 'board', '--device-times', 'off', '--no-advice'];
const SERVICE = program('service');
const LOOP = program('../remote/loop');

describe.concurrent('a remote program', () => {
  test('gets its words and its input as they are, waits for a slow reader, and gives its output and status', async (context) => {
    const board = await startBoard(context);
    const words = ['$(exit 1)', `a 'b" \\!`, '', '\n*'];
    const script = 'cat /dev/stdin; : >done; printf "[%s]\\377" "$@" >/dev/stderr; exit 7';
    const run = startClgauge([...TRACE, '--', 'sh', '-c', script, '-', ...words], board.env);
    const input = randomBytes(16 * 1024 ** 2);
    run.child.stdin.end(input);
    await run.shows(/[^]/);
    run.child.stdout.pause();
    await sleep(1500);
    expect(existsSync(board.at('home/done'))).toBe(false);
    run.child.stdout.resume();
    const { status, stdout, stderr } = await run.done;
    expect([status, input.equals(Buffer.from(stdout, 'latin1'))], stderr).toEqual([7, true]);
    expect(stderr).toContain(words.map((word) => `[${word}]\xff`).join(''));
    expect(stderr).toMatch(/16 MiB of input came over the link/);

    const flood = startClgauge([...TRACE, '--', 'yes'], board.env);
    await flood.shows(/y/);
    flood.child.stdout.destroy();
    expect((await flood.done).status).toBe(128 + 13);
  });

  test('gets signals, and outlasts a Ctrl-Z that is longer than any silence', async (context) => {
    const board = await startBoard(context);
    board.script('home/app', 'trap "echo usr1" USR1; echo pid $$; while :; do read -r line && echo "got $line"; done');
    const job = `"$CLGAUGE" ${TRACE.join(' ')} --governor performance -- ./app`;
    const run = inTerminal(`set -m; ${job}; jobs -l; read -r _; fg`, { ...board.env, ...IMPATIENT });
    const [, pid] = await run.shows(/pid (\d+)/);
    await run.answer(/pid/, '\x1a');
    const [, client] = await run.shows(/\+ +(\d+) +Stopped/);
    await sleep((SILENCE_SECONDS + 2) * 1000);
    expect([stateOf(pid), Object.values(board.changes())]).toEqual(['T', expect.arrayContaining(['performance'])]);
    await run.answer(/Stopped/, '');
    await run.answer(/Stopped/, 'a line');
    await run.shows(/got a line/);
    process.kill(Number(client), 'SIGUSR1');
    await run.answer(/usr1/, '\x03');
    const { status, stdout } = await run.done;
    expect([status, board.changes()], stdout).toEqual([130, {}]);
  });

  test.for([
    ['cut', /was cut off: .*(closed|reset|Broken pipe)/i],
    ['silence', /was cut off: the link was silent for 4 s/],
  ] as const)(
    'is ended by a %s, which restores the governors and keeps the trace so far',
    async ([fault, cause], context) => {
      const board = await startBoard(context);
      const file = board.at('laptop/cut.clgauge');
      // Its output is in full flow, and so backs up on the board.
      const script = `"$0" & until [ -e flood ]; do sleep 0.1; done; exec yes`;
      const words = [...TRACE, '--governor', 'performance', '-o', file, '--', 'sh', '-c', script, LOOP];
      const run = startClgauge(words, { ...board.env, ...IMPATIENT, XDG_STATE_HOME: board.at('state') });
      const [, pid] = await run.shows(/pid (\d+)/);
      await until(() => expect(readdirSync(board.at('state/clgauge/unsaved'))).not.toEqual([]));
      expect(Object.values(board.changes())).toContain('performance');
      board.relay[fault]();
      board.script('home/flood', '');

      const { status, stderr } = await run.done;
      expect([status, stderr]).toEqual([3, expect.stringMatching(cause)]);
      const { session } = await readSession(file);
      expect(session).toMatchObject({
        status: 'failed',
        host: { remote: 'board' },
        trace: { complete: false, exit: null },
      });
      expect(session.trace.calls.length).toBeGreaterThan(0);
      await until(() => expect([stateOf(pid), board.changes()]).toEqual([null, {}]));
      await until(async () =>
        expect((await cli('recover --remote board', board.env)).stdout).toMatch(/^1 +Trace of sh/),
      );
      await cli('recover --remote board all --discard', board.env);
      expect(readdirSync(board.at('tmp'))).toEqual([]);
    },
  );

  test('that has just ended when the link drops gives status 3, and all its calls can be fetched', async (context) => {
    const board = await startBoard(context);
    const [cut, whole] = ['cut', 'whole'].map((name) => board.at(`laptop/${name}.clgauge`));
    const run = startClgauge([...TRACE, '-o', cut, '--', SERVICE, '2000000'], board.env);
    const [, pid] = await run.shows(/ready (\d+)\ndone/);
    run.child.kill('SIGSTOP');
    process.kill(Number(pid), 'SIGUSR1'); // It ends with status 0.
    await until(() => expect(stateOf(pid)).toBe(null));
    board.relay.cut();
    run.child.kill('SIGCONT');
    const { status, stderr } = await run.done;
    expect([status, stderr]).toEqual([3, expect.stringContaining('"clgauge --remote board recover"')]);
    await until(async () =>
      expect(await cli(`recover --remote board 1 -o ${whole}`, board.env)).toMatchObject({ status: 0 }),
    );
    const { session } = await readSession(whole);
    expect([session.host.remote, session.trace.calls.find(({ name }) => name === 'clSetKernelArg').count]).toEqual([
      'board',
      2_000_002,
    ]);
    expect(session.trace.lines[0].site).toMatchObject({ module: 'service', function: expect.any(String) });
    expect(readdirSync(board.at('tmp'))).toEqual([]);
  });

  test('runs on after its window, and a paused one is recorded from afar', async (context) => {
    const board = await startBoard(context);
    const [first, second] = ['first', 'second'].map((name) => board.at(`laptop/${name}.clgauge`));
    const windowed = startClgauge(
      [...TRACE, '--duration', '200ms', '-o', first, '--', 'sh', '-c', 'read -r a; echo "got $a"; exit 6'],
      board.env,
    );
    await windowed.shows(/Saved/, 'stderr');
    windowed.child.stdin.end('a line\n');
    expect(await windowed.done).toMatchObject({ status: 6, stdout: 'got a line\n' });

    const paused = startClgauge([...TRACE, '--paused', '--', SERVICE], board.env);
    const [, pid] = await paused.shows(/ready (\d+)/);
    const record = await cli(`record --remote board --pid ${pid} --duration 1s -o ${second}`, board.env);
    paused.child.kill('SIGTERM');
    expect([record.status, (await paused.done).status], record.stderr).toEqual([0, 143]);
    const { session } = await readSession(second);
    expect(session).toMatchObject({
      host: { remote: 'board' },
      trace: { complete: true, kernels: [{ name: 'brighten' }] },
    });
    expect(session.trace.lines[0].site).toMatchObject({ module: 'service', function: expect.any(String) });
    expect(readdirSync(board.at('tmp'))).toEqual([]);
  });

  test('a run keeps its cells when a shared link falls silent, and the next attempt does not share it', async (context) => {
    const board = await startBoard(context);
    const file = board.at('laptop/cut.clgauge');
    const words = 'run transfer alloc launch frame --quick --sizes 4K --remote shared --governor performance -o';
    const run = startClgauge([...words.split(' '), file], { ...board.env, ...IMPATIENT });
    await run.shows(/\] transfer/, 'stderr');
    expect(existsSync(board.at('master'))).toBe(true);
    board.relay.silence();
    expect([(await run.done).status, existsSync(board.at('master'))]).toEqual([3, false]);
    const { session, tables } = await readSession(file);
    expect(session).toMatchObject({ status: 'failed', host: { remote: 'shared' } });
    expect(session.warnings.map(({ code }) => code)).toContain('engine-lost');
    expect([session.results.length > 0, tables.samples.length > 0]).toEqual([true, true]);
    await until(() => expect(board.changes()).toEqual({}));
  });
});
