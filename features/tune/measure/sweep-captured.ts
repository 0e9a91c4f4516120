// A sweep of the kernels of a captured frame, as the user asks for it.
import { settingName } from '~/core/diagnostics/controls';
import { refusal } from '~/core/diagnostics/refusal';
import { dirname } from 'node:path';
import { DeviceError, InputError } from '~/core/errors';
import type { Capture } from '~/core/session/captured';
import type { KernelOptions } from '~/core/session/kernel-options';
import type { Workbench } from '~/core/session/workbench';
import { counted, printable } from '~/core/text';
import { checkKernelOptions, type ParsedOptions } from '~/features/kernel/analysis/check';
import { indexOfArgument } from '~/features/kernel/analysis/plan-arguments';
import { longerBy } from '~/features/kernel/analysis/search';
import { isRefusal } from '~/features/replay/analysis/played';
import type { Player } from '~/features/replay/measure/player';
import { sourceOf, withDefines } from '../analysis/code';
import { frameSaving } from '../analysis/frame-saving';
import type { Launch } from '../analysis/steps';
import type { Target } from '../analysis/targets';
import type { KernelQuestion } from '../requests';
import type { Build } from './builds';
import { Inspector } from './inspector';
import { tryEdited, tryMaths } from './other-builds';
import { describedArguments, withOverrides } from './overrides';
import { changeOf, type Context, type Entry } from './runner';
import { tuneKernel, type Tuned } from './tune-kernel';

/** `source` is an edited source, which takes the place of the captured one. */
export type TuneOptions = Partial<KernelOptions>;

export interface Job {
  target: Target;
  builds: [Build, ...Build[]];
  parsed: ParsedOptions;
  isEdited: boolean;
}

export interface Swept {
  workbench: Workbench;
  context: Context;
  tuned: Tuned;
  /** This asks what limits the configuration to use, which takes `ns`. */
  question: KernelQuestion & { ns: number | null };
}

/** Each of several kernels gets so many of the likeliest sizes, which are shared out among its builds. */
const SIZES_EACH = 16;
/** The whole frame is timed for up to this long while a saving is unclear. */
const CONFIRMING_MS = 5000;

/** Throws an InputError for options that cannot be read, or that need a source which the capture lacks. */
export function jobOf(capture: Capture, target: Target, options: TuneOptions): Job {
  const { name } = target.row;
  const source = sourceOf(capture, target.object);
  const isEdited = options.source !== undefined && options.source !== source?.text;
  const text = options.source ?? source?.text;
  const folder = isEdited && options.path && /#\s*include/.test(text ?? '') ? dirname(options.path) : null;
  const more = options.buildOptions?.trim() === source?.options ? '' : options.buildOptions?.trim();
  const buildOptions = [source?.options, folder && `-I ${/\s/.test(folder) ? `"${folder}"` : folder}`, more]
    .filter(Boolean)
    .join(' ');
  const parsed = checkKernelOptions({ ...options, source: isEdited ? text! : ';', buildOptions });
  const builds: Job['builds'] = [{ name, source, defines: {}, isCaptured: true, code: null }];
  if (isEdited || more || options.defines?.length) {
    if (text === undefined) {
      throw refusal(
        (inWindow) =>
          `The capture has no source for ${printable(name)}, so it cannot be built anew. ${inWindow ? 'Put one in the editor' : 'Give one with --source'}.`,
      );
    }
    for (const defines of parsed.builds) {
      builds.push({
        name,
        source: { text, options: withDefines(buildOptions, defines) },
        defines,
        isCaptured: false,
        code: null,
      });
    }
  }
  if (parsed.global && target.launch.workSizes > 1) {
    throw refusal(
      (inWindow) =>
        `The frame launches ${printable(name)} with ${counted(target.launch.workSizes, 'work size')}, so ${settingName(inWindow, 'global')} cannot replace them.`,
    );
  }
  return { target, builds, parsed, isEdited };
}

function configurationsOf(entries: readonly Entry[]): Workbench['configurations'] {
  return entries.map(({ variant, local, defines, global, globalChange, fate, reason, medianNs }) => ({
    ...{ variant, local, defines, ...(global && { global }), ...(globalChange && { globalChange }) },
    ...{ fate, reason, medianNs },
  }));
}

function notesOf({ target, builds }: Job, { runner, entries, leftOut }: Tuned): string[] {
  const { launches, workSizes } = target.launch;
  const untried = leftOut + entries.filter(({ fate }) => fate === 'untried').length;
  return [
    launches > 1 &&
      `The frame launches it ${launches} times${workSizes > 1 ? `, with ${workSizes} work sizes` : ''}. Each time is the mean of those launches.`,
    !builds[0].code &&
      'Its source cannot be read from the capture, so only sizes that are safe without it can be advised.',
    runner.rounded &&
      'Some configurations differ from the captured one in the last digits of floats, as rounding explains.',
    runner.varies && 'Part of the frame’s output differs from one replay to the next, and could not be compared.',
    untried > 0 && `${counted(untried, 'less likely configuration')} had no turn. An exhaustive sweep tries all.`,
  ].filter((note) => typeof note === 'string');
}

/** `onUpdate` hears of the sweep so far, while nothing is being timed. */
export async function sweepCaptured(
  player: Player,
  capture: Capture,
  job: Job,
  { options, isOneOfSeveral }: { options: TuneOptions; isOneOfSeveral: boolean },
  onUpdate: (workbench: Workbench, phase: string, share: number) => Promise<void>,
): Promise<Swept> {
  const { builds, parsed, isEdited } = job;
  const [captured, other] = builds;
  const code = captured.code ?? other?.code ?? null;
  if (
    other &&
    isEdited &&
    (other.code?.parameters.length ?? job.target.largest.args.length) !== job.target.largest.args.length
  ) {
    throw new InputError(
      `The edited ${captured.name} must keep its ${counted(job.target.largest.args.length, 'argument')}, since the frame sets them.`,
    );
  }
  const { overrides } = parsed;
  const frame = await withOverrides(capture.frame, { target: job.target, code, overrides }, (bytes) =>
    player.add(bytes),
  );
  const largest = frame.steps[capture.frame.steps.indexOf(job.target.largest)] as Launch;
  const target = { ...job.target, largest };
  const base = { frame, variant: player.variant(frame) };
  const unchecked = (options.unchecked ?? []).map((name) => indexOfArgument(code?.parameters ?? [], name));
  const workbench: Workbench = {
    ...{ kernel: captured.name, label: target.row.label, global: largest.global, globalGuessed: false },
    args: describedArguments(capture.frame, job.target, code, overrides),
    ...{ configurations: [], best: null, unwritten: [], notes: [] },
    captured: { ...target.launch, best: null, builds: [] },
  };
  let entries: Entry[] = [];
  const context: Context = {
    ...{ player, base, target, triesUntilMs: Infinity, untilMs: Infinity },
    inspector: new Inspector(player, base, target, code?.parameters ?? [], unchecked),
    confirmsUntilMs: () => performance.now() + CONFIRMING_MS * longerBy(options.longer),
    onProgress: (phase, share) => onUpdate({ ...workbench, configurations: configurationsOf(entries) }, phase, share),
  };

  await context.onProgress('replaying the frame for', 0);
  const check = await player.check(base.variant);
  if (isRefusal(check) && !player.isStopped) throw new DeviceError(`Cannot replay the frame. ${check.reason}`);
  const notes: string[] = [];
  if (overrides.length > 0)
    notes.push('Outputs are compared with those of the frame with your arguments, and not the captured ones.');
  else if (!isRefusal(check) && check.verdict === 'different') {
    notes.push(
      'Here the unchanged frame does not give the captured output, so outputs are compared with what it does give.',
    );
  }

  if (other && isEdited) {
    const prepared = await player.prepare(
      player.variant((await changeOf(context, { build: other, sizing: null }))(frame), { adapts: true }),
    );
    if (isRefusal(prepared) && !player.isStopped)
      throw new InputError(`The edited source cannot be used. ${prepared.reason}`);
  }
  const edited = other && isEdited && !parsed.follows.local && !parsed.global ? await tryEdited(context, other) : null;
  // No other size would mend an edit that has changed the output.
  const isHopeless = edited?.output === 'different' && builds.length === 2;
  const isBrief = isOneOfSeveral && !options.exhaustive;
  const plan = {
    builds,
    sizesFor: ({ defines }: Build) => parsed.sizesFor(defines),
    most: isHopeless ? 0 : isBrief ? Math.ceil(SIZES_EACH / parsed.builds.length) : Infinity,
    exhaustive: options.exhaustive ?? false,
    longer: options.longer,
  };
  const tuned = await tuneKernel(context, plan, (all) => (entries = all));
  const triesMaths = options.fastMaths ?? !(other ?? parsed.locals);
  const maths = triesMaths && !player.isStopped ? await tryMaths(context, captured) : null;

  const { best, confirmed } = tuned;
  const helps = confirmed && frameSaving(confirmed.rounds).verdict === 'helps';
  const { build, medianNs } = (helps && entries.find(({ variant }) => variant === best?.variant)) || entries[0]!;
  // One time stands for all its launches, so it gives a bandwidth only if they are alike.
  const bytes = target.launch.workSizes === 1 && !player.isStopped ? await context.inspector.bytesMoved() : 0;
  const recipe = build.source;
  return {
    context,
    question: {
      bytes,
      ns: medianNs,
      build: recipe && build.code && { name: build.name, tokens: build.code.tokens, recipe },
    },
    tuned,
    workbench: {
      ...workbench,
      configurations: configurationsOf(entries),
      // A faster kernel helps only if the frame is faster for it.
      best: best && confirmed ? { ...best, verdict: frameSaving(confirmed.rounds).verdict } : best,
      ...(maths && (options.fastMaths || maths.trials.length > 0) && { maths: maths.trials }),
      notes: [...notes, ...notesOf(job, isHopeless ? { ...tuned, leftOut: 0 } : tuned)],
      captured: {
        ...target.launch,
        best: confirmed && { change: confirmed.change, rounds: confirmed.rounds },
        builds: [...(edited ? [edited] : []), ...(maths?.builds ?? [])],
      },
    },
  };
}
