import type { WindowContext, WindowHandlers } from '~/electron/context';
import { drawnEpisodes } from './analysis/episodes';
import type { calls } from './calls';

export function createHandlers({ tabs }: WindowContext): WindowHandlers<typeof calls> {
  return {
    calls: {
      episodes: ({ key, buckets }) => (tabs.shown.recording ? drawnEpisodes(tabs.shown.recording, key, buckets) : []),
    },
  };
}
