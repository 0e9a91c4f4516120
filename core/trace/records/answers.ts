// What the driver told the tracer about a new queue's device, a new image or a new kernel.
import { deviceSchema, type Device } from '../../device';
import { apiLevel, deviceType } from '../../device-answers';
import type { ObjectFacts } from '../facts';

/** By the name of the query. */
export type Answers = Map<number, Uint8Array>;

const QUERY = {
  PLATFORM_VERSION: 0x901,
  PLATFORM_NAME: 0x902,
  DEVICE_TYPE: 0x1000,
  DEVICE_MAX_COMPUTE_UNITS: 0x1002,
  DEVICE_MAX_MEM_ALLOC_SIZE: 0x1010,
  DEVICE_IMAGE2D_MAX_WIDTH: 0x1011,
  DEVICE_IMAGE2D_MAX_HEIGHT: 0x1012,
  DEVICE_IMAGE_SUPPORT: 0x1016,
  DEVICE_GLOBAL_MEM_SIZE: 0x101f,
  DEVICE_PROFILING_TIMER_RESOLUTION: 0x1025,
  DEVICE_NAME: 0x102b,
  DEVICE_VENDOR: 0x102c,
  DRIVER_VERSION: 0x102d,
  DEVICE_VERSION: 0x102f,
  DEVICE_EXTENSIONS: 0x1030,
  DEVICE_HOST_UNIFIED_MEMORY: 0x1035,
  DEVICE_SVM_CAPABILITIES: 0x1053,
  MEM_TYPE: 0x1100,
  MEM_SIZE: 0x1102,
  IMAGE_FORMAT: 0x1110,
  IMAGE_ELEMENT_SIZE: 0x1111,
  IMAGE_WIDTH: 0x1114,
  IMAGE_HEIGHT: 0x1115,
  IMAGE_DEPTH: 0x1116,
  IMAGE_ARRAY_SIZE: 0x1117,
  KERNEL_FUNCTION_NAME: 0x1190,
} as const;

const UTF8 = new TextDecoder();

export function littleEndian(data: Uint8Array): bigint {
  return data.subarray(0, 8).reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
}

export function numberAnswer(answers: Answers, query: keyof typeof QUERY): number {
  const data = answers.get(QUERY[query]);
  return data ? Number(littleEndian(data)) : 0;
}

export function textAnswer(answers: Answers, query: keyof typeof QUERY): string {
  return (UTF8.decode(answers.get(QUERY[query])).split('\0', 1)[0] ?? '').trim();
}

export function describedImage(answers: Answers): { image: ObjectFacts['image']; pixelBytes: number; bytes: number } {
  const number = (query: keyof typeof QUERY): number => numberAnswer(answers, query);
  const format = answers.get(QUERY.IMAGE_FORMAT) ?? new Uint8Array();
  const image = {
    type: number('MEM_TYPE'),
    order: Number(littleEndian(format.subarray(0, 4))),
    dataType: Number(littleEndian(format.subarray(4))),
    width: number('IMAGE_WIDTH'),
    height: number('IMAGE_HEIGHT') || 1,
    depth: number('IMAGE_DEPTH') || number('IMAGE_ARRAY_SIZE') || 1,
  };
  const pixelBytes = number('IMAGE_ELEMENT_SIZE');
  return { image, pixelBytes, bytes: pixelBytes * image.width * image.height * image.depth };
}

export function describedDevice(answers: Answers): Device {
  const number = (query: keyof typeof QUERY): number => numberAnswer(answers, query);
  const text = (query: keyof typeof QUERY): string => textAnswer(answers, query);
  const api = Math.min(apiLevel(text('DEVICE_VERSION')), apiLevel(text('PLATFORM_VERSION')));
  const svm = api >= 200 ? number('DEVICE_SVM_CAPABILITIES') : 0;
  const type = deviceType(number('DEVICE_TYPE'));
  return deviceSchema.parse({
    index: -1,
    name: text('DEVICE_NAME') || 'unnamed device',
    platform: text('PLATFORM_NAME'),
    driver: text('DRIVER_VERSION'),
    version: text('DEVICE_VERSION'),
    vendor: text('DEVICE_VENDOR'),
    type,
    api,
    computeUnits: number('DEVICE_MAX_COMPUTE_UNITS'),
    globalMemoryBytes: number('DEVICE_GLOBAL_MEM_SIZE'),
    maxAllocationBytes: number('DEVICE_MAX_MEM_ALLOC_SIZE'),
    sharesMemory: type === 'cpu' || number('DEVICE_HOST_UNIFIED_MEMORY') !== 0,
    maxImage: number('DEVICE_IMAGE_SUPPORT')
      ? { width: number('DEVICE_IMAGE2D_MAX_WIDTH'), height: number('DEVICE_IMAGE2D_MAX_HEIGHT') }
      : null,
    svm: svm & 2 ? 'fine' : svm & 1 ? 'coarse' : 'none',
    timerResolutionNs: number('DEVICE_PROFILING_TIMER_RESOLUTION'),
    extensions: text('DEVICE_EXTENSIONS').split(/\s+/).filter(Boolean),
  });
}
