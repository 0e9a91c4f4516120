import { MAX_RECORD_WORDS, RECORD, WORD_BYTES } from './format';

function joined(parts: Uint32Array[], length: number): Uint32Array {
  const whole = new Uint32Array(length);
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** One stream's words, as they arrive in pieces, read a record at a time. Words are held as 32-bit halves. */
export class RecordStream {
  halves: Uint32Array = new Uint32Array();
  /** Where the present record starts. */
  at = 0;
  /** Nothing after damage can be read, since records have no marker to find again. */
  broken = false;
  private waiting: Uint32Array[] = [];
  private waitingHalves = 0;
  private receivedWords = 0;

  /** False if a piece is missing or out of place. */
  append(firstWord: number, bytes: Uint8Array): boolean {
    if (firstWord !== this.receivedWords) return false;
    // A copy, for its alignment and because the caller may use its buffer again.
    this.waiting.push(new Uint32Array(new Uint8Array(bytes).buffer));
    this.waitingHalves += bytes.length / 4;
    this.receivedWords += bytes.length / WORD_BYTES;
    return true;
  }

  get isEmpty(): boolean {
    return this.at === this.halves.length && this.waitingHalves === 0;
  }

  get type(): number {
    return this.half(0) & 0xff;
  }

  get slot(): number {
    return (this.half(0) >>> 8) & 0xff;
  }

  /** Signed. */
  get small(): number {
    return this.half(0) >> 16;
  }

  get large(): number {
    return this.half(1);
  }

  /** Whether the present record has arrived whole. One that cannot be a record counts as whole. */
  isReady(): boolean {
    return (
      this.holds(2) && (this.type < RECORD.CLOCK || this.large > MAX_RECORD_WORDS || this.holds(2 + this.large * 2))
    );
  }

  /** A half of the present record, counted from its head. */
  half(index: number): number {
    return this.halves[this.at + index] as number;
  }

  skip(): void {
    this.at += this.type < RECORD.CLOCK ? 2 : 2 + this.large * 2;
  }

  abandon(): void {
    this.broken = true;
    this.halves = new Uint32Array();
    this.waiting = [];
    this.at = this.waitingHalves = 0;
  }

  private holds(halves: number): boolean {
    const left = this.halves.length - this.at;
    if (left >= halves) return true;
    if (left + this.waitingHalves < halves) return false;
    const parts: Uint32Array[] = left > 0 ? [this.halves.subarray(this.at)] : [];
    let length = left;
    while (length < halves) {
      parts.push(this.waiting.shift() as Uint32Array);
      length += parts.at(-1)?.length ?? 0;
    }
    this.waitingHalves -= length - left;
    this.halves = parts.length === 1 ? (parts[0] as Uint32Array) : joined(parts, length);
    this.at = 0;
    return true;
  }
}
