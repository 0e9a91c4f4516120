import type { RunMessage } from '~/core/protocol/messages';
import type { Service, Supervisor } from '~/engine/supervisor/service';
import { governorsOf } from '~/features/governor/measure/serve';
import { withIncludes } from '~/features/kernel/measure/includes';
import type { requests } from '../requests';
import { outlineRun } from './outline';
import { run } from './run';

/** A local client that does not answer a pause must not stall the run. */
const PAUSE_LIMIT_MS = 3000;

export function serve(supervisor: Supervisor): Service<typeof requests> {
  let resume = (): void => {};
  const waitForClient = (): Promise<void> =>
    new Promise((resolve) => {
      // However slow a link is, nothing is timed until the data has crossed it. A dead one ends the stream.
      const timer = supervisor.hosting.isRemote ? undefined : setTimeout(resolve, PAUSE_LIMIT_MS);
      resume = () => {
        clearTimeout(timer);
        resolve();
      };
      supervisor.send({ type: 'pause' });
    });
  return {
    handlers: {
      run: ({ settings, paced, includes }) =>
        supervisor.job((signal) =>
          withIncludes(includes, supervisor.gone, ({ place, restore }) => {
            const send = (message: RunMessage): void => supervisor.send(restore(message));
            const pause = async (): Promise<void> => void (paced && !signal.aborted && (await waitForClient()));
            const placed = { ...settings, kernel: settings.kernel && place(settings.kernel) };
            return run(placed, supervisor.hosting, { send, pause, signal }, governorsOf(supervisor));
          }),
        ),
      outline: ({ settings, device, metered }) => outlineRun(settings, device, metered),
      resume: () => resume(),
    },
    onStop: () => resume(),
  };
}
