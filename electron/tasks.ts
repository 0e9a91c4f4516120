import { blocksText, codedCause } from '~/core/diagnostics/causes';
import { messageOf } from '~/core/errors';
import type { SharedState } from '~/core/ipc';
import type { StateFeed } from './state-feed';

/** What the banner shows of an error. Commands to run by hand leave the message, since the banner lays them out. */
export function failureOf(title: string, error: unknown): SharedState['failure'] {
  const cause = codedCause(error);
  if (cause?.code === 'in-window') return { title, message: cause.text, remedy: cause.remedy };
  if (cause?.code !== 'needs-root') return { title, message: messageOf(error) };
  return { title, message: messageOf(error).replace(blocksText(cause.blocks), ''), blocks: cause.blocks };
}

/** Does what the user asks for one task at a time, so that dialogs never stack. A task is named as in "open the file". */
export class Tasks {
  private readonly queued = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly feed: StateFeed) {}

  /** A task that is already waiting is not added again. A failure is shown, and gives undefined. */
  async inTurn<Value>(task: string, work: () => Promise<Value>): Promise<Value | undefined> {
    if (this.queued.has(task)) return undefined;
    this.queued.add(task);
    const done = this.queue.then(work).catch((error: unknown) => this.report(task, error));
    this.queue = done;
    return (await done.finally(() => this.queued.delete(task))) ?? undefined;
  }

  /** Shows `label` while the work lasts. It is drawn first, since small jobs run on this thread. */
  async busyWith<Value>(label: string, work: () => Value | Promise<Value>): Promise<Value> {
    this.feed.set({ busy: label });
    try {
      await this.feed.paint();
      return await work();
    } finally {
      this.feed.set({ busy: null });
    }
  }

  report(task: string, error: unknown): void {
    this.feed.set({ failure: failureOf(`Could not ${task}`, error) });
    this.feed.flush();
  }
}
