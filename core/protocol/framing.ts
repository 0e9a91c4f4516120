// A frame is a magic byte, a byte for its kind, a 32-bit little-endian length, and that many bytes: JSON, or raw.

const MAGIC = 0xc1;
const KINDS = { json: 0x9a, raw: 0x9b } as const;
const LENGTH_AT = 2;
const HEADER_BYTES = 6;
export const MAX_FRAME_BYTES = 64 * 1024 * 1024;

/** A Uint8Array crosses as it is, and anything else as JSON. */
export function encodeFrame(message: unknown): Uint8Array {
  const isRaw = message instanceof Uint8Array;
  const body = isRaw ? message : new TextEncoder().encode(JSON.stringify(message));
  if (body.length > MAX_FRAME_BYTES) throw new Error(`A message of ${body.length} bytes is too large to send.`);
  const frame = new Uint8Array(HEADER_BYTES + body.length);
  frame.set([MAGIC, isRaw ? KINDS.raw : KINDS.json]);
  new DataView(frame.buffer).setUint32(LENGTH_AT, body.length, true);
  frame.set(body, HEADER_BYTES);
  return frame;
}

/** Cuts a byte stream back into messages, wherever its chunks happen to end. */
export class FrameDecoder<Message> {
  private readonly header = new Uint8Array(HEADER_BYTES);
  private target = this.header;
  private filled = 0;

  /** `ofRaw` makes a message of a raw frame, which is never empty. Without it, such a frame is refused. */
  constructor(private readonly ofRaw?: (bytes: Uint8Array) => Message) {}

  /** Throws if the stream is not made of frames. */
  push(chunk: Uint8Array): Message[] {
    const messages: Message[] = [];
    for (let at = 0; at < chunk.length;) {
      const piece = chunk.subarray(at, at + this.target.length - this.filled);
      this.target.set(piece, this.filled);
      at += piece.length;
      this.filled += piece.length;
      if (this.filled < this.target.length) break;
      this.filled = 0;
      if (this.target === this.header) {
        this.target = new Uint8Array(this.bodyBytes());
      } else {
        messages.push(this.decode(this.target));
        this.target = this.header;
      }
    }
    return messages;
  }

  private decode(body: Uint8Array): Message {
    if (this.ofRaw && this.header[1] === KINDS.raw) return this.ofRaw(body);
    return JSON.parse(new TextDecoder().decode(body)) as Message;
  }

  private bodyBytes(): number {
    const [magic, kind] = this.header;
    const bytes = new DataView(this.header.buffer).getUint32(LENGTH_AT, true);
    const isKnown = kind === KINDS.json || (kind === KINDS.raw && this.ofRaw !== undefined);
    if (magic !== MAGIC || !isKnown || bytes === 0 || bytes > MAX_FRAME_BYTES) {
      throw new Error("The stream does not carry clgauge's protocol.");
    }
    return bytes;
  }
}
