import { expect, test } from 'vitest';
import { shownIn } from '~/core/report/blocks';
import { rowTexts } from '~/core/report/table';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { traceBlocks } from '.';

/** A loop of 300 frames, one of which also asks about its device. */
function blocksFor(reader, header = {}) {
  const p = new TraceBuilder();
  const kernel = p.kernel('blur');
  for (let frame = 0; frame < 300; frame++) {
    p.launch(kernel, 1e6);
    if (frame === 150) p.call('clGetDeviceInfo', 1000);
    p.finish();
  }
  const { trace } = makeTrace(p.build(header));
  return shownIn(reader.output, traceBlocks({ trace, settings: { budgetNs: 16e6 } }, reader));
}

function cellOf(blocks, name, title) {
  const table = blocks.find(({ label }) => label === 'Calls');
  return rowTexts(table).find(([call]) => call === name)[table.columns.findIndex((each) => each.title === title)];
}

test.each(['text', 'window'])('a rare call does not read as one that the loop never makes, in %s', (output) => {
  const blocks = blocksFor({ output });
  expect(cellOf(blocks, 'clGetDeviceInfo', 'Calls/frame')).toBe('<0.01');
  expect(cellOf(blocks, 'clCreateKernel', 'Calls/frame')).toBe('0');
});

test("the tracer's cost in a window of a program is a share of the recording", () => {
  const { facts } = blocksFor({ output: 'text' }, { window: { delayNs: 5e9 } }).find(({ kind }) => kind === 'facts');
  expect(Object.fromEntries(facts).Tracer).toContain('of the recording');
});

test('the window shows the table that is picked, and falls back from one that the trace lacks', () => {
  const shown = (choice) =>
    blocksFor({ output: 'window', choices: { 'trace-table': choice } }).flatMap(({ label }) => label ?? []);
  expect(shown('kernels')).toEqual(['Kernels', 'Kernel resources']);
  expect(shown('failures')).toEqual(['Calls']);
});
