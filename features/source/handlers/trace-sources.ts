// Finds the source files of one trace, judges whether each is the text that was traced, and keeps those that are.
import { hostname } from 'node:os';
import { dirname, isAbsolute, resolve } from 'node:path';
import type { TraceSession } from '~/core/session/schema';
import type { Doubt, FileAnswer, FileText, Read, ReadRequest } from '../analysis/text';
import type { TracedFile } from '../analysis/traced-files';
import { readSource } from '../measure/read';
import { movedPlaces, moveOf, tracedPlaces, type Move } from './places';

export interface Surroundings {
  /** When this window began to show the trace that it was making. It is null for a trace from a file. */
  madeHereMs: number | null;
  sessionPath(): string | null;
  /** Gives null unless the board at this address is connected. */
  readOnBoard(address: string, request: ReadRequest): Promise<Read | null>;
  /** What the user has located before, the latest first. */
  moves(): Move[];
}

/** No more text than this is kept ahead of being asked for. */
const MOST_KEPT_CHARACTERS = 16 * 2 ** 20;
const MOST_KEPT_FILES = 200;

export class TraceSources {
  /** These are by the traced path. `kept` has only texts that are beyond doubt, or that the user has vouched for. */
  private readonly kept = new Map<string, FileText>();
  private readonly lastShown = new Map<string, FileText>();
  private readonly chosen = new Map<string, string>();
  /** What was located for this very trace comes before the traced place. */
  private readonly ownMoves: Move[] = [];

  constructor(
    private readonly session: TraceSession,
    readonly files: readonly TracedFile[],
    private readonly surroundings: Surroundings,
  ) {}

  /** Reads the user's files before they can be edited. */
  async keepAll(): Promise<void> {
    let room = MOST_KEPT_CHARACTERS;
    for (const file of this.files.filter(({ isOwn }) => isOwn).slice(0, MOST_KEPT_FILES)) {
      const answer = await this.keep(file);
      if ('text' in answer && (room -= answer.text.length) < 0) return;
    }
  }

  async text(file: TracedFile): Promise<FileAnswer> {
    const now = await this.keep(file);
    const kept = this.kept.get(file.path);
    const isEarlier = 'text' in now ? now.text !== kept?.text : now.refusal === 'missing';
    const answer = kept ? { ...kept, isEarlier } : now;
    if ('text' in answer) this.lastShown.set(file.path, answer);
    return answer;
  }

  shown({ path }: TracedFile): FileText | undefined {
    return this.lastShown.get(path);
  }

  vouchFor(file: TracedFile): void {
    const shown = this.shown(file);
    if (shown?.doubt && shown.doubt !== 'shorter')
      this.kept.set(file.path, { ...shown, doubt: null, isVouchedFor: true });
  }

  /** Gives what to remember for other traces. */
  locate({ path }: TracedFile, chosen: string): Move {
    const move = moveOf(this.scopeOf(path), path, chosen);
    this.ownMoves.unshift(move);
    this.chosen.set(path, chosen);
    this.kept.delete(path);
    return move;
  }

  /** A relative path means something only for one program. */
  private scopeOf(path: string): string {
    const { host, trace } = this.session;
    return isAbsolute(path) ? host.name : `${host.name} ${trace.settings.command.slice(0, 2).join(' ')}`;
  }

  private async keep(file: TracedFile): Promise<FileAnswer> {
    const answer = await this.find(file);
    if ('text' in answer && !answer.doubt && !this.kept.has(file.path)) this.kept.set(file.path, answer);
    return answer;
  }

  /** A board's paths are never opened on this machine, but for those in a folder that the user has located. */
  private async find(file: TracedFile): Promise<FileAnswer> {
    const { host, trace } = this.session;
    const isHere = host.remote === null && host.name === hostname();
    const moved = (moves: readonly Move[]): string[] => movedPlaces(this.scopeOf(file.path), file.path, moves);
    const copyAt = async (paths: string[], isChosen = false): Promise<FileAnswer> =>
      this.judged(file, await readSource({ paths, module: null, isChosen }), null);
    const isAbsent = (answer: FileAnswer): boolean => 'refusal' in answer && answer.refusal === 'missing';

    const chosen = this.chosen.get(file.path);
    const located = await (chosen ? copyAt([chosen], true) : copyAt(moved(this.ownMoves)));
    if (!isAbsent(located)) return located;

    if (/^<.*>$/.test(file.path)) return { refusal: 'no-file' };
    const paths = trace.anonymous ? [] : tracedPlaces(file, this.folders());
    const request = { paths, module: isHere || host.remote ? file.module : null };
    const read = await (host.remote ? this.surroundings.readOnBoard(host.remote, request) : readSource(request));
    const traced = read ? this.judged(file, read, host.remote) : ({ refusal: 'on-board' } as const);
    if ('text' in traced && (isHere || host.remote)) return traced;

    const remembered = await copyAt(moved(this.surroundings.moves()));
    if (!isAbsent(remembered)) return remembered;
    return 'text' in traced ? { ...traced, doubt: traced.doubt ?? 'other-machine' } : traced;
  }

  /** These are the folders that the program may have run in. A board resolves a relative one itself. */
  private folders(): string[] {
    const { folder } = this.session.trace.settings;
    if (this.session.host.remote) return [folder ?? '.'];
    if (this.surroundings.madeHereMs !== null || isAbsolute(folder ?? '')) return [resolve(folder ?? '.')];
    const saved = this.surroundings.sessionPath();
    return saved ? [resolve(dirname(saved), folder ?? '.')] : [];
  }

  private judged({ lastLine }: TracedFile, read: Read, board: string | null): FileAnswer {
    if ('refusal' in read) return read;
    const { path, text, changedMs, isNewerThanModule } = read;
    const { startedAt, trace, host } = this.session;
    // A board's clock may be far from this machine's. A service is older than its recording.
    const beganMs = (host.remote && !board && this.surroundings.madeHereMs) || Date.parse(startedAt);
    const startedMs = beganMs - (trace.window?.delayNs ?? 0) / 1e6;
    let doubt: Doubt | null = null;
    if (isNewerThanModule) doubt = 'not-rebuilt';
    if (!(changedMs < startedMs + 1)) doubt = 'changed';
    if (text.split('\n', lastLine).length < lastLine) doubt = 'shorter';
    return { path, text, board, doubt };
  }
}
