// What a sweep of a captured kernel found in the whole frame.
import { prose, type Block } from '~/core/report/blocks';
import type { SweepSession } from '~/core/session/schema';
import type { CapturedSweep } from '~/core/session/tuning';
import type { MathsTrial, Workbench } from '~/core/session/workbench';
import { listed } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { savingClause } from '~/features/tune/analysis/wording';
import { frameSaving, isLikeTraced } from '~/features/tune/analysis/frame-saving';
import { mathsSentence } from '../analysis/maths';

type Build = CapturedSweep['builds'][number];

function outputText({ output, detail }: Build): string {
  if (output === 'identical') return 'Its output is the same, to the bit.';
  if (output === 'varies') return 'Its output is the same, as far as the frame’s own output repeats.';
  if (output === 'rounding') return `Its output differs only as rounding explains: ${detail}.`;
  return `It changes the output, so it is not recommended. ${detail?.replace(/^[a-z\d]/, (first) => `There, ${first}`).replace(/\.?$/, '.')}`;
}

export function editOf({ captured }: Workbench): Build | undefined {
  return captured?.builds.find(({ name }) => name === 'edited');
}

export function editedText(workbench: Workbench): string | null {
  const edited = editOf(workbench);
  if (!edited) return null;
  return edited.rounds
    ? `At the captured sizes, the edited source ${savingClause(edited.rounds)}. ${outputText(edited)}`
    : `The edited source was not timed. ${edited.detail}`;
}

export function editedBlocks(workbench: Workbench): Block[] {
  return prose(editedText(workbench));
}

/** An option that speeds a captured kernel up has been timed in the whole frame too. */
export function mathsText({ captured }: Workbench, trial: MathsTrial): string {
  const rounds = captured?.builds.find(({ name }) => name === trial.option)?.rounds;
  return `${mathsSentence(trial)}${rounds ? ` It ${savingClause(rounds)}.` : ''}`;
}

export function togetherBlocks({ workbench, otherWorkbenches = [], together }: SweepSession): Block[] {
  if (!together) return [];
  const labels = [workbench, ...otherWorkbenches].flatMap((each) =>
    each?.captured && together.calls.includes(each.captured.call) ? each.captured.label : [],
  );
  const { verdict } = frameSaving(together.rounds);
  return prose(
    `Changing ${listed(labels)} together ${savingClause(together.rounds)}${verdict === 'helps' ? ', and the output holds' : ''}.`,
  );
}

/** A replay that is unlike the trace met another load or another device, so its saving does not carry over as it is. */
export function unlikeTraceText({ settings, workbench }: SweepSession): string | null {
  const tracedNs = settings.kernel?.traced?.frameNs;
  const rounds = workbench && (editOf(workbench)?.rounds ?? workbench.captured?.best?.rounds);
  if (!tracedNs || !rounds) return null;
  const { frameNs, medianNs, verdict } = frameSaving(rounds);
  if (verdict !== 'helps' || isLikeTraced(frameNs, tracedNs)) return null;
  // As in a finding, a saving is scaled down and never up.
  const there = frameNs > tracedNs ? `nearer ${formatNs((medianNs * tracedNs) / frameNs)}` : 'a smaller share';
  return `In the trace a frame took ${formatNs(tracedNs)}, so the saving there may be ${there}.`;
}
