// PoCL's own command buffers are version 0.9.0, and Intel's are 1.0. The faulty driver plays the others.
import { expect, test } from 'vitest';
import { cli, quickRun } from '../support/cli';
import { faulty } from '../support/drivers';

const RUN = 'launch --variants command-buffer';
const offering = (FAULT_COMMAND_BUFFER) => faulty({ FAULT: '', FAULT_COMMAND_BUFFER });

test('a later version that requires an out-of-order queue gets one, with its launches kept in order', async () => {
  const { report } = await quickRun(RUN, offering('0.9.8,out-of-order'));
  expect(report.skipped).toEqual([]);
  expect(report.results).toMatchObject(
    ['enqueue', 'round-trip'].map((metric) => ({ metric, conditions: { batch: 64, version: '0.9.8' } })),
  );
});

test.each([
  ['0.9.9', 'unsupported', /version 0\.9\.9 of cl_khr_command_buffer, whose calls clgauge does not know/],
  ['unversioned', 'unsupported', /does not say which version/],
  ['0.9.5,lose-one', 'failed', /^Wrong output/],
])('%s gives no figure', async (offer, kind, reason) => {
  const { results, skipped } = JSON.parse((await cli(`run --quick --json ${RUN}`, offering(offer))).stdout);
  expect(results).toEqual([]);
  expect(skipped).toMatchObject([{ variant: 'command-buffer', kind, reason: expect.stringMatching(reason) }]);
});
