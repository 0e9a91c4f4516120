// Times a whole frame as it runs in a loop, or one of its launches alone.
import { regionBytes } from '~/core/session/captured/layout';
import type { StepOf } from '~/core/session/captured/steps';
import { floorNs, now } from '~/engine/opencl/clock';
import type { Word } from '~/engine/opencl/ffi';
import { libc } from '~/engine/opencl/libc';
import { check } from '~/engine/opencl/status';
import { jobLimitNs } from '~/engine/worker/job-limit';
import { rootOf, writtenBy } from '../../analysis/plan';
import type { LaunchChange } from '../../analysis/played';
import { Arena, withArena } from './blocks';
import { launchOf } from './launches';
import type { FrameObjects } from './objects';
import type { Playback } from './playback';

const MOST_RUNS = 500;
/** A pipeline with three sets of buffers is full after two frames, and has used each set after three. */
const [FILLING_FRAMES, FEWEST_OVERLAPPED] = [2, 3];

/** Copies of memory objects, from which those that change are put back. */
class Snapshot {
  private readonly copies = new Map<number, Word>();
  private readonly arena = new Arena();

  constructor(private readonly objects: FrameObjects) {}

  take(memory: Iterable<number>): void {
    for (const at of memory) if (!this.copies.has(at)) this.copies.set(at, this.objects.copyOf(at, this.arena));
  }

  changed(memory: number[]): number[] {
    const { objects, copies } = this;
    const differs = (at: number, arena: Arena): boolean =>
      libc.memcmp(objects.copyOf(at, arena), copies.get(at)!, regionBytes(objects.memoryAt(at))) !== 0;
    return memory.filter((at) => withArena((arena) => differs(at, arena)));
  }

  restore(memory: readonly number[]): void {
    for (const at of memory) this.objects.move('write', at, this.copies.get(at)!);
  }

  free(): void {
    this.arena.free();
  }
}

/** Runs for a slice of time, and at least once. */
function during(sliceNs: number, run: () => number): number[] {
  const [endNs, spans] = [now() + sliceNs, [run()]];
  while (spans.length < MOST_RUNS && now() < endNs) spans.push(run());
  return spans.map((ns) => Math.round(Math.max(ns, floorNs())));
}

function spanOf(playback: Playback, play: () => void): number {
  const beforeNs = now() - playback.excessNs;
  play();
  return now() - playback.excessNs - beforeNs;
}

/** The lasting memory whose contents the frame may use before it has replaced them. */
function carriedMemory({ frame, objects, written }: Playback): number[] {
  const [used, replaced] = [new Set<number>(), new Set<number>()];
  for (const step of frame.steps.slice(frame.firstStep)) {
    if ('from' in step) used.add(rootOf(frame, step.from.memory));
    if (step.kind === 'launch')
      for (const arg of step.args) if (arg.kind === 'object') used.add(rootOf(frame, arg.object));
    if (!('to' in step) || used.has(step.to.memory)) continue;
    const memory = objects.memoryAt(step.to.memory);
    if (regionBytes(memory, step.region) === regionBytes(memory)) replaced.add(step.to.memory);
  }
  const isDefined = (at: number): boolean =>
    frame.firstStep > 0 || (frame.objects[at] as { contents?: unknown }).contents !== null;
  return [...written].filter((at) => used.has(at) && !replaced.has(at) && !objects.passing.has(at) && isDefined(at));
}

/** For each frame that has been timed, this is the memory that it leaves otherwise than it found it. */
const drifting = new WeakMap<Playback, number[]>();

/** Each frame ends with the device idle, so each is a sample, and memory can be put back between them. */
function timeApart(playback: Playback, sliceNs: number): number[] {
  const snapshot = new Snapshot(playback.objects);
  try {
    let changed = drifting.get(playback);
    const carried = changed ?? (playback.plan.handovers.maps.length > 0 ? [] : carriedMemory(playback));
    if (carried.length > 0) playback.actions.drain();
    snapshot.take(carried);
    playback.playFrame(true);
    drifting.set(playback, (changed ??= snapshot.changed(carried)));
    return during(sliceNs, () => {
      snapshot.restore(changed);
      return spanOf(playback, () => playback.playFrame(true));
    });
  } finally {
    snapshot.free();
  }
}

/** Frames overlap, so the sample is their mean period. Frames that never wait are timed until the device has done them. */
function timeOverlapped(playback: Playback, sliceNs: number): number[] {
  const { plan, actions } = playback;
  const play = (frames: number): number =>
    spanOf(playback, () => {
      for (let left = frames; left > 0; left--) playback.playFrame(true);
      if (!plan.waits) actions.drain();
    }) / frames;
  const frames = Math.min(Math.max(Math.ceil(sliceNs / play(FILLING_FRAMES)), FEWEST_OVERLAPPED), MOST_RUNS);
  return during(0, () => play(frames));
}

export function timeFrames(playback: Playback, sliceNs: number): number[] {
  const { plan, frame, actions } = playback;
  if (!playback.hasPlayed) playback.playTo(frame.steps.length);
  const fromStart = <Value>(time: () => Value): Value =>
    playback.session(null, () => {
      playback.playLeadIn();
      return time();
    });
  if (plan.repeats)
    return fromStart(() => (plan.isIdle[frame.steps.length] ? timeApart : timeOverlapped)(playback, sliceNs));
  return during(sliceNs, () =>
    fromStart(() => {
      if (!plan.waits) actions.drain();
      return spanOf(playback, () => {
        playback.playFrame(false);
        if (!plan.waits) actions.drain();
      });
    }),
  );
}

/** A frame that has been played up to one of its launches. It holds until anything else is played. */
export class PausedLaunch {
  private readonly snapshot: Snapshot;
  /** This is the memory that each changed launch was seen to write. */
  private readonly writes = new Map<string, number[]>();

  constructor(
    readonly playback: Playback,
    readonly step: number,
  ) {
    playback.playTo(step);
    this.snapshot = new Snapshot(playback.objects);
  }

  time(change: LaunchChange, sliceNs: number): number[] {
    const { playback, snapshot, writes } = this;
    const { frame, objects, context, ownQueue, adapting } = playback;
    const step = { ...(frame.steps[this.step] as StepOf<'launch'>), ...change };
    const writable = [
      ...new Set(
        writtenBy(frame, step).map((at) => (objects.slots[rootOf(frame, at)]!.handle ? rootOf(frame, at) : at)),
      ),
    ];
    snapshot.take(writable);
    return withArena((arena) => {
      const launch = launchOf(objects, step, arena, adapting);
      const [key, waits] = [JSON.stringify(change), { count: 0, list: 0 }];
      const run = (): number => {
        const beforeNs = now();
        launch.enqueue(ownQueue, waits, 0);
        check(context.cl.clFinish(ownQueue), 'clFinish');
        return now() - beforeNs;
      };
      try {
        launch.setArguments();
        if (!writes.has(key)) {
          if (jobLimitNs(context.device) < Infinity) {
            launch.tryInParts(ownQueue);
            snapshot.restore(writable);
          }
          run();
          writes.set(key, snapshot.changed(writable));
          snapshot.restore(writes.get(key)!);
        }
        return during(sliceNs, () => {
          const spanNs = run();
          snapshot.restore(writes.get(key)!);
          return spanNs;
        });
      } catch (error) {
        snapshot.restore(writable);
        throw error;
      }
    });
  }

  free(): void {
    this.snapshot.free();
  }
}
