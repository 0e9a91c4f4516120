// What tuning a captured frame found, for the rules on kernels.
import { hasCapture } from '~/core/session/captured/recording';
import type { TraceSession } from '~/core/session/schema';
import type { FrameRounds, TunedKernel } from '~/core/session/tuning';
import { counted, listed, printable } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { formatSpeed } from '~/core/units/ratio';
import { frameSaving, isLikeTraced } from '~/features/tune/analysis/frame-saving';
import { kernelsToAdvise } from '~/features/tune/analysis/targets';
import { changeClause } from '~/features/tune/analysis/wording';
import { workSizeText } from '~/features/trace/analysis/kernel-sizes';
import { estimate, gate } from '../gate';
import { programFrameNs } from '../program-frame';
import type { DraftEvidence, Judgement, Refusal } from '../rule';
import { widened, type Measured } from '../saving';
import { tunedSizeCode } from '../snippets/work-sizes';
import { sumOf } from '../steps';
import { waitedNs } from './load';

type Improved = TunedKernel & { best: NonNullable<TunedKernel['best']> };

/**
 * Gives what a change would save the traced frame. A replay that is slower than that frame met a busier machine, so its
 * saving is scaled down. The range holds the figure both scaled and not.
 */
export function replayedSaving(rounds: FrameRounds, { trace }: TraceSession): Measured {
  const { medianNs, ciLowNs, ciHighNs, frameNs } = frameSaving(rounds);
  if (ciLowNs === null || ciHighNs === null) return { missing: 'There was time for too few rounds to tell.' };
  const ratio = programFrameNs(trace) / frameNs;
  const scale = Math.min(ratio, 1);
  return widened(
    { ns: medianNs * scale, lowNs: ciLowNs * scale, highNs: ciHighNs * scale },
    medianNs,
    medianNs * ratio,
  );
}

/** Gives the rounds, if they have an interval and their frame is about as long as the traced one. */
export function likeTheTrace(rounds: FrameRounds | null, { trace }: TraceSession): FrameRounds | null {
  const saving = rounds && frameSaving(rounds);
  const isLike = saving && isLikeTraced(saving.frameNs, programFrameNs(trace));
  return isLike && saving.ciLowNs !== null ? rounds : null;
}

export function replayEvidence(rounds: FrameRounds, how: string): string {
  const { medianNs, frameNs } = frameSaving(rounds);
  return `A replay of the captured frame took ${formatNs(frameNs)}, and ${formatNs(frameNs - medianNs)} ${how}. Its output held.`;
}

function tunedKernel({ advice }: TraceSession, label: string): TunedKernel | undefined {
  return advice?.tuning?.kernels.find((each) => each.label === label);
}

function untriedKernels(session: TraceSession): string[] {
  return kernelsToAdvise(session.trace).flatMap(({ row }) =>
    tunedKernel(session, row.label) ? [] : printable(row.label),
  );
}

function callOf({ label, call }: TunedKernel, { trace }: TraceSession): number {
  const rows = trace.kernels.filter((row) => row.label === label);
  return (rows.find((row) => row.call === call) ?? rows[0])?.call ?? call;
}

/** Says why a kernel's work sizes give no finding. Gives null if it was not tuned, or if they do give one. */
export function untunable(session: TraceSession, label: string): Refusal | null {
  const kernel = tunedKernel(session, label);
  if (!kernel) return null;
  const { tried, refused, mostShare, best, reason } = kernel;
  const name = printable(label);
  const count = tried.length - refused;
  if (count === 0) {
    const why = reason ?? session.advice?.tuning?.reason;
    if (!why && kernel.untried === 0) return { reason: `${name} can be launched with no other work size.` };
    return { reason: `No other work size could be timed for ${name}. ${why ?? ''}`.trim(), unjudged: true };
  }
  const rows = session.trace.kernels.filter((row) => row.label === label);
  const mostNs =
    mostShare === null
      ? null
      : mostShare * sumOf(rows, (row) => Math.max(waitedNs(session.trace, row), row.perFrameNs ?? 0));
  // A kernel that is no faster alone was not timed in the frame, and its own interval bounds what it could save.
  const bounded: Measured =
    mostNs === null
      ? { missing: session.advice?.tuning?.reason ?? 'There was time for too few rounds to tell.' }
      : { ns: 0, lowNs: 0, highNs: mostNs };
  const fix = `The best of ${counted(count, 'other work size')} for ${name}`;
  const passed = gate(fix, best ? replayedSaving(best.rounds, session) : bounded, session);
  return 'reason' in passed ? passed : null;
}

/** Says why no kernel's work sizes give a finding. One kernel that cannot be told leaves the whole question open. */
export function untunedSizes(session: TraceSession): Refusal | null {
  const { advice } = session;
  const wanted = hasCapture(session) ? kernelsToAdvise(session.trace) : [];
  if (wanted.length === 0) return null;
  const refusals = wanted.flatMap(({ row }) => untunable(session, row.label) ?? []);
  const left = untriedKernels(session);
  const why = advice?.tuning ? (advice.tuning.reason ?? 'There was too little time.') : (advice?.unmeasured ?? '');
  if (left.length > 0) {
    refusals.push({
      reason: `No other work size was tried for ${listed(left)}. ${why}`.trim(),
      unjudged: true,
      cause: 'unmeasured',
    });
  }
  const open = refusals.find(({ cause }) => cause) ?? refusals.find(({ unjudged }) => unjudged);
  if (refusals.length < 2) return refusals[0] ?? null;
  const reason = refusals.map((each) => each.reason).join(' ');
  return { reason, ...(open && { unjudged: true }), ...(open?.cause && { cause: open.cause }) };
}

/** Gives a sentence for a finding that advises tuning a kernel: what came of that so far. */
export function tuningEvidence(session: TraceSession, label: string): string | null {
  const refusal = untunable(session, label);
  if (refusal?.unjudged) return `Cannot tell whether another work size helps. ${refusal.reason}`;
  if (refusal) {
    const untried = tunedKernel(session, label)?.untried;
    return untried
      ? `${refusal.reason} There was no time for ${counted(untried, 'less likely size')}.`
      : `Another work size does not help. ${refusal.reason}`;
  }
  const reason = !tunedKernel(session, label) && hasCapture(session) && session.advice?.tuning?.reason;
  return reason ? `The captured frame was not tuned. ${reason}` : null;
}

function launchEvidence(kernel: Improved, session: TraceSession, isFirst: boolean): DraftEvidence {
  const { label, best, tried, workSizes, local } = kernel;
  const sizes = workSizes > 1 ? `${counted(workSizes, 'work size')}, up to ` : '';
  const runs = `${printable(label)} runs at ${sizes}${workSizeText(kernel)}${local ? '' : ' with no local size'}`;
  const change = isFirst ? ', and with that change it' : `: ${changeClause(kernel, best.change)}, and it`;
  const text = `${runs}${change} is ${formatSpeed(1 / best.speedUp)} on its real data. That is the best of ${counted(tried.length, 'other size')} tried.`;
  return { text, call: callOf(kernel, session) };
}

const FITS = {
  guarded: 'The kernel does not check its bounds, so without the check the added work-items would touch other data.',
  split: 'The kernel does not check its bounds, so a global size that is rounded up would touch other data.',
  rounded: 'The kernel checks its bounds, and a checked build found the added work-items within its buffers.',
  given: 'The kernel loops over the rest of its work, and a checked build found it within its buffers.',
  same: null,
};

/** Gives the finding for the changes that help, with one figure for them all. Gives null if none does. */
export function tunedSizes(session: TraceSession, inWindow: boolean): Judgement {
  const { kernels = [], together = null } = session.advice?.tuning ?? {};
  const improved = kernels
    .filter((kernel): kernel is Improved => kernel.best !== null)
    .sort((a, b) => frameSaving(b.best.rounds).medianNs - frameSaving(a.best.rounds).medianNs);
  const choices = [
    ...improved.map((kernel) => ({ changed: [kernel], rounds: kernel.best.rounds })),
    ...(together
      ? [{ changed: improved.filter(({ call }) => together.calls.includes(call)), rounds: together.rounds }]
      : []),
  ].filter(({ changed, rounds }) => changed.length > 0 && frameSaving(rounds).verdict === 'helps');
  // Each of the changes that were timed together was seen to save something, so noise must not set one alone above them.
  const choice = choices.find(({ changed }) => changed.length > 1) ?? choices[0];
  if (!choice) return null;
  const { changed, rounds } = choice;
  const [first, ...others] = changed as [Improved, ...Improved[]];
  const { change } = first.best;
  const fault = `Kernel ${printable(first.label)} is slow at its work size`;
  const rest = others.length > 0 ? `, and change ${listed(others.map(({ label }) => printable(label)))} too` : '';
  const rows = session.trace.kernels.filter((row) => changed.some(({ label }) => label === row.label));
  const kernelsNs = Math.min(
    sumOf(rows, (row) => waitedNs(session.trace, row)),
    programFrameNs(session.trace),
  );
  const left = untriedKernels(session);
  const judged = estimate(
    session,
    { fix: 'Changing the work sizes', saving: replayedSaving(rounds, session) },
    ({ ns }, amount) => ({
      verdict: `${fault}: ${changeClause(first, change)}${rest}, to save ${amount}.`,
      ...{
        kernel: first.kernel,
        fault,
        traced: { global: first.global, local: first.local, tuned: { launch: first, change } },
      },
      evidence: [
        ...changed.map((kernel) => launchEvidence(kernel, session, kernel === first)),
        replayEvidence(rounds, others.length > 0 ? 'with all these changes' : 'with the change'),
        FITS[change.fit],
        left.length > 0 &&
          `There was no time to tune ${listed(left)}: ${inWindow ? '“Measure the Fixes”' : '"clgauge advise FILE --seconds 30"'} goes on.`,
      ],
      parts: ['compute'],
      // Once most of a kernel's time is saved, it need not be named as a hot one too.
      ...(2 * ns >= kernelsNs && { aboutNs: Math.floor(kernelsNs) }),
      ...tunedSizeCode(first.kernel, first, change),
      next: {
        to: 'workbench',
        kernel: session.trace.kernels.find(({ label }) => label === first.label)?.object ?? -1,
        call: callOf(first, session),
      },
    }),
  );
  return judged && 'verdict' in judged ? judged : null;
}
