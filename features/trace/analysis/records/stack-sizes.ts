// Bounds what the records of stacks will become, without decoding them.
import { mixed } from './containers';
import { RECORD, TAG } from './format';
import { nativeFrame, scriptFrames, stackFields } from './stacks';
import type { RecordStream } from './stream';
import { jsonBytes, type TextSizes } from './text-sizes';

export class StackSizes {
  /** Every frame counts as a row, although stacks share their callers. */
  rows = 0;
  numbers = 0;
  private readonly modules = new Map<RecordStream, Map<number, { hash: number; bytes: number }>>();

  constructor(private readonly texts: TextSizes) {}

  /** Takes a module's or a stack's record, and returns false if it is damaged. */
  take(records: RecordStream): boolean {
    const fields = stackFields(records);
    if (!fields) return false;
    const modules = this.modules.get(records) ?? new Map<number, { hash: number; bytes: number }>();
    this.modules.set(records, modules);
    this.numbers++;
    if (records.type === RECORD.MODULE) {
      const bytes = jsonBytes(fields.dataOf(TAG.NAME)) + 2 * fields.bytes(TAG.DIGEST);
      modules.set(records.small, { hash: fields.hash([TAG.NAME, TAG.DIGEST]), bytes });
      // Each stream holds its own copy of the path.
      this.texts.bytes += bytes;
      return true;
    }
    const scripts = scriptFrames(fields);
    this.rows += fields.count(TAG.TABLE) + scripts.length;
    for (const data of scripts) this.texts.addFrame(data.reduce(mixed, 2), jsonBytes(data));
    for (let index = 0; index < fields.count(TAG.TABLE); index++) {
      const { module: number, address } = nativeFrame(fields, index);
      const module = modules.get(number);
      if (!module) return false;
      this.texts.addFrame(mixed(module.hash, address), module.bytes);
    }
    return true;
  }
}
