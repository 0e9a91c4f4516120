import { app, clipboard, Menu, type BrowserWindow } from 'electron';
import { once } from 'node:events';
import { samplesOf } from '../core/analysis/samples';
import { InputError, messageOf } from '../core/errors';
import type { Pushes } from '../core/ipc';
import { kernelFromTrace } from '../core/kernel/from-trace';
import { connectEngine } from '../engine/host/connect';
import { exitIfThreadsAreStuck } from '../engine/host/exit';
import { parseArguments } from './arguments';
import { answerCalls } from './calls';
import { clockSeries } from './clock-series';
import { Dialogs } from './dialogs';
import { drawnEpisodes } from './episodes';
import { GovernorHold } from './governor-hold';
import { histogram } from './histogram';
import { KernelFiles } from './kernel-files';
import { LocalMachine } from './local-machine';
import { confinePages, quietenChromium } from './lockdown';
import { installMenu, updateMenu, type MenuActions } from './menu';
import { StateFeed } from './state-feed';
import { recordedSteps } from './steps';
import { traceCalls } from './trace-calls';
import { createWindow, windowTitle } from './window';
import { Workspace } from './workspace';

function push<Name extends keyof Pushes>(window: BrowserWindow, name: Name, message: Pushes[Name]): void {
  if (!window.isDestroyed()) window.webContents.send(name, message);
}

function feedFor(window: BrowserWindow): StateFeed {
  const feed = new StateFeed({
    isShowing: () => !window.isDestroyed() && window.isVisible() && !window.isMinimized(),
    send: (update) => push(window, 'update', update),
    reflect(state) {
      if (window.isDestroyed()) return;
      if (window.getTitle() !== windowTitle(state)) window.setTitle(windowTitle(state));
      updateMenu(state);
    },
  });
  window.on('show', () => feed.offer());
  window.on('restore', () => feed.offer());
  window.webContents.on('render-process-gone', () => feed.pageGone());
  return feed;
}

async function main(): Promise<void> {
  const { host, file } = parseArguments(process.argv.slice(1), Boolean(process.defaultApp));
  quietenChromium();
  Menu.setApplicationMenu(null);
  await app.whenReady();
  confinePages(__dirname);

  const window = createWindow(__dirname);
  const feed = feedFor(window);
  const dialogs = new Dialogs(window);
  const kernelFiles = new KernelFiles(window);
  const machine = new LocalMachine(() => connectEngine(host, __dirname), feed);
  const hold = new GovernorHold(machine, feed);
  // The board may last have been read while a run held its own governors.
  const workspace = new Workspace(
    () => machine.engine(),
    feed,
    dialogs,
    () => void machine.readBoard(),
  );

  const actions: MenuActions = {
    open: () => void workspace.open(),
    save: () => void workspace.save({ askForPath: false }),
    saveAs: () => void workspace.save({ askForPath: true }),
    stop: () => void workspace.interrupt(),
    rescan: () => void machine.scan(),
    performance: (on) => void hold.setPerformance(on),
    about: () => void dialogs.about(),
    command: (command) => push(window, 'command', command),
  };
  installMenu(actions, []);

  answerCalls(window.webContents, {
    ready({ views }) {
      installMenu(actions, views);
      feed.pageReady();
    },
    painted: ({ ticket }) => feed.painted(ticket),
    rescan: actions.rescan,
    run: (options) => workspace.run(options),
    inspectKernel: (order) => machine.engine().inspectKernel(order),
    chooseKernelFile: () => kernelFiles.choose(),
    unsweptKernels: ({ sources }) => void (kernelFiles.unswept = sources),
    kernelFromTrace({ object }) {
      const { session, trace: tables } = workspace.shown ?? {};
      return kernelFromTrace(session?.trace && tables ? { capture: session.trace, tables } : null, object);
    },
    stop: actions.stop,
    open: actions.open,
    save: actions.save,
    dismiss() {
      feed.set({ failure: null });
      feed.flush();
    },
    copy: ({ text }) => clipboard.writeText(text),
    performance: ({ on }) => actions.performance(on),
    hold: (change) => void hold.set(change),
    histogram: ({ key, bins }) => histogram(samplesOf(workspace.tables, key), bins),
    clocks: ({ of, buckets }) =>
      of === 'live' ? machine.clocks(buckets) : clockSeries(workspace.tables.clocks, buckets),
    steps: () => recordedSteps(workspace.tables.clocks, feed.state.session?.board.domains ?? []),
    episodes: ({ key, buckets }) =>
      feed.state.session ? drawnEpisodes({ session: feed.state.session, tables: workspace.tables }, key, buckets) : [],
    trace: (options) => workspace.trace(async () => options),
    examples: () => machine.engine().examples(),
    traceExample: ({ name, mode, advice }) =>
      workspace.trace(async (engine) => ({ command: await engine.buildExample(name, mode), advice })),
    choosePath: ({ kind }) => dialogs.pathToTrace(kind),
    frameKernel: ({ name }) => workspace.markFramesBy(name),
    ...traceCalls(() => workspace.shown),
  });

  // Quitting closes the window first, so this one question covers both.
  window.on('close', (event) => {
    event.preventDefault();
    void kernelFiles.release().then(async (released) => released && (await workspace.release()) && window.destroy());
  });
  app.on('window-all-closed', () => {
    hold.close();
    void machine.close().finally(() => {
      exitIfThreadsAreStuck(0);
      app.quit();
    });
  });

  // An engine started while Chromium starts the page inherits the page's end of their channel and holds it open, and
  // the page's death would then go unnoticed.
  await once(window.webContents, 'did-navigate');
  if (file !== null) void workspace.open(file);
  await machine.scan();
}

main().catch((error: unknown) => {
  console.error(`clgauge: ${messageOf(error)}`);
  app.exit(error instanceof InputError ? 2 : 3);
});
