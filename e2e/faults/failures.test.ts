// A driver that fails costs one cell.
import { expect, test } from 'vitest';
import { cli, quickRun } from '../support/cli';
import { faulty } from '../support/drivers';

const IMPATIENT = { CLGAUGE_HANG_SECONDS: '4' };

async function expectOneCellVoided(FAULT, engine, reason) {
  const env = faulty({ FAULT, FAULT_BYTES: '8192', ...(FAULT === 'hang' && IMPATIENT) });
  const { report, stderr } = await quickRun(`transfer --sizes 4K,8K,16K --variants copy,map --engine ${engine}`, env);
  expect(report.skipped).toEqual([
    { experiment: 'transfer', variant: 'map', bytes: 8192, kind: 'failed', reason: expect.stringMatching(reason) },
  ]);
  const cells = report.results.filter(({ metric }) => metric === 'to-host').map((r) => `${r.variant} ${r.bytes}`);
  expect(cells).toEqual(['copy 4096', 'map 4096', 'copy 8192', 'copy 16384', 'map 16384']);
  expect(stderr).toMatch(reason);
}

const ONE_CELL = '"%s" at one size voids that cell, and the run goes on (%s)';

test.each([
  ['crash', 'child', /crashed \(SIGSEGV\)/],
  ['kill', 'child', /SIGKILL.*memory ran out/],
  ['refuse', 'child', /clEnqueueMapBuffer failed with CL_OUT_OF_HOST_MEMORY \(-6\): the driver ran out of memory/],
  ['refuse', 'in-process', /CL_OUT_OF_HOST_MEMORY/],
])(ONE_CELL, expectOneCellVoided);

// Hangs are spent asleep, so they are waited for together.
test.concurrent.each([
  ['hang', 'child', /hung: it gave no answer within \d+ s/],
  ['hang', 'in-process', /hung/],
])(ONE_CELL, expectOneCellVoided);

test.concurrent('a variant that has hung twice is not waited for again', async () => {
  const { report, measured } = await quickRun(
    'transfer --sizes 4K,8K,16K --variants copy,map',
    faulty({ FAULT: 'hang', ...IMPATIENT }),
  );
  expect(report.skipped.map(({ reason }) => reason.split(':')[0])).toEqual([
    'The driver hung',
    'The driver hung',
    'Not tried',
  ]);
  expect(measured('transfer')).toEqual(['copy']);
});

test('a driver that crashes in every kernel still has its buffers measured', async () => {
  const env = faulty({ FAULT: 'crash', FAULT_CALL: 'clEnqueueNDRangeKernel' });
  const { report, measured } = await quickRun('--sizes 4K --variants default,batched', env);
  expect([measured('alloc'), measured('launch')]).toEqual([['default'], []]);
  expect(report.timestamps).toMatchObject({
    verdict: 'unavailable',
    reason: expect.stringContaining('a plain launch failed'),
  });
});

test.each([
  ['crash', 'clGetDeviceIDs', /Listing the devices failed. The driver crashed/],
  ['refuse', 'clCreateContext', /Cannot open .* clCreateContext failed with CL_DEVICE_NOT_AVAILABLE/],
  ['refuse', 'clEnqueueWriteBuffer', /CL_OUT_OF_RESOURCES/],
])('"%s" in %s leaves nothing to measure, which exits with 3', async (FAULT, FAULT_CALL, cause) => {
  const { status, stderr } = await cli(
    'run transfer --quick --sizes 4K --variants copy',
    faulty({ FAULT, FAULT_CALL }),
  );
  expect(status).toBe(3);
  expect(stderr).toMatch(cause);
});

test.each([
  ['corrupt-read', 'transfer frame', 'copy', 'map'],
  ['corrupt-read', 'alloc', 'default', 'image'],
  ['drop-write', 'transfer frame', 'copy', 'map'],
  ['drop-write', 'frame', 'pipelined', 'map'],
  ['drop-fill', 'alloc', 'default', 'svm'],
  ['drop-launch', 'launch', 'batched', 'finish-each'],
])('wrong output from "%s" voids %s %s, and not %s', async (FAULT, experiments, wrong, sound) => {
  const { report, measured } = await quickRun(
    `${experiments} --sizes 64K --variants ${wrong},${sound}`,
    faulty({ FAULT }),
  );
  for (const experiment of experiments.split(' ')) {
    const steady = report.results.filter(
      (r) => r.experiment === experiment && r.variant === wrong && r.metric !== 'first',
    );
    expect(steady).toEqual([]);
    expect(measured(experiment)).toContain(sound);
    expect(report.skipped).toContainEqual(
      expect.objectContaining({
        experiment,
        variant: wrong,
        kind: 'failed',
        reason: expect.stringMatching(/^Wrong output/),
      }),
    );
  }
});
