// Follows what kernels' arguments are set to, through clones and from before a window.
import type { RecordedTrace } from '~/core/session/trace/header';
import { objectFacts } from '~/core/session/trace/facts';
import { NONE } from '~/core/session/trace/tables';
import { apiFor, meaningOf, setsArgument } from './meanings';

export interface KernelArgument {
  index: number;
  /** The row of `details` of the call that set it. */
  detail: number;
  /** It is a pointer to shared or unified memory. */
  svm: boolean;
}

/** By an argument's index, twice its row of `details`, plus one for a pointer. Millions of calls then make no objects. */
type Packed = Map<number, number>;

/** Goes through a trace once, so launches must be asked about in order. */
export class ArgumentFollower {
  private readonly byKernel = new Map<number, Packed>();
  /** By entry point: 1 if it sets a pointer, 0 if it sets a value, and otherwise NONE. */
  private readonly setsPointer: Int8Array;
  private readonly cloneApi: number;

  /** `only` marks the rows of `objects` to follow, from the call `next` on. Without it, all kernels are followed. */
  constructor(
    private readonly trace: RecordedTrace,
    private readonly only?: Uint8Array,
    private next = 0,
  ) {
    const { apis } = trace.header;
    this.setsPointer = Int8Array.from(apis.map(meaningOf), (meaning) =>
      setsArgument(meaning) ? Number(meaning.operation === 'set-pointer') : NONE,
    );
    this.cloneApi = apiFor(apis, 'clone-kernel');
  }

  /** The arguments as they stood at a launch, in order of their indexes. */
  at(launch: number): KernelArgument[] {
    this.moveTo(launch);
    return [...this.of(this.trace.tables.calls.object[launch] ?? NONE)]
      .map(([index, packed]) => ({ index, detail: packed >> 1, svm: (packed & 1) === 1 }))
      .sort((a, b) => a.index - b.index);
  }

  /** Nothing may follow the loop, or V8 compiles that before it has run, and falls back from it at every launch. */
  private moveTo(launch: number): void {
    const { calls, details, objects } = this.trace.tables;
    const { only, setsPointer, cloneApi } = this;
    const first = this.next;
    this.next = Math.max(first, launch);
    for (let call = first; call < launch; call++) {
      const kernel = calls.object[call]!;
      if (kernel === NONE || (only && !only[kernel]) || calls.status[call] !== 0) continue;
      const api = calls.api[call]!;
      const detail = calls.detail[call]!;
      if (setsPointer[api]! >= 0) this.of(kernel).set(details.offset[detail] ?? 0, 2 * detail + setsPointer[api]!);
      else if (api === cloneApi) this.byKernel.set(kernel, new Map(this.of(details.other[detail] ?? NONE)));
      else if (!only && objects.releasedBy[kernel] === call) this.byKernel.delete(kernel);
    }
  }

  private of(kernel: number): Packed {
    let packed = this.byKernel.get(kernel);
    if (packed) return packed;
    this.byKernel.set(kernel, (packed = new Map()));
    const { tables } = this.trace;
    if (tables.objects.createdBy[kernel] !== NONE) return packed;
    for (const { detail, svm } of objectFacts(tables, kernel).earlierArguments ?? []) {
      packed.set(tables.details.offset[detail] ?? 0, 2 * detail + Number(svm));
    }
    return packed;
  }
}

/** The arguments of one launch. It follows only the launched kernel and those that it was cloned from. */
export function argumentsAt(trace: RecordedTrace, launch: number): KernelArgument[] {
  const { calls, details, objects } = trace.tables;
  const cloneApi = apiFor(trace.header.apis, 'clone-kernel');
  const only = new Uint8Array(objects.kind.length);
  let created = NONE;
  for (let kernel = calls.object[launch] ?? NONE; only[kernel] === 0;) {
    only[kernel] = 1;
    created = objects.createdBy[kernel]!;
    if (calls.api[created] === cloneApi) kernel = details.other[calls.detail[created]!] ?? NONE;
  }
  return new ArgumentFollower(trace, only, Math.max(0, created)).at(launch);
}
