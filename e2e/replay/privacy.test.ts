// A capture's data, source and argument values leave a session only where they are asked for.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadCapture } from '~/engine/session-file/capture';
import { readSession } from '~/engine/session-file/read';
import { EXPORT_FORMATS } from '~/outputs/list';
import { cli } from '../support/cli';
import { FrameBuilder, int, writeCapturedSession } from '../support/frames';
import { useFolder } from '../support/use-board';

/** These bytes do not compress, so a file that holds them shows them. */
const DATA = createHash('sha512').update('a private picture').digest();
const [SOURCE, VALUE] = ['private_formula', int(0x5ec7e7aa)];

async function useSession() {
  const frame = new FrameBuilder();
  const buffer = frame.buffer(DATA);
  const kernel = frame.kernel(frame.program(`kernel void k(global int *${SOURCE}, int n) {}`), 'k');
  frame.launch(kernel, [frame.arg(buffer), VALUE], { global: [16] });
  frame.omissions.push({ call: null, what: 'a wait for a semaphore' });
  const [folder, capture] = [useFolder(), frame.build()];
  await writeCapturedSession(join(folder, 'a.clgauge'), capture);
  const report = async (name, ...options) => {
    const run = await cli(['report', join(folder, 'a.clgauge'), '-o', join(folder, name), ...options]);
    expect(run.status, run.stderr).toBe(0);
    return { ...run, path: join(folder, name), bytes: readFileSync(join(folder, name)) };
  };
  return { capture, report };
}

function expectNothingPrivate(bytes) {
  const forms = [DATA, DATA.toString('hex'), DATA.toString('base64').slice(0, 40), SOURCE, VALUE.hex, 'capture.json'];
  expect(forms.filter((form) => bytes.includes(form))).toEqual([]);
}

test('no export has any, even with --identify, and the report says what was captured', async () => {
  const { report } = await useSession();
  const names = ['text', ...EXPORT_FORMATS.map(({ name }) => name)];
  const runs = await Promise.all(names.map((name) => report(name, '--format', name, '--identify')));
  for (const { bytes } of runs) expectNothingPrivate(bytes);
  expect(runs[0].bytes.toString().replace(/\s+/g, ' ')).toMatch(
    /Frame 5 was captured, with 1 command, 1 kernel and \d+ B of data\. A replay leaves out a wait for a semaphore\. "clgauge replay FILE"/,
  );
});

test('an anonymous copy has none, and says so', async () => {
  const { bytes, path, stderr } = await (await useSession()).report('b.clgauge', '--anonymous');
  expectNothingPrivate(bytes);
  expect(stderr).toContain('The captured frame is left out');
  await expect(loadCapture(await readSession(path))).rejects.toThrow('no captured frame: this copy leaves it out');
});

test.each([[['--anonymous', '--with-capture']], [['--frame-kernel', 'blur']]])(
  'a copy with %j keeps all, and says so',
  async (options) => {
    const { capture, report } = await useSession();
    const { bytes, path, stderr } = await report('b.clgauge', ...options);
    expect([bytes.includes(DATA), stderr]).toEqual([true, expect.stringContaining('holds the captured frame')]);
    expect((await loadCapture(await readSession(path))).frame).toEqual(capture.frame);
  },
);
