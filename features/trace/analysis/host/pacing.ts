// Decides whether a loop waits for a clock, a camera or a display, and how much of each frame that takes.
import type { FrameTable } from '~/core/session/trace/summary';
import { undisturbedFrames, undisturbedRows, type Disturbed } from '../loop/disturbed';
import { Sample } from '../numbers';
import type { HostColumns } from './host-columns';

/** Fewer frames show no rhythm. */
const LEAST_FRAMES = 4;
/** The typical frame must sleep for this share of its length, or for the smaller one if the loop keeps time. */
const LEAST_SLEEP = 0.1;
const LEAST_SLEEP_ON_TIME = 0.01;
/** Either the frames or their sleeps must typically lie within this share of their median. */
const MOST_SPREAD = 0.25;
/** A frame that lasts this many periods is nearer to the next beat than to its own. */
export const MISSED_BEAT = 1.5;

/** Over fewer frames, errors that add up may by chance look like those of a clock. */
const LEAST_FRAMES_ON_TIME = 50;
/** A clock gives a ratio of about 0.7. Over so many frames, errors that add up give less than this once in 200 traces. */
const MOST_OFF_BEAT = 0.9;
/** The frames' starts are judged by all but this share of them, which a disturbance may have moved. */
const DISTURBED = 0.1;
/** A loop that keeps time typically does so within this share of its period, and waits as little for a core. */
const MOST_JITTER = 0.05;

function sampled(count: number, valueAt: (index: number) => number): Sample {
  const sample = new Sample();
  for (let index = 0; index < count; index++) sample.add(valueAt(index));
  return sample;
}

/** The median, and the median distance from it. */
function spreadOf(count: number, valueAt: (index: number) => number): { medianNs: number; spreadNs: number } {
  const medianNs = sampled(count, valueAt).median();
  return { medianNs, spreadNs: sampled(count, (index) => Math.abs(valueAt(index) - medianNs)).median() };
}

/**
 * A frame of a loop that follows a clock has the errors of two beats, so its starts are nearer to an even beat than its
 * lengths are to the period. The errors of a loop that only works and sleeps add up, and take its starts far off.
 */
function keepsTime({ startNs, endNs, descheduled }: FrameTable): boolean {
  const count = startNs.length;
  if (count < LEAST_FRAMES_ON_TIME) return false;
  const half = count >> 1;
  const periodNs = sampled(half, (frame) => startNs[frame + half]! - startNs[frame]!).median() / half;
  const reachNs = (valueAt: (frame: number) => number): number => {
    const medianNs = sampled(count, valueAt).median();
    return sampled(count, (frame) => Math.abs(valueAt(frame) - medianNs)).quantile(1 - DISTURBED);
  };
  const offBeatNs = reachNs((frame) => startNs[frame]! - frame * periodNs);
  // On a busy machine, the scheduler's tick can put any loop on a beat.
  const waitedNs = sampled(count, (frame) => descheduled[frame]!).median();
  return (
    offBeatNs < MOST_OFF_BEAT * reachNs((frame) => endNs[frame]! - startNs[frame]!) &&
    Math.max(offBeatNs, waitedNs) <= MOST_JITTER * periodNs
  );
}

/** The mean length of the frames that kept the pace. The first, and one that follows a late frame, may be catching up. */
function periodOf({ startNs, endNs, pacing }: FrameTable, medianNs: number): number {
  const leastNs = LEAST_SLEEP * sampled(pacing.length, (frame) => pacing[frame]!).median();
  const isOnTime = (frame: number): boolean =>
    pacing[frame]! > leastNs && endNs[frame]! - startNs[frame]! < (MISSED_BEAT + MOST_SPREAD) * medianNs;
  let [totalNs, count] = [0, 0];
  for (let frame = 1; frame < startNs.length; frame++) {
    if (!isOnTime(frame) || !isOnTime(frame - 1)) continue;
    totalNs += endNs[frame]! - startNs[frame]!;
    count++;
  }
  return count > 0 ? totalNs / count : medianNs;
}

/** Fills in `frames.pacing` and gives the period, if the loop is paced. */
export function findPacing(frames: FrameTable, { helped, unpaced }: HostColumns, loop: Disturbed): number | null {
  const { startNs, endNs, sleeping, pacing } = frames;
  const count = startNs.length;
  const rows = undisturbedRows(loop, count);
  if (rows.length < LEAST_FRAMES) return null;
  const length = spreadOf(rows.length, (at) => endNs[rows[at]!]! - startNs[rows[at]!]!);
  const idleNs = (frame: number): number => Math.max(0, sleeping[frame]! - Math.round(unpaced[frame]!));
  const idle = spreadOf(rows.length, (at) => idleNs(rows[at]!));
  const isSteady = length.spreadNs <= MOST_SPREAD * length.medianNs || idle.spreadNs <= MOST_SPREAD * idle.medianNs;
  if (isSteady && idle.medianNs > 0 && idle.medianNs >= LEAST_SLEEP * length.medianNs) {
    for (let frame = 0; frame < count; frame++) pacing[frame] = idleNs(frame);
    return periodOf(undisturbedFrames(loop, frames), length.medianNs);
  }
  // A clock sets the pace of a loop that keeps time, whatever the device or other threads do while it sleeps.
  const asleepNs = (frame: number): number => sleeping[frame]! + helped[frame]!;
  if (!(sampled(count, asleepNs).median() > LEAST_SLEEP_ON_TIME * length.medianNs) || !keepsTime(frames)) return null;
  for (let frame = 0; frame < count; frame++) pacing[frame] = sleeping[frame] = asleepNs(frame);
  helped.fill(0);
  return periodOf(undisturbedFrames(loop, frames), length.medianNs);
}
