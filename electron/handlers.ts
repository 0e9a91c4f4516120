// Hands the shell's own calls and menu items to the services that do the work.
import { app, clipboard } from 'electron';
import type { calls } from '~/core/window-calls';
import type { ViewEntry } from '~/core/ipc';
import type { WindowContext, WindowHandlers } from './context';

export function createHandlers(
  { window, feed, dialogs, appearance, memory, machine, connection, tabs, recorder, recent, workspace }: WindowContext,
  page: { ready(): void; listViews(views: ViewEntry[]): void },
): WindowHandlers<typeof calls> {
  const shared = {
    open: () => void workspace.open(),
    save: () => void workspace.save({ askForPath: false }),
    stop: () => void recorder.interrupt(),
    rescan: () => void machine.scan(),
    disconnect: () => connection.disconnect(),
  };
  return {
    calls: {
      ...shared,
      ready: page.ready,
      listViews: ({ views }) => page.listViews(views),
      showTab: ({ id }) => workspace.show(id),
      closeTab: ({ id }) => workspace.close([id]),
      recallForms: () => memory.forms,
      rememberForms: (forms) => memory.keep(forms),
      painted: ({ ticket }) => feed.painted(ticket),
      caption: (caption) => void (feed.state.phase === 'idle' && tabs.shown.typed(caption)),
      openRecent: ({ index }) => void workspace.openRecent(index),
      forgetRecent: ({ index }) => (index === null ? recent.clear() : recent.remove(index)),
      dismiss() {
        feed.set({ failure: null });
        feed.flush();
      },
      copy: ({ text }) => clipboard.writeText(text),
      connect: ({ address }) => void connection.connect(address),
      cancelConnecting: () => connection.cancel(),
      forgetBoard: ({ address }) => connection.forget(address),
      answerQuestion: ({ id, text }) => connection.answer(id, text),
    },
    menu: {
      ...shared,
      'save-as': () => workspace.save({ askForPath: true }),
      'next-tab': () => workspace.step(1),
      'previous-tab': () => workspace.step(-1),
      'close-tab': () => workspace.close([tabs.shown.id]),
      'close-others': () => workspace.close(tabs.open.filter((tab) => tab !== tabs.shown).map(({ id }) => id)),
      close: () => window.close(),
      quit: () => app.quit(),
      'switch-theme': () => appearance.switchTheme(),
      'zoom-in': () => appearance.zoom(1),
      'zoom-out': () => appearance.zoom(-1),
      'zoom-reset': () => appearance.zoom(0),
      'full-screen': () => window.setFullScreen(!window.isFullScreen()),
      about: () => dialogs.about(),
    },
    files: { window: ([path]) => workspace.open(path) },
    mayClose: () => workspace.release(),
  };
}
