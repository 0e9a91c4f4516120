// Bounds what records will cost once they are decoded, in one pass that keeps none of them. The supervisor runs it, so
// it must load nothing heavy.
import type { Operation } from '../meanings';
import { countsOfCalls } from './call-counts';
import type { Piece } from './chunk';
import { costOf, type Counts, type Room } from '~/core/session/trace/costs';
import { Fields } from './fields';
import { entryPointsOf, MAX_RECORD_WORDS, RECORD, TAG, WORD_BYTES, type TracedEntryPoint } from './format';
import { RowMap } from './containers';
import { isSoundMark, MARK, markName } from './marks';
import { StackSizes } from './stack-sizes';
import { RecordStream } from './stream';
import { TextSizes } from './text-sizes';

/** An entry point, with its calls in all processes. */
interface CountedEntryPoint extends TracedEntryPoint {
  calls: number;
}

interface CountedSlot {
  entry: CountedEntryPoint | undefined;
  given: Fields;
}

interface StreamState {
  records: RecordStream;
  process: number;
  pointerBytes: number;
  /** The slots that have ever held a handle beside that of the call's object and queue. */
  withHandles: Set<number>;
  entries: readonly (CountedEntryPoint | undefined)[];
  slots: (CountedSlot | undefined)[];
  /** The calls under way, outermost first. */
  open: CountedSlot[];
  results: Fields;
  hasResults: boolean;
}

/** A piece is copied to be read, so a large one is read in parts. */
const PART_BYTES = 32 * 1024;
/** Drivers use handles again. Beyond so many, each is taken to be new. */
const MAX_HANDLES_KNOWN = 2 ** 16;
/** Only calls that are never left nest deeper. */
const MAX_OPEN = 1024;
/** What a call before a window adds to its object's facts, beside build options. */
const EARLIER_BYTES = 64;

/** A clone starts with its original's arguments. OpenCL promises 1,024 bytes of arguments, which are so many pointers. */
const MAX_ARGUMENTS = 128;

/** A region's size depends on its image. */
const HANDLE_TAGS = [TAG.OTHER, TAG.SVM, TAG.OTHER_SVM, TAG.SVMS, TAG.REGION];

export class Footprint {
  /** The records of a capture have a limit of their own, and are in no count. */
  capturedBytes = 0;
  private readonly streams = new Map<number, StreamState>();
  private readonly entryPoints = new Map<string, CountedEntryPoint>();
  private readonly texts = new TextSizes();
  private readonly stacks = new StackSizes(this.texts);
  private readonly knownHandles = new RowMap();
  private readonly seen = {
    ...{ arguments: 0, amended: 0, earlier: 0, tickets: 0, commands: 0, events: 0, usage: 0, objects: 0, handles: 0 },
    ...{ programs: 0, kernelObjects: 0, kernelNames: 0, processes: 0, threads: 0, slots: 0 },
    slotsWithHandles: 0,
    gaps: 0,
    marks: 0,
  };

  /** Takes the pieces of each stream in order. A stream is read up to any damage, as the builder reads it. */
  add({ stream: number, firstWord, bytes }: Piece): void {
    let stream = this.streams.get(number);
    if (!stream) {
      const [records, results] = [new RecordStream(), new Fields()];
      stream = {
        records,
        process: 0,
        pointerBytes: 0,
        withHandles: new Set(),
        entries: [],
        slots: [],
        open: [],
        results,
        hasResults: false,
      };
      this.streams.set(number, stream);
    }
    const { records } = stream;
    for (let at = 0; at < bytes.length; at += PART_BYTES) {
      const part = bytes.subarray(at, at + PART_BYTES);
      if (records.broken || !records.append(firstWord + at / WORD_BYTES, part)) return records.abandon();
      for (; records.isReady(); records.skip()) if (!this.take(stream)) return records.abandon();
    }
  }

  get used(): Room {
    return costOf(this.counts);
  }

  /** No count is below what the builder will hold. */
  get counts(): Counts {
    const { seen, texts } = this;
    const entryPoints = [...this.entryPoints.values()];
    const callsOf = (...actions: TracedEntryPoint['action'][]): number =>
      entryPoints.reduce((sum, { action, calls }) => sum + (actions.includes(action) ? calls : 0), 0);
    const callsTo = (operation: Operation): number =>
      entryPoints.find(({ meaning }) => meaning.operation === operation)?.calls ?? 0;
    const ofCalls = countsOfCalls(entryPoints.map(({ name, calls }) => [name, calls] as const));
    // Arguments may need a new row when they are written, and when a handle among them has changed its meaning.
    const [retains, releases] = [callsOf('RETAIN'), callsOf('RELEASE', 'FREE')];
    const changes = seen.objects + Math.min(releases, seen.objects + retains) + Math.min(retains, releases);
    const stale = changes * seen.slotsWithHandles + callsOf('MAKE_QUEUE') * seen.slots;
    const resolved = Math.min(ofCalls.calls, seen.arguments + callsOf('UNMAP') + stale);
    return {
      ...ofCalls,
      details: resolved + seen.amended + seen.earlier,
      commands: seen.commands,
      events: seen.events,
      stacks: this.stacks.rows,
      stackNumbers: this.stacks.numbers,
      usage: seen.usage,
      gaps: Math.min(seen.gaps, ofCalls.calls),
      objects: seen.objects,
      marks: seen.marks,
      handles: seen.handles + Math.max(0, seen.tickets - seen.commands),
      texts: texts.count,
      textBytes: texts.bytes,
      kernels: Math.min(seen.kernelObjects, Math.max(1, seen.programs) * seen.kernelNames),
      liveKernels: Math.max(0, seen.kernelObjects + callsTo('retain-kernel') - callsTo('release-kernel')),
      earlierCalls: seen.earlier,
      processes: seen.processes,
      threads: seen.threads,
      slots: seen.slots,
    };
  }

  /** Returns false if the record is damaged. */
  private take(stream: StreamState): boolean {
    const { records } = stream;
    switch (records.type) {
      case RECORD.ENTER:
        return this.enter(stream);
      case RECORD.LEAVE:
        this.addResults(stream, stream.open.pop(), false);
        return true;
      case RECORD.ARGUMENTS:
        return this.takeArguments(stream);
      case RECORD.RESULTS:
        return (stream.hasResults = records.load(stream.results));
      case RECORD.EARLIER:
        this.takeEarlier(stream);
        break;
      case RECORD.STAMPS:
        this.seen.commands++;
        break;
      case RECORD.PROCESS:
        return this.takeProcess(stream);
      case RECORD.THREAD:
        this.seen.threads++;
        stream.open.length = 0;
        stream.hasResults = false;
        break;
      case RECORD.MARK:
        if (!isSoundMark(records)) return false;
        if (records.slot !== MARK.END) this.seen.marks++;
        if (records.slot === MARK.BEGIN) this.texts.addName(markName(records));
        break;
      case RECORD.COST:
        return true;
      case RECORD.GAP:
      case RECORD.DELAY:
        this.seen.gaps++;
        break;
      case RECORD.SCHEDULING:
      case RECORD.MODULE:
      case RECORD.STACK:
        return this.stacks.take(records);
      case RECORD.CAPTURE:
      case RECORD.BULK:
        this.capturedBytes += (1 + records.large) * WORD_BYTES;
        break;
      case RECORD.SITE:
      case RECORD.CLOCK:
        break;
      default:
        return false;
    }
    return records.large <= MAX_RECORD_WORDS;
  }

  private enter({ records, slots, open }: StreamState): boolean {
    const slot = slots[records.slot];
    if (!slot?.entry) return false;
    slot.entry.calls++;
    this.seen.events += slot.given.count(TAG.WAITS) || slot.given.count(TAG.EVENT);
    if (slot.entry.action === 'PLAIN' && slot.given.has(TAG.NAME)) this.texts.addHeaders(slot.given);
    if (open.push(slot) > MAX_OPEN) open.shift();
    return true;
  }

  private takeArguments(stream: StreamState): boolean {
    const { records, slots } = stream;
    const known = slots[records.slot];
    if (!known) this.seen.slots++;
    // A call that is under way still needs its own slot.
    const slot = (slots[records.slot] = (stream.open.length === 0 && known) || {
      entry: undefined,
      given: new Fields(),
    });
    slot.entry = stream.entries[records.small];
    if (!slot.entry || !records.load(slot.given)) return false;
    this.seen.arguments++;
    if (!stream.withHandles.has(records.slot) && namesHandles(slot.entry, slot.given, stream.pointerBytes)) {
      stream.withHandles.add(records.slot);
      this.seen.slotsWithHandles++;
    }
    this.texts.addArguments(slot.given);
    if (slot.entry.action === 'MAP' && slot.given.has(TAG.SVM)) this.addHandle(stream, slot.given.key(TAG.SVM));
    return true;
  }

  private takeEarlier(stream: StreamState): void {
    const slot = stream.slots[stream.records.slot];
    this.seen.earlier++;
    if (slot?.entry?.action === 'MAKE_PROGRAM') this.texts.add(0);
    this.texts.bytes += EARLIER_BYTES;
    if (slot?.entry?.meaning.operation === 'clone-kernel') this.texts.bytes += EARLIER_BYTES * MAX_ARGUMENTS;
    // Build options are kept with their program, beside the text of their own.
    if (slot?.given.has(TAG.OPTIONS)) this.texts.bytes += 6 * slot.given.bytes(TAG.OPTIONS);
    if (slot?.entry?.action === 'PLAIN' && slot.given.has(TAG.NAME)) this.texts.addHeaders(slot.given);
    this.addResults(stream, slot, true);
  }

  private addResults(stream: StreamState, slot: CountedSlot | undefined, isEarlier: boolean): void {
    if (!stream.hasResults) return;
    stream.hasResults = false;
    const { seen, texts } = this;
    const { results } = stream;
    if (results.has(TAG.EVENT_OUT)) this.addHandle(stream, results.key(TAG.EVENT_OUT));
    if (results.has(TAG.TICKET)) seen.tickets++;
    if (results.has(TAG.USAGE)) seen.usage++;
    if (slot?.entry?.meaning.launchesKernel && results.has(TAG.INFO)) texts.addResources();
    if (results.has(TAG.VALUE)) texts.addFacts(results);
    if (results.has(TAG.MADE) || results.has(TAG.VALUE)) seen.amended++;
    if (slot?.entry?.meaning.takesBuildOptions && results.has(TAG.INFO)) {
      texts.addLog(slot.given, results);
      seen.amended++;
    }
    if (slot && results.has(TAG.CONTENTS)) {
      texts.addFacts(slot.given, results.low(TAG.CONTENTS));
      seen.amended++;
    }
    if (!results.has(TAG.MADE) || !slot?.entry) return;

    const { action, meaning } = slot.entry;
    if (action === 'MAP' || action === 'MAKE_EVENT') return this.addHandle(stream, results.key(TAG.MADE));
    if (!isEarlier && (action === 'MAKE_BUFFER' || action === 'MAKE_SVM')) {
      seen.objects += results.occurrences(TAG.MADE);
      return;
    }
    // A linked program's text names its inputs' rows, and a queue's its device, of which there may be several alike.
    const mayShare = !isEarlier && meaning.origin !== 'linked' && action !== 'MAKE_QUEUE';
    const { objects, isNew } = texts.addMade(slot.given, results, mayShare, action === 'MAKE_QUEUE');
    seen.objects += objects;
    if (action === 'MAKE_PROGRAM') seen.programs += objects;
    if (action !== 'MAKE_KERNEL' && action !== 'MAKE_KERNELS' && action !== 'MAKE_COMMAND_BUFFER') return;
    seen.kernelObjects += objects;
    if (isNew) seen.kernelNames += objects;
  }

  private addHandle({ process }: StreamState, key: number): void {
    if (this.knownHandles.get(key) === process) return;
    if (this.seen.handles++ < MAX_HANDLES_KNOWN) this.knownHandles.set(key, process);
  }

  private takeProcess(stream: StreamState): boolean {
    const fields = new Fields();
    if (!stream.records.load(fields)) return false;
    this.seen.processes++;
    stream.process = fields.low(TAG.IDENTITY) & 0x7fffffff;
    stream.pointerBytes = fields.low(TAG.IDENTITY, 4);
    stream.entries = entryPointsOf(fields.text(TAG.TABLE) ?? '').map((entry) => {
      if (!entry) return undefined;
      const counted = this.entryPoints.get(entry.name) ?? { ...entry, calls: 0 };
      this.entryPoints.set(entry.name, counted);
      return counted;
    });
    return true;
  }
}

/** Whether a call's row of `details` depends on an object other than the queue that it names. */
function namesHandles({ action, meaning }: TracedEntryPoint, given: Fields, pointerBytes: number): boolean {
  if (action === 'SET_ARGUMENT' && given.bytes(TAG.VALUE) === pointerBytes) return true;
  if (meaning.operation === 'migrate' || (action === 'COMMAND' && !given.has(TAG.QUEUE))) return true;
  return HANDLE_TAGS.some((tag) => given.has(tag));
}
