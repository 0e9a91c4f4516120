import { isGovernable } from '~/core/governor';
import { seriesOf, thinned } from '~/core/tracks';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import { mainSeries } from './analysis/select';
import { recordedSteps } from './analysis/steps';
import { experimentSpans } from './analysis/stretches';
import type { calls } from './calls';

export function createHandlers({ feed, machine, tabs }: WindowContext): WindowHandlers<typeof calls> {
  return {
    calls: {
      clocks({ of, buckets }) {
        const series =
          of === 'live'
            ? seriesOf(feed.state.liveBoard?.tracks ?? [], machine.history, performance.now() * 1e6)
            : seriesOf(tabs.shown.recording?.session.board.tracks ?? [], tabs.shown.recording?.tables.clocks ?? []);
        return series.map((each) => thinned(each, buckets));
      },
      runClocks({ buckets }) {
        if (!tabs.shown.recording) return { series: [], spans: [] };
        const { session, tables } = tabs.shown.recording;
        const tracks = session.board.tracks.filter(({ quantity }) => ['hz', 'throttled'].includes(quantity));
        const series = mainSeries({ ...session.board, tracks }, tables.clocks).map((each) => thinned(each, buckets));
        return { series, spans: experimentSpans(tables.bursts) };
      },
      steps() {
        if (!tabs.shown.recording) return [];
        const { domains, tracks } = tabs.shown.recording.session.board;
        const clocks = tracks.filter(({ quantity }) => quantity === 'hz');
        return seriesOf(clocks, tabs.shown.recording.tables.clocks).flatMap((series) => {
          const domain = domains.find(({ id }) => id === series.track.id);
          return domain && isGovernable(domain) ? recordedSteps(series, domain.stepsHz) : [];
        });
      },
    },
  };
}
