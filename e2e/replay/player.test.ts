// Variants of a frame, as tuning plays them.
import { dirname } from 'node:path';
import { median } from 'simple-statistics';
import { expect, onTestFinished, test, vi } from 'vitest';
import { childLink } from '~/engine/host/child';
import { Engine } from '~/engine/host/client';
import { withPlayer } from '~/features/replay/measure/player';
import { CLI } from '../support/cli';
import { pocl } from '../support/drivers';
import { FrameBuilder, int } from '../support/frames';
import { ramp } from './every-step';

const SOURCE = `kernel void put(global float *out, int far, float value) { out[get_global_id(0) + ((long)far << 30)] = value; }
kernel void once(global int *runs) { if (runs[0]++ > 0) runs[1L << 46] = 1; }`;

const float = (value) => ({ kind: 'value', hex: Buffer.from(Float32Array.of(value).buffer).toString('hex') });

async function play(capture, use) {
  for (const [name, value] of Object.entries(pocl())) vi.stubEnv(name, value);
  const engine = new Engine(childLink(dirname(CLI)));
  onTestFinished(() => engine.close());
  const { devices, library, environment } = await engine.call('survey', null);
  const setup = { capture, device: devices[0], access: { library, environment }, governor: null };
  return withPlayer(engine, setup, (player) => use(player, player.variant(capture.frame)));
}

test('a variant is checked against another, and its crash costs only itself', async () => {
  const frame = new FrameBuilder();
  const out = frame.buffer(256);
  const kernel = frame.kernel(frame.program(SOURCE), 'put');
  frame.launch(kernel, [frame.arg(out), int(0), float(2)], { global: [64] });
  frame.holds(out, new Float32Array(64).fill(2));
  frame.read(out);
  await play(frame.build(), async (player, base) => {
    const [launch, read] = base.frame.steps;
    const changed = (change) => player.variant({ ...base.frame, steps: [{ ...launch, ...change }, read] });
    const withArgs = (...rest) => changed({ args: [frame.arg(out), ...rest] });
    expect(await player.check(withArgs(int(0), float(2.5)), base)).toMatchObject({
      verdict: 'different',
      mismatches: [{ step: 1, difference: { float: { largest: 0.5, scale: 2 } } }],
    });
    // It must not pass on what the variant before it left in their shared buffer.
    expect(await player.check(base)).toMatchObject({ verdict: 'identical' });
    expect(await player.check(player.variant({ ...base.frame, steps: [read] }), base)).toMatchObject({
      verdict: 'different',
    });
    expect(await player.check(changed({ local: [2 ** 20] }), base)).toMatchObject({ refused: 'unsupported' });
    expect(await player.check(withArgs(int(2 ** 16), float(2)), base)).toMatchObject({ refused: 'failed' });
    expect(await player.check(changed({}), base)).toMatchObject({ verdict: 'identical' });
    expect(await player.bytes(base, out, { before: 0 })).toEqual(new Uint8Array(256));
    expect(new Float32Array((await player.bytes(base, out, { after: 0 })).buffer)).toEqual(
      new Float32Array(64).fill(2),
    );
  });
});

test('every timed frame and launch starts from the captured data', async () => {
  const frame = new FrameBuilder();
  // This kernel crashes on what it leaves.
  frame.launch(frame.kernel(frame.program(SOURCE), 'once'), [frame.arg(frame.buffer(Int32Array.of(0)))], {
    global: [1],
  });
  frame.finish();
  await play(frame.build(), async (player, base) => {
    expect(await player.time(base)).toHaveProperty('frameNs');
    expect(await player.timeLaunch(base, 0)).toHaveProperty('launchNs');
    expect(await player.timeLaunch(base, 0, { launch: { local: [1] } })).toHaveProperty('launchNs');
  });
});

test('a frame takes over the buffer, the event and the mapping that the one before left', async () => {
  const frame = new FrameBuilder();
  const [old, fresh, shown] = [frame.buffer(ramp(1)), frame.buffer(256), frame.buffer(256)];
  const earlier = [frame.map(shown, 2), frame.addOne(old)];
  frame.begin();
  frame.unmap(earlier[0], ramp(2));
  frame.step({ kind: 'create', object: fresh });
  frame.copy(old, fresh);
  frame.step({ kind: 'release', object: old });
  frame.host(2e6);
  frame.step({ kind: 'wait', waitsFor: [earlier[1]] });
  frame.map(shown, 2, { blocking: false });
  frame.addOne(fresh);
  await play(frame.build({ results: [fresh] }), async (player, base) => {
    expect(median((await player.time(base)).frameNs)).toBeGreaterThan(1.9e6);
    expect(await player.check(base)).toEqual({ verdict: 'identical', outputs: 1, mismatches: [] });
  });
});
