import { defaultDevice, type Device, type Survey, type Warning } from '../../core/device';
import { messageOf } from '../../core/errors';
import { findBoardGpu } from '../board/gpu';
import type { Discovery } from '../opencl/discover';
import { WorkerHandle, type LaunchWorker } from './worker-handle';

/** Mesa's hardware drivers. Rusticl ignores a name that it does not know. */
const RUSTICL_DRIVERS = 'panfrost,panthor,freedreno,msm,v3d,etnaviv,asahi,iris,radeonsi,nouveau';

/** A run that is stopped this early still has a session, if the devices can be listed in this time. */
const STOP_GRACE_MS = 2000;

type Look = Discovery & Pick<Survey, 'driverOutput' | 'environment'>;

/** Takes over a worker that has found devices, and must close it. What the driver printed is then not gathered. */
type Keep = (worker: WorkerHandle) => void;

/** Loads OpenCL in a throwaway worker, since even listing devices can crash or hang. */
async function look(
  launch: LaunchWorker,
  environment: Record<string, string>,
  signal?: AbortSignal,
  keep?: Keep,
): Promise<Look> {
  const worker = new WorkerHandle(launch(environment));
  const giveUp = (): void => void setTimeout(() => void worker.close(), STOP_GRACE_MS).unref();
  if (signal?.aborted) giveUp();
  else signal?.addEventListener('abort', giveUp, { once: true });
  const discovery = await worker.call('discover', null, 2).catch((error: unknown) => ({
    library: null,
    platforms: [],
    devices: [],
    failure: `Listing the devices failed. ${messageOf(error)}`,
  }));
  if (!keep || discovery.devices.length === 0) return { ...discovery, environment, driverOutput: await worker.close() };
  keep(worker);
  return { ...discovery, environment, driverOutput: '' };
}

function gpuCount({ devices }: Look): number {
  return devices.filter(({ type }) => type === 'gpu').length;
}

/** What a user must know before trusting figures from this device. */
export function deviceWarnings(device: Device, devices: readonly Device[]): Warning[] {
  if (device.type !== 'cpu') return [];
  const gpu = devices.some(({ type }) => type === 'gpu') ? null : findBoardGpu();
  if (!gpu)
    return [{ code: 'cpu-device', message: `${device.name} is a CPU device: its figures say nothing about a GPU.` }];
  const message =
    `This machine has a GPU (${gpu}), but OpenCL does not offer it. ` +
    `${device.name} is the CPU, so its figures are not the GPU's. Run "clgauge doctor" to see why.`;
  return [{ code: 'cpu-fallback', message }];
}

/** `keep` is offered the worker that looked without a change to the environment. */
export async function survey(launch: LaunchWorker, signal?: AbortSignal, keep?: Keep): Promise<Survey> {
  let found = await look(launch, {}, signal, keep);
  const rusticlIsBare = found.platforms.some(({ name, devices }) => /rusticl/i.test(name) && devices === 0);
  if (rusticlIsBare && process.env.RUSTICL_ENABLE === undefined) {
    const enabled = await look(launch, { RUSTICL_ENABLE: RUSTICL_DRIVERS }, signal);
    if (gpuCount(enabled) > gpuCount(found)) found = enabled;
  }
  const device = defaultDevice(found.devices);
  return { ...found, warnings: device ? deviceWarnings(device, found.devices) : [] };
}
