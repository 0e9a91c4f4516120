import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { hasDoubtfulFrames, revised } from './revise';

const ROOT = join(__dirname, '../../..');
const SOUND = join(ROOT, 'outputs/snapshots/sessions');

it('finds the frames that an earlier release missed, once', async () => {
  const saved = await readSession(join(ROOT, 'e2e/cases/opencv-first-run.clgauge'));
  expect(saved.session.trace.frames.loop).toBe('none');
  const { trace } = revised(saved).session;
  expect(trace.frames).toMatchObject({ loop: 'found', count: 300, warmUp: 1 });
  expect(trace.frames.worstNs).toBeLessThan(trace.startUp.buildNs / 10);
  expect(hasDoubtfulFrames(trace)).toBe(false);
});

it.each(readdirSync(SOUND))('leaves %s as it was saved', async (name) => {
  const saved = await readSession(join(SOUND, name));
  expect(revised(saved) === saved).toBe(true);
});
