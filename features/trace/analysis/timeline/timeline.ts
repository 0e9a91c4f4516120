// An index over one trace, which answers all that the window asks of its timeline.
import type { Session } from '~/core/session/schema';
import type { Row } from '~/core/session/tables';
import { objectFacts } from '~/core/session/trace/facts';
import { NONE, STILL_RUNNING } from '~/core/session/trace/tables';
import type { Trace, TraceData } from '~/core/session/trace';
import { commandOf } from '../calls';
import { isEnqueue, isWait } from '../meanings';
import { siteOf } from '../sites';
import { lineText } from '../sites/wording';
import { outsideNames } from '../wording';
import { firstWhere } from '../numbers';
import { callBits, CallSet, type CallBits } from './call-set';
import type { TrackSeries } from '~/core/tracks';
import { mainSeries } from '~/features/board/analysis/select';
import { counterOf, counterSlice } from './counters';
import { flaggedBeside, frameGuide, type FrameGuide } from './frame-guide';
import { Lanes, type LaneIndex } from './lanes';
import type {
  Target,
  Found,
  Item,
  Located,
  Outline,
  Pause,
  SearchRequest,
  Slice,
  SliceRequest,
  LaneGroup,
  TimeRange,
} from './model';
import { endOf } from './packing';
import { withQuietJoined } from './quiet-threads';
import { findCalls } from './search';
import { TraceSource } from './source';

/** The kinds of lane, in the order of their numbers. */
const KINDS: Item['kind'][] = ['frame', 'range', 'call', 'command'];
/** A pause has room for a label from so many columns on. */
const PAUSE_COLUMNS = 48;
/** A thread that is in calls for less than this share of a trace has next to nothing to show. */
const QUIET_SHARE = 0.01;

/** All that takes a pass over the calls. It is plain data, so that another thread can build it. */
export interface TimelineIndex extends Record<Item['kind'], LaneIndex> {
  failed: CallBits;
  enqueued: number;
  untimed: Outline['untimed'];
  /** By the trace's threads. */
  isQuiet: boolean[];
  guide: FrameGuide | null;
}

function workOf(source: TraceSource, first: number): TimeRange {
  const { calls, commands } = source.data;
  if (first < 0) return { fromNs: 0, toNs: source.trace.endNs };
  let last = calls.api.length - 1;
  while (!isEnqueue(source.role(last)) && !isWait(source.role(last))) last--;
  const toNs = Math.max(calls.startNs[last]! + calls.durationNs[last]!, commands.endNs.at(-1) || 0);
  return { fromNs: calls.startNs[first]!, toNs };
}

function enqueuesIn(source: TraceSource): Pick<TimelineIndex, 'enqueued' | 'untimed' | 'isQuiet'> {
  const { calls, commands } = source.data;
  let [enqueued, row, firstUntimed, lastTimed] = [0, 0, NONE, NONE];
  const inCallsNs = new Float64Array(source.trace.threads.length);
  const enqueues = new Uint8Array(inCallsNs.length);
  for (let call = 0; call < calls.api.length; call++) {
    inCallsNs[calls.thread[call]!]! += calls.durationNs[call]!;
    if (source.queueOf(call) === NONE) continue;
    enqueues[calls.thread[call]!] = 1;
    enqueued++;
    while (row < commands.call.length && commands.call[row]! < call) row++;
    if (commands.call[row] === call && commands.fault[row] === 0) lastTimed = call;
    else if (firstUntimed === NONE) firstUntimed = call;
  }
  const untimed = { fromNs: calls.startNs[firstUntimed]!, isTail: firstUntimed > lastTimed };
  const isQuiet = Array.from(inCallsNs, (ns, at) => !enqueues[at] && ns < QUIET_SHARE * source.trace.endNs);
  return { enqueued, untimed: firstUntimed === NONE ? null : untimed, isQuiet };
}

export class Timeline {
  readonly index: TimelineIndex;
  readonly source: TraceSource;
  readonly outline: Outline;
  readonly lanes: Record<Item['kind'], Lanes>;
  /** The main thread's top lane, numbered among the lanes of calls. */
  readonly mainLane: number;
  private readonly counters: TrackSeries[];
  private readonly failed: CallSet;
  private lastSearch: { text: string; calls: CallSet } | null = null;

  constructor(
    trace: Trace,
    data: TraceData,
    { settings, board }: Pick<Session, 'settings' | 'board'>,
    clocks: readonly Row<'clocks'>[],
    built?: TimelineIndex,
  ) {
    const source = (this.source = new TraceSource(trace, data));
    const { startNs, status } = data.calls;
    const guide = built ? built.guide : frameGuide(data.frames, trace.frames, settings.budgetNs);
    const frame = new Lanes(source.frameSpans(guide?.flagged ?? [], built?.frame.tones), built?.frame);
    const call = new Lanes(source.callSpans(built?.call.tones), built?.call);
    const command = new Lanes(source.commandSpans(built?.command.tones), built?.command);
    const range = new Lanes(source.rangeSpans(built?.range.tones), built?.range);
    this.lanes = { frame, range, call, command };
    this.index = built ?? {
      frame: frame.index,
      range: range.index,
      call: call.index,
      command: command.index,
      failed: callBits(status.length, (row) => status[row] !== 0 && status[row] !== STILL_RUNNING),
      ...enqueuesIn(source),
      guide,
    };
    const firstCommand = data.calls.api.findIndex((api) => isEnqueue(source.roles[api]!));
    const mainThread =
      trace.frames.thread >= 0 ? trace.frames.thread : (data.calls.thread[Math.max(0, firstCommand)] ?? 0);
    this.mainLane = call.firstLaneIn(mainThread);
    this.counters = mainSeries(board, clocks);
    this.failed = new CallSet(startNs, this.index.failed);
    const { frames } = data;
    this.outline = {
      endNs: trace.endNs,
      frames: guide?.outline ?? null,
      work: workOf(source, firstCommand),
      mainThread,
      loop: this.lanes.frame.count > 0 ? { fromNs: frames.startNs[0]!, toNs: frames.endNs.at(-1)! } : null,
      outside: outsideNames(trace),
      laneGroups: withQuietJoined(
        KINDS.flatMap((kind) => this.laneGroupsOf(kind)).filter(({ lanes }) => lanes > 0),
        mainThread,
      ),
      counters: this.counters.map(counterOf),
      untimed: this.index.untimed,
      commands: { enqueued: this.index.enqueued, shown: this.lanes.command.spanCount },
    };
  }

  slice(request: SliceRequest): Slice {
    return {
      lanes: request.lanes.map((lane) => {
        const [kind, own] = this.split(lane);
        return this.lanes[kind].slice(own, request);
      }),
      counters: request.counters.flatMap((counter) =>
        this.counters[counter] ? counterSlice(this.counters[counter], request) : [],
      ),
      pauses: { lane: this.firstLane('call') + this.mainLane, list: this.pausesIn(request) },
      failed: this.failed.marks(request),
      found: this.found(request.search)?.marks(request) ?? new Uint8Array(request.columns),
    };
  }

  /** The next or previous call that is found, going round at either end. */
  search({ text, from, step }: SearchRequest): Found {
    const calls = this.found(text);
    if (!calls?.size) return { count: 0, match: null };
    const { startNs } = this.source.data.calls;
    const first =
      'call' in from
        ? from.call + step
        : firstWhere(startNs.length, (call) => startNs[call]! >= from.timeNs) + Math.min(step, 0);
    let call = calls.seek(first, step);
    if (call < 0) call = calls.seek(step > 0 ? 0 : startNs.length - 1, step);
    return { count: calls.size, match: { call, position: calls.rank(call) } };
  }

  /** Says whether `slice` and `search` would have to go through the calls for this text. */
  mustSearch(text: string): boolean {
    return text.trim() !== '' && this.lastSearch?.text !== text;
  }

  /** Takes what `findCalls` gives for a text. */
  remember(text: string, found: CallBits): void {
    this.lastSearch = { text, calls: new CallSet(this.source.data.calls.startNs, found) };
  }

  /** Finds the item that a target points at, or null if there is nothing there. */
  resolve(target: Target): Item | null {
    if ('flaggedFromNs' in target) {
      const { guide } = this.index;
      return (
        guide && this.itemAt('frame', flaggedBeside(guide, this.source.data.frames, target.flaggedFromNs, target.step))
      );
    }
    if ('lane' in target) {
      const [kind, own] = this.split(target.lane);
      const row = this.lanes[kind].rowAt(own, target.timeNs, target.reachNs);
      // The call that ends a pause tells how it was spent.
      const isPause = row < 0 && kind === 'call' && own === this.mainLane;
      return this.itemAt(kind, isPause ? (this.lanes.call.gapAt(own, target.timeNs)?.next ?? NONE) : row);
    }
    const { item, step } = target;
    if (!this.locate(item)) return null;
    return step ? this.itemAt(item.kind, this.lanes[item.kind].beside(this.rowOf(item), step)) : item;
  }

  /** Gives null for what the timeline does not show, such as a command that was not timed. */
  locate(item: Item): Located | null {
    const lanes = this.lanes[item.kind];
    const { startNs, label } = lanes.spans;
    const row = this.rowOf(item);
    const own = row >= 0 && row < startNs.length ? lanes.laneOf(row) : NONE;
    if (own === NONE) return null;
    return {
      item,
      title: label(row),
      place: { lane: this.firstLane(item.kind) + own, fromNs: startNs[row]!, toNs: endOf(lanes.spans, row) },
    };
  }

  /** An item's row among the spans of its kind. */
  rowOf({ kind, row }: Item): number {
    return kind === 'command' ? commandOf(this.source.data, row) : row;
  }

  private pausesIn({ fromNs, nsPerColumn, columns }: SliceRequest): Pause[] {
    const pauses: Pause[] = [];
    for (let column = 0; column < columns; column += PAUSE_COLUMNS) {
      const gap = this.lanes.call.gapAt(this.mainLane, fromNs + column * nsPerColumn);
      if (!gap || gap.toNs - gap.fromNs < PAUSE_COLUMNS * nsPerColumn || gap.fromNs === pauses.at(-1)?.fromNs) continue;
      const site = siteOf(this.source.data, gap.next);
      pauses.push({ fromNs: gap.fromNs, toNs: gap.toNs, line: site && site.line !== null ? lineText(site) : null });
    }
    return pauses;
  }

  private itemAt(kind: Item['kind'], row: number): Item | null {
    return row < 0 ? null : { kind, row: kind === 'command' ? this.source.data.commands.call[row]! : row };
  }

  private firstLane(kind: Item['kind']): number {
    return KINDS.slice(0, KINDS.indexOf(kind)).reduce((sum, above) => sum + this.lanes[above].count, 0);
  }

  private split(lane: number): [kind: Item['kind'], own: number] {
    const kind = KINDS.find((each) => lane < this.firstLane(each) + this.lanes[each].count) ?? 'call';
    return [kind, lane - this.firstLane(kind)];
  }

  private found(text: string): CallSet | null {
    if (text.trim() === '') return null;
    if (this.mustSearch(text)) this.remember(text, findCalls(this.source, text));
    return this.lastSearch!.calls;
  }

  private laneGroupsOf(kind: Item['kind']): LaneGroup[] {
    const { source } = this;
    const { threads, processes, devices } = source.trace;
    const lanes = this.lanes[kind];
    switch (kind) {
      case 'frame':
        return [{ id: 'frames', kind: 'frames', name: 'Frames', detail: '', lanes: lanes.count }];
      case 'range':
        return threads.map(({ tid }, at) => ({
          id: `ranges ${at}`,
          kind: 'ranges',
          thread: at,
          name: 'Named ranges',
          detail: `thread ${tid}`,
          lanes: lanes.lanesIn(at),
        }));
      case 'call':
        return threads.map(({ tid, process, name }, at) => {
          const owner = processes.length > 1 ? `, process ${processes[process]?.pid}` : '';
          return {
            id: `thread ${at}`,
            kind: 'thread',
            thread: at,
            name: `Thread ${tid}`,
            detail: name + owner,
            isQuiet: this.index.isQuiet[at],
            lanes: lanes.lanesIn(at),
          };
        });
      case 'command':
        return source.queues.map((queue, at) => {
          const detail = devices[objectFacts(source.data, queue).device ?? NONE]?.name ?? '';
          return { id: `queue ${at}`, kind: 'queue', name: source.queueName(queue), detail, lanes: lanes.lanesIn(at) };
        });
    }
  }
}
