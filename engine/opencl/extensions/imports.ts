// Buffers over memory that the driver did not allocate. Only kernels may use them: Arm's allows no map, read or write.
import { messageOf } from '~/core/errors';
import { ARM_IMPORT, isImportUncertain, type ImportKind } from '~/core/imports';
import { CL } from '~/core/opencl-constants';
import type { Conditions } from '~/core/session/schema';
import { Unsupported } from '../../experiment/support/needs';
import { WORD_BYTES, type Word } from '../ffi';
import { libc } from '../libc';
import { offset, readInt, words, write } from '../memory';
import type { Queue } from '../queue';
import { check } from '../status';
import type { DmaBuf } from './dma-buf';
import type { Scope } from './scope';

const ARM = { TYPE: 0x40b2, HOST: 0x40b3, DMA_BUF: 0x40b4, CONSISTENCY_WITH_HOST: 0x41e3 };
const KHR_HANDLE_DMA_BUF = 0x2067;
/** CL_INVALID_PROPERTY, and the CL_INVALID_VALUE that early revisions of Arm's extension give in its place. */
const UNKNOWN_PROPERTY = [-64, -30];

export type DmaBufExtension = Exclude<ImportKind, 'cl_arm_import_memory_host'>;

/** Some dma-bufs or arrays, which can be imported and dropped again and again. */
export interface Imports {
  /** One buffer for each, while they are imported. */
  readonly buffers: readonly Word[];
  add(): void;
  drop(): void;
  /**
   * Give all the buffers to the device, and take them back, without waiting. Null with Arm's extension,
   * where a launch does both.
   */
  handOver: { acquire(event?: Word): void; release(event?: Word): void } | null;
  conditions: Conditions;
}

/** A driver that does not say which kinds it imports may refuse one, and that is no failure. */
function skippingRefusal<Value>({ context }: Scope, kind: ImportKind, attempt: () => Value): Value {
  try {
    return attempt();
  } catch (error) {
    if (!isImportUncertain(context.device, kind)) throw error;
    const memory = kind === 'cl_arm_import_memory_host' ? 'host memory' : 'a dma-buf';
    throw new Unsupported(`The driver lists ${ARM_IMPORT}, but refuses to import ${memory}. ${messageOf(error)}`);
  }
}

/** Each address starts a page that nothing else shares, as two imports in one page fail. None is imported until `add`. */
export function prepareHostImports(scope: Scope, addresses: readonly Word[], bytes: number): Imports {
  const { context } = scope;
  const { handle, status } = context;
  const [kind, properties] = ['cl_arm_import_memory_host' as const, scope.hold(words(ARM.TYPE, ARM.HOST, 0))];
  const call = skippingRefusal(scope, kind, () => scope.find('clImportMemoryARM'));
  const importOne = (address: Word): Word =>
    call(handle, CL.MEM_READ_WRITE, properties, address, bytes, status) || context.fail('clImportMemoryARM');
  const importers = addresses.map((address) => () => skippingRefusal(scope, kind, () => importOne(address)));
  return { ...held(scope, importers), handOver: null, conditions: { extension: kind } };
}

export function importHost(scope: Scope, address: Word, bytes: number): Word {
  const imports = prepareHostImports(scope, [address], bytes);
  imports.add();
  return imports.buffers[0]!;
}

/** Holds the buffers that some importers give, until they are dropped or the scope closes. */
function held(scope: Scope, importers: readonly (() => Word)[]): Pick<Imports, 'buffers' | 'add' | 'drop'> {
  const buffers: Word[] = [];
  const drop = (): void => {
    for (const buffer of buffers.splice(0)) scope.context.release(buffer);
  };
  scope.onClose(drop);
  return { buffers, add: () => importers.forEach((importOne) => buffers.push(importOne())), drop };
}

/** Sets up a call that imports one dma-buf. */
type Importer = (memory: DmaBuf) => () => Word;

/**
 * The host keeps its own view consistent, so the driver is told not to do that work again. A driver from before that
 * property refuses it once, and is then left to its default. The descriptor stays ours.
 */
function armImporter(scope: Scope, conditions: Conditions): Importer {
  const { context } = scope;
  const call = scope.find('clImportMemoryARM');
  const plain = scope.hold(words(ARM.TYPE, ARM.DMA_BUF, 0));
  let properties = scope.hold(words(ARM.TYPE, ARM.DMA_BUF, ARM.CONSISTENCY_WITH_HOST, 0, 0));
  conditions.consistency = 'program';
  return ({ descriptor, bytes }) => {
    const pointer = scope.hold(Int32Array.of(descriptor));
    return function attempt(): Word {
      const buffer = call(context.handle, CL.MEM_READ_WRITE, properties, pointer, bytes, context.status);
      if (buffer) return buffer;
      if (properties === plain || !UNKNOWN_PROPERTY.includes(readInt(context.status)))
        context.fail('clImportMemoryARM');
      properties = plain;
      conditions.consistency = 'program and driver';
      return attempt();
    };
  };
}

/** An import that succeeds takes the descriptor, which the host still needs for its syncs. So each gets a duplicate. */
function khrImporter(scope: Scope): Importer {
  const { context } = scope;
  const properties = scope.properties(KHR_HANDLE_DMA_BUF, 0);
  const [handleAddress, handle] = [offset(properties, 8), new Int32Array(1)];
  return ({ descriptor, bytes }) =>
    () => {
      const duplicate = (handle[0] = libc.dup(descriptor));
      if (duplicate < 0)
        throw new Error('The process ran out of file descriptors: the driver may not be closing them.');
      write(handleAddress, handle);
      const { cl, status } = context;
      const buffer = cl.clCreateBufferWithProperties(context.handle, properties, CL.MEM_READ_WRITE, bytes, 0, status);
      if (buffer) return buffer;
      libc.close(duplicate);
      return context.fail('clCreateBufferWithProperties');
    };
}

function khrHandOver(scope: Scope, queue: Queue, count: number, list: Word): Imports['handOver'] {
  const command = (name: `clEnqueue${'Acquire' | 'Release'}ExternalMemObjectsKHR`): ((event?: Word) => void) => {
    const call = scope.find(name);
    return (event = 0) => check(call(queue.handle, count, list, 0, 0, event), name);
  };
  return {
    acquire: command('clEnqueueAcquireExternalMemObjectsKHR'),
    release: command('clEnqueueReleaseExternalMemObjectsKHR'),
  };
}

/** No dma-buf is imported until `add`. */
export function prepareImports(
  scope: Scope,
  queue: Queue,
  extension: DmaBufExtension,
  memories: readonly DmaBuf[],
): Imports {
  const isArm = extension === 'cl_arm_import_memory_dma_buf';
  const conditions: Conditions = { extension };
  const imports = skippingRefusal(scope, extension, () => {
    const all = memories.map(isArm ? armImporter(scope, conditions) : khrImporter(scope));
    // Some trials first import while they are timed, which is too late to skip them.
    if (isImportUncertain(scope.context.device, extension)) for (const each of all) scope.context.release(each());
    return all;
  });
  const list = scope.hold(new Uint8Array(memories.length * WORD_BYTES));
  const { buffers, add, drop } = held(scope, imports);
  return {
    buffers,
    add() {
      add();
      if (!isArm) write(list, words(...buffers));
    },
    drop,
    handOver: isArm ? null : khrHandOver(scope, queue, memories.length, list),
    conditions,
  };
}
