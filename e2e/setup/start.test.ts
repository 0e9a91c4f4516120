import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ELECTRON, fakeMachine } from './fake-machine';

const INSTALL = 'apt-get install -q -y --no-install-recommends --no-remove';
const OPENCL = 'ocl-icd-libopencl1 pocl-opencl-icd';
const WITH_ELECTRON = { '.cache/electron/electron': ELECTRON };
/** A display that ssh forwards, which the set-up takes on trust. */
const DESKTOP = { DISPLAY: 'localhost:10' };

const called = ({ calls }, start) => calls.filter((call) => call.startsWith(start));

describe('privilege', () => {
  it('uses sudo once the user agrees, and then has nothing left to ask', async () => {
    const machine = fakeMachine();
    const first = await machine.run('start.mjs', { typed: 'y\n' });
    expect(called(first, 'sudo')).toEqual(['sudo apt-get update -q', `sudo ${INSTALL} ${OPENCL}`]);
    const second = await machine.run('start.mjs', { typed: 'y\n' });
    expect(second.calls.map((call) => call.split(' ')[0])).toEqual(['build', 'cli']);
  });

  it.each(['n\n', '\n', '\x04'])('takes %j for no, and goes on', async (typed) => {
    const result = await fakeMachine().run('start.mjs', { typed });
    expect(result.calls.map((call) => call.split(' ')[0])).toEqual(['npm', 'build', 'cli']);
    expect(result.output).toContain(`Still missing: ${OPENCL}`);
  });

  it('stops at Ctrl-C', async () => {
    const result = await fakeMachine().run('start.mjs', { typed: '\x03' });
    expect(result.calls.map((call) => call.split(' ')[0])).toEqual(['npm']);
  });

  it('prints the command where there is no terminal to ask on', async () => {
    const result = await fakeMachine().run('start.mjs');
    expect(result.output).toContain(`sudo ${INSTALL} ${OPENCL}`);
    expect(result.calls.map((call) => call.split(' ')[0])).toEqual(['npm', 'build', 'cli']);
  });

  it.runIf(process.getuid() === 0)('needs neither sudo nor the sandbox as root', async () => {
    const result = await fakeMachine(WITH_ELECTRON).run('start.mjs', { asRoot: true, env: DESKTOP });
    expect(called(result, 'sudo')).toEqual([]);
    expect(called(result, INSTALL)).toHaveLength(1);
    expect(called(result, 'electron')[0]).toContain(' --no-sandbox');
  });

  it("offers the sandbox's helper where AppArmor bars user namespaces", async () => {
    const machine = fakeMachine({
      ...WITH_ELECTRON,
      '.cache/electron/chrome-sandbox': '',
      'proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1\n',
    });
    const command = `sudo chmod 4755 ${machine.home}/.cache/electron/chrome-sandbox`;
    expect((await machine.run('start.mjs', { typed: 'y\n', env: DESKTOP })).calls).toContain(command);

    const refused = await machine.run('start.mjs', { typed: 'n\n', env: { ...DESKTOP, ELECTRON_STATUS: '133' } });
    expect(refused.output).toMatch(/sandbox cannot start.*chmod 4755/);
    expect(refused.calls.join()).not.toContain('--no-sandbox');
    expect(called(refused, 'cli run')).toHaveLength(1);
  });
});

describe('what is installed', () => {
  it.each([
    ['libssl3', 'libgtk-3-0 libnss3 libasound2 libgbm1 libxss1 fonts-dejavu-core'],
    ['libssl3t64', 'libgtk-3-0t64 libnss3 libasound2t64 libgbm1 libxss1 fonts-dejavu-core'],
  ])("Electron's libraries go by the names of a release with %s", async (installed, packages) => {
    const machine = fakeMachine({ ...WITH_ELECTRON, installed: `${installed}\n` });
    const result = await machine.run('start.mjs', { typed: 'y\n', env: DESKTOP });
    expect(result.calls).toContain(`sudo ${INSTALL} ${OPENCL} ${packages}`);
    expect(result.output).not.toContain('Still missing');
  });

  it.each([
    ['a loader alone', { 'libOpenCL.so.1': 'OCL_ICD_VENDORS' }, 'pocl-opencl-icd'],
    ['a driver alone', { 'vendors/mali.icd': 'libmali.so' }, 'ocl-icd-libopencl1'],
    ['a loader and a driver', { 'libOpenCL.so.1': 'OCL_ICD_VENDORS', 'vendors/mali.icd': 'libmali.so' }, undefined],
    ['libmali as libOpenCL', { 'libOpenCL.so.1': 'mali' }, undefined],
    ['libmali under its own name', { 'libmali.so.1': 'mali' }, undefined],
  ])('%s is completed, never replaced', async (_, files, packages) => {
    const machine = fakeMachine(files);
    const names = Object.keys(files).filter((name) => name.startsWith('lib'));
    machine.write('libraries', names.map((name) => `\t${name} (libc6) => ${machine.home}/${name}\n`).join(''));
    expect(/--no-remove (.*)/.exec((await machine.run('start.mjs')).output)?.[1]).toBe(packages);
  });

  it.each([
    ['exit 127', 'gcc libc6-dev opencl-c-headers'],
    ['echo _LINK_H', 'opencl-c-headers'],
  ])('a compiler that says "%s" is completed for the tracer and its examples', async (answer, packages) => {
    const { output } = await fakeMachine({ 'bin/cc': `#!/bin/sh\n${answer}` }).run('start.mjs');
    expect(output).toContain(`${INSTALL} ${OPENCL} ${packages}\n`);
  });

  it('npm packages are installed afresh, or brought up to date in place', async () => {
    const machine = fakeMachine({ 'node_modules/zod/package.json': '{"version":"1"}' });
    expect((await machine.run('start.mjs')).calls[0]).toMatch(/^npm install --no-save .*--ignore-scripts/);
    rmSync(join(machine.home, 'node_modules'), { recursive: true });
    expect((await machine.run('start.mjs')).calls[0]).toMatch(/^npm ci .*--ignore-scripts/);
  });

  it.each([
    ['bin/npm', '#!/bin/sh\nexit 1', 'npm could not install'],
    ['scripts/build.mjs', 'process.exit(1)', 'The build failed'],
    ['package.json', '{"engines":{"node":">=99.1"}}', 'Install Node 99.1 or later'],
  ])('it stops when %s says no', async (path, content, message) => {
    const result = await fakeMachine({ [path]: content }).run('start.mjs');
    expect(result).toMatchObject({ status: 1, output: expect.stringContaining(message) });
    expect(called(result, 'cli')).toEqual([]);
  });
});

describe('the window', () => {
  it('gets the arguments, plain Node for its engine, and the last word on the status', async () => {
    const machine = fakeMachine(WITH_ELECTRON);
    const env = { ...DESKTOP, ELECTRON_RUN_AS_NODE: '1', ELECTRON_STATUS: '2' };
    const result = await machine.run('start.mjs', { env, args: ['--engine', 'in-process', 'a.clgauge'] });
    expect(result.status).toBe(2);
    expect(result.calls.at(-1)).toBe(
      `electron ${machine.home} --engine in-process a.clgauge node=${process.execPath} as-node=`,
    );
  });

  it("runs on what Electron's own installer fetched", async () => {
    const installer = `const fs = require('fs');
      fs.mkdirSync(__dirname + '/dist');
      fs.writeFileSync(__dirname + '/dist/electron', ${JSON.stringify(ELECTRON)}, { mode: 0o755 });`;
    const result = await fakeMachine({ 'node_modules/electron/install.js': installer }).run('start.mjs', {
      env: DESKTOP,
    });
    expect(called(result, 'electron')).toHaveLength(1);
  });
});

describe('with no window', () => {
  it.each([
    ['no display', WITH_ELECTRON, {}, 'There is no display'],
    ['a dead display', WITH_ELECTRON, { DISPLAY: ':4321', ELECTRON_STATUS: '139' }, 'no server answers at :4321'],
    ['no Electron', {}, DESKTOP, 'Electron is not installed'],
    [
      'a wrong override',
      WITH_ELECTRON,
      { ...DESKTOP, ELECTRON_OVERRIDE_DIST_PATH: '/absent' },
      'no Electron in /absent',
    ],
    [
      'a missing library',
      { ...WITH_ELECTRON, 'bin/ldd': '#!/bin/sh\necho "libnss3.so => not found"' },
      { ...DESKTOP, ELECTRON_STATUS: '127' },
      'cannot start without libnss3.so',
    ],
  ])('%s leads to the quick suite, beside an earlier session', async (_, files, env, reason) => {
    const machine = fakeMachine({ ...files, 'quick-1.clgauge': 'earlier' });
    const { status, output, calls } = await machine.run('start.mjs', { env });
    expect(output).toContain(reason);
    expect(calls.at(-1)).toBe(`cli run --quick -o ${machine.home}/quick-2.clgauge`);
    expect(output).toContain(`The session is in ${machine.home}/quick-2.clgauge`);
    expect([status, machine.read('quick-1.clgauge')]).toEqual([0, 'earlier']);
  });

  it('claims no session when the run failed', async () => {
    const { status, output } = await fakeMachine({ 'dist/cli.js': 'process.exit(3)' }).run('start.mjs');
    expect(status).toBe(3);
    expect(output).not.toContain('The session is in');
  });

  it('shows a session that was named, and measures nothing', async () => {
    const result = await fakeMachine().run('start.mjs', { args: ['a.clgauge'] });
    expect(called(result, 'cli')).toEqual(['cli report a.clgauge']);
  });
});
