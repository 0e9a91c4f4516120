// What each OpenCL entry point means. No other code reads an entry point's name, except to show it.
// The supervisor loads this file, so it imports only types.
import type { ObjectFacts } from '~/core/session/trace/facts';
import type { Part } from '~/core/session/trace/summary';

/** Roles are numbers, so that ten million calls can keep theirs in a typed array. */
export const Role = {
  other: 0,
  build: 1,
  argument: 2,
  /** The call asks for an event's state, on which a program may spin. */
  poll: 3,
  /** The call completes a user event. */
  signal: 4,
  create: 5,
  release: 6,
  flush: 7,
  finish: 8,
  wait: 9,
  // The rest enqueue a command.
  kernel: 10,
  marker: 11,
  free: 12,
  // The rest are transfers.
  write: 13,
  read: 14,
  map: 15,
  unmap: 16,
  copy: 17,
} as const;

/** What an entry point does, where its role alone does not say enough. */
export type Operation =
  | 'find-platforms'
  | 'find-devices'
  | 'create-context'
  | 'create-queue'
  | 'create-kernel'
  | 'retain-event'
  | 'release-event'
  | 'create-with-properties'
  | 'share-graphics'
  | 'query-program'
  | 'clone-kernel'
  | 'retain-kernel'
  | 'release-kernel'
  | 'set-value'
  | 'set-pointer'
  | 'create-user-event'
  | 'set-callback'
  | 'read-device-times'
  | 'wait-for-semaphores'
  | 'barrier'
  | 'hand-over'
  | 'copy-pointers'
  | 'specialise'
  | 'migrate'
  | 'fill';

export interface Meaning {
  role: number;
  operation: Operation | null;
  /** The part that the call's own time belongs to. A wait has none: its time belongs to what it waited for. */
  cost: Part | 'wait';
  /** The part that the call's command belongs to while the device runs it. */
  commandCost: Part;
  /** The call takes an argument that makes it wait for its own command. */
  mayBlock: boolean;
  /** The call counts in the search for the program's loop. */
  shapesLoop: boolean;
  /** The call sets later work up, so it belongs to the frame of that work. */
  prepares: boolean;
  /** The call enqueues or records one launch of a kernel object, with the arguments that the kernel has then. */
  launchesKernel: boolean;
  takesBuildOptions: boolean;
  /** What the program that the call makes comes from. */
  origin: ObjectFacts['origin'];
  /** The call may wrap memory that something else uses too. */
  imports: boolean;
  /** What the call moves between the host and a buffer. It is null for images and shared virtual memory. */
  extent: 'range' | 'rectangle' | null;
  /** The command uses memory that a trace does not list. */
  hidesMemory: boolean;
  /** The command may touch memory that the host or another API sees, though it is no read, write or map. */
  reachesHost: boolean;
  /** What the call's `details.flags` holds. */
  flags: 'query' | 'memory' | 'map' | 'migration' | 'queue' | null;
}

/**
 * Names are given without their "cl". Every row that fits a name adds its fields, and a later row overrides an earlier
 * one. The rows are patterns, so that an extension's entry points need none of their own.
 */
const MEANINGS: [name: RegExp, meaning: Partial<Meaning>][] = [
  [/^Get\w+Info/, { flags: 'query' }],
  [/^GetPlatformIDs$/, { operation: 'find-platforms' }],
  [/^GetDeviceIDs$/, { operation: 'find-devices' }],
  [/^CreateContext/, { operation: 'create-context' }],
  [/^CreateCommandQueue/, { operation: 'create-queue' }],
  [/^(Create|Clone|SetKernel)/, { prepares: true }],
  [/^(?!Get).*Queue/, { flags: 'queue' }],
  [/^Flush$/, { role: Role.flush }],
  [/^Finish$/, { role: Role.finish }],

  [
    /^(Create(Buffer|SubBuffer|Image|Pipe|From)|SVMAlloc|ImportMemory|\w+MemAlloc)/,
    { role: Role.create, flags: 'memory' },
  ],
  [/^(ImportMemory|CreateFrom|Create(Buffer|Image)WithProperties)/, { imports: true }],
  [/^Create(Buffer|Image)WithProperties/, { operation: 'create-with-properties' }],
  [/^CreateFrom/, { operation: 'share-graphics' }],
  [/^(ReleaseMemObject|SVMFree|Mem(Blocking)?Free)/, { role: Role.release }],

  [/^CreateProgram/, { role: Role.build }],
  [/^CreateProgramWithSource$/, { origin: 'source' }],
  [/^CreateProgramWithBinary$/, { origin: 'binary' }],
  [/^CreateProgramWithIL/, { origin: 'il' }],
  [/^CreateProgramWithBuiltInKernels$/, { origin: 'built-in' }],
  [/^(Build|Compile|Link)Program/, { role: Role.build, takesBuildOptions: true }],
  [/^BuildProgram$/, { shapesLoop: true }],
  [/^LinkProgram$/, { origin: 'linked' }],
  [/^SetProgramSpecializationConstant$/, { operation: 'specialise' }],
  [/^GetProgramInfo$/, { operation: 'query-program' }],

  [/^CreateKernel/, { operation: 'create-kernel' }],
  [/^CloneKernel$/, { operation: 'clone-kernel' }],
  [/^RetainKernel$/, { operation: 'retain-kernel' }],
  [/^ReleaseKernel$/, { operation: 'release-kernel' }],
  [/^SetKernel(Arg|ExecInfo)/, { role: Role.argument }],
  [/^SetKernelArg$/, { operation: 'set-value' }],
  [/^SetKernelArg./, { operation: 'set-pointer' }],

  [/^WaitForEvents$/, { role: Role.wait }],
  [/^GetEventInfo$/, { role: Role.poll }],
  [/^GetEventProfilingInfo$/, { operation: 'read-device-times' }],
  [/^RetainEvent$/, { operation: 'retain-event' }],
  [/^ReleaseEvent$/, { operation: 'release-event' }],
  [/^CreateUserEvent$/, { operation: 'create-user-event' }],
  [/^SetUserEventStatus$/, { role: Role.signal }],
  [/^SetEventCallback$/, { operation: 'set-callback' }],

  [/^Enqueue/, { role: Role.copy }],
  [/^Enqueue(NDRangeKernel|Task|NativeKernel|CommandBuffer|Recording)/, { role: Role.kernel }],
  [/^(Enqueue(NDRangeKernel|Task)$|CommandNDRangeKernel)/, { launchesKernel: true }],
  [/^Enqueue(Marker|Barrier|Wait|Signal)/, { role: Role.marker }],
  [/^EnqueueWaitSemaphoresKHR$/, { operation: 'wait-for-semaphores' }],
  [/^Enqueue(Barrier|WaitForEvents)/, { operation: 'barrier' }],
  [/^Enqueue(Acquire|Release)/, { operation: 'hand-over' }],
  [/^EnqueueSVMMemcpy/, { operation: 'copy-pointers' }],
  [/^EnqueueSVMFree/, { role: Role.free }],
  [/^EnqueueWrite/, { role: Role.write, mayBlock: true }],
  [/^EnqueueRead/, { role: Role.read, mayBlock: true }],
  [/^Enqueue(SVM)?Map/, { role: Role.map, mayBlock: true, flags: 'map' }],
  [/^Enqueue(SVM)?Unmap/, { role: Role.unmap }],
  [/^Enqueue(Write|Read|Map)Buffer$/, { extent: 'range' }],
  [/^Enqueue(Write|Read)BufferRect$/, { extent: 'rectangle' }],
  [/Fill/, { operation: 'fill' }],
  [/Migrate/, { flags: 'migration' }],
  [/^EnqueueMigrateMemObjects$/, { operation: 'migrate' }],
  [/^Enqueue.*(Native|Migrate|CommandBuffer)/, { hidesMemory: true }],
  [/^Enqueue.*(SVM|Native|Acquire|Release|Migrate|INTEL)/, { reachesHost: true }],
];

export function isEnqueue(role: number): boolean {
  return role >= Role.kernel;
}

export function isTransfer(role: number): boolean {
  return role >= Role.write;
}

/** Whether a call in this role does nothing but wait. */
export function isWait(role: number | undefined): boolean {
  return role === Role.finish || role === Role.wait;
}

export function setsArgument({ operation }: Meaning): boolean {
  return operation === 'set-value' || operation === 'set-pointer';
}

/** The part that a call's own time belongs to, once what it waited for is taken off. */
export function partOfRole(role: number): Part {
  if (isTransfer(role)) return 'transfer';
  if (role === Role.create || role === Role.release || role === Role.free) return 'allocate';
  return role === Role.argument || role >= Role.flush ? 'launch' : 'host';
}

function lookUp(api: string): Meaning {
  const name = api.startsWith('cl') ? api.slice(2) : '';
  const given: Partial<Meaning> = Object.assign({}, ...MEANINGS.map(([fits, fields]) => fits.test(name) && fields));
  const { role = Role.other } = given;
  return {
    role,
    operation: null,
    cost: isWait(role) ? 'wait' : partOfRole(role),
    commandCost: role === Role.kernel ? 'compute' : partOfRole(role),
    mayBlock: false,
    shapesLoop: role >= Role.poll && role !== Role.signal,
    prepares: false,
    launchesKernel: false,
    takesBuildOptions: false,
    origin: undefined,
    imports: false,
    extent: null,
    hidesMemory: false,
    reachesHost: false,
    flags: null,
    ...given,
  };
}

/** Damaged records can hold any number of names. */
const MAX_REMEMBERED = 1024;
const remembered = new Map<string, Meaning>();

/** Code that visits every call should map a trace's `apis` through this once, and index the result by `calls.api`. */
export function meaningOf(api = ''): Readonly<Meaning> {
  const meaning = remembered.get(api) ?? lookUp(api);
  if (remembered.size < MAX_REMEMBERED) remembered.set(api, meaning);
  return meaning;
}

/** The place among a trace's `apis` of the entry point for an operation, or -1 if the program never called one. */
export function apiFor(apis: readonly string[], operation: Operation): number {
  return apis.findIndex((api) => meaningOf(api).operation === operation);
}

/** "WriteBuffer" for clEnqueueWriteBuffer. */
export function commandName(api: string): string {
  return api.replace(/^clEnqueue/, '');
}

/** A label that starts with an entry point, without the words that its neighbours on the timeline share. */
export function shortLabel(label: string): string {
  return label.replace(/^(clEnqueueNDRangeKernel |clEnqueue|cl(?=[A-Z]))/, '');
}
