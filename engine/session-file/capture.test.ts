import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { makeFrame, writeCapturedSession } from '~/e2e/support/frames';
import { loadCapture } from './capture';
import { readSession } from './read';

const folder = mkdtempSync(join(tmpdir(), 'capture-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('a capture comes back as it was saved, and only when it is asked for', async () => {
  const [path, capture] = [join(folder, 'a.clgauge'), makeFrame()];
  await writeCapturedSession(path, capture);
  const recording = await readSession(path);
  expect(recording.capture).toBeUndefined();
  const { frame, contents } = await loadCapture(recording);
  expect(frame).toEqual(capture.frame);
  expect([...contents].map(([hash, bytes]) => [hash, Uint8Array.from(bytes)])).toEqual([...capture.contents]);
});
