import { afterEach, expect, test, vi } from 'vitest';
import { formatDate } from './date';

afterEach(() => vi.restoreAllMocks());

test.each([
  [0, '2026-12-31 22:41 UTC'],
  [-330, '2027-01-01 04:11 UTC+5:30'],
  [480, '2026-12-31 14:41 UTC-8'],
])('a date has one form, on a clock %i minutes behind', (behind, local) => {
  vi.spyOn(Date.prototype, 'getTimezoneOffset').mockReturnValue(behind);
  expect(formatDate('2026-12-31T22:41:59.000Z', 'local')).toBe(local);
  expect(formatDate('2026-12-31T22:41:59.000Z')).toBe('2026-12-31 22:41 UTC');
});

test('a damaged date does not throw', () => expect(formatDate('')).toBe('an unknown time'));
