import { basename, join } from 'node:path';
import { sessionFileName } from '~/core/session/file-name';
import { listed, printable } from '~/core/text';
import { writeSession } from '~/engine/session-file/write';
import { SESSION_FILE, type Question } from '../dialogs';
import type { Services } from './services';
import type { Tab } from './tab';

const WHAT_IS_LOST = {
  ended: 'They are lost unless you save them.',
  edited: 'Your changes to this file are lost unless you save them.',
  running: 'A run is under way. It will be stopped, and the results so far are lost unless you save them.',
  tracing: 'The traced program is still running. It will be ended, and its trace is lost unless you save it.',
  recording: 'A recording is under way. It stops here, and is lost unless you save it. The program runs on.',
  advising: 'Fixes are being measured. That stops here, and what is unsaved is lost unless you save it.',
};

/** Saves sessions, and asks about those that closing would lose. */
export class Saving {
  constructor(
    private readonly services: Services,
    private readonly bringForward: (tab: Tab) => Promise<void>,
  ) {}

  /** The sessions stay in place whatever the answer, in case what follows fails. */
  async mayClose(closing: readonly Tab[]): Promise<boolean> {
    const { dialogs, tabs } = this.services;
    const unsaved = this.atRisk(closing);
    if (unsaved.length === 0) return true;
    const choice = await dialogs.askToSave(this.question(unsaved));
    if (choice === 'save') return this.writeEach(unsaved);
    // A recovery file that the last window kept is discarded only by its owner.
    if (choice === 'discard') for (const tab of unsaved) if (tabs.unread.has(tab)) await this.bringForward(tab);
    return choice === 'discard';
  }

  /** If it gives true, each unsaved session has been saved, let go, or left in its recovery file for the next start. */
  async mayQuit(): Promise<boolean> {
    const { dialogs, tabs, recorder } = this.services;
    for (const tab of tabs.open) tab.settle();
    const unsaved = this.atRisk([tabs.start, ...tabs.open].filter((tab) => !tabs.unread.has(tab)));
    const canKeep = !recorder.underWay && unsaved.every(({ recoveryFile }) => recoveryFile?.isWhole);
    const question = this.question(unsaved, canKeep);
    const choice =
      unsaved.length === 0 ? 'discard' : await (canKeep ? dialogs.askToKeep(question) : dialogs.askToSave(question));
    if (choice === 'cancel' || (choice === 'save' && !(await this.writeEach(unsaved)))) return false;
    await recorder.stop();
    for (const tab of tabs.open) {
      if (choice === 'keep' && tab.isUnsaved) await tabs.keep(tab);
      else tab.dropRecoveryFile();
    }
    return true;
  }

  /** Ends any run and saves the session on show. It gives false if the user cancelled or the file could not be written. */
  async write(askForPath: boolean): Promise<boolean> {
    const { feed, tasks, dialogs, tabs, recorder, recent, preferences } = this.services;
    // A run that has only just been asked for has no tab yet, and the one on show is not its own.
    if (tabs.shown.session?.status !== 'running') await recorder.stop();
    const tab = tabs.shown;
    if (!tab.recording) return true;
    const defaultPath = tab.path ?? join(preferences.folder, sessionFileName(tab.recording.session));
    const file = { ...SESSION_FILE, title: `Save ${printable(tabs.entryOf(tab).name)}`, defaultPath };
    const path = askForPath || tab.path === null || tab.isFileChanged ? await dialogs.pathToWrite(file) : tab.path;
    if (path === null) return false;
    await recorder.stop();
    const { recording } = tab;
    try {
      await tasks.busyWith(`Saving ${basename(path)}…`, () => writeSession(path, recording));
    } catch (error) {
      tasks.report('save the session', error);
      return false;
    }
    tabs.overwritten(path, tab);
    tab.saved(recording, path);
    feed.set({ failure: null });
    recent.add(path, recording.session);
    return true;
  }

  /** What is being measured counts even before it has results. */
  private atRisk(closing: readonly Tab[]): Tab[] {
    const { tabs, recorder } = this.services;
    return closing.filter((tab) => tabs.entryOf(tab).unsaved || (recorder.underWay && tab === tabs.shown));
  }

  private question(unsaved: readonly Tab[], canKeep = false): Question {
    const { tabs, recorder } = this.services;
    const names = listed(unsaved.map((tab) => printable(tabs.entryOf(tab).name)).filter(Boolean));
    const loss = WHAT_IS_LOST[recorder.underWay ?? (unsaved.every(({ path }) => path) ? 'edited' : 'ended')];
    const fate = canKeep ? 'What you keep comes back as tabs at the next start.' : loss;
    return {
      title: 'Unsaved results',
      message: 'Save the results before closing?',
      detail: names ? `Unsaved: ${names}.\n\n${fate}` : fate,
    };
  }

  /** The tab on show comes first, since saving it ends its run, and no other can be shown before that. */
  private async writeEach(unsaved: readonly Tab[]): Promise<boolean> {
    const { tabs } = this.services;
    const { shown } = tabs;
    if (unsaved.includes(shown) && !(await this.write(false))) return false;
    for (const tab of unsaved.filter((each) => each !== tabs.start && tabs.entryOf(each).unsaved)) {
      await this.bringForward(tab);
      if (!(await this.write(false))) return false;
    }
    return true;
  }
}
