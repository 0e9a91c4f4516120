import { DeviceError } from '../../core/errors';
import type { Inspection, InspectionOrder } from '../../core/kernel/inspection';
import type { LaunchWorker } from '../supervisor/worker-handle';

export async function inspectKernel(order: InspectionOrder, launch: LaunchWorker): Promise<Inspection> {
  void [order, launch];
  throw new DeviceError('This engine cannot build your kernel yet.');
}
