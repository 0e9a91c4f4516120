// An earlier release may have missed a trace's frames. Such a trace is analysed anew when it is opened.
import type { Recording } from '~/core/session/events';
import { callCount, type Trace } from '~/core/session/trace';
import { withFrameKernel } from './recording';

/** Analysing more than this would keep the reader waiting for over a second, so it is done only when asked for. */
const MOST_CALLS = 2e6;
/** Sound frames account for this share of the loop's time and of the launches, and their count is as near to the true one. */
const SOUND_SHARE = 0.9;

function buildsInFrames({ notes }: Trace): boolean {
  return notes.some(({ kind }) => kind === 'build');
}

/** Whether the summary alone gives cause to look at a trace's frames again. */
export function hasDoubtfulFrames(trace: Trace): boolean {
  const { frames, kernels, startUp, shutDown, endNs } = trace;
  if (!frames.byEarlierRelease || frames.loop === 'named' || kernels.length === 0) return false;
  if (callCount(trace) > MOST_CALLS) return false;
  if (frames.loop === 'none' || buildsInFrames(trace)) return true;
  // The device's work after the last frame is the loop's too.
  const loopNs = (shutDown?.startNs ?? endNs) - (startUp?.endNs ?? 0) + (shutDown?.partsNs.compute ?? 0);
  const launches = kernels.reduce((sum, row) => sum + row.launches, 0);
  const inFrames = kernels.reduce((sum, row) => sum + row.launchesPerFrame * frames.count, 0);
  return frames.count * frames.medianNs < SOUND_SHARE * loopNs || inFrames < SOUND_SHARE * launches;
}

/** The same recording, unless a new analysis finds other frames. A reading that holds keeps its figures and its advice. */
export function revised(recording: Recording): Recording {
  const saved = recording.session.trace;
  if (!saved || !recording.trace || !hasDoubtfulFrames(saved)) return recording;
  const anew = withFrameKernel(recording, saved.settings.frameKernel);
  const trace = anew.session.trace!;
  const [fewer, more] = [saved.frames.count, trace.frames.count].sort((a, b) => a - b) as [number, number];
  const holds =
    fewer >= SOUND_SHARE * more && trace.frames.enqueueNs === null && buildsInFrames(saved) === buildsInFrames(trace);
  return holds ? recording : anew;
}
