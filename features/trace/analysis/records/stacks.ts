// Decodes the call stacks that tracer/stacks.c writes into one tree for all threads and processes.
import type { StackFrame } from '~/core/session/trace/sites';
import { NONE, TRACE_COLUMNS } from '~/core/session/trace/tables';
import { GrowingTable, RowMap, type Texts } from './containers';
import { Fields } from './fields';
import { MAX_BUILD_ID_BYTES, MAX_PATH_BYTES, MAX_STACK_FRAMES, RECORD, TAG } from './format';
import type { RecordStream } from './stream';

const UTF8 = new TextDecoder();
const LINE_BYTES = 4;

type Module = Pick<StackFrame, 'module' | 'buildId'>;

export class StackTree {
  readonly table = new GrowingTable(TRACE_COLUMNS.stacks);
  private readonly rows = new RowMap();

  constructor(private readonly texts: Texts) {}

  /** Gives the row of the innermost of these frames, which come outermost first. */
  add(frames: readonly StackFrame[]): number {
    let caller = NONE;
    for (const frame of frames) {
      const text = this.texts.add(frame);
      if (text === NONE) return NONE;
      // Texts are fewer than 2 ** 24, so the key is exact.
      const key = (caller + 2) * 2 ** 24 + text;
      let row = this.rows.get(key);
      if (row === NONE) {
        this.rows.set(key, (row = this.table.add()));
        this.table.columns.caller[row] = caller;
        this.table.columns.text[row] = text;
      }
      caller = row;
    }
    return caller;
  }
}

/** A native frame is a word: the number of its module in 16 bits, and its address in 48. */
export function nativeFrame(fields: Fields, index: number): { module: number; address: number } {
  const high = fields.high(TAG.TABLE, index);
  return { module: high >>> 16, address: (high & 0xffff) * 2 ** 32 + fields.low(TAG.TABLE, index) };
}

/** A script's frame is its line, its function, a 0 and its file. */
export function scriptFrames(fields: Fields): Uint8Array[] {
  return [...fields.all()].flatMap(({ tag, data }) => (tag === TAG.SOURCES && data.length > LINE_BYTES ? [data] : []));
}

function scriptFrame(data: Uint8Array): StackFrame {
  const line = new DataView(data.buffer, data.byteOffset).getInt32(0, true);
  const [name, file] = UTF8.decode(data.subarray(LINE_BYTES)).split('\0', 2);
  return { script: true, places: [{ function: name || null, file: file || null, line: line > 0 ? line : null }] };
}

/** Gives the fields of a module's or a stack's record, or null if they are damaged. */
export function stackFields(records: RecordStream): Fields | null {
  const fields = new Fields();
  if (!records.load(fields)) return null;
  return fields.bytes(TAG.NAME) <= MAX_PATH_BYTES && fields.count(TAG.TABLE) <= MAX_STACK_FRAMES ? fields : null;
}

/** What the numbers of one stream's modules and stacks mean at present. */
export class StreamStacks {
  private readonly modules = new Map<number, Module>();
  private readonly rows = new Map<number, number>();

  constructor(private readonly tree: StackTree) {}

  /** Takes a module's or a stack's record, and returns false if it is damaged. */
  take(records: RecordStream): boolean {
    const fields = stackFields(records);
    if (!fields) return false;
    if (records.type === RECORD.STACK) return this.addStack(records.small, fields);
    this.addModule(records.small, fields);
    return true;
  }

  private addModule(number: number, fields: Fields): void {
    const hasId = fields.bytes(TAG.DIGEST) > 0 && fields.bytes(TAG.DIGEST) <= MAX_BUILD_ID_BYTES;
    this.modules.set(number, { module: fields.text(TAG.NAME), buildId: hasId ? fields.hex(TAG.DIGEST) : undefined });
  }

  private addStack(number: number, fields: Fields): boolean {
    const frames: StackFrame[] = [];
    for (let index = 0; index < fields.count(TAG.TABLE); index++) {
      const { module, address } = nativeFrame(fields, index);
      if (!this.modules.has(module)) return false;
      frames.push({ ...this.modules.get(module), address });
    }
    this.rows.set(number, this.tree.add(frames.concat(scriptFrames(fields).map(scriptFrame)).reverse()));
    return true;
  }

  rowOf(number: number): number {
    return this.rows.get(number) ?? NONE;
  }
}
