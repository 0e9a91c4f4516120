// Turns a call that enqueues a launch or a transfer into its step, but for the step's place among the others.
import { CL } from '~/core/opencl-constants';
import {
  originBytes,
  regionBytes,
  spanBytes,
  wholeRegion,
  type Memory,
  type Pitches,
  type Triple,
} from '~/core/session/captured/layout';
import type { Contents } from '~/core/session/captured/objects';
import type { KernelArgument, Step, StepOf } from '~/core/session/captured/steps';
import { detailFacts } from '~/core/session/trace/facts';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '~/features/trace/analysis/calls';
import type { KernelArgument as TracedArgument } from '~/features/trace/analysis/kernel-arguments';
import type { CapturedCall, Snapshot } from '~/features/trace/analysis/records/captured';
import { HostArrays } from './host-arrays';
import { imagePitches, type ObjectTable } from './objects';
import { OMISSIONS, Uncapturable } from './omissions';
import type { Store } from './store';

/** A step without the keys that every step or every command has. */
export type Body<Of = Step> = Of extends Step
  ? Omit<Of, 'call' | 'thread' | 'gapNs' | 'follows' | 'queue' | 'waitsFor'>
  : never;
type Place = StepOf<'copy'>['from'];

const UNPADDED = { rowPitch: 0, slicePitch: 0 };
const MAP_FLAGS = CL.MAP_READ | CL.MAP_WRITE | CL.MAP_WRITE_INVALIDATE_REGION;
/** No program has an array here. */
const SPARE_ADDRESS = 2n ** 64n;

const tripleOf = ([x = 0, y = 0, z = 0]: number[]): Triple => [x, y, z];

function littleEndianHex(value: bigint, bytes: number): string {
  return value.toString(16).padStart(16, '0').match(/../g)!.reverse().slice(0, bytes).join('');
}

export class Commands {
  readonly hostArrays = new HostArrays();
  private readonly knownArguments = new Map<number, KernelArgument>();
  private readonly zeros = new Map<number, Uint8Array>();

  /** Without `captured`, the host writes zeros. */
  constructor(
    private readonly calls: Calls,
    private readonly objects: ObjectTable,
    private readonly store: Store,
    private readonly captured: ReadonlyMap<number, CapturedCall> | null,
  ) {}

  launch(call: number, traced: TracedArgument[]): Body {
    // A task is a launch of one work-item.
    const { global, local = global ? null : [1], globalOffset = null } = this.calls.facts(call);
    const kernel = this.objects.numberOf(this.calls.tables.calls.object[call]!);
    if (traced.some(({ index }, at) => index !== at)) throw new Uncapturable(OMISSIONS.argument);
    const args = traced.map((each) => {
      if (!this.knownArguments.has(each.detail)) this.knownArguments.set(each.detail, this.argument(each));
      return this.knownArguments.get(each.detail)!;
    });
    return { kind: 'launch', kernel, args, global: global ?? [1], local, offset: globalOffset };
  }

  write(call: number): Body {
    const [to, memory] = this.target(call);
    const extent = this.extent(call, memory);
    const given = this.captured
      ? this.contents(call, 'given', memory, extent.region)
      : this.madeUp(memory, extent.region);
    if (!given) throw new Uncapturable(OMISSIONS.given);
    return {
      kind: 'write',
      blocking: this.calls.blocks(call),
      to,
      ...extent,
      host: this.host(call, memory, extent.region),
      given,
    };
  }

  /** The lead-in's outputs are not kept. */
  read(call: number, isInFrame: boolean): Body {
    const [from, memory] = this.calls.tables.calls.object[call] === NONE ? this.source(call) : this.target(call);
    const extent = this.extent(call, memory);
    const got = isInFrame ? this.contents(call, 'got', memory, extent.region) : null;
    return {
      kind: 'read',
      blocking: this.calls.blocks(call),
      from,
      ...extent,
      host: this.host(call, memory, extent.region),
      got,
    };
  }

  copy(call: number): Body {
    const [[to, memory], [from, source]] = [this.target(call), this.source(call)];
    return { kind: 'copy', from, to, ...this.extent(call, source.kind === 'image' ? source : memory) };
  }

  fill(call: number): Body {
    const [to, memory] = this.target(call);
    return { kind: 'fill', to, region: this.extent(call, memory).region, hex: this.calls.facts(call).hex ?? '' };
  }

  map(call: number, isInFrame: boolean): Body<StepOf<'map'>> {
    const [from, memory] = this.target(call);
    const { region } = this.extent(call, memory);
    const { calls, details } = this.calls.tables;
    const flags = details.flags[calls.detail[call]!]! & MAP_FLAGS;
    // What a map for writing alone shows is no output, and is undefined in fresh memory.
    const got = isInFrame && flags & CL.MAP_READ ? this.contents(call, 'got', memory, region) : null;
    return { kind: 'map', blocking: this.calls.blocks(call), flags, from, region, got };
  }

  unmap(call: number, map: number, { region, flags }: StepOf<'map'>): Body {
    const memory = this.objects.memory(this.calls.tables.calls.object[call]!)[1];
    return { kind: 'unmap', map, given: flags === CL.MAP_READ ? null : this.contents(call, 'given', memory, region) };
  }

  /** A write of all that the host has put into memory that it shares. */
  refresh({ object, bytes }: Snapshot): Body {
    const [memory, shape] = this.objects.memory(object);
    const to = { memory, origin: tripleOf([]), ...UNPADDED };
    const host = this.hostArrays.host(SPARE_ADDRESS * BigInt(memory + 1), bytes.length, UNPADDED);
    return {
      kind: 'write',
      blocking: true,
      to,
      region: wholeRegion(shape),
      isRect: false,
      host,
      given: this.store.add(bytes),
    };
  }

  private argument({ detail, svm }: TracedArgument): KernelArgument {
    const { tables } = this.calls;
    const [row, value, bytes] = [
      tables.details.other[detail]!,
      tables.details.value[detail]!,
      tables.details.bytes[detail]!,
    ];
    if (this.calls.kindOf(row) === 'queue') throw new Uncapturable(OMISSIONS.deviceQueue);
    if (row !== NONE)
      return { kind: 'object', object: this.objects.numberOf(row), offset: svm ? this.svmOffset(row, detail) : 0 };
    if (svm && value !== 0n) throw new Uncapturable(OMISSIONS.argument);
    const { hex, noValue } = detailFacts(tables, detail);
    if (svm || bytes === 0) return { kind: 'null' };
    if (noValue) return { kind: 'local', bytes };
    if (bytes > 8 && hex?.length !== 2 * bytes) throw new Uncapturable(OMISSIONS.argument);
    return { kind: 'value', hex: hex ?? littleEndianHex(value, bytes) };
  }

  /** ARM's pointers may carry a tag in their top byte. */
  private svmOffset(row: number, detail: number): number {
    const { details, objects } = this.calls.tables;
    return Number(BigInt.asUintN(53, details.value[detail]! - objects.hostAddress[row]!));
  }

  private pitches(call: number, side: 'memory' | 'other' | 'host'): Pitches {
    const [rowPitch, slicePitch] = this.captured?.get(call)?.pitches?.[side] ?? [0, 0];
    return { rowPitch, slicePitch };
  }

  private place(row: number, origin: number[], pitches: Pitches): [Place, Memory] {
    const [memory, object] = this.objects.memory(row);
    return [{ memory, origin: tripleOf(origin), ...(object.kind === 'image' ? UNPADDED : pitches) }, object];
  }

  private target(call: number): [Place, Memory] {
    const { calls, details } = this.calls.tables;
    const { origin = [details.offset[calls.detail[call]!]!] } = this.calls.facts(call);
    return this.place(calls.object[call]!, origin, this.pitches(call, 'memory'));
  }

  private source(call: number): [Place, Memory] {
    const row = this.calls.other(call);
    const { sourceOffset = 0, sourceOrigin = [sourceOffset] } = this.calls.facts(call);
    if (this.calls.kindOf(row) === 'svm')
      return this.place(row, [this.svmOffset(row, this.calls.tables.calls.detail[call]!)], UNPADDED);
    return this.place(row, sourceOrigin, this.pitches(call, 'other'));
  }

  private extent(call: number, memory: Memory): { region: Triple; isRect: boolean } {
    const { region } = this.calls.facts(call);
    if (!region) return { region: [this.calls.bytes(call), 1, 1], isRect: false };
    return { region: tripleOf(region), isRect: memory.kind !== 'image' };
  }

  private host(call: number, memory: Memory, region: Triple): StepOf<'write'>['host'] {
    const { calls, details } = this.calls.tables;
    const given = this.pitches(call, 'host');
    const pitches = memory.kind === 'image' ? imagePitches(memory.type, given.rowPitch, given.slicePitch) : given;
    const rowBytes = regionBytes(memory, [region[0], 1, 1]);
    const origin = originBytes(
      pitches,
      rowBytes,
      region[1],
      this.captured?.get(call)?.pitches?.hostOrigin ?? [0, 0, 0],
    );
    const start = details.hostAddress[calls.detail[call]!]! + BigInt(origin);
    return this.hostArrays.host(start, spanBytes(pitches, rowBytes, region), pitches);
  }

  private contents(call: number, side: 'given' | 'got', memory: Memory, region: Triple): Contents | null {
    const bytes = this.captured?.get(call)?.[side];
    return bytes?.length === regionBytes(memory, region) ? this.store.add(bytes) : null;
  }

  private madeUp(memory: Memory, region: Triple): Contents {
    const bytes = regionBytes(memory, region);
    if (!this.zeros.has(bytes)) this.zeros.set(bytes, new Uint8Array(bytes));
    return this.store.add(this.zeros.get(bytes)!);
  }
}
