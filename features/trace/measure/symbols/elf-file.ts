// Reads what tells an ELF file from others, and its functions' extents. addr2line knows neither: for a stripped file it
// names the nearest exported function, wherever that ends. The layouts are those of elf(5), little-endian.
import { closeSync, constants, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { elfArchitecture } from '~/engine/machine/elf';
import { firstWhere } from '../../analysis/numbers';

interface Section {
  name: string;
  type: number;
  offset: number;
  bytes: number;
  link: number;
}

const SHT = { symtab: 2, note: 7, nobits: 8, dynsym: 11 };
const STT_FUNC = 2;
const STB_GLOBAL = 1;
const NT_GNU_BUILD_ID = 3;
/** These are the fields' offsets in the file's header, a section's header and a symbol, and the sizes of the last two. */
const LAYOUTS = {
  32: {
    file: { sections: 32, count: 48, names: 50 },
    section: { offset: 16, bytes: 20, link: 24, size: 40 },
    symbol: { value: 4, bytes: 8, info: 12, section: 14, size: 16 },
  },
  64: {
    file: { sections: 40, count: 60, names: 62 },
    section: { offset: 24, bytes: 32, link: 40, size: 64 },
    symbol: { value: 8, bytes: 16, info: 4, section: 6, size: 24 },
  },
};
const MOST_TABLE_BYTES = 128 * 2 ** 20;
const MOST_NAME_BYTES = 4096;

function textAt(bytes: Buffer, at: number): string {
  const end = bytes.indexOf(0, at);
  return bytes.toString('utf8', at, end < 0 ? undefined : end);
}

function padded(bytes: number): number {
  return Math.ceil(bytes / 4) * 4;
}

export class ElfFile {
  readonly buildId: string | null;
  /** This names the file that holds its debug information, and gives that file's CRC. */
  readonly debugLink: { name: string; crc: number } | null;
  readonly stats: Stats;
  private readonly bits: 32 | 64;
  private readonly isArm: boolean;
  private readonly sections: Section[];

  /** Gives null for anything but a readable ELF file with sections. Opening a pipe does not wait. */
  static open(path: string): ElfFile | null {
    let descriptor: number | null = null;
    try {
      descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
      return new ElfFile(descriptor);
    } catch {
      if (descriptor !== null) closeSync(descriptor);
      return null;
    }
  }

  private constructor(readonly descriptor: number) {
    this.stats = fstatSync(descriptor);
    const header = this.read(0, 64);
    const architecture = elfArchitecture(header);
    if (!architecture || header[5] !== 1) throw new Error('It is not little-endian ELF.');
    this.bits = header[4] === 2 ? 64 : 32;
    this.isArm = architecture === 'arm';
    this.sections = this.readSections(header);
    this.buildId = this.readBuildId();
    const link = this.contents(this.sections.find(({ name }) => name === '.gnu_debuglink'));
    this.debugLink = link.length > 4 ? { name: textAt(link, 0), crc: link.readInt32LE(link.length - 4) } : null;
  }

  get hasLines(): boolean {
    return this.sections.some(({ name, type }) => /^\.z?debug_line$/.test(name) && type !== SHT.nobits);
  }

  /** Gives an address within the call that returns to this one. On 32-bit ARM the lowest bit only marks Thumb code. */
  callAt(returnAddress: number): number {
    return this.withoutThumbBit(returnAddress) - 1;
  }

  /** Gives the mangled name of each address that lies within a function's symbol. */
  functionsAt(addresses: readonly number[]): Map<number, string> {
    const table = [SHT.symtab, SHT.dynsym].flatMap((type) => this.sections.filter((each) => each.type === type))[0];
    const names = table && this.sections[table.link];
    if (!names) return new Map();
    const [symbols, layout] = [this.contents(table), LAYOUTS[this.bits].symbol];
    const sorted = [...addresses].sort((a, b) => a - b);
    const nameOffsets = new Map<number, number>();
    for (let at = 0; at + layout.size <= symbols.length; at += layout.size) {
      const info = symbols[at + layout.info]!;
      if ((info & 15) !== STT_FUNC || symbols.readUInt16LE(at + layout.section) === 0) continue;
      const start = this.withoutThumbBit(this.word(symbols, at + layout.value));
      const end = start + this.word(symbols, at + layout.bytes);
      for (let next = firstWhere(sorted.length, (each) => sorted[each]! >= start); sorted[next]! < end; next++)
        if (info >> 4 === STB_GLOBAL || !nameOffsets.has(sorted[next]!))
          nameOffsets.set(sorted[next]!, symbols.readUInt32LE(at));
    }
    // A symbol's version follows an @.
    const nameAt = (offset: number): string =>
      textAt(this.read(names.offset + offset, MOST_NAME_BYTES), 0).split('@')[0]!;
    return new Map([...nameOffsets].map(([address, offset]) => [address, nameAt(offset)]));
  }

  /** Gives fewer bytes at the file's end. */
  read(offset: number, length: number): Buffer {
    const isThere = this.stats.isFile() && offset < this.stats.size && length <= MOST_TABLE_BYTES;
    const bytes = Buffer.alloc(isThere ? Math.min(length, this.stats.size - offset) : 0);
    return isThere ? bytes.subarray(0, readSync(this.descriptor, bytes, 0, bytes.length, offset)) : bytes;
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private withoutThumbBit(address: number): number {
    return this.isArm ? address - (address % 2) : address;
  }

  private word(bytes: Buffer, at: number): number {
    return bytes.readUInt32LE(at) + (this.bits === 64 ? bytes.readUInt32LE(at + 4) * 2 ** 32 : 0);
  }

  private contents(section: Omit<Section, 'name'> | undefined): Buffer {
    return section && section.type !== SHT.nobits ? this.read(section.offset, section.bytes) : Buffer.alloc(0);
  }

  private readSections(header: Buffer): Section[] {
    const { file, section } = LAYOUTS[this.bits];
    const count = header.readUInt16LE(file.count);
    if (count === 0) throw new Error('It has no sections.');
    const table = this.read(this.word(header, file.sections), count * section.size);
    const unnamed = Array.from({ length: count }, (_, row) => row * section.size).map((at) => ({
      nameOffset: table.readUInt32LE(at),
      type: table.readUInt32LE(at + 4),
      offset: this.word(table, at + section.offset),
      bytes: this.word(table, at + section.bytes),
      link: table.readUInt32LE(at + section.link),
    }));
    const names = this.contents(unnamed[header.readUInt16LE(file.names)]);
    return unnamed.map(({ nameOffset, ...rest }) => ({ ...rest, name: textAt(names, nameOffset) }));
  }

  private readBuildId(): string | null {
    for (const notes of this.sections.filter(({ type }) => type === SHT.note).map((each) => this.contents(each))) {
      for (let at = 0; at + 12 <= notes.length;) {
        const [start, bytes] = [at + 12 + padded(notes.readUInt32LE(at)), notes.readUInt32LE(at + 4)];
        if (notes.readUInt32LE(at + 8) === NT_GNU_BUILD_ID && textAt(notes, at + 12) === 'GNU')
          return notes.toString('hex', start, start + bytes);
        at = start + padded(bytes);
      }
    }
    return null;
  }
}
