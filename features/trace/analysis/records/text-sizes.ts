// Bounds the texts that records will become, without making them.
import type { Fields } from './fields';
import { FACT_TAGS, hasFacts, TAG } from './format';
import { mixed } from './containers';

/** A key with its quotes and brackets. */
const KEY_BYTES = 18;
/** The facts of an object beside its name and source: an image's are the longest. */
const OBJECT_BYTES = 160;
/** A kernel's resources, with every key and the longest numbers. */
const RESOURCES_BYTES = 360;
const REMEMBERED = 2 ** 17;

/** What each byte may become in JSON: an escape, or a replacement character. */
const JSON_BYTES = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte < 0x80 ? JSON.stringify(String.fromCharCode(byte)).length - 2 : 3,
);

export function jsonBytes(data: Uint8Array): number {
  let bytes = 0;
  for (let at = 0; at < data.length; at++) bytes += JSON_BYTES[data[at] as number] as number;
  return bytes;
}

function fieldBytes(fields: Fields, tag: number): number {
  if (tag === TAG.OPTIONS) return jsonBytes(fields.dataOf(tag));
  if (tag === TAG.PATTERN || tag === TAG.VALUE) return 2 * fields.bytes(tag);
  let bytes = 0;
  for (let at = 0; at < Math.min(fields.count(tag), 3); at++) bytes += String(fields.number(tag, at)).length + 1;
  return bytes;
}

/** Equal texts share a row, so each is counted once for as long as its hash is remembered. */
export class TextSizes {
  count = 0;
  bytes = 0;
  private longestName = 0;
  private readonly hashes = new Int32Array(REMEMBERED);

  add(bytes: number): void {
    this.count++;
    this.bytes += bytes;
  }

  /** Takes a call's arguments, or the answer to a query. `contents` is the CONTENTS field that joins them. */
  addFacts(fields: Fields, contents = 0): void {
    if (!this.isNew(contents ? mixed(fields.hash(FACT_TAGS), contents) : fields.hash(FACT_TAGS))) return;
    const ownBytes = contents ? 3 * KEY_BYTES : 2;
    this.add(
      FACT_TAGS.reduce((sum, tag) => sum + (fields.has(tag) ? KEY_BYTES + fieldBytes(fields, tag) : 0), ownBytes),
    );
  }

  /** Takes a failed build. A mask may be longer than its secret, but not than the secret and its name together. */
  addLog(given: Fields, results: Fields): void {
    this.add(2 * (KEY_BYTES + jsonBytes(results.dataOf(TAG.INFO))) + fieldBytes(given, TAG.OPTIONS));
  }

  /** Takes the name of a range, which has a row in the analysis too. A mask may be longer than the secret that it hides. */
  addName(name: Uint8Array): void {
    if (this.isNew(name.reduce(mixed, 1))) this.add(4 * KEY_BYTES + jsonBytes(name) + name.length);
  }

  /** Takes a frame of a stack, which has so many bytes beside its keys. */
  addFrame(hash: number, bytes: number): void {
    if (this.isNew(hash)) this.add(4 * KEY_BYTES + bytes);
  }

  addArguments(given: Fields): void {
    if (hasFacts(given)) this.addFacts(given);
  }

  /** A kernel's text is written again with its resources. */
  addResources(): void {
    this.add(RESOURCES_BYTES + this.longestName);
  }

  /** Takes the arguments of a compilation. */
  addHeaders(given: Fields): void {
    const names = [...given.all()].filter(({ tag }) => tag === TAG.NAME);
    this.add(names.reduce((sum, { data }) => sum + 2 * KEY_BYTES + jsonBytes(data), 3 * KEY_BYTES));
  }

  /** Counts the texts of all that a call made. Gives how many objects those are, and whether any text is new. */
  addMade(given: Fields, results: Fields, mayShare: boolean, isQueue: boolean): { objects: number; isNew: boolean } {
    let objects = 0;
    let bytes = jsonBytes(given.dataOf(TAG.NAME)) + 12 * given.count(TAG.OTHER);
    this.longestName = Math.max(this.longestName, bytes);
    let hash = given.hash([TAG.NAME]);
    for (const { tag, query, data } of results.all()) {
      if (tag === TAG.MADE) objects++;
      // A queue's answers describe its device, and are no part of its text.
      if (isQueue || (tag !== TAG.SOURCES && tag !== TAG.INFO && tag !== TAG.DIGEST)) continue;
      bytes += jsonBytes(data);
      if (tag === TAG.INFO) this.longestName = Math.max(this.longestName, jsonBytes(data));
      hash = mixed(mixed(hash, query), data.length);
      for (let at = 0; at < data.length; at++) hash = Math.imul(hash ^ (data[at] as number), 0x01000193);
    }
    const isNew = !mayShare || this.isNew(mixed(hash, objects));
    if (isNew) {
      this.count += objects;
      this.bytes += bytes + objects * OBJECT_BYTES;
    }
    return { objects, isNew };
  }

  private isNew(hash: number): boolean {
    const place = hash & (REMEMBERED - 1);
    const isNew = hash === 0 || this.hashes[place] !== hash;
    this.hashes[place] = hash;
    return isNew;
  }
}
