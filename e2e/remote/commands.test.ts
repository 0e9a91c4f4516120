// The command line against a real sshd. The tests mostly wait, so they run side by side.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { VERSION } from '~/core/version';
import { readSession } from '~/engine/session-file/read';
import { buildTestTarball } from '~/scripts/package/for-tests.mjs';
import { cli } from '../support/cli';
import { PASSPHRASE, PASSWORD, startBoard } from './board';
import { listen } from './relay';
import { inTerminal, startClgauge, until } from './support';

describe.concurrent('--remote', () => {
  test('lists, diagnoses and sets the board, through a jump host and settings that would break the stream', async (context) => {
    const board = await startBoard(context, { LOGIN_SHELL: 'bash' });
    const remote = (words: string, host = 'board') => cli(`${words} --remote ${host}`, board.env);
    const [devices, doctor, state] = await Promise.all([
      remote('devices --json', 'awkward'),
      remote(`doctor --bundle ${board.at('laptop/report.tar.gz')}`),
      remote('board --json'),
    ]);
    expect(JSON.parse(devices.stdout)[0].platform).toBe('Portable Computing Language');
    expect(doctor.stdout).toMatch(/^ok /m);
    expect(JSON.parse(state.stdout).domains.map(({ id }) => id)).toContain('policy4');
    execFileSync('tar', ['-xf', 'report.tar.gz'], { cwd: board.at('laptop') });
    const unpacked = await cli('board --json', { CLGAUGE_BOARD_ROOT: board.at('laptop') });
    expect(JSON.parse(unpacked.stdout)).toEqual(JSON.parse(state.stdout));

    expect((await remote('governor set performance')).status).toBe(0);
    expect(Object.values(board.changes())).toContain('performance');
    const mistyped = await remote('governor set powersave --domain policy9');
    expect([mistyped.status, mistyped.stderr]).toEqual([2, expect.stringContaining('On board: ')]);
    expect((await remote('governor restore')).status).toBe(0);
    expect(board.changes()).toEqual({});
  });

  test("sweeps a kernel with the laptop's headers and data, and names the laptop's files", async (context) => {
    const board = await startBoard(context);
    const [kernel, file] = [board.at('laptop/k.cl'), board.at('laptop/k.clgauge')];
    mkdirSync(board.at('laptop/inc'));
    writeFileSync(kernel, '#include "near.h"\nkernel void k(global float *a) { a[get_global_id(0)] = VALUE; }\n');
    writeFileSync(board.at('laptop/near.h'), '#include <far.h>\n');
    // Laptop and board share a disk here, so the header itself checks that it is the copy.
    const isCopy = `_Static_assert(sizeof __FILE__ > ${board.at('laptop/inc/far.h').length + 9}, "not the copy");`;
    writeFileSync(board.at('laptop/inc/far.h'), `${isCopy}\n#ifdef BROKEN\n#error broken\n#endif\n#define VALUE 1\n`);
    const data = `file:${board.at('laptop/a.bin')}`;
    writeFileSync(board.at('laptop/a.bin'), new Float32Array(64));
    const sizes = ['--global', '64', '--local', '8'];
    const words = ['kernel', kernel, '--remote', 'board', ...sizes, '--arg', `a=${data}`, '--build-options'];
    const [good, bad] = await Promise.all([
      cli([...words, `-I ${board.at('laptop/inc')}`, '-o', file], board.env),
      cli([...words, `-I${board.at('laptop/inc')} -DBROKEN`], board.env),
    ]);
    expect(good.status, good.stderr).toBe(0);
    const { session } = await readSession(file);
    expect(session).toMatchObject({
      status: 'complete',
      host: { remote: 'board' },
      settings: { kernel: { path: kernel } },
      workbench: { args: [{ value: `256B:${data}` }] },
    });
    expect(session.results.length).toBeGreaterThan(1);
    expect([bad.status, bad.stderr]).toEqual([2, expect.stringMatching(/far\.h:3.*broken/)]);
    expect(bad.stderr).not.toContain('clgauge-include');
    expect(readdirSync(board.at('tmp')).filter((name) => name.startsWith('clgauge'))).toEqual([]);
  });

  test('watches the board, and builds, traces and advises on an example there', async (context) => {
    const board = await startBoard(context);
    const watch = startClgauge('board --remote board --json --interval 100ms'.split(' '), board.env);
    await watch.shows(/^(?:\{.*policy4.*\}\n){2}/);
    process.kill(-watch.child.pid, 'SIGINT');
    expect((await watch.done).status).toBe(0);

    const file = board.at('laptop/example.clgauge');
    const run = await cli(`trace --remote board --example tiny_launches -o ${file} -- slow 12`, board.env);
    expect(run.status, run.stderr).toBe(0);
    const { session } = await readSession(file);
    expect(session).toMatchObject({ status: 'complete', trace: { complete: true } });
    expect(session.trace.lines.map(({ site }) => site?.shortFile)).toContain('tiny_launches.c');
    expect(session.advice.benchmarks.length, session.advice.unmeasured).toBeGreaterThan(0);
  });

  test("names each of ssh's failures, and lets no odd address reach it", async (context) => {
    const board = await startBoard(context);
    const { server, port } = await listen();
    server.close();
    const known = readFileSync(board.at('known_hosts'), 'utf8');
    const cases = [
      ['no..host', 3, /no host of that name/],
      [`board:${port}`, 3, /refused the connection/],
      ['stranger', 3, /accepted no key/],
      ['new', 3, /host key is not known yet/],
      ['changed', 3, /host key has changed[^]*\n {2}ssh-keygen -f .* -R /],
      [`-oProxyCommand=touch ${board.at('ran')}`, 2, /Cannot use .* as a board's address/],
    ] as const;
    for (const [host, status, cause] of cases) {
      const run = await cli(['board', `--remote=${host}`], board.env);
      expect([run.status, run.stdout, run.stderr]).toEqual([status, '', expect.stringMatching(cause)]);
    }
    expect([existsSync(board.at('ran')), readFileSync(board.at('known_hosts'), 'utf8')]).toEqual([false, known]);
  });

  test('copies itself to a board with another version, only if asked, and whole or not at all', async (context) => {
    const board = await startBoard(context);
    board.script('bin/clgauge', '[ "$1" = --version ] && echo 0.0.9 || exit 2');
    const env = { ...board.env, HOME: board.at('laptop'), CLGAUGE_TARBALLS: board.at('laptop') };
    const remote = (...words: string[]) => cli(['devices', '--remote', 'board', ...words], env);
    const copies = board.at('home/.local/share/clgauge');

    writeFileSync(board.at('noise.tar.gz'), randomBytes(3e6));
    const damaged = await remote('--tarball', board.at('noise.tar.gz'));
    expect([damaged.status, damaged.stderr]).toEqual([3, expect.stringMatching(/Cannot copy.*gzip/)]);
    expect(readdirSync(copies)).toEqual([]);

    const built = await buildTestTarball(board.at('laptop'));
    symlinkSync(built, built.replace('-TEST-ONLY', ''));
    const unasked = await remote();
    expect([unasked.status, unasked.stderr]).toEqual([
      3,
      expect.stringMatching(/has only \S+: 0\.0\.9\. Add --install/),
    ]);
    const agreed = inTerminal('"$CLGAUGE" devices --remote board', env);
    await agreed.answer(/Copy .*\? .*\[y\/N\] $/, 'y');
    expect(await agreed.done).toMatchObject({ status: 0, stdout: expect.stringMatching(/100%[^]*Portable/) });
    expect(readdirSync(copies)).toEqual([VERSION]);
    expect(await remote()).toMatchObject({ status: 0, stderr: expect.not.stringContaining('Copying') });
  });

  test("puts ssh's and sudo's questions on the terminal, shows no secret, and takes Ctrl-C and Ctrl-D for no", async (context) => {
    const board = await startBoard(context, { CLGAUGE_BOARD_SUDO: '1' });
    const set = 'exec "$CLGAUGE" governor set performance --remote';
    const [interrupted, declined] = [inTerminal(`${set} board`, board.env), inTerminal(`${set} board`, board.env)];
    await Promise.all([
      interrupted.answer(/Password for admin: $/, '\x03'),
      declined.answer(/Password for admin: $/, '\x04'),
    ]);
    expect((await interrupted.done).status).toBe(130);
    expect(await declined.done).toMatchObject({
      status: 3,
      stdout: expect.stringMatching(/no password was provided[^]*by hand/),
    });
    expect(board.changes()).toEqual({});

    const run = inTerminal(`${set} new`, board.env);
    await run.answer(/fingerprint is SHA256[^]*\[y\/N\] $/, 'yes');
    await run.answer(/passphrase for key.*: $/, PASSPHRASE);
    await run.answer(/needs root on new.*Password for admin: $/, 'mistyped');
    await run.answer(/not accepted\.\s+Password for admin: $/, PASSWORD);
    const { status, stdout } = await run.done;
    expect([status, Object.values(board.changes())], stdout).toEqual([0, expect.arrayContaining(['performance'])]);
    for (const secret of [PASSPHRASE, 'mistyped', PASSWORD]) expect(stdout).not.toContain(secret);
    await until(() => expect(readdirSync(board.at('tmp'))).toEqual([]));
  });
});
