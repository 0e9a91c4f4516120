import { windowMessage } from '~/core/diagnostics/refusal';
import { DeviceError } from '~/core/errors';
import { canChangeMachine, type RemoteBoard } from '~/core/ipc';
import type { Ask } from '~/core/remote/question';
import type { Engine } from '~/engine/host/client';
import { connectBoard, DeclinedError } from '~/engine/remote/connect';
import type { MeasuredMachine } from './measured-machine';
import type { StateFeed } from './state-feed';

const MAX_KNOWN = 8;

/** Chooses the machine that the window measures. A board that is lost stays chosen until the user picks another. */
export class RemoteConnection {
  /** This is aborted when the board is given up, whether it has answered or not. */
  private attempt = new AbortController();
  private lastQuestion = 0;
  private reply: ((text: string | null) => void) | null = null;

  constructor(
    private readonly machine: MeasuredMachine,
    private readonly feed: StateFeed,
    private readonly preferences: { boards: string[] },
  ) {}

  /** Other windows add to the list too. */
  listKnown(): void {
    this.feed.set({ knownBoards: this.preferences.boards });
  }

  async connect(address: string): Promise<void> {
    if (!canChangeMachine(this.feed.state)) return;
    const { signal } = this.startAfresh();
    this.show({ address, status: 'connecting', detail: '' });
    this.machine.useNone(new DeviceError(`${address} is not connected yet.`), null);
    try {
      const onStatus = (detail: string): void =>
        void (signal.aborted || this.show({ address, status: 'connecting', detail }));
      const engine = await connectBoard(address, { distDir: __dirname, ask: this.ask, signal, onStatus });
      if (signal.aborted) return await engine.close();
      this.keep([address, ...this.preferences.boards.filter((known) => known !== address)]);
      this.show({ address, status: 'connected', detail: '' });
      this.machine.use(engine);
      throw await engine.lost;
    } catch (error) {
      if (!signal.aborted) this.markDown(address, error instanceof DeclinedError ? '' : windowMessage(error));
    }
  }

  /** Gives another engine on the measured machine, for a job that must not hold up the usual one. Close it afterwards. */
  async spareEngine(): Promise<Engine> {
    const { remote } = this.feed.state;
    if (!remote) return this.machine.spare();
    const { signal } = this.attempt;
    return this.machine.spare(
      await connectBoard(remote.address, { distDir: __dirname, ask: this.ask, signal, onStatus() {} }),
    );
  }

  cancel(): void {
    const { remote } = this.feed.state;
    if (remote?.status !== 'connecting') return;
    this.attempt.abort();
    this.markDown(remote.address, '');
  }

  disconnect(): void {
    if (!this.feed.state.remote || !canChangeMachine(this.feed.state)) return;
    this.startAfresh();
    this.show(null);
    this.machine.use(null);
  }

  forget(address: string): void {
    this.keep(this.preferences.boards.filter((known) => known !== address));
  }

  answer(id: number, text: string | null): void {
    if (id === this.feed.state.question?.id) this.reply?.(text);
  }

  close(): void {
    this.attempt.abort();
  }

  /** The answer may be a password, so it goes straight back to the caller and never into the shared state. */
  private readonly ask: Ask = (question, withdrawn) => {
    const { feed } = this;
    this.reply?.(null);
    const id = ++this.lastQuestion;
    withdrawn.addEventListener('abort', () => this.answer(id, null));
    feed.set({ question: { ...question, id } });
    feed.flush(); // A run may be waiting for it.
    return new Promise((resolve) => {
      this.reply = (text) => {
        this.reply = null;
        feed.set({ question: null });
        feed.flush();
        resolve(text);
      };
    });
  };

  private startAfresh(): AbortController {
    this.attempt.abort();
    this.feed.set({ failure: null });
    return (this.attempt = new AbortController());
  }

  private markDown(address: string, detail: string): void {
    this.machine.useNone(new DeviceError(`${address} is not connected.`), { catalog: [], survey: null });
    this.show({ address, status: 'down', detail });
  }

  private show(remote: RemoteBoard | null): void {
    this.feed.set({ remote });
  }

  private keep(boards: string[]): void {
    this.preferences.boards = boards.slice(0, MAX_KNOWN);
    this.listKnown();
  }
}
