// Replays and tunes the captured frame of the window's trace.
import { capturedTraceOf } from '~/core/ipc';
import type { Recording } from '~/core/session/events';
import { printable } from '~/core/text';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import type { Engine } from '~/engine/host/client';
import { Spool } from '~/features/recovery/measure/spool';
import type { RunObserver } from '~/features/run/measure/client';
import { tuneTrace } from '~/features/tune/measure/client';
import type { calls } from './calls';
import { replay, StoppedError } from './measure/replay';

type Work = (engine: Engine, trace: Recording, spool: Spool, observer: RunObserver) => Promise<unknown>;

/** A kernel is a program, and on a CPU's driver it runs with all the user's rights. */
async function askToRunKernels({ dialogs, feed, shown }: WindowContext): Promise<void> {
  const question = {
    title: 'Kernels from elsewhere',
    message: `Run the kernels of ${printable(feed.state.origin?.fileName ?? 'this trace')}?`,
    detail:
      'Replaying and tuning build and run them, like any program. Go on only if you trust where the trace came from.',
  };
  shown.mayRunKernels ||= await dialogs.confirm(question, 'Run them');
}

/** `wanted` is when the trace began that the page means. `action` is as in "replaying". */
async function start(context: WindowContext, wanted: string, task: string, action: string, work: Work): Promise<void> {
  const { analysis, feed, machine, recorder, shown, tasks, workspace } = context;
  const isAtHand = (): boolean => capturedTraceOf(feed.state) === wanted;
  await tasks.inTurn(task, async () => {
    if (isAtHand() && !recorder.underWay) await askToRunKernels(context);
  });
  if (!isAtHand() || !shown.mayRunKernels) return;
  await workspace.start('running', task, action, async () => {
    await Promise.all([feed.paint(), analysis.endIfIdle()]);
    const [engine, { trace }] = [machine.engine(), shown];
    // Another file may have been opened while this waited its turn.
    if (!trace || !isAtHand() || !shown.mayRunKernels || !recorder.handOver(engine)) return;
    const spool = new Spool({ warn: shown.warn });
    await work(engine, trace, spool, {
      onEvent: (_event, recording) => shown.replayed(recording, spool),
      onProgress: (progress) => feed.set({ progress }),
      onPause: () => feed.paint(),
    }).catch((error: unknown) => {
      if (!(error instanceof StoppedError)) throw error;
    });
  });
}

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { recorder, shown, tasks, workspace } = context;
  return {
    calls: {
      replay: ({ trace, ...options }) =>
        start(context, trace, 'replay the frame', 'replaying', async (engine, recording, spool, { onProgress }) => {
          const replayed = await replay(engine, recording, options, onProgress);
          await spool.keepWhole(replayed);
          shown.replayed(replayed, spool);
        }),
      tune: ({ trace, ...request }) =>
        start(context, trace, 'tune the kernel', 'tuning', (engine, recording, spool, observer) =>
          spool.keep((spooling) => tuneTrace(engine, recording, request, spooling), observer),
        ),
      async backToTrace() {
        const isBack = await tasks.inTurn('go back to the trace', async () => {
          if (recorder.underWay || !(await workspace.mayDiscard('going back to the trace'))) return false;
          shown.backToTrace();
          return true;
        });
        return isBack ?? false;
      },
    },
  };
}
