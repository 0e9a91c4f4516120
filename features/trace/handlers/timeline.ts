// Answers the page's questions about the trace on show.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Handlers } from '~/core/rpc';
import type { TraceData } from '~/core/session/trace';
import type { WindowContext } from '~/electron/context';
import { capturedSources } from '~/features/source/handlers/captured-sources';
import { detailsOf } from '../analysis/timeline/details';
import { frameBars } from '../analysis/timeline/frame-bars';
import { Timeline } from '../analysis/timeline/timeline';
import { totalsOf } from '../analysis/timeline/totals';
import type { calls } from '../calls';
import type { jobs } from '../jobs';

type TimelineCalls = Pick<typeof calls, Extract<keyof typeof calls, `timeline${string}` | 'frameBars'>>;

export function timelineHandlers({ tabs, analysis }: WindowContext): Handlers<TimelineCalls> {
  // A trace is indexed at the first question, so that a live trace that nobody looks at costs nothing here.
  const timelines = new WeakMap<TraceData, Promise<Timeline>>();
  async function timeline(text = ''): Promise<Timeline | null> {
    const { session, tables, trace: data } = tabs.shown.recording ?? {};
    if (!session?.trace || !tables || !data) return null;
    const { trace } = session;
    const job = analysis.jobs<typeof jobs>(tabs.shown.recording);
    const indexing =
      timelines.get(data) ??
      job('indexTimeline', { session, data }).then((index) => new Timeline(trace, data, session, tables.clocks, index));
    timelines.set(data, indexing);
    indexing.catch(() => timelines.delete(data));
    const indexed = await indexing;
    if (indexed.mustSearch(text)) indexed.remember(text, await job('findCalls', { trace, data, text }));
    return indexed;
  }
  let lastTotals = 0;
  return {
    timelineOutline: async () => (await timeline())?.outline ?? null,
    timelineSlice: async (request) => (await timeline(request.search))?.slice(request) ?? null,
    timelineSearch: async (request) => (await timeline(request.text))?.search(request) ?? { count: 0, match: null },
    async timelineDetails(aim) {
      const { recording } = tabs.shown;
      const indexed = await timeline();
      if (!indexed || !recording) return null;
      const details = detailsOf(indexed, aim);
      // The capture is read only once a call is looked at, and only if it may hold the source of a binary.
      const isCall = details?.item.kind === 'call' || details?.item.kind === 'command';
      if (!isCall || indexed.source.trace.kernels.every(({ hasSource }) => hasSource)) return details;
      indexed.source.learnSources(await capturedSources(analysis, recording));
      return detailsOf(indexed, aim);
    },
    async timelineTotals(range) {
      const own = ++lastTotals;
      const indexed = await timeline();
      for (const steps = indexed && totalsOf(indexed, range); steps && own === lastTotals; await nextTurn()) {
        const { done, value } = steps.next();
        if (done) return value;
      }
      return null;
    },
    frameBars({ limit }) {
      const frames = tabs.shown.recording?.trace?.frames;
      return frames ? frameBars(frames, limit, tabs.shown.recording?.session.trace?.frames) : null;
    },
  };
}
