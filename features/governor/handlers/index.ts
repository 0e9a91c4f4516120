import type { WindowContext, WindowHandlers } from '~/electron/context';
import type { calls } from '../calls';
import { GovernorHold } from './governor-hold';

export function createHandlers({ window, machine, feed }: WindowContext): WindowHandlers<typeof calls> {
  const hold = new GovernorHold(machine, feed);
  machine.onLeave.push(() => hold.forget());
  window.on('closed', () => hold.close());
  return {
    calls: {
      performance: ({ on }) => void hold.setPerformance(on),
      hold: (change) => void hold.set(change),
      restoreSaved: () => void hold.restoreSaved(),
    },
    menu: { performance: () => hold.setPerformance(!feed.state.governors.held.performance) },
  };
}
