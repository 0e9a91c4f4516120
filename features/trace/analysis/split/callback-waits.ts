// A program may wait outside OpenCL, on a semaphore or a condition that an event's callback signals.
import type { Calls } from '../calls';
import { apiFor } from '../meanings';
import type { Schedule } from './schedule';

/** A thread was woken by a command if it goes on within this share of its pause after that command's end. */
const WAKE_SHARE = 0.2;
/** Of a thread's callbacks, only the latest so many are watched. */
const MAX_WATCHED = 16;

/** Whether a command that ended then may be what a thread paused for. */
export function mayHaveWoken(commandEndNs: number, pausedNs: number, resumedNs: number): boolean {
  return commandEndNs > resumedNs - WAKE_SHARE * (resumedNs - pausedNs) && commandEndNs <= resumedNs;
}

export class CallbackWaits {
  private readonly api: number;
  /** By thread, the commands for which it has set a callback that is still to come. */
  private readonly watched: (number[] | undefined)[] = [];

  constructor(
    private readonly calls: Calls,
    private readonly schedule: Schedule,
  ) {
    this.api = apiFor(calls.header.apis, 'set-callback');
  }

  /** Whether the pause between two calls of a thread was such a wait. Every call must be asked about, in order. */
  endsWait(before: number, call: number): boolean {
    if (this.api < 0 || before < 0) return false;
    const { calls } = this;
    const { endNs } = this.schedule;
    const { api, thread } = calls.tables.calls;
    const resumedNs = calls.startNs(call);
    const watched = this.watched[thread[call]!] ?? [];
    const coming = watched.filter((command) => endNs[command]! > resumedNs);
    if (api[call] === this.api) coming.push(...calls.events(call));
    this.watched[thread[call]!] = coming.slice(-MAX_WATCHED);
    return watched.some((command) => mayHaveWoken(endNs[command]!, calls.endNs(before), resumedNs));
  }
}
