import { INITIAL_STATE, mustKeepStill, type Pushes, type SharedState } from '~/core/ipc';

/** A slow board may take this long to draw its charts. After 3 s the engine goes on by itself. */
export const PAINT_LIMIT_MS = 2800;

export interface Screen {
  /** Gives false while the window is hidden or minimised. */
  isShowing(): boolean;
  send(update: Pushes['update']): void;
  /** Updates the title and the menu, which are drawn at the same moments as the page. */
  reflect(state: SharedState): void;
}

/**
 * Holds the state that the window shows, and decides when the window hears of changes:
 * not before it is ready, not while it is hidden, and during a run only when the run pauses.
 */
export class StateFeed {
  private current = INITIAL_STATE;
  private changes: Partial<SharedState> = {};
  private ready = false;
  private depth = 0;
  private lastTicket = 0;
  private readonly waiting = new Map<number, () => void>();

  constructor(private readonly screen: Screen) {}

  get state(): SharedState {
    return this.current;
  }

  set(changes: Partial<SharedState>): void {
    this.current = { ...this.current, ...changes };
    Object.assign(this.changes, changes);
    this.offer();
  }

  /** Sends all that `work` changes as one update, so that the page never draws a part of it. */
  together(work: () => void): void {
    this.depth++;
    try {
      work();
    } finally {
      this.depth--;
    }
    this.offer();
  }

  /** Sends the waiting changes, unless something is being timed. */
  offer(): void {
    if (this.depth === 0 && !mustKeepStill(this.current)) this.flush();
  }

  /** Sends the waiting changes even during a run, for a user who is waiting on an answer. */
  flush(ticket: number | null = null): void {
    if (ticket === null && Object.keys(this.changes).length === 0) return;
    this.screen.reflect(this.current);
    if (!this.canDraw()) return;
    this.screen.send({ changes: this.changes, ticket });
    this.changes = {};
  }

  /** Sends the waiting changes, and settles once they are on the screen. */
  paint(): Promise<void> {
    if (!this.canDraw()) return Promise.resolve(this.flush());
    const ticket = ++this.lastTicket;
    return new Promise((resolve) => {
      const limit = setTimeout(() => this.painted(ticket), PAINT_LIMIT_MS);
      this.waiting.set(ticket, () => {
        clearTimeout(limit);
        resolve();
      });
      this.flush(ticket);
    });
  }

  painted(ticket: number): void {
    this.waiting.get(ticket)?.();
    this.waiting.delete(ticket);
  }

  /** Sends the whole state to a page that has just loaded. */
  pageReady(): void {
    this.ready = true;
    this.changes = { ...this.current };
    this.flush();
  }

  pageGone(): void {
    this.ready = false;
    for (const ticket of [...this.waiting.keys()]) this.painted(ticket);
  }

  private canDraw(): boolean {
    return this.ready && this.screen.isShowing();
  }
}
