import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { INITIAL_STATE, START_TAB, type SharedState, type TabEntry } from '~/core/ipc';
import type { Recording } from '~/core/session/events';
import { SESSION_EXTENSION } from '~/core/session/file-name';
import { kindOf } from '~/core/session/subject';
import type { StateFeed } from '../state-feed';
import { Tab, type RecoveryFile, type TabOwner } from './tab';
import type { TableMemory } from './table-store';

/** What is known of a tab from the last time that the window was open, until its session is first read. */
export interface Unread {
  name: string;
  startedAt: string;
  /** This is the id of the recovery file that was kept for it, if it was unsaved. */
  kept: string | null;
}

/** The open sessions in their order, and which of them is on show. Only that one has its tables in memory. */
export class Tabs implements TabOwner {
  readonly start: Tab;
  shown: Tab;
  open: readonly Tab[] = [];
  readonly unread = new WeakMap<Tab, Unread>();
  recoveryFileFor: TabOwner['recoveryFileFor'] = () => null;
  /** These hear of each change to the strip. */
  readonly onChange: (() => void)[] = [];
  private lastId = START_TAB;
  /** Sessions of one name are told apart by a number, which stays when an earlier one closes. */
  private readonly copies = new WeakMap<Tab, { name: string; copy: number }>();

  constructor(
    private readonly feed: StateFeed,
    readonly memory: TableMemory,
  ) {
    this.shown = this.start = new Tab(START_TAB, this);
  }

  /** Shows the failure of a recovery file, which does not end the recording. */
  readonly warn = (message: string): void => this.feed.set({ failure: { title: 'Not safe from a crash', message } });

  /** The tab of the trace on show, or of the one that the replay or sweep on show was made from. */
  get trace(): Tab | undefined {
    const { shown } = this;
    return shown.session?.trace ? shown : this.open.find((tab) => this.startOf(tab) === shown.madeFrom);
  }

  startOf(tab: Tab): string | undefined {
    return tab.session?.startedAt ?? this.unread.get(tab)?.startedAt;
  }

  /** Gives the name without the number that tells it from its namesakes. */
  nameOf(tab: Tab): string {
    const { session, path } = tab;
    const untitled = path ? basename(path, `.${SESSION_EXTENSION}`) : session ? kindOf(session) : '';
    return this.unread.get(tab)?.name ?? (session?.title.trim() || untitled);
  }

  entryOf(tab: Tab): TabEntry {
    const unread = this.unread.get(tab);
    const name = this.nameOf(tab);
    let known = this.copies.get(tab);
    if (known?.name !== name) {
      const taken = this.open.map((other) => this.copies.get(other)).filter((each) => each?.name === name);
      known = { name, copy: Math.max(0, ...taken.map((each) => each?.copy ?? 0)) + 1 };
      this.copies.set(tab, known);
    }
    const unsaved = unread ? unread.kept !== null : tab.isUnsaved;
    return { id: tab.id, name: known.copy > 1 ? `${name} (${known.copy})` : name, unsaved };
  }

  /** Makes a tab, which is in the strip once it is given to `add` or `show`. */
  create(): Tab {
    return new Tab(++this.lastId, this);
  }

  /** A tab goes at the end, unless it was made from a trace: then it follows that and what else was made from it. */
  add(tab: Tab): void {
    const { madeFrom } = tab;
    const isKin = this.open.map((each) => madeFrom !== null && [each.madeFrom, this.startOf(each)].includes(madeFrom));
    const at = isKin.lastIndexOf(true) + 1 || this.open.length;
    this.open = [...this.open.slice(0, at), tab, ...this.open.slice(at)];
    this.list();
  }

  /** Shows what is being measured. Its tab opens with the first results, so a run that cannot start leaves none. */
  showRecorded(tab: Tab, recording: Recording, recoveryFile: RecoveryFile): void {
    tab.recorded(recording, recoveryFile);
    this.show(tab);
  }

  /** Puts a tab on show that has its tables, or is the start page. */
  show(tab: Tab): void {
    const before = this.shown;
    if (tab === before) return;
    before.putAway();
    this.shown = tab;
    const keys = Object.keys(before.state) as (keyof SharedState)[];
    const blank = Object.fromEntries(keys.map((key) => [key, INITIAL_STATE[key]]));
    this.feed.together(() => {
      this.feed.set({ ...blank, ...tab.state, tab: tab.id });
      if (tab === this.start || this.open.includes(tab)) this.list();
      else this.add(tab);
    });
  }

  /** Takes the tables of every tab in the background out of memory. */
  async putAside(): Promise<void> {
    for (const tab of this.open.filter((each) => each !== this.shown)) {
      await tab.prepareToLeave();
      tab.putAway();
    }
  }

  /** The file at this path now holds the session of `tab`, and so no other tab's. */
  overwritten(path: string, tab: Tab): void {
    for (const other of this.open.filter((each) => each !== tab && each.path === path)) {
      if (this.unread.has(other)) this.remove(other);
      else other.lostFile();
    }
  }

  /** Leaves an unsaved tab in its recovery file, for the next window. */
  async keep(tab: Tab): Promise<void> {
    const [name, startedAt = ''] = [this.nameOf(tab), this.startOf(tab)];
    this.unread.set(tab, { name, startedAt, kept: (await tab.recoveryFile?.release()) ?? null });
    this.list();
  }

  remove(tab: Tab): void {
    this.open = this.open.filter((each) => each !== tab);
    if (tab === this.shown) this.show(this.start);
    tab.close();
    this.list();
  }

  changed(tab: Tab, changes: Partial<SharedState>): void {
    this.feed.together(() => {
      if (tab === this.shown) this.feed.set(changes);
      if (this.open.includes(tab)) this.list();
    });
  }

  private list(): void {
    const { shown, trace, feed } = this;
    const tabs = this.open.map((tab) => this.entryOf(tab));
    const traceBehind = trace && trace !== shown ? shown.madeFrom : null;
    if (!isDeepStrictEqual([tabs, traceBehind], [feed.state.tabs, feed.state.traceBehind]))
      feed.set({ tabs, traceBehind });
    for (const listener of this.onChange) listener();
  }
}
