import type { Replay } from '../../replay';

export const LAUNCH_REPLAYS: readonly Replay<unknown>[] = [];
