import { basename } from 'node:path';
import { InputError } from '~/core/errors';
import type { Recording } from '~/core/session/events';
import type { jobs } from '../analysis/jobs';
import { SESSION_FILTERS } from '../dialogs';
import type { ActivityKind } from '../recorder';
import { Saving } from './saving';
import type { Services } from './services';
import type { Tab } from './tab';

const SHOW = 'show the session';
const STOP_TO_OPEN = {
  title: 'Measuring',
  message: 'Stop measuring, and open the session?',
  detail: 'Opening it now would disturb the figures. The results so far stay in their tab.',
};

/** Opens, shows and closes tabs, one task at a time. Nothing unsaved is dropped without asking. */
export class Workspace {
  /** Gives a tab the unsaved session that the last window kept for it. */
  recoverKept: (id: string, tab: Tab) => Promise<void> = async () => {};
  /** Carries out Save on the Start tab, which has no session. */
  saveStart: () => Promise<void> = async () => {};
  /** Brings the offer of unsaved work up to date. */
  findLost: () => Promise<void> = async () => {};
  private readonly saving: Saving;
  /** Of several quick changes of tab, only the last is carried out. */
  private wanted: Tab | null = null;

  constructor(private readonly services: Services) {
    this.saving = new Saving(services, (tab) => this.bringForward(tab));
  }

  /** Starts a run or a trace, whose `work` opens a tab for it. */
  async start(kind: ActivityKind, task: string, work: () => Promise<void>): Promise<void> {
    const { feed, tasks, tabs, recorder, preferences } = this.services;
    await tasks.inTurn(task, async () => {
      if (recorder.underWay) return;
      // The disk must be idle by the time that anything is timed.
      tabs.shown.settle();
      await tasks.busyWith('Starting…', () => Promise.all([tabs.putAside(), tabs.shown.prepareToLeave()]));
      preferences.write();
      // A change of governors that landed in the middle of the run would skew it.
      if (!feed.state.pending) recorder.begin(kind, () => work().catch((error: unknown) => tasks.report(task, error)));
    });
  }

  /** Opens the given file, or asks for one. */
  async open(given?: string): Promise<void> {
    const { tasks, dialogs, tabs, recent } = this.services;
    await tasks.inTurn('open the file', async () => {
      const path = given ?? (await dialogs.pathsToOpen({ title: 'Open a session', filters: SESSION_FILTERS }))[0];
      if (path === undefined || !(await this.mayInterrupt())) return;
      const recording = await this.readFile(path);
      const same = tabs.open.find((tab) => tab.path === path && tabs.startOf(tab) === recording.session.startedAt);
      if (same && tabs.entryOf(same).unsaved) return this.bringForward(same);
      const tab = same ?? tabs.create();
      tabs.overwritten(path, tab);
      tabs.unread.delete(tab);
      tab.opened(recording, path);
      recent.add(path, recording.session);
      this.present(tab);
    });
  }

  async openRecent(index: number): Promise<void> {
    const path = this.services.recent.pathAt(index);
    if (path !== undefined) await this.open(path);
    this.services.recent.refresh();
  }

  async show(id: number): Promise<void> {
    const { tasks, tabs, recorder } = this.services;
    this.wanted = [tabs.start, ...tabs.open].find((tab) => tab.id === id) ?? null;
    await tasks.inTurn(SHOW, async () => {
      for (let tab; (tab = this.wanted);) {
        if (!recorder.underWay && (tab === tabs.start || tabs.open.includes(tab)))
          await this.bringForward(tab).catch((error: unknown) => tasks.report(SHOW, error));
        // While it was being read, a further step counted from this tab and not from the one on show.
        if (this.wanted === tab) this.wanted = null;
      }
    });
  }

  step(by: -1 | 1): Promise<void> {
    const { start, open, shown } = this.services.tabs;
    const all = [start, ...open];
    return this.show(all.at((all.indexOf(this.wanted ?? shown) + by) % all.length)!.id);
  }

  async close(ids: readonly number[]): Promise<void> {
    const { tasks, tabs, recorder } = this.services;
    await tasks.inTurn('close the session', async () => {
      const [before, order] = [tabs.shown, tabs.open];
      const closing = order.filter(({ id }) => ids.includes(id));
      if (closing.length === 0 || (recorder.underWay && !closing.includes(before))) return;
      const mayClose = await this.saving.mayClose(closing);
      const staying = mayClose ? tabs.open.filter((tab) => !closing.includes(tab)) : tabs.open;
      const neighbour = staying.filter((tab) => order.indexOf(tab) <= order.indexOf(before)).at(-1) ?? staying[0];
      const next = before === tabs.start ? before : (neighbour ?? tabs.start);
      if (mayClose) await recorder.stop();
      try {
        if (!recorder.underWay) await this.bringForward(next);
      } finally {
        if (mayClose) for (const tab of closing) tabs.remove(tab);
      }
    });
  }

  async save({ askForPath }: { askForPath: boolean }): Promise<void> {
    await this.services.tasks.inTurn('save the session', async () => {
      const { recorder, tabs } = this.services;
      if (!recorder.underWay) await (tabs.shown === tabs.start ? this.saveStart() : this.saving.write(askForPath));
    });
  }

  /** Says whether the window may close. If so, no run is under way any more. */
  async release(): Promise<boolean> {
    return (await this.services.tasks.inTurn('close', () => this.saving.mayQuit())) ?? false;
  }

  /** Gives false if the user would rather go on measuring. */
  async mayInterrupt(): Promise<boolean> {
    const { dialogs, recorder } = this.services;
    if (recorder.underWay && !(await dialogs.confirm(STOP_TO_OPEN, 'Stop and open'))) return false;
    await recorder.stop();
    return true;
  }

  /** Shows a tab that has its tables, and takes those of the others out of memory. */
  present(tab: Tab): void {
    const { feed, tasks, tabs, recorder } = this.services;
    feed.together(() => {
      feed.set({ failure: null });
      tabs.show(tab);
    });
    void tasks.inTurn('put the other sessions aside', async () => {
      if (recorder.underWay || !tabs.open.some((each) => each !== tabs.shown && each.recording)) return;
      await feed.paint();
      await tabs.putAside();
    });
  }

  /** Gives a tab's session with its tables. The caller decides whether the tab keeps them. */
  async read(tab: Tab): Promise<Recording | null> {
    const { tabs, tasks } = this.services;
    const unread = tabs.unread.get(tab);
    if (tab.recording || tab === tabs.start) return tab.recording;
    if (!unread) return tasks.busyWith(`Opening ${tabs.entryOf(tab).name}…`, () => tab.read());
    try {
      if (unread.kept !== null) await this.recoverKept(unread.kept, tab);
      else if (tab.path !== null) tab.opened(await this.readFile(tab.path), tab.path);
      if (!tab.recording) throw new InputError(`${unread.name} is gone.`);
    } catch (error) {
      // A file stays among the recent ones, and a recovery file stays on offer.
      tabs.remove(tab);
      throw error;
    }
    tabs.unread.delete(tab);
    tabs.changed(tab, {});
    return tab.recording;
  }

  private async bringForward(tab: Tab): Promise<void> {
    if (tab === this.services.tabs.shown) return;
    tab.recording = await this.read(tab);
    this.present(tab);
  }

  private readFile(path: string): Promise<Recording> {
    const { tasks, analysis } = this.services;
    return tasks.busyWith(`Opening ${basename(path)}…`, () => analysis.jobs<typeof jobs>(path)('openSession', path));
  }
}
