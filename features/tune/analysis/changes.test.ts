import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkFrame } from '~/core/session/captured/check';
import { FrameBuilder } from '~/e2e/support/frames';
import { definesIn } from '~/features/kernel/analysis/build-options';
import { flatten, preprocess } from '~/features/kernel/analysis/preprocess';
import { candidates, sizingFor } from './candidates';
import { resized, withLaunches } from './changes';
import { codeOf, guardedSource, withDefines } from './code';
import { timedLaunches } from './targets';

const LIMITS = { maxItems: 256, maxSides: [256, 256, 256], required: null, freeLocalBytes: 2 ** 15 };
const tokensOf = (source) =>
  preprocess(
    flatten(source, () => null),
    {},
    new Set(),
  );

/** A frame that launches one kernel at each of these global sizes. */
function settingOf(body: string, globals: number[][]) {
  const source = `kernel void k(global int *v, int n) { ${body} }`;
  const builder = new FrameBuilder();
  const [buffer, kernel] = [builder.buffer(64), builder.kernel(builder.program(source, ''), 'k')];
  for (const global of globals) builder.launch(kernel, [builder.arg(buffer)], { global });
  builder.read(buffer);
  const { frame } = builder.build();
  const steps = frame.steps.flatMap(({ kind }, at) => (kind === 'launch' ? at : []));
  const target = { steps, largest: frame.steps[steps[0]], launch: { workSizes: new Set(globals.map(String)).size } };
  return { target, frame, code: codeOf(tokensOf(source), 'k'), limits: LIMITS };
}

test.each([
  ['rounded', 'int i = get_global_id(0); if (i < n) v[i]++;', [[1009]]],
  ['guarded', 'v[get_global_id(0)]++;', [[1009]]],
  ['split', 'v[get_global_id(0)]++;', [[1009], [503]]],
  ['same', 'v[get_global_id(0)]++;', [[1024], [512]]],
  [null, 'v[get_global_id(0)] = get_global_size(0);', [[1009]]],
  [null, 'v[get_global_id(0)]++; barrier(CLK_GLOBAL_MEM_FENCE);', [[1009]]],
  [null, 'v[get_global_id(0) - get_global_offset(0)]++;', [[1009], [503]]],
])('a local size of 64 fits as %s: %s', (fit, body, globals) => {
  const { sizing, reason } = sizingFor([64], settingOf(body, globals));
  expect(reason ? null : sizing.fit).toBe(fit);
});

test('the driver’s choice comes first, then groups of a usual size, and other global sizes only for a loop', () => {
  const plain = candidates(settingOf('v[get_global_id(0)]++;', [[1920, 1080]]));
  expect(plain.slice(0, 2).map(({ local }) => local)).toEqual([null, [32, 8]]);
  expect(plain.some(({ fit }) => fit === 'given')).toBe(false);
  const loop = 'for (int i = get_global_id(0); i < n; i += get_global_size(0)) v[i]++;';
  expect(candidates(settingOf(loop, [[2 ** 20]])).some(({ fit }) => fit === 'given')).toBe(true);
});

test('a split launch has each work-item once, and leaves a sound frame', () => {
  const side = fc.integer({ min: 1, max: 5000 });
  fc.assert(
    fc.property(side, side, fc.nat(100), (items, group, start) => {
      const { frame, target } = settingOf('', [[items]]);
      const sizing = { local: [group], global: [items], fit: 'split' };
      const parts = resized({ ...target.largest, offset: [start] }, sizing);
      const end = parts.reduce((next, { offset, global, local }) => {
        expect([offset[0], global[0] % (local?.[0] ?? 1)]).toEqual([next, 0]);
        return next + global[0];
      }, start);
      expect(end).toBe(start + items);
      checkFrame(withLaunches(frame, new Set([target.largest.call]), () => parts));
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('the timed launches stand for all the work-items', () => {
  const globals = [[4096], [2048], [1024], [512], [256], [128]];
  const { target, frame } = settingOf('', globals);
  const timed = timedLaunches(target, frame);
  expect(timed.length).toBeLessThanOrEqual(3);
  expect(timed.reduce((sum, { step, weight }) => sum + weight * frame.steps[step].global[0], 0)).toBeCloseTo(8064 / 6);
});

test('a guard goes into the kernel’s definition alone, and a -D value replaces the captured one', () => {
  const source = 'kernel void k(global int *v); void f() {} kernel void k(global int *v) { v[0] = 1; }';
  expect(guardedSource(tokensOf(source), 'k', 'X').match(/.{4}if \(X\)/g)).toEqual([') { if (X)']);
  expect(definesIn('-D F=DIG(1)DIG(2) -DG="a b" -D H=1<<2')).toEqual({ F: 'DIG(1)DIG(2)', G: 'a b', H: '1<<2' });
  expect(withDefines('-D TILE=4 -DTILES=2 -w', { TILE: '8' })).toBe('-DTILES=2 -w -DTILE=8');
});
