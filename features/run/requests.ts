import * as z from 'zod';
import type { Device } from '~/core/device';
import { none, nothing, type RequestTable } from '~/core/protocol/requests';
import { trusted } from '~/core/rpc';
import type { RunSettings } from '~/core/session/schema';
import { stageOutlineSchema } from '~/core/stage-times';
import type { Includes } from '~/features/kernel/requests';

interface RunRequest {
  settings: RunSettings;
  /** Whether the run waits at each `pause` event for `resume`. */
  paced: boolean;
  includes: Includes | null;
}

export const requests = {
  /** Replies when the run has ended. */
  run: {
    args: trusted<RunRequest>(),
    reply: nothing,
    mayNeedRoot: ({ settings }: RunRequest) => Boolean(settings.governor),
  },
  /** Gives the stages that a run would have. `metered` tells whether the board's power can be read. */
  outline: {
    args: trusted<{ settings: RunSettings; device: Device; metered: boolean }>(),
    reply: z.array(stageOutlineSchema),
  },
  resume: { args: none, reply: nothing },
} satisfies RequestTable;

declare module '~/core/protocol/requests' {
  interface RequestTables {
    run: typeof requests;
  }
}
