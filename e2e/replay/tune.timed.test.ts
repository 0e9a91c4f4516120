import { expect, test } from 'vitest';
import { swept, tracedTuned } from './tuning';

test('a kernel whose work depends on its data takes as long in the sweep as in its program', async () => {
  const { file, report } = await tracedTuned('turns', { side: 256 });
  const timeOf = async (...options) => {
    const { workbench, workbenches } = await swept(file, '--local', '64', ...options);
    expect(workbenches).toEqual([workbench]);
    return workbench.configurations[0].medianNs / report.trace.frames.busyNs;
  };
  const real = await timeOf();
  // A CPU's driver may get one core or both. The benchmark has the accuracy.
  expect(real).toBeGreaterThan(1 / 3);
  expect(real).toBeLessThan(3);
  expect(await timeOf('--arg', 'in=zeros')).toBeLessThan(real / 3);
});
