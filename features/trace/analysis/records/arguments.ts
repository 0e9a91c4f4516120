// Turns a call's recorded arguments into its object and its row of `details`.
import { NONE } from '~/core/session/trace/tables';
import { failedBuildFacts } from './build-log';
import { callFactsOf, CallTexts } from './call-texts';
import type { UsedDevice } from './devices';
import { Detail, type Details } from './details';
import { Fields } from './fields';
import { CONTENTS_FACTS, TAG, type TracedEntryPoint } from './format';
import type { Texts } from './containers';
import type { Objects } from './objects';
import type { Process } from './process';

/** Arguments that a thread has recorded and may use again, and what they came to when the process's epoch was `epoch`. */
export class Slot {
  entry: TracedEntryPoint | undefined;
  readonly given = new Fields();
  epoch = NONE;
  api = NONE;
  /** A row of `texts`, once it is known. */
  text: number | null = null;
  object = NONE;
  detail = NONE;
  device: UsedDevice | undefined;
}

export class Resolver {
  private readonly detail = new Detail();
  private readonly callTexts: CallTexts;

  constructor(
    private readonly objects: Objects,
    private readonly details: Details,
    private readonly texts: Texts,
  ) {
    this.callTexts = new CallTexts(texts);
  }

  resolve(process: Process, entry: TracedEntryPoint, slot: Slot): void {
    const { detail, objects } = this;
    const { given } = slot;
    slot.object = objects.find(process, given.key(TAG.OBJECT));
    detail.queue = given.has(TAG.QUEUE)
      ? objects.find(process, given.key(TAG.QUEUE))
      : entry.action === 'COMMAND'
        ? objects.defaultQueue(slot.object)
        : NONE;
    detail.other = objects.find(process, given.key(TAG.OTHER));
    detail.flags = given.number(TAG.FLAGS);
    detail.blocking = given.low(TAG.BLOCKING) & 1;
    detail.offset = given.number(TAG.OFFSET);
    detail.bytes = this.bytesOf(process, entry, slot);
    detail.text = slot.text ??= this.callTexts.rowOf(given);
    this.setHost(given, TAG.HOST);
    this.setValue(given, TAG.VALUE);
    if (entry.action === 'SET_ARGUMENT') this.addKernelArgument(process, given);
    else if (given.has(TAG.SVM) || given.has(TAG.SVMS)) this.addSvm(process, entry, slot);
    if (entry.action === 'UNMAP') this.addMapping(process, given);

    slot.detail = this.details.add(detail, slot.epoch === NONE ? NONE : slot.detail);
    slot.device = detail.queue === NONE ? undefined : objects.queueDevices.get(detail.queue);
    // An address may be mapped again with another size, and no handle changes for that.
    slot.epoch = entry.action === 'UNMAP' ? NONE : process.epoch;
  }

  /** The row of details for a call whose results add to them. */
  amend(row: number, entry: TracedEntryPoint, results: Fields, made: number): number {
    const detail = this.details.read(row, this.detail);
    if (entry.action === 'MAP') this.setHost(results, TAG.MADE);
    if (made !== NONE) detail.bytes = this.objects.table.columns.bytes[made] as number;
    if (results.has(TAG.VALUE)) {
      this.setValue(results, TAG.VALUE);
      detail.text = this.texts.add({ hex: results.hex(TAG.VALUE) });
    }
    return this.details.add(detail);
  }

  /** The row of details for a build whose results hold its log. */
  withLog(row: number, given: Fields, results: Fields): number {
    const detail = this.details.read(row, this.detail);
    detail.text = this.texts.add(failedBuildFacts(given, results));
    return this.details.add(detail);
  }

  /** The row of details for a call whose results say what it uploaded or imported. */
  withContents(row: number, given: Fields, results: Fields): number {
    const detail = this.details.read(row, this.detail);
    detail.text = this.texts.add({ ...callFactsOf(given), ...CONTENTS_FACTS[results.low(TAG.CONTENTS)] });
    return this.details.add(detail);
  }

  private setHost(fields: Fields, tag: number): void {
    this.detail.hostLow = fields.low(tag);
    this.detail.hostHigh = fields.high(tag);
  }

  private setValue(fields: Fields, tag: number): void {
    this.detail.valueLow = fields.low(tag);
    this.detail.valueHigh = fields.high(tag);
  }

  private bytesOf(process: Process, entry: TracedEntryPoint, { given, object }: Slot): number {
    const { objects } = this;
    if (given.has(TAG.REGION)) {
      const pixelBytes = objects.pixelBytes(object) || objects.pixelBytes(this.detail.other) || 1;
      return pixelBytes * given.number(TAG.REGION, 0) * given.number(TAG.REGION, 1) * given.number(TAG.REGION, 2);
    }
    if (entry.meaning.operation !== 'migrate') return given.number(TAG.BYTES);
    let bytes = 0;
    for (let at = 0; at < given.count(TAG.OBJECT); at++) {
      bytes += objects.table.columns.bytes[objects.find(process, given.key(TAG.OBJECT, at))] ?? 0;
    }
    return bytes;
  }

  private addKernelArgument(process: Process, given: Fields): void {
    const { detail } = this;
    if (given.has(TAG.OTHER_SVM)) {
      this.setValue(given, TAG.OTHER_SVM);
      detail.bytes = process.pointerBytes;
      detail.other = process.svmAt(given.key(TAG.OTHER_SVM))?.row ?? NONE;
    } else if (given.bytes(TAG.VALUE) === process.pointerBytes) {
      detail.other = this.objects.findArgument(process, given.key(TAG.VALUE));
    }
  }

  /** Either end of a copy may be the host's own memory. */
  private addSvm(process: Process, entry: TracedEntryPoint, slot: Slot): void {
    const { detail } = this;
    const { given } = slot;
    const tag = given.has(TAG.SVM) ? TAG.SVM : TAG.SVMS;
    const target = process.svmAt(given.key(tag));
    slot.object = target?.row ?? NONE;
    detail.offset = target ? given.key(tag) - target.start : 0;
    detail.other = process.svmAt(given.key(TAG.OTHER_SVM))?.row ?? NONE;
    if (detail.other !== NONE) this.setValue(given, TAG.OTHER_SVM);
    if (!target || entry.action === 'MAP' || entry.action === 'UNMAP') this.setHost(given, tag);
    else if (detail.other === NONE) this.setHost(given, TAG.OTHER_SVM);
  }

  private addMapping(process: Process, given: Fields): void {
    const map = process.mappings.get(given.key(given.has(TAG.SVM) ? TAG.SVM : TAG.HOST));
    if (map === NONE) return;
    const { flags, offset, bytes } = this.details.table.columns;
    this.detail.flags = flags[map] as number;
    this.detail.offset = offset[map] as number;
    this.detail.bytes = bytes[map] as number;
  }
}
