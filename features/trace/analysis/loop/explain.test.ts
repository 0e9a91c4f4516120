import { expect, test } from 'vitest';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';

// OpenCV frees a kernel's temporaries as soon as it has ended, which may be before the next launch or after the read.
test.each([
  ['every other frame', (frame) => frame % 2 === 1],
  ['the first half of the frames', (frame) => frame < 15],
  ['runs of frames', (frame) => frame % 7 < 4],
])('memory that is released early in %s does not cut those in two', (_, isEarly) => {
  const program = new TraceBuilder();
  const [rows, columns, threshold] = ['rows', 'columns', 'threshold'].map((name) => program.kernel(name));
  const release = (buffers) => buffers.forEach((buffer) => program.release(buffer));
  for (let frame = 0; frame < 30; frame++) {
    const input = program.buffer(2 ** 20);
    program.transfer('Write', input, 1e5);
    const between = program.buffer(2 ** 20);
    program.transfer('Map', input, 1e4);
    program.enqueue('clEnqueueUnmapMemObject', input, 1e3, { queue: program.queue });
    const smooth = program.buffer(2 ** 20);
    program.launch(rows, 1e6);
    program.launch(columns, 3e6);
    if (isEarly(frame)) release([input, between]);
    const output = program.buffer(2 ** 20);
    program.launch(threshold, 1e5);
    program.transfer('Read', output, 1e5);
    release(isEarly(frame) ? [output] : [input, between, output]);
    program.host(2e7);
    release([smooth]);
  }
  expect(makeTrace(program.build()).trace.frames).toMatchObject({ count: 30, other: null });
});
