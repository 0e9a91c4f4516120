import { dirname } from 'node:path';
import { InputError } from '~/core/errors';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import { SESSION_FILTERS } from '~/electron/dialogs';
import { writeOutput } from '~/engine/session-file/output-file';
import { orFailure, saveAs } from '~/features/export/handlers';
import { formatNamed } from '~/features/export/jobs';
import type { calls } from '../calls';
import { comparisonDocument, unidentifiedSet } from '../export';
import { beforeAndAfter } from './before-and-after';
import { ComparedSessions } from './comparison-set';

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { push, dialogs, preferences, tasks } = context;
  const sessions = new ComparedSessions(context);
  const inView = (work: () => Promise<void>): Promise<void> => {
    push('command', { name: 'show-set' });
    return work();
  };
  async function ownDocument(format: 'html' | 'markdown', identify: boolean): Promise<string> {
    const own = await beforeAndAfter(context);
    if (!own) throw new InputError('The trace on show did not repeat another.');
    return comparisonDocument(identify ? own.set : unidentifiedSet(own.set, (slot) => [own.digests[slot]!]), format);
  }
  async function compareFiles(): Promise<void> {
    const paths = await dialogs.pathsToOpen({
      title: 'Add sessions to the comparison',
      filters: SESSION_FILTERS,
      properties: ['openFile', 'multiSelections'],
    });
    if (!paths[0]) return;
    preferences.folder = dirname(paths[0]);
    await inView(() => sessions.add(paths));
  }
  return {
    calls: {
      compareFiles,
      compareTabs: ({ ids, isPair }) =>
 tasks.inTurn(`compare tab ${ids.join(' with ')}`, () => inView(() => sessions.addTabs(ids, isPair))),
      beforeAndAfter: async () => (await beforeAndAfter(context))?.set ?? null,
      removeCompared: ({ slots }) => sessions.remove(slots),
      chooseBaseline: ({ slot }) => sessions.chooseBaseline(slot),
      dismissCompareProblems: () => sessions.tell({ problems: [] }),
      exportComparison: ({ of, format, identify }) =>
        orFailure(async () => {
          const text = of === 'set' ? sessions.document(format, identify) : await ownDocument(format, identify);
          const file = { ...formatNamed(format), title: 'Export the comparison' };
          return saveAs(context, 'comparison', file, (path) => writeOutput(path, format, text));
        }),
    },
    menu: { 'add-to-compare': compareFiles },
    files: { compare: (paths) => inView(() => sessions.add(paths)) },
  };
}
