// Fits the user's kernel to the `frame` experiment: which arguments are the frame's, and whether it can be checked.
import { settingName } from '~/core/diagnostics/controls';
import { refusal, type Sentence } from '~/core/diagnostics/refusal';
import type { Warning } from '~/core/diagnostics/warnings';
import { DeviceError, InputError } from '~/core/errors';
import { unwrittenNotes } from '~/features/kernel/analysis/answer';
import type { Override } from '~/features/kernel/analysis/argument';
import { checkKernelOptions } from '~/features/kernel/analysis/check';
import type { Declared } from '~/features/kernel/analysis/declarations';
import type { KernelOptions } from '~/core/session/kernel-options';
import { indexOfArgument } from '~/features/kernel/analysis/plan-arguments';
import type { RunSettings } from '~/core/session/schema';
import { formatFrame, frameBytes, type FrameSpec } from '~/core/units/frame';
import type { Preparation, UserWork } from '~/features/run/measure/preparation';
import type { UserFrame } from './user-kernel';
import type { PlannedStage } from '~/features/run/measure/plan';
import { buildAll, type Built } from '~/features/kernel/measure/builds';
import { prepare, type Prepared, type PrepareContext } from '~/features/kernel/measure/prepare';

/** The input is changed in this many parts, to learn which the kernel reads. */
const STRETCHES = 32;
/** The first two thirds of a frame in these formats are luma. */
const PLANAR = ['nv12', 'nv21', 'i420', 'p010'];

/** Unless the user names them, the input is the first const buffer, or else the first. The output is the next that is writable. */
function frameArguments(parameters: readonly Declared[], typed: string | undefined): [number, number] {
  const buffers = parameters.flatMap(({ kind }, index) => (kind === 'buffer' ? [index] : []));
  const isInput = (index: number): boolean =>
    !parameters[index]?.writable && !parameters[index]?.type.includes('constant');
  const named = typed?.split(',').map((target) => indexOfArgument(parameters, target.trim()));
  const input = named ? named[0] : (buffers.find(isInput) ?? buffers.find((index) => parameters[index]?.writable));
  const output = named ? named[1] : buffers.find((index) => index !== input && parameters[index]?.writable);
  const areBuffers =
    input !== undefined && output !== undefined && [input, output].every((index) => buffers.includes(index));
  if (areBuffers && input !== output && (named?.length ?? 2) === 2) return [input, output];
  throw refusal(
    (inWindow) =>
      "A frame's kernel needs two buffers, one to read the frame from and one to write to: images and work in place " +
      `are not supported. Name the two like ${settingName(inWindow, 'frame-args', 'src,dst')}.`,
  );
}

/** A work-item for each of the input's elements, or on a grid for each pixel or vector of pixels. */
function globalFor(frame: FrameSpec, { hints, parameters }: Built, input: number): number[] {
  const { width, height } = frame;
  const elementBytes = parameters[input]?.layout?.bytes ?? 1;
  const rowBytes = width * Math.floor(frameBytes(frame) / (width * height));
  const whole = (count: number): number => Math.max(Math.floor(count), 1);
  if (hints.dimensions === 1) return [whole(frameBytes(frame) / elementBytes)];
  return [Math.min(width, whole(rowBytes / elementBytes)), height];
}

/** How much of the input the output depends on. Null where that cannot be told. */
async function shareRead({ harness, first, plans }: Prepared, input: number, output: number): Promise<number | null> {
  const frame = plans[0]?.args[input];
  const isSteady = first?.outputs.some(({ index, repeats }) => index === output && repeats === 'exactly');
  if (!first || !isSteady || frame?.kind !== 'memory' || frame.bytes < STRETCHES * frame.layout.bytes) return null;
  const { plan, local } = first.entry;
  const request = { launch: { plan, local }, input, output, stretches: STRETCHES };
  const read = await harness.attempt({ ...first.entry }, (worker) =>
    worker.call('findRead', request, 3 * harness.timeoutFactor, (2 * STRETCHES * first.launchNs) / 1e6),
  );
  return read && read.filter(Boolean).length / STRETCHES;
}

/** A kernel that takes the luma plane and leaves the chroma has still done a whole frame. */
function partialFrame(share: number | null, frame: FrameSpec, global: readonly number[]): Warning[] {
  const isLuma = PLANAR.includes(frame.format) && share === Math.ceil((2 / 3) * STRETCHES) / STRETCHES;
  if (share === null || share === 1 || isLuma) return [];
  return [{ code: 'partial-frame', global: global.join('x'), share, frame: formatFrame(frame) }];
}

async function prepareFrame(kernel: KernelOptions, { frame }: RunSettings, context: PrepareContext): Promise<UserWork> {
  const checked = checkKernelOptions(kernel);
  if (!frame)
    throw refusal(
      (inWindow) =>
        `A kernel runs on one size of frame. Give ${settingName(inWindow, 'frame')}, and not only ${settingName(inWindow, 'sizes')}.`,
    );
  if (checked.builds.length > 1 || (checked.locals?.length ?? 0) > 1) {
    throw refusal(
      (inWindow) =>
        `A frame takes one local size, and one value for each -D. ${inWindow ? 'A sweep' : '"clgauge kernel"'} finds the best.`,
    );
  }
  const builds = await buildAll(context.pool, kernel, checked.builds, () =>
    context.journal.update({ fraction: 0, activity: 'building', label: 'building the kernel' }),
  );
  const [built] = builds.built;
  const [input, output] = frameArguments(built.parameters, kernel.frameArgs);
  const global = checked.global ?? globalFor(frame, built, input);
  const frameSize: Override = {
    target: `${input}`,
    value: { kind: 'buffer', size: { count: frameBytes(frame), unit: 'bytes' } },
  };
  // Without --local there is only the driver's choice, or the size that the kernel requires.
  const locals = checked.locals?.length
    ? checked.locals
    : built.limits.required
      ? [built.limits.required.slice(0, global.length)]
      : [];
  const request = {
    checked: { ...checked, locals },
    builds,
    global,
    overrides: [...checked.overrides, frameSize],
    unchecked: [],
  };
  const prepared = await prepare(request, context);
  const share = await shareRead(prepared, input, output);
  const {
    plans: [plan],
    entries,
    first,
    findings,
  } = prepared;
  await context.pool.retire();
  const wanted = entries.at(-1);
  if (wanted?.reason && first)
    throw new InputError(`The kernel cannot run with the local size ${wanted.variant}. ${wanted.reason}`);
  if (!plan || !first) throw new DeviceError(findings.notes.join(' '));

  const nameOf = (index: number): string => plan.args[index]?.name ?? '';
  const [written, target] = [first.outputs.find(({ index }) => index === output), plan.args[output]];
  const carried = first.outputs.find((each) => each.carried || each.index === input);
  const refuse = (fault: Sentence): Error =>
    refusal((inWindow) => `The kernel cannot be a frame's: ${fault(inWindow)}`);
  if (first.overread[0] !== undefined) {
    const name = nameOf(first.overread[0]);
    throw refuse(
      (inWindow) =>
        `it reads past the end of ${name}. Check ${settingName(inWindow, 'frame')}, ${settingName(inWindow, 'global')} and its sizes.`,
    );
  }
  if (
    !written ||
    target?.kind !== 'memory' ||
    plan.args.some((each) => each.kind === 'same' && [input, output].includes(each.index))
  ) {
    throw refuse(
      (inWindow) =>
        `it does not write to a buffer of its own in ${nameOf(output)}. Name its input and output like ${settingName(inWindow, 'frame-args', 'src,dst')}.`,
    );
  }
  if (carried)
    throw refuse(() => `it works in place on ${nameOf(carried.index)}, so one frame's output depends on the last.`);
  if (written.repeats !== 'exactly')
    throw refuse(() => `${nameOf(output)} differs from one launch to the next, so it cannot be checked.`);

  const user = {
    // This goes to the worker with every burst.
    plan: { ...plan, tokens: [] },
    local: first.entry.local,
    input: { index: input, bytes: frameBytes(frame) },
    output: { index: output, bytes: target.bytes },
  };
  const warnings = unwrittenNotes(findings).map((note): Warning => ({ code: 'unwritten-output', note }));
  return {
    warnings: [...partialFrame(share, frame, global), ...warnings],
    adapt: (stages) => useInFrames(stages, user, first.entry.variant),
  };
}

/** Puts the kernel into the plan's frames, and into their conditions. */
function useInFrames(plan: readonly PlannedStage[], user: UserFrame, variant: string): void {
  const { name, global } = user.plan;
  const conditions = { kernel: name, global: global.join('x'), configuration: variant, outputBytes: user.output.bytes };
  for (const { key, stage } of plan.flatMap(({ cells }) => cells)) {
    if (key.experiment === 'frame') Object.assign(stage, { user, conditions: { ...stage.conditions, ...conditions } });
  }
}

export const preparation: Preparation = { experiment: 'frame', prepare: prepareFrame };
