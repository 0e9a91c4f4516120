import { messageOf } from '~/core/errors';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import type { calls } from '../calls';
import type { jobs } from '../jobs';
import { follow, type PrepareTrace } from './follow';
import { timelineHandlers } from './timeline';

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { tasks, analysis, dialogs, machine, tabs, recorder, workspace } = context;
  const start = (kind: 'tracing' | 'recording', prepare: PrepareTrace): Promise<void> =>
    workspace.start(kind, 'trace the program', () => follow(context, prepare));
  return {
    calls: {
      ...timelineHandlers(context),
      trace: (options) => start('tracing', async () => options),
      traceAgain: () => context.push('command', { name: 'trace' }),
      record: (request) => start('recording', request),
      examples: () => machine.engine().call('examples', null),
      traceExample: ({ name, mode, ...options }) =>
        start('tracing', async (engine) => ({
          command: await engine.call('buildExample', { name, mode }),
          ...options,
        })),
      async pausedPrograms() {
        try {
          return { programs: await machine.engine().call('pausedPrograms', null), failure: null };
        } catch (error) {
          return { programs: [], failure: messageOf(error) };
        }
      },
      async choosePath({ kind }) {
        const [path = null] = await dialogs.pathsToOpen({
          title: kind === 'program' ? 'Choose the program to trace' : 'Choose the folder to run it in',
          defaultPath: process.cwd(),
          properties: [kind === 'program' ? 'openFile' : 'openDirectory'],
        });
        return path;
      },
      frameKernel: ({ name, loop }) =>
        tasks.inTurn('find the frames', async () => {
          const { shown } = tabs;
          const { recording } = shown;
          if (recorder.underWay || !recording) return;
          const job = analysis.jobs<typeof jobs>(recording);
          const marked = await tasks.busyWith('Finding the frames…', () =>
            job('markFrames', { recording, kernel: name, loop }),
          );
          // The user may have typed a title or notes meanwhile.
          const { title, notes } = (shown.recording ?? recording).session;
          shown.edit({ ...marked, session: { ...marked.session, title, notes } });
        }),
    },
  };
}
