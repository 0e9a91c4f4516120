import { shell } from 'electron';
import { printable } from '~/core/text';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import type { Tab } from '~/electron/tabs/tab';
import { fileName } from '~/features/trace/analysis/sites/names';
import { tracedFiles, type TracedFile } from '../analysis/traced-files';
import type { calls } from '../calls';
import { traceQuestions } from './questions';
import { TraceSources, type Surroundings } from './trace-sources';

const MOST_MOVES = 50;

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { tabs, feed, machine, dialogs, preferences } = context;
  const sources = new WeakMap<Tab, TraceSources>();
  const madeHereMs = new WeakMap<Tab, number>();
  const questions = traceQuestions(context);

  const readOnBoard: Surroundings['readOnBoard'] = async (address, request) => {
    const { remote } = feed.state;
    if (remote?.address !== address || remote.status !== 'connected') return null;
    return (async () => machine.engine().call('readSource', request))().catch(() => null);
  };

  /** Gives null until the trace has ended, since only then are its addresses turned into lines. */
  function sourcesOf(id: number): TraceSources | null {
    const tab = tabs.shown;
    const { session, trace: data } = tab.recording ?? {};
    if (tab.id !== id || !session?.trace || !data) return null;
    if (session.status === 'running' && /^(?:tracing|recording|stopping)$/.test(feed.state.phase)) return null;
    if (!sources.has(tab)) {
      const surroundings = {
        madeHereMs: madeHereMs.get(tab) ?? null,
        sessionPath: () => tab.path,
        moves: () => preferences.read().movedSources,
        readOnBoard,
      };
      sources.set(tab, new TraceSources(session, tracedFiles(data), surroundings));
    }
    return sources.get(tab)!;
  }

  const withFile =
    <Answer>(act: (all: TraceSources, file: TracedFile) => Answer) =>
    ({ tab, file }: { tab: number; file: number }): Answer | null => {
      const all = sourcesOf(tab);
      return all?.files[file] ? act(all, all.files[file]) : null;
    };

  // The files are read as soon as the program has ended, while the window draws its trace and nothing is being timed.
  tabs.onChange.push(() => {
    const tab = tabs.shown;
    if (tab.state.origin?.source !== 'run' || !tab.session?.trace || sources.has(tab)) return;
    if (!madeHereMs.has(tab)) madeHereMs.set(tab, Date.now());
    void sourcesOf(tab.id)?.keepAll();
  });

  return {
    calls: {
      async sourceIndex({ tab }) {
        const paths = sourcesOf(tab)?.files.map(({ path }) => path);
        const found = paths && (await questions.groupedCalls());
        return found ? { paths, groups: found.groups, kernels: found.kernels, sitesBefore: found.sitesBefore } : null;
      },
      sourceFile: withFile((all, file) => all.text(file)),
      locateSource: withFile(async (all, file) => {
        const [chosen] = await dialogs.pathsToOpen({ title: `Locate ${printable(fileName(file.path))}` });
        if (!chosen) return;
        const move = all.locate(file, chosen);
        const others = preferences.read().movedSources.filter((each) => JSON.stringify(each) !== JSON.stringify(move));
        preferences.set({ movedSources: [move, ...others].slice(0, MOST_MOVES) });
      }),
      vouchForSource: withFile((all, file) => all.vouchFor(file)),
      // The file itself is never handed to the desktop, which might run it.
      revealSource: withFile((all, file) => {
        const shown = all.shown(file);
        if (shown && !shown.board) shell.showItemInFolder(shown.path);
      }),
      kernelSource: ({ tab, object }) => (sourcesOf(tab) && object >= 0 ? questions.kernelSource(object) : null),
    },
  };
}
