import { expect, test } from 'vitest';
import { makeSession } from '~/e2e/support/sessions';
import { makeTrace } from '~/e2e/support/traces';
import { advise } from './analysis/advise';
import { adviceBlocks } from './report';
import { blockText } from '~/outputs/text/blocks';

const { trace } = makeTrace();
const session = makeSession({
  trace: { ...trace, frames: { ...trace.frames, medianNs: 10e6, busyNs: 10e6 } },
  advice: { patterns: {}, failures: {}, benchmarkIds: {}, cpus: null, benchmarks: [], unmeasured: null, durationNs: 0 },
});
const textOf = (advice) =>
  adviceBlocks({ findings: [], checked: [], ...advice }, session)
    .map(blockText)
    .join('\n\n');
const finding = (savingKind, savingNsPerFrame, more = {}) => ({
  ...{ rule: 'rule', verdict: 'Do it.', evidence: [], sites: [], savingKind, savingNsPerFrame, ...more },
});

test('estimates, bounds, second figures and what was checked are told apart', () => {
  const alternative = { condition: 'if it must copy', saving: { ns: 1e6, lowNs: 5e5, highNs: 2e6 } };
  const text = textOf({
    findings: [
      finding('estimate', 3e6, { savingRangeNs: [2e6, 4e6], alternative, before: 'a();\n  b();', after: 'c();' }),
      finding('estimate', 1e6),
      finding('bound', 5e6),
    ],
    checked: [
      { rule: 'useless', reason: 'Too little.' },
      { rule: 'open', reason: 'No time.', unjudged: true },
    ],
    combinedSavingNsPerFrame: 4e6,
  });
  expect(text).toContain('4 ms of the 10 ms frame (40%)');
  expect(text).toContain(
    [
      '1. Do it. [rule]',
      '   Saves     3 ms a frame (2 ms to 4 ms), an estimate',
      '             If it must copy: 1 ms a frame (500 µs to 2 ms).',
      '   Before    a();',
      '               b();',
      '   After     c();',
    ].join('\n'),
  );
  expect(text).toContain('at most 5 ms a frame (a bound');
  expect(text).toMatch(/Cannot tell:\n {2}- open: No time.\n\nDoes not help here:\n {2}- useless: Too little./);
});

test('what cannot be told comes with the command that finds out', () => {
  const advice = { ...session.advice, benchmarks: [{ rounds: { a: {} } }], durationNs: 4e9 };
  const checked = [{ rule: 'open', reason: 'Too wide.', unjudged: true, cause: 'noise' }];
  const text = adviceBlocks({ findings: [], checked }, { ...session, advice }, 'my app.clgauge').map(blockText);
  expect(text.join('\n')).toMatch(/Too wide.\nTo find out, .*\n {2}clgauge advise 'my app.clgauge' --seconds 20$/);
});

test('with no fix there is no all-clear: the largest parts are named, with their kernels', () => {
  const partsNs = { host: 3e6, allocate: 0, transfer: 0.5e6, launch: 0.5e6, compute: 6e6 };
  const kernels = Object.entries({ tiny: 1e5, blur: 4.4e6, sum: 1.5e6 }).map(([label, waitedPerFrameNs]) => ({
    label,
    waitedPerFrameNs,
  }));
  const outlook = (estimates = [], notes = [], rules = []) => {
    const frames = { ...session.trace.frames, loop: 'found', partsNs, estimates };
    const traced = { ...session, trace: { ...trace, kernels, frames, notes } };
    return blockText(adviceBlocks(advise(traced, rules), traced)[0]).replace(/\s+/g, ' ');
  };
  const hot = { name: 'hot-kernel', judge: () => ({ verdict: 'Kernel blur takes 4.3 ms.', evidence: [] }) };
  expect(outlook([], [], [hot])).toMatch(/on the host \(30%\)\.$/);
  expect(outlook()).toBe(
    'Look first at where the frame goes: 6 ms in compute (60%) and 3 ms on the host (30%). Kernel blur takes 4.4 ms and sum 1.5 ms.',
  );
  expect(outlook([{ part: 'compute' }], [{ kind: 'shared-waits' }])).toContain('about 6 ms in compute (60%) and');
});

test("a program's names cannot drive the terminal", () => {
  const name = 'blur\x1b[2J\r';
  const site = { file: name, shortFile: name, line: 1, function: name, library: null, callers: [] };
  const more = { verdict: name, sites: [site], evidence: [{ text: name }], before: `${name};`, after: `${name};` };
  const text = textOf({ findings: [finding('bound', 1e6, more)], checked: [{ rule: 'rule', reason: name }] });
  expect(text.split('blur\\x1b[2J\\x0d')).toHaveLength(8);
});
