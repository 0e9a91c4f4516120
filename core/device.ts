import { refusal } from './diagnostics/refusal';
import * as z from 'zod';
import { DeviceError, InputError } from './errors';
import { printable, quoted } from './text';
import { warningSchema } from './diagnostics/schema';

/** OpenCL's own clock figure is left out on purpose: a Mali-G71 claims 5 MHz. */
export const deviceSchema = z.object({
  /** Its number in `clgauge devices`. */
  index: z.number().int(),
  name: z.string(),
  platform: z.string(),
  driver: z.string(),
  version: z.string(),
  vendor: z.string(),
  type: z.enum(['gpu', 'cpu', 'accelerator', 'other']),
  /** The OpenCL version that both platform and device reach: 110 for 1.1. */
  api: z.number().int(),
  computeUnits: z.number(),
  globalMemoryBytes: z.number(),
  maxAllocationBytes: z.number(),
  /** Whether its buffers come out of the host's RAM. */
  sharesMemory: z.boolean(),
  /** The largest 2D image; null without image support. */
  maxImage: z.object({ width: z.number(), height: z.number() }).nullable(),
  /** The finest shared virtual memory on offer. */
  svm: z.enum(['none', 'coarse', 'fine']),
  /** The version of cl_khr_command_buffer, such as "0.9.4"; null where there is none, or none is known. */
  commandBuffer: z.string().nullable(),
  /** Whether its kernels can enqueue kernels; null where that is not known. */
  deviceEnqueue: z.boolean().nullable(),
  timerResolutionNs: z.number(),
  extensions: z.array(z.string()),
});

export type Device = z.infer<typeof deviceSchema>;

/** The limits on the work-groups of one build of a kernel, on one device. */
export interface GroupLimits {
  maxItems: number;
  maxSides: number[];
  /** The three sides that reqd_work_group_size gives, if it does. */
  required: number[] | null;
  /** What the kernel's own variables leave for its arguments. */
  freeLocalBytes: number;
}

export const libraryLoadSchema = z.object({
  /** The name that `dlopen` is given. */
  library: z.string(),
  /** The .icd file or the variable that tells the ICD loader of it; null for a library that clgauge loads itself. */
  origin: z.string().nullable(),
  /** The file that the name leads to; null if there is none. */
  path: z.string().nullable(),
  /** Why it cannot be used, in the dynamic linker's words where it has any; null if it can. */
  error: z.string().nullable(),
});

export type LibraryLoad = z.infer<typeof libraryLoadSchema>;

/** One sentence for each library that is installed and cannot be used. */
export function loadFailures(loads: readonly LibraryLoad[]): string[] {
  return loads
    .filter(({ origin, path, error }) => error !== null && (origin ?? path) !== null)
    .map(({ library, origin, error }) => `Cannot load ${library}${origin ? `, which ${origin} names` : ''}: ${error}.`);
}

/** This entry of a survey's environment is for whoever starts a worker. It holds a path on each line. */
export const DRIVER_LIBRARIES = 'CLGAUGE_DRIVER_LIBRARIES';

/** The libraries that drivers bring, and that a worker loads in place of Node's of the same names. */
export function driverLibraries(environment: Survey['environment']): string[] {
  return environment[DRIVER_LIBRARIES]?.split('\n') ?? [];
}

/** The variables that the user's own programs need too. */
export function revealingVariables(environment: Survey['environment']): [name: string, value: string][] {
  return Object.entries(environment).filter(([name]) => name !== DRIVER_LIBRARIES);
}

/** What loading OpenCL on a machine revealed. */
export const surveySchema = z.object({
  /** The library that was loaded; null if none could be. */
  library: z.string().nullable(),
  platforms: z.array(z.object({ name: z.string(), version: z.string(), devices: z.number() })),
  devices: z.array(deviceSchema),
  /** Each OpenCL library and each driver that is installed. */
  loads: z.array(libraryLoadSchema),
  /** Why there is no device; null if there is one. */
  failure: z.string().nullable(),
  /** What the driver printed while it loaded. libmali explains its failures only there. */
  driverOutput: z.string(),
  /** What the engine sets for its workers, because it reveals a device. */
  environment: z.record(z.string(), z.string()),
  warnings: z.array(warningSchema),
});

export type Survey = z.infer<typeof surveySchema>;

export function deviceTypeLabel({ type }: Device): string {
  return type === 'gpu' || type === 'cpu' ? type.toUpperCase() : type;
}

/** The first GPU, else the first device that is not a CPU, else the first. */
export function defaultDevice(devices: readonly Device[]): Device | undefined {
  return devices.find(({ type }) => type === 'gpu') ?? devices.find(({ type }) => type !== 'cpu') ?? devices[0];
}

/** Finds the device that the user means by a number, a type, or part of a device's or platform's name. */
export function pickDevice({ devices, failure }: Pick<Survey, 'devices' | 'failure'>, wanted: string | null): Device {
  const fallback = defaultDevice(devices);
  if (!fallback) {
    const none = 'No OpenCL device was found.';
    throw refusal(
      (inWindow) => (inWindow ? none : `${failure ?? none} Run "clgauge doctor" for help.`),
      DeviceError,
      'doctor',
    );
  }
  if (wanted === null) return fallback;

  const text = wanted.trim().toLowerCase();
  const squeezed = text.replace(/\s+/g, ' ');
  const tests: ((device: Device) => boolean)[] = /^\d{1,2}$/.test(text)
    ? [({ index }) => index === Number(text)]
    : [
        ({ name }) => name.toLowerCase() === text,
        ({ type }) => type === text,
        ({ name }) => name.toLowerCase().replace(/\s+/g, ' ').includes(squeezed),
        ({ platform, version }) => `${platform} ${version}`.toLowerCase().includes(squeezed),
      ];
  const found = text === '' ? undefined : tests.map((test) => devices.filter(test)).find((some) => some.length > 0);
  if (found?.length === 1 && found[0]) return found[0];

  const choices = (found ?? devices).map(({ index, name }) => `${index} (${printable(name)})`).join(', ');
  throw new InputError(
    found
      ? `The device ${quoted(wanted)} is ambiguous. Give one of these numbers: ${choices}.`
      : `There is no device ${quoted(wanted)}. This machine has: ${choices}.`,
  );
}
