// Gathers the notes and contents of a capture from all streams. They refer to each other by number, in any order.
import type { RecordedTrace } from '~/core/session/trace/header';
import { NONE } from '~/core/session/trace/tables';
import { firstWhere } from '../numbers';
import {
  CAPTURE_FAILURES,
  type CapturedCall,
  type CapturedRecords,
  type CaptureFailure,
  type Stretch,
} from './captured';
import { MAX_CAPTURE_BYTES, NOTE, NOTE_WORDS, PURPOSES, WORD_BYTES } from './format';
import type { RecordStream } from './stream';

interface Note {
  kind: number;
  numbers: number[];
  /** The last word exactly, which is a handle where the note has one. */
  handle: bigint;
}

interface NotedCall {
  row: number;
  stretch: Stretch;
  call: CapturedCall;
  /** How many contents it needs. It is null until the call's last note. */
  wanted: number | null;
  found: number;
  cause: CaptureFailure | null;
}

type Span = Pick<Stretch, 'startNs' | 'endNs'>;

const BULK_HEAD_WORDS = 2;

/** Finds the object that had a handle at a call. A driver may give the handle out again, also in another process. */
function objectFinder(
  { header, tables }: RecordedTrace,
  handles: Set<bigint>,
): (handle: bigint, call: number) => number {
  const { objects, calls } = tables;
  const rows = new Map<bigint, number[]>([...handles].map((handle) => [handle, []]));
  if (rows.size > 0) objects.handle.forEach((handle, row) => rows.get(handle)?.push(row));
  const processOf = (call: number): number | undefined => header.threads[calls.thread[call]!]?.process;
  return (handle, call) => {
    const all = rows.get(handle) ?? [];
    let inherited = NONE;
    for (let at = firstWhere(all.length, (each) => objects.createdBy[all[each]!]! > call) - 1; at >= 0; at--) {
      const createdBy = objects.createdBy[all[at]!]!;
      if (createdBy === NONE || processOf(createdBy) === processOf(call)) return all[at]!;
      if (inherited === NONE) inherited = all[at]!;
    }
    return inherited;
  };
}

export class CaptureNotes {
  private readonly notes: Note[] = [];
  private readonly contents = new Map<number, { bytes: Uint8Array; filled: number }>();
  private contentBytes = 0;

  /** `call` is the row of the call under way, and `atNs` is the note's second word as a time. False means damage. */
  takeNote(records: RecordStream, call: number | undefined, atNs: number): boolean {
    const { slot: kind, large: words } = records;
    if (words !== NOTE_WORDS[kind]) return false;
    const numbers = Array.from({ length: words }, (_, at) => Math.max(0, records.number(at)));
    if (kind === NOTE.BEGIN || kind === NOTE.END) numbers[1] = Math.max(0, atNs);
    if (kind === NOTE.CALL) numbers.push(call ?? NONE);
    const handle = (BigInt(records.half(2 * words + 1)) << 32n) | BigInt(records.half(2 * words));
    this.notes.push({ kind, numbers, handle });
    return true;
  }

  takeBulk(records: RecordStream): boolean {
    const length = (records.large - BULK_HEAD_WORDS) * WORD_BYTES - records.small;
    if (records.small < 0 || length <= 0 || records.large * WORD_BYTES > records.unreadBytes) return false;
    const [number, size] = [records.number(0), records.number(1)];
    if (!this.contents.has(number)) {
      if (size < length || (this.contentBytes += size) > MAX_CAPTURE_BYTES) return false;
      try {
        this.contents.set(number, { bytes: new Uint8Array(size), filled: 0 });
      } catch {
        // The calls that need these contents lack them, and the trace is still whole.
        this.contents.set(number, { bytes: new Uint8Array(), filled: Infinity });
      }
    }
    const contents = this.contents.get(number)!;
    if (contents.filled + length <= contents.bytes.length) {
      const start = records.at * 4 + (1 + BULK_HEAD_WORDS) * WORD_BYTES;
      contents.bytes.set(new Uint8Array(records.halves.buffer, start, length), contents.filled);
    }
    contents.filled += length;
    return true;
  }

  /** The times in which the tracer was at work. It may still be collecting contents once a stretch has ended. */
  disturbed(endNs: number): Span[] {
    const worked = this.ends(true);
    return this.spans(endNs, new Map([...this.ends(false), ...worked]));
  }

  joined(trace: RecordedTrace): CapturedRecords {
    const { header, tables } = trace;
    const begun = this.numbersOf(NOTE.BEGIN);
    const spans = this.spans(header.endNs, this.ends(false));
    const stretches = new Map<number | undefined, Stretch>();
    begun.forEach(([number, , isOpening], at) => {
      const empty = { process: NONE, calls: new Map(), before: [], after: [], failure: null };
      stretches.set(number, {
        kind: isOpening ? 'opening' : 'loop',
        ...spans[at]!,
        ...(isOpening && { startNs: 0 }),
        ...empty,
      });
    });
    const calls = new Map<number | undefined, NotedCall>();
    for (const [serial, number, row = NONE] of this.numbersOf(NOTE.CALL).sort((a, b) => a[2]! - b[2]!)) {
      const stretch = stretches.get(number);
      if (!stretch || row === NONE) continue;
      const call = { ownBeforeNs: 0, ownAfterNs: 0 };
      stretch.calls.set(row, call);
      stretch.process = header.threads[tables.calls.thread[row]!]!.process;
      calls.set(serial, { row, stretch, call, wanted: null, found: 0, cause: null });
    }
    const records: CapturedRecords = {
      limitBytes: begun[0]?.[3] ?? 0,
      stretches: [...stretches.values()].filter((each) => each.calls.size > 0).sort((a, b) => a.startNs - b.startNs),
      programs: new Map(),
      samplers: new Map(),
      images: new Map(),
    };
    const objectOf = objectFinder(trace, new Set(this.notes.flatMap((note) => (hasHandle(note) ? [note.handle] : []))));
    for (const note of this.notes) {
      const noted = note.kind > NOTE.CALL && calls.get(note.numbers[0]);
      if (noted) this.apply(note, noted, hasHandle(note) ? objectOf(note.handle, noted.row) : NONE, records);
    }
    for (const { row, stretch, wanted, found, cause } of calls.values())
      if (cause || wanted === null || found < wanted)
        stretch.failure ??= { cause: cause ?? (wanted === null ? 'unfinished' : 'unreadable'), call: row };
    for (const stretch of records.stretches) {
      for (const snapshots of [stretch.before, stretch.after]) snapshots.sort((a, b) => a.call - b.call);
      stretch.endNs = reachNs(trace, stretch);
    }
    return records;
  }

  private ends(ofWork: boolean): Map<number, number> {
    const notes = this.numbersOf(NOTE.END).filter((numbers) => Boolean(numbers[2]) === ofWork);
    return new Map(notes.sort((a, b) => a[1]! - b[1]!).map(([stretch, atNs]) => [stretch!, atNs!]));
  }

  private spans(lastNs: number, ends: Map<number, number>): Span[] {
    return this.numbersOf(NOTE.BEGIN).map(([stretch, startNs = 0]) => ({
      startNs,
      endNs: Math.max(startNs, ends.get(stretch!) ?? lastNs),
    }));
  }

  private numbersOf(kind: number): number[][] {
    return this.notes.flatMap((note) => (note.kind === kind ? [note.numbers] : []));
  }

  private apply({ kind, numbers }: Note, noted: NotedCall, object: number, records: CapturedRecords): void {
    const [, a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, x = 0, y = 0, z = 0] = numbers;
    const { call } = noted;
    if (kind === NOTE.DONE) {
      call.ownBeforeNs += a;
      call.ownAfterNs += b;
      noted.wanted = (noted.wanted ?? 0) + c;
    } else if (kind === NOTE.LOST) noted.cause ??= CAPTURE_FAILURES[a] ?? 'unreadable';
    else if (kind === NOTE.PITCHES)
      call.pitches = { memory: [a, b], other: [c, d], host: [e, f], hostOrigin: [x, y, z] };
    else if (kind === NOTE.CONTENTS) this.place(PURPOSES[a], this.contents.get(b), noted, object, records);
    else if (object === NONE) return;
    else if (kind === NOTE.IMAGE) records.images.set(object, { type: a, rowPitch: b, slicePitch: c });
    else records.samplers.set(object, { normalized: a !== 0, addressing: b, filter: c });
  }

  private place(
    purpose: (typeof PURPOSES)[number] | undefined,
    contents: { bytes: Uint8Array; filled: number } | undefined,
    noted: NotedCall,
    object: number,
    { programs }: CapturedRecords,
  ): void {
    if (!purpose || !contents || contents.filled !== contents.bytes.length) return;
    const { bytes } = contents;
    if (purpose === 'given' || purpose === 'got') noted.call[purpose] = bytes;
    else if (object === NONE) return;
    else if (purpose === 'binary' || purpose === 'il') programs.set(object, { origin: purpose, code: bytes });
    else noted.stretch[purpose].push({ object, call: noted.row, bytes });
    if (purpose !== 'after') noted.found++;
  }
}

function hasHandle({ kind, handle }: Note): boolean {
  return handle !== 0n && (kind === NOTE.CONTENTS || kind === NOTE.IMAGE || kind === NOTE.SAMPLER);
}

/** A stretch misses nothing until its process's next call begins, which is where a frame may end. */
function reachNs({ header, tables }: RecordedTrace, { endNs, process }: Stretch): number {
  const { startNs, thread } = tables.calls;
  for (let call = firstWhere(startNs.length, (each) => startNs[each]! >= endNs); call < startNs.length; call++)
    if (header.threads[thread[call]!]!.process === process) return startNs[call]!;
  return Math.max(endNs, header.endNs);
}
