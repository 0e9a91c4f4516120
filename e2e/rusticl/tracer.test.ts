import { expect, test } from 'vitest';
import { rusticl } from '../support/drivers';
import { compile, trace } from '../tracer/support';

test("Rusticl's stamps of 0, 1, 2, 3 are left out and counted", () => {
  const { outcome, header, tables } = trace([compile('launches.c', 'launches')], {
    env: rusticl(),
    deviceTimes: 'all',
  });
  expect([outcome.stdout, header.devices[0]?.platform]).toEqual(['10\n', 'rusticl']);
  expect([header.invalidTimestamps, tables.commands.call.length]).toEqual([11, 11]);
});
