import type { Replay } from '../../replay';

export const TRANSFER_REPLAYS: readonly Replay<unknown>[] = [];
