import { expect, test } from 'vitest';
import { RULES } from './list';
import { ruleTitle } from './titles';

test('every rule has a title in plain words', () => {
  expect(RULES.filter(({ name }) => !/^[A-Z]/.test(ruleTitle(name))).map(({ name }) => name)).toEqual([]);
});
