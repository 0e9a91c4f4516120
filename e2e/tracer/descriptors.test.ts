import { expect, test } from 'vitest';
import { compile, trace } from './support';

test('the tracer takes no descriptor from the program while it reads its sleeps', () => {
  const { outcome, tables } = trace([compile('descriptors.c', 'descriptors')]);
  expect(outcome).toMatchObject({ status: 0, stdout: '0 surprises\n' });
  expect(tables.gaps.call.length).toBeGreaterThanOrEqual(300);
});

test('sleeps are read as well when the program has closed a standard descriptor', () => {
  const program = compile('marks.c', 'closed');
  const qualityWith = (redirection) => trace(['sh', '-c', `exec "$0" ${redirection}`, program]).header.scheduling;
  expect(['', '<&-', '>&-', '2>&-'].map(qualityWith)).toEqual(new Array(4).fill('exact'));
});
