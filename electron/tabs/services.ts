import type { AnalysisThread } from '../analysis/thread';
import type { Dialogs } from '../dialogs';
import type { Preferences } from '../preferences';
import type { RecentFiles } from '../recent-files';
import type { SessionRecorder } from '../recorder';
import type { StateFeed } from '../state-feed';
import type { Tasks } from '../tasks';
import type { Tabs } from './tabs';

/** The parts of the window with which sessions are opened and saved. */
export interface Services {
  feed: StateFeed;
  tasks: Tasks;
  analysis: AnalysisThread;
  dialogs: Dialogs;
  tabs: Tabs;
  recorder: SessionRecorder;
  recent: RecentFiles;
  preferences: Preferences;
}
