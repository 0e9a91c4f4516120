import koffi from 'koffi';
import { logged, loggedLoad } from './call-log';
import { bindOptional, type Bound, type Signature, type Word } from './ffi';
import { hideExecutableExports } from './hide-exports';
import { IOCTL } from './libc';
import { isLoaded, loadForGood } from './linker';

/** An enqueue call ends with the wait list's length, the list, and where to put the event. */
const EVENTS = ['uint', 'ptr', 'ptr'] as const;
const GET_INFO = ['int', 'ptr', 'uint', 'size', 'ptr', 'ptr'] as const;
const ON_HANDLE = ['int', 'ptr'] as const;
const MOVE_BUFFER = ['int', 'ptr', 'ptr', 'uint', 'size', 'size', 'ptr', ...EVENTS] as const;
const PITCHES = ['size', 'size', 'size', 'size'] as const;
const MOVE_RECTANGLE = ['int', 'ptr', 'ptr', 'uint', 'ptr', 'ptr', 'ptr', ...PITCHES, 'ptr', ...EVENTS] as const;
const MOVE_IMAGE = ['int', 'ptr', 'ptr', 'uint', 'ptr', 'ptr', 'size', 'size', 'ptr', ...EVENTS] as const;
/**
 * On 32-bit ARM the map's 64-bit flags skip r3 for the stack, and koffi 3.3 wrongly puts the next argument in r3.
 * Passing `blocking_map` as 64 bits fills r2 and r3, which puts every argument where C expects it.
 */
const MAP_BLOCKING = process.arch === 'arm' ? 'bits' : 'uint';
/** A migration's flags would skip r3 likewise, so its list of objects fills it. */
const MIGRATED = process.arch === 'arm' ? 'bits' : 'ptr';

const EXPORTED = {
  // OpenCL 1.1
  clGetPlatformIDs: ['int', 'uint', 'ptr', 'ptr'],
  clGetPlatformInfo: GET_INFO,
  clGetDeviceIDs: ['int', 'ptr', 'bits', 'uint', 'ptr', 'ptr'],
  clGetDeviceInfo: GET_INFO,
  clCreateContext: ['ptr', 'ptr', 'uint', 'ptr', 'ptr', 'ptr', 'ptr'],
  clReleaseContext: ON_HANDLE,
  clCreateCommandQueue: ['ptr', 'ptr', 'ptr', 'bits', 'ptr'],
  clReleaseCommandQueue: ON_HANDLE,
  clCreateBuffer: ['ptr', 'ptr', 'bits', 'size', 'ptr', 'ptr'],
  clCreateImage2D: ['ptr', 'ptr', 'bits', 'ptr', 'size', 'size', 'size', 'ptr', 'ptr'],
  clRetainMemObject: ON_HANDLE,
  clReleaseMemObject: ON_HANDLE,
  clCreateProgramWithSource: ['ptr', 'ptr', 'uint', 'ptr', 'ptr', 'ptr'],
  clBuildProgram: ['int', 'ptr', 'uint', 'ptr', 'ptr', 'ptr', 'ptr'],
  clGetProgramBuildInfo: ['int', 'ptr', 'ptr', 'uint', 'size', 'ptr', 'ptr'],
  clReleaseProgram: ON_HANDLE,
  clCreateKernel: ['ptr', 'ptr', 'ptr', 'ptr'],
  clCreateKernelsInProgram: ['int', 'ptr', 'uint', 'ptr', 'ptr'],
  clGetKernelInfo: GET_INFO,
  clGetKernelWorkGroupInfo: ['int', 'ptr', 'ptr', 'uint', 'size', 'ptr', 'ptr'],
  clCreateSampler: ['ptr', 'ptr', 'uint', 'uint', 'uint', 'ptr'],
  clReleaseSampler: ON_HANDLE,
  clGetSupportedImageFormats: ['int', 'ptr', 'bits', 'uint', 'uint', 'ptr', 'ptr'],
  clSetKernelArg: ['int', 'ptr', 'uint', 'size', 'ptr'],
  clReleaseKernel: ON_HANDLE,
  clEnqueueWriteBuffer: MOVE_BUFFER,
  clEnqueueReadBuffer: MOVE_BUFFER,
  clEnqueueWriteBufferRect: MOVE_RECTANGLE,
  clEnqueueReadBufferRect: MOVE_RECTANGLE,
  clEnqueueCopyBuffer: ['int', 'ptr', 'ptr', 'ptr', 'size', 'size', 'size', ...EVENTS],
  clEnqueueWriteImage: MOVE_IMAGE,
  clEnqueueReadImage: MOVE_IMAGE,
  clEnqueueCopyImage: ['int', 'ptr', 'ptr', 'ptr', 'ptr', 'ptr', 'ptr', ...EVENTS],
  clEnqueueMapBuffer: ['ptr', 'ptr', 'ptr', MAP_BLOCKING, 'bits', 'size', 'size', ...EVENTS, 'ptr'],
  clEnqueueUnmapMemObject: ['int', 'ptr', 'ptr', 'ptr', ...EVENTS],
  clEnqueueNDRangeKernel: ['int', 'ptr', 'ptr', 'uint', 'ptr', 'ptr', 'ptr', ...EVENTS],
  clFlush: ON_HANDLE,
  clFinish: ON_HANDLE,
  clWaitForEvents: ['int', 'uint', 'ptr'],
  clGetEventProfilingInfo: GET_INFO,
  clReleaseEvent: ON_HANDLE,
  clCreateSubBuffer: ['ptr', 'ptr', 'bits', 'uint', 'ptr', 'ptr'],
  clCreateProgramWithBinary: ['ptr', 'ptr', 'uint', 'ptr', 'ptr', 'ptr', 'ptr', 'ptr'],
  clEnqueueCopyBufferRect: ['int', 'ptr', 'ptr', 'ptr', 'ptr', 'ptr', 'ptr', ...PITCHES, ...EVENTS],
  clEnqueueCopyImageToBuffer: ['int', 'ptr', 'ptr', 'ptr', 'ptr', 'ptr', 'size', ...EVENTS],
  clEnqueueCopyBufferToImage: ['int', 'ptr', 'ptr', 'ptr', 'size', 'ptr', 'ptr', ...EVENTS],
  clEnqueueMapImage: ['ptr', 'ptr', 'ptr', MAP_BLOCKING, 'bits', 'ptr', 'ptr', 'ptr', 'ptr', ...EVENTS, 'ptr'],
  clCreateUserEvent: ['ptr', 'ptr', 'ptr'],
  clSetUserEventStatus: ['int', 'ptr', 'int'],
  clGetEventInfo: GET_INFO,
  clGetExtensionFunctionAddress: ['ptr', 'ptr'],
  // OpenCL 1.2
  clGetExtensionFunctionAddressForPlatform: ['ptr', 'ptr', 'ptr'],
  clCreateImage: ['ptr', 'ptr', 'bits', 'ptr', 'ptr', 'ptr', 'ptr'],
  clEnqueueFillBuffer: ['int', 'ptr', 'ptr', 'ptr', 'size', 'size', 'size', ...EVENTS],
  clEnqueueFillImage: ['int', 'ptr', 'ptr', 'ptr', 'ptr', 'ptr', ...EVENTS],
  clGetKernelArgInfo: ['int', 'ptr', 'uint', 'uint', 'size', 'ptr', 'ptr'],
  clCompileProgram: ['int', 'ptr', 'uint', 'ptr', 'ptr', 'uint', 'ptr', 'ptr', 'ptr', 'ptr'],
  clLinkProgram: ['ptr', 'ptr', 'uint', 'ptr', 'ptr', 'uint', 'ptr', 'ptr', 'ptr', 'ptr'],
  clEnqueueMarkerWithWaitList: ['int', 'ptr', ...EVENTS],
  clEnqueueBarrierWithWaitList: ['int', 'ptr', ...EVENTS],
  clEnqueueMigrateMemObjects: ['int', 'ptr', 'uint', MIGRATED, 'bits', ...EVENTS],
  // OpenCL 2.0
  clEnqueueSVMMemcpy: ['int', 'ptr', 'uint', 'ptr', 'ptr', 'size', ...EVENTS],
  clCreateCommandQueueWithProperties: ['ptr', 'ptr', 'ptr', 'ptr', 'ptr'],
  clSVMAlloc: ['ptr', 'ptr', 'bits', 'size', 'uint'],
  clSVMFree: ['void', 'ptr', 'ptr'],
  clEnqueueSVMMap: ['int', 'ptr', 'uint', 'bits', 'ptr', 'size', ...EVENTS],
  clEnqueueSVMUnmap: ['int', 'ptr', 'ptr', ...EVENTS],
  clEnqueueSVMMemFill: ['int', 'ptr', 'ptr', 'ptr', 'size', 'size', ...EVENTS],
  clSetKernelArgSVMPointer: ['int', 'ptr', 'uint', 'ptr'],
  // OpenCL 2.1
  clCreateProgramWithIL: ['ptr', 'ptr', 'ptr', 'size', 'ptr'],
  // OpenCL 3.0
  clCreateBufferWithProperties: ['ptr', 'ptr', 'ptr', 'bits', 'size', 'ptr', 'ptr'],
} as const satisfies Record<string, Signature>;

/** A loader does not export these: the driver gives their addresses. */
const EXTENSIONS = {
  // Version 0.9.5 of cl_khr_command_buffer added an argument to every recording call but the kernel's, which had it.
  clCreateCommandBufferKHR: ['ptr', 'uint', 'ptr', 'ptr', 'ptr'],
  clCommandNDRangeKernelKHR: ['int', 'ptr', 'ptr', 'ptr', 'ptr', 'uint', 'ptr', 'ptr', 'ptr', ...EVENTS, 'ptr'],
  clFinalizeCommandBufferKHR: ON_HANDLE,
  clEnqueueCommandBufferKHR: ['int', 'uint', 'ptr', 'ptr', ...EVENTS],
  clReleaseCommandBufferKHR: ON_HANDLE,
  clImportMemoryARM: ['ptr', 'ptr', 'bits', 'ptr', 'ptr', 'size', 'ptr'],
  clEnqueueAcquireExternalMemObjectsKHR: ['int', 'ptr', 'uint', 'ptr', ...EVENTS],
  clEnqueueReleaseExternalMemObjectsKHR: ['int', 'ptr', 'uint', 'ptr', ...EVENTS],
} as const satisfies Record<string, Signature>;

/** The entry points include the one call to Linux that is part of a transfer. */
export const SIGNATURES = { ...EXPORTED, ...EXTENSIONS, ioctl: IOCTL };

export type EntryPoint = keyof typeof SIGNATURES;
export type ExtensionEntry = keyof typeof EXTENSIONS;
export type Call<Name extends EntryPoint> = Bound<(typeof SIGNATURES)[Name]>;
type Exported = keyof typeof EXPORTED;

export type Api = { readonly [Name in Exported]: Call<Name> } & {
  /** The entry points that the library does not export. Calling one throws. */
  readonly missing: readonly EntryPoint[];
  /** The library that the entry points were loaded from, for another thread to load too. */
  readonly library: string;
};

/** Loads a library as a C program would. The error is the dynamic linker's own. */
export function openLibrary(name: string): Word {
  if (!isLoaded(name)) hideExecutableExports();
  return loggedLoad(name, () => loadForGood(name));
}

/** Loads an ICD loader, or a driver such as libmali that stands in for one. */
export function loadApi(name: string): Api {
  openLibrary(name);
  const library = koffi.load(name, { lazy: true });
  const missing: EntryPoint[] = [];
  const entries = (Object.keys(EXPORTED) as Exported[]).map((entry) => {
    const bound = bindOptional(library, entry, SIGNATURES[entry]);
    if (bound) return [entry, logged(entry, SIGNATURES[entry], bound)];
    missing.push(entry);
    const absent = (): never => {
      throw new Error(`${name} has no ${entry}.`);
    };
    return [entry, absent];
  });
  if (missing.includes('clGetPlatformIDs')) throw new Error('it has no clGetPlatformIDs, so it is no OpenCL library');
  return Object.fromEntries([...entries, ['missing', missing], ['library', name]]) as Api;
}
