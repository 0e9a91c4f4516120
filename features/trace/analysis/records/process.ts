import { firstWhere } from '../numbers';
import type { Fields } from './fields';
import { entryPointsOf, TAG, type TracedEntryPoint } from './format';
import { RowMap } from './containers';
import { NONE } from '~/core/session/trace/tables';

interface SvmRange {
  start: number;
  end: number;
  row: number;
}

/** A traced process, from a fork or an exec to the next exec, and what its handles mean at present. */
export class Process {
  readonly pid: number;
  readonly name: string;
  readonly pointerBytes: number;
  /** The entry points are listed by their numbers. A damaged line leaves a gap. */
  readonly entryPoints: (TracedEntryPoint | undefined)[];
  /** Its row of the trace's `processes`, once it has made a call. */
  row = NONE;
  /** The epoch rises whenever a handle changes its meaning. */
  epoch = 0;
  /** It has given a CPU device a command, and has not waited since. */
  isCpuDeviceBusy = false;

  /** Maps a handle to its row of `objects`. */
  readonly objects = new RowMap();
  /** Maps an event to the call that made it. */
  readonly events = new RowMap();
  /** Maps a mapped address to the map's row of `details`. */
  readonly mappings = new RowMap();
  /** Maps the ticket of a timed command to its call, until the command's timestamps arrive. */
  readonly tickets = new Map<number, number>();
  /** The ranges ascend by address. */
  private readonly svm: SvmRange[] = [];

  constructor(
    fields: Fields,
    readonly parent: () => Process | undefined,
    readonly forkedNs: number,
  ) {
    this.pid = fields.low(TAG.IDENTITY, 1);
    this.pointerBytes = fields.low(TAG.IDENTITY, 4);
    this.name = fields.text(TAG.NAME) ?? '';
    this.entryPoints = entryPointsOf(fields.text(TAG.TABLE) ?? '');
  }

  /** The shared virtual memory that holds an address. */
  svmAt(address: number): SvmRange | undefined {
    const range = this.svm[this.rangesUpTo(address) - 1];
    return range && address < range.end ? range : undefined;
  }

  addSvm(range: SvmRange): void {
    this.svm.splice(this.rangesUpTo(range.start), 0, range);
  }

  removeSvm(range: SvmRange): void {
    this.svm.splice(this.rangesUpTo(range.start) - 1, 1);
  }

  private rangesUpTo(address: number): number {
    return firstWhere(this.svm.length, (at) => this.svm[at]!.start > address);
  }
}
