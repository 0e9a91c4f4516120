import { app, Menu, nativeTheme } from 'electron';
import { once } from 'node:events';
import { join } from 'node:path';
import { InputError, messageOf } from '~/core/errors';
import { openDebugLog } from '~/engine/debug-log/client-log';
import { exitIfThreadsAreStuck } from '~/engine/host/exit';
import { FEATURE_HANDLERS } from '~/features/handlers';
import { parseArguments } from './arguments';
import { answerCalls } from './calls';
import { createContext, type WindowContext, type WindowHandlers } from './context';
import { createHandlers } from './handlers';
import { routeOf, routeOfDrop, type Route } from './incoming-files';
import { confinePages, quietenChromium } from './lockdown';
import { MenuBar } from './menu';
import { Preferences } from './preferences';
import { restoreTabs } from './tabs/last-tabs';
import { createWindow, windowTitle } from './window';

async function receiveFiles({ feed, tasks }: WindowContext, all: WindowHandlers[], decide: () => Route): Promise<void> {
  try {
    const { to, paths } = decide();
    // Opening a session asks the user about a measurement that is under way.
    if (to !== 'window') {
      if (feed.state.phase !== 'idle') throw new InputError('That would disturb the measurement. Wait, or stop it.');
      feed.set({ failure: null });
    }
    for (const { files } of all) await files?.[to]?.(paths);
  } catch (error) {
    tasks.report('open that', error);
  }
}

async function main(): Promise<void> {
  const { host, remote, debugLog, files } = parseArguments(process.argv.slice(1), Boolean(process.defaultApp));
  openDebugLog(debugLog);
  delete process.env.CLGAUGE_DEBUG_LOG; // The command line may have set it, and a traced program must not inherit that.
  quietenChromium();
  Menu.setApplicationMenu(null);
  await app.whenReady();
  confinePages(__dirname);

  const preferences = new Preferences(join(app.getPath('userData'), 'settings.json'));
  nativeTheme.themeSource = preferences.read().theme;
  const window = createWindow(__dirname, preferences);
  // The last window's tabs enter the state before there is a menu.
  let menu: MenuBar | undefined = undefined;
  const context = createContext(window, preferences, host, (state) => {
    if (window.getTitle() !== windowTitle(state)) window.setTitle(windowTitle(state));
    menu?.update(state);
  });
  const { feed, machine, connection, recent, workspace } = context;
  let onReady = (): void => {};
  const pageIsReady = new Promise<void>((resolve) => (onReady = resolve));
  // The shell comes last, since its answer to `mayClose` lets the sessions go.
  const handlers: WindowHandlers[] = [
    ...FEATURE_HANDLERS.map((feature) => feature.createHandlers(context)),
    createHandlers(context, {
      listViews: (views) => menu?.listViews(views),
      ready() {
        feed.pageReady();
        onReady();
      },
    }),
  ];
  menu = new MenuBar(context, Object.assign({}, ...handlers.map((each) => each.menu)));
  const lastShown = restoreTabs(context.tabs, preferences);
  answerCalls(
    window.webContents,
    handlers.map(({ calls = {} }) => calls),
    (paths, toCompare) => void receiveFiles(context, handlers, () => routeOfDrop(paths, toCompare)),
  );

  // Files come and go, and other windows open them, while this one is in the background.
  const refreshLists = (): void => {
    if (feed.state.phase !== 'idle') return;
    recent.refresh();
    connection.listKnown();
  };
  refreshLists();
  window.on('focus', refreshLists);
  // Quitting closes the window first, so this one question covers both.
  window.on('close', async (event) => {
    event.preventDefault();
    for (const { mayClose } of handlers) if (mayClose && !(await mayClose())) return;
    window.destroy();
  });
  app.on('window-all-closed', () => {
    preferences.write();
    connection.close();
    void machine.close().finally(() => {
      exitIfThreadsAreStuck(0);
      app.quit();
    });
  });

  // An engine started while Chromium starts the page inherits the page's end of their channel and holds it open, and
  // the page's death would then go unnoticed.
  await once(window.webContents, 'did-navigate');
  const scanned = remote === undefined ? machine.scan() : connection.connect(remote);
  await pageIsReady;
  if (files.length > 0) await receiveFiles(context, handlers, () => routeOf(files));
  else if (lastShown) await workspace.show(lastShown.id);
  await scanned;
}

main().catch((error: unknown) => {
  console.error(`clgauge: ${messageOf(error)}`);
  app.exit(error instanceof InputError ? 2 : 3);
});
