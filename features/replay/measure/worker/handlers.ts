// What the supervisor can ask of a worker that plays frames, and the variants that it keeps open for that.
import { CL } from '~/core/opencl-constants';
import { peakBytes, regionBytes } from '~/core/session/captured/layout';
import { formatBytes } from '~/core/units/format';
import { Unsupported } from '~/engine/experiment/support/needs';
import { infoNumber } from '~/engine/opencl/info';
import { limitsOf } from '~/engine/opencl/kernel-info';
import { offset, read } from '~/engine/opencl/memory';
import { NoRoomError } from '~/engine/opencl/status';
import { openedDevice } from '~/engine/worker/calls';
import { roomBytes } from '~/engine/worker/room';
import { PIECE_BYTES, type LaunchChange, type Prepared, type Refusal, type Variant } from '../../analysis/played';
import { Arena, mapContents } from './blocks';
import { checkAgainstCapture, Reference } from './checking';
import { freeUnusedObjects } from './objects';
import { Playback } from './playback';
import { PausedLaunch, timeFrames } from './timing';

const variants = new Map<number, Variant & { isForeign: boolean }>();
const playbacks = new Map<number, Playback>();
let reference: Reference | undefined;
let paused: PausedLaunch | undefined;
/** This is the memory object that is being read in pieces. */
const reading = { arena: new Arena(), block: 0 as number | bigint };

function unpause(): void {
  paused?.free();
  paused = undefined;
}

function close(id: number): void {
  unpause();
  playbacks.get(id)?.close();
  playbacks.delete(id);
}

/** Variants stay open while they all fit. Otherwise they take turns. */
function playbackOf(id: number): Playback {
  unpause();
  const known = playbacks.get(id);
  if (known) return known;
  const { context, queue } = openedDevice().handles;
  const { frame, adapts, isForeign } = variants.get(id)!;
  const playback = new Playback(context, queue.handle, frame, { adapts, isForeign, adaptations: new Set() });
  const peak = peakBytes(frame);
  // The host's arrays, what the frame makes, and the copies for a check come on top of the lasting memory.
  const neededBytes = (): number => playback.objects.newBytes + peak;
  if (neededBytes() > roomBytes(0)) {
    for (const other of [...playbacks.keys()]) close(other);
    freeUnusedObjects();
    if (neededBytes() > roomBytes(0)) {
      throw new NoRoomError(
        `The frame needs ${formatBytes(neededBytes())} of memory, and ${formatBytes(roomBytes(0))} can be spared.`,
      );
    }
  }
  try {
    playback.open();
  } catch (error) {
    playback.close();
    freeUnusedObjects();
    throw error;
  }
  playbacks.set(id, playback);
  return playback;
}

/** What the device lacks is an answer, after which the worker goes on. */
function refusing<Args, Reply>(handler: (args: Args) => Reply): (args: Args) => Reply | Refusal {
  return (args) => {
    try {
      return handler(args);
    } catch (error) {
      if (error instanceof Unsupported) return { refused: 'unsupported', reason: error.message };
      if (error instanceof NoRoomError) return { refused: 'limit', reason: error.message };
      throw error;
    }
  };
}

export const handlers = {
  mapContents,
  defineFrame: (variant: Variant & { isForeign: boolean }): void => void variants.set(variant.id, variant),
  dropFrame({ id }: { id: number }): void {
    close(id);
    variants.delete(id);
    freeUnusedObjects();
  },

  prepareFrame: refusing(({ id }: { id: number }): Prepared => {
    const playback = playbackOf(id);
    const { context, frame, objects, adapting } = playback;
    if (!playback.hasPlayed) playback.playTo(frame.steps.length);
    const kernels = frame.objects.flatMap(({ kind }, object) => {
      if (kind !== 'kernel') return [];
      const { handle } = objects.slots[object]!;
      const preferredMultiple = infoNumber(
        context.cl.clGetKernelWorkGroupInfo.bind(
          null,
          handle,
          context.deviceId,
          CL.KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
        ),
      );
      return [{ object, limits: limitsOf(context, handle), preferredMultiple }];
    });
    return { adaptations: [...adapting.adaptations], kernels };
  }),

  checkFrame: refusing(({ id, reference: other }: { id: number; reference?: number }) => {
    if (other === undefined) return checkAgainstCapture(playbackOf(id));
    if (reference?.id !== other) {
      reference?.free();
      reference = undefined;
      reference = new Reference(other, playbackOf(other));
    }
    return reference.check(playbackOf(id), () => playbackOf(other));
  }),

  timeFrame: refusing(({ id, sliceNs }: { id: number; sliceNs: number }) => ({
    frameNs: timeFrames(playbackOf(id), sliceNs),
  })),

  timeLaunch: refusing(
    ({ id, step, launch, sliceNs }: { id: number; step: number; launch: LaunchChange; sliceNs: number }) => {
      if (!paused || paused.playback !== playbacks.get(id) || paused.step !== step)
        paused = new PausedLaunch(playbackOf(id), step);
      return { launchNs: paused.time(launch, sliceNs) };
    },
  ),

  /** The pieces of one memory object are asked for in order. */
  readMemory: refusing(({ id, memory, steps, at }: { id: number; memory: number; steps: number; at: number }) => {
    const playback = playbackOf(id);
    if (at === 0) {
      reading.arena.free();
      playback.playTo(steps);
      reading.block = playback.objects.copyOf(memory, reading.arena);
    }
    const leftBytes = regionBytes(playback.objects.memoryAt(memory)) - at;
    const text = read(offset(reading.block, at), Buffer.alloc(Math.min(leftBytes, PIECE_BYTES))).toString('base64');
    if (leftBytes <= PIECE_BYTES) reading.arena.free();
    return { text };
  }),
};
