import type { Service, Supervisor } from '~/engine/supervisor/service';
import type { requests } from '../requests';
import { discardLost, listLostTraces, pathOfLost } from './lost';
import { readSpool } from './pieces';

export function serve({ send, drained }: Supervisor): Service<typeof requests> {
  return {
    handlers: {
      lostTraces: listLostTraces,
      async sendLost({ id }) {
        for (const { piece } of readSpool(pathOfLost(id))) {
          if (piece.type === 'head' || piece.type === 'edit' || piece.type === 'outcome' || piece.type === 'earlier') continue;
          send(piece);
          await drained();
        }
      },
      discardLost: ({ id }) => discardLost(id),
    },
  };
}
