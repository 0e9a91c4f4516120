// A frame that shows whether a kernel's launches stay within their memory, by its checked build and by guard bytes.
import type { CapturedFrame } from '~/core/session/captured';
import type { Contents } from '~/core/session/captured/objects';
import type { KernelArgument, Step } from '~/core/session/captured/steps';
import { REPORT, type Region } from '~/features/kernel/analysis/checked-source';
import type { Declared } from '~/features/kernel/analysis/declarations';
import { placeOf, plainBuffer, rangeAt, withSteps, type Launch } from './steps';

/** A guard holds a few rows of any usual picture. Its byte is unlike anything that a kernel means to write. */
const GUARD = { bytes: 2 ** 18, byte: 0xa5 };
/** The guard behind a local argument holds a row of any usual tile. */
const LOCAL_GUARD_BYTES = 4096;

export interface CheckRequest {
  /** This is the checked build among the frame's objects, and these are the regions that it reports on. */
  kernel: number;
  regions: readonly Region[];
  parameters: readonly Declared[];
  /** Each of these launches is checked just before the step at its place, on the data that it has there. */
  launches: ReadonlyMap<number, Launch>;
  freeLocalBytes: number;
  /** Stores bytes for the frame to refer to. */
  store(bytes: Uint8Array): Promise<Contents>;
}

export interface CheckedFrame {
  frame: CapturedFrame;
  /** After the last step, this buffer holds every report and every guard. */
  evidence: number;
  /** Reads that buffer, and says what the kernel overran. Gives null if it overran nothing. */
  faultIn(bytes: Uint8Array): string | null;
}

export function pointerRegions(parameters: readonly Declared[]): Region[] {
  return parameters.flatMap(({ name, kind }, index) =>
    kind === 'buffer' || kind === 'local' ? [{ name, isLocal: kind === 'local', index }] : [],
  );
}

function bytesOf(frame: CapturedFrame, argument: KernelArgument | undefined): number {
  if (argument?.kind === 'local') return argument.bytes;
  const object = argument?.kind === 'object' && frame.objects[argument.object];
  return object && 'bytes' in object ? object.bytes - argument.offset : 0;
}

function faultInReport(words: Uint32Array, regions: readonly Region[]): string | null {
  if (words[0] === 0) return 'Its checked build did not run.';
  for (const [nth, { name, isLocal }] of regions.entries()) {
    const word = (which: keyof typeof REPORT): number => words[REPORT.head + nth * REPORT.words + REPORT[which]] ?? 0;
    if (!word('before') && !word('reads') && !word('writes')) continue;
    if (isLocal) return `It overruns the local array ${name}.`;
    return word('before') ? `It reaches before the start of ${name}.` : pastEnd(word('writes') > 0, name);
  }
  return null;
}

function pastEnd(writes: boolean, name: string): string {
  return `It ${writes ? 'writes' : 'reads'} past the end of ${name}.`;
}

/** The checked launches write to copies of their buffers, so each finds the data that the captured launch did. */
export async function checkedFrame(captured: CapturedFrame, request: CheckRequest): Promise<CheckedFrame> {
  const { kernel, regions, parameters, launches } = request;
  const objects = [...captured.objects];
  const evidence = objects.push(plainBuffer(0)) - 1;
  const readers: { offset: number; bytes: number; read(bytes: Uint8Array): string | null }[] = [];
  const added = new Map<number, Step[]>();
  let evidenceBytes = 0;

  for (const [at, launch] of launches) {
    const place = placeOf(launch);
    const [before, after] = [[] as Step[], [] as Step[]];
    const copy = (from: ReturnType<typeof rangeAt>, to: ReturnType<typeof rangeAt>, bytes: number): Step => ({
      ...{ kind: 'copy', ...place, from, to },
      ...{ region: [bytes, 1, 1], isRect: false },
    });
    const keep = (memory: number, offset: number, bytes: number, read: (bytes: Uint8Array) => string | null): void => {
      after.push(copy(rangeAt(memory, offset), rangeAt(evidence, evidenceBytes), bytes));
      readers.push({ offset: evidenceBytes, bytes, read });
      evidenceBytes += bytes;
    };

    const words = new Uint32Array(REPORT.head + regions.length * REPORT.words);
    const locals = launch.args.filter((each) => each.kind === 'local');
    const spareBytes = locals.reduce((left, { bytes }) => left - bytes, request.freeLocalBytes);
    // Half of what is spare leaves room for the padding between arguments.
    const localGuardBytes = Math.min(LOCAL_GUARD_BYTES, Math.max(Math.floor(spareBytes / 2 / locals.length), 0));
    regions.forEach(({ index, isLocal }, nth) => {
      if (index === null) return;
      const bytes = bytesOf(captured, launch.args[index]);
      words[REPORT.head + nth * REPORT.words + REPORT.bytes] = Math.min(bytes, 2 ** 32 - 1);
      words[REPORT.head + nth * REPORT.words + REPORT.guardBytes] = isLocal ? localGuardBytes : 0;
    });
    const contents = await request.store(new Uint8Array(words.buffer));
    const report = objects.push({ ...plainBuffer(words.byteLength), contents }) - 1;
    keep(report, 0, words.byteLength, (bytes) => faultInReport(new Uint32Array(new Uint8Array(bytes).buffer), regions));

    const copies = new Map<number, number>();
    launch.args.forEach((argument, index) => {
      const { writable, name = '' } = parameters[index] ?? {};
      if (argument.kind !== 'object' || !writable || copies.has(argument.object)) return;
      if (!['buffer', 'sub-buffer'].includes(objects[argument.object]!.kind)) return;
      const bytes = bytesOf(captured, argument);
      const own = objects.push(plainBuffer(bytes + GUARD.bytes)) - 1;
      copies.set(argument.object, own);
      before.push(copy(rangeAt(argument.object), rangeAt(own), bytes), {
        ...{ kind: 'fill', ...place, to: rangeAt(own, bytes) },
        ...{ region: [GUARD.bytes, 1, 1], hex: GUARD.byte.toString(16) },
      });
      keep(own, bytes, GUARD.bytes, (guard) =>
        guard.every((byte) => byte === GUARD.byte) ? null : pastEnd(true, name),
      );
    });
    const args = launch.args.map((each): KernelArgument => {
      if (each.kind === 'local') return { ...each, bytes: each.bytes + localGuardBytes };
      return each.kind === 'object' ? { ...each, object: copies.get(each.object) ?? each.object } : each;
    });
    const barrier: Step = { kind: 'barrier', ...place };
    const checked: Step = { ...launch, kernel, args: [...args, { kind: 'object', object: report, offset: 0 }] };
    added.set(at, [...before, barrier, checked, barrier, ...after, barrier]);
  }

  objects[evidence] = plainBuffer(evidenceBytes);
  const whole = { ...captured, objects, results: [] };
  return {
    frame: withSteps(whole, (step, at) => [...(added.get(at) ?? []), step]),
    evidence,
    faultIn: (all) =>
      readers.reduce<string | null>(
        (fault, { offset, bytes, read }) => fault ?? read(all.subarray(offset, offset + bytes)),
        null,
      ),
  };
}
