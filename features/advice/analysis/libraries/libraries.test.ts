import { expect, test } from 'vitest';
import { makeSession } from '~/e2e/support/sessions';
import { makeTrace } from '~/e2e/support/traces';
import { withVariable } from '~/features/trace/analysis/relaunch';
import { advise } from '../advise';
import { RULES } from '../list';
import { advice } from '../rule';
import { ANY_LIBRARY, TECHNIQUES } from './any';
import { LIBRARIES } from './apply';

const MIB = 2 ** 20;
const { trace } = makeTrace();
const OWN = { module: 'app', function: 'main', file: 'app.cpp', shortFile: 'app.cpp', line: 9, address: null };

/** Call 0 is made at the site, and call 1 by the user's own code. */
function said(site, judgements, inWindow = false) {
  const sites = [site, {}].map((more, call) => ({
    calls: [call],
    site: { ...OWN, library: null, entry: null, callers: [], ...more },
  }));
  const frames = { ...trace.frames, medianNs: 10e6, busyNs: 10e6 };
  const rules = Object.entries(judgements).map(([name, judgement]) => ({ name, judge: () => judgement }));
  return advise(makeSession({ trace: { ...trace, frames, sites } }), rules, inWindow);
}

const draft = (more = {}, call = 0, ns = 4e6) => ({
  ...{ verdict: 'EDIT the call.', fault: 'It is slow', before: 'EDIT();', after: 'EDIT(1);' },
  evidence: [{ text: 'It takes long.', call }, advice('EDIT it so.')],
  ...{ savingNsPerFrame: ns, savingKind: 'estimate', savingRangeNs: [ns / 2, 1.25 * ns] },
  next: { to: 'workbench', kernel: 0, call },
  ...more,
});
const first = (site, rule, more?) => said(site, { [rule]: draft(more) }).findings[0];

test("ffmpeg's remedy says which of several kernels it is for", () => {
  const { verdict } = first({ library: 'ffmpeg' }, 'hot-kernel', { kernel: 'sobel_global' });
  expect(verdict).toContain('sobel_global is part of the edge filter');
});

test('remedies are only for rules that exist', () => {
  const tables = LIBRARIES.flatMap(({ remedies, wrappers }) => [remedies, wrappers?.remedies, wrappers?.samples]);
  const names = [...TECHNIQUES, ...[ANY_LIBRARY, ...tables].flatMap((table) => Object.keys(table ?? {}))];
  expect(RULES.map(({ name }) => name)).toEqual(expect.arrayContaining(names));
});

test.each(['OpenCV', 'PyOpenCL', 'ffmpeg', 'CLBlast', 'libother'])('no rule says to edit a call in %s', (library) => {
  for (const { name } of [...RULES, { name: 'new-rule' }]) {
    if (library === 'CLBlast' && ['never-waits', 'late-result'].includes(name)) continue;
    const { findings, checked } = said({ library, entry: 'blur' }, { [name]: draft({ kernel: 'transpose' }) });
    expect(JSON.stringify([findings, checked]), name).not.toMatch(/EDIT|workbench|undefined|rule failed/);
    expect(findings.length + checked.length).toBe(1);
  }
});

test("the user's own call keeps its advice, and the report has none of the working fields", () => {
  const finding = first({}, 'reuse-buffers', { traced: { bytes: 1 } });
  expect(finding).toMatchObject({ verdict: 'EDIT the call.', after: 'EDIT(1);' });
  expect(JSON.stringify(finding)).not.toMatch(/fault|traced|isAdvice/);
});

test('a remedy that is one variable can be tried from the window, in place of its earlier value', () => {
  const nextOf = (inWindow) => said({ library: 'OpenCV' }, { 'reuse-buffers': draft() }, inWindow).findings[0].next;
  const variable = 'OPENCV_OPENCL_BUFFERPOOL_LIMIT=8MB';
  expect([nextOf(false), nextOf(true)]).toEqual([undefined, { to: 'trace-again', variable }]);
  const environment = ['OPENCV_OPENCL_BUFFERPOOL_LIMIT=0', 'A=b'];
  expect(withVariable({ command: ['app'], environment }, variable).environment).toEqual(['A=b', variable]);
});

test("OpenCV's pool is over eight times the largest buffer, and keeps the estimate", () => {
  const pool = (traced) => first({ library: 'OpenCV', entry: 'cv::add' }, 'reuse-buffers', { traced });
  expect(pool({ largestBytes: 32 * MIB, totalBytes: 64 * MIB })).toMatchObject({
    verdict: expect.stringMatching(/OPENCL_BUFFERPOOL_LIMIT=512MB.*to save 4 ms/),
    savingKind: 'estimate',
  });
  expect(pool({ largestBytes: MIB, totalBytes: 100 * MIB, flags: ['ALLOC_HOST_PTR'] }).verdict).toContain(
    'HOST_PTR_BUFFERPOOL_LIMIT=256MB',
  );
  expect(pool({ variant: 'wrapped' })).toMatchObject({ savingKind: 'bound', savingRangeNs: [0, 5e6] });
});

test('what the library decides has no saving, and follows a smaller fix', () => {
  const advised = said({ library: 'ffmpeg' }, { 'batch-launches': draft(), 'upload-once': draft({}, 1, 1e6) });
  expect(advised.findings.map(({ rule, savingNsPerFrame }) => [rule, savingNsPerFrame])).toEqual([
    ['upload-once', 1e6],
    ['batch-launches', undefined],
  ]);
  expect(advised.combinedSavingNsPerFrame).toBe(1e6);
});

test('behind another library, only a setting is offered', () => {
  expect(first({ library: 'OpenCV', through: 'viewer' }, 'reuse-buffers').verdict).toContain('BUFFERPOOL_LIMIT');
  const copy = { library: 'PyOpenCL', entry: 'enqueue_copy' };
  expect(first({ ...copy, through: 'silx' }, 'upload-once').verdict).toContain('hand it to silx once');
  expect(first(copy, 'upload-once').verdict).toBe('EDIT the call.');
});

test("a user's own kernel stays theirs in a library, and a binding keeps the advice without its C", () => {
  for (const site of [
    { library: 'ffmpeg' },
    { library: 'OpenCV', entry: 'cv::ocl::Kernel::run' },
    { library: 'cl3', through: 'opencl3' },
  ]) {
    const finding = first(site, 'hot-kernel', { kernel: 'mine' });
    expect([finding.verdict, finding.next.to, finding.after]).toEqual(['EDIT the call.', 'workbench', undefined]);
  }
});

test.each([
  ['CLBlastDgemm', 'reuse-buffers', 'CLBlastDGemmTempBufferSize gives, and call CLBlastDgemmWithTempBuffer'],
  ['CLBlastSgemm', 'fuse-kernels', 'CLBlastSgemmStridedBatched'],
  ['clblast::Gemm<float>', 'fuse-kernels', 'one GemmStridedBatched'],
  ['CLBlastSgemm', 'hot-kernel', 'clblast_tuner_xgemm_direct'],
])('%s gets its own remedy for %s', (entry, rule, words) => {
  const more = { kernel: 'XgemmDirectNN', traced: { variant: 'tiny' } };
  expect(first({ library: 'CLBlast', entry }, rule, more).verdict).toContain(words);
});
