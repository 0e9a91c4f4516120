// A spool is a row of pieces, each with its length and checksum. It has no footer, so it may end at any byte.
import type { FrameLoop } from '~/core/session/trace/launch';
import CRC32 from 'crc-32';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { TraceMessage } from '~/core/protocol/messages';
import { maskProse, withoutSecrets } from '~/core/secrets';
import type { Caption } from '~/core/session/caption';
import type { EarlierTrace, Session, TraceSession, TraceStart } from '~/core/session/schema';
import type { TracePlan } from '~/core/session/trace/launch';

/** Rises when a piece, or the tracer's records, can no longer be read as before. */
export const SPOOL_FORMAT = 1;

/**
 * What the pieces after the head add to: a run, a trace, or a saved file that has been edited since. A trace's plan has
 * the key `order`, as in the files that an earlier release may have left behind.
 */
export type SpoolSource = { kind: 'run' } | { kind: 'trace'; order: TracePlan } | { kind: 'file'; path: string };

/** The first piece, which is all that a list of spools reads. */
export interface Head {
  type: 'head';
  format: number;
  source: SpoolSource;
  /** The traced program, or else the device. */
  subject: string;
  startedAt: string;
  /** Where it was going to be saved, if that was known. */
  destination: string | null;
  /** Where the last records still are, if the supervisor was killed. */
  ring?: { path: string; window: number };
}

/** The engine's messages that a trace is built from. */
export type KeptMessage = Extract<
  TraceMessage,
  { type: 'session' | 'rows' | 'running' | 'records' | 'exit' | 'untraced' | 'resolved' }
>;
/** The messages that a trace has many of. */
export type BulkMessage = Extract<KeptMessage, { type: 'rows' | 'records' }>;

export type Piece =
  | Head
  | KeptMessage
  /** What the client itself added to a trace after the engine's last message. */
  | ({ type: 'outcome' } & Pick<TraceSession, 'status' | 'durationNs' | 'warnings' | 'advice'> & {
        complete: boolean;
        isPartial?: boolean;
      })
  /** The trace that this one repeated. */
  | { type: 'earlier'; earlier: EarlierTrace }
  /** `measured` holds the figures of fixes, which may have been measured long after the trace. */
  | ({
      type: 'edit';
      frameKernel: string | null;
      frameLoop?: FrameLoop;
      draft?: Session['draft'];
      measured?: Pick<TraceSession, 'advice' | 'warnings'>;
    } & Caption);

/** The body's length, the CRC of kind and body, and the kind. */
const HEADER = { length: 0, crc: 4, kind: 8, bytes: 9 };
const KINDS = { json: 1, records: 2 };
/** Well above any message of the engine's. */
const MAX_PIECE_BYTES = 256 * 2 ** 20;

export function isBulk(piece: Piece | TraceMessage): piece is BulkMessage {
  return piece.type === 'rows' || piece.type === 'records';
}

export function editOf({ title, notes }: Caption, frameKernel: string | null): Extract<Piece, { type: 'edit' }> {
  return { type: 'edit', title: maskProse(title), notes: maskProse(notes), frameKernel };
}

export function headOf(given: SpoolSource, session: Session | TraceStart, destination: string | null): Head {
  const source =
    given.kind === 'trace'
      ? { ...given, order: { ...given.order, settings: withoutSecrets(given.order.settings) } }
      : given;
  const settings =
    source.kind === 'trace' ? source.order.settings : 'trace' in session ? session.trace?.settings : undefined;
  const subject = settings?.command[0] ?? session.device?.name ?? '';
  return { type: 'head', format: SPOOL_FORMAT, source, subject, startedAt: session.startedAt, destination };
}

export function encodePiece(piece: Piece): Uint8Array[] {
  const [kind, body] =
    piece.type === 'records' ? [KINDS.records, piece.bytes] : [KINDS.json, Buffer.from(JSON.stringify(piece))];
  const header = Buffer.alloc(HEADER.bytes);
  header.writeUInt32LE(body.length, HEADER.length);
  header.writeInt32LE(CRC32.buf(body, kind), HEADER.crc);
  header[HEADER.kind] = kind;
  return [header, body];
}

/**
 * Gives each piece and where it ends, up to the first that is cut or torn. A power cut may leave zeros or old bytes.
 * A piece's records last only until the next piece is read.
 */
export function* readPieces(descriptor: number, fromByte = 0): Generator<{ piece: Piece; endByte: number }> {
  const { size } = fstatSync(descriptor);
  let room = Buffer.alloc(0);
  const read = (at: number, length: number): Buffer => {
    if (length > room.length) room = Buffer.allocUnsafeSlow(2 * length);
    return room.subarray(0, length).fill(0, readSync(descriptor, room, 0, length, at));
  };
  for (let at = fromByte; at + HEADER.bytes <= size;) {
    const header = read(at, HEADER.bytes);
    const [bytes, kind] = [header.readUInt32LE(HEADER.length), header.readUInt8(HEADER.kind)];
    const crc = header.readInt32LE(HEADER.crc);
    const endByte = at + HEADER.bytes + bytes;
    if (bytes === 0 || bytes > MAX_PIECE_BYTES || endByte > size) return;
    const body = read(at + HEADER.bytes, bytes);
    if (CRC32.buf(body, kind) !== crc) return;
    const piece = kind === KINDS.records ? { type: 'records', bytes: body } : JSON.parse(body.toString());
    yield { piece: piece as Piece, endByte };
    at = endByte;
  }
}

export function* readSpool(path: string): ReturnType<typeof readPieces> {
  const descriptor = openSync(path, 'r');
  try {
    yield* readPieces(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Gives null if not even the head reached the disk. */
export function readHead(path: string): Head | null {
  for (const { piece } of readSpool(path)) return piece as Head;
  return null;
}
