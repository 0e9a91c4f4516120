// Replays and tunes the captured frame of the window's trace.
import { basename } from 'node:path';
import { capturedTraceOf } from '~/core/ipc';
import type { Recording } from '~/core/session/events';
import { printable } from '~/core/text';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import type { Tab } from '~/electron/tabs/tab';
import type { Engine } from '~/engine/host/client';
import { Spool } from '~/features/recovery/measure/spool';
import type { RunObserver } from '~/features/run/measure/client';
import { tuneTrace } from '~/features/tune/measure/client';
import type { calls } from './calls';
import { replay, StoppedError } from './measure/replay';

/** `show` takes what has been measured so far. */
type Work = (
  engine: Engine,
  trace: Recording,
  spool: Spool,
  observer: RunObserver & { show(recording: Recording): void },
) => Promise<unknown>;

/** A kernel is a program, and on a CPU's driver it runs with all the user's rights. */
async function askToRunKernels({ dialogs, tabs }: WindowContext, tab: Tab): Promise<void> {
  const question = {
    title: 'Kernels from elsewhere',
    message: `Run the kernels of ${printable(tab.path ? basename(tab.path) : tabs.entryOf(tab).name)}?`,
    detail:
      'Replaying and tuning build and run them, like any program. Go on only if you trust where the trace came from.',
  };
  tab.mayRunKernels ||= await dialogs.confirm(question, 'Run them');
}

/** `wanted` is when the trace began that the page means. */
async function start(context: WindowContext, wanted: string, task: string, work: Work): Promise<void> {
  const { analysis, feed, machine, recorder, tabs, tasks, workspace } = context;
  const trace = await tasks.inTurn(task, async () => {
    const source = tabs.trace;
    if (!source || capturedTraceOf(feed.state) !== wanted || recorder.underWay) return null;
    await askToRunKernels(context, source);
    return source.mayRunKernels ? workspace.read(source) : null;
  });
  if (!trace) return;
  await workspace.start('running', task, async () => {
    await Promise.all([feed.paint(), analysis.endIfIdle()]);
    const engine = machine.engine();
    if (!recorder.handOver(engine)) return;
    const [spool, tab] = [new Spool({ warn: tabs.warn }), tabs.create()];
    const show = (recording: Recording): void => tabs.showRecorded(tab, recording, spool);
    await work(engine, trace, spool, {
      show,
      onEvent: (_event, recording) => show(recording),
      onProgress: (progress) => feed.set({ progress }),
      onPause: () => feed.paint(),
    }).catch((error: unknown) => {
      if (!(error instanceof StoppedError)) throw error;
    });
  });
}

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { push, tabs, workspace } = context;
  return {
    calls: {
      async showInTrace(site) {
        const { trace } = tabs;
        if (trace) await workspace.show(trace.id);
        // A reply could reach the page before the change of tab does, and a command cannot.
        if (trace === tabs.shown) push('command', { name: 'site', args: site });
      },
      replay: ({ trace, ...options }) =>
        start(context, trace, 'replay the frame', async (engine, recording, spool, { onProgress, show }) => {
          const replayed = await replay(engine, recording, options, onProgress);
          await spool.keepWhole(replayed);
          show(replayed);
        }),
      tune: ({ trace, ...request }) =>
        start(context, trace, 'tune the kernel', (engine, recording, spool, observer) =>
          spool.keep((spooling) => tuneTrace(engine, recording, request, spooling), observer),
        ),
    },
  };
}
