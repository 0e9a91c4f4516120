// Offers what crashes have left unsaved. Each stays on disk, and on offer, until it is saved or discarded.
import { isDeepStrictEqual } from 'node:util';
import type { LostSession } from '~/core/session/lost';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import type { Tab } from '~/electron/tabs/tab';
import type { calls } from './calls';
import type { jobs } from './jobs';
import { discardLost, listLost } from './measure/lost';
import { recover } from './measure/recover';
import { Spool } from './measure/spool';

const RECOVER = 'recover the session';
const DISCARD = {
  title: 'Unsaved work',
  message: 'Discard this unsaved work?',
  detail: 'There is no other copy of it.',
};

/** In this order a trace comes before its sweeps and its repeats, however often they were kept and recovered. */
function madeAtMs({ kind, startedAt, keptAt }: LostSession): number {
  return Date.parse(kind === 'file' ? keptAt : startedAt);
}

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { window, feed, tasks, analysis, dialogs, tabs, workspace } = context;
  async function refresh(): Promise<void> {
    // What was kept for a tab is not lost.
    const found = await listLost();
    const lost = found.filter(({ id }) => !tabs.open.some((tab) => tabs.unread.get(tab)?.kept === id));
    if (!isDeepStrictEqual(lost, feed.state.lost)) feed.set({ lost });
  }
  void refresh();
  workspace.findLost = refresh;
  // Another window may crash while this one is in the background.
  window.on('focus', () => feed.state.phase === 'idle' && void refresh());
  tabs.recoveryFileFor = (path, session) => Spool.ofFile(path, session, tabs.warn);
  /** `path` names the saved file, if only its edits were lost. */
  async function recoverInto(tab: Tab, id: string, path: string | null): Promise<void> {
    const { recording, spool } = await tasks.busyWith('Recovering the session…', () =>
      recover(id, tabs.warn, undefined, (file) => analysis.jobs<typeof jobs>()('readBack', file)),
    );
    tab.recovered(recording, spool, path);
  }
  workspace.recoverKept = (id, tab) => recoverInto(tab, id, tab.path).finally(() => setImmediate(refresh));
  async function recoverAsTab(lost: LostSession): Promise<void> {
    const [tab, path] = [tabs.create(), lost.kind === 'file' ? lost.destination : null];
    await recoverInto(tab, lost.id, path);
    // The file has come back as a tab too, but without these edits.
    const stale = tabs.open.find((each) => path && each.path === path && !tabs.entryOf(each).unsaved);
    workspace.present(tab);
    if (stale) tabs.remove(stale);
  }
  /** One that cannot be recovered stays on offer, and does not keep the others back. */
  async function recoverEach(all: readonly LostSession[]): Promise<void> {
    await tasks.inTurn(RECOVER, async () => {
      if (all.length === 0 || !(await workspace.mayInterrupt())) return;
      for (const lost of all) await recoverAsTab(lost).catch((error: unknown) => tasks.report(RECOVER, error));
    });
    await refresh();
  }
  return {
    calls: {
      recover: ({ id }) => recoverEach(feed.state.lost.filter((each) => each.id === id)),
      recoverAll: () => recoverEach([...feed.state.lost].sort((a, b) => madeAtMs(a) - madeAtMs(b))),
      async discardLost({ id }) {
        await tasks.inTurn('discard the session', async () => {
          const isOffered = feed.state.lost.some((each) => each.id === id);
          if (isOffered && (await dialogs.confirm(DISCARD, 'Discard'))) discardLost(id);
        });
        await refresh();
      },
    },
  };
}
