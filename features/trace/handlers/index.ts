import { messageOf } from '~/core/errors';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import type { calls } from '../calls';
import type { jobs } from '../jobs';
import { Launches } from './again';
import { PausedStarts } from './paused';
import { timelineHandlers } from './timeline';

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { tasks, analysis, dialogs, machine, tabs, recorder } = context;
  const launches = new Launches(context);
  const paused = new PausedStarts(context);
  return {
    menu: { 'trace-again': () => launches.repeat(false), 'trace-changed': () => launches.repeat(true) },
    calls: {
      ...timelineHandlers(context),
      trace: ({ against, ...options }) => launches.start(async () => options, against),
      traceAgain: ({ edit, variable, capture }) => launches.repeat(edit, capture && { capture }, variable),
      record: ({ against, ...request }) => launches.start(request, against),
      startPaused: (options) => paused.start(options),
      endPaused: ({ id }) => paused.end(id),
      examples: () => machine.engine().call('examples', null),
      traceExample: ({ name, mode, ...options }) =>
        launches.start(async (engine) => ({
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
          shown.reworked(marked);
        }),
    },
  };
}
