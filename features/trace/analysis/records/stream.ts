import type { Fields } from './fields';
import { MAX_RECORD_WORDS, RECORD, WORD_BYTES } from './format';

/** One stream's words, as they arrive in pieces, read a record at a time. Words are held as 32-bit halves. */
export class RecordStream {
  halves: Uint32Array = new Uint32Array();
  /** Where the present record starts. */
  at = 0;
  /** Nothing after damage can be read, since records have no marker to find again. */
  broken = false;
  /** Where what has arrived ends. */
  private end = 0;
  private receivedWords = 0;

  /** Returns false if a piece is missing or out of place. */
  append(firstWord: number, bytes: Uint8Array): boolean {
    if (firstWord !== this.receivedWords) return false;
    if (this.end + bytes.length / 4 > this.halves.length) this.makeRoom(bytes.length / 4);
    new Uint8Array(this.halves.buffer).set(bytes, this.end * 4);
    this.end += bytes.length / 4;
    this.receivedWords += bytes.length / WORD_BYTES;
    return true;
  }

  get isEmpty(): boolean {
    return this.at === this.end;
  }

  get unreadBytes(): number {
    return (this.end - this.at) * 4;
  }

  get type(): number {
    return this.half(0) & 0xff;
  }

  get slot(): number {
    return (this.half(0) >>> 8) & 0xff;
  }

  /** The head's 16-bit operand, which is signed. */
  get small(): number {
    return this.half(0) >> 16;
  }

  get large(): number {
    return this.half(1);
  }

  /** Whether the present record has arrived whole. One that cannot be a record counts as whole. */
  isReady(): boolean {
    const left = this.end - this.at;
    return left >= 2 && (this.type < RECORD.CLOCK || this.large > MAX_RECORD_WORDS || left >= 2 + this.large * 2);
  }

  /** A half of the present record, counted from its head. */
  half(index: number): number {
    return this.halves[this.at + index] as number;
  }

  /** A word that follows the present record's head, as a signed number. */
  number(index: number): number {
    return this.half(2 + 2 * index) + (this.half(3 + 2 * index) | 0) * 2 ** 32;
  }

  /** Reads the present record's fields, and returns false if they are damaged. */
  load(fields: Fields): boolean {
    return this.large <= MAX_RECORD_WORDS && fields.load(this.halves, this.at + 2, this.large * 2);
  }

  skip(): void {
    this.at += this.type < RECORD.CLOCK ? 2 : 2 + this.large * 2;
  }

  abandon(): void {
    this.broken = true;
    this.halves = new Uint32Array();
    this.at = this.end = 0;
  }

  /** The block is used again where it suits, since fresh pages cost more than the copy. */
  private makeRoom(wanted: number): void {
    const left = this.halves.subarray(this.at, this.end);
    const room = left.length * 2 + wanted;
    if (room > this.halves.length || room * 4 < this.halves.length) this.halves = new Uint32Array(room + (room >> 2));
    this.halves.set(left);
    [this.at, this.end] = [0, left.length];
  }
}
