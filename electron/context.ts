import type { BrowserWindow } from 'electron';
import { join } from 'node:path';
import type { Pushes, SharedState } from '~/core/ipc';
import type { Command } from '~/core/menus';
import type { AnyHandlers, Handlers, RpcTable } from '~/core/rpc';
import type { EngineHost } from '~/core/session/schema';
import { connectEngine } from '~/engine/host/connect';
import type { jobs } from './analysis/jobs';
import { AnalysisThread } from './analysis/thread';
import { Appearance } from './appearance';
import { Dialogs } from './dialogs';
import type { Route } from './incoming-files';
import { MeasuredMachine } from './measured-machine';
import { PageMemory } from './page-memory';
import type { Preferences } from './preferences';
import { RecentFiles } from './recent-files';
import { SessionRecorder } from './recorder';
import { RemoteConnection } from './remote-connection';
import { StateFeed } from './state-feed';
import { Tabs } from './tabs/tabs';
import { Tasks } from './tasks';
import { Workspace } from './tabs/workspace';

/** The shell's services behind one window, which every feature's handlers are given. */
export interface WindowContext {
  window: BrowserWindow;
  preferences: Preferences;
  push<Name extends keyof Pushes>(name: Name, message: Pushes[Name]): void;
  feed: StateFeed;
  tasks: Tasks;
  analysis: AnalysisThread;
  dialogs: Dialogs;
  appearance: Appearance;
  memory: PageMemory;
  machine: MeasuredMachine;
  connection: RemoteConnection;
  tabs: Tabs;
  recorder: SessionRecorder;
  recent: RecentFiles;
  workspace: Workspace;
}

/** What the shell or a feature does for one window in the main process. */
export interface WindowHandlers<Calls extends RpcTable = never> {
  calls?: [Calls] extends [never] ? AnyHandlers : Handlers<Calls>;
  /** A menu item that has no action here goes to the page, as a command. */
  menu?: Partial<Record<Command, () => unknown>>;
  /** Takes the files that were dropped, or named on the command line. */
  files?: Partial<Record<Route['to'], (paths: Route['paths']) => Promise<void>>>;
  /** Asks the user about what closing the window would lose. */
  mayClose?(): Promise<boolean>;
}

/** `reflect` is for the title and the menu, which are drawn at the same moments as the page. */
export function createContext(
  window: BrowserWindow,
  preferences: Preferences,
  host: EngineHost,
  reflect: (state: SharedState) => void,
): WindowContext {
  const push: WindowContext['push'] = (name, message) =>
    void (window.isDestroyed() || window.webContents.send(name, message));
  const feed = new StateFeed({
    isShowing: () => !window.isDestroyed() && window.isVisible() && !window.isMinimized(),
    send: (update) => push('update', update),
    reflect: (state) => void (window.isDestroyed() || reflect(state)),
  });
  window.on('show', () => feed.offer());
  window.on('restore', () => feed.offer());
  window.webContents.on('render-process-gone', () => feed.pageGone());

  const machine = new MeasuredMachine(() => connectEngine(host, __dirname), feed);
  const analysis = new AnalysisThread(join(__dirname, 'analysis.js'));
  const tabs = new Tabs(feed, {
    read: (path) => analysis.jobs<typeof jobs>(path)('readTables', path),
    reclaim: (recording) => analysis.reclaim(recording),
  });
  const base = {
    window,
    preferences,
    push,
    feed,
    machine,
    tabs,
    analysis,
    tasks: new Tasks(feed),
    dialogs: new Dialogs(window, preferences),
    appearance: new Appearance(window.webContents, preferences),
    memory: new PageMemory(preferences),
    connection: new RemoteConnection(machine, feed, preferences),
    recorder: new SessionRecorder(machine, feed),
    recent: new RecentFiles(preferences, feed),
  };
  return { ...base, workspace: new Workspace(base) };
}
