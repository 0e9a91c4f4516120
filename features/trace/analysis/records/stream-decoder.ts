import { NONE } from '~/core/session/trace/tables';
import { sane } from '../numbers';
import { Slot } from './arguments';
import type { CaptureNotes } from './capture-notes';
import type { TableWriter, Thread } from './table-writer';
import { Fields } from './fields';
import type { GapReading } from './gap-writer';
import { DELAY_WORDS, GAP_WORDS, MAX_RECORD_WORDS, RECORD, SLOTS, TAG } from './format';
import { isSoundMark } from './marks';
import { Process } from './process';
import { StreamStacks } from './stacks';
import { RecordStream } from './stream';

/** The decoders of all streams share this state. */
export interface DecoderState {
  calls: TableWriter;
  capture: CaptureNotes;
  /** The processes, by the number that the tracer gave each. */
  processes: Map<number, Process>;
  /** The host's monotonic clock at the program's start, in halves. */
  origin: { low: number; high: number };
  /** The time of the last record that was decoded. */
  lastNs: number;
  /** A window may open while a call is under way. */
  isWindow: boolean;
  damaged: number;
  /** Calls for which the tables had no room. */
  dropped: number;
  cost: { samples: number; sampledNs: number; otherNs: number };
}

const STAMPS_WORDS = 6;
/** A gap is read again if its thread lost its core in the first reading. */
const MOST_GAP_READINGS = 2;
const UNUSED_WHEN_FULL: number[] = [RECORD.ARGUMENTS, RECORD.PROCESS, RECORD.THREAD, RECORD.EARLIER];

/** A blocking command leaves its queue empty, and an unmap gives a CPU device nothing to do. */
function keepsDeviceBusy({ entry, given }: Slot, { isCpuDeviceBusy }: Process): boolean {
  if (entry?.action !== 'COMMAND' && entry?.action !== 'MAP') return isCpuDeviceBusy;
  return !(given.has(TAG.BLOCKING) && given.low(TAG.BLOCKING));
}

/** Decodes one stream. Records with a time are taken in order of time among all streams; the others take effect at once. */
export class StreamDecoder {
  readonly records = new RecordStream();
  /** More of this stream has been recorded than has arrived. */
  behind = false;
  /** The time by which the next record is ordered among all streams, or Infinity if none has arrived. */
  nextNs = Infinity;
  /** The rows of the calls under way, outermost first. */
  readonly openCalls: number[] = [];
  /** The calls under way for which there was no room. They lie inside the others. */
  private droppedOpen = 0;
  private readonly openSlots: Slot[] = [];
  private readonly slots: (Slot | undefined)[] = [];
  private readonly results = new Fields();
  private hasResults = false;
  /** The readings of the gap before the next call. */
  private readonly gaps: GapReading[] = [];
  private process: Process | null = null;
  private thread: Thread | null = null;
  /** Calls whose end the trace will never hold. */
  readonly abandonedCalls: number[] = [];
  private clockNs: number;
  private readonly stacks: StreamStacks;
  /** The row of `stacks` for the calls of each slot. */
  private readonly sites = new Int32Array(SLOTS).fill(NONE);

  constructor(private readonly shared: DecoderState) {
    this.clockNs = this.sinceOrigin(0, 0);
    this.stacks = new StreamStacks(shared.calls.stacks);
  }

  breakOff(): void {
    if (!this.records.broken) this.shared.damaged++;
    this.records.abandon();
    this.nextNs = Infinity;
  }

  /** Decodes the records whose time is no later than `until`, and finds the next one's. */
  run(until: number): void {
    const { records } = this;
    for (this.nextNs = Infinity; records.isReady(); records.skip()) {
      const { type } = records;
      let sound: boolean;
      if (
        type === RECORD.ENTER ||
        type === RECORD.LEAVE ||
        (type === RECORD.STAMPS && records.large === STAMPS_WORDS)
      ) {
        const atNs = type === RECORD.STAMPS ? this.timeAt(4) : this.clockNs + records.large;
        // On a coarse clock, what makes a handle goes before what uses it in the same tick.
        const nextNs = type === RECORD.LEAVE ? atNs : atNs + 0.5;
        if (nextNs > until) return void (this.nextNs = nextNs);
        sound = type === RECORD.ENTER ? this.enter(atNs) : type === RECORD.LEAVE ? this.leave(atNs) : this.stamps(atNs);
      } else if (type === RECORD.MARK && isSoundMark(records)) {
        if (this.timeAt(2) > until) return void (this.nextNs = this.timeAt(2));
        sound = this.mark(this.timeAt(2));
      } else {
        sound = this.take(type);
      }
      if (!sound) return this.breakOff();
    }
  }

  private sinceOrigin(low: number, high: number): number {
    return (high - this.shared.origin.high) * 2 ** 32 + (low - this.shared.origin.low);
  }

  private timeAt(half: number): number {
    return this.sinceOrigin(this.records.half(half), this.records.half(half + 1));
  }

  /** A record may be committed a moment after its time, by when later ones have been decoded. */
  private inOrder(atNs: number): number {
    return (this.shared.lastNs = Math.max(this.shared.lastNs, atNs));
  }

  private enter(atNs: number): boolean {
    const { records, thread, shared } = this;
    const { calls } = shared;
    this.clockNs = atNs;
    if (!calls.hasRoom()) {
      shared.dropped++;
      this.droppedOpen++;
      return true;
    }
    const slot = this.slots[records.slot];
    if (!thread || !slot?.entry) return false;
    this.openCalls.push(
      calls.enter(thread, slot.entry, slot, records.small, this.inOrder(atNs), this.sites[records.slot]!),
    );
    this.openSlots.push(slot);
    while (this.gaps.length > 0)
      calls.gaps.addGap(this.openCalls.at(-1)!, this.gaps.pop()!, thread.process.isCpuDeviceBusy);
    if (slot.entry.action === 'WAIT') thread.process.isCpuDeviceBusy = false;
    else if (slot.device?.device.type === 'cpu') thread.process.isCpuDeviceBusy = keepsDeviceBusy(slot, thread.process);
    return true;
  }

  private leave(atNs: number): boolean {
    const { hasResults } = this;
    this.hasResults = false;
    this.clockNs = atNs;
    if (this.droppedOpen > 0) {
      this.droppedOpen--;
      return true;
    }
    const call = this.openCalls.pop();
    const slot = this.openSlots.pop();
    if (call === undefined || !slot?.entry || !this.process) return this.shared.isWindow;
    const { calls } = this.shared;
    // A wait that returns long after the tables filled up must not stretch the trace over calls that it lacks.
    if (calls.overflow && atNs > this.shared.lastNs) {
      this.abandonedCalls.push(call);
      return true;
    }
    calls.leave(call, this.records.small, atNs);
    if (hasResults) calls.addResults(this.process, slot.entry, call, slot.given, this.results, atNs);
    this.inOrder(atNs);
    return true;
  }

  private stamps(seenNs: number): boolean {
    const { records, process } = this;
    if (!process) return this.shared.calls.overflow !== null;
    const view = new BigUint64Array(records.halves.buffer, records.at * 4 + 24, 4);
    const stamp = (index: number): bigint | null => (records.slot & (1 << index) ? (view[index] as bigint) : null);
    const stamps = { queued: stamp(0), submit: stamp(1), start: stamp(2), end: stamp(3) };
    if (!this.shared.calls.overflow) this.inOrder(seenNs);
    this.shared.calls.addStamps(process, records.half(2) + records.half(3) * 2 ** 32, stamps, seenNs);
    return true;
  }

  private mark(atNs: number): boolean {
    const { calls } = this.shared;
    if (!calls.hasRoom()) return true;
    if (this.thread) calls.addMark(this.thread, this.records, this.inOrder(atNs));
    return this.thread !== null;
  }

  private take(type: number): boolean {
    const { records } = this;
    const { cost, calls } = this.shared;
    if (calls.overflow && UNUSED_WHEN_FULL.includes(type)) return records.large <= MAX_RECORD_WORDS;
    switch (type) {
      case RECORD.COST:
        if (calls.overflow) return true;
        if (records.slot) cost.samples++;
        cost[records.slot ? 'sampledNs' : 'otherNs'] += records.large;
        return true;
      case RECORD.CLOCK:
        if (records.large === 1) this.clockNs = this.timeAt(2);
        return records.large === 1;
      case RECORD.SCHEDULING:
        calls.gaps.addQuality(records.slot);
        return records.large === 0;
      case RECORD.GAP:
        return this.takeGap();
      case RECORD.DELAY:
        return this.takeDelay();
      case RECORD.ARGUMENTS:
        return this.takeArguments();
      case RECORD.RESULTS:
        return (this.hasResults = this.records.load(this.results));
      case RECORD.SITE:
        this.sites[records.slot] = this.stacks.rowOf(records.small);
        return records.large === 0;
      case RECORD.MODULE:
      case RECORD.STACK:
        return calls.hasRoom() ? this.stacks.take(records) : records.large <= MAX_RECORD_WORDS;
      case RECORD.CAPTURE:
        return this.shared.capture.takeNote(records, this.droppedOpen ? NONE : this.openCalls.at(-1), this.timeAt(4));
      case RECORD.BULK:
        return this.shared.capture.takeBulk(records);
      case RECORD.PROCESS:
        return this.takeProcess();
      case RECORD.THREAD:
        return this.takeThread();
      case RECORD.EARLIER:
        return this.takeEarlier();
      default:
        return false;
    }
  }

  private takeGap(): boolean {
    const { records, gaps } = this;
    if (records.large !== GAP_WORDS) return false;
    if (this.shared.calls.overflow || gaps.length === MOST_GAP_READINGS) return true;
    const time = (index: number): number => sane(records.number(index));
    gaps.push({
      ...{ gapNs: time(0), offNs: records.number(1), earlierGapsNs: time(4), tracerNs: time(5) },
      ...{ sleeps: records.slot, preemptions: Math.max(0, records.small) },
      ...{ othersNs: time(3), othersPreemptions: records.half(6), othersSleeps: records.half(7) },
    });
    return true;
  }

  private takeDelay(): boolean {
    const { records, shared } = this;
    if (records.large !== DELAY_WORDS) return false;
    const call = this.openCalls.at(-1);
    if (call !== undefined && !shared.calls.overflow)
      shared.calls.gaps.addDelay(call, records.slot !== 0, sane(records.number(0)), sane(records.number(1)));
    return true;
  }

  private takeArguments(): boolean {
    const { records } = this;
    // A call that is under way still needs its own slot.
    const slot = (this.slots[records.slot] = (this.openCalls.length === 0 && this.slots[records.slot]) || new Slot());
    slot.entry = this.process?.entryPoints[records.small];
    slot.epoch = slot.api = NONE;
    slot.text = null;
    return slot.entry !== undefined && this.records.load(slot.given);
  }

  private takeEarlier(): boolean {
    const { records, process, hasResults } = this;
    const { calls } = this.shared;
    const slot = this.slots[records.slot];
    if (!process || !slot?.entry || records.large !== 1) return false;
    this.hasResults = false;
    const references = Math.min(records.half(2), 2 ** 31 - 1);
    if (calls.hasRoom()) calls.addEarlier(process, slot.entry, slot, hasResults ? this.results : null, references);
    return true;
  }

  private takeProcess(): boolean {
    const fields = new Fields();
    if (this.process || !this.records.load(fields)) return false;
    const { processes } = this.shared;
    const [id, parent] = [fields.low(TAG.IDENTITY, 0), fields.low(TAG.IDENTITY, 2)];
    const forkedNs = this.sinceOrigin(fields.low(TAG.IDENTITY, 3), fields.high(TAG.IDENTITY, 3));
    this.process = processes.get(id) ?? new Process(fields, () => processes.get(parent), forkedNs);
    processes.set(id, this.process);
    return true;
  }

  private takeThread(): boolean {
    const { process, results: fields } = this;
    if (!process || !this.records.load(fields)) return false;
    this.thread = { process, tid: fields.low(TAG.IDENTITY), name: fields.text(TAG.NAME) ?? '', row: NONE };
    for (const call of this.openCalls.splice(0)) this.abandonedCalls.push(call);
    this.openSlots.length = this.gaps.length = 0;
    this.hasResults = false;
    return true;
  }
}
