import { expect, test } from 'vitest';
import { makeSession } from '~/e2e/support/sessions';
import { makeTrace } from '~/e2e/support/traces';
import { experimentsBehind, groupsOf, shortVerdict, withShortNames } from './brief';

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

test('a very long kernel name is cut, unless it would then read as another', () => {
  const names = ['conv_a', 'conv_b', 'same'].map((start) => `${start}_${'x'.repeat(40)}_end`);
  names.push(names[2].replace(/x{30}/, (run) => `${run.slice(1)}y`));
  const session = { trace: { kernels: names.map((name) => ({ name })) } };
  expect(withShortNames(`Kernel ${names[0]}.`, session)).toBe('Kernel conv_a_xxxxxxxxxxxxxxxx…xxxx_end.');
  expect(withShortNames(names[2], session)).toBe(names[2]);
  expect(withShortNames('OPENCV_OPENCL_HOST_PTR_BUFFERPOOL_LIMIT=8MB', session)).not.toContain('…');
});
