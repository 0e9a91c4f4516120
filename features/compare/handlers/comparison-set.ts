import { windowMessage } from '~/core/diagnostics/refusal';
import { basename } from 'node:path';
import { compareSessions } from '../analysis/compare';
import { InputError } from '~/core/errors';
import {
  comparedSession,
  EMPTY_SET,
  MAX_COMPARED,
  type ComparisonSet,
  type ComparedSession,
} from '../analysis/comparison-set';
import { counted } from '~/core/text';
import { comparisonDocument, unidentifiedSet } from '../export';
import type { Entry, jobs } from '../jobs';
import { entryOfTab } from './before-and-after';
import type { WindowContext } from '~/electron/context';

const FULL = `The comparison holds at most ${MAX_COMPARED} sessions.`;

function against(baseline: Entry, entry: Entry, comparisons: number): Pick<ComparedSession, 'comparison' | 'refusal'> {
  if (entry === baseline) return { comparison: null, refusal: null };
  try {
    return { comparison: compareSessions([baseline.digest], [entry.digest], { comparisons }), refusal: null };
  } catch (error) {
    return { comparison: null, refusal: windowMessage(error) };
  }
}

/** The sessions of the Compare view. They are apart from the session on show, which can come and go. */
export class ComparedSessions {
  /** The entries are kept by slot, in the order that they were added. */
  private readonly entries = new Map<number, Entry>();
  private readonly tabIds = new WeakMap<Entry, number>();
  private baseline: Entry | undefined;
  private queue: Promise<void> = Promise.resolve();

  constructor(private readonly context: WindowContext) {}

  remove(slots: readonly number[]): void {
    for (const slot of slots) this.entries.delete(slot);
    this.compare({ problems: [] });
  }

  chooseBaseline(slot: number): void {
    this.baseline = this.entries.get(slot);
    this.compare();
  }

  document(format: 'html' | 'markdown', identify: boolean): string {
    const set = this.context.feed.state.comparisonSet ?? EMPTY_SET;
    if (set.reading !== null) throw new InputError(`${set.reading} is still being read.`);
    return comparisonDocument(
      identify ? set : unidentifiedSet(set, (slot) => [this.entries.get(slot)!.digest]),
      format,
    );
  }

  /** One file is read at a time, so that only one's tables are ever held. One that fails does not stop the rest. */
  add(paths: readonly string[]): Promise<void> {
    return (this.queue = this.queue.then(async () => {
      const problems: string[] = [];
      for (const [index, path] of paths.entries()) {
        if (this.entries.size === MAX_COMPARED) {
          problems.push(`${FULL} ${counted(paths.length - index, 'file')} had no room, from ${basename(path)} on.`);
          break;
        }
        this.tell({ reading: basename(path), problems: [] });
        try {
          const entry = await this.context.analysis.jobs<typeof jobs>(path)('digestFile', path);
          this.put(entry, basename(path));
          // The tab that shows this file is not offered as well.
          const tab = this.context.tabs.open.find((each) => each.path === path && !each.isUnsaved);
          if (tab) this.tabIds.set(entry, tab.id);
        } catch (error) {
          problems.push(windowMessage(error));
        }
      }
      this.compare({ reading: null, problems });
    }));
  }

  /** A tab whose session is already here, as from its file, is no problem. */
  async addTabs(ids: readonly number[], isPair: boolean): Promise<void> {
    const { tabs, recorder } = this.context;
    const [added, problems]: [Entry[], string[]] = [[], []];
    for (const tab of tabs.open.filter(({ id }) => ids.includes(id))) {
      const { name } = tabs.entryOf(tab);
      this.tell({ reading: name, problems: [] });
      try {
        const entry = recorder.underWay ? null : await entryOfTab(this.context, tab);
        if (!entry) throw new InputError('Nothing can be added while something is measured.');
        const held = this.same(entry) ?? this.put({ ...entry, name }, name);
        this.tabIds.set(held, tab.id);
        added.push(held);
      } catch (error) {
        problems.push(windowMessage(error));
      }
    }
    await tabs.putAside();
    added.sort((a, b) => a.digest.session.startedAt.localeCompare(b.digest.session.startedAt));
    if (isPair) this.baseline = added[0] ?? this.baseline;
    this.compare({ reading: null, problems });
  }

  private same(entry: Entry): Entry | undefined {
    return [...this.entries.values()].find(({ identity }) => identity === entry.identity);
  }

  private put(entry: Entry, fileName: string): Entry {
    const others = [...this.entries.values()];
    const same = this.same(entry);
    if (same) throw new InputError(`${fileName} is already here, as “${same.name}”.`);
    if (others.length === MAX_COMPARED) throw new InputError(FULL);
    const wanted = entry.name;
    for (let copy = 2; others.some(({ name }) => name === entry.name); copy++) entry.name = `${wanted} (${copy})`;
    let free = 0;
    while (this.entries.has(free)) free++;
    this.entries.set(free, entry);
    return entry;
  }

  /** Every session is compared anew, since the allowance for asking many questions covers the whole set. */
  private compare(changes: Partial<ComparisonSet> = {}): void {
    const entries = [...this.entries];
    const [slot = null, baseline] = entries.find(([, entry]) => entry === this.baseline) ?? entries[0] ?? [];
    this.baseline = baseline;
    const comparisons = entries.filter(([, { digest }]) => digest.kind === baseline?.digest.kind).length - 1;
    const sessions = entries.map(([slot, entry]) =>
      comparedSession(entry.digest, { slot, name: entry.name, ...against(baseline ?? entry, entry, comparisons) }),
    );
    const tabs = entries.flatMap(([, entry]) => this.tabIds.get(entry) ?? []);
    this.tell({ sessions, baseline: slot, tabs, ...changes });
  }

  tell(changes: Partial<ComparisonSet>): void {
    const { feed } = this.context;
    feed.set({ comparisonSet: { ...(feed.state.comparisonSet ?? EMPTY_SET), ...changes } });
  }
}
