import type { Device, Survey } from '~/core/device';
import { apiLevel, deviceType } from '~/core/device-answers';
import { CL } from '~/core/opencl-constants';
import type { Api, EntryPoint } from './api';
import { WORD_BYTES, type Word } from './ffi';
import { infoNumber, infoText, infoVersion } from './info';
import { lend, readInt, readWords } from './memory';
import { check } from './status';

export interface FoundDevice {
  platformId: Word;
  deviceId: Word;
  device: Device;
}

const MAX_HANDLES = 64;

function handles(call: (room: number, list: Word, countOut: Word) => number): { status: number; ids: Word[] } {
  return lend(new Uint32Array(1), (count) =>
    lend(new Uint8Array(MAX_HANDLES * WORD_BYTES), (list) => {
      const status = call(MAX_HANDLES, list, count);
      return { status, ids: status === 0 ? readWords(list, Math.min(readInt(count), MAX_HANDLES)) : [] };
    }),
  );
}

function describe(cl: Api, id: Word, index: number, platform: { name: string; version: string }): Device {
  const text = (name: number): string => infoText((...out) => cl.clGetDeviceInfo(id, name, ...out));
  const number = (name: number): number => infoNumber((...out) => cl.clGetDeviceInfo(id, name, ...out));
  const lacks = (pattern: RegExp): boolean => cl.missing.some((entry: EntryPoint) => pattern.test(entry));

  // A loader exports everything, and a bare driver may export less than its version promises: go by the least.
  const version = text(CL.DEVICE_VERSION);
  const exported = lacks(/^clEnqueueFill|^clCreateImage$/) ? 110 : Infinity;
  const api = Math.min(apiLevel(version), apiLevel(platform.version), exported);
  const svm = api >= 200 && !lacks(/SVM(?!Memcpy)/) ? number(CL.DEVICE_SVM_CAPABILITIES) : 0;
  // Device-side enqueue is part of OpenCL 2, and optional from 3.0.
  const deviceEnqueue =
    api >= 200 &&
    !lacks(/^clCreateCommandQueueWithProperties$/) &&
    (api < 300 || (number(CL.DEVICE_DEVICE_ENQUEUE_CAPABILITIES) & CL.DEVICE_QUEUE_SUPPORTED) !== 0) &&
    number(CL.DEVICE_QUEUE_ON_DEVICE_MAX_SIZE) > 0;
  const type = deviceType(number(CL.DEVICE_TYPE));
  return {
    index,
    name: text(CL.DEVICE_NAME) || 'unnamed device',
    platform: platform.name,
    driver: text(CL.DRIVER_VERSION),
    version,
    vendor: text(CL.DEVICE_VENDOR),
    type,
    api,
    computeUnits: number(CL.DEVICE_MAX_COMPUTE_UNITS),
    globalMemoryBytes: number(CL.DEVICE_GLOBAL_MEM_SIZE),
    maxAllocationBytes: number(CL.DEVICE_MAX_MEM_ALLOC_SIZE),
    sharesMemory: type === 'cpu' || number(CL.DEVICE_HOST_UNIFIED_MEMORY) !== 0,
    maxImage: number(CL.DEVICE_IMAGE_SUPPORT)
      ? { width: number(CL.DEVICE_IMAGE2D_MAX_WIDTH), height: number(CL.DEVICE_IMAGE2D_MAX_HEIGHT) }
      : null,
    svm: svm & CL.DEVICE_SVM_FINE_GRAIN_BUFFER ? 'fine' : svm & CL.DEVICE_SVM_COARSE_GRAIN_BUFFER ? 'coarse' : 'none',
    commandBuffer: infoVersion(
      (...out) => cl.clGetDeviceInfo(id, CL.DEVICE_EXTENSIONS_WITH_VERSION, ...out),
      'cl_khr_command_buffer',
    ),
    deviceEnqueue,
    timerResolutionNs: number(CL.DEVICE_PROFILING_TIMER_RESOLUTION),
    extensions: text(CL.DEVICE_EXTENSIONS).split(/\s+/).filter(Boolean),
  };
}

/** Every device of every platform, numbered in the library's order. A platform that fails just has none. */
export function findDevices(cl: Api): { platforms: Survey['platforms']; found: FoundDevice[] } {
  const { status, ids } = handles(cl.clGetPlatformIDs);
  if (status !== CL.PLATFORM_NOT_FOUND_KHR) check(status, 'clGetPlatformIDs');
  const found: FoundDevice[] = [];
  const platforms = ids.map((platformId) => {
    const text = (name: number): string => infoText((...out) => cl.clGetPlatformInfo(platformId, name, ...out));
    const platform = { name: text(CL.PLATFORM_NAME), version: text(CL.PLATFORM_VERSION) };
    const deviceIds = handles((...out) => cl.clGetDeviceIDs(platformId, CL.DEVICE_TYPE_ALL, ...out)).ids;
    for (const deviceId of deviceIds) {
      found.push({ platformId, deviceId, device: describe(cl, deviceId, found.length, platform) });
    }
    return { ...platform, devices: deviceIds.length };
  });
  return { platforms, found };
}
