import { basename } from 'node:path';
import { compareSessions } from '../analysis/compare';
import { InputError, messageOf } from '~/core/errors';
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
import type { WindowContext } from '~/electron/context';

const FULL = `The comparison holds at most ${MAX_COMPARED} sessions.`;

function against(baseline: Entry, entry: Entry, comparisons: number): Pick<ComparedSession, 'comparison' | 'refusal'> {
  if (entry === baseline) return { comparison: null, refusal: null };
  try {
    return { comparison: compareSessions([baseline.digest], [entry.digest], { comparisons }), refusal: null };
  } catch (error) {
    return { comparison: null, refusal: messageOf(error) };
  }
}

/** The sessions of the Compare view. They are apart from the session on show, which can come and go. */
export class ComparedSessions {
  /** The entries are kept by slot, in the order that they were added. */
  private readonly entries = new Map<number, Entry>();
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
          this.put(await this.context.analysis.jobs<typeof jobs>(path)('digestFile', path), basename(path));
        } catch (error) {
          problems.push(messageOf(error));
        }
      }
      this.compare({ reading: null, problems });
    }));
  }

  async addShown(): Promise<void> {
    const { recording } = this.context.tabs.shown;
    const { phase, origin } = this.context.feed.state;
    try {
      if (!recording || phase !== 'idle') throw new InputError('There is no finished session on show.');
      const fileName = origin?.fileName ?? null;
      const job = this.context.analysis.jobs<typeof jobs>(recording);
      this.put(await job('digestRecording', { recording, fileName }), fileName);
      this.compare({ problems: [] });
    } catch (error) {
      this.tell({ problems: [messageOf(error)] });
    }
  }

  private put(entry: Entry, fileName: string | null): void {
    const others = [...this.entries.values()];
    const same = others.find(({ identity }) => identity === entry.identity);
    if (same) throw new InputError(`${fileName ?? 'The session on show'} is already here, as “${same.name}”.`);
    if (others.length === MAX_COMPARED) throw new InputError(FULL);
    const wanted = entry.name;
    for (let copy = 2; others.some(({ name }) => name === entry.name); copy++) entry.name = `${wanted} (${copy})`;
    let free = 0;
    while (this.entries.has(free)) free++;
    this.entries.set(free, entry);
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
    this.tell({ sessions, baseline: slot, ...changes });
  }

  tell(changes: Partial<ComparisonSet>): void {
    const { feed } = this.context;
    feed.set({ comparisonSet: { ...(feed.state.comparisonSet ?? EMPTY_SET), ...changes } });
  }
}
