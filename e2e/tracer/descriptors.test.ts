import { expect, test } from 'vitest';
import { compile, trace } from './support';

test('the tracer opens no file while the program has closed a standard descriptor, which it would take', () => {
  const program = compile('marks.c', 'descriptors');
  const qualityWith = (redirection) => trace(['sh', '-c', `exec "$0" ${redirection}`, program]).header.scheduling;
  expect(['', '<&-', '>&-', '2>&-'].map(qualityWith)).toEqual(['exact', 'no-delays', 'no-delays', 'no-delays']);
});
