import { expect, test } from 'vitest';
import { doctorAnswer, faultsOf, withoutRepeatedFixes } from './analysis';

const checks = ['ok', 'warning', 'problem', 'warning'].map((status, id) => ({ id, status }));

test('problems come first, and each kind keeps its order', () => {
  expect(faultsOf(checks).map(({ id }) => id)).toEqual([2, 1, 3]);
});

test('the answer counts what is wrong', () => {
  expect(doctorAnswer(checks, 'pi@rock')).toBe('pi@rock has 1 problem and 2 warnings.');
  expect(doctorAnswer(checks.slice(0, 1), 'This machine')).toBe('This machine is ready to measure.');
});

test('a command is given once', () => {
  const faults = [['install a'], ['install a'], ['install a', 'install b'], undefined].map((commands) => ({
    fix: 'Do:',
    commands,
  }));
  expect(withoutRepeatedFixes(faults)).toEqual([faults[0], { fix: 'See above.', commands: [] }, faults[2], faults[3]]);
});
