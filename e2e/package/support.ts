import AdmZip from 'adm-zip';
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';

export const shell = (script: string, cwd: string) => execFileSync('sh', ['-ec', script], { cwd, encoding: 'utf8' });

/** Stands in for the sites of Electron and Node. It serves the files given, by name, and lists what it was asked for. */
export async function useMirror(files: Record<string, Buffer | 'stall'> = {}) {
  const asked: string[] = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const file = files[basename(url)];
    if (file === 'stall') response.write('a start');
    else response.writeHead(file ? 200 : 404).end(file);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const site = `http://127.0.0.1:${server.address().port}`;
  vi.stubEnv('ELECTRON_MIRROR', `${site}/electron/`);
  vi.stubEnv('NODEJS_ORG_MIRROR', `${site}/node`);
  return { asked, files };
}

/** Has this `clgauge` measure, and trace an example, with nothing on its PATH but a few base tools and those named. */
export async function expectToWork(clgauge: string, programs: string[]) {
  const cwd = useFolder();
  mkdirSync(join(cwd, 'bin'));
  // PoCL links each kernel with ld.
  for (const name of ['readlink', 'sed', 'grep', 'head', 'base64', 'sh', 'ld', ...programs]) {
    symlinkSync(shell(`command -v ${name}`, cwd).trim(), join(cwd, 'bin', name));
  }
  const env = { ...process.env, ...pocl(), PATH: join(cwd, 'bin'), CC: undefined };
  const run = (args: string) => {
    const { status, stdout, stderr } = spawnSync(clgauge, args.split(' '), { cwd, env, encoding: 'utf8' });
    expect(status, stderr).toBe(0);
    return stdout;
  };
  const { results } = JSON.parse(run('run transfer --variants copy --sizes 4K --quick --json'));
  expect(results.find(({ metric }) => metric === 'to-device').medianNs).toBeGreaterThan(0);
  run('trace --no-advice -o trace.clgauge --example tiny_launches -- fixed 6');
  expect(run('markers c') + run('markers python')).toMatch(/void clgauge_frame\(void\)[^]*\ndef frame\(\)/);
  const { session } = await readSession(join(cwd, 'trace.clgauge'));
  expect(session.trace).toMatchObject({ complete: true, frames: { count: 6 } });
}

/** Laid out as Electron's own zip is, around the program given. */
export function electronZip(program: Buffer): Buffer {
  const zip = new AdmZip();
  for (const name of ['electron', 'chrome-sandbox']) zip.addFile(name, program, '', 0o755);
  const rest = [
    'LICENSE',
    'LICENSES.chromium.html',
    'locales/de.pak',
    'locales/en-US.pak',
    'resources/default_app.asar',
  ];
  for (const name of rest) zip.addFile(name, Buffer.from(name), '', 0o644);
  return zip.toBuffer();
}

export const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
