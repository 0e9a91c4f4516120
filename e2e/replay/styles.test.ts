// Frames that reach into one another, or that wait outside OpenCL, replay with the output that they had.
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { captureChecksum, loadCapture } from '~/engine/session-file/capture';
import { readSession } from '~/engine/session-file/read';
import { ZipReader } from '~/engine/session-file/zip';
import { cli } from '../support/cli';
import { pocl } from '../support/drivers';
import { FrameBuilder, writeCapturedSession } from '../support/frames';
import { useFolder } from '../support/use-board';
import { CACHE, program, traced } from '../trace/support';

async function replayed(file) {
  const { status, stdout, stderr } = await cli(['replay', file, '--json', '--seconds', '0.1'], {
    ...pocl(),
    XDG_CACHE_HOME: CACHE,
  });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout).replay;
}

test.each([
  ['pipeline', 20, ['flush', 'launch', 'read', 'wait', 'write']],
  ['polls', 20, ['flush', 'launch', 'read', 'write']],
  ['callback', 20, ['flush', 'launch', 'read', 'write']],
  ['open_map', 20, ['launch', 'map', 'read', 'unmap']],
  ['no_map', 20, ['launch', 'read']],
  ['no_map', 1, ['create', 'finish', 'launch', 'read']],
])('%s, over %i frames', async (style, frames, kinds) => {
  const { file, trace } = await traced(['--capture'], [program('../replay/programs/styles'), style, String(frames)]);
  expect(trace.capture).toMatchObject({ state: 'captured', launches: 1, omissions: [] });
  const { frame } = await loadCapture(await readSession(file));
  expect(frame.steps.slice(frame.firstStep).map(({ kind }) => kind)).toEqual(expect.arrayContaining(kinds));
  expect((await replayed(file)).output).toBe('identical');
});

test('a frame of everything.c that was captured on an emulated arm64 machine replays here', async () => {
  // The zip has only a session's two entries for its capture, so that it outlasts changes to the rest of the format.
  const path = join(__dirname, 'arm64-capture.zip');
  const zip = await open(path);
  const checksum = captureChecksum(await ZipReader.open(zip));
  await zip.close();
  const file = join(useFolder(), 'arm64.clgauge');
  await writeCapturedSession(file, await loadCapture({ session: {}, captureFile: { path, checksum } }));
  expect(await replayed(file)).toMatchObject({ output: 'identical', outputs: 6, omissions: [] });
});

test("a 32-bit program's null buffers are null here too", async () => {
  const frame = new FrameBuilder();
  const source = 'kernel void k(global int *out, global int *a, global int *b) { *out = 1 + !a + !b; }';
  const out = frame.buffer(4);
  const args = [frame.arg(out), { kind: 'value', hex: '00000000' }, { kind: 'local', bytes: 4 }];
  frame.launch(frame.kernel(frame.program(source), 'k'), args, { global: [1] });
  frame.holds(out, Int32Array.of(3));
  frame.read(out);
  const file = join(useFolder(), 'armhf.clgauge');
  await writeCapturedSession(file, frame.build());
  expect((await replayed(file)).output).toBe('identical');
});
