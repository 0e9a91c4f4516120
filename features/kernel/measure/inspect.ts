import { pickDevice } from '~/core/device';
import { DeviceError, messageOf } from '~/core/errors';
import { checkKernelOptions } from '../analysis/check';
import { defaultGlobal } from '../analysis/defaults';
import type { Inspection, InspectionRequest } from '../analysis/inspection';
import { defaultValue } from '../analysis/plan-arguments';
import { WorkerPool } from '~/engine/sampler/worker-pool';
import { survey } from '~/engine/supervisor/survey';
import type { LaunchWorker } from '~/engine/supervisor/worker-handle';
import { buildOnce } from './builds';

/** Builds with the first of each -D's values, in a throwaway worker. The name and the overrides play no part. */
export async function inspectKernel({ kernel, device }: InspectionRequest, launch: LaunchWorker): Promise<Inspection> {
  const { source, global: typedGlobal, defines, buildOptions } = kernel;
  const checked = checkKernelOptions({ source, global: typedGlobal, defines, buildOptions });
  const found = await survey(launch);
  const { index, name } = pickDevice(found, device);
  const target = {
    library: found.library ?? '',
    deviceIndex: index,
    deviceName: name,
    cpus: null,
    stamps: 'none' as const,
  };
  const pool = new WorkerPool(() => launch(found.environment), target, new AbortController().signal);
  try {
    const { built, diagnostics, log, kernels } = await buildOnce(pool, { kernel, defines: checked.builds[0] ?? {} });
    const described = kernels.map(({ name, parameters, hints }) => {
      const setting = { global: checked.global ?? defaultGlobal(hints), hints };
      return {
        name,
        global: defaultGlobal(hints).join('x'),
        parameters: (parameters ?? []).map((each) => ({ ...each, byDefault: defaultValue(each, setting) })),
      };
    });
    return { built, diagnostics, log, kernels: described };
  } catch (error) {
    throw error instanceof DeviceError ? error : new DeviceError(`Cannot build the kernel. ${messageOf(error)}`);
  } finally {
    await pool.retire();
  }
}
