// Finds out whether a change to a captured kernel is safe, and whether the frame's output holds.
import type { CapturedFrame } from '~/core/session/captured';
import type { Contents } from '~/core/session/captured/objects';
import type { Step } from '~/core/session/captured/steps';
import { listed, withCommas } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { itemsIn } from '~/features/kernel/analysis/check';
import { CHECKED_KERNEL, checkedSource } from '~/features/kernel/analysis/checked-source';
import type { Declared } from '~/features/kernel/analysis/declarations';
import { describeDifference, measureDifference, type NamedDifference } from '~/features/kernel/analysis/difference';
import { builtInLayout, epsilonOf } from '~/features/kernel/analysis/types';
import { isRefusal, type Mismatch } from '~/features/replay/analysis/played';
import type { Player, Variant } from '~/features/replay/measure/player';
import { resized, type Sizing } from '../analysis/changes';
import { checkedFrame, pointerRegions } from '../analysis/checked-frame';
import { withKernel, type Code } from '../analysis/code';
import { variedFrom } from '../analysis/flat-data';
import { placeOf, plainBuffer, rangeAt, withSteps, type Launch } from '../analysis/steps';
import type { Target } from '../analysis/targets';

export interface Fault {
  fate: 'failed' | 'wrong-output';
  reason: string;
}

export interface Output {
  kind: 'identical' | 'rounding' | 'varies' | 'different';
  detail: string | null;
}

interface Written {
  parameter: Declared;
  memory: number;
}

/** A launch finds its memory as it was captured, or the compared output cleared, or its flat buffers made to vary. */
type Start = 'captured' | 'cleared' | 'varied';

interface Varied {
  name: string;
  memory: number;
  contents: Contents;
}

/** A kernel with more different launches than this is not checked, since each needs a copy of its buffers. */
const MOST_CHECKED_LAUNCHES = 32;
/** An image's fill colour is four 32-bit numbers. */
const BLACK = '00'.repeat(16);

function failed(reason: string): Fault {
  return { fate: 'failed', reason };
}

function lastStepOf({ steps }: CapturedFrame, call: number): number {
  return steps.map((step) => step.call).lastIndexOf(call);
}

function mismatchText({ step, bytes, difference }: Mismatch): string {
  const what = step === null ? 'a result on the device' : 'what the host gets';
  if (!difference) return `${what} (${formatBytes(bytes)}) differs`;
  const { float } = difference;
  const short = (value: number): number => Number(value.toPrecision(2));
  const by = float ? `, by at most ${short(float.largest)} where floats reach ${short(float.scale)}` : '';
  return `${withCommas(difference.bytes)} of the ${withCommas(bytes)} bytes of ${what} differ, first at byte ${withCommas(difference.firstByte)}${by}`;
}

export class Inspector {
  /** These are the outputs of the kernel's largest launch. */
  readonly written: Written[];
  private readonly excused: Set<number>;
  private readonly expected = new Map<string, Uint8Array | null>();
  private varied: Varied[] | undefined;

  /** `unchecked` are the places of the arguments that may rightly differ. */
  constructor(
    private readonly player: Player,
    private readonly base: { frame: CapturedFrame; variant: Variant },
    private readonly target: Target,
    private readonly parameters: readonly Declared[],
    unchecked: readonly number[],
  ) {
    const memoryOf = ({ args }: Launch, index: number): number[] => {
      const argument = args[index];
      return argument?.kind === 'object' ? [argument.object] : [];
    };
    const launches = target.steps.map((at) => base.frame.steps[at] as Launch);
    this.excused = new Set(launches.flatMap((launch) => unchecked.flatMap((index) => memoryOf(launch, index))));
    this.written = parameters
      .flatMap((parameter, index) => memoryOf(target.largest, index).map((memory) => ({ parameter, memory })))
      .filter(({ parameter, memory }) => parameter.writable && !this.excused.has(memory));
  }

  /** Runs the checked build on every different launch. Gives null if all stay within their memory. */
  async overrun(code: Code, options: string, sizing: Sizing | null, freeLocalBytes: number): Promise<Fault | null> {
    const { player, base, target } = this;
    const distinct = new Map(
      target.steps.map((at) => {
        const captured = base.frame.steps[at] as Launch;
        const launch = sizing ? resized(captured, sizing)[0]! : captured;
        return [JSON.stringify([launch.global, launch.offset, launch.args]), [at, launch] as const];
      }),
    );
    if (distinct.size > MOST_CHECKED_LAUNCHES) {
      return failed(`Its bounds cannot be checked: the frame launches it in over ${MOST_CHECKED_LAUNCHES} ways.`);
    }
    let cause = 'The kernel was not found in its source.';
    // Guards behind its local arrays may take more local memory than there is.
    for (const guarded of [true, false]) {
      const source = checkedSource(code.tokens, target.row.name, pointerRegions(code.parameters), guarded);
      if (!source) break;
      const text = await player.add(new TextEncoder().encode(source.text));
      const [built, kernel] = withKernel(base.frame, { name: CHECKED_KERNEL, code: text, options: `${options} -w` });
      const { frame, evidence, faultIn } = await checkedFrame(built, {
        ...{ kernel, regions: source.regions, parameters: code.parameters },
        launches: new Map(distinct.values()),
        freeLocalBytes,
        store: (bytes) => player.add(bytes),
      });
      const variant = player.variant(frame);
      const bytes = await player.bytes(variant, evidence, { after: frame.steps.length - 1 });
      await player.drop(variant);
      if (!isRefusal(bytes)) {
        const fault = faultIn(bytes);
        return fault ? failed(fault) : null;
      }
      cause = bytes.reason.split('\n', 2).join(' ');
      if (bytes.refused !== 'unsupported' || !code.hints.hasLocalArrays) break;
    }
    return failed(`Its bounds could not be checked. ${cause}`);
  }

  /** Compares all that the frame gives the host, and all that it leaves on the device. */
  async output(changed: Variant): Promise<Output | Fault> {
    const check = await this.player.check(changed, this.base.variant);
    if (isRefusal(check)) return failed(check.reason);
    const mismatches = check.mismatches.filter(({ memory }) => !this.excused.has(memory));
    const wrong = mismatches.filter(({ cause }) => cause === 'different');
    if (wrong.length === 0) {
      return { kind: mismatches.some(({ cause }) => cause === 'unstable') ? 'varies' : 'identical', detail: null };
    }
    // Pixels may read as floats too, so rounding is an excuse only for a kernel that writes nothing else.
    const epsilons = this.written.flatMap(
      ({ parameter }) => parameter.layout?.fields.map(({ scalar }) => epsilonOf(scalar)) ?? 0,
    );
    const epsilon = epsilons.length > 0 ? Math.min(...epsilons) : 0;
    const beyond = wrong.find(
      ({ difference }) =>
        !difference?.float || !(difference.float.largest <= epsilon * difference.float.scale && epsilon > 0),
    );
    return { kind: beyond ? 'different' : 'rounding', detail: mismatchText(beyond ?? wrong[0]!) };
  }

  /** Compares each output of the largest launch, straight after it. One that cannot be had is left out. */
  async differences(changed: CapturedFrame, start: Start = 'captured'): Promise<NamedDifference[]> {
    const found: NamedDifference[] = [];
    for (const { parameter, memory } of this.written) {
      const expected = await this.expectedIn(memory, start);
      const got = expected && (await this.after(changed, memory, start));
      const layout = parameter.layout ?? builtInLayout('uchar')!;
      if (expected && got) found.push({ argument: parameter.name, ...measureDifference(got, expected, layout) });
    }
    return found;
  }

  /**
   * A buffer holds the last frame's result, which is this frame's too if the input has not changed. So a launch that
   * skips part of its work would pass, unless each output is cleared first. Flat data would hide a wrong result too.
   */
  async faultAfterLaunch(changed: CapturedFrame, start: Start): Promise<Fault | null> {
    const flat = start === 'varied' ? (await this.flatBuffers()).map(({ name }) => name) : [];
    if (start === 'varied' && flat.length === 0) return null;
    const differences = await this.differences(changed, start);
    if (differences.length < this.written.length) return failed('Not all of its output could be compared.');
    const wrong = differences.find(({ holds }) => !holds);
    if (!wrong) return null;
    const opening = {
      captured: 'After the launch',
      cleared: `With ${wrong.argument} cleared before the launch`,
      varied: `With varied data in ${listed(flat)}, in place of one value throughout`,
    }[start];
    return { fate: 'wrong-output', reason: `${opening}, ${describeDifference(wrong.argument, wrong)}.` };
  }

  /** Gives the bytes that the largest launch may move. An output counts twice if what it held before matters. */
  async bytesMoved(): Promise<number> {
    const memories = new Set(this.target.largest.args.flatMap((each) => (each.kind === 'object' ? each.object : [])));
    let total = 0;
    for (const memory of memories) {
      const object = this.base.frame.objects[memory]!;
      const bytes =
        object.kind === 'image' ? itemsIn(object.region) * object.pixelBytes : 'bytes' in object ? object.bytes : 0;
      const isWritten = this.written.some((each) => each.memory === memory);
      const [plain, cleared] = isWritten
        ? [await this.expectedIn(memory, 'captured'), await this.expectedIn(memory, 'cleared')]
        : [];
      total += plain && cleared && Buffer.compare(plain, cleared) !== 0 ? 2 * bytes : bytes;
    }
    return total;
  }

  /** Gives varied contents for each buffer that the largest launch finds with one value throughout. */
  private async flatBuffers(): Promise<Varied[]> {
    if (this.varied) return this.varied;
    const { player, base, target } = this;
    const before = base.frame.steps.findIndex(({ call }) => call === target.largest.call);
    const found: Varied[] = [];
    for (const [index, argument] of target.largest.args.entries()) {
      const { kind, layout, name = '' } = this.parameters[index] ?? {};
      if (argument.kind !== 'object' || kind !== 'buffer' || !layout) continue;
      // A step cannot copy from a buffer to shared virtual memory.
      if (!base.frame.objects[argument.object]!.kind.endsWith('buffer')) continue;
      if (found.some(({ memory }) => memory === argument.object)) continue;
      const held = await player.bytes(base.variant, argument.object, { before });
      const varied = !isRefusal(held) && variedFrom(held, layout, index);
      if (varied) found.push({ name, memory: argument.object, contents: await player.add(varied) });
    }
    return (this.varied = found);
  }

  private async expectedIn(memory: number, start: Start): Promise<Uint8Array | null> {
    const key = `${memory} ${start}`;
    if (!this.expected.has(key)) this.expected.set(key, await this.after(this.base.frame, memory, start));
    return this.expected.get(key)!;
  }

  private async after(given: CapturedFrame, memory: number, start: Start): Promise<Uint8Array | null> {
    const { call } = this.target.largest;
    const object = given.objects[memory]!;
    const first = given.steps.findIndex((step) => step.call === call);
    const varied = start === 'varied' ? await this.flatBuffers() : [];
    const sources = varied.map(({ contents }) => ({ ...plainBuffer(contents.bytes), contents }));
    const frame = withSteps({ ...given, objects: [...given.objects, ...sources] }, (step, at): Step[] => {
      if (start === 'captured' || at !== first || step.kind !== 'launch') return [step];
      const [region, hex] =
        object.kind === 'image' ? [object.region, BLACK] : [['bytes' in object ? object.bytes : 0, 1, 1], '00'];
      const fill = { kind: 'fill', ...placeOf(step), to: rangeAt(memory), region, hex } as Step;
      const copies = varied.map(({ memory: to, contents }, nth): Step => ({
        ...{ kind: 'copy', ...placeOf(step), from: rangeAt(given.objects.length + nth), to: rangeAt(to) },
        ...{ region: [contents.bytes, 1, 1], isRect: false },
      }));
      return [...(start === 'cleared' ? [fill] : copies), { kind: 'barrier', ...placeOf(step) }, step];
    });
    const variant = this.player.variant(frame);
    const bytes = await this.player.bytes(variant, memory, { after: lastStepOf(frame, call) });
    await this.player.drop(variant);
    return isRefusal(bytes) ? null : bytes;
  }
}
