// The host's own time between a frame's steps, and its waits outside OpenCL. The tracer disturbs the frames that it
// captures, so both are taken from ordinary frames that make the same calls, where there are any.
import { NONE } from '~/core/session/trace/tables';
import { tracerNs } from '~/features/advice/analysis/program-frame';
import type { Calls } from '~/features/trace/analysis/calls';
import { gapRowOf } from '~/features/trace/analysis/host/gaps';
import { Role } from '~/features/trace/analysis/meanings';
import { sane, shareOf } from '~/features/trace/analysis/numbers';
import type { CapturedCall } from '~/features/trace/analysis/records/captured';
import { mayHaveWoken } from '~/features/trace/analysis/split/callback-waits';
import { Schedule } from '~/features/trace/analysis/split/schedule';
import { WorkSizes } from '~/features/trace/analysis/work-sizes';
import { actionOf, isCommand } from './actions';
import type { Frames, FrameSpan } from './frames';

/** What a thread did before a step, or before its frame's end. */
interface Pause {
  /** The call that ends it, or NONE at the frame's end. */
  call: number;
  ns: number;
  /** The commands whose state it asked for, and whether it asked for one of them again and again. */
  polled: number[];
  spins: boolean;
  /** The part of `ns` from its first poll to its last, and the part before that. */
  pollingNs: number;
  beforePollsNs: number;
  /** The commands for which it had set a callback by then, the latest first, and the one whose callback it slept for. */
  watched: number[];
  waker: number;
}

/** The host works for `beforeNs`, waits for the commands that these calls enqueued, and works for `afterNs`. */
export interface HostGap {
  beforeNs: number;
  waitsFor: number[];
  afterNs: number;
}

/** A thread's neighbouring call is looked for among so many. */
const MOST_SEARCHED = 2 ** 16;
const MOST_WATCHED = 16;

const totalNs = (pauses: Pause[]): number => pauses.reduce((sum, { ns }) => sum + ns, 0);

function neighbour({ tables, count }: Calls, thread: number, from: number, direction: 1 | -1): number {
  for (let call = from, left = MOST_SEARCHED; call >= 0 && call < count && left > 0; call += direction, left--) {
    if (tables.calls.thread[call] === thread) return call;
  }
  return NONE;
}

export class HostTime {
  private readonly calls: Calls;
  /** The tracer works this long around every call, in ordinary frames too. It is 0 where the trace cannot tell. */
  private readonly perCallNs: number;
  private schedule: Schedule | undefined;
  private readonly ordinaryPauses = new Map<number, Pause[][]>();

  constructor(
    private readonly frames: Frames,
    private readonly ordinary: readonly FrameSpan[],
    private readonly captured: ReadonlyMap<number, CapturedCall> = new Map(),
  ) {
    this.calls = frames.calls;
    this.perCallNs = tracerNs(frames.trace) > 0 ? frames.trace.overhead.perCallNs : 0;
  }

  /** Gives the gap before each of a thread's calls that do something, and under NONE the gap at the frame's end. */
  gapsOf(span: FrameSpan, thread: number): Map<number, HostGap> {
    const own = this.pausesOf(span, thread);
    const { api } = this.calls.tables.calls;
    if (!this.ordinaryPauses.has(thread)) {
      this.ordinaryPauses.set(
        thread,
        this.ordinary.map((each) => this.pausesOf(each, thread)),
      );
    }
    const like = this.ordinaryPauses
      .get(thread)!
      .filter(
        (pauses) => pauses.length === own.length && pauses.every(({ call }, at) => api[call] === api[own[at]!.call]),
      )
      .sort((a, b) => totalNs(a) - totalNs(b));
    const middle = like.slice(like.length >> 2, like.length - (like.length >> 2));
    return new Map(
      own.map((pause, at) => [
        pause.call,
        this.gapOf(
          pause,
          middle.map((pauses) => pauses[at]!),
        ),
      ]),
    );
  }

  /** A command that the tracer has waited for is done at the first poll, so only other frames show a spin. */
  private gapOf(own: Pause, others: Pause[]): HostGap {
    const like = others.length > 0 ? others : [own];
    const mean = (value: (pause: Pause) => number): number =>
      like.reduce((sum, each) => sum + value(each), 0) / like.length;
    const ns = mean((pause) => pause.ns);
    if (own.polled.length > 0 && (others.length === 0 || mean((pause) => Number(pause.spins)) >= 0.5)) {
      const beforeNs = mean((pause) => pause.beforePollsNs);
      return { beforeNs, waitsFor: own.polled, afterNs: Math.max(ns - beforeNs - mean((pause) => pause.pollingNs), 0) };
    }
    const woken = like.filter(({ waker }) => waker !== NONE);
    const waker = 2 * woken.length >= like.length ? own.watched[woken[0]!.waker] : undefined;
    return { beforeNs: 0, waitsFor: waker === undefined ? [] : [waker], afterNs: ns };
  }

  /** The time between two calls of a thread, less pacing, the tracer's work and what other programs took. */
  private ownNs(before: number, call: number, isIdle: boolean): number {
    const { calls, captured } = this;
    const { gaps } = calls.tables;
    const { pacingNs, hostNs, helpedNs: everHelpedNs } = this.frames.trace.frames;
    const row = gapRowOf(calls.tables, call);
    // Where a clock sets the pace, even a sleep during which other threads worked is pacing.
    const sleptNs = sane(gaps.sleepingNs[row]) + (isIdle || everHelpedNs === 0 ? sane(gaps.helpedNs[row]) : 0);
    const takenNs = gaps.crowdedByOwn[row] ? 0 : sane(gaps.descheduledNs[row]);
    const tracingNs = this.perCallNs + (captured.get(before)?.ownAfterNs ?? 0) + (captured.get(call)?.ownBeforeNs ?? 0);
    const ns = calls.startNs(call) - calls.endNs(before);
    return Math.max(ns - takenNs - tracingNs - sleptNs * (isIdle ? 1 : shareOf(pacingNs, hostNs?.sleeping ?? 0)), 0);
  }

  /** The place in `watched` of the command whose end woke the thread between two calls, or NONE. */
  private wakerOf(watched: number[], before: number, call: number): number {
    if (watched.length === 0) return NONE;
    const { calls, frames } = this;
    const { endNs } = (this.schedule ??= new Schedule(calls, new WorkSizes(calls, frames.kernels)));
    const row = gapRowOf(calls.tables, call);
    const slept =
      !calls.header.scheduling || sane(calls.tables.gaps.sleepingNs[row]) + sane(calls.tables.gaps.helpedNs[row]) > 0;
    return slept
      ? watched.findIndex((command) => mayHaveWoken(endNs[command]!, calls.endNs(before), calls.startNs(call)))
      : NONE;
  }

  private watchedBefore({ number, from }: FrameSpan, thread: number): number[] {
    const { calls, frames } = this;
    const watched: number[] = [];
    for (let call = number > 1 ? frames.span(number - 1).from : from; call < from; call++) {
      const isWatch = calls.tables.calls.thread[call] === thread && calls.meaning(call).operation === 'set-callback';
      if (isWatch) watched.unshift(...calls.events(call));
    }
    return watched.slice(0, MOST_WATCHED);
  }

  private pausesOf(span: FrameSpan, thread: number): Pause[] {
    const { calls, frames } = this;
    const hasLoop = frames.loop.how !== 'none';
    const own = [];
    for (let call = span.from; call < span.to; call++) if (calls.tables.calls.thread[call] === thread) own.push(call);
    // Another thread sleeps until it is handed work, which the order of the steps stands for.
    const isIdle = thread !== frames.thread;
    // A driver's thread, on which callbacks run, spends the time between them on the driver's work.
    const isDrivers = isIdle && !frames.loop.threads.includes(thread) && !own.some((call) => isCommand(calls, call));
    let watched = this.watchedBefore(span, thread);
    const newPause = (): Pause => ({
      ...{ call: NONE, ns: 0, polled: [], spins: false, pollingNs: 0, beforePollsNs: 0, watched, waker: NONE },
    });
    const pauses = [newPause()];
    let before = neighbour(calls, thread, span.from - 1, -1);
    /** Adds the part of the time between `before` and a call that lies in the frame. An edge leaves the call the later part. */
    const pass = (call: number, pause: Pause): void => {
      if (before === NONE || call === NONE || isDrivers) return;
      const waker = this.wakerOf(watched, before, call);
      if (waker !== NONE) return void (calls.endNs(before) >= span.startNs && Object.assign(pause, { waker, watched }));
      const ns = this.ownNs(before, call, isIdle);
      const since = (edgeNs: number): number => Math.min(ns, Math.max(calls.startNs(call) - edgeNs, 0));
      pause.ns += since(span.startNs) - since(span.endNs);
    };
    for (const call of own) {
      const [pause, action] = [pauses.at(-1)!, actionOf(calls, call)];
      pass(call, pause);
      if (before === NONE || calls.endNs(call) >= calls.endNs(before)) before = call;
      if (action === 'poll') this.addPoll(pause, call);
      else if (action) Object.assign(pause, { call, ...(pause.waker === NONE && { watched }) });
      if (action && action !== 'poll') pauses.push(newPause());
      // A replay sets the arguments within the gap, so their time is part of it. A run with no loop builds its programs only once.
      else if (!isDrivers && (hasLoop || calls.roles[call] !== Role.build)) {
        if (action !== 'poll') pause.ns += calls.durationNs(call);
      }
      if (calls.meaning(call).operation === 'set-callback')
        watched = [...calls.events(call), ...watched].slice(0, MOST_WATCHED);
    }
    pass(neighbour(calls, thread, span.to, 1), pauses.at(-1)!);
    if (!hasLoop) pauses[0]!.ns = pauses.at(-1)!.ns = 0;
    return pauses;
  }

  private addPoll(pause: Pause, call: number): void {
    const [command = NONE] = this.calls.events(call);
    if (pause.polled.length === 0) pause.beforePollsNs = pause.ns;
    pause.pollingNs = pause.ns - pause.beforePollsNs;
    if (pause.polled.includes(command)) pause.spins = true;
    else pause.polled.push(command);
  }
}
