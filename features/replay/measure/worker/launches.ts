// A captured launch, ready to be enqueued.
import { statusName } from '~/core/opencl-status';
import type { KernelArgument, StepOf } from '~/core/session/captured/steps';
import { Unsupported } from '~/engine/experiment/support/needs';
import { now } from '~/engine/opencl/clock';
import { WORD_BYTES, type Word } from '~/engine/opencl/ffi';
import { lend, offset, words } from '~/engine/opencl/memory';
import { check, ClError } from '~/engine/opencl/status';
import { tryInParts } from '~/engine/worker/job-limit';
import type { Arena } from './blocks';
import type { WaitList } from './events';
import { newToken, type FrameObjects } from './objects';
import type { Adapting } from './programs';

/** CL_INVALID_WORK_GROUP_SIZE and CL_INVALID_WORK_ITEM_SIZE, and CL_OUT_OF_RESOURCES for a group that needs too many registers. */
const UNFIT_GROUP = [-54, -55, -5];

interface Argument {
  /** It has the same token for as long as it has the same value. */
  source: { token: number };
  set(kernel: Word): number;
}

const valueTokens = new Map<string, { token: number }>();
/** These launches have been tried in parts. */
const tried = new Set<string>();

function argumentOf(
  { context: { cl }, slots, frame }: FrameObjects,
  arg: KernelArgument,
  at: number,
  arena: Arena,
): Argument {
  if (arg.kind === 'object' && frame.objects[arg.object]!.kind !== 'svm') {
    const slot = slots[arg.object]!;
    return { source: slot, set: (kernel) => cl.clSetKernelArg(kernel, at, WORD_BYTES, slot.cell) };
  }
  if (arg.kind === 'object') {
    const slot = slots[arg.object]!;
    // No token equals NaN, so a pointer is set at every launch.
    return {
      source: { token: NaN },
      set: (kernel) => cl.clSetKernelArgSVMPointer(kernel, at, offset(slot.handle, arg.offset)),
    };
  }
  const key = JSON.stringify(arg);
  const source = valueTokens.get(key) ?? { token: newToken() };
  valueTokens.set(key, source);
  const value = arg.kind === 'value' ? Buffer.from(arg.hex, 'hex') : words(0);
  const [bytes, address] = arg.kind === 'local' ? [arg.bytes, 0] : [value.byteLength, arena.put(value)];
  // A null buffer from a program with pointers of another width looks like a few local bytes, or like a zero.
  const mayBeNull = [4, 8].includes(bytes) && (arg.kind !== 'value' || /^0+$/.test(arg.hex));
  return {
    source,
    set(kernel) {
      const status = cl.clSetKernelArg(kernel, at, bytes, address);
      return status !== 0 && mayBeNull ? cl.clSetKernelArg(kernel, at, WORD_BYTES, 0) : status;
    },
  };
}

export interface Launch {
  /** Sets the arguments that the kernel does not have already. */
  setArguments(): void;
  enqueue(queue: Word, waits: WaitList, event: Word): void;
  /** Where a long job resets the GPU, throws Unsupported if this one could. That changes the kernel's memory. */
  tryInParts(queue: Word): void;
}

export function launchOf(objects: FrameObjects, step: StepOf<'launch'>, arena: Arena, adapting: Adapting): Launch {
  const { cl, device } = objects.context;
  const kernel = objects.slots[step.kernel]!;
  const { name } = objects.frame.objects[step.kernel] as { name: string };
  const args = step.args.map((arg, at) => argumentOf(objects, arg, at, arena));
  const sizes = (values: number[] | null): Word => (values ? arena.put(words(...values)) : 0);
  const [dimensions, origin, whole] = [step.global.length, sizes(step.offset), sizes(step.global)];
  let local = sizes(step.local);

  const enqueue = (queue: Word, global: Word, count: number, list: Word, event: Word): void => {
    const status = cl.clEnqueueNDRangeKernel(
      queue,
      kernel.handle,
      dimensions,
      origin,
      global,
      local,
      count,
      list,
      event,
    );
    if (status === 0) return;
    if (!UNFIT_GROUP.includes(status)) throw new ClError(`The launch of ${name}`, status);
    const unfit = `${name} cannot run with ${step.local ? `the local size ${step.local.join('×')}` : 'no local size'} on this device`;
    if (!local || !adapting.adapts) throw new Unsupported(`${unfit}: ${statusName(status)}.`);
    local = 0;
    enqueue(queue, global, count, list, event);
    adapting.adaptations.add(`${unfit}, so the driver chose one.`);
  };
  return {
    setArguments() {
      for (let at = 0; at < args.length; at++) {
        const arg = args[at]!;
        if (kernel.args[at] === arg.source.token) continue;
        const status = arg.set(kernel.handle);
        if (status !== 0)
          throw new Unsupported(`This device does not take argument ${at} of ${name}: ${statusName(status)}.`);
        kernel.args[at] = arg.source.token;
      }
    },
    enqueue: (queue, waits, event) => enqueue(queue, whole, waits.count, waits.list, event),
    tryInParts(queue) {
      const key = JSON.stringify([objects.keys[step.kernel], step.global, step.local, step.args]);
      if (tried.has(key)) return;
      tryInParts(device, step, (corner) => {
        const beforeNs = now();
        lend(words(...corner), (global) => enqueue(queue, global, 0, 0, 0));
        check(cl.clFinish(queue), 'clFinish');
        return now() - beforeNs;
      });
      tried.add(key);
    },
  };
}
