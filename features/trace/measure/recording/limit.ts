// How much more a trace may record, by the room that the machines have.
import type { Room } from '~/core/session/trace/costs';
import type { TraceRequest } from '../../requests';
import { MAX_CAPTURE_BYTES, type STOP_REASONS } from '../../analysis/records/format';
import type { Piece } from '../../analysis/records/chunk';
import { Footprint } from '../../analysis/records/footprint';
import { availableBytes, traceMemoryBytes } from '~/engine/machine/available-memory';
import { diskFor, diskOf } from '../disk';
import { roomAt, type RecordsFolder } from './folder';

/** What a byte of records is taken to need until the program has shown it. Few records need more. */
const FIRST_RATES: Room = { memoryBytes: 16, savedBytes: 8 };
/** The rates are those of the last stretch of records of at least this length. */
const STRETCH_BYTES = 128 * 1024;

/**
 * A capture may take this share of each kind of room, and the calls keep the rest. In memory its contents may be held
 * twice, by the tracer or the decoder and by the session that is being saved, and on a disk by the records and that session.
 */
const CAPTURE_SHARE = 1 / 4;

export type StopReason = NonNullable<(typeof STOP_REASONS)[number]>;

export interface Allowance {
  /** So many more bytes may be recorded. It is negative once the room has shrunk below what is recorded. */
  bytes: number;
  reason: StopReason;
}

export class RecordingLimit {
  private readonly footprint = new Footprint();
  /** It is 1 if the session is going to be saved on the records' own disk. */
  private readonly savesThere: number;
  private rates = FIRST_RATES;
  private stretch = { bytes: 0, from: this.footprint.used };

  /** `runsOn` says that the program will still hold its memory when the trace is analysed. */
  constructor(
    private readonly request: Pick<TraceRequest, 'room' | 'local' | 'pace'>,
    private readonly place: RecordsFolder,
    private readonly runsOn: boolean,
  ) {
    this.savesThere = Number(diskFor(request.local?.destination)?.device === place.device);
  }

  get capturedBytes(): number {
    return this.footprint.capturedBytes;
  }

  /** Gives the most that a capture may store, by the room here and at the client. */
  reserveForCapture(): number {
    const { memoryBytes, savedBytes } = this.request.room;
    const leastBytes = Math.min(memoryBytes, traceMemoryBytes(), savedBytes, roomAt(this.place, availableBytes()));
    return Math.min(leastBytes * CAPTURE_SHARE, MAX_CAPTURE_BYTES / 2);
  }

  add(pieces: readonly Piece[]): void {
    this.stretch.bytes += this.capturedBytes;
    for (const piece of pieces) {
      this.footprint.add(piece);
      this.stretch.bytes += piece.bytes.length;
    }
    this.stretch.bytes -= this.capturedBytes;
    const { bytes, from } = this.stretch;
    if (bytes < STRETCH_BYTES) return;
    const { used } = this.footprint;
    const rate = (key: keyof Room): number => Math.max((used[key] - from[key]) / bytes, 1);
    this.rates = { memoryBytes: rate('memoryBytes'), savedBytes: rate('savedBytes') };
    this.stretch = { bytes: 0, from: used };
  }

  /** `fileBytes` is the size of the records' file. */
  allowance(fileBytes: number): Allowance {
    const { request, place, rates, savesThere } = this;
    const { room, local, pace } = request;
    const { used: ofCalls, capturedBytes } = this.footprint;
    const used = { memoryBytes: ofCalls.memoryBytes + capturedBytes, savedBytes: ofCalls.savedBytes + capturedBytes };
    // The program may be filling the disk too. What the records hold already is part of the room that they share with it.
    const freeBytes = (diskOf(place.path)?.freeBytes ?? place.freeBytes - fileBytes) + fileBytes;
    const diskBytes = roomAt({ ...place, freeBytes }, place.isMemory ? availableBytes() + fileBytes : 0);
    const holdsRecords = Number(local !== null && place.isMemory);
    // A live client has spent its memory already, so what is available now would count that twice.
    const followsProgram = this.runsOn && local !== null && pace !== 'live';
    const memoryBytes = Math.min(
      room.memoryBytes - holdsRecords * fileBytes,
      followsProgram ? traceMemoryBytes() : Infinity,
    );
    const allowances: Allowance[] = [
      { reason: 'memory', bytes: (memoryBytes - used.memoryBytes) / (rates.memoryBytes + holdsRecords) },
      { reason: 'save', bytes: (room.savedBytes - used.savedBytes) / rates.savedBytes },
      {
        reason: 'disk',
        bytes: (diskBytes - fileBytes - savesThere * used.savedBytes) / (1 + savesThere * rates.savedBytes),
      },
    ];
    return allowances.reduce((least, each) => (each.bytes < least.bytes ? each : least));
  }
}
