// Made-up programs with a loop, for testing how their frames are found.
import { analyseTrace } from '~/features/trace/analysis';
import { TraceBuilder } from './traces';

/** A program with two buffers and three kernels, and short ways to use them. */
export function start() {
  const p = new TraceBuilder();
  const [a, b, c] = ['a', 'b', 'c'].map((name) => p.kernel(name));
  const [input, output] = [p.buffer(65536), p.buffer(65536)];
  const write = (more = {}) => p.transfer('Write', input, 20_000, more);
  const read = (more = {}) => p.transfer('Read', output, 20_000, more);
  const run = (kernel, more = {}) => (p.launch(kernel, 30_000, more), p.finish());
  const starts = [];
  /** The main loop. Its host work follows each frame's calls. */
  const frames = (count, body) =>
    times(count, (frame) => {
      starts.push(p.nowNs);
      body(frame);
      p.host(100_000);
    });
  return { p, a, b, c, input, output, write, read, run, frames, starts };
}

export function times(count, body) {
  for (let at = 0; at < count; at++) body(at);
}

export const analyse = (p, frameKernel = null, frameLoop = undefined) =>
  analyseTrace(p.build(), { frameKernel, frameLoop });
