import { expect, test } from 'vitest';
import { judged } from '~/e2e/support/judged';
import { TraceBuilder } from '~/e2e/support/traces';
import { largestParts } from '~/features/advice/analysis/largest-parts';
import { traceAnswer } from './answer';

test("a long kernel in every tenth frame is not given the ordinary frame's compute", () => {
  const program = new TraceBuilder();
  const [usual, rare, buffer] = [program.kernel('usual'), program.kernel('rare'), program.buffer(2 ** 20)];
  for (let frame = 0; frame < 60; frame++) {
    program.transfer('Write', buffer, 50e3);
    program.launch(usual, 2e6);
    if (frame % 10 === 9) program.launch(rare, 200e6);
    program.transfer('Read', buffer, 50e3);
  }
  const { trace, finding } = judged(['hot-kernel'], program);
  expect(traceAnswer(trace)).toMatch(/60 frames: \d+% is compute in kernel usual\./);
  expect(finding.verdict).toMatch(/^Kernel usual takes 2 ms/);
  expect(largestParts(trace)[0].kernels.map(({ kernel }) => kernel)).toEqual(['usual']);
});
