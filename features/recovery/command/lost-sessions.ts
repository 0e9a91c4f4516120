// The lost sessions of this machine, and those of a board, as "recover" sees them.
import type { TraceMessage } from '~/core/protocol/messages';
import type { LostSession, LostTrace } from '~/core/session/lost';
import { printable } from '~/core/text';
import { TraceFollower } from '~/features/trace/measure/trace-follower';
import { discardLost, listLost } from '../measure/lost';
import { recover } from '../measure/recover';
import { recoveredTrace, type Rebuilt } from '../measure/rebuild';
import type { RemoteEngine } from '~/engine/remote/remote-engine';
import { roomToRead } from '~/features/trace/measure/disk';
import { warn } from '~/cli/output';

export interface LostSessions {
  /** A user types this command to reach these sessions. */
  command: string;
  isBoard: boolean;
  list(): Promise<LostSession[]>;
  /** Takes as much as can be saved at `destination`. Discard it once that is done. */
  recover(lost: LostSession, destination: string): Promise<Rebuilt & { discard(): Promise<void> }>;
  discard(id: string): Promise<void>;
}

export function lostHere(): LostSessions {
  return {
    command: 'clgauge recover',
    isBoard: false,
    list: listLost,
    async recover({ id }, destination) {
      const { spool, ...rebuilt } = await recover(
        id,
        (message) => warn({ code: 'no-spare-copy', message }),
        destination,
      );
      return { ...rebuilt, discard: async () => spool.discard() };
    },
    discard: async (id) => discardLost(id),
  };
}

export function lostOnBoard(board: RemoteEngine): LostSessions {
  const orders = new Map<string, LostTrace['order']>();
  return {
    command: printable(`clgauge --remote ${board.address} recover`),
    isBoard: true,
    list: async () =>
      (await board.call('lostTraces', null)).map(({ order, ...lost }) => {
        orders.set(lost.id, order);
        // A board does not choose where a file is written on this machine.
        return { ...lost, destination: null };
      }),
    async recover({ id }, destination) {
      const follower = new TraceFollower(orders.get(id)!, {}, () => roomToRead(destination));
      await board.job(
        (message) => follower.receive(message as TraceMessage),
        () => board.call('sendLost', { id }),
      );
      return {
        ...(await recoveredTrace(follower, undefined, board)),
        discard: () => board.call('discardLost', { id }),
      };
    },
    discard: (id) => board.call('discardLost', { id }),
  };
}
