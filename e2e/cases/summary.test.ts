import { expect, test } from 'vitest';
import { cli } from '../support/cli';
import { tracedCase } from './support';

test('a trace ends in one screen, and its report lists any frame', async () => {
  const { stderr, said, file } = await tracedCase('tiny_params.c', ['slow', 12]);
  expect(stderr.trimEnd().split('\n').length).toBeLessThanOrEqual(40);
  expect(said).toMatch(
    /A frame takes.* transfer .*merge-transfers.* Kernel .* advance .*Note: .*CPU device.*Next: clgauge report /,
  );
  expect(said.match(/CPU device/g)).toHaveLength(1);
  expect(said).not.toMatch(/cpu-device|Calls, by time/);

  const listed = (...words) => cli(['report', file, '--frame', ...words]);
  const [text, json, beyond, zero, html] = await Promise.all(
    [['3'], ['3', '--json'], ['13'], ['0'], ['3', '--format', 'html']].map((words) => listed(...words)),
  );
  expect(text.stdout).toMatch(/^Frame 3 of 12 begins/);
  expect(text.stdout.match(/WriteBuffer 4 B .*tiny_params\.c:\d+/g).length).toBe(120);
  const apis = JSON.parse(json.stdout).frame.steps.flatMap(({ api }) => api?.match(/(?<=^clEnqueue).*/) ?? []);
  expect(apis.join(' ')).toBe(`${'WriteBuffer WriteBuffer WriteBuffer NDRangeKernel '.repeat(40)}ReadBuffer`);
  expect([beyond, zero, html].map(({ status, stderr }) => [status, stderr.trim()])).toEqual([
    [2, expect.stringContaining('There is no frame 13: the trace has 12 frames.')],
    [2, expect.stringContaining('The first is 1.')],
    [2, expect.stringContaining('as text or as JSON')],
  ]);
});

test('--full prints the whole report in place of the summary', async () => {
  const { said } = await tracedCase('uneven.c', ['slow', 4], { options: ['--full'] });
  expect(said).toContain('Calls, by time on the host:');
});
