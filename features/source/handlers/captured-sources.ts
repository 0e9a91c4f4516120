// The sources that a trace's capture found for binaries, which Source and the timeline share.
import { hasCapture } from '~/core/session/captured/recording';
import type { Recording } from '~/core/session/events';
import type { WindowContext } from '~/electron/context';
import { cachedSources } from '../analysis/kernel-text';
import type { jobs } from '../jobs';
import { oncePerTrace } from './once-per-trace';

type Sources = ReadonlyMap<number, string>;

const once = oncePerTrace<Sources>();

/** The keys are rows of `calls`. A capture that cannot be read has none. */
export async function capturedSources(analysis: WindowContext['analysis'], recording: Recording): Promise<Sources> {
  const { session, tables, trace, capture, captureFile } = recording;
  if (!trace || !hasCapture(session)) return new Map();
  // A capture that is in memory is not copied to another thread.
  const read = async (): Promise<Sources> =>
    capture ? cachedSources(capture) : analysis.jobs<typeof jobs>()('cachedSources', { session, tables, captureFile });
  return once(trace, read).catch(() => new Map());
}
