import { expect, test } from 'vitest';
import { ordered } from './order';

const PARTS_NS = { host: 5, allocate: 11, transfer: 2, launch: 2, compute: 80 };
const saving = (savingKind) => (rule, ns, parts) => ({ rule, savingKind, savingNsPerFrame: ns, parts });
const [estimate, bound] = [saving('estimate'), saving('bound')];
const hot = { rule: 'hot', aboutNs: 80, parts: ['compute'], describes: true };
const order = (...findings) => ordered(findings, PARTS_NS).map(({ rule }) => rule);

test('what accounts for most of the frame leads, with a saving or without', () => {
  const others = [{ rule: 'leak' }, bound('bound', 11, ['allocate']), estimate('estimate', 4, ['host'])];
  expect(order(...others, { rule: 'caveat' }, hot)).toEqual(['hot', 'bound', 'estimate', 'leak', 'caveat']);
});

test('a fix leads over a description of the same time, unless it is about little of it', () => {
  expect(order(hot, estimate('fix', 30, ['compute']))).toEqual(['fix', 'hot']);
  expect(order(hot, estimate('fix', 10, ['compute']))).toEqual(['hot', 'fix']);
  expect(order(hot, estimate('fix', 30, ['allocate', 'launch', 'compute']))).toEqual(['hot', 'fix']);
  expect(order(hot, { rule: 'cause', aboutNs: 50, parts: ['compute'] })).toEqual(['cause', 'hot']);
  expect(order(hot, bound('cause', 30, ['compute']))).toEqual(['hot', 'cause']);
  expect(order(bound('bound', 70, ['compute']), estimate('fix', 30, ['compute']))).toEqual(['fix', 'bound']);
});

test('a description is left out if a cause names its kernel and covers its time', () => {
  const cause = (aboutNs) => ({ rule: 'cause', kernel: 'blur', aboutNs, parts: ['compute'] });
  expect(order({ ...hot, kernel: 'blur' }, cause(80))).toEqual(['cause']);
  expect(order({ ...hot, kernel: 'blur' }, cause(50))).toEqual(['cause', 'hot']);
  expect(order({ ...hot, kernel: 'edge' }, cause(80))).toEqual(['cause', 'hot']);
});

test('the first estimate is the largest', () => {
  const all = [hot, estimate('same', 25, ['compute']), estimate('larger', 26, ['allocate', 'host'])];
  expect(order(...all)).toEqual(['larger', 'same', 'hot']);
});
