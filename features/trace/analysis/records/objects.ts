import { digestText, textFacts, type ObjectFacts } from '~/core/session/trace/facts';
import { NONE, OBJECT_KINDS, TRACE_COLUMNS, type ObjectKind } from '~/core/session/trace/tables';
import { describedImage, littleEndian, numberAnswer, textAnswer, type Answers } from './driver-answers';
import { Devices, type UsedDevice } from './devices';
import { EarlierFacts } from './earlier';
import type { Fields } from './fields';
import { TAG, type TracedEntryPoint } from './format';
import { GrowingTable, type Texts } from './containers';
import type { Process } from './process';

const KINDS_MADE = new Map<string, ObjectKind>([
  ...OBJECT_KINDS.map((kind) => [`MAKE_${kind.toUpperCase().replace('-', '_')}`, kind] as const),
  ['MAKE_KERNELS', 'kernel'],
]);

const ARGUMENT_KINDS = (['buffer', 'image', 'pipe', 'sampler', 'queue'] as const).map((kind) =>
  OBJECT_KINDS.indexOf(kind),
);

/** Damaged records could make a ring of parents. */
const MAX_ANCESTORS = 64;

interface Made {
  handle: bigint;
  answers: Answers;
  sources: Uint8Array[];
  digest?: string;
}

/** The call that made something. */
export interface Creation {
  process: Process;
  entry: TracedEntryPoint;
  /** NONE for a call before a window. */
  call: number;
  atNs: number;
  references: number;
  given: Fields;
}

function listMade(results: Fields): Made[] {
  const made: Made[] = [];
  for (const { tag, query, data } of results.all()) {
    if (tag === TAG.MADE) made.push({ handle: littleEndian(data), answers: new Map(), sources: [] });
    const last = made.at(-1);
    if (tag === TAG.INFO) last?.answers.set(query, data);
    if (tag === TAG.SOURCES) last?.sources.push(data);
    if (tag === TAG.DIGEST && last) last.digest = digestText(littleEndian(data));
  }
  return made;
}

function joined(parts: Uint8Array[]): string {
  const decoder = new TextDecoder();
  const text = parts.map((part) => decoder.decode(part, { stream: true })).join('') + decoder.decode();
  // Many programs count the final NUL in a length.
  return text.replaceAll('\0', '');
}

const LIFETIME_COLUMNS = {
  references: Int32Array,
  madeNs: Float64Array,
  /** The row that had the handle before. */
  previous: Int32Array,
  pixelBytes: Uint32Array,
  /** A command buffer is made for this queue. */
  queue: Int32Array,
};

/** Gives each object a row. A handle that the driver uses again is a new object. */
export class Objects {
  readonly table: GrowingTable<typeof TRACE_COLUMNS.objects>;
  readonly earlier = new EarlierFacts();
  readonly devices: Devices;
  /** The device of each queue, by the queue's row. */
  readonly queueDevices = new Map<number, UsedDevice>();
  private readonly lifetimes: GrowingTable<typeof LIFETIME_COLUMNS>;

  constructor(
    private readonly texts: Texts,
    mostRows: number,
  ) {
    this.table = new GrowingTable(TRACE_COLUMNS.objects, mostRows);
    this.lifetimes = new GrowingTable(LIFETIME_COLUMNS, mostRows);
    this.devices = new Devices(texts);
  }

  /** A forked child knows the handles that its parent had at the fork. */
  find(process: Process, key: number): number {
    if (key === 0) return NONE;
    let row = process.objects.get(key);
    const { madeNs, previous } = this.lifetimes.columns;
    for (let child = process, depth = 0; row === NONE && depth < MAX_ANCESTORS; depth++) {
      const parent = child.parent();
      if (!parent) break;
      row = parent.objects.get(key);
      while (row !== NONE && (madeNs[row] as number) > child.forkedNs) row = previous[row] as number;
      child = parent;
    }
    return row;
  }

  /** Whether the handle is that of an ancestor's object. */
  isInherited(process: Process, key: number): boolean {
    return process.objects.get(key) === NONE && this.find(process, key) !== NONE;
  }

  /** A kernel's argument of a pointer's size may be a number that only looks like the handle of a released object. */
  findArgument(process: Process, key: number): number {
    const row = this.find(process, key);
    const { kind, releasedBy } = this.table.columns;
    return row !== NONE && releasedBy[row] === NONE && ARGUMENT_KINDS.includes(kind[row] as number) ? row : NONE;
  }

  /** Gives 0 unless the object is an image. */
  pixelBytes(row: number): number {
    return row === NONE ? 0 : (this.lifetimes.columns.pixelBytes[row] as number);
  }

  defaultQueue(row: number): number {
    return row === NONE ? NONE : (this.lifetimes.columns.queue[row] as number);
  }

  /** A child's references to its copy of an object are not its parent's. */
  countReference(process: Process, key: number, change: 1 | -1, call: number): void {
    const row = process.objects.get(key);
    if (row === NONE) return;
    const { references } = this.lifetimes.columns;
    const before = references[row] as number;
    references[row] = Math.max(before + change, 0);
    if (before + change === 0) this.setReleased(process, row, call);
    // An object that another kept alive can be found by a query, and retained again.
    if (before === 0 && change === 1) this.setReleased(process, row, NONE);
  }

  freeSvm(process: Process, address: number, call: number): void {
    const range = process.svmAt(address);
    if (range?.start !== address) return;
    process.removeSvm(range);
    this.setReleased(process, range.row, call);
  }

  /** Adds all that a call made, and gives the last row; NONE if it made nothing that has one. */
  make(creation: Creation, results: Fields): number {
    const kind = KINDS_MADE.get(creation.entry.action);
    return kind ? listMade(results).reduce((_, made) => this.add(kind, creation, made), NONE) : NONE;
  }

  /** The row of `texts` with a program's source, or NONE. */
  sourceText(row: number): number {
    const text = this.table.columns.text[row] ?? NONE;
    return (this.earlier.toAmend(row) ?? textFacts({ texts: this.texts.all }, text)).sourceText ?? text;
  }

  /** Adds to an object's facts. A program's source stays in its own text, so that it is held once. */
  amend(row: number, more: ObjectFacts): void {
    if (row === NONE) return;
    const earlier = this.earlier.toAmend(row);
    if (earlier) return void Object.assign(earlier, more);
    const { text, kind } = this.table.columns;
    const isProgram = OBJECT_KINDS[kind[row] as number] === 'program';
    const facts = isProgram
      ? { sourceText: this.sourceText(row) }
      : textFacts({ texts: this.texts.all }, text[row] as number);
    const amended = this.texts.add({ ...facts, ...more });
    if (amended !== NONE) text[row] = amended;
  }

  private setReleased(process: Process, row: number, call: number): void {
    this.table.columns.releasedBy[row] = call;
    process.epoch++;
  }

  private add(kind: ObjectKind, creation: Creation, made: Made): number {
    const { process, entry, given } = creation;
    const row = this.table.add();
    this.lifetimes.add();
    const [columns, lifetimes] = [this.table.columns, this.lifetimes.columns];
    const key = Number(BigInt.asUintN(53, made.handle));
    const image = kind === 'image' ? describedImage(made.answers) : null;
    const bytes = image?.bytes ?? (numberAnswer(made.answers, 'MEM_SIZE') || given.number(TAG.BYTES));
    const origin = this.find(process, given.key(entry.action === 'MAKE_KERNELS' ? TAG.OBJECT : TAG.OTHER));
    const isClone = entry.meaning.operation === 'clone-kernel' && origin !== NONE;

    columns.kind[row] = OBJECT_KINDS.indexOf(kind);
    columns.handle[row] = made.handle;
    columns.createdBy[row] = creation.call;
    columns.releasedBy[row] = NONE;
    columns.parent[row] = kind === 'program' ? NONE : isClone ? (columns.parent[origin] as number) : origin;
    columns.bytes[row] = kind === 'program' ? 0 : bytes;
    columns.flags[row] = given.number(TAG.FLAGS);
    columns.hostAddress[row] = kind === 'svm' ? made.handle : given.exact(TAG.HOST);
    if (kind === 'queue') {
      const device = this.devices.add(process, given.key(TAG.DEVICE), made.answers);
      this.queueDevices.set(row, device);
      columns.text[row] = device.text;
    } else {
      const facts = image ? { image: image.image } : this.factsOf(kind, creation, made);
      columns.text[row] = creation.call === NONE ? NONE : this.texts.add(facts);
      if (creation.call === NONE) {
        const [imported, options] = [entry.meaning.imports || undefined, given.text(TAG.OPTIONS)];
        const offset = given.number(TAG.OFFSET) || undefined;
        // A program that is made again in the window has the same text, and so is known for the same.
        const own = kind === 'program' ? { sourceText: this.texts.add(facts) } : facts;
        this.earlier.add(row, { ...own, imported, options, offset }, isClone ? origin : NONE);
      }
    }

    lifetimes.references[row] = creation.references;
    lifetimes.madeNs[row] = creation.atNs;
    lifetimes.previous[row] = process.objects.get(key);
    lifetimes.pixelBytes[row] = image?.pixelBytes ?? 0;
    lifetimes.queue[row] = this.find(process, given.key(TAG.QUEUE));
    if (kind === 'svm') process.addSvm({ start: key, end: key + bytes, row });
    else process.objects.set(key, row);
    process.epoch++;
    return row;
  }

  private factsOf(
    kind: ObjectKind,
    { process, entry, given }: Creation,
    { answers, sources, digest }: Made,
  ): ObjectFacts {
    if (kind === 'kernel') return { name: given.text(TAG.NAME) ?? textAnswer(answers, 'KERNEL_FUNCTION_NAME') };
    if (kind !== 'program') return {};
    const { origin } = entry.meaning;
    if (origin === 'source') return { origin, source: joined(sources) };
    if (origin !== 'linked') return { origin, digest };
    const inputs = Array.from({ length: given.count(TAG.OTHER) }, (_, at) => given.key(TAG.OTHER, at));
    return { origin, inputs: inputs.map((key) => this.find(process, key)) };
  }
}
