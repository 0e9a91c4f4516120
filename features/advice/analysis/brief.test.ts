import { expect, test } from 'vitest';
import { makeSession } from '~/e2e/support/sessions';
import { makeTrace } from '~/e2e/support/traces';
import { experimentsBehind, groupsOf, shortVerdict } from './brief';

test('three findings lead, and neither a caveat nor a second word on one kernel is among them', () => {
  const findings = [
    { rule: 'a', kernel: 'blur' },
    { rule: 'caveat', isCaveat: true },
    { rule: 'again', kernel: 'blur', describes: true },
    ...['b', 'c', 'd'].map((rule) => ({ rule })),
  ];
  const groups = groupsOf({ findings, checked: [{ rule: 'no' }, { rule: 'open', unjudged: true }] });
  expect(Object.entries(groups).map(([name, items]) => `${name}: ${items.map(({ rule }) => rule)}`)).toEqual([
    'leading: a,b,c',
    'more: again,d',
    'caveats: caveat',
    'undecided: open',
    'unhelpful: no',
  ]);
});

test('a verdict loses the saving that stands beside it, and never a condition', () => {
  const { trace } = makeTrace();
  const session = makeSession({ trace: { ...trace, frames: { ...trace.frames, busyNs: 10e6, paced: false } } });
  const short = (verdict, savingKind) => shortVerdict({ verdict, savingKind, savingNsPerFrame: 2e6 }, session);
  expect(short('Map it, to save 2 ms of the 10 ms frame (20%).', 'estimate')).toBe('Map it.');
  expect(short('Map it, to save at most 2 ms of the 10 ms frame (20%).', 'bound')).toBe('Map it.');
  const conditional = 'Map it, to save 2 ms of the 10 ms frame (20%), and nothing if it must copy.';
  expect(short(conditional, 'estimate')).toBe(conditional);
});

test('a doubt is measured again only by experiments that the run had', () => {
  const { settings, ...rest } = makeSession();
  const comparisons = [{ experiment: 'alloc', variant: 'default', metric: 'total', bytes: 64, savingNs: 1 }];
  const session = { ...rest, comparisons, settings: { ...settings, experiments: ['alloc', 'transfer'] } };
  const behind = ['mapping-wins', 'slow-clock', 'best-fill', 'leak'].map((rule) => experimentsBehind(rule, session));
  expect(behind).toEqual([['transfer'], ['alloc'], [], []]);
});
