// Sets a trace against the one that it repeated.
import { maskedSession } from '~/core/session/masked';
import type { EarlierTrace } from '~/core/session/schema';
import type { WindowContext } from '~/electron/context';
import type { Tab } from '~/electron/tabs/tab';
import { compareSessions } from '../analysis/compare';
import { pairAsSet, type SetSessions } from '../analysis/comparison-set';
import type { Digest } from '../analysis/digest';
import { digestOfEarlier, earlierOf, sketched } from '../analysis/earlier';
import type { Entry, jobs } from '../jobs';

export async function entryOfTab({ workspace, analysis }: WindowContext, tab: Tab): Promise<Entry | null> {
  const recording = await workspace.read(tab);
  const fileName = tab.state.origin?.fileName ?? null;
  return recording && analysis.jobs<typeof jobs>(recording)('digestRecording', { recording, fileName });
}

/** A program that failed before its first call is no baseline, so the trace that it repeated stays one. */
export async function earlierFrom(context: WindowContext, tab: Tab): Promise<EarlierTrace | null> {
  const entry = await entryOfTab(context, tab);
  return (entry && earlierOf(entry.digest)) ?? tab.session?.earlier ?? null;
}

export interface BeforeAndAfter {
  set: SetSessions;
  /** These go by slot. */
  digests: [before: Digest, after: Digest];
}

/** A digest's figures take a pass over all the calls, and stay as they are when a title or a saving is added. */
const digests = new WeakMap<object, Digest>();

/** Gives null unless the trace on show repeated another. */
export async function beforeAndAfter(context: WindowContext): Promise<BeforeAndAfter | null> {
  const tab = context.tabs.shown;
  const { session } = tab;
  if (!session?.earlier) return null;
  const digest = digests.get(session.trace.frames) ?? (await entryOfTab(context, tab).then((entry) => entry && sketched(entry.digest)));
  if (!digest) return null;
  digests.set(session.trace.frames, digest);
  const [before, after] = [digestOfEarlier(session.earlier), { ...digest, session: maskedSession(session) }];
  return { set: pairAsSet(before, after, compareSessions([before], [after])), digests: [before, after] };
}
