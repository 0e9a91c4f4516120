// Writes text and values as C. Whatever a traced program or a damaged file holds stays text.

const PLAIN = /[ -~]/;

/** A string literal of the text's UTF-8. A question mark after another is escaped, since that could begin a trigraph. */
export function stringLiteral(text: string): string {
  const characters = [...new TextEncoder().encode(text)].map((byte) => {
    const character = String.fromCharCode(byte);
    if (!PLAIN.test(character)) return `\\${byte.toString(8).padStart(3, '0')}`;
    return character.replace(/["\\]/, '\\$&');
  });
  return `"${characters.join('').replace(/(?<=\?)\?/g, '\\?')}"`;
}

/** Text that can neither end a comment, begin one, nor join its line to the next. */
export function commentText(text: string): string {
  return text.replace(/[^ -~]|\\/g, '_').replace(/(?<=\*)(?=\/)|(?<=\/)(?=\*)|(?<=\?)(?=\?)/g, ' ');
}

export function comment(text: string): string {
  return `/* ${commentText(text)} */`;
}

const MOST_NAME_CHARACTERS = 60;

/** Gives out names that suit both a variable and a file, and that differ even where case is ignored. */
export class Names {
  private readonly taken = new Set<string>();
  private readonly lastNumbers = new Map<string, number>();

  /** Gives "buffer1", "buffer2" and so on. */
  numbered(stem: string): string {
    const number = (this.lastNumbers.get(stem) ?? 0) + 1;
    this.lastNumbers.set(stem, number);
    return this.take(`${stem}${number}`) ?? this.numbered(stem);
  }

  /** Gives a name as like the text as it can be. */
  like(text: string): string {
    const stem = text.replace(/\W+/g, '_').slice(0, MOST_NAME_CHARACTERS) || '_';
    return this.take(stem) ?? this.numbered(`${stem}_`);
  }

  private take(name: string): string | null {
    if (this.taken.has(name.toLowerCase())) return null;
    this.taken.add(name.toLowerCase());
    return name;
  }
}

export function bytesOfHex(hex: string): Uint8Array {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/** The bits of a smaller number would be a float below 1e-37, which is an unlikely argument. */
const MOST_LIKELY_INTEGER = 2 ** 25;

/** The shortest decimal that gives these bits, if the number is of an everyday size. */
function decimalOf(value: number, round: (value: number) => number): string | null {
  if (!(Math.abs(value) > 1e-20 && Math.abs(value) < 1e20)) return null;
  for (let digits = 1; ; digits++) {
    const decimal = Number(value.toPrecision(digits));
    if (round(decimal) === value) return /[.e]/.test(String(decimal)) ? String(decimal) : `${decimal}.0`;
  }
}

/**
 * The size and the address of a value, as "sizeof(cl_int), &(cl_int){5}" has them. A capture has only the bytes, so the
 * type is a guess, but the bytes are exact. `integer` writes a number that may count in a loop.
 */
export function valueLiteral(hex: string, integer: (value: number) => string): { size: string; address: string } {
  const bytes = bytesOfHex(hex);
  const view = new DataView(bytes.buffer);
  const scalar = (type: string, value: string): ReturnType<typeof valueLiteral> => ({
    size: `sizeof(cl_${type})`,
    address: `&(cl_${type}){${value}}`,
  });
  if (bytes.length === 1) return scalar('uchar', integer(bytes[0]!));
  if (bytes.length === 2) return scalar('ushort', integer(view.getUint16(0, true)));
  if (bytes.length === 4) {
    const decimal = decimalOf(view.getFloat32(0, true), Math.fround);
    return decimal ? scalar('float', `${decimal}f`) : scalar('int', integer(view.getInt32(0, true)));
  }
  if (bytes.length === 8) {
    const whole = Number(view.getBigInt64(0, true));
    if (Math.abs(whole) < MOST_LIKELY_INTEGER) return scalar('long', integer(whole));
    const decimal = decimalOf(view.getFloat64(0, true), Number);
    if (decimal) return scalar('double', decimal);
  }
  const [type, values] =
    bytes.length % 4 === 0 ? ['cl_uint', [...new Uint32Array(bytes.buffer)]] : ['cl_uchar', [...bytes]];
  const words = values.map((value) => (value < MOST_LIKELY_INTEGER ? value : `0x${value.toString(16)}`));
  return { size: String(bytes.length), address: `(${type}[]){${words.join(', ')}}` };
}
