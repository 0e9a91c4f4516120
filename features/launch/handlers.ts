import { histogram } from '~/core/results/histogram';
import { samplesOf } from '~/core/results/samples';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import type { calls } from './calls';

export function createHandlers({ tabs }: WindowContext): WindowHandlers<typeof calls> {
  return {
    calls: {
      histogram: ({ key, bins }) =>
        tabs.shown.recording ? histogram(samplesOf(tabs.shown.recording.tables, key), bins) : [],
    },
  };
}
