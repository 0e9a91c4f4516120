import { NAMED_BY_VARIABLE } from '~/core/driver-settings';
import type { Survey } from '~/core/device';
import { messageOf } from '~/core/errors';
import { listed } from '~/core/text';
import { loadApi } from './api';
import { findDevices } from './devices';
import { LIBRARIES } from './library-names';

export type Discovery = Pick<Survey, 'library' | 'platforms' | 'devices' | 'failure'>;

function inspect(library: string): Discovery {
  let cl;
  try {
    cl = loadApi(library);
    const { platforms, found } = findDevices(cl);
    const lack =
      platforms.length === 0
        ? `${library} finds no OpenCL driver.`
        : `No OpenCL platform offers a device (found ${listed(platforms.map(({ name }) => name))}).`;
    return { library, platforms, devices: found.map(({ device }) => device), failure: found.length > 0 ? null : lack };
  } catch (error) {
    const failure = cl ? `${library}: ${messageOf(error)}` : `Cannot load ${library}: ${messageOf(error)}.`;
    return { library: cl ? library : null, platforms: [], devices: [], failure };
  }
}

/** Tries the OpenCL libraries in turn, and settles on the first with a GPU, else the first with any device. */
export function discover(): Discovery {
  const named = process.env.CLGAUGE_OPENCL_LIBRARY;
  if (named) {
    const discovery = inspect(named);
    return { ...discovery, failure: discovery.failure && `${discovery.failure} ${NAMED_BY_VARIABLE}` };
  }
  const tried: Discovery[] = [];
  for (const library of LIBRARIES) {
    const discovery = inspect(library);
    if (discovery.devices.some(({ type }) => type === 'gpu')) return discovery;
    tried.push(discovery);
  }
  const failure = `No OpenCL library could be loaded (tried ${listed(LIBRARIES)}).`;
  return (
    tried.find(({ devices }) => devices.length > 0) ??
    tried.find(({ library }) => library !== null) ?? { library: null, platforms: [], devices: [], failure }
  );
}
