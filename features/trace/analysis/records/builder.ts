import type { TraceHeader, RecordedTrace } from '~/core/session/trace/header';
import { STILL_RUNNING } from '~/core/session/trace/tables';
import { TableWriter } from './table-writer';
import { CaptureNotes } from './capture-notes';
import type { CapturedRecords } from './captured';
import { decodeChunk, type RingStatus } from './chunk';
import type { Room } from '~/core/session/trace/costs';
import { STOP_REASONS } from './format';
import { StreamDecoder, type DecoderState } from './stream-decoder';

export interface BuilderOptions {
  /** Once the trace is a little larger than this, no more rows are added, and later calls count as dropped. */
  room?: Room;
  /** This is set if the trace is a window of a program that runs on. */
  window?: TraceHeader['window'];
}

/** A recording that was cut at its room may have run a little past it. */
const ROOM_MARGIN = 1.05;

/** Turns the chunks of a ring into a trace. Any bytes at all may be pushed: what cannot be read counts as damage. */
export class TraceBuilder {
  private readonly shared: DecoderState;
  private readonly decoders = new Map<number, StreamDecoder>();
  private status: RingStatus | null = null;
  private readonly room: Room;
  private readonly window: TraceHeader['window'];

  /** `originNs` is the host's monotonic clock at the program's start, or when the window opened. */
  constructor(
    private readonly originNs: bigint,
    { room, window = null }: BuilderOptions = {},
  ) {
    const { memoryBytes = Infinity, savedBytes = Infinity } = room ?? {};
    this.room = { memoryBytes: memoryBytes * ROOM_MARGIN, savedBytes: savedBytes * ROOM_MARGIN };
    this.window = window;
    this.shared = {
      calls: new TableWriter(this.room),
      capture: new CaptureNotes(),
      isWindow: window !== null,
      processes: new Map(),
      origin: { low: Number(BigInt.asUintN(32, originNs)), high: Number(originNs >> 32n) },
      lastNs: 0,
      damaged: 0,
      dropped: 0,
      cost: { samples: 0, sampledNs: 0, otherNs: 0 },
    };
  }

  /** Whether it has stopped adding rows. */
  get overflowed(): boolean {
    return this.shared.calls.overflow !== null;
  }

  push(chunk: Uint8Array): void {
    const decoded = decodeChunk(chunk);
    if (!decoded) return void this.shared.damaged++;
    this.status = decoded.status;
    for (const { stream, firstWord, more, bytes } of decoded.pieces) {
      const decoder = this.decoders.get(stream) ?? new StreamDecoder(this.shared);
      this.decoders.set(stream, decoder);
      decoder.behind = more;
      if (decoder.records.broken || !decoder.records.append(firstWord, bytes)) decoder.breakOff();
      else decoder.run(-Infinity);
    }
    this.merge(this.readNs);
    const decoders = [...this.decoders.values()];
    // Records pile up while they wait for a stream that never catches up.
    const unreadBytes = decoders.reduce((sum, { records }) => sum + records.unreadBytes, 0);
    if (unreadBytes > this.room.memoryBytes / 2) this.shared.calls.overflow ??= 'memory';
    // Calls that are only counted need no order.
    if (this.overflowed) for (const decoder of decoders) decoder.run(Infinity);
  }

  /** The trace so far. Calls under way show as never returned. Its columns are shared, and change with a push. */
  snapshot(): RecordedTrace {
    return this.recorded(false);
  }

  finish(): RecordedTrace {
    const cutOff = [...this.decoders.values()].filter(({ behind }) => behind);
    for (const decoder of cutOff) decoder.behind = false;
    this.merge(Number.MAX_VALUE);
    for (const decoder of this.decoders.values()) if (!decoder.records.isEmpty) decoder.breakOff();
    for (const decoder of cutOff) decoder.breakOff();
    return this.recorded(true);
  }

  /** What was captured, once the trace is finished. It is null if the tracer began no stretch. */
  captured(): CapturedRecords | null {
    const records = this.shared.capture.joined(this.recorded(true));
    return records.limitBytes > 0 ? records : null;
  }

  private get readNs(): number {
    return this.status ? Number(this.status.readNs - this.originNs) : 0;
  }

  /** Decodes all streams in the order of time, for as long as no record that is still to come can be earlier. */
  private merge(untilNs: number): void {
    const all = [...this.decoders.values()];
    const isAwaited = ({ nextNs, behind, records }: StreamDecoder): boolean =>
      nextNs === Infinity && behind && !records.broken;
    if (all.some(isAwaited)) return;
    // The next to run is the last.
    const waiting = all.filter(({ nextNs }) => nextNs <= untilNs).sort((a, b) => b.nextNs - a.nextNs);
    for (let decoder = waiting.pop(); decoder; decoder = waiting.pop()) {
      decoder.run(waiting.length > 0 ? (waiting[waiting.length - 1] as StreamDecoder).nextNs : untilNs);
      if (isAwaited(decoder)) return;
      if (decoder.nextNs > untilNs) continue;
      let at = waiting.length;
      for (; at > 0 && (waiting[at - 1] as StreamDecoder).nextNs < decoder.nextNs; at--)
        waiting[at] = waiting[at - 1] as StreamDecoder;
      waiting[at] = decoder;
    }
  }

  private recorded(finished: boolean): RecordedTrace {
    const { calls, cost, lastNs, dropped } = this.shared;
    const { status } = this;
    const { facts, tables } = calls.view();
    const open = [...this.decoders.values()].flatMap(({ openCalls, abandonedCalls }) => [
      ...openCalls,
      ...abandonedCalls,
    ]);
    const stoppedBy = calls.overflow ?? STOP_REASONS[status?.stop ?? 0] ?? null;
    const { window } = this;
    const damaged = this.shared.damaged + (status?.unreadable ?? 0);
    // While a stream is behind, or once it is damaged, its open call may well have returned.
    const isCurrent = damaged === 0 && !stoppedBy && ![...this.decoders.values()].some(({ behind }) => behind);
    const endNs = open.length > 0 && isCurrent ? Math.max(lastNs, this.readNs) : lastNs;
    for (const call of open) tables.calls.durationNs[call] = endNs - (tables.calls.startNs[call] as number);
    if (window || stoppedBy) for (const call of open) tables.calls.status[call] = STILL_RUNNING;

    const { count } = calls.table;
    const totalNs = cost.otherNs + (cost.samples > 0 ? (count * cost.sampledNs) / cost.samples : 0);
    const allDropped = dropped + (status?.dropped ?? 0);
    const reachesEnd = window ? allDropped === 0 : !status?.running;
    const disturbed = this.shared.capture.disturbed(endNs);
    const header = {
      ...facts,
      complete: finished && reachesEnd && stoppedBy === null && damaged === 0,
      dropped: allDropped,
      stoppedBy,
      untraced: [],
      window,
      damaged,
      loaded: { programs: status?.programs ?? 0, libraries: status?.libraries ?? 0 },
      endNs,
      ...(disturbed.length > 0 && { disturbed }),
      overhead: { perCallNs: count > 0 ? totalNs / count : 0, totalNs },
    };
    return { header, tables };
  }
}
