import { isDeepStrictEqual } from 'node:util';
import type { GovernorChange } from '~/core/governor';
import { governorObstacle, INITIAL_STATE } from '~/core/ipc';
import type { Engine } from '~/engine/host/client';
import type { MeasuredMachine } from '~/electron/measured-machine';
import type { StateFeed } from '~/electron/state-feed';
import { failureOf } from '~/electron/tasks';

/** Once the helper runs, a change takes a few milliseconds. */
const SLOW_MS = 800;
const CHECK_INTERVAL_MS = 5000;

const LOST = {
  title: 'The governors are no longer held',
  message: 'The engine that held them was lost, which undoes its changes. The Board view shows what is in force.',
};

/** Leaves out what is off or empty, so that `{}` is the only way to hold nothing. */
function tidied({ governors = {}, ...switches }: GovernorChange): GovernorChange {
  const on = Object.fromEntries(Object.entries(switches).filter(([, value]) => value));
  return Object.keys(governors).length > 0 ? { ...on, governors } : on;
}

/** What the window holds on the measured machine's governors. It shows only what the engine has read back. */
export class GovernorHold {
  /** A hold lives and dies with the engine that took it. */
  private holder: Engine | null = null;
  private timer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly machine: Pick<MeasuredMachine, 'engine' | 'readBoard'>,
    private readonly feed: StateFeed,
  ) {}

  /** A choice for one domain would overrule the switch, so the switch drops them. */
  setPerformance(on: boolean): Promise<void> {
    const { pending, governors } = this.feed.state;
    return this.set({ ...(pending?.change ?? governors.held), performance: on, governors: {} });
  }

  /** Changes that come while one is being made, as from arrow keys in a list, give way to the last of them. */
  async set(change: GovernorChange): Promise<void> {
    const { feed } = this;
    const { pending } = feed.state;
    if (governorObstacle(feed.state) !== null) return;
    feed.set({ pending: { change: tidied(change), slow: pending?.slow ?? false }, failure: null });
    if (pending) return;

    clearTimeout(this.timer);
    const slow = setTimeout(
      () => feed.set({ pending: feed.state.pending && { ...feed.state.pending, slow: true } }),
      SLOW_MS,
    );
    try {
      await this.settle();
    } catch (error) {
      feed.set({ failure: failureOf('Could not change the governors', error) });
    }
    clearTimeout(slow);
    feed.set({ pending: null });
    await this.check();
  }

  /** Tries again to put back what could not be. */
  async restoreSaved(): Promise<void> {
    const { feed } = this;
    await this.set({});
    if (governorObstacle(feed.state) !== null || feed.state.pending || feed.state.failure) return;
    feed.set({ pending: { change: {}, slow: false } });
    try {
      const { warnings } = await this.machine.engine().call('restoreGovernors', null);
      feed.set({ governors: { ...INITIAL_STATE.governors, warnings } });
    } catch (error) {
      feed.set({ failure: failureOf('Could not put the governors back', error) });
    }
    feed.set({ pending: null });
    await this.machine.readBoard();
  }

  /** The window has left the machine, which ends the hold. */
  forget(): void {
    this.holder = null;
    clearTimeout(this.timer);
    this.feed.set({ governors: INITIAL_STATE.governors });
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
  }

  private async settle(): Promise<void> {
    let made: GovernorChange | undefined;
    while (!this.closed && this.feed.state.pending && this.feed.state.pending.change !== made) {
      made = this.feed.state.pending.change;
      const engine = this.machine.engine();
      this.feed.set({ governors: await engine.call('holdGovernors', made) });
      this.holder = engine;
      await this.machine.readBoard();
    }
  }

  /** Reads the hold back for as long as there is one, to catch a daemon that undoes it and an engine that is lost. */
  private async check(): Promise<void> {
    const { feed, holder } = this;
    const before = feed.state.governors;
    if (!holder || Object.keys(before.held).length === 0) return;
    // During a run the helper is left in peace, and what it holds may be the run's doing.
    const read = feed.state.phase === 'idle' ? await holder.call('governorState', null).catch(() => before) : before;
    // A change that has begun meanwhile ends with a check of its own.
    if (this.closed || feed.state.pending || feed.state.governors !== before) return;
    const governors = holder.alive ? read : INITIAL_STATE.governors;
    const differs = !isDeepStrictEqual(governors, before);
    if (differs) feed.set(holder.alive ? { governors } : { governors, failure: LOST });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.check(), CHECK_INTERVAL_MS);
    if (differs) await this.machine.readBoard();
  }
}
